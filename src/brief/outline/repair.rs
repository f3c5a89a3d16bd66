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
use crate::language::roles::{self, Role, Tagged};

/// The mean lead from which the tagger is believed about chatter that has no telling word.
const SURE_LEAD: f32 = 1.0;

/// A role for each token, which the repairs below change.
struct Labels<'a> {
    reading: &'a Reading<'a>,
    classes: Vec<WordClass>,
    chatter_leads: &'a [f32],
    roles: Vec<Role>,
    /// Whether a clause starts at the token, even if the role goes on.
    starts: Vec<bool>,
}

pub fn clauses(reading: &Reading<'_>, tagged: &Tagged) -> Vec<Clause> {
    let mut labels = Labels {
        reading,
        classes: word_classes(reading),
        chatter_leads: &tagged.chatter_leads,
        roles: Vec::new(),
        starts: Vec::new(),
    };
    for stretch in &tagged.stretches {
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

    /// Looks at each part of some chatter, from one mark of punctuation to the next.
    fn keep_around_evidence(&mut self, run: Range<usize>) {
        let mut start = run.start;
        while start < run.end {
            let pause = (start..run.end).find(|token| self.is_break(*token));
            let part = start..pause.map_or(run.end, |token| token + 1);
            start = part.end;
            let first_sign = part.clone().find(|token| self.classes[*token].is_chatty());
            if self.is_instruction(&part, &run) {
                self.keep(part);
            } else if let Some(first_sign) = first_sign
                && self.follows_kept_word(part.start)
                && !self.has_only_function_words(&(part.start..first_sign))
            {
                self.append(part.start..first_sign);
            }
        }
    }

    /// Whether a part of what the tagger took for chatter shows too little of being that.
    fn is_instruction(&self, part: &Range<usize>, run: &Range<usize>) -> bool {
        if self.has_only_function_words(part) {
            return false;
        }
        let signs = self.signs_of_chatter(part);
        let is_whole = !self.follows_kept_word(part.start) && !self.leads_into_kept_word(part);
        let is_preamble = self.roles[..part.start]
            .iter()
            .all(|role| role.is_left_out())
            && self.roles[part.end..].contains(&Role::Task);
        let is_apart = is_preamble || matches!(self.reading.word(part.end - 1), ")" | "）");
        match signs {
            0 if self.is_an_order(part) => true,
            0 if !is_whole => {
                !self.leads_into_kept_word(part) || self.follows_kept_word(part.start)
            }
            0 => !is_apart && self.signs_of_chatter(run) == 0 && self.is_doubtful(part),
            _ => {
                is_whole
                    && self.is_an_order(part)
                    && !self.classes[part.clone()].contains(&WordClass::Saying)
                    && (signs == 1 || !self.is_first_person(part))
            }
        }
    }

    /// How much in the words shows talk about Claude, retyping or oneself. Two is enough.
    fn signs_of_chatter(&self, tokens: &Range<usize>) -> usize {
        let classes = &self.classes[tokens.clone()];
        let weights = [
            (WordClass::Me, 1),
            (WordClass::Claude, 1),
            (WordClass::Again, 1),
            (WordClass::Saying, 2),
            (WordClass::Feeling, 1),
        ];
        let present = weights.iter().filter(|(class, _)| classes.contains(class));
        present.map(|(_, weight)| weight).sum()
    }

    fn is_first_person(&self, tokens: &Range<usize>) -> bool {
        self.classes[tokens.clone()].contains(&WordClass::Me)
    }

    fn is_doubtful(&self, tokens: &Range<usize>) -> bool {
        let leads = &self.chatter_leads[tokens.clone()];
        leads.iter().sum::<f32>() < SURE_LEAD * leads.len() as f32
    }

    fn is_an_order(&self, tokens: &Range<usize>) -> bool {
        let is_weighty =
            |class: &&WordClass| !class.is_function_word() && **class != WordClass::Again;
        let mut classes = self.classes[tokens.clone()].iter();
        let first = classes.find(is_weighty);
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
