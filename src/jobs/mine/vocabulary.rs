//! Filler words and synonyms, in several languages.

use rustc_hash::FxHashMap;

use crate::language::reading::push_folded;
use crate::language::words;

/// The most characters in an entry of a language without spaces.
const LONGEST: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Filler,
    /// The first word of its line of synonyms.
    Same(&'static str),
}

pub struct Vocabulary(FxHashMap<String, Meaning>);

impl Default for Vocabulary {
    fn default() -> Self {
        let mut entries = FxHashMap::default();
        for (label, line) in include_str!("vocabulary.txt")
            .lines()
            .filter(|line| !line.starts_with('#'))
            .filter_map(|line| line.split_once(' '))
        {
            let meaning = if label == "filler" {
                Meaning::Filler
            } else {
                Meaning::Same(line.split(' ').next().unwrap_or(line))
            };
            for word in line.split(' ').map(folded) {
                entries.extend((meaning != Meaning::Filler).then(|| (words::stem(&word), meaning)));
                entries.insert(word, meaning);
            }
        }
        Self(entries)
    }
}

impl Vocabulary {
    /// The meaning of a folded word.
    pub fn get(&self, word: &str) -> Option<Meaning> {
        self.0
            .get(word)
            .copied()
            .or_else(|| words::is_stop_word(word).then_some(Meaning::Filler))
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

pub fn folded(text: &str) -> String {
    if text.is_ascii() && !text.contains('\'') {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    push_folded(&mut folded, text);
    folded
}
