//! A role for each token, and the ways to change them.

use std::ops::Range;

use crate::format::Span;
use crate::language::reading::Reading;
use crate::language::roles::classes::{WordClass, word_classes};
use crate::language::roles::{Role, Tagged};

pub struct Labels<'a> {
    pub reading: &'a Reading<'a>,
    pub classes: Vec<WordClass>,
    pub chatter_leads: &'a [f32],
    pub roles: Vec<Role>,
    /// Whether a clause starts at the token, even if the role goes on.
    pub starts: Vec<bool>,
}

impl<'a> Labels<'a> {
    pub fn of(reading: &'a Reading<'a>, tagged: &'a Tagged) -> Self {
        let mut roles = Vec::new();
        let mut starts = Vec::new();
        for stretch in &tagged.stretches {
            for token in stretch.tokens.clone() {
                roles.push(stretch.role);
                starts.push(token == stretch.tokens.start);
            }
        }
        Self {
            reading,
            classes: word_classes(reading),
            chatter_leads: &tagged.chatter_leads,
            roles,
            starts,
        }
    }

    /// The run cut after each mark of punctuation.
    pub fn parts(&self, run: Range<usize>) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        let mut start = run.start;
        for token in run.clone() {
            if self.is_break(token) || token + 1 == run.end {
                parts.push(start..token + 1);
                start = token + 1;
            }
        }
        parts
    }

    /// The end of the clause that the token is in.
    pub fn end_of_run(&self, token: usize) -> usize {
        let goes_on = |next: &usize| !self.starts[*next] && self.roles[*next] == self.roles[token];
        let rest = (token + 1..self.roles.len()).take_while(goes_on);
        token + 1 + rest.count()
    }

    /// Keeps the tokens with whichever neighbours they run into, or else by themselves.
    pub fn keep(&mut self, tokens: Range<usize>) {
        let runs_into_next = self.leads_into_kept_word(&tokens);
        let end = if runs_into_next {
            self.end_of_run(tokens.end)
        } else {
            tokens.end
        };
        if self.follows_kept_word(tokens.start) {
            self.append(tokens.start..end);
        } else if runs_into_next {
            let role = match self.roles[tokens.end] {
                Role::Given => Role::Step,
                role => role,
            };
            self.set(tokens.start..end, role);
        } else {
            let is_ban = self.classes[tokens.clone()].contains(&WordClass::Negation);
            let role = match self.classes[tokens.start] {
                _ if is_ban => Role::Ban,
                WordClass::Claude => Role::Reason,
                _ => Role::Convention,
            };
            self.set(tokens, role);
        }
    }

    pub fn runs(&self) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        let mut start = 0;
        while start < self.roles.len() {
            let end = self.end_of_run(start);
            runs.push(start..end);
            start = end;
        }
        runs
    }

    /// Makes the tokens a clause of their own.
    pub fn set(&mut self, tokens: Range<usize>, role: Role) {
        for token in tokens.clone() {
            self.roles[token] = role;
            self.starts[token] = token == tokens.start;
        }
    }

    /// Makes the tokens the end of the clause before them.
    pub fn append(&mut self, tokens: Range<usize>) {
        for token in tokens.filter(|token| *token > 0) {
            self.roles[token] = self.roles[token - 1];
            self.starts[token] = false;
        }
    }

    /// Makes the tokens the start of the clause after them.
    pub fn prepend(&mut self, tokens: Range<usize>) {
        self.set(tokens.start..tokens.end + 1, self.roles[tokens.end]);
    }

    pub fn is_break(&self, token: usize) -> bool {
        self.reading.tokens[token].is_break()
    }

    /// Whether a kept word comes right before the token, with no punctuation between.
    pub fn follows_kept_word(&self, token: usize) -> bool {
        token > 0 && !self.is_break(token - 1) && !self.roles[token - 1].is_left_out()
    }

    /// Whether a kept word comes right after these tokens, with no punctuation between.
    pub fn leads_into_kept_word(&self, tokens: &Range<usize>) -> bool {
        let next = self.roles.get(tokens.end);
        !self.is_break(tokens.end - 1) && next.is_some_and(|role| !role.is_left_out())
    }

    pub fn tokens_in(&self, span: &Span) -> Range<usize> {
        let tokens = &self.reading.tokens;
        tokens.partition_point(|it| it.span.end <= span.start)
            ..tokens.partition_point(|it| it.span.start < span.end)
    }
}
