//! Changing a guard's lines in its guards file, or moving them to another.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::change::plan::Edit;
use crate::format::lines;
use crate::jobs::edit::EditError;
use crate::jobs::edit::work::Work;
use crate::jobs::edit::yaml::Map;
use crate::jobs::new::hook::store::{self, Occasion};
use crate::runtime::guard::file::{self, Entry, GuardsFile};
use crate::runtime::guard::{Flag, Policy};

/// Gives the new policy as the file has it, where the order of its bans may differ.
pub fn edit(work: &mut Work<'_>, old: &Policy, new: &Policy) -> Result<Policy, EditError> {
    let path = &work.old.path;
    let name = &work.old.name;
    let file = work.open(&work.setup.files, path)?;
    let guards = GuardsFile::parse(path.clone(), file.text().to_owned());
    let is_faulty = guards
        .faults
        .iter()
        .any(|it| it.guard.as_ref() == Some(name));
    let block = guards.blocks().into_iter().find(|it| it.name == *name);
    let (Some(block), false) = (block, is_faulty) else {
        let file = work.show(path);
        return Err(EditError::FaultyGuard { file });
    };
    let held = block.text(file.text());
    let entry = Entry {
        sentence: guards
            .entries
            .iter()
            .find(|it| it.name() == name)
            .and_then(|it| it.sentence.clone()),
        policy: new.clone(),
    };
    let mut text = edited(&held, old, new, name, &work.new.name);
    // A guard that is written as `name: {…}` has no lines to edit.
    if !read(&text, entry.name()).is_some_and(|it| it.means_the_same_as(&entry)) {
        text = entry.render();
    }
    let written = read(&text, entry.name()).unwrap_or(entry).policy;

    if work.changes_scope() {
        work.plan
            .push(path, Edit::Yaml(file::edit(name, Some(held), None)));
        store::settle(
            &mut work.plan,
            work.setup,
            work.old.scope,
            Occasion::Removing,
        );
        let to = work.setup.places.guards_file(work.new.scope)?;
        let first = work.plan.steps.len();
        work.plan
            .push(to, Edit::Yaml(file::edit(&work.new.name, None, Some(text))));
        settle(work, first)?;
        return Ok(written);
    }
    if work.is_renamed() {
        let whole = &file.text()[block.span.clone()];
        let margin = &whole[..whole.len() - whole.trim_start().len()];
        let lines: Vec<_> = text.lines().map(|line| indented(line, margin)).collect();
        let text = lines.join(lines::ending(file.text()));
        work.rewrite(path, &file, &lines::splice(file.text(), block.span, &text));
    } else {
        work.plan
            .push(path, Edit::Yaml(file::edit(name, Some(held), Some(text))));
    }
    settle(work, work.plan.steps.len())?;
    Ok(written)
}

/// Gives the guard's scope the handlers that it needs, as parts of the guard.
fn settle(work: &mut Work<'_>, first: usize) -> Result<(), EditError> {
    store::add(&mut work.plan, work.setup, work.new.scope, &[])?;
    work.own_steps_from(first);
    Ok(())
}

fn indented(line: &str, margin: &str) -> String {
    if line.is_empty() {
        return String::new();
    }
    format!("{margin}{line}")
}

/// The guard's lines, with only the keys that differ touched.
fn edited(held: &str, old: &Policy, new: &Policy, name: &str, new_name: &str) -> String {
    let second = held.lines().skip(1).find(|line| !line.trim().is_empty());
    let indent = second.map_or("", |line| &line[..line.len() - line.trim_start().len()]);
    let mut text = held.to_owned();
    for flag in Flag::all().filter(|flag| *flag != Flag::Name) {
        let before = old.values(flag);
        let after = new.values(flag);
        let key = flag.name();
        if before == after {
            continue;
        }
        if after.is_empty() {
            text = members(&text, indent).remove(key);
        } else if let Some(added) = after.strip_prefix(&before[..])
            && let Some(longer) = pushed(&text, indent, key, added)
        {
            text = longer;
        } else {
            text = members(&text, indent).set(key, &json!(new)[key]);
        }
    }
    if name == new_name {
        return text;
    }
    let whole = Map {
        text: &text,
        span: 0..text.len(),
        indent: "",
    };
    whole.rename(name, new_name)
}

fn pushed(text: &str, indent: &str, key: &str, items: &[&str]) -> Option<String> {
    let mut text = text.to_owned();
    for item in items {
        text = members(&text, indent).push(key, &Value::from(*item))?;
    }
    Some(text)
}

fn members<'a>(text: &'a str, indent: &'a str) -> Map<'a> {
    Map {
        text,
        span: lines::next_line_start(text, 0)..text.len(),
        indent,
    }
}

/// The guard that the lines spell, if they have no fault.
fn read(text: &str, name: &str) -> Option<Entry> {
    let alone = file::edit(name, None, Some(text.to_owned()))
        .apply("")
        .ok()??;
    let mut file = GuardsFile::parse(PathBuf::new(), alone.text);
    if !file.faults.is_empty() {
        return None;
    }
    file.entries.pop()
}
