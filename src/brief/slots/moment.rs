//! When something should happen, and which command has to wait for it.

use super::Moment;
use super::clauses::{CONDITIONS, Clause, Item, NEGATIONS, has};
use crate::language::lexicon::Concept;
use crate::language::reading::Reading;

/// Moments that a phrase names by itself.
const NAMED: [(Concept, Moment); 3] = [
    (Concept::Compaction, Moment::BeforeCompaction),
    (Concept::SessionStart, Moment::SessionStart),
    (Concept::EachPrompt, Moment::EachPrompt),
];

/// How many items may stand between "after" or "before" and what it is about.
const REACH: usize = 4;

/// The moment, and the command that waits if it is before one.
pub fn read<'a>(
    reading: &Reading<'_>,
    clauses: &[Clause<'_, 'a>],
) -> Option<(Moment, Option<&'a str>)> {
    let anywhere = |concepts: &[Concept]| clauses.iter().any(|clause| has(clause.items, concepts));
    if anywhere(&[Concept::Compaction])
        && anywhere(&[Concept::After])
        && !anywhere(&[Concept::Before])
    {
        // Claude Code starts the session afresh then.
        return Some((Moment::SessionStart, None));
    }
    if let Some((_, moment)) = NAMED.into_iter().find(|(concept, _)| anywhere(&[*concept])) {
        return Some((moment, None));
    }
    if anywhere(&[Concept::Notify])
        && anywhere(&[Concept::Finish, Concept::Waiting, Concept::Ask, Concept::If])
    {
        return Some((Moment::Waiting, None));
    }
    let has_check = reading.has(Concept::Check) || reading.has(Concept::Formatter);
    if let Some(gated) = clauses
        .iter()
        .find_map(|clause| gated(reading, clause, clauses, has_check))
    {
        return Some((Moment::BeforeCommand, Some(gated)));
    }
    let is_near = |markers: &[Concept], event: &[Concept]| {
        clauses.iter().any(|clause| {
            (0..clause.items.len()).any(|at| {
                clause.items[at].is_any(markers) && has(object(reading, clause.items, at), event)
            })
        })
    };
    let is_negative = anywhere(NEGATIONS);
    let timing = [Concept::After, Concept::Each, Concept::If];
    let is_after_edit = is_near(&timing[..2], &[Concept::Edit, Concept::Write])
        || (!is_negative && is_near(&timing, &[Concept::Edit]));
    let is_before_stop = is_near(&[Concept::Before, Concept::Unless], &[Concept::Finish]);
    let has_work = has_check
        || clauses
            .iter()
            .any(|clause| clause.items.iter().any(|item| item.command().is_some()));
    if is_before_stop || (has_work && !is_after_edit && anywhere(&[Concept::Finish])) {
        Some((Moment::BeforeStop, None))
    } else if is_after_edit
        || (reading.has(Concept::Formatter)
            && !is_negative
            && (anywhere(&[Concept::Edit, Concept::Write, Concept::Omit])
                || reading.has(Concept::Automatic)))
    {
        Some((Moment::AfterEdit, None))
    } else {
        (anywhere(&[Concept::Notify])
            || anywhere(&[Concept::Waiting]) && reading.has(Concept::Automatic))
        .then_some((Moment::Waiting, None))
    }
}

/// The items that the "before" or "after" at `at` is about, itself included. 之前, 前に and 전에 come
/// after them.
fn object<'i, 'a>(reading: &Reading<'_>, items: &'i [Item<'a>], at: usize) -> &'i [Item<'a>] {
    if items[at].follows_its_object(reading) {
        &items[at.saturating_sub(REACH)..=at]
    } else {
        &items[at..items.len().min(at + REACH + 2)]
    }
}

/// The command in this clause that must wait for a check.
fn gated<'a>(
    reading: &Reading<'_>,
    clause: &Clause<'_, 'a>,
    all: &[Clause<'_, 'a>],
    has_check: bool,
) -> Option<&'a str> {
    let items = clause.items;
    // Of "ask before A or B", B is no check on A.
    let commands = || {
        all.iter()
            .flat_map(|clause| {
                clause
                    .items
                    .split(|item| item.is(Concept::Or))
                    .take(1)
                    .flatten()
            })
            .filter_map(Item::command)
    };
    if !has_check && (has(items, &[Concept::Ask]) || commands().nth(1).is_none()) {
        return None;
    }
    let is_conditional = |clause: &Clause<'_, '_>| has(clause.items, CONDITIONS);
    let is_negative = has(items, NEGATIONS) && !has(items, &[Concept::Omit]);
    if let Some(before) = items.iter().position(|item| item.is(Concept::Before)) {
        let near = object(reading, items, before);
        let follows = near[0].is(Concept::Before);
        if !(is_negative && follows && items[..before].iter().any(|item| item.command().is_some()))
        {
            return if follows {
                near.iter().find_map(Item::command)
            } else {
                near.iter().rev().find_map(Item::command)
            };
        }
    }
    // "Never push unless the tests pass", "if they fail, block the commit", "测试通过才能提交".
    let is_same_sentence = |other: &&Clause<'_, '_>| other.sentence == clause.sentence;
    let is_held = (is_negative && all.iter().filter(is_same_sentence).any(is_conditional))
        || has(items, &[Concept::Unless])
        || (has(items, &[Concept::Only]) && has(items, &[Concept::If, Concept::After]));
    let is_check = |item: &Item<'_>| item.covers(reading, &[Concept::Check, Concept::Formatter]);
    let mut waiting = items
        .iter()
        .filter(|item| item.command().is_some() && !is_check(item));
    let has_other = all
        .iter()
        .filter(is_same_sentence)
        .flat_map(Clause::tokens)
        .any(|at| {
            reading
                .at(at)
                .has_any(&[Concept::Check, Concept::Formatter])
        })
        || commands().nth(1).is_some() && !has(items, &[Concept::If]) && is_conditional(clause);
    let is_last = items
        .iter()
        .any(|item| item.is_any(&[Concept::Unless, Concept::Without]) && item.is_sign);
    if !is_held || !has_other {
        return None;
    }
    let gated = if is_last {
        waiting.next_back()
    } else {
        waiting.next()
    };
    gated?.command()
}
