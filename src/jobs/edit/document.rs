//! Editing a skill, command, subagent, rule or output style.

use super::home::Home;
use super::triggers::{self, Triggers};
use super::work::{Work, value_of};
use super::{EditError, convert, fields, references};
use crate::claude::client::listing::Listing;
use crate::claude::facts::{self, Kind};
use crate::claude::project::Document;
use crate::format::frontmatter::Frontmatter;
use crate::format::{inert, lines};
use crate::jobs::new::Flag;
use crate::jobs::new::fields::{ARGUMENT_HINT, NAME};
use crate::jobs::test::trigger::Subject;

pub fn edit(work: &mut Work<'_>, document: &Document) -> Result<(), EditError> {
    let changes = work.changes;
    let file = work.open(&work.setup.files, &document.path)?;
    let mut text = changes.text.as_deref().unwrap_or(file.text()).to_owned();
    for flag in &changes.unset {
        let has_prompts = matches!(work.old.kind, Kind::Skill | Kind::Subagent);
        if !has_prompts || triggers::unset_prompt(flag).is_none() {
            text = unset(&text, flag, work.old.kind)?;
        }
    }
    if work.changes_kind() {
        text = convert::translate(work, &text)?;
    }
    if let Some(body) = &changes.body {
        text = with_body(&text, body, work.new.kind);
    }
    let is_named = Frontmatter::parse(&text).fields.get(NAME.key).is_some();
    let needs_name = work.changes_kind() && work.new.kind == Kind::Subagent;
    if needs_name || (is_named && work.is_renamed()) {
        text = fields::set(&text, NAME.key, &work.new.name.as_str().into())?;
    }
    let triggers = Triggers::of(work)?;
    let text = triggers.show(&with_fields(work, text)?, work.new.kind)?;
    work.rewrite(&document.path, &file, &text);

    let listing = Listing::of(work.setup);
    let entry = listing
        .entries()
        .find(|it| it.document.path == document.path);
    let subject = entry.map(|entry| Subject::of(work.setup, entry));
    if let Some(subject) = &subject {
        triggers.test(work, subject)?;
    }
    let from = Home::of(work, document, subject.map(|it| it.file));
    let to = from.moved(work, document)?;
    references::follow(work, Some((&from, &to)))?;
    from.carry(&to, work)
}

fn unset(text: &str, flag: &str, kind: Kind) -> Result<String, EditError> {
    let known = facts::fields::of(kind).iter().find(|it| it.flag() == flag);
    let key = known.map_or(flag, |field| field.key);
    if Frontmatter::parse(text).fields.get(key).is_none() {
        let what = flag.to_owned();
        return Err(EditError::NotSet { what });
    }
    fields::remove(text, key)
}

fn with_body(text: &str, body: &str, kind: Kind) -> String {
    let body = lines::tidy(body);
    let body = match kind {
        Kind::Skill => inert::for_skill(
            &body,
            Frontmatter::parse(text)
                .fields
                .get(ARGUMENT_HINT.key)
                .is_some(),
        ),
        Kind::Rule => inert::for_memory(&body),
        _ => body,
    };
    let old = &text[Frontmatter::parse(text).body_start..];
    let head = &text[..text.len() - old.trim_start_matches(['\r', '\n']).len()];
    let is_open = head.ends_with("---");
    let gap = if is_open { "\n" } else { "" };
    head.to_owned() + &format!("{gap}{body}\n").replace('\n', lines::ending(text))
}

/// The text with the flags' fields in it.
fn with_fields(work: &Work<'_>, mut text: String) -> Result<String, EditError> {
    for (flag, typed) in &work.changes.flags {
        match Flag::named(work.new.kind, flag) {
            Some(Flag::Field(field)) => {
                let old = Frontmatter::parse(&text);
                let held = old.fields.get(field.key).map(|it| it.to_json());
                text = fields::set(&text, field.key, &value_of(field, typed, held)?)?;
            }
            Some(Flag::Option(_)) if triggers::is_flag(flag) => {}
            _ => return Err(work.idle(flag)),
        }
    }
    Ok(text)
}
