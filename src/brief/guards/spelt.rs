//! Bans on a command that is spelt out, in whole or in part.

use super::commands::{self, list};
use super::deed::{Deed, Detail};
use super::phrase::{Phrase, host, is_extension, is_flag, is_program, is_subcommand};
use super::rules::deny;
use super::runs::running;
use super::{Project, texts};
use crate::brief::policy::{Action, Policy};
use crate::language::bans::Part;
use crate::language::phrases::guard::{Term, Verb};
use crate::program::options::listed;
use crate::program::spellings::SQL_VERBS;

const REDIS_WIPES: &str = "flushall flushdb";
/// Subcommands that no program but git has.
const ONLY_IN_GIT: &str = "filter-branch filter-repo";
/// The sections of git's settings that people ban by their keys.
const GIT_SETTINGS: [&str; 3] = ["core.", "user.", "commit."];

pub fn policies(deed: &Deed<'_>, project: &Project<'_>) -> Option<Vec<Policy>> {
    let typed = deed
        .what
        .typed
        .trim_start_matches("$ ")
        .trim_end_matches("...")
        .trim();
    // A ban on these commands where they hold the text.
    let with = |commands: &[&str]| {
        let mut deed = deed.clone();
        deed.details.push(Detail {
            part: Part::With,
            phrase: Phrase::new(typed, true),
            clause: deed.clause,
            around: Vec::new(),
            lead: None,
        });
        running(
            &deed,
            commands.iter().map(|it| (*it).to_owned()).collect(),
            project,
        )
    };
    if is_flag(typed) {
        return with(&bases_of_flag(deed));
    }
    if is_git_setting(typed) {
        return with(&["git"]);
    }
    if host(typed).is_some() && !project.has(typed) && typed.matches('.').count() > 1 {
        return with(&["*"]);
    }
    if let Some(pattern) = texts::exact_program(deed) {
        let mut policy = deny(Action::Run, ["*"]);
        policy.limits.with.push(pattern.text());
        return Some(vec![policy]);
    }
    if let Some(name) = printed_variable(typed) {
        let mut policy = deny(Action::Run, ["echo", "printf"]);
        policy.limits.with.push(format!("${name}"));
        return Some(vec![
            policy,
            deny(Action::Run, [format!("printenv {name}")]),
        ]);
    }
    let staged = typed.strip_prefix("git add ");
    if let Some(path) = staged.filter(|it| it.len() > 1 && !it.contains([' ', '-'])) {
        return Some(vec![deny(Action::Commit, [project.locate(path)])]);
    }
    running(deed, completed(typed, deed, project)?, project)
}

/// Such as `core.hooksPath`, and not the file `core.py`.
pub fn is_git_setting(typed: &str) -> bool {
    let key = GIT_SETTINGS.iter().find_map(|it| typed.strip_prefix(it));
    key.is_some_and(|key| !key.contains(['.', '/']) && !is_extension(&format!(".{key}")))
}

/// The `TOKEN` of `echo $TOKEN`.
fn printed_variable(typed: &str) -> Option<&str> {
    let word = typed
        .strip_prefix("echo ")
        .unwrap_or(typed)
        .trim_matches('"');
    Some(word.strip_prefix('$')?.trim_matches(['{', '}']))
}

/// `SKIP=` stands for any value.
pub fn setting(typed: &str) -> String {
    let any_value = if typed.ends_with('=') { "*" } else { "" };
    format!("{typed}{any_value}")
}

/// `git push` of `git push --force origin`.
pub fn without_flags(command: &str) -> &str {
    command.split(" -").next().unwrap_or(command)
}

/// The command that a word names beside another: its remote, or another subcommand.
pub fn beside(command: &str, word: &str) -> String {
    let command = without_flags(command);
    match command.rsplit_once(' ') {
        Some((start, _)) if !listed("origin upstream .", word) => format!("{start} {word}"),
        _ => format!("{command} {word}"),
    }
}

/// The nearest command before this one in the sentence.
fn sibling<'t>(deed: &Deed<'t>) -> Option<&'t str> {
    let is_command =
        |it: &&Phrase<'_>| it.is_literal && it.typed.contains(' ') && !is_flag(it.typed);
    deed.siblings.iter().rfind(is_command).map(|it| it.typed)
}

/// A flag belongs to the command named beside it, and otherwise to any.
fn bases_of_flag<'t>(deed: &Deed<'t>) -> Vec<&'t str> {
    let by_verb: Vec<_> = deed
        .verbs_around()
        .filter_map(commands::of_git_verb)
        .collect();
    match deed.what.typed {
        _ if !by_verb.is_empty() => by_verb,
        "--no-verify" => vec!["git commit", "git push", "git merge"],
        "--amend" | "--no-gpg-sign" => vec!["git commit"],
        flag => match sibling(deed) {
            Some(command) if flag.starts_with('-') => vec![without_flags(command)],
            _ => vec!["*"],
        },
    }
}

/// The whole commands that a spelling stands for.
fn completed(typed: &str, deed: &Deed<'_>, project: &Project<'_>) -> Option<Vec<String>> {
    let (first, arguments) = typed.split_once(' ').unwrap_or((typed, ""));
    let lower = first.to_lowercase();
    let is_git_verb =
        matches!(Term::of(first), Some(Term::Verb(it)) if commands::of_git_verb(it).is_some());
    let does = |verbs: &[Verb]| deed.verbs_around().any(|it| verbs.contains(&it));
    let edits = does(&[Verb::Edit, Verb::Write]);
    let is_whole = is_program(&lower) || first.contains('/') || first.ends_with(".sh");
    let sibling = if is_whole { None } else { sibling(deed) };
    let one = match typed {
        _ if listed(REDIS_WIPES, &lower) => {
            return Some(list(&format!(
                "redis-cli {}, redis-cli {lower}",
                lower.to_uppercase()
            )));
        }
        _ if listed(SQL_VERBS, first) => typed.to_owned(),
        "git worktrees" => "git worktree add".to_owned(),
        "docker prune" => "docker * prune".to_owned(),
        "git checkout" if does(&[Verb::Discard]) => "git checkout -- .".to_owned(),
        "sed" if edits => "sed --in-place".to_owned(),
        "perl" if edits => "perl -i".to_owned(),
        "awk" if edits => "awk -i inplace".to_owned(),
        _ if edits && listed("cat echo python node", typed) => return None,
        _ if does(&[Verb::Pipe]) && listed("curl wget", typed) => format!("{typed} | sh"),
        _ if listed(ONLY_IN_GIT, first) => format!("git {typed}"),
        _ if is_git_verb && !is_program(first) && sibling.is_none() => format!("git {typed}"),
        _ if is_whole && is_program(&lower) => format!("{lower} {arguments}").trim().to_owned(),
        _ => match sibling {
            Some(command)
                if is_subcommand(first)
                    || first.contains(':')
                    || first == "."
                    || project.has_task(first) =>
            {
                beside(command, typed)
            }
            _ if project.has_task(typed) && !is_whole => {
                return Some(commands::tasks(&[typed], project));
            }
            _ => typed.to_owned(),
        },
    };
    Some(vec![one])
}
