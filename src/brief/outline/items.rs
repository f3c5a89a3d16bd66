//! Grouping clauses into items: each an instruction with its conditions, exceptions and reasons.

use std::ops::Range;

use super::{Clause, Clauses};
use crate::claude::facts::Kind;
use crate::language::negation;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::{PartOfSpeech, Wording};
use crate::language::roles::Role;
use crate::language::writing::english::{self, Form};
use crate::language::writing::{Tongue, without_closing_marks};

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
        role if is_scope(role) && kind == Kind::Rule => {
            let (before, onward) = clauses.list.split_at(index);
            let is_plain = |it: &&Clause| it.role.is_left_out() || is_scope(it.role);
            let comes_first = before.iter().all(|it| is_plain(&it));
            let is_followed = onward.iter().any(|it| !is_plain(&it));
            let is_order = role == Role::Task && is_order(clauses.typed(index));
            comes_first && is_followed && !is_order && !is_subject(clauses, index)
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

fn is_predicate(text: &str) -> bool {
    Wording::Predicate.starts(text)
}

/// Whether the words start with a verb or a negation, as an order does.
fn is_order(text: &str) -> bool {
    let order = english::imperative(text.trim());
    let verb = english::leading_verb(without_closing_marks(&order));
    verb.is_some_and(|verb| verb.form == Form::Base)
        || PartOfSpeech::Verb.starts(text)
        || negation::starts_with_negation(&order)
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
        Role::Ban if Wording::Manner.starts(typed) || Wording::Contrast.starts(typed) => true,
        Role::Ban if negation::has_negation(typed) => runs_on && is_predicate(typed),
        _ => is_fragment(clauses, item, index, kind),
    }
}

fn leads_to_an_order(clauses: &Clauses, index: usize) -> bool {
    let next = clauses.list.get(index + 1);
    next.is_some_and(|next| next.role == Role::Step) && clauses.runs_on(index)
}

/// Whether the clause runs into another that is kept.
fn leads_on(clauses: &Clauses, index: usize) -> bool {
    let next = clauses.list.get(index + 1);
    next.is_some_and(|next| !next.role.is_left_out()) && clauses.runs_on(index)
}

fn ends_its_sentence(clauses: &Clauses, index: usize) -> bool {
    let rest = &clauses.list[index + 1..];
    clauses.ends_sentence(index) || rest.iter().all(|it| it.role.is_left_out())
}

/// Whether the clause can't stand as a line of its own, as the rest of a list of things can't.
fn is_fragment(clauses: &Clauses, item: &Item, index: usize, kind: Kind) -> bool {
    let clause = &clauses.list[index];
    let typed = clauses.typed(index);
    let last = item.clauses.end - 1;
    let starts_with_code = clauses.code.iter().any(|it| it.start == clause.span.start);
    let runs_on = index == last + 1 && clauses.runs_on(last);
    let verb = english::leading_verb(typed);
    let has_object = verb.is_some_and(|verb| {
        Wording::Article.starts(verb.rest) || Wording::Particle.starts(verb.rest)
    });
    let starts_afresh = starts_with_code
        || has_object
        || (item.role == Role::Occasion)
        || (item.role == Role::Task && clauses.tongue != Tongue::English);
    if runs_on && clauses.is_punctuated() && !starts_afresh {
        return true;
    }
    if clauses.tongue != Tongue::English {
        let is_in_series = clauses.marks_after(last) == "、" && clauses.tongue != Tongue::Japanese;
        return is_in_series && !is_order(typed);
    }
    let describes_a_step =
        clauses.is_in_third_person() && english::without_third_person(typed).is_some();
    let (first_word, rest) = typed.split_once(' ').unwrap_or_default();
    // The list of verbs is short, and an object shows one that it lacks.
    let has_unknown_verb = clause.role == Role::Step
        && PartOfSpeech::find_any(first_word).next().is_none()
        && !first_word.ends_with(['s', 'g', ','])
        && (Wording::Article.starts(rest)
            || Wording::Infinitive.starts(rest)
            || rest.starts_with(|c: char| c.is_ascii_digit()));
    if is_order(typed) || describes_a_step || has_unknown_verb {
        return false;
    }
    if Wording::Dependent.starts(typed) || Wording::Linking.starts(typed) {
        return true;
    }
    let is_last_of_series = PartOfSpeech::Conjunction.starts(clauses.typed(index - 1));
    if is_last_of_series
        && Wording::Article.starts(typed)
        && !PartOfSpeech::Auxiliary.is_in(typed)
        && Wording::Sequel.starts(clauses.typed(index - 1))
    {
        return true;
    }
    if Wording::Manner.starts(typed) && !is_last_of_series && !leads_on(clauses, index) {
        return true;
    }
    if runs_on && (is_predicate(typed) || Wording::Preposition.starts(typed)) {
        return true;
    }
    let is_statement = PartOfSpeech::Auxiliary.is_in(typed) && !Wording::Relative.is_in(typed);
    let is_one_word = typed.split_whitespace().count() == 1;
    let has_steps = matches!(kind, Kind::Skill | Kind::Subagent);
    let lists_things = match item.role {
        Role::Report => kind == Kind::Subagent || clause.role == Role::Report,
        _ if clause.role == Role::Report => false,
        Role::Ban => is_one_word,
        Role::Task => kind == Kind::Subagent,
        Role::Occasion => return is_last_of_series,
        _ => {
            is_one_word
                || (has_steps && !matches!(clause.role, Role::Convention | Role::Fact))
                || lists_on(clauses, index)
        }
    };
    lists_things && !is_statement && !starts_with_code
}

/// Whether an "or" and something other than an order follow, as they do inside a list of things.
fn lists_on(clauses: &Clauses, index: usize) -> bool {
    let rest = &clauses.text[clauses.list[index].span.end..];
    !clauses.ends_sentence(index) && Wording::Dependent.starts(rest)
}

/// Whether none of these clauses ends a sentence.
fn in_one_sentence(clauses: &Clauses, mut indices: Range<usize>) -> bool {
    !indices.any(|index| clauses.ends_sentence(index))
}
