//! Splitting text into words, in languages with and without spaces.

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

use crate::format::Span;

/// A run of letters and digits. Unspaced Chinese or Japanese comes as one word up to the next break.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
    pub unspaced: bool,
}

/// Whether the character is Han or kana, which are written without spaces.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{30fa}' | '\u{30fc}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{2ffff}')
}

/// Whether the character is an accent that follows its letter, as in decomposed text.
pub fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}')
}

pub fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let mut rest = 0;
    std::iter::from_fn(move || {
        let start = rest + text[rest..].find(char::is_alphanumeric)?;
        let unspaced = text[start..].starts_with(is_unspaced);
        let goes_on = |c: char| {
            if is_unspaced(c) {
                unspaced
            } else {
                !unspaced && (c.is_alphanumeric() || is_accent(c))
            }
        };
        // Most words are ASCII throughout, and need no decoding.
        let plain = start
            + text[start..]
                .bytes()
                .take_while(u8::is_ascii_alphanumeric)
                .count();
        rest = text[plain..]
            .find(|c| !goes_on(c))
            .map_or(text.len(), |length| plain + length);
        Some(Word {
            text: &text[start..rest],
            span: start..rest,
            unspaced,
        })
    })
}

/// Each pair of neighbouring characters, or the text itself if it has only one.
pub fn bigrams(text: &str) -> impl Iterator<Item = &str> {
    let ends = text
        .char_indices()
        .map(|(start, _)| start)
        .skip(2)
        .chain([text.len()]);
    text.char_indices()
        .zip(ends)
        .map(|((start, _), end)| &text[start..end])
}

/// Whether a lower-case English word says nothing about the subject.
#[rustfmt::skip]
pub fn is_stop_word(word: &str) -> bool {
    matches!(word,
        "a" | "about" | "all" | "also" | "am" | "an" | "and" | "any" | "are" | "as" | "at" | "be" | "been" | "but" | "by"
        | "can" | "could" | "d" | "did" | "do" | "does" | "each" | "every" | "for" | "from" | "had" | "has" | "have" | "i"
        | "if" | "in" | "into" | "is" | "it" | "its" | "just" | "ll" | "m" | "me" | "my" | "of" | "on" | "or" | "our"
        | "please" | "re" | "s" | "should" | "so" | "some" | "t" | "than" | "that" | "the" | "their" | "them" | "then"
        | "there" | "these" | "they" | "this" | "those" | "to" | "us" | "ve" | "was" | "we" | "were" | "what" | "when"
        | "which" | "will" | "with" | "would" | "you" | "your")
}

/// The English stem of a lower-case word.
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// What a text is about: the stems of its content words, and bigrams where it has no spaces.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for word in words(text) {
        if word.unspaced {
            terms.extend(bigrams(word.text).map(str::to_owned));
        } else {
            let lower = word.text.to_lowercase();
            terms.extend((!is_stop_word(&lower)).then(|| stem(&lower)));
        }
    }
    terms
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
    use super::*;

    #[test]
    fn terms_are_stems_and_bigrams() {
        assert_eq!(
            terms("Drawing the charts：用Python畫一張圖"),
            ["draw", "chart", "用", "python", "畫一", "一張", "張圖"]
        );
    }

    #[test]
    fn a_decomposed_accent_stays_in_its_word() {
        let found: Vec<_> = words("re\u{301}sume\u{301} \u{301}x")
            .map(|word| word.text)
            .collect();
        assert_eq!(found, ["re\u{301}sume\u{301}", "x"]);
    }
}
