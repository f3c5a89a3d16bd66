//! Which paths and commands of a clause its stance is about, and what may not be done to them.

use super::clauses::{CONDITIONS, Item, JOINERS, NEGATIONS, VERBS, What, has};
use super::{Action, Stance, globs};
use crate::language::lexicon::Concept;
use crate::language::phrases::{Grammar, Phrases};
use crate::language::reading::{Reading, Shape};

/// The part of a clause that its stance is about, without conditions, means and exceptions.
pub fn governed<'i, 'a>(
    reading: &Reading<'_>,
    items: &'i [Item<'a>],
    stance: Stance,
) -> &'i [Item<'a>] {
    if let Some(at) = items.iter().position(|item| item.is(Concept::Except)) {
        let skipped = excepted(reading, items);
        return if skipped
            .first()
            .is_some_and(|first| first.tokens.start < items[at].tokens.start)
        {
            &items[at + 1..]
        } else {
            &items[..at]
        };
    }
    if let Some(at) = items.iter().position(|item| item.is(Concept::InsteadOf))
        && !has(items, NEGATIONS)
    {
        return if reading.is_verb_final() {
            &items[..at]
        } else {
            &items[at..]
        };
    }
    if reading.is_verb_final() {
        return items;
    }
    let first_target = items
        .iter()
        .position(Item::is_target)
        .unwrap_or(items.len());
    let is_cut = |item: &Item<'_>| {
        item.is(Concept::Via) || (stance == Stance::Deny && item.is_any(CONDITIONS))
    };
    let cut = items[first_target..].iter().position(is_cut);
    &items[..cut.map_or(items.len(), |cut| first_target + cut)]
}

/// What an "except" in the clause is about. 以外 and 빼고 come after it.
pub fn excepted<'i, 'a>(reading: &Reading<'_>, items: &'i [Item<'a>]) -> &'i [Item<'a>] {
    let Some(at) = items.iter().position(|item| item.is(Concept::Except)) else {
        return &[];
    };
    let comes_after = reading.is_verb_final()
        || Grammar::TrailingExcept.matches(reading.typed(&items[at].tokens));
    if comes_after {
        &items[..at]
    } else {
        &items[at..]
    }
}

/// The item as a guard has to name it: `*.po` for ".po files", `rm -rf` for "rm with -rf".
pub fn target(reading: &Reading<'_>, item: &Item<'_>) -> Option<String> {
    let Some(command) = item.command() else {
        return Some(globs::widened(reading, item.path()?));
    };
    let is_link = |at: &usize| {
        reading
            .at(*at)
            .has_any(&[Concept::Via, Concept::Determiner])
            || Grammar::FlagLink.matches(reading.word(*at))
    };
    let next = (item.tokens.end..reading.tokens.len()).find(|at| !is_link(at));
    Some(
        match next.filter(|&at| at > item.tokens.end && reading.tokens[at].shape == Shape::Flag) {
            Some(flag) => format!("{command} {}", reading.typed(&(flag..flag + 1))),
            None => command.to_owned(),
        },
    )
}

pub fn target_text(item: &Item<'_>) -> Option<String> {
    item.path().or(item.command()).map(str::to_owned)
}

/// The actions on files that the items name, in order.
pub fn actions(items: &[Item<'_>]) -> Vec<Action> {
    let named = |item: &Item<'_>| {
        [
            item.is(Concept::Read).then_some(Action::Read),
            item.is_any(&[Concept::Edit, Concept::Write])
                .then_some(Action::Edit),
        ]
    };
    let mut actions: Vec<_> = items.iter().flat_map(named).flatten().collect();
    actions.dedup();
    actions
}

/// What may not be done to the path at `at`: the verbs nearest to it say.
pub fn path_actions(
    reading: &Reading<'_>,
    items: &[Item<'_>],
    at: usize,
    [context, governor]: [&[Item<'_>]; 2],
) -> Vec<Action> {
    let is_verbal = |item: &Item<'_>| item.is_any(VERBS);
    let is_in_group =
        |item: &&Item<'_>| is_verbal(item) || item.is_any(JOINERS) || item.what == What::Comma;
    let verb = if reading.is_verb_final() {
        None
    } else {
        items[..at].iter().rposition(is_verbal)
    };
    let group = match verb {
        Some(verb) => {
            &items[verb + 1 - items[..=verb].iter().rev().take_while(is_in_group).count()..=verb]
        }
        None => &items[at..],
    };
    // "Never write raw SQL in src/api" is about what is written there.
    let is_loose = !has(group, &[Concept::Edit, Concept::Read]);
    let has_object = items[verb.unwrap_or(0)..at]
        .iter()
        .any(|item| item.what == What::Other || item.command().is_some());
    if has(group, VERBS) && is_loose && (has_object || !has(group, &[Concept::Write])) {
        return Vec::new();
    }
    let is_borrowed = !std::ptr::eq(context, governor);
    let candidates = [
        is_borrowed.then(|| actions(governor)),
        Some(actions(group)),
        Some(actions(context)),
    ];
    let unspoken =
        has(governor, &[Concept::Block]) && !context.iter().any(|item| item.command().is_some());
    let mut pieces = reading.word(items[at].tokens.start).split(['/', '.', '*']);
    let is_secret = reading.has(Concept::Secret)
        || pieces.any(|piece| reading.lexicon.word(piece).has(Concept::Secret));
    let fallback = if is_secret {
        vec![Action::Read, Action::Edit]
    } else {
        vec![Action::Edit]
    };
    candidates
        .into_iter()
        .flatten()
        .find(|actions| !actions.is_empty())
        .or(unspoken.then_some(fallback))
        .unwrap_or_default()
}

/// Whether the command at `at` is what is run, rather than a tool for editing or a word about
/// something else.
pub fn is_run(reading: &Reading<'_>, items: &[Item<'_>], at: usize) -> bool {
    let verb = items[..at].iter().rfind(|item| item.is_any(VERBS));
    let is_about_files = items.iter().any(|item| item.path().is_some())
        && has(items, &[Concept::Edit, Concept::Read]);
    let is_listed =
        at > 0 && (items[at - 1].is_any(JOINERS) || at > 1 && items[at - 2].is_any(JOINERS));
    if is_about_files && !is_listed {
        return false;
    }
    if items[at].is_in_words() {
        // "Never commit secrets" and "never push to main" leave other commits and pushes alone.
        let is_object = |item: &Item<'_>| {
            item.path().is_some()
                || (item.what == What::Other
                    && !reading.at(item.tokens.start).has(Concept::Automatic))
        };
        let is_forceful = items[at]
            .command()
            .is_some_and(|command| command.contains("--"));
        let has_object_before =
            reading.is_verb_final() && items[..at].last().is_some_and(is_object);
        let is_narrowed = reading.at(items[at].tokens.end).has(Concept::Via)
            || items.iter().any(|other| {
                other
                    .command()
                    .zip(items[at].command())
                    .is_some_and(|(other, own)| other != own && other.starts_with(own))
            });
        return is_forceful
            || !(is_narrowed || items.get(at + 1).is_some_and(is_object) || has_object_before);
    }
    if at > 0 && items[at - 1].is(Concept::Via) {
        // "Never edit with sed" bans the tool, and "stop the containers with make down" offers it.
        return !has(&items[..at], &[Concept::Block])
            || has(&items[..at], &[Concept::Edit, Concept::Read, Concept::Run]);
    }
    let verb = verb.or_else(|| {
        items[at..]
            .iter()
            .take_while(|item| !item.is(Concept::And))
            .find(|item| item.is_any(VERBS))
    });
    is_listed
        || verb.is_none_or(|verb| {
            !verb.is_any(&[Concept::Edit, Concept::Read, Concept::Write]) || verb.is(Concept::Block)
        })
}
