//! Finding set phrases in prose.

use crate::check::report::MOST_PLACES;
use crate::format::Span;

/// How far a sentence is followed from a phrase.
pub(super) const SENTENCE_BYTES: usize = 200;

/// Where each of the lower-case phrases stands as whole words, in any letter case.
pub(super) fn find(text: &str, phrases: &[&str]) -> impl Iterator<Item = Span> {
    let lower = text.to_ascii_lowercase();
    let is_whole = |span: &Span| {
        let is_letter = |c: char| c.is_ascii_alphanumeric();
        !lower[..span.start].ends_with(is_letter) && !lower[span.end..].starts_with(is_letter)
    };
    let spans = phrases.iter().flat_map(|phrase| {
        memchr::memmem::find_iter(lower.as_bytes(), phrase)
            .take(MOST_PLACES)
            .map(|at| at..at + phrase.len())
    });
    let mut spans: Vec<_> = spans.filter(is_whole).collect();
    spans.sort_by_key(|span| span.start);
    spans.into_iter()
}

/// The part of its sentence that comes before a phrase, in lower case.
pub(super) fn lead_in(text: &str, span: &Span) -> String {
    text[text.floor_char_boundary(span.start.saturating_sub(SENTENCE_BYTES))..span.start]
        .rsplit(['.', '\n', '。', ';'])
        .next()
        .unwrap_or_default()
        .to_lowercase()
}

pub(super) fn is_negated(text: &str, span: &Span) -> bool {
    let before = lead_in(text, span);
    ["not ", "n't ", "no ", "never ", "without "]
        .iter()
        .any(|word| before.contains(word))
}
