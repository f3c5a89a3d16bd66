//! Whether a negation is about an item.

use super::{Context, Judge, TIMING};
use crate::brief::slots::clauses::{CONDITIONS, Clause, Item, has};
use crate::language::lexicon::Concept;
use crate::language::phrases::MoodWord;

impl Judge<'_> {
    /// In "don't run the tests, lint or build" the second clause has no verb of its own.
    pub(super) fn inherits_negation(&self, earlier: &[Clause<'_, '_>], items: &[Item<'_>]) -> bool {
        let has_verb = |items: &[Item<'_>]| {
            has(
                items,
                &[
                    Concept::Run,
                    Concept::Use,
                    Concept::Instead,
                    Concept::But,
                    Concept::Print,
                ],
            ) && !items[0].is(Concept::Or)
        };
        if has_verb(items) {
            return false;
        }
        for clause in earlier.iter().rev() {
            if self.has_negation(clause.items) {
                return self.has_work(clause.items) && !has(clause.items, &[Concept::Omit]);
            }
            if has_verb(clause.items) {
                break;
            }
        }
        false
    }

    pub(super) fn is_negated(&self, context: &Context<'_>, at: usize) -> bool {
        let items = context.items;
        let before = &items[..at];
        if has(before, &[Concept::InsteadOf]) && !self.words.reading.is_verb_final() {
            return true;
        }
        if self.words.reading.is_verb_final() && has(&items[at..], &[Concept::InsteadOf]) {
            return true;
        }
        let mut negations = (0..items.len()).filter(|&it| self.words.is_negation(&items[it]));
        let Some(first) = negations.next() else {
            // "Skip the tests" turns them down, and "it skips the tests" asks for them.
            let forgets = self.words.say(MoodWord::Forgetting, context.tokens.clone());
            let is_left_out = has(items, &[Concept::Omit]) && !forgets;
            return is_left_out || (has(before, &[Concept::Without]) && !context.is_gate);
        };
        let spares = |negation: usize| {
            self.negates_omitting(items, negation)
                || (context.is_gate && self.negates_what_is_held(items, negation, at))
        };
        !(spares(first) && negations.all(spares))
    }

    /// "Don't forget to", "never skip", "忘れないで".
    fn negates_omitting(&self, items: &[Item<'_>], negation: usize) -> bool {
        let next = if self.words.reading.is_verb_final() {
            items[..negation].last()
        } else {
            items[negation..]
                .iter()
                .find(|item| !self.words.is_negation(item))
        };
        next.is_some_and(|item| item.is(Concept::Omit))
    }

    /// Whether the negation is about stopping or committing, with the item as the condition.
    fn negates_what_is_held(&self, items: &[Item<'_>], negation: usize, at: usize) -> bool {
        if negation > at {
            // "If the tests fail don't commit", "テストが通るまでコミットしないで".
            let between = &items[at..negation];
            let is_condition = self.has_outcome(between)
                || has(between, &[Concept::Unless, Concept::Without])
                || has(&items[..at], &[Concept::Unless, Concept::Without]);
            return is_condition && self.has_held(&items[at..]);
        }
        let between = &items[negation..at];
        let held = between.iter().position(|item| self.words.is_held(item));
        held.is_some_and(|held| {
            let is_moment = has(&between[..held], TIMING);
            let is_condition =
                has(&between[held..], CONDITIONS) || self.has_outcome(&between[held..]);
            !is_moment && is_condition
        })
    }
}
