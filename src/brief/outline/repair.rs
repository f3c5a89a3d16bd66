//! Correcting the tagger wherever believing it would lose words or turn their meaning.
//!
//! Keeping some chatter costs the reader a moment, and losing an instruction breaks the file. So
//! words are left out only where something in them shows that they are chatter.

use std::ops::Range;

use super::{Clause, code, markers};
use crate::format::Span;
use crate::language::lexicon::Concept;
use crate::language::negation;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Wording;
use crate::language::reading::{Reading, Shape};
use crate::language::roles::classes::{WordClass, word_classes};
use crate::language::roles::{self, Role, Stretch};

/// A role for each token, which the repairs below change.
struct Labels<'a> {
    reading: &'a Reading<'a>,
    classes: Vec<WordClass>,
    roles: Vec<Role>,
    /// Whether a clause starts at the token, even if the role goes on.
    starts: Vec<bool>,
}

pub fn clauses(reading: &Reading<'_>, stretches: &[Stretch]) -> Vec<Clause> {
    let mut labels = Labels {
        reading,
        classes: word_classes(reading),
        roles: Vec::new(),
        starts: Vec::new(),
    };
    for stretch in stretches {
        for token in stretch.tokens.clone() {
            labels.roles.push(stretch.role);
            labels.starts.push(token == stretch.tokens.start);
        }
    }
    labels.keep_enclosed_together();
    labels.keep_unfounded_chatter();
    labels.keep_reported_orders();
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
    fn runs(&self) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        for token in 0..self.roles.len() {
            match runs.last_mut() {
                Some(run) if !self.starts[token] && self.roles[token] == self.roles[run.start] => {
                    run.end += 1;
                }
                _ => runs.push(token..token + 1),
            }
        }
        runs
    }

    /// Makes the tokens a clause of their own.
    fn set(&mut self, tokens: Range<usize>, role: Role) {
        for token in tokens.clone() {
            self.roles[token] = role;
            self.starts[token] = token == tokens.start;
        }
    }

    /// Makes the tokens the end of the clause before them.
    fn append(&mut self, tokens: Range<usize>) {
        for token in tokens.filter(|token| *token > 0) {
            self.roles[token] = self.roles[token - 1];
            self.starts[token] = false;
        }
    }

    /// Makes the tokens the start of the clause after them.
    fn prepend(&mut self, tokens: Range<usize>) {
        self.set(tokens.start..tokens.end + 1, self.roles[tokens.end]);
    }

    fn is_break(&self, token: usize) -> bool {
        self.reading.tokens[token].is_break()
    }

    /// Whether a kept word comes right before the token, with no punctuation between.
    fn follows_kept_word(&self, token: usize) -> bool {
        token > 0 && !self.is_break(token - 1) && !self.roles[token - 1].is_left_out()
    }

    /// Whether a kept word comes right after these tokens, with no punctuation between.
    fn leads_into_kept_word(&self, tokens: &Range<usize>) -> bool {
        let next = self.roles.get(tokens.end);
        !self.is_break(tokens.end - 1) && next.is_some_and(|role| !role.is_left_out())
    }

    fn tokens_in(&self, span: &Span) -> Range<usize> {
        let tokens = &self.reading.tokens;
        tokens.partition_point(|it| it.span.end <= span.start)
            ..tokens.partition_point(|it| it.span.start < span.end)
    }

    /// No clause ends inside code, a quotation or a call's brackets.
    fn keep_enclosed_together(&mut self) {
        for span in code::enclosed(self.reading.text) {
            let tokens = self.tokens_in(&span);
            self.append(tokens.start + 1..tokens.end);
        }
    }

    fn keep_unfounded_chatter(&mut self) {
        for run in self.runs() {
            let role = self.roles[run.start];
            if role.is_chatter() {
                self.keep_around_evidence(run);
            } else if role == Role::Joiner && self.is_unfounded_joiner(&run) {
                self.keep(run);
            }
        }
    }

    /// Within chatter, a part between two commas stays if it shows nothing of being chatter and
    /// gives an order. So do the words that only finish the clause before.
    fn keep_around_evidence(&mut self, run: Range<usize>) {
        let is_evidence = |token: &usize| self.classes[*token].is_chatty();
        let Some(first) = run.clone().find(is_evidence) else {
            let is_whole = !self.follows_kept_word(run.start) && !self.leads_into_kept_word(&run);
            let is_an_order = self.is_an_order(&run);
            if is_an_order || !is_whole && !self.has_only_function_words(&run) {
                self.keep(run);
            }
            return;
        };
        let last = run.clone().rfind(is_evidence).unwrap_or(first);
        let before = run.start..first;
        if self.follows_kept_word(run.start) && !self.has_only_function_words(&before) {
            let pause = before.clone().find(|token| self.is_break(*token));
            self.append(run.start..pause.map_or(first, |token| token + 1));
        }
        if let Some(pause) = (last..run.end - 1).find(|token| self.is_break(*token)) {
            let tail = pause + 1..run.end;
            if self.is_an_order(&tail) {
                self.keep(tail);
            }
        }
    }

    fn is_an_order(&self, tokens: &Range<usize>) -> bool {
        let mut classes = self.classes[tokens.clone()].iter();
        let first = classes.find(|class| !class.is_function_word());
        let goes_on = classes.any(|class| !class.is_function_word());
        goes_on && matches!(first, Some(WordClass::Verb | WordClass::Negation))
    }

    fn has_only_function_words(&self, tokens: &Range<usize>) -> bool {
        let classes = &self.classes[tokens.clone()];
        classes.iter().all(|class| class.is_function_word())
            || Wording::Filler.is(self.reading.typed(tokens))
    }

    /// A lead-in such as "when I ask for" holds a verb, but only before what it leads into.
    fn is_unfounded_joiner(&self, run: &Range<usize>) -> bool {
        let leads_in = matches!(
            self.roles.get(run.end),
            Some(Role::Task | Role::Occasion | Role::StartPhrase | Role::Files | Role::Given)
        );
        let classes = &self.classes[run.clone()];
        let is_introduced = classes.iter().any(|class| {
            class.is_chatty() || matches!(class, WordClass::Subordinator | WordClass::Preposition)
        });
        let is_giving = Wording::Giving.is_in(self.reading.typed(run));
        let is_lead_in = leads_in && (is_introduced || is_giving || classes.len() == 1);
        let follows_phrase = run.start > 0 && self.roles[run.start - 1] == Role::StartPhrase;
        !is_lead_in && !follows_phrase && !self.has_only_function_words(run)
    }

    /// Keeps the tokens with whichever neighbour they run into, or else by themselves.
    fn keep(&mut self, tokens: Range<usize>) {
        if self.follows_kept_word(tokens.start) {
            let end = tokens.end + usize::from(self.leads_into_kept_word(&tokens));
            let rest = self.runs().into_iter().find(|run| run.contains(&(end - 1)));
            self.append(tokens.start..rest.filter(|_| end > tokens.end).map_or(end, |run| run.end));
        } else if self.leads_into_kept_word(&tokens) {
            let rest = self.runs().into_iter().find(|run| run.start == tokens.end);
            let role = match self.roles[tokens.end] {
                Role::Given => Role::Step,
                role => role,
            };
            self.set(tokens.start..rest.map_or(tokens.end, |run| run.end), role);
        } else {
            let is_ban = self.classes[tokens.clone()].contains(&WordClass::Negation);
            self.set(tokens, if is_ban { Role::Ban } else { Role::Convention });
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
            if self.roles[run.start].is_chatter() && words.count() > 1 && !is_chatty {
                self.keep(order);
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
        for run in left_out {
            let is_lost = reading.tokens[run.clone()].iter().any(|token| {
                let is_literal = matches!(token.shape, Shape::Path | Shape::Flag | Shape::Url);
                (is_literal || token.in_code) && !kept.contains(&reading.text[token.span.clone()])
            });
            if is_lost {
                self.set(run, Role::Fact);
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
