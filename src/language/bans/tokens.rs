//! A sentence's chunks, each with the phrase of a ban's vocabulary that it belongs to.

use super::chunks::{self, Chunk, Pause, Shape};
use crate::format::Span;
use crate::language::phrases::guard::{Marker, Term, Verb};

/// No phrase has more chunks than this.
const LONGEST_PHRASE: usize = 12;

#[derive(Clone, Debug)]
pub struct Token {
    /// Without its quotes.
    pub span: Span,
    pub(super) shape: Shape,
    /// What the phrase that it is part of means.
    pub term: Option<Term>,
    /// Whether the token before is part of the same phrase.
    pub continues: bool,
}

impl Token {
    pub fn is(&self, marker: Marker) -> bool {
        self.term == Some(Term::Marker(marker))
    }

    pub fn is_any(&self, markers: &[Marker]) -> bool {
        matches!(self.term, Some(Term::Marker(marker)) if markers.contains(&marker))
    }

    pub fn verb(&self) -> Option<Verb> {
        match self.term {
            Some(Term::Verb(verb)) => Some(verb),
            _ => None,
        }
    }

    pub fn pause(&self) -> Option<Pause> {
        match self.shape {
            Shape::Pause(pause) => Some(pause),
            _ => None,
        }
    }

    pub fn is_quoted(&self) -> bool {
        self.shape == Shape::Quoted
    }

    /// Whether it is quoted, or has marks that no word has.
    pub fn is_spelt(&self) -> bool {
        matches!(self.shape, Shape::Symbols | Shape::Quoted) && self.term.is_none()
    }

    /// Whether it is a word that forbids, or that leaves the decision to the person.
    pub fn forbids(&self) -> bool {
        self.is_any(&[
            Marker::Not,
            Marker::Negation,
            Marker::Protect,
            Marker::OffLimits,
            Marker::AppendOnly,
            Marker::KeepOut,
            Marker::OutOf,
            Marker::OutOfGit,
            Marker::Reserved,
            Marker::InsteadOf,
            Marker::Ask,
        ])
    }
}

pub fn tokens(text: &str) -> Vec<Token> {
    let chunks = chunks::of(text);
    let mut tokens: Vec<Token> = Vec::with_capacity(chunks.len());
    while let Some(rest) = chunks.get(tokens.len()..).filter(|it| !it.is_empty()) {
        let (length, term) = phrase(text, rest).map_or((1, None), |(it, term)| (it, Some(term)));
        for (place, chunk) in rest[..length].iter().enumerate() {
            tokens.push(Token {
                span: chunk.span.clone(),
                shape: chunk.shape,
                term: term.filter(|it| *it != Term::Marker(Marker::Unknown)),
                continues: place > 0,
            });
        }
    }
    tokens
}

/// The phrase that starts at the first chunk and ends where one does, and how many it takes.
fn phrase(text: &str, chunks: &[Chunk]) -> Option<(usize, Term)> {
    let first = &chunks[0];
    let typed = &text[first.span.clone()];
    match first.shape {
        Shape::Pause(Pause::Item) => return Some((1, Term::Marker(Marker::Or))),
        // An abbreviation, such as "e.g" or "w/o".
        Shape::Symbols if !typed.contains('_') => {
            let term = Term::of(typed).filter(|it| matches!(it, Term::Marker(_)));
            return Some((1, term?));
        }
        _ => {}
    }
    let is_words = |chunk: &&Chunk| matches!(chunk.shape, Shape::Word | Shape::Sign);
    let last = chunks.iter().take(LONGEST_PHRASE).take_while(is_words);
    let (length, term) = Term::opening(&text[first.span.start..last.last()?.span.end])?;
    let end = first.span.start + length;
    if let Some(last) = chunks.iter().position(|chunk| chunk.span.end == end) {
        return Some((last + 1, term));
    }
    // "hand-edit" is a way to edit, and `eslint-disable` is no phrase.
    let rest = typed.get(length..)?.strip_prefix('-')?;
    let is_prefix = matches!(term, Term::Marker(Marker::Directly | Marker::Filler));
    let verb = Term::of(rest).filter(|it| is_prefix && matches!(it, Term::Verb(_)));
    Some((1, verb?))
}
