//! Correcting the tagger wherever believing it would lose words or turn their meaning.

use std::ops::Range;

use super::labels::Labels;
use super::{Clause, code, markers};
use crate::claude::facts::Kind;
use crate::format::Span;
use crate::language::lexicon::Concept;
use crate::language::negation;
use crate::language::phrases::request::{PartOfSpeech, Wording};
use crate::language::phrases::{Joint, Phrases};
use crate::language::reading::{Reading, Shape};
use crate::language::roles::{self, Role, Tagged};
use crate::language::writing::english::{self, Form};

pub fn clauses(reading: &Reading<'_>, tagged: &Tagged, kind: Kind) -> Vec<Clause> {
    let mut labels = Labels::of(reading, tagged);
    labels.keep_enclosed_together();
    labels.keep_variables_with_commands();
    if matches!(kind, Kind::Skill | Kind::Subagent) {
        labels.find_task();
    }
    labels.take_title_for_task();
    labels.end_headings();
    labels.keep_doubtful_chatter();
    labels.leave_out_plain_chatter();
    labels.keep_doubtful_given();
    labels.join_doubtful_cuts();
    labels.cut_at_sentences();
    labels.keep_negations();
    labels.leave_out_fillers();
    labels.keep_literals();
    labels.keep_enclosed_together();
    labels.attach_punctuation();
    let markers = markers::find(reading);
    labels.set_markers(&markers);
    let clause = |run: Range<usize>| Clause {
        role: labels.roles[run.start],
        span: roles::span_of(reading, &run),
        is_marker: markers.iter().any(|it| it.contains(&run.start)),
        apartness: tagged.chance_of_start(run.start),
    };
    labels.runs().into_iter().map(clause).collect()
}

impl Labels<'_> {
    /// No clause ends inside code, a quotation or a call's brackets.
    fn keep_enclosed_together(&mut self) {
        for span in code::enclosed(self.reading.text) {
            let tokens = self.reading.tokens_in(&span);
            let kept = tokens
                .clone()
                .find(|token| !self.roles[*token].is_left_out());
            if let Some(kept) = kept
                && self.roles[tokens.start].is_chatter()
            {
                self.set(tokens.start..tokens.start + 1, self.roles[kept]);
            }
            self.append(tokens.start + 1..tokens.end);
        }
    }

    /// A start phrase lets Claude start a skill that sends, so it must be quoted or follow an
    /// "I say". The "release" of "to release:" is a task.
    fn take_title_for_task(&mut self) {
        let Some(start) = self.roles.iter().position(|it| *it == Role::StartPhrase) else {
            return;
        };
        let before = &self.reading.text[..self.reading.tokens[start].span.start];
        let is_quoted = !self.reading.gap_before(start).trim().is_empty();
        if !is_quoted && !PartOfSpeech::Me.is_in(before) {
            self.set(start..self.end_of_run(start), Role::Task);
        }
    }

    /// No clause ends between `DEBUG=1` and its command.
    fn keep_variables_with_commands(&mut self) {
        for token in 1..self.roles.len() {
            let before = self.reading.typed(&(token - 1..token));
            if code::sets_variable(before) && self.roles[token] == Role::Step {
                self.append(token..self.end_of_run(token));
            }
        }
    }

    /// An instruction ends with its sentence.
    fn cut_at_sentences(&mut self) {
        let enclosed = code::enclosed(self.reading.text);
        for token in 1..self.roles.len() {
            let start = self.reading.tokens[token].span.start;
            let is_enclosed = enclosed
                .iter()
                .any(|span| span.start < start && start < span.end);
            let is_full_stop = matches!(self.reading.word(token - 1), "." | "。");
            if is_full_stop && !is_enclosed && self.reading.gap_before(token - 1).is_empty() {
                self.starts[token] = true;
            }
        }
    }

    /// A "note:" by itself, or a "btw" or "please" at either end of an instruction.
    fn leave_out_fillers(&mut self) {
        for run in self.runs() {
            if self.roles[run.start].instructs() && Wording::Filler.is(self.reading.typed(&run)) {
                self.set(run, Role::Frame);
                continue;
            }
            let last = run.clone().rfind(|token| !self.is_break(*token));
            let is_interjection = |token: &usize| {
                !self.reading.tokens[*token].in_code
                    && Wording::Interjection.is(self.reading.word(*token))
            };
            if let Some(last) = last
                .filter(|last| *last > run.start)
                .filter(is_interjection)
            {
                self.set(last..run.end, Role::Aside);
            }
            if (run.len() > 1 || self.roles[run.start] == Role::Joiner)
                && is_interjection(&run.start)
            {
                self.set(run.start..run.start + 1, Role::Aside);
            }
        }
    }

    /// Leaving out "I told it not to" or "it keeps" would turn what follows into its opposite.
    fn keep_negations(&mut self) {
        let text = self.reading.text;
        let negations = negation::negations(text);
        let runs = self.runs();
        for pair in runs.windows(2) {
            let [frame, next] = pair else { continue };
            if !self.roles[frame.start].is_left_out() || !self.leads_into_kept_word(frame) {
                continue;
            }
            let span = self.reading.span(frame);
            let governs = |negation: &&Span| {
                let rest = text.get(negation.end..span.end);
                span.contains(&negation.start)
                    && !PartOfSpeech::Me.is_in(&text[(*negation).clone()])
                    && rest.is_none_or(|it| it.trim().is_empty() || Wording::Infinitive.is(it))
            };
            if let Some(negation) = negations.iter().find(governs) {
                self.set(self.reading.tokens_in(negation).start..next.end, Role::Ban);
            } else if let Some(condition) = self.condition_at_end(frame, next) {
                self.set(condition..frame.end, Role::Condition);
            } else if self.is_misdeed(frame, next) {
                self.append(next.clone());
            }
        }
    }

    /// "I shouldn't have to say this but if a test fails | don't change the assertion"
    fn condition_at_end(&self, frame: &Range<usize>, next: &Range<usize>) -> Option<usize> {
        let is_if = |token: &usize| Joint::Condition.is(self.reading.word(*token));
        let start = self.parts(frame.clone()).pop()?.rfind(is_if)?;
        let typed = self.reading.typed(&(start..frame.end));
        let is_personal = PartOfSpeech::Me.is_in(typed) || PartOfSpeech::Claude.is_in(typed);
        (self.roles[next.start].instructs() && !is_personal).then_some(start)
    }

    /// Whether the two say what Claude does wrong: "it keeps | using npm".
    fn is_misdeed(&self, frame: &Range<usize>, next: &Range<usize>) -> bool {
        let verb = english::leading_verb(self.reading.word(next.start));
        self.reading.at(frame.end - 1).has(Concept::Complaint)
            && verb.is_some_and(|verb| verb.form == Form::Gerund)
            && self.roles[next.start] != Role::Task
    }

    /// A path, flag or address that stands only in chatter stays, with the words around it.
    fn keep_literals(&mut self) {
        let reading = self.reading;
        let (left_out, kept): (Vec<_>, Vec<_>) = self
            .runs()
            .into_iter()
            .partition(|run| self.roles[run.start].is_left_out());
        let kept: String = kept.iter().map(|run| reading.typed(run)).collect();
        let is_lost = |index: &usize| {
            let token = &reading.tokens[*index];
            let is_name =
                token.shape == Shape::Identifier && reading.word(*index).contains(['_', '=']);
            let is_literal =
                is_name || matches!(token.shape, Shape::Path | Shape::Flag | Shape::Url);
            (is_literal || token.in_code) && !kept.contains(&reading.text[token.span.clone()])
        };
        let parts: Vec<_> = left_out
            .into_iter()
            .flat_map(|run| self.parts(run))
            .collect();
        for part in parts {
            let Some(last) = part.clone().rfind(is_lost) else {
                continue;
            };
            let first = part.clone().find(is_lost).unwrap_or(last);
            // In "whenever it touches src/api I have to say", the path says which files are meant.
            let is_a_time = [PartOfSpeech::Subordinator, PartOfSpeech::Again]
                .iter()
                .any(|it| it.starts(reading.typed(&part)));
            if is_a_time && first > part.start {
                self.set(part.start..first, Role::Joiner);
                self.set(first..last + 1, Role::Files);
            } else {
                self.set(part, Role::Fact);
            }
        }
    }

    /// A mark belongs to the words before it, unless it opens a bracket.
    fn attach_punctuation(&mut self) {
        for token in 1..self.roles.len() {
            if !self.is_break(token) {
                continue;
            }
            let is_last = token + 1 == self.roles.len();
            if !is_last && matches!(self.reading.word(token), "(" | "（") {
                if self.starts[token + 1] || self.roles[token] != self.roles[token + 1] {
                    self.prepend(token..token + 1);
                }
            } else if self.starts[token] || self.roles[token] != self.roles[token - 1] {
                self.append(token..token + 1);
                if !is_last {
                    self.starts[token + 1] = true;
                }
            }
        }
    }

    /// The number of an item is a joiner, and what follows it is no chatter.
    fn set_markers(&mut self, markers: &[Range<usize>]) {
        for marker in markers {
            self.set(marker.clone(), Role::Joiner);
            if marker.end < self.roles.len() {
                self.starts[marker.end] = true;
            }
        }
    }
}
