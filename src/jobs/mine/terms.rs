//! Turning text into numbered terms, each weighted by how much it says.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::vocabulary::{Meaning, Vocabulary, folded};
use crate::language::words;
use crate::trigger::background;

/// Only this much of a long paste is compared.
const COMPARED_BYTES: usize = 2_000;
/// Longer words meet by their beginnings, which stems the languages that have no stemmer here.
const STEM_CHARS: usize = 7;
/// Korean adds its particles to the word.
const HANGUL_STEM_CHARS: usize = 2;
/// A lone Chinese character says less than a pair.
const CHARACTER_WEIGHT: f32 = 0.6;
const SYNONYM_WEIGHT: f32 = 0.45;
const NEGATION: &str = "not";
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
        let (text, mut terms) = (
            folded(&text[..text.floor_char_boundary(COMPARED_BYTES)]),
            Vec::new(),
        );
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

    pub fn count(&self) -> usize {
        self.weights.len()
    }

    fn of_word(&mut self, word: &str) -> Option<Term> {
        let stem = words::stem(word);
        match self.vocabulary.get(word).or(self
            .vocabulary
            .get(&stem)
            .filter(|meaning| *meaning != Meaning::Filler))
        {
            Some(meaning) => self.of_meaning(meaning),
            None => {
                let length = if word.starts_with(|c| ('가'..='힣').contains(&c)) {
                    HANGUL_STEM_CHARS
                } else {
                    STEM_CHARS
                };
                let is_number = word.contains(|c: char| c.is_ascii_digit());
                let term: String = stem
                    .chars()
                    .take(if is_number { usize::MAX } else { length })
                    .collect();
                Some(self.number(&term, || background::of(&stem).weight))
            }
        }
    }

    fn of_meaning(&mut self, meaning: Meaning) -> Option<Term> {
        let Meaning::Same(word) = meaning else {
            return None;
        };
        let weight = || {
            if word == NEGATION {
                NEGATION_WEIGHT
            } else {
                background::of(&words::stem(word))
                    .weight
                    .max(SYNONYM_WEIGHT)
            }
        };
        Some(self.number(word, weight))
    }

    /// Known words give their meaning, and what lies between them its characters and pairs of characters.
    fn push_unspaced(&mut self, text: &str, terms: &mut Vec<Term>) {
        let (mut offset, mut previous) = (0, None);
        while let Some(c) = text[offset..].chars().next() {
            if let Some((length, meaning)) = self.vocabulary.longest_prefix(&text[offset..]) {
                terms.extend(self.of_meaning(meaning));
                (offset, previous) = (offset + length, None);
                continue;
            }
            let end = offset + c.len_utf8();
            for (piece, share) in previous
                .map(|start| (&text[start..end], 1.0))
                .into_iter()
                .chain([(&text[offset..end], CHARACTER_WEIGHT)])
            {
                terms.push(self.number(piece, || share * background::of(piece).weight));
            }
            (offset, previous) = (end, Some(offset));
        }
    }

    fn number(&mut self, term: &str, weight: impl FnOnce() -> f32) -> Term {
        self.weights
            .get_index_of(term)
            .unwrap_or_else(|| self.weights.insert_full(term.to_owned(), weight()).0)
            as Term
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
    }
}
