//! Bans on a text in files, messages and pull requests.

use super::commands::{self, list};
use super::deed::Deed;
use super::files::{self, Files};
use super::phrase::{Phrase, is_name};
use super::rules::{add, deny};
use super::{Project, texts};
use crate::brief::policy::{Action, Class, Policy, Text};
use crate::language::bans::{Banned, Part};
use crate::language::phrases::guard::{Marker, Noun, Snippet, Term, Verb};

pub fn policies(deed: &Deed<'_>, project: &Project<'_>) -> Option<Vec<Policy>> {
    // A mock that a tool wrote looks the same as one written by hand.
    if deed.is_by_hand() && deed.what.terms.contains(&Term::Snippet(Snippet::Mock)) {
        return None;
    }
    // What a program prints can't be seen in its code.
    if deed.what.names(Noun::Secrets) && deed.verbs_around().any(|it| it == Verb::Print) {
        return None;
    }
    let mut texts = texts::of(&deed.what, project)?;
    if deed.siblings.iter().any(texts::is_call) && is_name(&texts[0]) {
        // The `gets` of "strcpy or gets".
        texts[0].push('(');
    }
    adding(deed, texts, project)
}

/// A ban on importing a library, and on installing it if the text speaks of that.
pub fn of_library(deed: &Deed<'_>, project: &Project<'_>) -> Option<Vec<Policy>> {
    let name = deed.what.name()?;
    let mut policies = adding(deed, vec![texts::import(name, project)?], project)?;
    let installs = deed
        .verbs_around()
        .any(|it| matches!(it, Verb::Install | Verb::Add));
    if installs && !deed.has(Part::In) {
        let adds = commands::adds(project).into_iter();
        let adds = adds.map(|it| format!("{it} {}", name.to_lowercase()));
        policies.insert(0, deny(Action::Run, adds));
    }
    Some(policies)
}

pub fn adding(deed: &Deed<'_>, texts: Vec<String>, project: &Project<'_>) -> Option<Vec<Policy>> {
    let names_pull_request = |it: &Phrase<'_>| !it.is_literal && it.names(Noun::PullRequest);
    let is_credit = texts.iter().all(|it| texts::is_credit(it));
    let in_pull_requests = deed.all(Part::In).any(names_pull_request);
    let in_messages = deed.all(Part::In).any(Phrase::is_message)
        || deed.around.contains(&Term::Noun(Noun::Message))
        || deed.says(Marker::OutOfGit) && is_credit
        || (deed.around.last() == Some(&Term::Verb(Verb::Commit))
            && deed.around.first() == Some(&Term::Marker(Marker::Negation)))
        || (is_credit && !deed.has(Part::In));
    let mut policies = Vec::new();
    if in_messages {
        policies.push(deny(Action::Message, texts.clone()));
    }
    if in_messages && texts == [texts::SIGN_OFF] {
        policies.push(deny(Action::Run, ["git commit --signoff"]));
    }
    if in_pull_requests {
        let mut policy = deny(Action::Run, [commands::OPEN_PULL_REQUEST, "gh pr edit"]);
        policy.limits.with.clone_from(&texts);
        policies.push(policy);
    }
    let is_in_files = |it: &&Phrase<'_>| !it.is_message() && !names_pull_request(it);
    let places: Vec<_> = deed.all(Part::In).filter(is_in_files).collect();
    if policies.is_empty() || !places.is_empty() {
        let mut policy = deny(Action::Add, texts);
        policy.limits.files = scope(&places, project)?;
        let is_anywhere = deed.around.contains(&Term::Noun(Noun::Files))
            || texts::is_prose(&deed.what)
            || (deed.says(Marker::Anywhere) && texts::is_wording(&deed.what));
        let is_shipped = |it: &&Phrase<'_>| it.names(Noun::ShippedCode);
        if places.iter().any(is_shipped) || deed.around.contains(&Term::Noun(Noun::ShippedCode)) {
            policy.spared = files::tests();
        }
        if places.is_empty() && is_anywhere && !deed.around.contains(&Term::Noun(Noun::Code)) {
            policy.limits.files = list("*");
        }
        if policy.bans[0].target == Text::Class(Class::Secrets).to_string() {
            policy.limits.files.retain(|it| it != "*");
            if deed.what.names(Noun::PrivateKeys) && places.is_empty() {
                // A key is as often pasted into a text file.
                policy.limits.files = list("*");
            }
            if places.is_empty() || policy.limits.files.is_empty() {
                policy.spared = list(".env, .env.local");
            }
        }
        policies.push(policy);
    }
    Some(policies)
}

/// The files that the places stand for. Empty for all code.
fn scope(places: &[&Phrase<'_>], project: &Project<'_>) -> Option<Vec<String>> {
    let is_all_code = |it: &Phrase<'_>| {
        let is_vague = |term: &Term| {
            matches!(
                term,
                Term::Noun(Noun::Code | Noun::ShippedCode | Noun::Files | Noun::Project)
                    | Term::Marker(_)
            )
        };
        it.unknown.is_empty() && it.terms.iter().all(is_vague) && !project.is_folder(it.typed)
    };
    // Comments are not told from the code around them.
    if places
        .iter()
        .any(|it| is_all_code(it) && it.has(Marker::CodeWord))
        && places.len() == 1
    {
        return None;
    }
    let mut sets = Vec::new();
    for (number, place) in places.iter().enumerate().filter(|(_, it)| !is_all_code(it)) {
        // "In headers (.h, .hpp)".
        let is_spelt_out = places
            .get(number + 1)
            .is_some_and(|next| next.is_literal && !place.is_literal);
        match Files::of(place, false, project) {
            Some(files) => sets.push(files),
            None if is_spelt_out => {}
            None => return None,
        }
    }
    if !sets.is_empty() && sets.len() < places.len() && places.iter().any(|it| it.names(Noun::Docs))
    {
        return Some(list("*"));
    }
    // "Python files under app/" are both at once.
    let (folders, types): (Vec<_>, Vec<_>) = sets.into_iter().partition(|it| it.folder().is_some());
    let are_types = types
        .iter()
        .flat_map(|it| &it.globs)
        .all(|it| it.starts_with("*."));
    let mut globs = Vec::new();
    if are_types && !types.is_empty() && !folders.is_empty() {
        for folder in folders.iter().filter_map(Files::folder) {
            add(
                &mut globs,
                types.iter().flat_map(|it| it.clone().inside(&folder).globs),
            );
        }
    } else {
        add(
            &mut globs,
            folders.into_iter().chain(types).flat_map(|it| it.globs),
        );
    }
    Some(globs)
}

/// A ban on altering or removing some text, if that is what a ban on files is about.
pub fn kept(deed: &Deed<'_>, project: &Project<'_>) -> Option<Vec<Policy>> {
    let what = &deed.what;
    let places: Vec<_> = deed.all(Part::In).collect();
    if !matches!(deed.banned, Banned::Edit | Banned::Delete) {
        return None;
    }
    if what.names(Noun::Version) && what.unknown.is_empty() && !project.has(what.typed) {
        return versions(scope(&places, project)?, project);
    }
    if what.names(Noun::Dependencies) && !what.is_literal {
        return None;
    }
    let is_in_file = places
        .iter()
        .any(|it| it.is_literal && project.is_file(it.typed));
    let is_code = what.typed.contains(['(', '#', '<', '=']) || what.typed.starts_with('@');
    let is_note = matches!(what.term(), Some(Term::Snippet(_))) && !project.has(what.typed);
    if !(what.is_literal && (is_code || is_in_file) || is_note) || what.typed == "@generated" {
        return None;
    }
    let mut policy = deny(Action::Remove, texts::of(what, project)?);
    policy.limits.files = scope(&places, project)?;
    Some(vec![policy])
}

pub fn new_dependencies(project: &Project<'_>) -> Vec<Policy> {
    let mut adds = deny(Action::Run, commands::adds(project));
    adds.limits.with_operand = true;
    let mut policies = vec![adds];
    for (manifest, pattern) in texts::DEPENDENCIES {
        if project.is_file(manifest) {
            let mut entries = deny(Action::Add, [pattern.text()]);
            entries.limits.files.push((*manifest).to_owned());
            policies.push(entries);
        }
    }
    policies
}

pub fn versions(mut files: Vec<String>, project: &Project<'_>) -> Option<Vec<Policy>> {
    if files.is_empty() {
        files = list("package.json, pyproject.toml, Cargo.toml");
        files.retain(|it| project.has(it));
    }
    files.first()?;
    let mut policies = vec![deny(Action::Remove, [texts::VERSION.text()])];
    if files.iter().any(|it| it.ends_with("package.json")) {
        let mut bumps = deny(Action::Run, ["npm version"]);
        bumps.limits.with_operand = true;
        policies.push(bumps);
    }
    policies[0].limits.files = files;
    Some(policies)
}
