//! Orders that amount to a ban on all else: "we use pnpm", "commits start with a ticket".

use super::commands::list;
use super::deed::Detail;
use super::phrase::Phrase;
use super::rules::deny;
use super::sentence::Sentence;
use super::{Project, texts};
use crate::brief::policy::{Action, Class, Policy, Text};
use crate::language::bans::Part;
use crate::language::phrases::guard::{Marker, Noun};
use crate::survey::Manager;

/// Each demand with its clause. It takes the places that it is about out of `details`.
pub fn of(
    sentence: &Sentence<'_>,
    details: &mut Vec<Detail<'_>>,
    project: &Project<'_>,
) -> Vec<(usize, Option<Policy>)> {
    let mut demands = Vec::new();
    // Where rivals are named, only those are banned.
    let names_rival = sentence.marks.iter().any(|it| {
        let program = sentence.phrase(it).typed.split(' ').next();
        it.part == Part::Ban && program.and_then(Manager::named).is_some()
    });
    for mark in sentence.marked(Part::Only) {
        if names_rival {
            break;
        }
        let manager = Manager::named(&sentence.phrase(mark).typed.to_lowercase());
        let rivals = manager.map(|it| it.rivals().into_iter().map(|rival| rival.name));
        demands.push((
            sentence.clause_of(mark),
            rivals
                .map(|it| deny(Action::Run, it))
                .filter(|it| !it.bans.is_empty()),
        ));
    }
    let Some(first) = sentence.marked(Part::Need).next() else {
        return demands;
    };
    let phrases = sentence
        .marked(Part::Need)
        .map(|it| sentence.phrase(it).alternatives(project));
    let needs: Vec<_> = phrases.flatten().collect();
    let is_place = |it: &mut Detail<'_>| it.part == Part::In;
    let places: Vec<_> = details
        .extract_if(.., is_place)
        .map(|it| it.phrase)
        .collect();
    let starts = sentence.tokens.iter().any(|it| it.is(Marker::Starting));
    let clause = sentence.clause_of(first);
    if places.iter().any(|it| it.names(Noun::Branch)) || needs[0].typed.ends_with(['/', '*']) {
        demands.push((clause, of_branch_names(&needs)));
    } else if places.iter().all(Phrase::is_message) {
        demands.extend(
            of_messages(&needs, starts)
                .into_iter()
                .map(|it| (clause, it)),
        );
    } else {
        demands.push((clause, None));
    }
    demands
}

fn unless(commands: &str, flags: Vec<String>) -> Policy {
    let mut policy = deny(Action::Run, list(commands));
    policy.limits.without = flags;
    policy
}

fn of_branch_names(needs: &[Phrase<'_>]) -> Option<Policy> {
    let mut prefixes = Vec::new();
    for need in needs {
        let (prefix, _) = need.typed.split_once('/')?;
        prefixes.push(format!("{}/", texts::regex_for(prefix)));
    }
    let pattern = Text::Regex(&format!(" (?:{})", prefixes.join("|"))).to_string();
    Some(unless("git checkout -b, git switch -c", vec![pattern]))
}

/// What is described must all hold. What is spelt out is a choice, or an example of the described.
fn of_messages(needs: &[Phrase<'_>], starts: bool) -> Vec<Option<Policy>> {
    let require = |text: String| deny(Action::OtherMessage, [text]);
    let ticket = if starts {
        texts::LEADING_TICKET
    } else {
        texts::TICKET
    };
    let has_issue = needs.iter().any(|it| it.typed.contains('#'));
    let mut policies = Vec::new();
    let mut choices = Vec::new();
    for need in needs {
        let most = need.unknown.iter().find_map(|it| it.parse::<usize>().ok());
        let policy = if need.names(Noun::Conventional) {
            Some(require(Text::Class(Class::ConventionalCommit).to_string()))
        } else if need.names(Noun::SignOff) {
            Some(unless("git commit", list("--signoff, Signed-off-by")))
        } else if need.typed.contains('#') || (has_issue && need.names(Noun::Ticket)) {
            Some(require(texts::ISSUE.text()))
        } else if need.names(Noun::Ticket) || is_ticket(need.typed) {
            Some(require(ticket.text()))
        } else if need.names(Noun::Length)
            && let Some(most) = most
        {
            Some(require(
                Text::Regex(&format!(r"^[^\n]{{1,{most}}}(?:\n|$)")).to_string(),
            ))
        } else if need.is_literal {
            choices.push(need.typed);
            continue;
        } else {
            None
        };
        if !policies.contains(&policy) {
            policies.push(policy);
        }
    }
    if !choices.is_empty()
        && !needs
            .iter()
            .any(|it| it.names(Noun::Conventional) || it.names(Noun::Ticket))
    {
        policies.push(Some(require(one_of(&choices, starts))));
    }
    policies
}

/// Such as `PAY-123` or `[ABC-XXX]`.
fn is_ticket(typed: &str) -> bool {
    typed.split_once('-').is_some_and(|(key, number)| {
        key.chars().all(|c| c.is_ascii_uppercase() || c == '[')
            && number.starts_with(|c: char| c.is_ascii_digit() || "XxNn<".contains(c))
    })
}

/// A type such as `feat:` may have a scope before its colon.
fn one_of(choices: &[&str], starts: bool) -> String {
    let are_types = choices.iter().all(|it| it.ends_with(':'));
    let words = choices
        .iter()
        .map(|it| texts::regex_for(it.trim_end_matches(':')));
    let words = words.collect::<Vec<_>>().join("|");
    let start = if starts || are_types { "^" } else { "" };
    let end = if are_types { r"(?:\([^)]*\))?!?:" } else { "" };
    Text::Regex(&format!("{start}(?:{words}){end}")).to_string()
}
