//! The lexicon: which phrases stand for which concepts.
//!
//! The `.txt` files beside this one are its source, and `cargo xtask train` compiles them into a
//! table. Under a `[concept]` heading stand phrases, parted by a comma and a space. `{a,b}` gives
//! alternatives, and a final `*` any ending.

mod concept;

use std::collections::BTreeMap;

pub use concept::{Concept, Concepts};

use super::fold::folded;
use super::phrases::source;
use super::reading::{Mark, Reading, Shape};
use super::table::{self, Key, Table, Value};

pub static LEXICON: Lexicon<'static> = Lexicon::new(include_bytes!("lexicon.bin"));

const SHORTEST_STEM: usize = 3;
/// Stands in an entry, in place of a concept, when a longer phrase starts with it.
const GOES_ON: u8 = u8::MAX;

#[derive(Debug, thiserror::Error)]
#[error(
    "the lexicon can't hold `{0}`: look for a misspelt concept, a stray brace \
     or too many concepts on one phrase"
)]
pub struct BadEntry(String);

#[derive(Clone, Copy, Debug)]
pub struct Lexicon<'a>(Table<'a>);

impl<'a> Lexicon<'a> {
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(Table::new(bytes))
    }

    /// The concepts of one word as typed, matched whole.
    pub fn word(self, word: &str) -> Concepts {
        self.phrase([folded(word).as_str()])
    }

    /// The concepts of exactly these folded words.
    pub fn phrase<'w>(self, words: impl IntoIterator<Item = &'w str>) -> Concepts {
        let mut words = words.into_iter();
        let first = Key::EMPTY.text(words.next().unwrap_or_default());
        let key = words.fold(first, |key, word| key.byte(b' ').text(word));
        self.0.get(key).map_or(Concepts::NONE, concepts)
    }

    /// The leftmost, longest phrases of each layer. Only topics may overlap.
    pub fn marks(self, reading: &Reading<'_>) -> Vec<Mark> {
        let mut marks = Vec::new();
        let mut free_from = [0; Concepts::LAYERS.len()];
        let mut found = Vec::new();
        for start in 0..reading.tokens.len() {
            found.clear();
            self.phrases(reading, start, &mut found);
            for (layer, free_from) in Concepts::LAYERS.into_iter().zip(&mut free_from) {
                if start < *free_from {
                    continue;
                }
                let longest = found.iter().rfind(|(_, concepts)| concepts.meets(layer));
                let Some(&(end, concepts)) = longest else {
                    continue;
                };
                marks.push(Mark {
                    tokens: start..end,
                    concepts: concepts.within(layer),
                });
                if layer != Concepts::TOPICS {
                    *free_from = end;
                }
            }
        }
        marks
    }

    /// Adds the end and the concepts of each phrase that starts at the token, shortest first.
    fn phrases(self, reading: &Reading<'_>, start: usize, found: &mut Vec<(usize, Concepts)>) {
        let mut key = Key::EMPTY;
        for index in start..reading.tokens.len() {
            let has_endings = reading.tokens[index].shape == Shape::Word;
            for (length, byte) in (1..).zip(reading.word(index).bytes()) {
                key = key.byte(byte);
                if has_endings
                    && length >= SHORTEST_STEM
                    && let Some(stem) = self.0.get(key.byte(b'*'))
                {
                    found.push((index + 1, concepts(stem)));
                }
            }
            let Some(entry) = self.0.get(key) else { return };
            found.push((index + 1, concepts(entry)));
            if !entry.contains(&GOES_ON) {
                return;
            }
            key = key.byte(b' ');
        }
    }
}

fn concepts(entry: Value) -> Concepts {
    entry
        .into_iter()
        .filter_map(|code| Concept::ALL.get(usize::from(code).checked_sub(1)?).copied())
        .collect()
}

/// The phrases of these concepts of grammar, as the source has them.
pub(super) fn grammar_phrases(concepts: &[Concept]) -> impl Iterator<Item = String> + use<> {
    let names: Vec<_> = concepts.iter().map(|concept| concept.name()).collect();
    source::lines(include_str!("grammar.txt"))
        .filter(move |line| names.iter().any(|name| line.is_under(name)))
        .flat_map(source::Line::phrases)
}

/// The table for the text of the source files.
pub fn compile(source: &str) -> Result<Vec<u8>, BadEntry> {
    let mut entries = Entries::default();
    for line in source::lines(source) {
        let concepts: Option<Vec<_>> = line.heading.split(' ').map(Concept::named).collect();
        let concepts = concepts.ok_or_else(|| BadEntry(format!("[{}]", line.heading)))?;
        for phrase in line.phrases() {
            entries.add(&phrase, &concepts).ok_or(BadEntry(phrase))?;
        }
    }
    Ok(table::build(&Vec::from_iter(entries.0)))
}

#[derive(Default)]
struct Entries(BTreeMap<Key, Value>);

impl Entries {
    /// `None` if the phrase is empty or malformed, or has too many concepts.
    fn add(&mut self, phrase: &str, concepts: &[Concept]) -> Option<()> {
        if phrase.contains(['{', '}', ',']) {
            return None;
        }
        let stem = phrase.strip_suffix('*');
        let reading = Reading::of(stem.unwrap_or(phrase), Lexicon::new(&[]));
        let last = reading.tokens.len().checked_sub(1)?;
        let mut key = Key::EMPTY;
        for index in 0..last {
            key = key.text(reading.word(index));
            self.add_code(key, GOES_ON)?;
            key = key.byte(b' ');
        }
        key = key.text(reading.word(last));
        if stem.is_some() {
            key = key.byte(b'*');
        }
        for &concept in concepts {
            self.add_code(key, concept as u8 + 1)?;
        }
        Some(())
    }

    fn add_code(&mut self, key: Key, code: u8) -> Option<()> {
        let codes = self.0.entry(key).or_default();
        let place = codes
            .iter_mut()
            .find(|held| **held == code || **held == 0)?;
        *place = code;
        Some(())
    }
}
