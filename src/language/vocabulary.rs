//! Filler words and synonyms, in several languages.

use rustc_hash::FxHashMap;

use super::fold::folded;
use super::{negation, words};

/// The most characters in an entry of a language without spaces.
const LONGEST: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Filler,
    /// A negation, or a word that does its work in a correction.
    Negation,
    /// The first word of its line of synonyms.
    Same(&'static str),
}

pub struct Vocabulary(FxHashMap<String, Meaning>);

impl Default for Vocabulary {
    fn default() -> Self {
        let mut entries = FxHashMap::default();
        for phrase in negation::phrases() {
            entries.insert(folded(phrase.trim_end_matches('*')), Meaning::Negation);
        }
        let lines = include_str!("vocabulary.txt").lines();
        for (label, line) in lines.filter_map(|line| line.split_once(' ')) {
            let meaning = match label {
                "filler" => Meaning::Filler,
                "not" => Meaning::Negation,
                "same" => Meaning::Same(line.split(' ').next().unwrap_or(line)),
                _ => continue,
            };
            for word in line.split(' ').map(folded) {
                if meaning != Meaning::Filler {
                    entries.insert(words::stem(&word), meaning);
                }
                entries.insert(word, meaning);
            }
        }
        Self(entries)
    }
}

impl Vocabulary {
    /// The meaning of a folded word, or else of its stem. Filler counts only as it is written.
    pub fn get(&self, word: &str, stem: &str) -> Option<Meaning> {
        if let Some(meaning) = self.0.get(word) {
            return Some(*meaning);
        }
        if words::is_stop_word(word) {
            return Some(Meaning::Filler);
        }
        self.0
            .get(stem)
            .copied()
            .filter(|meaning| *meaning != Meaning::Filler)
    }

    /// The length in bytes and the meaning of the longest entry that unspaced text starts with.
    pub fn longest_prefix(&self, text: &str) -> Option<(usize, Meaning)> {
        let ends = text
            .char_indices()
            .take(LONGEST)
            .map(|(start, c)| start + c.len_utf8());
        ends.filter_map(|end| Some((end, *self.0.get(&text[..end])?)))
            .last()
    }
}
