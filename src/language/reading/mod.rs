//! A text as the classifier reads it: tokens, and the phrases among them that the lexicon knows.

mod scan;

use std::ops::Range;

use super::lexicon::{Concept, Concepts, Lexicon};
use crate::format::Span;

/// How much of a text is read. What a text is shows long before this, and the work stays bounded.
pub const MOST_BYTES: usize = 16 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Word,
    /// One Chinese, Japanese or Korean character.
    Sign,
    Number,
    Path,
    Flag,
    Url,
    /// A name from code, such as `user_id` or `console.log`.
    Identifier,
    /// What ends a clause.
    Comma,
    /// What ends a sentence or a line.
    Stop,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub span: Span,
    folded: Span,
    pub shape: Shape,
    /// Whether it stands between backticks.
    pub in_code: bool,
}

impl Token {
    pub fn is_break(&self) -> bool {
        matches!(self.shape, Shape::Comma | Shape::Stop)
    }
}

/// A phrase of the lexicon, where it stands in the text.
#[derive(Clone, Debug)]
pub struct Mark {
    pub tokens: Range<usize>,
    pub concepts: Concepts,
}

#[derive(Debug)]
pub struct Reading<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// In order of their start. Topics aside, a phrase hides the others of its layer that it
    /// overlaps.
    pub marks: Vec<Mark>,
    pub lexicon: Lexicon<'a>,
    /// For each token, the concepts of all the marks that cover it.
    covering: Vec<Concepts>,
    folded: String,
    verb_final: bool,
}

impl<'a> Reading<'a> {
    pub fn of(text: &'a str, lexicon: Lexicon<'a>) -> Self {
        let text = &text[..text.floor_char_boundary(MOST_BYTES)];
        let (tokens, folded) = scan::scan(text, lexicon);
        let covering = vec![Concepts::NONE; tokens.len()];
        let verb_final = text.contains(|c| matches!(c, 'ぁ'..='ヺ' | '가'..='힣'));
        let mut reading = Self {
            text,
            tokens,
            marks: Vec::new(),
            lexicon,
            covering,
            folded,
            verb_final,
        };
        reading.marks = lexicon.marks(&reading);
        for mark in &reading.marks {
            for concepts in &mut reading.covering[mark.tokens.clone()] {
                *concepts = concepts.union(mark.concepts);
            }
        }
        reading
    }

    /// The token's folded spelling.
    pub fn word(&self, index: usize) -> &str {
        &self.folded[self.tokens[index].folded.clone()]
    }

    pub fn span(&self, tokens: &Range<usize>) -> Span {
        self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end
    }

    /// The token that holds the byte at the offset, or else the next one, if any.
    pub fn token_at(&self, offset: usize) -> usize {
        self.tokens
            .partition_point(|token| token.span.end <= offset)
    }

    /// The tokens that the span touches.
    pub fn tokens_in(&self, span: &Span) -> Range<usize> {
        let end = self
            .tokens
            .partition_point(|token| token.span.start < span.end);
        self.token_at(span.start)..end
    }

    /// The text of one or more tokens, as typed.
    pub fn typed(&self, tokens: &Range<usize>) -> &'a str {
        &self.text[self.span(tokens)]
    }

    /// What stands between the token and the one before it.
    pub fn gap_before(&self, index: usize) -> &'a str {
        let previous = self.tokens[..index].last();
        let start = previous.map_or(0, |token| token.span.end);
        let end = self
            .tokens
            .get(index)
            .map_or(self.text.len(), |token| token.span.start);
        &self.text[start..end]
    }

    /// The concepts of the token, or none if there is no such token.
    pub fn at(&self, index: usize) -> Concepts {
        self.covering.get(index).copied().unwrap_or(Concepts::NONE)
    }

    pub fn find(&self, concept: Concept) -> impl Iterator<Item = &Mark> {
        self.marks
            .iter()
            .filter(move |mark| mark.concepts.has(concept))
    }

    pub fn has(&self, concept: Concept) -> bool {
        self.find(concept).next().is_some()
    }

    /// Whether the text is Japanese or Korean, where the verb and its negation come last.
    pub fn is_verb_final(&self) -> bool {
        self.verb_final
    }
}
