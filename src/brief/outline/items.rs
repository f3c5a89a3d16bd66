//! Grouping clauses into items: each an instruction with its conditions, exceptions and reasons.

use std::ops::Range;

use super::fragments::{follows_conjunction, is_cut_short, is_fragment, is_order, is_predicate};
use super::{Clause, Clauses};
use crate::claude::facts::Kind;
use crate::language::negation;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::{PartOfSpeech, Wording};
use crate::language::roles::Role;
use crate::language::words;

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// The role of its main clause.
    pub role: Role,
    pub clauses: Range<usize>,
    /// Whether it was typed as a line of a list.
    pub is_listed: bool,
    pub is_numbered: bool,
}

pub fn group(clauses: &Clauses, kind: Kind) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    for (index, clause) in clauses.list.iter().enumerate() {
        if clause.role.is_left_out() || is_said_elsewhere(clauses, index, kind) {
            continue;
        }
        let is_first = items.len() == 1;
        match items.last_mut() {
            Some(item) if waits_for(clauses, item, index, is_first, kind) => {
                item.clauses.end = index + 1;
                item.role = clause.role;
            }
            Some(item) if carries_on(clauses, item, index, kind) => item.clauses.end = index + 1,
            _ => items.push(start_item(clauses, index)),
        }
    }
    items
}

/// Whether a field of the file takes the clause's place.
fn is_said_elsewhere(clauses: &Clauses, index: usize, kind: Kind) -> bool {
    let is_scope = |role: Role| matches!(role, Role::Files | Role::Task);
    match clauses.list[index].role {
        Role::StartPhrase | Role::Given => kind == Kind::Skill,
        // What is left of "I keep asking for | a translation" or "I'm a PM, | not an engineer".
        Role::Task | Role::Ban if kind == Kind::OutputStyle && index > 0 => {
            let typed = clauses.typed(index);
            let is_remnant = Wording::Article.starts(typed) || Wording::Contrast.starts(typed);
            is_remnant
                && clauses.list[index - 1].role.is_chatter()
                && !clauses.ends_sentence(index - 1)
                && clauses.list[index + 1..]
                    .iter()
                    .any(|it| !it.role.is_left_out())
        }
        role if is_scope(role) && kind == Kind::Rule => {
            let (before, onward) = clauses.list.split_at(index);
            let is_plain = |it: &&Clause| it.role.is_left_out() || is_scope(it.role);
            let comes_first = before.iter().all(|it| is_plain(&it));
            let is_followed = onward.iter().any(|it| !is_plain(&it));
            let is_order = role == Role::Task && is_order(clauses.typed(index));
            let says_more =
                PartOfSpeech::Auxiliary.is_in(clauses.typed(index)) && role == Role::Task;
            comes_first && is_followed && !is_order && !says_more && !is_subject(clauses, index)
        }
        _ => false,
    }
}

/// Whether the next clause needs this one to be a sentence: "SQL files | should use CTEs".
fn is_subject(clauses: &Clauses, index: usize) -> bool {
    let has_lead_in = index > 0 && clauses.list[index - 1].role == Role::Joiner;
    let is_followed = clauses
        .list
        .get(index + 1)
        .is_some_and(|it| !it.role.is_left_out());
    is_followed
        && clauses.runs_on(index)
        && (!has_lead_in || is_predicate(clauses.typed(index + 1)))
}

fn start_item(clauses: &Clauses, index: usize) -> Item {
    let role = clauses.list[index].role;
    let needs_lead_in = matches!(
        role,
        Role::Task | Role::Occasion | Role::StartPhrase | Role::Files | Role::Given
    );
    let before = index.checked_sub(1).map(|index| &clauses.list[index]);
    let has_lead_in = before.is_some_and(|it| it.role == Role::Joiner && !it.is_marker);
    let unkept = clauses.list[..index]
        .iter()
        .rev()
        .take_while(|it| it.role.is_left_out());
    let marker = unkept
        .filter(|it| it.is_marker)
        .map(|it| &clauses.text[it.span.clone()])
        .next();
    Item {
        role,
        clauses: index - usize::from(needs_lead_in && has_lead_in)..index + 1,
        is_listed: marker.is_some(),
        is_numbered: marker.is_some_and(|it| it.contains(char::is_alphanumeric)),
    }
}

/// Whether the item so far only leads up to the clause at `index`.
fn waits_for(clauses: &Clauses, item: &Item, index: usize, is_first: bool, kind: Kind) -> bool {
    let has_steps = matches!(kind, Kind::Skill | Kind::Subagent);
    let last = item.clauses.end - 1;
    let leads_up = match item.role {
        Role::Condition | Role::StartPhrase | Role::Files | Role::Reason | Role::Exception => true,
        Role::Occasion => !(is_first && has_steps),
        Role::Task => !has_steps && clauses.runs_on(last),
        _ => item.clauses.len() == 1 && clauses.runs_on(last) && is_adverbial(clauses.typed(last)),
    };
    leads_up && in_one_sentence(clauses, last..index)
}

/// Whether the words say only where or when: "for lock files", "31 to 90 days".
fn is_adverbial(text: &str) -> bool {
    Wording::Preposition.starts(text) || text.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether the clause at `index` belongs to the item before it.
fn carries_on(clauses: &Clauses, item: &Item, index: usize, kind: Kind) -> bool {
    let last = item.clauses.end - 1;
    let between = &clauses.text[clauses.list[last].span.start..clauses.list[index].span.start];
    if between.contains('\n') || clauses.list[last..index].iter().any(|it| it.is_marker) {
        return false;
    }
    let runs_on = index == last + 1 && clauses.runs_on(last);
    let typed = clauses.typed(index);
    let so_far =
        &clauses.text[clauses.list[item.clauses.start].span.start..clauses.list[index].span.start];
    let is_in_brackets = so_far.matches(['(', '（']).count() > so_far.matches([')', '）']).count();
    let has_steps = matches!(kind, Kind::Skill | Kind::Subagent);
    let is_second_thing =
        clauses.runs_on(last) && follows_conjunction(clauses, index) && !is_order(typed);
    match clauses.list[index].role {
        Role::Exception | Role::Alternative | Role::Reason => true,
        _ if !in_one_sentence(clauses, last..index) => {
            item.is_listed && clauses.text.contains('\n')
        }
        _ if runs_on && Wording::Dangling.ends(clauses.typed(last)) => true,
        _ if item.is_listed || is_in_brackets || typed.starts_with(['(', '（']) => true,
        Role::Condition | Role::Files | Role::Occasion => {
            (runs_on && !leads_to_an_order(clauses, index)) || ends_its_sentence(clauses, index)
        }
        // "No bullets and | bold everywhere" is one ban.
        _ if !has_steps && is_second_thing => true,
        Role::Ban if Wording::Manner.starts(typed) || Wording::Contrast.starts(typed) => true,
        Role::Ban if negation::has_negation(typed) => {
            (runs_on && is_predicate(typed))
                || is_participle_denied(typed)
                || (item.role.instructs() && is_cut_short(clauses, item, index))
        }
        _ => is_fragment(clauses, item, index, kind),
    }
}

/// "never removed", after "fields are deprecated".
fn is_participle_denied(text: &str) -> bool {
    let words: Vec<_> = words::words(text).collect();
    matches!(&words[..], [_, verb] if verb.text.ends_with("ed"))
}

fn leads_to_an_order(clauses: &Clauses, index: usize) -> bool {
    let next = clauses.list.get(index + 1);
    next.is_some_and(|next| next.role == Role::Step) && clauses.runs_on(index)
}

fn ends_its_sentence(clauses: &Clauses, index: usize) -> bool {
    let rest = &clauses.list[index + 1..];
    clauses.ends_sentence(index) || rest.iter().all(|it| it.role.is_left_out())
}

/// Whether none of these clauses ends a sentence.
fn in_one_sentence(clauses: &Clauses, mut indices: Range<usize>) -> bool {
    !indices.any(|index| clauses.ends_sentence(index))
}
