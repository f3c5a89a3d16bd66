//! Whether a text negates or forbids something.
//!
//! A ban is an order not to: "never", "nunca", "切勿". Every ban is a negation, and so are "no",
//! "isn't" and "without". A turn of phrase, such as "never mind" or "要不要", is neither.

use super::clauses::sentence_before;
use super::lexicon::{Concept, LEXICON};
use super::phrases::{Negating, Phrases};
use super::reading::Reading;
use crate::format::Span;

/// The concepts of the lexicon that negate what they stand with.
const NEGATING: &[Concept] = &[Concept::Not, Concept::Needless, Concept::Without];
/// How far a turn of phrase reaches beyond a ban's own words, in bytes.
const IDIOM_REACH: usize = 24;

/// The words of a ban.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ban {
    pub span: Span,
    /// Whether what is forbidden comes after the words. Otherwise it may stand on either side.
    pub leads: bool,
}

/// The words that forbid something, in order.
pub fn bans(text: &str) -> impl Iterator<Item = Ban> {
    Negating::find_any(text)
        .filter(|(span, list)| *list != Negating::Report && !is_in_idiom(text, span))
        .map(|(span, list)| Ban {
            span,
            leads: list == Negating::Leading,
        })
}

/// Whether the text forbids something.
pub fn has_ban(text: &str) -> bool {
    bans(text).next().is_some()
}

/// Where the negations of a sentence or a prompt stand, in order. Of a longer text, only the start
/// is read, as in any [`Reading`].
pub fn negations(text: &str) -> Vec<Span> {
    negations_in(&Reading::of(text, LEXICON))
}

/// The same for a text that has been read already.
pub fn negations_in(reading: &Reading<'_>) -> Vec<Span> {
    let listed = Negating::find_any(reading.text).map(|(span, _)| span);
    let mut spans: Vec<_> = listed
        .filter(|span| !reading.at(reading.token_at(span.start)).has(Concept::Idiom))
        .collect();
    for mark in &reading.marks {
        if mark.concepts.has_any(NEGATING) {
            spans.push(reading.span(&mark.tokens));
        }
    }
    spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
    spans.dedup_by(|next, kept| next.start < kept.end);
    spans
}

/// Whether the text holds a negation.
pub fn has_negation(text: &str) -> bool {
    !negations(text).is_empty()
}

/// Whether the text's first words are a negation.
pub fn starts_with_negation(text: &str) -> bool {
    let spans = negations(text);
    spans
        .first()
        .is_some_and(|span| !text[..span.start].contains(char::is_alphanumeric))
}

/// Whether a negation comes before the offset, in the same sentence.
pub fn is_negated(text: &str, offset: usize) -> bool {
    has_negation(sentence_before(text, offset))
}

fn is_in_idiom(text: &str, span: &Span) -> bool {
    let start = text.floor_char_boundary(span.start.saturating_sub(IDIOM_REACH));
    let end = text.floor_char_boundary(span.end + IDIOM_REACH);
    let reading = Reading::of(&text[start..end], LEXICON);
    let token = reading.token_at(span.start - start);
    reading.at(token).has(Concept::Idiom)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bans_are_negations_and_turns_of_phrase_are_neither() {
        for (text, is_ban, is_negation) in [
            ("**Never** edit data/", true, true),
            ("Nunca edites data/", true, true),
            ("請勿修改 data/", true, true),
            ("data/ is off-limits", true, true),
            ("никогда не меняй data/", true, true),
            ("it is not fast", false, true),
            ("it doesn’t load", false, true),
            ("plot it without a legend", false, true),
            ("never mind", false, false),
            ("要不要加测试", false, false),
            ("特别是 notes", false, false),
        ] {
            assert_eq!(
                (has_ban(text), has_negation(text)),
                (is_ban, is_negation),
                "{text}"
            );
        }
    }

    #[test]
    fn a_negation_reaches_to_the_end_of_its_sentence() {
        let text = "It isn't read-only. It is safe.";
        assert!(is_negated(text, 9) && !is_negated(text, 26));
    }
}
