//! Finding a generated hook by its name, in settings or in a guards file, and planning its removal.

use serde_json::Value;

use super::store::{self, Occasion};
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
use crate::runtime::guard::file::{self, GuardsFile};

/// A group that holds one call of claudegen, for one hook, and nothing else.
struct Installed<'a> {
    group: Group<'a>,
    call: OwnCall<'a>,
}

impl<'a> Installed<'a> {
    fn of(group: Group<'a>) -> Option<Self> {
        let mut hooks = group.hooks();
        let call = hooks.next()?.own_call()?;
        let is_alone = hooks.next().is_none() && call.files_call().is_none();
        is_alone.then_some(Self { group, call })
    }

    fn policy(&self) -> Option<Policy> {
        Some(Policy::from_arguments(self.call.guard_flags()?).0)
    }
}

fn settings_of(scope: Scope, setup: &Setup) -> Option<&JsonFile> {
    let path = setup.places.settings_file(scope).ok()?;
    setup.settings().iter().find(|file| file.path == path)
}

fn installed_in(file: Option<&JsonFile>) -> impl Iterator<Item = Installed<'_>> {
    let groups = file
        .into_iter()
        .flat_map(|it| Source::Settings(it).groups());
    groups.filter_map(Installed::of)
}

/// Whether this very policy stands in a handler's arguments.
pub(super) fn has_inline(policy: &Policy, scope: Scope, setup: &Setup) -> bool {
    installed_in(settings_of(scope, setup)).any(|it| it.policy().as_ref() == Some(policy))
}

/// The steps that take out the hook of this name, tests included. Empty if nothing bears it.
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
    let file = settings_of(thing.scope, setup);
    let (named, others): (Vec<_>, Vec<_>) =
        installed_in(file).partition(|it| it.call.name() == Some(&thing.name));
    let guards = setup.places.guards_file(thing.scope).ok();
    let guards = guards.and_then(|path| GuardsFile::load(&setup.files, path));
    let guards = guards.unwrap_or_default();
    let (own_entries, other_entries): (Vec<_>, Vec<_>) = guards
        .entries
        .iter()
        .partition(|it| it.name() == thing.name);

    // A guard that is kept has taken the old entry's place already.
    if kept.guard.is_none() {
        remove_entries(&guards, thing, setup, &mut plan);
    }
    for Installed { group, .. } in &named {
        let location = ["hooks", group.member.key.as_str()];
        let entry = group.node.to_json();
        let is_same = |kept: &MatcherGroup| kept.location() == location && kept.to_json() == entry;
        if !kept.groups.iter().any(is_same) {
            remove_item(file, location, entry, &mut plan);
        }
    }
    let needs_notice = !others.is_empty()
        || !other_entries.is_empty()
        || !kept.groups.is_empty()
        || kept.guard.is_some();
    if !plan.steps.is_empty() && !needs_notice {
        let notice = MatcherGroup::missing_notice();
        remove_item(file, notice.location(), notice.to_json(), &mut plan);
    }
    let in_file = own_entries.first().map(|entry| entry.policy.clone());
    let Some(policy) = named.iter().find_map(Installed::policy).or(in_file) else {
        return plan;
    };
    let mut needed = kept.rules.clone();
    for other in others.iter().filter_map(Installed::policy) {
        needed.extend(other.native_rules(thing.scope).rules);
    }
    for other in other_entries {
        needed.extend(other.policy.native_rules(thing.scope).rules);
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

/// Takes out the guards of the thing's name, broken ones too, and the handlers that only they need.
fn remove_entries(guards: &GuardsFile, thing: &Thing, setup: &Setup, plan: &mut Plan) {
    let mut blocks = guards.blocks();
    blocks.retain(|block| block.name == thing.name);
    for block in &blocks {
        let edit = file::edit(&thing.name, Some(block.text(&guards.text)), None);
        plan.push(&guards.path, Edit::Yaml(edit));
    }
    if !blocks.is_empty() {
        store::settle(plan, setup, thing.scope, Occasion::Removing);
    }
}

fn remove_item(file: Option<&JsonFile>, at: [&str; 2], value: Value, plan: &mut Plan) {
    let Some(file) = file else { return };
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
