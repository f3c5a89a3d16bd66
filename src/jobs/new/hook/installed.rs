//! Finding a generated hook in a settings file by the name in its arguments, and planning its removal.

use serde_json::Value;

use super::{Parts, guard};
use crate::change::plan::{Edit, Plan, Thing};
use crate::claude::client::hook_io::Decision;
use crate::claude::client::hooks::{Group, Source};
use crate::claude::client::permissions;
use crate::claude::facts::Kind;
use crate::claude::handler::MatcherGroup;
use crate::claude::project::Setup;
use crate::format::json::JsonEdit;
use crate::format::markdown::Entry;
use crate::runtime::guard::Policy;

/// The steps that take out the hook of this name, tests included. None if no handler bears the name.
pub fn whole_removal(thing: &Thing, setup: &Setup) -> Plan {
    let mut plan = removal(thing, setup, &Parts::default());
    let tests = setup
        .places
        .tests_of(Kind::Hook, &thing.name, thing.scope)
        .ok()
        .filter(|_| !plan.steps.is_empty());
    if let Some((bytes, path)) = tests.and_then(|path| Some((setup.files.read(&path).ok()??, path)))
    {
        plan.delete(path, bytes);
    }
    plan
}

/// The steps that take out what the hook of this name has beyond `kept`, but for what another hook relies on.
pub(super) fn removal(thing: &Thing, setup: &Setup, kept: &Parts) -> Plan {
    let mut plan = Plan::default();
    let path = setup.places.settings_file(thing.scope).ok();
    let Some(file) = setup
        .settings()
        .iter()
        .find(|file| Some(&file.path) == path.as_ref())
    else {
        return plan;
    };
    let groups: Vec<_> = Source::Settings(file).groups().collect();
    let own = groups
        .iter()
        .filter_map(|group| Some((group, own_arguments(*group)?)));
    let is_named = |args: &[&str]| {
        args.windows(2)
            .any(|pair| pair == ["--name", thing.name.as_str()])
    };
    let (named, others): (Vec<_>, Vec<_>) = own.partition(|(_, args)| is_named(args));
    let mut remove = |at: [&str; 2], value: Value| {
        if file
            .at(&at)
            .is_some_and(|list| list.items().iter().any(|item| item.to_json() == value))
        {
            plan.edit_json(
                &file.path,
                JsonEdit::RemoveItem {
                    at: at.map(str::to_owned).to_vec(),
                    value,
                    prune: 2,
                },
            );
        }
    };
    for (group, _) in &named {
        let location = ["hooks", group.member.key.as_str()];
        let entry = group.node.to_json();
        let is_same = |kept: &MatcherGroup| kept.location() == location && kept.to_json() == entry;
        if !kept.groups.iter().any(is_same) {
            remove(location, entry);
        }
    }
    if !named.is_empty() && others.is_empty() && kept.groups.is_empty() {
        let notice = MatcherGroup::missing_notice();
        remove(notice.location(), notice.to_json());
    }
    let Some(policy) = named.iter().find_map(|(_, args)| policy(args)) else {
        return plan;
    };
    let rules =
        |policy: &Policy| -> Vec<(Decision, String)> { policy.native_rules(thing.scope).rules };
    let needed: Vec<_> = others
        .iter()
        .filter_map(|(_, args)| self::policy(args))
        .flat_map(|it| rules(&it))
        .collect();
    for (decision, rule) in rules(&policy)
        .into_iter()
        .filter(|it| !needed.contains(it) && !kept.rules.contains(it))
    {
        remove(["permissions", permissions::list_of(decision)], rule.into());
    }
    if let Some(text) =
        guard::memory_line(&policy).filter(|line| Some(line) != kept.memory_line.as_ref())
        && let Ok(memory) = setup.places.file_of(Kind::Memory, "", thing.scope)
    {
        let entry = Entry {
            text,
            heading: guard::HEADING.to_owned(),
            preamble: String::new(),
        };
        if setup
            .files
            .read_text(&memory)
            .ok()
            .flatten()
            .is_some_and(|text| entry.remove_from(&text).is_some())
        {
            plan.push(memory, Edit::RemoveEntry(entry));
        }
    }
    plan
}

/// The arguments of a group that holds one call of claudegen and nothing else.
fn own_arguments(group: Group<'_>) -> Option<Vec<&str>> {
    let mut hooks = group.hooks();
    hooks
        .next()
        .filter(|_| hooks.next().is_none())?
        .launch()?
        .claudegen_arguments()
        .map(<[_]>::to_vec)
}

fn policy(args: &[&str]) -> Option<Policy> {
    Some(Policy::from_arguments(args.strip_prefix(&["guard"])?).0)
}
