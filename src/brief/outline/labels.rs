//! A role for each token, and the ways to change them.

use std::ops::Range;

use crate::language::reading::Reading;
use crate::language::roles::{Role, Tagged};

pub struct Labels<'a> {
    pub reading: &'a Reading<'a>,
    pub tagged: &'a Tagged,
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
            tagged,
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

    /// The mean chance that the words among the tokens have one of the wanted roles.
    pub fn chance(&self, tokens: &Range<usize>, is_wanted: impl Fn(Role) -> bool) -> f32 {
        let ends_in_mark = tokens.len() > 1 && self.is_break(tokens.end - 1);
        let words = tokens.start..tokens.end - usize::from(ends_in_mark);
        let chances = words.clone().map(|it| self.tagged.chance(it, &is_wanted));
        chances.sum::<f32>() / words.len() as f32
    }

    /// The likeliest of the wanted roles.
    pub fn likeliest(&self, tokens: &Range<usize>, is_wanted: impl Fn(Role) -> bool) -> Role {
        let chance = |role: &Role| self.chance(tokens, |it| it == *role);
        let wanted = Role::ALL.into_iter().filter(|role| is_wanted(*role));
        let likeliest = wanted.max_by(|a, b| chance(a).total_cmp(&chance(b)));
        likeliest.unwrap_or(Role::Convention)
    }

    /// Keeps the tokens with whichever neighbours they run into, or else in their likeliest role.
    pub fn keep(&mut self, tokens: Range<usize>) {
        let mut end = tokens.end;
        let mut role = self.likeliest(&tokens, |role| !role.is_left_out());
        if self.leads_into_kept_word(&tokens) {
            role = self.roles[end];
            end = self.end_of_run(end);
        }
        if self.follows_kept_word(tokens.start) {
            self.append(tokens.start..end);
        } else {
            self.set(tokens.start..end, role);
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
}
