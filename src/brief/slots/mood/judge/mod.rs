//! The rules that give an item its mood.

mod doubt;
mod negation;

use std::ops::Range;

use super::Mood;
use super::words::Words;
use crate::brief::slots::Moment;
use crate::brief::slots::clauses::{Clause, Item, has};
use crate::language::lexicon::Concept;
use crate::language::phrases::MoodWord;

const RUNNING: &[Concept] = &[Concept::Run, Concept::Use];
const TIMING: &[Concept] = &[Concept::Before, Concept::After, Concept::Each, Concept::If];
/// How many clauses on either side count as a clause's sentence, which keeps the work linear.
const SENTENCE_REACH: usize = 8;
/// How many words of no known use a clause may have, and still be about its grammar alone.
const MOST_STRANGE: usize = 2;

pub struct Judge<'j> {
    words: &'j Words<'j>,
    clauses: &'j [Clause<'j, 'j>],
    /// What a clause with no work of its own says of all the work: "don't do that", "I'll do it".
    overall: Option<Mood>,
    /// The first clause that names the moment.
    moment_clause: Option<usize>,
}

/// What holds for every item of one clause.
pub struct Context<'j> {
    items: &'j [Item<'j>],
    /// With the common words around the items.
    tokens: Range<usize>,
    /// The mood of what is negated here.
    when_negated: Mood,
    /// Whether the clause goes on with a list that an earlier one negated.
    inherits_negation: bool,
    /// Whether the sentence holds something back until a check passes.
    is_gate: bool,
    is_reserved: bool,
    is_doubtful: bool,
}

impl<'j> Judge<'j> {
    pub fn new(words: &'j Words<'j>, clauses: &'j [Clause<'j, 'j>]) -> Self {
        let names_moment =
            |clause: &Clause<'_, '_>| clause.items.iter().any(|item| words.is_moment(item));
        let mut judge = Self {
            words,
            clauses,
            overall: None,
            moment_clause: clauses.iter().position(names_moment),
        };
        let remarks = (0..clauses.len()).filter_map(|index| judge.remark(index));
        judge.overall = remarks.max().or_else(|| judge.remark_between_clauses());
        judge
    }

    pub fn context(&self, index: usize) -> Context<'j> {
        let items = self.clauses[index].items;
        let tokens = self.tokens(index);
        let sentence = self.sentence(index);
        let earlier = &self.clauses[sentence.start..index];
        let is_timed = self.names_moment(items)
            || has(items, TIMING)
            || earlier
                .iter()
                .any(|it| self.names_moment(it.items) && !self.has_work(it.items));
        Context {
            items,
            when_negated: if is_timed {
                Mood::Declined
            } else {
                Mood::Banned
            },
            inherits_negation: self.inherits_negation(earlier, items),
            is_gate: self.is_gate(&self.clauses[sentence.clone()]),
            is_reserved: self.is_reserved(index),
            is_doubtful: self.is_doubtful(index, sentence) || self.is_apart_from_moment(index),
            tokens,
        }
    }

    pub fn mood(&self, context: &Context<'_>, at: usize) -> Mood {
        let item = &context.items[at];
        if self.words.is_held(item) {
            return Mood::Mentioned;
        }
        if context.inherits_negation || self.is_negated(context, at) {
            return context.when_negated;
        }
        if context.is_reserved || self.has_other_doer(context, at) {
            return Mood::Reserved;
        }
        if let Some(mood) = self.overall {
            return mood;
        }
        if context.is_doubtful || !self.is_order(context, at) {
            return Mood::Mentioned;
        }
        Mood::Ordered
    }

    /// The tokens of a clause, with the common words that stand around its items.
    fn tokens(&self, index: usize) -> Range<usize> {
        let all = &self.words.reading.tokens;
        let Range { mut start, mut end } = self.clauses[index].tokens();
        let first = self.clauses[..index].last().map_or(0, |it| it.tokens().end);
        let last = self
            .clauses
            .get(index + 1)
            .map_or(all.len(), |it| it.tokens().start);
        while start > first && !all[start - 1].is_break() {
            start -= 1;
        }
        while end < last && !all[end].is_break() {
            end += 1;
        }
        start..end
    }

    /// The clauses of a clause's sentence.
    fn sentence(&self, index: usize) -> Range<usize> {
        let is_same = |other: &&Clause<'_, '_>| other.sentence == self.clauses[index].sentence;
        let before = self.clauses[..index].iter().rev().take(SENTENCE_REACH);
        let after = self.clauses[index..].iter().take(SENTENCE_REACH);
        index - before.take_while(is_same).count()..index + after.take_while(is_same).count()
    }

    fn has_work(&self, items: &[Item<'_>]) -> bool {
        items.iter().any(|item| self.words.is_work(item))
    }

    fn names_moment(&self, items: &[Item<'_>]) -> bool {
        items.iter().any(|item| self.words.is_moment(item))
    }

    fn has_outcome(&self, items: &[Item<'_>]) -> bool {
        items.iter().any(|item| self.words.is_outcome(item))
    }

    fn has_negation(&self, items: &[Item<'_>]) -> bool {
        items.iter().any(|item| self.words.is_negation(item))
    }

    fn has_held(&self, items: &[Item<'_>]) -> bool {
        items.iter().any(|item| self.words.is_held(item))
    }

    fn strange_words(&self, items: &[Item<'_>]) -> usize {
        items
            .iter()
            .filter(|item| self.words.is_strange(item))
            .count()
    }

    /// What a clause that names nothing to run says of the work in the others.
    fn remark(&self, index: usize) -> Option<Mood> {
        let items = self.clauses[index].items;
        let is_reason = items[0].is(Concept::Because);
        if self.words.say(MoodWord::Dislike, self.tokens(index)) && !self.forgets(index) {
            return Some(Mood::Mentioned);
        }
        if self.has_work(items)
            || is_reason
            || has(items, &[Concept::Omit]) && self.has_negation(items)
        {
            return None;
        }
        if self.is_reserved(index) {
            return Some(Mood::Reserved);
        }
        let has_own_object = items.iter().any(Item::is_target)
            || has(
                items,
                &[Concept::Edit, Concept::Write, Concept::Read, Concept::Ask],
            )
            || (self.has_held(items) && self.is_gate(&self.clauses[self.sentence(index)]));
        let turns_down =
            self.has_negation(items) || has(items, &[Concept::Omit]) && !self.forgets(index);
        (turns_down && !has_own_object).then_some(Mood::Declined)
    }

    /// The same for common words alone, which make no clause: "I will".
    fn remark_between_clauses(&self) -> Option<Mood> {
        let count = self.words.reading.tokens.len();
        let mut start = 0;
        for index in 0..self.clauses.len() {
            let tokens = self.tokens(index);
            if self
                .words
                .say(MoodWord::Reserved, start.min(tokens.start)..tokens.start)
            {
                return Some(Mood::Reserved);
            }
            start = tokens.end;
        }
        self.words
            .say(MoodWord::Reserved, start..count)
            .then_some(Mood::Reserved)
    }

    fn forgets(&self, index: usize) -> bool {
        self.words.say(MoodWord::Forgetting, self.tokens(index))
    }

    /// Whether the clause keeps work for the person, or has it wait for their word.
    fn is_reserved(&self, index: usize) -> bool {
        let items = self.clauses[index].items;
        // "Without asking" waives the question, and "never without asking" insists on it.
        let is_waived = has(items, &[Concept::Without]) != self.has_negation(items);
        let asks = has(items, &[Concept::Ask]) && !is_waived;
        asks || self.words.say(MoodWord::Reserved, self.tokens(index))
    }

    /// "Don't stop until the tests pass", "if they fail, block the commit", "测试通过才能提交".
    fn is_gate(&self, sentence: &[Clause<'_, '_>]) -> bool {
        let any = |test: &dyn Fn(&[Item<'_>]) -> bool| sentence.iter().any(|it| test(it.items));
        let is_pressed = any(&|items| {
            self.has_negation(items) || has(items, &[Concept::Complaint, Concept::Only])
        });
        let has_condition = any(&|items| {
            has(
                items,
                &[
                    Concept::Without,
                    Concept::Unless,
                    Concept::Before,
                    Concept::Only,
                ],
            )
        });
        any(&|items| self.has_held(items))
            && (any(&|items| self.has_outcome(items)) || is_pressed && has_condition)
    }

    /// "I run git push when you're done", "CI runs it".
    fn has_other_doer(&self, context: &Context<'_>, at: usize) -> bool {
        let items = context.items;
        let verb = items[..at].iter().rfind(|item| item.is_any(RUNNING));
        let start = verb.unwrap_or(&items[at]).tokens.start;
        // In "before I commit run the tests", the person only makes the moment.
        let is_moment = items[..at]
            .iter()
            .any(|item| item.tokens.start > start && self.words.is_held(item));
        let is_doer = self.words.list_at(start) == Some(MoodWord::Doer)
            || (start > context.tokens.start
                && self.words.list_at(start - 1) == Some(MoodWord::Doer));
        is_doer && !is_moment
    }

    /// Whether the words around the item order it: a verb of running, or next to nothing else.
    fn is_order(&self, context: &Context<'_>, at: usize) -> bool {
        let items = context.items;
        let (before, rest) = items.split_at(at);
        if self.is_part_of_moment(context, at) {
            return false;
        }
        let shown = before
            .iter()
            .rposition(|it| it.is_any(&[Concept::Print, Concept::Notify]));
        // In "before you tell me you're done", the telling is the moment.
        let is_moment = |shown: usize| {
            has(&before[..shown], &[Concept::Before]) && self.has_held(&before[shown..])
        };
        if let Some(shown) = shown
            && !is_moment(shown)
            && !has(&before[shown..], &[Concept::And, Concept::Via])
        {
            // "Show git status" orders it where output is the point. "Tell me to run it" never
            // does.
            let is_for_output = matches!(
                self.words.moment,
                Some(Moment::SessionStart | Moment::EachPrompt | Moment::BeforeCompaction)
            );
            return is_for_output && !has(&before[shown..], RUNNING);
        }
        if rest[0].command().is_none() || has(items, RUNNING) || self.has_outcome(rest) {
            return true;
        }
        let is_means = before.last().is_some_and(|item| item.is(Concept::Via));
        let is_subject = rest.get(1).is_some_and(|item| self.words.is_strange(item));
        is_means || (!is_subject && self.strange_words(items) <= MOST_STRANGE)
    }

    /// Whether the item says when, as `git pull` does in "after git pull, run the tests".
    fn is_part_of_moment(&self, context: &Context<'_>, at: usize) -> bool {
        let items = context.items;
        let reading = self.words.reading;
        let is_timing = |item: &Item<'_>| item.is_any(TIMING) || item.is(Concept::Unless);
        let previous = items[..at].iter().rfind(|item| !item.is_any(RUNNING));
        let next = items[at + 1..].iter().find(|item| !item.is_any(RUNNING));
        let is_timed = previous.is_some_and(|it| {
            is_timing(it) && !it.follows_its_object(reading) && !self.words.is_moment(it)
        }) || next.is_some_and(|it| is_timing(it) && it.follows_its_object(reading));
        is_timed && items[at].command().is_some() && !context.is_gate
    }
}
