//! The clauses that mention work without surely ordering it.

use std::ops::Range;

use super::Judge;
use crate::brief::slots::clauses::{Item, has};
use crate::language::lexicon::Concept;
use crate::language::phrases::MoodWord;

impl Judge<'_> {
    /// Whether the clause is a reason, a complaint, a permission, a question or under a condition.
    pub(super) fn is_doubtful(&self, index: usize, sentence: Range<usize>) -> bool {
        let items = self.clauses[index].items;
        let tokens = self.tokens(index);
        let reading = self.words.reading;
        let sentence_start = self.tokens(sentence.start).start;
        let is_gate = self.is_gate(&self.clauses[sentence.clone()]);
        let complains =
            has(items, &[Concept::Complaint]) && !has(items, &[Concept::Omit]) && !is_gate;
        let is_hedged = self.words.say(MoodWord::Hedge, tokens.clone()) && !is_gate;
        let end = self.tokens(sentence.end - 1).end;
        let is_question = end < reading.tokens.len()
            && matches!(reading.word(end), "?" | "？")
            && !self.words.say(MoodWord::Request, sentence_start..end);
        has(items, &[Concept::Because, Concept::Except])
            || (has(items, &[Concept::Allow]) && !is_gate)
            || complains
            || is_hedged
            || is_question
            || (has(items, &[Concept::Or]) && items.iter().filter_map(Item::command).count() > 1)
            || tokens
                .clone()
                .any(|at| reading.at(at).has(Concept::Foreign))
            || self
                .words
                .say(MoodWord::Reminder, sentence_start..tokens.end)
            || sentence
                .into_iter()
                .any(|other| self.sets_condition(other, index, is_gate))
    }

    /// Whether one clause has a condition, other than the moment, on the work of the clause
    /// `index`.
    fn sets_condition(&self, clause: usize, index: usize, is_gate: bool) -> bool {
        let items = self.clauses[clause].items;
        let opens = |item: &Item<'_>| item.is_any(&[Concept::If, Concept::Unless]);
        let fails = self.words.say(MoodWord::Failure, self.tokens(clause));
        let work = |items: &[Item<'_>]| items.iter().filter(|it| self.words.is_work(it)).count();
        (0..items.len()).filter(|&at| opens(&items[at])).any(|at| {
            let condition = self.condition_at(items, at);
            if self.names_moment(condition) && !self.has_outcome(condition) {
                return false;
            }
            // "Run the tests and fix them if they fail" runs them either way.
            let comes_later = clause > index || has(&items[..at], &[Concept::And]);
            if fails && comes_later && !self.has_work(condition) {
                return false;
            }
            // A gate's condition is the check itself, or holds back only what waits for it.
            let governs_no_work = if clause == index {
                work(items) == work(condition)
            } else {
                self.has_held(items) && clause > index && !self.has_work(items)
            };
            !(is_gate && governs_no_work)
        })
    }

    /// What the "if" or "unless" at `at` is about. 的话, たら and 하면 come after it.
    fn condition_at<'i>(&self, items: &'i [Item<'i>], at: usize) -> &'i [Item<'i>] {
        let is_edge = |item: &Item<'_>| item.is_any(&[Concept::If, Concept::Unless]);
        if items[at].follows_its_object(self.words.reading) {
            let start = items[..at].iter().rposition(is_edge).map_or(0, |it| it + 1);
            return &items[start..=at];
        }
        let length = items[at + 1..].iter().position(is_edge);
        &items[at..length.map_or(items.len(), |length| at + 1 + length)]
    }

    /// Whether the clause is in a sentence before the moment's, which has work of its own.
    pub(super) fn is_apart_from_moment(&self, index: usize) -> bool {
        self.moment_clause.is_some_and(|moment| {
            let sentence = &self.clauses[self.sentence(moment)];
            self.clauses[index].sentence < self.clauses[moment].sentence
                && sentence.iter().any(|clause| self.has_work(clause.items))
        })
    }
}
