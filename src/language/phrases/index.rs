//! Finding many phrases in one pass over a text.

use rustc_hash::FxHashMap;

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
