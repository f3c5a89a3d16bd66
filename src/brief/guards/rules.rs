//! From a deed to the policies that ban it.
//!
//! Each function returns `None` for what a policy can't say, so nothing is widened to fit.

use super::commands::{self, list};
use super::deed::Deed;
use super::phrase::{Phrase, host};
use super::{Project, content, paths, runs, servers};
use crate::brief::policy::{Action, Ban, Limits, Policy};
use crate::claude::facts::Tool;
use crate::language::bans::{Banned, Part};
use crate::language::phrases::guard::{Marker, Noun, Term, Verb};

/// The commands that are about the branch that they name, and not the one that they run on.
const NAMING_A_BRANCH: [&str; 4] = [
    "git switch",
    "git checkout",
    "git branch --delete",
    "git push --delete",
];

pub fn deny(action: Action, targets: impl IntoIterator<Item = impl Into<String>>) -> Policy {
    let mut policy = Policy::default();
    let bans = targets.into_iter().map(|it| Ban::deny(action, it));
    add(&mut policy.bans, bans);
    policy
}

/// Adds those of the items that the list lacks.
pub fn add<T: PartialEq>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

pub fn policies(deed: &Deed<'_>, project: &Project<'_>) -> Option<Vec<Policy>> {
    let mut policies = match deed.banned {
        Banned::Run => runs::policies(deed, project).or_else(|| paths::by_verb(deed, project)),
        Banned::Add => content::policies(deed, project),
        Banned::Depend => content::of_library(deed, project),
        Banned::Call => servers::policies(deed, project),
        Banned::Fetch => fetching(deed),
        _ => paths::policies(deed, project).or_else(|| runs::in_words(deed, project)),
    }?;
    let mut branches = Vec::new();
    for phrase in deed.all(Part::On) {
        add(&mut branches, branches_of(phrase, project)?);
    }
    for policy in &mut policies {
        if policy
            .bans
            .iter()
            .all(|ban| NAMING_A_BRANCH.contains(&ban.target.as_str()))
        {
            policy.limits.with.extend(branches.iter().cloned());
        } else if policy
            .bans
            .iter()
            .all(|ban| ban.target == commands::OPEN_PULL_REQUEST)
        {
            limit_base(&mut policy.limits, deed, project)?;
        } else {
            policy.limits.branches.clone_from(&branches);
        }
        policy.limits.outside_project |= deed.has(Part::Outside);
    }
    Some(policies)
}

/// A pull request names its branch with a flag. In "PRs go to develop" that branch is the only one.
fn limit_base(limits: &mut Limits, deed: &Deed<'_>, project: &Project<'_>) -> Option<()> {
    let negations = [
        Marker::Not,
        Marker::Negation,
        Marker::InsteadOf,
        Marker::Ask,
    ]
    .map(Term::Marker);
    for detail in deed.details.iter().filter(|it| it.part == Part::On) {
        let is_banned =
            deed.has(Part::Ask) || detail.around.iter().any(|it| negations.contains(it));
        let list = if is_banned {
            &mut limits.with
        } else {
            &mut limits.without
        };
        let branches = branches_of(&detail.phrase, project)?;
        list.extend(branches.iter().map(|branch| format!("--base {branch}")));
    }
    if !limits.without.is_empty() {
        limits.with.clear();
    }
    Some(())
}

/// A ban on every file or command is a misreading, unless something narrows it or it is said so.
pub fn is_sound(policy: &Policy, deed: &Deed<'_>) -> bool {
    let is_total = |ban: &Ban| ban.target == "*" && ban.action != Action::Fetch;
    let is_narrowed = policy.limits != Limits::default() || !policy.spared.is_empty();
    let names_all = deed.what.names(Noun::Files) || deed.around.contains(&Term::Noun(Noun::Files));
    let is_meant = deed.has(Part::Ask) || (names_all && !deed.has(Part::Except));
    policy.validate().is_ok() && (is_narrowed || is_meant || !policy.bans.iter().any(is_total))
}

/// Whether the verb alone says which command is meant.
pub fn is_a_command(verb: Verb) -> bool {
    commands::of_git_verb(verb).is_some() || matches!(verb, Verb::Deploy | Verb::Publish)
}

pub fn branches_of(phrase: &Phrase<'_>, project: &Project<'_>) -> Option<Vec<String>> {
    let mut names = phrase
        .typed
        .split(|c: char| !c.is_ascii_graphic())
        .filter(|it| !it.is_empty());
    let is_name = |word: &&str| {
        !matches!(
            Term::of(word),
            Some(Term::Noun(Noun::Branch) | Term::Marker(_))
        )
    };
    let is_family = phrase.names(Noun::SideBranch)
        || phrase.names(Noun::DefaultBranch)
        || (phrase.names(Noun::Branch) && phrase.typed.ends_with('s'));
    if !is_family
        && let Some(name) = names.find(is_name)
        && !names.any(|it| is_name(&it))
    {
        let name = name.trim_start_matches("origin/");
        let family = if name.ends_with('/') { "*" } else { "" };
        Some(vec![format!("{name}{family}")])
    } else if phrase.names(Noun::DefaultBranch) || phrase.names(Noun::Trunk) {
        Some(project.main_branches())
    } else if phrase.names(Noun::Release) {
        Some(list("release, release/*, release-*"))
    } else if phrase.names(Noun::Production) {
        Some(list("production, prod"))
    } else {
        None
    }
}

fn fetching(deed: &Deed<'_>) -> Option<Vec<Policy>> {
    let what = &deed.what;
    if let Some(host) = host(what.typed) {
        return Some(vec![deny(Action::Fetch, [host])]);
    }
    let search = deny(Action::Tool, [Tool::WebSearch.name()]);
    if what.names(Noun::WebSearch) || what.typed == Tool::WebSearch.name() {
        return Some(vec![search]);
    }
    let is_tool = what.typed == Tool::WebFetch.name();
    if !what.unknown.is_empty() && !is_tool {
        return None;
    }
    let mut policies = vec![deny(Action::Fetch, ["*"])];
    let only_fetching = is_tool || what.does(Verb::Fetch) || deed.says(Marker::Else);
    if !only_fetching && !deed.has(Part::Except) {
        policies.push(search);
    }
    Some(policies)
}
