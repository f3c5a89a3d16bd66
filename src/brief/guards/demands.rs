//! Orders that amount to a ban on all else: "only edit src/", "PRs must target dev".

use super::commands::list;
use super::deeds::Deed;
use super::object::Object;
use super::rules::{self, branches_of, deny};
use super::{Project, leeway, texts};
use crate::brief::policy::{Action, Class, Policy, Text};
use crate::language::phrases::guard::{Marker, Noun, Verb};
use crate::survey::Manager;

/// What a deed demands of commit messages or pull requests. It holds beside any other ban.
pub fn of_git(deed: &Deed, project: &Project<'_>) -> Option<Vec<Policy>> {
    let is_commit = deed.names(Noun::Message) || deed.does(&[Verb::Commit]);
    let starts = deed.has(Marker::Starting);
    let unless = |command: &str, flags: Vec<String>| {
        let mut policy = deny(Action::Run, [command]);
        policy.limits.without = flags;
        Some(vec![policy])
    };
    let mut objects = deed.objects().chain(&deed.without);
    let names = |noun| deed.names(noun) || deed.without.iter().any(|it| it.is(noun));
    let is_ticket = |it: &Object| {
        it.text().is_some_and(|text| {
            text.split_once('-').is_some_and(|(key, number)| {
                key.chars().all(|c| c.is_ascii_uppercase() || c == '[')
                    && number.starts_with(|c: char| c.is_ascii_digit() || c == 'X')
            })
        })
    };
    let required = if names(Noun::Conventional) {
        Text::Class(Class::ConventionalCommit).to_string()
    } else if is_commit
        && objects
            .clone()
            .filter_map(Object::text)
            .any(|it| it.starts_with('#'))
    {
        texts::ISSUE.text()
    } else if is_commit && (names(Noun::Ticket) || objects.clone().any(is_ticket)) {
        if starts {
            texts::LEADING_TICKET
        } else {
            texts::TICKET
        }
        .text()
    } else if let Some(most) = deed
        .number
        .filter(|_| is_commit && deed.names(Noun::Length))
    {
        Text::Regex(&format!(r"^[^\n]{{1,{most}}}(?:\n|$)")).to_string()
    } else if names(Noun::SignOff) {
        return unless("git commit", list("--signoff, Signed-off-by"));
    } else if deed.is_unclear {
        return None;
    } else if deed.names(Noun::PullRequest) && deed.names(Noun::Draft) {
        return unless("gh pr create", list("--draft"));
    } else if starts
        && deed.targets.iter().any(|it| it.is(Noun::Branch))
        && !deed.does(&[Verb::Push])
    {
        let prefixes: Vec<_> = objects
            .filter_map(Object::text)
            .map(|it| texts::regex_for(it.trim_end_matches('*')))
            .collect();
        prefixes.first()?;
        let mut policy = deny(Action::Run, ["git checkout -b", "git switch -c"]);
        policy
            .limits
            .without
            .push(Text::Regex(&format!(" (?:{})", prefixes.join("|"))).to_string());
        return Some(vec![policy]);
    } else if deed.targets.iter().any(|it| it.is(Noun::PullRequest)) {
        let branch = objects
            .find_map(|it| branches_of(it, true, project))?
            .pop()?;
        if project.main_branches() == [branch.clone()] {
            return None;
        }
        return unless("gh pr create", vec![format!("--base {branch}")]);
    } else if is_commit && starts {
        let starts: Vec<_> = objects
            .filter_map(Object::text)
            .map(texts::regex_for)
            .collect();
        starts.first()?;
        Text::Regex(&format!("^(?:{})", starts.join("|"))).to_string()
    } else {
        return None;
    };
    Some(vec![deny(Action::OtherMessage, [required])])
}

/// What a deed rules out by being the only way. `is_only` says that the text has a word for that.
pub fn of(deed: &Deed, is_only: bool, project: &Project<'_>) -> Option<Vec<Policy>> {
    if deed.is_unclear {
        return None;
    }
    let is_command = |it: &Object| matches!(it, Object::Command(_));
    let is_firm =
        is_only || deed.has(Marker::Must) || (deed.has(Marker::Via) && deed.verbs.is_empty());
    let mut ban = deed.clone();
    ban.marks
        .retain(|it| !matches!(it, Marker::Via | Marker::With));
    match &deed.targets[..] {
        [Object::Command(name)] if deed.with.is_empty() && !name.contains(' ') => {
            let rivals = Manager::named(name)?.rivals().into_iter();
            return (is_firm || deed.does(&[Verb::Use]))
                .then(|| vec![deny(Action::Run, rivals.map(|it| it.name))]);
        }
        _ if !is_firm => return None,
        // "Always run pytest with -x", "change the schema only through the script".
        [_, ..] if !deed.with.is_empty() && deed.targets.iter().all(is_command) => {
            ban.without = std::mem::take(&mut ban.with);
        }
        [_, ..] if !deed.with.is_empty() && is_only => ban.except = std::mem::take(&mut ban.with),
        _ if !is_only => return None,
        [Object::Command(first), ..] if deed.places.is_empty() => {
            let program = first.split(' ').next()?;
            ban.except =
                std::mem::replace(&mut ban.targets, vec![Object::Command(program.to_owned())]);
            ban.verbs.clear();
        }
        [Object::Path(_) | Object::Noun(Noun::Migrations), ..]
            if deed.has(Marker::Within)
                || deed.does(&[Verb::Read])
                || (deed.does(&[Verb::Add, Verb::Create]) && deed.places.is_empty()) =>
        {
            ban.verbs = vec![Verb::Edit];
            let mut policies = rules::policies(&ban, project)?;
            if !deed.does(&[Verb::Read]) {
                for policy in &mut policies {
                    leeway::allow_new_files(policy);
                }
            }
            return Some(policies);
        }
        [Object::Code(_) | Object::Snippet(..), ..] if !deed.places.is_empty() => {
            ban.except = std::mem::take(&mut ban.places);
        }
        // "In locales/ only en.json may be edited".
        [Object::Path(_) | Object::Type(_), ..] if matches!(deed.places[..], [Object::Path(_)]) => {
            ban.except = std::mem::replace(&mut ban.targets, std::mem::take(&mut ban.places));
        }
        _ => {
            let is_vague = |it: &Object| {
                matches!(
                    it,
                    Object::Noun(Noun::Files | Noun::Code | Noun::Web | Noun::Docs)
                )
            };
            let named: Vec<_> = deed.objects().filter(|it| !is_vague(it)).cloned().collect();
            named.first()?;
            let is_web = named.iter().all(|it| matches!(it, Object::Domain(_)));
            let is_command_placed = deed.targets.iter().any(is_command);
            if is_command_placed {
                let removes = deed
                    .targets
                    .iter()
                    .filter_map(Object::text)
                    .all(|it| it.starts_with("rm"));
                ban.except = std::mem::take(&mut ban.places);
                let is_on_branch = ban
                    .except
                    .iter()
                    .all(|it| matches!(it, Object::Branch(_) | Object::Noun(Noun::SideBranch)));
                return rules::policies(&ban, project).filter(|_| removes || is_on_branch);
            }
            ban.targets = vec![Object::Noun(if is_web { Noun::Web } else { Noun::Files })];
            if ban.verbs.is_empty() && !is_web {
                ban.verbs.push(Verb::Edit);
            }
            ban.places.clear();
            ban.outside = named;
        }
    }
    rules::policies(&ban, project)
}
