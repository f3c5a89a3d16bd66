//! Finding a generated hook in a settings file by its name, and planning its removal.

use serde_json::Value;

use super::{Parts, guard};
use crate::change::plan::{Edit, Plan, Thing};
use crate::claude::client::hooks::{Group, Source};
use crate::claude::client::permissions;
use crate::claude::facts::{Kind, Scope};
use crate::claude::handler::{MatcherGroup, OwnCall};
use crate::claude::project::{JsonFile, Setup};
use crate::format::json::JsonEdit;
use crate::format::markdown::Entry;
use crate::runtime::guard::Policy;

/// A group that holds one call of claudegen and nothing else.
struct Installed<'a> {
    group: Group<'a>,
    call: OwnCall<'a>,
}

impl<'a> Installed<'a> {
    fn of(group: Group<'a>) -> Option<Self> {
        let mut hooks = group.hooks();
        let call = hooks.next()?.own_call()?;
        hooks.next().is_none().then_some(Self { group, call })
    }

    fn policy(&self) -> Option<Policy> {
        Some(Policy::from_arguments(self.call.guard_flags()?).0)
    }
}

/// The steps that take out the hook of this name, tests included. Empty if no handler bears it.
pub fn whole_removal(thing: &Thing, setup: &Setup) -> Plan {
    let mut plan = removal(thing, setup, &Parts::default());
    if !plan.steps.is_empty()
        && let Ok(tests) = setup.places.tests_of(Kind::Hook, &thing.name, thing.scope)
        && let Ok(Some(bytes)) = setup.files.read(&tests)
    {
        plan.delete(tests, bytes);
    }
    plan
}

/// The steps that take out what the hook of this name has beyond `kept`, but for what another hook
/// relies on.
pub(super) fn removal(thing: &Thing, setup: &Setup, kept: &Parts) -> Plan {
    let mut plan = Plan::default();
    let Ok(path) = setup.places.settings_file(thing.scope) else {
        return plan;
    };
    let Some(file) = setup.settings().iter().find(|file| file.path == path) else {
        return plan;
    };
    let installed = Source::Settings(file).groups().filter_map(Installed::of);
    let (named, others): (Vec<_>, Vec<_>) =
        installed.partition(|it| it.call.name() == Some(&thing.name));
    for Installed { group, .. } in &named {
        let location = ["hooks", group.member.key.as_str()];
        let entry = group.node.to_json();
        let is_same = |kept: &MatcherGroup| kept.location() == location && kept.to_json() == entry;
        if !kept.groups.iter().any(is_same) {
            remove_item(file, location, entry, &mut plan);
        }
    }
    if !named.is_empty() && others.is_empty() && kept.groups.is_empty() {
        let notice = MatcherGroup::missing_notice();
        remove_item(file, notice.location(), notice.to_json(), &mut plan);
    }
    let Some(policy) = named.iter().find_map(Installed::policy) else {
        return plan;
    };
    let mut needed = kept.rules.clone();
    for other in others.iter().filter_map(Installed::policy) {
        needed.extend(other.native_rules(thing.scope).rules);
    }
    for rule in policy.native_rules(thing.scope).rules {
        if !needed.contains(&rule) {
            let (decision, text) = rule;
            let list = ["permissions", permissions::list_of(decision)];
            remove_item(file, list, text.into(), &mut plan);
        }
    }
    if let Some(line) = guard::memory_line(&policy)
        && kept.memory_line.as_ref() != Some(&line)
    {
        remove_memory_line(line, thing.scope, setup, &mut plan);
    }
    plan
}

fn remove_item(file: &JsonFile, at: [&str; 2], value: Value, plan: &mut Plan) {
    let items = file.at(&at).map_or(&[][..], |list| list.items());
    if items.iter().any(|item| item.to_json() == value) {
        let at = at.map(str::to_owned).to_vec();
        plan.edit_json(
            &file.path,
            JsonEdit::RemoveItem {
                at,
                value,
                prune: 2,
            },
        );
    }
}

fn remove_memory_line(line: String, scope: Scope, setup: &Setup, plan: &mut Plan) {
    let entry = Entry {
        text: line,
        heading: guard::HEADING.to_owned(),
        preamble: String::new(),
    };
    if let Ok(memory) = setup.places.file_of(Kind::Memory, "", scope)
        && let Ok(Some(text)) = setup.files.read_text(&memory)
        && entry.remove_from(&text).is_some()
    {
        plan.push(memory, Edit::RemoveEntry(entry));
    }
}
