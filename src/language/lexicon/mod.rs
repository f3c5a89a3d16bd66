//! The lexicon: which phrases stand for which concepts.
//!
//! The `.txt` files beside this one are its source, and training compiles them into a table. Under a `[concept]`
//! heading stand phrases, separated by a comma and a space. `{a,b}` gives alternatives, and a final `*` any ending.

mod concept;

use std::collections::BTreeMap;

pub use concept::{Concept, Concepts};

use super::reading::{Mark, Reading, Shape, push_folded};
use super::table::{self, Key, Table, Value};
use crate::format::glob::expand_braces;

pub static LEXICON: Lexicon<'static> = Lexicon::new(include_bytes!("lexicon.bin"));

const SHORTEST_STEM: usize = 3;
const MOST_ALTERNATIVES: usize = 1000;
/// Stands in an entry, in place of a concept, when a longer phrase starts with it.
const GOES_ON: u8 = u8::MAX;

#[derive(Debug, thiserror::Error)]
#[error(
    "the lexicon can't hold `{0}`: look for a misspelt concept, a stray brace or too many concepts on one phrase"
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
        let mut folded = String::with_capacity(word.len());
        push_folded(&mut folded, word);
        self.phrase([folded.as_str()])
    }

    /// The concepts of exactly these folded words.
    pub fn phrase<'w>(self, words: impl IntoIterator<Item = &'w str>) -> Concepts {
        let mut words = words.into_iter();
        let first = Key::EMPTY.text(words.next().unwrap_or_default());
        self.0
            .get(words.fold(first, |key, word| key.byte(b' ').text(word)))
            .map_or(Concepts::NONE, concepts)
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
                let longest = found.iter().rfind(|(_, concepts)| concepts.meets(layer));
                if let Some(&(end, concepts)) = longest.filter(|_| start >= *free_from) {
                    marks.push(Mark {
                        tokens: start..end,
                        concepts: concepts.within(layer),
                    });
                    *free_from = if layer == Concepts::TOPICS {
                        start
                    } else {
                        end
                    };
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
                if has_endings && length >= SHORTEST_STEM {
                    found.extend(
                        self.0
                            .get(key.byte(b'*'))
                            .map(|stem| (index + 1, concepts(stem))),
                    );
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

/// The table for the text of the source files.
pub fn compile(source: &str) -> Result<Vec<u8>, BadEntry> {
    let mut entries = BTreeMap::<Key, Value>::new();
    let mut codes = Vec::new();
    for line in source
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        if let Some(names) = line
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
        {
            let code = |name| Concept::named(name).map(|concept| concept as u8 + 1);
            codes = names
                .split(' ')
                .map(code)
                .collect::<Option<_>>()
                .ok_or_else(|| BadEntry(line.to_owned()))?;
            continue;
        }
        for pattern in line.split(", ") {
            let bad = || BadEntry(pattern.to_owned());
            for phrase in expand_braces(pattern, MOST_ALTERNATIVES).map_err(|_| bad())? {
                add(&mut entries, &phrase, &codes).ok_or_else(bad)?;
            }
        }
    }
    Ok(table::build(&entries.into_iter().collect::<Vec<_>>()))
}

fn add(entries: &mut BTreeMap<Key, Value>, phrase: &str, codes: &[u8]) -> Option<()> {
    let mut note = |key: Key, code: u8| {
        let free = entries
            .entry(key)
            .or_default()
            .iter_mut()
            .find(|held| **held == code || **held == 0);
        free.map(|place| *place = code)
    };
    let stem = phrase.strip_suffix('*');
    let reading = Reading::of(stem.unwrap_or(phrase), Lexicon::new(&[]));
    let last = reading
        .tokens
        .len()
        .checked_sub(1)
        .filter(|_| !phrase.contains(['{', '}', ',']))?;
    let mut key = Key::EMPTY;
    for index in 0..last {
        key = key.text(reading.word(index));
        note(key, GOES_ON)?;
        key = key.byte(b' ');
    }
    key = key
        .text(reading.word(last))
        .text(if stem.is_some() { "*" } else { "" });
    codes.iter().try_for_each(|&code| note(key, code))
}
