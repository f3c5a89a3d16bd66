//! Cutting a text into sentences and clauses at its punctuation.

pub use super::letters::is_pause;
use super::phrases::{Joint, Phrases};
use crate::format::Span;

/// How far a sentence is followed from a place in it, in bytes.
pub const SENTENCE_REACH: usize = 200;
/// Room for the longest abbreviation and the character before it, in bytes.
const ABBREVIATION_REACH: usize = 8;

/// The sentences and lines, each with its closing mark. Together they are the whole text.
pub fn sentences(text: &str) -> impl Iterator<Item = Span> {
    cut(text, ends_sentence)
}

/// The same, cut also at commas, colons, semicolons and dashes, but not inside a path or a URL.
pub fn clauses(text: &str) -> impl Iterator<Item = Span> {
    cut(text, ends_clause)
}

/// The part of its sentence that comes before the offset, back to a semicolon at most.
pub fn sentence_before(text: &str, offset: usize) -> &str {
    let start = text.floor_char_boundary(offset.saturating_sub(SENTENCE_REACH));
    let near = &text[start..offset];
    let mut marks = near.char_indices().rev();
    let stop = marks.find(|&(at, c)| matches!(c, ';' | '；') || ends_sentence(near, at, c));
    stop.map_or(near, |(at, c)| &near[at + c.len_utf8()..])
}

fn cut(text: &str, is_end: fn(&str, usize, char) -> bool) -> impl Iterator<Item = Span> {
    let mut start = 0;
    std::iter::from_fn(move || {
        if start == text.len() {
            return None;
        }
        let mut marks = text[start..].char_indices();
        let last = marks.find(|&(at, c)| !c.is_ascii_alphanumeric() && is_end(text, start + at, c));
        let end = last.map_or(text.len(), |(at, c)| start + at + c.len_utf8());
        Some(std::mem::replace(&mut start, end)..end)
    })
}

/// Whether the character `c`, which stands at the offset, ends a sentence or a line.
pub fn ends_sentence(text: &str, offset: usize, c: char) -> bool {
    match c {
        '\n' | '。' | '！' | '？' => true,
        '!' | '?' => is_before_space(text, offset),
        '.' => is_before_space(text, offset) && !ends_in_abbreviation(&text[..offset]),
        _ => false,
    }
}

fn ends_clause(text: &str, offset: usize, c: char) -> bool {
    match c {
        '，' | '：' | '；' | '—' => true,
        ',' | ':' | ';' => is_before_space(text, offset),
        _ => ends_sentence(text, offset, c),
    }
}

/// Whether white space follows the ASCII character at the offset.
fn is_before_space(text: &str, offset: usize) -> bool {
    text[offset + 1..].starts_with(char::is_whitespace)
}

fn ends_in_abbreviation(text: &str) -> bool {
    let start = text.floor_char_boundary(text.len().saturating_sub(ABBREVIATION_REACH));
    Joint::Abbreviation.ends(&text[start..])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_mark_inside_a_name_or_an_abbreviation_ends_nothing() {
        let text = "Fix a.ts, e.g. by http://x.y/{a,b}. 好。ok";
        let found: Vec<_> = sentences(text).map(|span| &text[span]).collect();
        assert_eq!(
            found,
            ["Fix a.ts, e.g. by http://x.y/{a,b}.", " 好。", "ok"]
        );
        assert_eq!(clauses(text).count(), 4);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_clauses_are_the_whole_text(text in "(e\\.g|[a畫。；;.,—! \n]){0,20}") {
            let joined: String = clauses(&text).map(|span| &text[span]).collect();
            prop_assert_eq!(joined, text);
        }
    }
}
