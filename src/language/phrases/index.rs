//! Finding many phrases in one pass over a text.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::source::expanded;

use crate::format::Span;
use crate::language::clauses::is_pause;
use crate::language::fold::folded;
use crate::language::table::Key;
use crate::language::words::{first_letter_length, is_sign, words};

/// A bit for each list of a topic.
type Lists = u64;

/// The phrases of up to 64 lists, by the hash of their folded words.
#[derive(Debug, Default)]
pub struct Index {
    entries: FxHashMap<Key, Entry>,
    /// Patterns by how they start. Expanding all of a topic's would take milliseconds.
    waiting: FxHashMap<Start, Waiting>,
}

/// The first two bytes of a folded word.
type Start = [u8; 2];

/// Patterns that are indexed when a text first has a word with their start.
#[derive(Debug, Default)]
struct Waiting {
    patterns: Vec<(&'static str, usize)>,
    index: OnceLock<Index>,
}

impl Waiting {
    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            for &(pattern, list) in &self.patterns {
                for phrase in expanded(pattern) {
                    index.add(&phrase, list);
                }
            }
            index
        })
    }
}

fn start_of(text: &str) -> Start {
    /// Room for an apostrophe and an accent between the first two letters.
    const REACH: usize = 8;
    if let [first, second, ..] = *text.as_bytes()
        && first.is_ascii_alphanumeric()
        && (second.is_ascii_alphanumeric() || second == b' ')
    {
        let second = if second == b' ' { 0 } else { second };
        return [first, second].map(|byte| byte.to_ascii_lowercase());
    }
    match *folded(&text[..text.floor_char_boundary(REACH)]).as_bytes() {
        [first, second, ..] if !first.is_ascii() || second.is_ascii_alphanumeric() => {
            [first, second]
        }
        [first, ..] => [first, 0],
        [] => [0, 0],
    }
}

/// The starts of a pattern's phrases. Only braces near its own start can change them.
fn starts_of(pattern: &str) -> Vec<Start> {
    let is_plain = |text: &str| {
        text.starts_with(char::is_alphanumeric) && !text.chars().take(3).any(|c| c == '{')
    };
    if is_plain(pattern) {
        return vec![start_of(pattern)];
    }
    let first_braces = pattern
        .strip_prefix('{')
        .and_then(|rest| rest.split_once("} "));
    let phrases = match first_braces {
        Some((inside, _)) if !inside.contains(['{', '}']) && inside.split(',').all(is_plain) => {
            inside.split(',').map(str::to_owned).collect()
        }
        _ => expanded(pattern),
    };
    let words = phrases
        .iter()
        .map(|phrase| phrase.trim_start_matches(|c: char| !c.is_alphanumeric()));
    let mut starts: Vec<_> = words.map(start_of).collect();
    starts.sort_unstable();
    starts.dedup();
    starts
}

/// The lists that hold a phrase. Each start of a phrase has an entry too, perhaps an empty one, so
/// that a search stops at the first byte that no phrase goes on with.
#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    whole: Lists,
    with_any_ending: Lists,
    before_pause: Lists,
}

/// A phrase where it stands in a text.
pub(in crate::language) struct Found {
    pub span: Span,
    pub lists: Lists,
}

impl Index {
    /// Adds a pattern's phrases when they are first needed. An index takes either these or phrases.
    pub(super) fn add_pattern(&mut self, pattern: &'static str, list: usize) {
        for start in starts_of(pattern) {
            self.waiting
                .entry(start)
                .or_default()
                .patterns
                .push((pattern, list));
        }
    }

    pub(in crate::language) fn add(&mut self, phrase: &str, list: usize) {
        let mut key = Key::EMPTY;
        let mut end = None;
        for unit in units(phrase) {
            if let Some(end) = end {
                key = with_gap(key, &phrase[end..unit.start]);
            }
            end = Some(unit.end);
            for byte in folded(&phrase[unit]).bytes() {
                key = key.byte(byte);
                self.entries.entry(key).or_default();
            }
        }
        let entry = self.entries.entry(key).or_default();
        if phrase.ends_with('*') {
            entry.with_any_ending |= 1 << list;
        } else if phrase.ends_with(':') {
            entry.before_pause |= 1 << list;
        } else {
            entry.whole |= 1 << list;
        }
    }

    pub(in crate::language) fn find(
        &self,
        text: &str,
        wanted: Lists,
    ) -> impl Iterator<Item = Found> {
        let mut rest = units(text);
        let mut free_from = 0;
        std::iter::from_fn(move || {
            loop {
                let first = rest.next()?;
                if first.start >= free_from
                    && let Some(found) = self.longest(text, first, &rest, wanted)
                {
                    free_from = found.span.end;
                    return Some(found);
                }
            }
        })
    }

    pub(super) fn at_start(&self, text: &str, wanted: Lists) -> Option<Found> {
        let mut rest = units(text);
        self.longest(text, rest.next()?, &rest, wanted)
    }

    fn longest(
        &self,
        text: &str,
        first: Span,
        rest: &(impl Iterator<Item = Span> + Clone),
        wanted: Lists,
    ) -> Option<Found> {
        let start = first.start;
        if !self.waiting.is_empty() {
            let waiting = self.waiting.get(&start_of(&text[start..]))?;
            return waiting.index().longest(text, first, rest, wanted);
        }
        let before = text[..start].strip_suffix('_');
        if before.is_some_and(|before| before.ends_with(char::is_alphanumeric)) {
            return None;
        }
        let mut rest = rest.clone();
        let mut unit = first;
        let mut key = Key::EMPTY;
        let mut longest = None;
        loop {
            let (entry, mut lists) = self.read_word(&mut key, &text[unit.clone()]);
            let after = &text[unit.end..];
            if let Some(entry) = entry
                && !continues_word(after)
            {
                lists |= entry.whole;
                if after.starts_with(is_pause) {
                    lists |= entry.before_pause;
                }
            }
            if lists & wanted != 0 {
                longest = Some(Found {
                    span: start..unit.end,
                    lists: lists & wanted,
                });
            }
            let Some(next) = entry.and_then(|_| rest.next()) else {
                return longest;
            };
            key = with_gap(key, &text[unit.end..next.start]);
            unit = next;
        }
    }

    /// Adds the word to the key. Returns its entry, and the lists that have a stem of it.
    fn read_word(&self, key: &mut Key, word: &str) -> (Option<&Entry>, Lists) {
        // An ASCII word is folded as it is read, which saves a copy of nearly every word.
        let other = (!word.is_ascii()).then(|| folded(word));
        let mut entry = None;
        let mut stems = 0;
        for byte in other.as_deref().unwrap_or(word).bytes() {
            *key = key.byte(byte.to_ascii_lowercase());
            entry = self.entries.get(key);
            let Some(entry) = entry else { break };
            stems |= entry.with_any_ending;
        }
        (entry, stems)
    }
}

/// Whether more of the word follows, as after "can" in "can't" and after "no" in `no_cache`.
fn continues_word(after: &str) -> bool {
    let rest = after.strip_prefix(['\'', '’', '_']);
    rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_alphanumeric() && !is_sign(c)))
}

/// The key with what stands between two words. Other punctuation counts as itself, as in "e.g".
fn with_gap(key: Key, gap: &str) -> Key {
    if matches!(gap, "'" | "’") {
        return key;
    }
    let is_space = |c: char| c.is_whitespace() || matches!(c, '*' | '_');
    let punctuation = if gap == "-" {
        ""
    } else {
        gap.trim_matches(is_space)
    };
    key.byte(b' ').text(punctuation)
}

/// Where a phrase may start and end: around each word, and each Chinese, Japanese or Korean letter.
fn units(text: &str) -> impl Iterator<Item = Span> + Clone {
    let mut words = words(text);
    let mut left = 0..0;
    std::iter::from_fn(move || {
        if left.is_empty() {
            left = words.next()?.span;
        }
        let word = &text[left.clone()];
        let length = if word.starts_with(is_sign) {
            first_letter_length(word)
        } else {
            word.find(is_sign).unwrap_or(word.len())
        };
        let unit = left.start..left.start + length;
        left.start = unit.end;
        Some(unit)
    })
}
