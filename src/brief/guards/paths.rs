//! Bans on files.

use super::commands::list;
use super::deed::Deed;
use super::files::Files;
use super::phrase::Phrase;
use super::rules::{add, deny};
use super::{Project, content, leeway};
use crate::brief::policy::{Action, Ban, Policy};
use crate::language::bans::{Banned, Part};
use crate::language::phrases::guard::{Marker, Noun, Term, Verb};

pub fn policies(deed: &Deed<'_>, project: &Project<'_>) -> Option<Vec<Policy>> {
    let what = &deed.what;
    if let Some(policies) = content::kept(deed, project) {
        return Some(policies);
    }
    let mut policies = Vec::new();
    let by_header = is_stamp(what) || (what.names(Noun::Header) && !deed.has(Part::In));
    let is_generated = what.names(Noun::Generated) && !what.is_literal && !deed.has(Part::In);
    if by_header || is_generated {
        let mut policy = touching(deed, &Files::all());
        policy.limits.generated = true;
        policy.limits.directly = true;
        policies.push(policy);
    }
    let own = Files::of(what, deed.banned == Banned::Create, project);
    if by_header || (is_generated && own.is_none()) {
        return Some(policies);
    }
    let mut own = own?;
    if let [glob] = &mut own.globs[..]
        && deed.says(Marker::Starting)
        && !glob.ends_with(['*', '/'])
    {
        glob.push('*');
    }
    for files in placed(own, deed, project)? {
        policies.push(touching(deed, &files));
    }
    if deed.banned == Banned::Stage && !what.is_literal && what.names(Noun::Secrets) {
        policies.extend(content::policies(deed, project)?);
    }
    Some(policies)
}

/// For words such as "delete files" that were taken for a command.
pub fn by_verb(deed: &Deed<'_>, project: &Project<'_>) -> Option<Vec<Policy>> {
    let is_about_commands = deed.has(Part::With) || deed.has(Part::Without);
    let is_lone_verb =
        deed.what.terms.len() == 1 && deed.what.unknown.is_empty() && deed.details.is_empty();
    if deed.what.is_literal || is_about_commands || is_lone_verb {
        return None;
    }
    let banned = match deed.what.verbs().next()? {
        Verb::Edit | Verb::Write => Banned::Edit,
        Verb::Delete => Banned::Delete,
        _ => return None,
    };
    policies(
        &Deed {
            banned,
            ..deed.clone()
        },
        project,
    )
}

/// Whether it quotes the header of a generated file.
fn is_stamp(phrase: &Phrase<'_>) -> bool {
    phrase.typed.contains("@generated") || phrase.typed.contains("DO NOT EDIT")
}

/// The files as the deed's places narrow them.
fn placed(own: Files, deed: &Deed<'_>, project: &Project<'_>) -> Option<Vec<Files>> {
    let is_pattern = own.globs.iter().all(|it| !it.contains('/'));
    let is_spelt = deed.what.is_literal && deed.what.typed.contains(['.', '*', '/']);
    let is_typed = is_spelt
        || deed
            .what
            .terms
            .iter()
            .any(|it| matches!(it, Term::FileType(_)));
    let mut sets = Vec::new();
    for place in deed.all(Part::In) {
        if !place.is_literal && place.names(Noun::Root) {
            sets.push(own.clone().at_root());
            continue;
        }
        if !place.is_literal
            && (place.names(Noun::Git) || place.is_message() || place.names(Noun::Project))
        {
            continue;
        }
        let mut there = Files::of(place, false, project)?;
        match there.folder() {
            Some(folder) if is_pattern && (is_typed || deed.banned == Banned::Create) => {
                sets.push(own.clone().inside(&folder));
            }
            Some(folder) if is_spelt => {
                there.globs = vec![format!("{folder}{}", deed.what.typed)];
                sets.push(there);
            }
            // The words only describe what is there: "the migrations in db/".
            _ if !is_typed => {
                there.are_written_by_tools |= own.are_written_by_tools;
                sets.push(there);
            }
            _ => return None,
        }
    }
    if sets.is_empty() {
        sets.push(own);
    }
    Some(sets)
}

fn touching(deed: &Deed<'_>, files: &Files) -> Policy {
    let mut policy = Policy::default();
    for action in actions(deed) {
        add(&mut policy.bans, deny(action, &files.globs).bans);
    }
    policy.spared.clone_from(&files.spared);
    let only_edits = policy.bans.iter().all(|ban| ban.action.is_edit());
    let is_generated = deed.around.contains(&Term::Noun(Noun::Generated));
    let is_for_tools = files.are_written_by_tools || deed.is_by_hand() || is_generated;
    policy.limits.directly = only_edits && is_for_tools && deed.banned != Banned::Delete;
    // A project may itself be under /tmp.
    policy.limits.outside_project = files.globs.iter().all(|it| it.starts_with("/tmp"));
    let is_committed = |it: &Phrase<'_>| {
        it.has(Marker::Committed) || it.does(Verb::Commit) || it.does(Verb::Merge)
    };
    policy.limits.committed =
        deed.says(Marker::Committed) || deed.all(Part::Existing).any(is_committed);
    let names_migrations = !deed.what.is_literal && deed.what.names(Noun::Migrations);
    // "Files there can be added but not edited".
    let may_add = deed.banned == Banned::Edit
        && deed.around.windows(3).any(|it| {
            it == [
                Term::Verb(Verb::Add),
                Term::Marker(Marker::But),
                Term::Marker(Marker::Negation),
            ]
        });
    if may_add
        || deed.has(Part::Existing)
        || deed.says(Marker::Existing)
        || deed.says(Marker::AppendOnly)
        || policy.limits.committed
        || (names_migrations && !deed.is_by_hand())
    {
        leeway::allow_new_files(&mut policy);
    }
    let creates = |ban: &Ban| ban.action == Action::Create;
    if files.globs == ["*"] && policy.bans.iter().all(creates) && deed.says(Marker::FolderWord) {
        policy.bans = deny(Action::Create, list("*/")).bans;
    }
    policy
}

/// The marked action, and those of the verbs that are listed with its own: "read or commit".
fn actions(deed: &Deed<'_>) -> Vec<Action> {
    let is_new = deed.says(Marker::New)
        && !deed.has(Part::Existing)
        && matches!(
            deed.verbs_around().next_back(),
            Some(Verb::Write | Verb::Create | Verb::Add)
        );
    let banned = if is_new && deed.banned == Banned::Edit {
        Banned::Create
    } else {
        deed.banned
    };
    let mut actions = actions_of(banned).to_vec();
    for trio in deed.around.array_windows() {
        let [
            Term::Verb(first),
            Term::Marker(Marker::Or),
            Term::Verb(second),
        ] = *trio
        else {
            continue;
        };
        for verb in [first, second] {
            let own = match Banned::by(verb) {
                Some(banned) => actions_of(banned),
                None if verb == Verb::Overwrite => &[Action::Change],
                None => &[],
            };
            add(&mut actions, own.iter().copied());
        }
    }
    actions.sort_by_key(|it| *it as u8);
    if actions.contains(&Action::Edit) {
        actions.retain(|it| *it == Action::Edit || !it.is_edit());
    }
    actions
}

fn actions_of(banned: Banned) -> &'static [Action] {
    match banned {
        Banned::Create => &[Action::Create],
        Banned::Delete => &[Action::Delete],
        Banned::Read => &[Action::Read],
        Banned::Access => &[Action::Edit, Action::Read],
        Banned::Stage => &[Action::Commit],
        _ => &[Action::Edit],
    }
}
