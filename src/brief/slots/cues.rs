//! The traits of a text that pick a blueprint or a default.

use std::collections::BTreeSet;

use super::Cue;
use super::clauses::{Clause, Item, NEGATIONS, VERBS, What, has};
use crate::language::lexicon::Concept;
use crate::language::reading::Reading;

/// Cues that a concept shows by being there.
const DIRECT: [(Concept, Cue); 6] = [
    (Concept::History, Cue::NeedsHistory),
    (Concept::Noise, Cue::Noisy),
    (Concept::Research, Cue::Research),
    (Concept::Personal, Cue::Personal),
    (Concept::ManyAgents, Cue::ManyAgents),
    (Concept::OneRun, Cue::OneRun),
];

/// Subcommands whose result others see.
const EFFECTS: &[&str] = &[
    "commit", "push", "tag", "publish", "deploy", "apply", "upload", "release", "merge", "submit",
];
/// What makes one of those only look.
const LOOKING: &[&str] = &[
    "--dry-run",
    "--list",
    "-l",
    "list",
    "view",
    "--sort",
    "log",
    "describe",
    "diff",
    "show",
    "--contains",
];

/// A text this long holds its material, whatever else it says.
const LONGEST_MENTION: usize = 240;

pub fn read(reading: &Reading<'_>, clauses: &[Clause<'_, '_>], steps: &[String]) -> BTreeSet<Cue> {
    let worked_out = [
        (Cue::SideEffects, has_side_effects(reading, clauses)),
        (Cue::ReadOnly, is_read_only(reading, clauses)),
        (
            Cue::NamesMaterial,
            steps.is_empty() && names_material(reading, clauses),
        ),
        (
            Cue::Reference,
            steps.is_empty() && reading.has(Concept::Reference),
        ),
    ];
    let direct = DIRECT.map(|(concept, cue)| (cue, reading.has(concept)));
    direct
        .into_iter()
        .chain(worked_out)
        .filter_map(|(cue, holds)| holds.then_some(cue))
        .collect()
}

fn has_side_effects(reading: &Reading<'_>, clauses: &[Clause<'_, '_>]) -> bool {
    let verb_final = reading.is_verb_final();
    let mut is_listing = false;
    clauses.iter().enumerate().any(|(index, clause)| {
        let sentence = clauses[..index]
            .iter()
            .rev()
            .take_while(|earlier| earlier.sentence == clause.sentence);
        // "Don't commit, tag or push" and "print these commands:" reach past their comma or colon.
        let is_continued = clause
            .items
            .iter()
            .all(|item| !item.is_any(&[Concept::Run, Concept::But, Concept::And]));
        let is_short = clause
            .items
            .iter()
            .filter(|item| item.what == What::Other)
            .count()
            <= 1;
        let is_muted = is_continued
            && is_short
            && sentence.clone().take(3).any(|earlier| {
                has(earlier.items, NEGATIONS) && has_effect(reading, earlier.items).is_some()
            });
        let is_code = reading.tokens[clause.tokens().start].in_code;
        if !is_code {
            let ends_in_colon = reading.text[reading.span(&clause.tokens()).end..]
                .lines()
                .next()
                .is_some_and(|rest| rest.trim_end().ends_with([':', '：']));
            let mutes = has(clause.items, &[Concept::Print])
                || has(clause.items, NEGATIONS) && !has(clause.items, &[Concept::Omit]);
            is_listing = (ends_in_colon && mutes) || (is_listing && has(clause.items, NEGATIONS));
        }
        if is_muted || (is_code && is_listing) {
            return false;
        }
        let Some(at) = has_effect(reading, clause.items) else {
            return false;
        };
        let is_sign = !reading.text[reading.span(&clause.tokens())].is_ascii();
        let scope = if verb_final {
            &clause.items[at..]
        } else {
            &clause.items[..at]
        };
        let since_joiner = scope
            .rsplit(|item| item.is(Concept::And) && !verb_final)
            .next()
            .unwrap_or_default();
        let forbids = (has(scope, NEGATIONS)
            || has(scope, &[Concept::Without])
            || scope.last().is_some_and(|last| last.is(Concept::Before))
            || (is_sign || clause.items.len() <= at + 2) && has(&clause.items[at..], NEGATIONS))
            && !has(clause.items, &[Concept::Omit, Concept::Unless]);
        let prints = has(since_joiner, &[Concept::Print])
            || (is_sign
                && has(&clause.items[at..], &[Concept::Print])
                && clause.items[at].command().is_some());
        !forbids && !prints
    })
}

/// The first item that commits, tags, deploys, publishes or sends.
fn has_effect(reading: &Reading<'_>, items: &[Item<'_>]) -> Option<usize> {
    items.iter().position(|item| match item.what {
        What::Command {
            text,
            in_words: false,
        } => {
            let mut words = text.split([' ', ':', '/', '.', '=']);
            words.clone().any(|word| {
                EFFECTS.contains(&word) || (word == "create" && text.starts_with("gh "))
            }) && !words.any(|word| LOOKING.contains(&word))
        }
        What::Path(_) => false,
        _ => {
            let start = item.tokens.start;
            let is_noun = start > 0
                && reading.at(start - 1).has(Concept::Determiner)
                && !reading.at(start - 1).has(Concept::Effect);
            reading.at(start).has(Concept::Effect) && !is_noun
        }
    })
}

fn is_read_only(reading: &Reading<'_>, clauses: &[Clause<'_, '_>]) -> bool {
    // "Fix the tests but never edit src/" still changes something.
    let bans_all_changes = clauses.iter().any(|clause| {
        forbids(clause)
            && clause.items.iter().any(|item| is_change(reading, item))
            && !clause.items.iter().any(|item| item.path().is_some())
    });
    let only_looks = bans_all_changes || reading.has(Concept::Audit);
    reading.has(Concept::ReadOnly) || (only_looks && orders_no_change(reading, clauses))
}

pub fn orders_no_change(reading: &Reading<'_>, clauses: &[Clause<'_, '_>]) -> bool {
    let mut orders = clauses.iter().filter(|clause| !forbids(clause));
    !orders.any(|clause| repairs(reading, clause) || leads_with_a_change(reading, clause))
}

fn repairs(reading: &Reading<'_>, clause: &Clause<'_, '_>) -> bool {
    clause
        .tokens()
        .any(|at| reading.at(at).has(Concept::Repair))
        && !has(clause.items, &[Concept::Print])
}

/// Whether the clause starts with a change, or has one after an "and". Writing a report is none.
fn leads_with_a_change(reading: &Reading<'_>, clause: &Clause<'_, '_>) -> bool {
    let mut pairs = clause.items.windows(2);
    let leads = is_change(reading, &clause.items[0])
        || pairs.any(|pair| pair[0].is(Concept::And) && is_change(reading, &pair[1]));
    leads && !reading.at(clause.tokens().end - 1).has(Concept::Digest)
}

fn is_change(reading: &Reading<'_>, item: &Item<'_>) -> bool {
    item.is_any(&[Concept::Edit, Concept::Write]) || item.covers(reading, &[Concept::Repair])
}

fn forbids(clause: &Clause<'_, '_>) -> bool {
    has(clause.items, NEGATIONS) || has(clause.items, &[Concept::Without])
}

fn names_material(reading: &Reading<'_>, clauses: &[Clause<'_, '_>]) -> bool {
    let names = [Concept::Procedure, Concept::Reference]
        .into_iter()
        .any(|concept| reading.has(concept));
    let holds_it = reading.has(Concept::Sequence)
        || clauses.iter().any(|clause| {
            clause.items.iter().any(|item| item.path().is_some())
                || clause
                    .items
                    .windows(2)
                    .any(|pair| pair[0].is(Concept::And) && pair[1].is_any(VERBS))
        })
        || reading.text.trim().contains('\n')
        || reading.text.len() > LONGEST_MENTION
        || reading
            .text
            .split_once([':', '：'])
            .is_some_and(|(_, rest)| !rest.starts_with("//") && rest.trim().len() > 12)
        || clauses
            .iter()
            .flat_map(|clause| clause.items)
            .filter(|item| item.command().is_some() && !item.is_in_words())
            .count()
            > 1;
    (names || reading.has(Concept::Paste)) && !holds_it
}
