//! Whether a text negates or forbids something.
//!
//! A ban is an order not to: "never", "nunca", "切勿". Every ban is a negation, and so are "no",
//! "isn't" and "without". A turn of phrase, such as "never mind" or "要不要", is neither.

use super::clauses::sentence_before;
use super::lexicon::{self, Concept};
use super::phrases::{Index, Negating, Phrases};
use crate::format::Span;

const IDIOM: usize = Negating::Idiom as usize;

/// The lists of [`Negating`], and after them one of the lexicon's negations.
static INDEX: Index<'static> =
    Index::new(include_bytes!(concat!(env!("OUT_DIR"), "/negations.bin")));

/// The words of a ban.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ban {
    pub span: Span,
    /// Whether what is forbidden comes after the words. Otherwise it may stand on either side.
    pub leads: bool,
}

/// The words that forbid something, in order.
pub fn bans(text: &str) -> impl Iterator<Item = Ban> {
    let leading = 1 << Negating::Leading.number();
    let anywhere = 1 << Negating::Anywhere.number();
    find(text, leading | anywhere).map(move |(span, lists)| Ban {
        span,
        leads: lists & anywhere == 0,
    })
}

/// Whether the text forbids something.
pub fn has_ban(text: &str) -> bool {
    bans(text).next().is_some()
}

/// Where the negations stand, in order.
pub fn negations(text: &str) -> Vec<Span> {
    find(text, u64::MAX).map(|(span, _)| span).collect()
}

/// Whether the text holds a negation.
pub fn has_negation(text: &str) -> bool {
    find(text, u64::MAX).next().is_some()
}

/// Whether the text's first words are a negation.
pub fn starts_with_negation(text: &str) -> bool {
    let first = find(text, u64::MAX).next();
    first.is_some_and(|(span, _)| !text[..span.start].contains(char::is_alphanumeric))
}

/// Whether a negation comes before the offset, in the same sentence.
pub fn is_negated(text: &str, offset: usize) -> bool {
    has_negation(sentence_before(text, offset))
}

/// The phrases of the bans and of the plain "not", as their files have them.
pub(super) fn phrases() -> impl Iterator<Item = String> {
    let bans = [Negating::Leading, Negating::Anywhere].map(Negating::phrases);
    bans.into_iter()
        .flatten()
        .chain(lexicon::grammar_phrases(&[Concept::Not]))
}

/// The phrases of these lists, each with its lists, outside turns of phrase, flags and paths.
fn find(text: &str, lists: u64) -> impl Iterator<Item = (Span, u64)> {
    let idiom = 1 << IDIOM;
    let is_in_name = |before: &str| before.ends_with("--") || before.ends_with('/');
    INDEX
        .find(text, lists | idiom)
        .filter(move |found| found.lists & idiom == 0 && !is_in_name(&text[..found.span.start]))
        .map(|found| (found.span, found.lists))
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
            ("pass --no-verify", false, false),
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
