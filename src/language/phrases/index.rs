//! Finding many phrases in one pass over a text.
//!
//! An index is a table from the key of some folded words to the lists that hold that phrase. The
//! first words of a longer phrase have an entry too, perhaps an empty one, and so has each start of
//! a stem. So a search stops as soon as no phrase can go on.

use rustc_hash::FxHashMap;

use crate::format::Span;
use crate::language::fold::folded;
use crate::language::letters::{first_letter_length, is_mark, is_pause, is_sign, word_start};
use crate::language::table::{self, Key, Table};

/// A bit for each list of a topic.
type Lists = u64;

/// Ends the key of a phrase that takes any ending.
const ANY_ENDING: u8 = b'*';
/// Ends the key of a phrase that needs a comma or a colon after it.
const BEFORE_PAUSE: u8 = b':';
/// How far a word with apostrophes is followed, in bytes.
const LONGEST_CONTRACTION: usize = 64;

/// For each letter that a phrase starts with, a bit for each letter that comes second. It stands
/// before the table, and rules out most words without a search.
type Openings = [[u8; 4]; 32];

/// A letter's number among the [`Openings`], the same in either case. Other bytes share them.
fn letter_number(byte: u8) -> usize {
    usize::from(byte % 32)
}

/// Makes the bytes of an [`Index`].
#[derive(Debug, Default)]
pub struct Compiler {
    openings: [u32; 32],
    entries: FxHashMap<Key, Lists>,
}

impl Compiler {
    pub fn add(&mut self, phrase: &str, list: usize) {
        match *folded(&phrase[word_start(phrase, 0).unwrap_or(0)..]).as_bytes() {
            [first, ANY_ENDING] => self.openings[letter_number(first)] = u32::MAX,
            [first, second, ..] => {
                self.openings[letter_number(first)] |= 1 << letter_number(second);
            }
            _ => {}
        }
        let mut key = Key::EMPTY;
        // The keys for each start of the latest word.
        let mut starts = Vec::new();
        let mut end = 0;
        while let Some(unit) = next_unit(phrase, end) {
            let gap = &phrase[end..unit.start];
            if end > 0 && !is_apostrophe(gap) {
                key = with_gap(key, gap);
                starts.clear();
            }
            end = unit.end;
            for byte in folded(&phrase[unit]).bytes() {
                key = key.byte(byte);
                starts.push(key);
            }
            self.entries.entry(key).or_default();
        }
        if phrase.ends_with('*') {
            for start in starts {
                self.entries.entry(start.byte(ANY_ENDING)).or_default();
            }
            key = key.byte(ANY_ENDING);
        } else if phrase.ends_with(':') {
            key = key.byte(BEFORE_PAUSE);
        }
        *self.entries.entry(key).or_default() |= 1 << list;
    }

    pub fn finish(self) -> Vec<u8> {
        /// Most searches miss, and a miss is quick where slots are empty.
        const SPARE_SLOTS: usize = 512;
        let entries = self.entries.into_iter();
        let mut entries: Vec<_> = entries.map(|(key, it)| (key, it.to_le_bytes())).collect();
        entries.sort_unstable();
        let table = table::build_with_slots(&entries, 2 * entries.len() + SPARE_SLOTS);
        let openings: Openings = self.openings.map(u32::to_le_bytes);
        [openings.as_flattened(), &table].concat()
    }
}

/// The phrases of up to 64 lists.
#[derive(Clone, Copy, Debug)]
pub struct Index<'a> {
    openings: &'a [[u8; 4]],
    table: Table<'a>,
}

/// A phrase where it stands in a text.
pub(in crate::language) struct Found {
    pub span: Span,
    pub lists: Lists,
}

impl<'a> Index<'a> {
    pub const fn new(bytes: &'a [u8]) -> Self {
        let (openings, table) = bytes.split_at(size_of::<Openings>());
        Self {
            openings: openings.as_chunks().0,
            table: Table::new(table),
        }
    }

    pub(in crate::language) fn find(
        self,
        text: &str,
        wanted: Lists,
    ) -> impl Iterator<Item = Found> {
        let mut end = 0;
        std::iter::from_fn(move || {
            let found = self.first(text, end, wanted);
            end = found.as_ref().map_or(text.len(), |found| found.span.end);
            found
        })
    }

    pub(super) fn at_start(self, text: &str, wanted: Lists) -> Option<Found> {
        let unit = next_unit(text, 0).filter(|unit| self.may_open(&text[unit.clone()]))?;
        self.longest(text, unit, wanted)
    }

    fn may_open(self, word: &str) -> bool {
        match *word.as_bytes() {
            [first, second, ..] if word.is_ascii() => {
                let seconds = u32::from_le_bytes(self.openings[letter_number(first)]);
                seconds & (1 << letter_number(second)) != 0
            }
            _ => true,
        }
    }

    fn first(self, text: &str, mut from: usize, wanted: Lists) -> Option<Found> {
        loop {
            let unit = next_unit(text, from)?;
            from = unit.end;
            if self.may_open(&text[unit.clone()])
                && let Some(found) = self.longest(text, unit, wanted)
            {
                return Some(found);
            }
        }
    }

    fn longest(self, text: &str, mut unit: Span, wanted: Lists) -> Option<Found> {
        let start = unit.start;
        let before = text[..start].strip_suffix('_');
        if before.is_some_and(|before| before.ends_with(char::is_alphanumeric)) {
            return None;
        }
        let mut key = Key::EMPTY;
        let mut longest = None;
        loop {
            let mut lists = self.read_word(&mut key, &text[unit.clone()]);
            let entry = self.get(key);
            let after = &text[unit.end..];
            if let Some(whole) = entry
                && !continues_word(after)
            {
                lists |= whole;
                if after.starts_with(is_pause) {
                    lists |= self.get(key.byte(BEFORE_PAUSE)).unwrap_or(0);
                }
            }
            if lists & wanted != 0 {
                longest = Some(Found {
                    span: start..unit.end,
                    lists: lists & wanted,
                });
            }
            // "don't" must reach a phrase that is written "dont".
            let is_cut_short =
                after.starts_with(['\'', '’']) && unit.end - start < LONGEST_CONTRACTION;
            if entry.is_none() && !is_cut_short {
                return longest;
            }
            let Some(next) = next_unit(text, unit.end) else {
                return longest;
            };
            key = with_gap(key, &text[unit.end..next.start]);
            unit = next;
        }
    }

    /// Adds the word to the key, and returns the lists that have a stem of it.
    fn read_word(self, key: &mut Key, word: &str) -> Lists {
        // An ASCII word is folded as it is read, which saves a copy of nearly every word.
        let other = (!word.is_ascii()).then(|| folded(word));
        let bytes = other.as_deref().unwrap_or(word).bytes();
        let mut bytes = bytes.map(|byte| byte.to_ascii_lowercase());
        let mut stems = 0;
        for byte in bytes.by_ref() {
            *key = key.byte(byte);
            let Some(lists) = self.get(key.byte(ANY_ENDING)) else {
                break;
            };
            stems |= lists;
        }
        *key = bytes.fold(*key, Key::byte);
        stems
    }

    fn get(self, key: Key) -> Option<Lists> {
        self.table.get(key).map(Lists::from_le_bytes)
    }
}

fn is_apostrophe(gap: &str) -> bool {
    matches!(gap, "'" | "’")
}

/// Whether more of the word follows, as after "can" in "can't" and after "no" in `no_cache`.
fn continues_word(after: &str) -> bool {
    let rest = after.strip_prefix(['\'', '’', '_']);
    rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_alphanumeric() && !is_sign(c)))
}

/// The key with what stands between two words. Other punctuation counts as itself, as in "e.g".
fn with_gap(key: Key, gap: &str) -> Key {
    if gap == " " {
        return key.byte(b' ');
    }
    if is_apostrophe(gap) {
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

/// Where a phrase may start and end: around a word, or one Chinese, Japanese or Korean letter.
#[inline(always)]
fn next_unit(text: &str, from: usize) -> Option<Span> {
    let start = word_start(text, from)?;
    let bytes = &text.as_bytes()[start..];
    let ascii = bytes
        .iter()
        .take_while(|it| it.is_ascii_alphanumeric())
        .count();
    if bytes.get(ascii).is_none_or(u8::is_ascii) {
        return Some(start..start + ascii);
    }
    let rest = &text[start..];
    if rest.starts_with(is_sign) {
        return Some(start..start + first_letter_length(rest));
    }
    let length = rest.find(|c: char| is_sign(c) || !(c.is_alphanumeric() || is_mark(c)));
    Some(start..start + length.unwrap_or(rest.len()))
}
