//! The orders to do something at some moment, each as a text that an everyday hook is read from.

use super::commands::{OPEN_PULL_REQUEST, of_git_verb};
use super::phrase::Phrase;
use super::sentence::Sentence;
use crate::brief::{Moment, Slots};
use crate::language::bans::{Mark, Part};
use crate::language::phrases::guard::{Marker, Noun, Verb, order_of_checks};

/// Each order with its clause. It is `None` where no hook could carry it out.
pub fn of(sentence: &Sentence<'_>) -> Vec<(usize, Option<String>)> {
    let mut orders = Vec::new();
    for mark in sentence.marked(Part::Chore) {
        let clause = sentence.clause_of(mark);
        let typed = sentence.quote(clause..clause + 1);
        orders.push((clause, Slots::of(&typed).moment.map(|_| typed)));
    }
    let checks: Vec<_> = sentence.marked(Part::Check).collect();
    let gates: Vec<_> = sentence.marked(Part::Gate).collect();
    let clauses = checks.iter().chain(&gates).map(|it| sentence.clause_of(it));
    let (Some(first), Some(last)) = (clauses.clone().min(), clauses.max()) else {
        return orders;
    };
    let typed = sentence.quote(first..last + 1);
    let is_needless = sentence.tokens.iter().any(|it| it.is(Marker::Needless));
    let is_turned_down = checks.iter().any(|it| is_negated(it, sentence))
        || (is_needless && Slots::of(sentence.text).is_declined);
    if is_turned_down {
        orders.push((first, None));
    } else if gates.len() == 1 && is_plain_order(&typed, first..last + 1, sentence) {
        orders.push((first, Some(typed)));
    } else {
        let checks: Vec<_> = checks
            .iter()
            .map(|it| check(&sentence.phrase(it)))
            .collect();
        for gate in gates {
            let command = gated(&sentence.phrase(gate));
            let order = command.map(|it| order_of_checks(&checks, &it));
            orders.push((sentence.clause_of(gate), order));
        }
    }
    orders
}

/// Whether it says "run this before that" in so many words.
fn is_plain_order(typed: &str, clauses: std::ops::Range<usize>, sentence: &Sentence<'_>) -> bool {
    let slots = Slots::of(typed);
    let is_roundabout = |clause| {
        let mut tokens = sentence.tokens_of(clause).iter();
        tokens.any(|it| it.forbids() || it.is(Marker::Outcome))
    };
    let is_unmarked = |clause: &usize| sentence.is_unmarked(*clause);
    let mut clauses = clauses.chain((0..sentence.clauses.len()).filter(is_unmarked));
    let has_before = sentence.tokens.iter().any(|it| it.is(Marker::Before));
    slots.moment == Some(Moment::BeforeCommand)
        && !slots.is_declined
        && has_before
        && !clauses.any(is_roundabout)
}

/// "Don't run the tests before a commit" bans the check. "Don't commit without tests" orders it.
fn is_negated(check: &Mark, sentence: &Sentence<'_>) -> bool {
    let start = sentence.clauses[sentence.clause_of(check)].tokens.start;
    let before = start..check.tokens.start;
    let is_negation = |at: &usize| sentence.tokens[*at].is_any(&[Marker::Not, Marker::Negation]);
    let Some(negation) = before.rev().find(is_negation) else {
        return false;
    };
    let mut between = sentence.marks_in(negation..check.tokens.start);
    let skips = |at: usize| sentence.tokens[at].verb() == Some(Verb::Skip);
    !between.any(|it| it.part == Part::Gate) && !(negation..check.tokens.start).any(skips)
}

fn check(phrase: &Phrase<'_>) -> String {
    if phrase.is_literal {
        format!("`{}`", phrase.typed)
    } else {
        phrase.typed.to_owned()
    }
}

/// The command that a gate's words mean.
fn gated(phrase: &Phrase<'_>) -> Option<String> {
    if phrase.is_literal && phrase.term().is_none() {
        return Some(phrase.typed.to_owned());
    }
    let command = match (phrase.names(Noun::PullRequest), phrase.verbs().last()) {
        (true, Some(Verb::Merge)) => "gh pr merge",
        (true, _) => OPEN_PULL_REQUEST,
        _ => phrase.verbs().find_map(of_git_verb)?,
    };
    Some(command.to_owned())
}
