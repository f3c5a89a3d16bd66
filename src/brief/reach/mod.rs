//! How far the work of a text reaches: what a subagent needs for it, and whether a skill sends.

mod needs;
mod sending;
#[cfg(test)]
mod tests;

pub use needs::{Needs, Work, is_ruled_out};
pub use sending::{banned_commands, names_a_version, sends};

use super::outline::Clauses;
use crate::format::Span;
use crate::language::negation;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Need;
use crate::language::roles::Role;
use crate::language::words::{is_sign, words};
use crate::language::writing::Tongue;

/// A line of a clause.
#[derive(Clone, Copy)]
struct Line<'a> {
    clauses: &'a Clauses,
    role: Role,
    text: &'a str,
    start: usize,
}

/// The lines of the clauses with these roles. A text that wasn't cut up counts as steps.
fn lines<'a>(clauses: &'a Clauses, roles: &[Role]) -> Vec<Line<'a>> {
    let is_uncut = clauses.list.len() == 1 && clauses.list[0].role == Role::Fact;
    let mut lines = Vec::new();
    for clause in &clauses.list {
        let role = if is_uncut { Role::Step } else { clause.role };
        if !roles.contains(&role) {
            continue;
        }
        let mut start = clause.span.start;
        for text in clauses.text[clause.span.clone()].split_inclusive('\n') {
            lines.push(Line {
                clauses,
                role,
                text,
                start,
            });
            start += text.len();
        }
    }
    lines
}

impl<'a> Line<'a> {
    /// The code that starts in the line, with its offset there and without backticks.
    fn code(self) -> impl Iterator<Item = (usize, &'a str)> {
        let all = &self.clauses.code;
        let first = all.partition_point(|span| span.start < self.start);
        let own = all[first..]
            .iter()
            .take_while(move |span| span.start < self.start + self.text.len());
        own.map(move |span| {
            let code = self.clauses.text[span.clone()].trim_matches('`');
            (span.start - self.start, code)
        })
    }

    fn is_code(self, offset: usize) -> bool {
        let all = &self.clauses.code;
        let at = self.start + offset;
        let next = all.partition_point(|span| span.end <= at);
        all.get(next).is_some_and(|span| span.contains(&at))
    }

    fn is_negated(self, offset: usize) -> bool {
        let comes_last = matches!(self.clauses.tongue, Tongue::Japanese | Tongue::Korean);
        negation::is_negated(self.text, offset)
            || (comes_last && negation::has_negation(&self.text[offset..]))
    }

    /// Whether one of the phrases stands in the line without a negation.
    fn affirms(self, phrases: impl Phrases) -> bool {
        let mut found = phrases.find(self.text);
        found.any(|span| !self.is_negated(span.start))
    }

    /// Whether the line gives one of the `verbs` as an order, outside any of the `decoys`.
    fn orders<P: Phrases>(self, verbs: P, decoys: P) -> bool {
        let decoys: Vec<Span> = decoys.find(self.text).collect();
        verbs.find(self.text).any(|verb| {
            let overlaps = |decoy: &Span| decoy.start < verb.end && verb.start < decoy.end;
            self.starts_order(verb.start)
                && !decoys.iter().any(overlaps)
                && !self.is_code(verb.start)
                && !self.is_negated(verb.start)
                && !self.is_asked_about(verb.start)
        })
    }

    /// Whether it follows a "whether", also one that the tagger put in the clause before.
    fn is_asked_about(self, offset: usize) -> bool {
        let before = &self.clauses.text[..self.start + offset];
        let piece = before
            .rsplit([',', ';', '.', '\n', '，', '；', '。', '：', ':'])
            .next();
        let piece = piece.unwrap_or_default();
        piece.contains(is_sign) && Need::Whether.is_in(piece)
    }

    /// Where words have spaces, only their place tells "fix it" from "suggest a fix".
    fn starts_order(self, offset: usize) -> bool {
        let before = self.text[..offset].trim_end();
        let piece = before.rsplit([',', ';', ':', '.', ')']).next();
        let last = words(piece.unwrap_or_default()).last();
        self.text[offset..].starts_with(is_sign)
            || last.is_none_or(|word| word.unspaced)
            || Need::BeforeOrder.ends(piece.unwrap_or_default())
    }
}
