//! What goes with a guard: its permission rules, its line in memory and its tests.

use serde_json::json;

use crate::change::plan::Edit;
use crate::claude::client::hook_io::ToolCall;
use crate::claude::client::memory::Memory;
use crate::claude::client::permissions;
use crate::claude::facts::{Kind, Scope};
use crate::claude::handler::MatcherGroup;
use crate::claude::project::{Layout, Setup};
use crate::format::json::{self, JsonEdit};
use crate::jobs::edit::EditError;
use crate::jobs::edit::work::Work;
use crate::jobs::new::hook::{self, installed};
use crate::jobs::new::{GenerateError, memory};
use crate::jobs::remove;
use crate::jobs::test::hook::file::{self, Expect};
use crate::runtime::guard::{self, Policy};

pub fn follow(work: &mut Work<'_>, old: &Policy, new: &Policy) -> Result<(), EditError> {
    take_out_surplus(work, new);
    let is_in_plugin =
        work.new.scope == Scope::Project && work.setup.places.layout == Layout::Plugin;
    if !is_in_plugin {
        let first = work.plan.steps.len();
        add_rules(work, old, new)?;
        if let Some(line) = hook::memory_line(new)
            && !goes_without_line(old, work.setup)
            && (work.changes_scope() || hook::memory_line(old).as_ref() != Some(&line))
        {
            let heading = Some(hook::HEADING);
            let now = work.setup_now()?;
            memory::add_line(&mut work.plan, &now, work.new.scope, &line, heading)?;
        }
        work.own_steps_from(first);
    }
    renew_tests(work, old, new)
}

/// Whether the guard's line was never written, as by `init`, or was taken out by hand.
fn goes_without_line(policy: &Policy, setup: &Setup) -> bool {
    hook::memory_line(policy).is_some_and(|line| {
        let memory = Memory::of(setup);
        !memory.files.iter().any(|file| file.source.contains(&line))
    })
}

/// Whether a case expects a refusal that only the old policy gives.
fn is_lifted(case: &file::Case, old: &Policy, new: &Policy, setup: &Setup) -> bool {
    let call = ToolCall {
        name: case.tool.as_deref().unwrap_or_default(),
        input: &case.input,
    };
    let stops = |policy| guard::verdict(policy, call, &setup.places).is_some();
    !case.accepts(Expect::Pass) && stops(old) && !stops(new)
}

/// Takes out the rules and the line that only the old guard needed. A rule that claudegen has no
/// record of writing may be the person's own, and stays.
fn take_out_surplus(work: &mut Work<'_>, new: &Policy) {
    let mut rules = new.native_rules(work.new.scope).rules;
    let mut line = hook::memory_line(new);
    if work.changes_scope() {
        rules.clear();
        line = None;
    }
    let mut surplus = installed::whole_removal(&work.old.thing(), work.setup);
    surplus.steps.retain(|step| match &step.edit {
        Edit::Json(JsonEdit::RemoveItem { at, value, .. }) if at[0] == "permissions" => {
            let mut kept = rules.iter();
            !kept.any(|(decision, rule)| at[1] == permissions::list_of(*decision) && value == rule)
        }
        Edit::Json(JsonEdit::RemoveItem { value, .. }) => {
            work.changes_scope() && *value == MatcherGroup::missing_notice().to_json()
        }
        Edit::RemoveEntry(entry) => line.as_ref() != Some(&entry.text),
        _ => false,
    });
    let all = surplus.steps.clone();
    remove::spare_unrecorded_rules(&mut surplus, work.recorded);
    for step in all.iter().filter(|step| !surplus.steps.contains(step)) {
        if let Edit::Json(JsonEdit::RemoveItem { value, .. }) = &step.edit {
            let file = work.show(&step.path);
            work.notes.push(format!(
                "the rule {value} stays in {file}, since it may be your own"
            ));
        }
    }
    work.plan.steps.extend(surplus.steps);
}

/// A rule that was taken out by hand doesn't come back.
fn add_rules(work: &mut Work<'_>, old: &Policy, new: &Policy) -> Result<(), EditError> {
    let path = work.setup.places.settings_file(work.new.scope)?;
    let settings = work.setup.settings().iter().find(|file| file.path == path);
    let before = old.native_rules(work.old.scope).rules;
    for rule in new.native_rules(work.new.scope).rules {
        let (decision, text) = &rule;
        let mut held = settings.into_iter().flat_map(permissions::entries);
        if work.changes_scope() || !before.contains(&rule) || held.any(|it| it.text == text) {
            let list = ["permissions", permissions::list_of(*decision)];
            work.plan
                .edit_json(&path, JsonEdit::append(&list, text.as_str()));
        }
    }
    Ok(())
}

/// Cases for what is new come in, and generated ones for what is gone go out.
fn renew_tests(work: &mut Work<'_>, old: &Policy, new: &Policy) -> Result<(), EditError> {
    let places = &work.setup.places;
    let path = places.tests_of(Kind::Hook, &work.old.name, work.old.scope)?;
    // The old policy may be one that was edited by hand, and never worked.
    let before = hook::cases(old, &[], work.setup).unwrap_or_default();
    let after = hook::cases(new, &[], work.setup).map_err(GenerateError::from)?;
    if before == after {
        return Ok(());
    }
    if !work.setup.files.exists(&path) {
        work.plan.create(path, file::render(&after));
        return Ok(());
    }
    let tests = work.open(&work.setup.files, &path)?;
    let added = after.iter().filter(|case| !before.contains(case));
    // A file in claudegen's own layout keeps its one case a line.
    if let Ok(mut held) = file::parse(tests.text())
        && file::render(&held) == tests.text()
    {
        held.retain(|case| after.contains(case) || !before.contains(case));
        held.retain(|case| !is_lifted(case, old, new, work.setup));
        for case in added {
            if !held.contains(case) {
                held.push(case.clone());
            }
        }
        work.rewrite(&path, &tests, &file::render(&held));
        return Ok(());
    }
    let held = json::parse(tests.text())?;
    for case in added {
        work.plan
            .edit_json(&path, JsonEdit::append(&[], json!(case)));
    }
    for value in held.items().iter().map(|case| case.to_json()) {
        let is_it = |case: &file::Case| json!(case) == value;
        if before.iter().any(is_it) && !after.iter().any(is_it) {
            let at = Vec::new();
            work.plan.edit_json(
                &path,
                JsonEdit::RemoveItem {
                    at,
                    value,
                    prune: 0,
                },
            );
        }
    }
    Ok(())
}
