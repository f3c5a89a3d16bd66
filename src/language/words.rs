//! Splitting text into words and terms, in languages with and without spaces.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

use super::fold::folded;
use super::letters::word_start;
pub use super::letters::{
    first_letter_length, is_familiar, is_hangul, is_mark, is_sign, is_unspaced,
};
use crate::format::Span;

static STOP_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("stop_words.txt").lines();
    let entries = lines.filter(|line| !line.starts_with('#'));
    entries.flat_map(str::split_whitespace).collect()
});

/// A run of letters and digits. Chinese or Japanese comes as one word up to the next break.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
    pub unspaced: bool,
}

/// The words of a text, in order.
pub fn words(text: &str) -> impl Iterator<Item = Word<'_>> + Clone {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = word_start(text, end)?;
        let rest = &text[start..];
        let unspaced = rest.starts_with(is_unspaced);
        let goes_on = |c: char| {
            if is_unspaced(c) {
                unspaced
            } else {
                (!unspaced && c.is_alphanumeric()) || is_mark(c)
            }
        };
        // Most words are ASCII throughout, and need no decoding.
        let ascii = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let length = rest[ascii..].find(|c| !goes_on(c));
        end = length.map_or(text.len(), |length| start + ascii + length);
        Some(Word {
            text: &text[start..end],
            span: start..end,
            unspaced,
        })
    })
}

/// Where each pair of neighbouring letters stands, or the one letter if there is no pair.
fn bigrams(text: &str) -> impl Iterator<Item = Span> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let middle = start + first_letter_length(&text[start..]);
        if middle == start || (middle == text.len() && start > 0) {
            return None;
        }
        let pair = start..middle + first_letter_length(&text[middle..]);
        start = middle;
        Some(pair)
    })
}

/// Whether a folded word says nothing about the subject.
pub fn is_stop_word(word: &str) -> bool {
    STOP_WORDS.contains(word)
}

/// The English stem of a folded word.
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// Where the pieces stand that [`term`] takes: words, and bigrams where the text has no spaces.
pub fn term_spans(text: &str) -> Vec<Span> {
    /// About what English has, to size the list.
    const BYTES_PER_WORD: usize = 6;
    let mut spans = Vec::with_capacity(text.len() / BYTES_PER_WORD);
    for word in words(text) {
        let start = word.span.start;
        if word.unspaced {
            spans.extend(bigrams(word.text).map(|pair| start + pair.start..start + pair.end));
        } else {
            spans.push(word.span);
        }
    }
    spans
}

/// The term for a word or bigram as typed. A stop word has none.
pub fn term(word: &str) -> Option<String> {
    let word = folded(word);
    if is_stop_word(&word) {
        None
    } else if word.starts_with(is_unspaced) {
        Some(word)
    } else {
        Some(stem(&word))
    }
}

/// What a text is about: the folded stems of its content words, and bigrams where it has no spaces.
pub fn terms(text: &str) -> Vec<String> {
    let spans = term_spans(text).into_iter();
    spans.filter_map(|span| term(&text[span])).collect()
}

/// A measure of how many of their terms this text and another share, from 0 to 1.
pub fn overlap_with(text: &str) -> impl Fn(&str) -> f32 + use<> {
    let own = FxHashSet::from_iter(terms(text));
    move |other| {
        let other = FxHashSet::from_iter(terms(other));
        2.0 * own.intersection(&other).count() as f32 / (own.len() + other.len()).max(1) as f32
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use unicode_normalization::UnicodeNormalization;

    use super::*;

    #[test]
    fn terms_are_folded_stems_and_bigrams() {
        assert_eq!(
            terms("Drawing the charts：用Python畫一張圖"),
            ["draw", "chart", "用", "python", "画一", "一张", "张图"]
        );
    }

    #[test]
    fn a_mark_of_any_script_stays_in_its_word() {
        let found: Vec<_> = words("re\u{301}sume\u{301} \u{301}x परीक्षण ไม่ใช่ テ\u{3099}ータ")
            .map(|word| word.text)
            .collect();
        assert_eq!(
            found,
            [
                "re\u{301}sume\u{301}",
                "x",
                "परीक्षण",
                "ไม่ใช่",
                "テ\u{3099}ータ"
            ]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_decomposed_text_has_the_same_terms(text in "[aéãÜйệデプロ배포한圖 ,]{0,16}") {
            prop_assert_eq!(terms(&text.nfd().collect::<String>()), terms(&text));
        }
    }
}
