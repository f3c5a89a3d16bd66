//! Correcting the tagger wherever believing it would lose words or turn their meaning.

use std::ops::Range;

use super::labels::Labels;
use super::{Clause, code, markers};
use crate::format::Span;
use crate::language::lexicon::Concept;
use crate::language::negation;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Wording;
use crate::language::reading::{Reading, Shape};
use crate::language::roles::classes::WordClass;
use crate::language::roles::{self, Role, Tagged};

pub fn clauses(reading: &Reading<'_>, tagged: &Tagged) -> Vec<Clause> {
    let mut labels = Labels::of(reading, tagged);
    labels.keep_enclosed_together();
    labels.keep_unfounded_chatter();
    labels.leave_out_plain_chatter();
    labels.keep_reported_orders();
    labels.leave_out_preamble();
    labels.keep_named_task();
    labels.keep_title();
    labels.end_task();
    labels.end_start_phrase();
    labels.end_files();
    labels.cut_at_conditions();
    labels.find_given();
    labels.cut_at_sentences();
    labels.keep_negations();
    labels.leave_out_interjections();
    labels.keep_literals();
    labels.attach_punctuation();
    let markers = markers::find(reading);
    labels.set_markers(&markers);
    let clause = |run: Range<usize>| Clause {
        role: labels.roles[run.start],
        span: roles::span_of(reading, &run),
        is_marker: markers.iter().any(|it| it.contains(&run.start)),
    };
    labels.runs().into_iter().map(clause).collect()
}

impl Labels<'_> {
    /// No clause ends inside code, a quotation or a call's brackets.
    fn keep_enclosed_together(&mut self) {
        for span in code::enclosed(self.reading.text) {
            let tokens = self.tokens_in(&span);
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

    fn keep_unfounded_chatter(&mut self) {
        for run in self.runs() {
            let role = self.roles[run.start];
            if role == Role::Joiner && self.is_unfounded_joiner(&run) {
                self.keep(run);
            } else if role.is_chatter() {
                for part in self.parts(run.clone()) {
                    self.keep_unfounded_part(part, &run);
                }
            }
        }
    }

    fn leave_out_plain_chatter(&mut self) {
        let parts: Vec<_> = self
            .runs()
            .into_iter()
            .flat_map(|run| self.parts(run))
            .collect();
        for part in parts {
            if !self.roles[part.start].is_left_out() && self.is_plain_chatter(&part) {
                self.set(part, Role::Aside);
            }
        }
    }

    /// Chatter that breaks into a clause starts at its first telling word.
    fn keep_unfounded_part(&mut self, part: Range<usize>, run: &Range<usize>) {
        if self.is_instruction(&part, run) {
            self.keep(part);
            return;
        }
        let first_sign = part.clone().find(|token| self.classes[*token].is_chatty());
        let before = part.start..first_sign.unwrap_or(part.start);
        if self.follows_kept_word(part.start) && !self.says_nothing(&before) {
            self.append(before);
        }
    }

    /// What Claude was told is an instruction, though it stands inside the complaint.
    fn keep_reported_orders(&mut self) {
        for run in self.runs() {
            let typed = self.reading.typed(&run);
            let offset = self.reading.span(&run).start;
            let Some(telling) = Wording::Telling.find(typed).last() else {
                continue;
            };
            let start = self.tokens_in(&(offset..offset + telling.end)).end;
            let stop = (start..run.end).find(|token| self.is_break(*token));
            let order = start..stop.map_or(run.end, |token| token + 1);
            let classes = &self.classes[order.clone()];
            let words = classes.iter().filter(|it| !it.is_function_word());
            let is_chatty = classes.iter().any(|it| it.is_chatty());
            let least = if self.leads_into_kept_word(&run) {
                1
            } else {
                2
            };
            if self.roles[run.start].is_chatter() && words.count() >= least && !is_chatty {
                self.keep(order);
            }
        }
    }

    /// A clause that ends in "I'll give you" says what the person supplies.
    fn find_given(&mut self) {
        for run in self.runs() {
            let typed = self.reading.typed(&run);
            let offset = self.reading.span(&run).start;
            let Some(giving) = Wording::Giving.find(typed).last() else {
                continue;
            };
            let start = self
                .tokens_in(&(offset + giving.start..offset + giving.end))
                .start;
            let before = &self.classes[run.start..start];
            let rest = &typed[giving.end..];
            let is_only_a_noun =
                !before.is_empty() && before.iter().all(|class| *class == WordClass::Sign);
            if is_only_a_noun && Wording::Speaker.is(rest) {
                self.set(run.start..start, Role::Given);
                self.set(start..run.end, Role::Joiner);
            }
        }
    }

    /// ", and if it is" starts a new condition.
    fn cut_at_conditions(&mut self) {
        for token in 2..self.roles.len() {
            let follows_pause =
                self.classes[token - 2..token] == [WordClass::Comma, WordClass::Conjunction];
            let is_inside = self.roles[token] == Role::Condition && !self.starts[token];
            if follows_pause && is_inside && self.reading.at(token).has(Concept::If) {
                let end = self.end_of_run(token);
                self.set(token - 1..token, Role::Joiner);
                self.set(token..end, Role::Condition);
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

    /// A "btw" or "please" at either end of an instruction.
    fn leave_out_interjections(&mut self) {
        for run in self.runs() {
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
            if run.len() > 1 && is_interjection(&run.start) {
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
                    && rest.is_none_or(|it| it.trim().is_empty() || Wording::Infinitive.is(it))
            };
            if let Some(negation) = negations.iter().find(governs) {
                self.set(self.tokens_in(negation).start..next.end, Role::Ban);
            } else if self.reading.at(frame.end - 1).has(Concept::If)
                && self.roles[frame.start].is_chatter()
            {
                self.set(frame.end - 1..frame.end, Role::Joiner);
            } else if self.is_misdeed(frame, next) {
                self.append(next.clone());
            }
        }
    }

    /// Whether the two say what Claude does wrong: "it keeps | using npm".
    fn is_misdeed(&self, frame: &Range<usize>, next: &Range<usize>) -> bool {
        self.reading.at(frame.end - 1).has(Concept::Complaint)
            && self.classes[next.start] == WordClass::Gerund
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
            let is_a_time = matches!(
                self.classes[part.start],
                WordClass::Subordinator | WordClass::Again
            );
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
