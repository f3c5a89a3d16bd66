//! Turning text into numbered terms, each weighted by how much it says.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::language::fold::folded;
use crate::language::vocabulary::{Meaning, Vocabulary};
use crate::language::{background, words};

/// Only this much of a long paste is compared.
const COMPARED_BYTES: usize = 2_000;
/// Longer words meet by their beginnings, which stems the languages that have no stemmer here.
const STEM_CHARS: usize = 7;
/// Korean adds its particles to the word.
const HANGUL_STEM_CHARS: usize = 2;
/// A lone Chinese character says less than a pair.
const CHARACTER_WEIGHT: f32 = 0.6;
const SYNONYM_WEIGHT: f32 = 0.45;
/// The term that all negations share. No word is spelt like it.
const NEGATION: &str = "!";
const NEGATION_WEIGHT: f32 = 0.2;

pub type Term = u32;

#[derive(Default)]
pub struct Terms {
    vocabulary: Vocabulary,
    /// Each term with how much it says in general.
    weights: IndexMap<String, f32, FxBuildHasher>,
    /// Stemming is slow, and words recur.
    seen: FxHashMap<String, Option<Term>>,
}

impl Terms {
    /// The distinct terms of a text, in order of their numbers. Chatter has none.
    pub fn of(&mut self, text: &str) -> Vec<Term> {
        let text = folded(&text[..text.floor_char_boundary(COMPARED_BYTES)]);
        let mut terms = Vec::new();
        for word in words::words(&text) {
            if word.unspaced {
                self.push_unspaced(word.text, &mut terms);
            } else if let Some(known) = self.seen.get(word.text) {
                terms.extend(known);
            } else {
                let term = self.of_word(word.text);
                self.seen.insert(word.text.to_owned(), term);
                terms.extend(term);
            }
        }
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    pub fn weight(&self, term: Term) -> f32 {
        self.weights[term as usize]
    }

    pub fn is_negation(&self, term: Term) -> bool {
        self.spelling(term) == NEGATION
    }

    pub fn is_number(&self, term: Term) -> bool {
        self.spelling(term)
            .starts_with(|c: char| c.is_ascii_digit())
    }

    fn spelling(&self, term: Term) -> &str {
        let entry = self.weights.get_index(term as usize);
        entry.map_or("", |(spelling, _)| spelling)
    }

    pub fn count(&self) -> usize {
        self.weights.len()
    }

    fn of_word(&mut self, word: &str) -> Option<Term> {
        let stem = words::stem(word);
        if let Some(meaning) = self.vocabulary.get(word, &stem) {
            return self.of_meaning(meaning);
        }
        let length = if word.contains(|c: char| c.is_ascii_digit()) {
            usize::MAX
        } else if word.starts_with(words::is_hangul) {
            HANGUL_STEM_CHARS
        } else {
            STEM_CHARS
        };
        let term: String = stem.chars().take(length).collect();
        Some(self.number(&term, || background::of(&stem).weight))
    }

    fn of_meaning(&mut self, meaning: Meaning) -> Option<Term> {
        match meaning {
            Meaning::Filler => None,
            Meaning::Negation => Some(self.number(NEGATION, || NEGATION_WEIGHT)),
            Meaning::Same(word) => {
                let weight = || {
                    background::of(&words::stem(word))
                        .weight
                        .max(SYNONYM_WEIGHT)
                };
                Some(self.number(word, weight))
            }
        }
    }

    /// Known words give their meaning, and what lies between them its characters and their pairs.
    fn push_unspaced(&mut self, text: &str, terms: &mut Vec<Term>) {
        let mut offset = 0;
        let mut previous = None;
        while let Some(c) = text[offset..].chars().next() {
            if let Some((length, meaning)) = self.vocabulary.longest_prefix(&text[offset..]) {
                terms.extend(self.of_meaning(meaning));
                offset += length;
                previous = None;
                continue;
            }
            let end = offset + c.len_utf8();
            if let Some(start) = previous {
                terms.push(self.of_characters(&text[start..end], 1.0));
            }
            terms.push(self.of_characters(&text[offset..end], CHARACTER_WEIGHT));
            previous = Some(offset);
            offset = end;
        }
    }

    fn of_characters(&mut self, characters: &str, share: f32) -> Term {
        self.number(characters, || share * background::of(characters).weight)
    }

    fn number(&mut self, term: &str, weight: impl FnOnce() -> f32) -> Term {
        let known = self.weights.get_index_of(term);
        known.unwrap_or_else(|| self.weights.insert_full(term.to_owned(), weight()).0) as Term
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chatter_has_no_terms_and_rewordings_have_the_same() {
        let mut terms = Terms::default();
        for chatter in [
            "Yes please, go ahead!",
            "still broken, try again",
            "好的，繼續",
            "もう一度お願いします",
            "sí, continúa",
            "계속해줘",
            "tenta de novo",
        ] {
            assert!(terms.of(chatter).is_empty(), "{chatter}");
        }
        assert_eq!(
            terms.of("Don’t touch the tests"),
            terms.of("請不要修改測試")
        );
        assert_eq!(
            terms.of("切勿修改測試"),
            terms.of("nunca modificar pruebas")
        );
    }
}
