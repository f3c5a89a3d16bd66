//! The words of a ban: its grammar, its verbs, and the things that people name in words.

mod file_type;
mod marker;
mod noun;
mod snippet;
mod verb;

pub use file_type::FileType;
pub use marker::Marker;
pub use noun::Noun;
pub use snippet::Snippet;
pub use verb::Verb;

use super::Phrases;
use crate::language::background;
use crate::language::words::{is_stop_word, stem};

/// A phrase of any of the five topics.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Marker(Marker),
    Verb(Verb),
    Noun(Noun),
    Snippet(Snippet),
    FileType(FileType),
}

impl Term {
    /// The longest phrase at the very start of the text, and its length in bytes.
    pub fn opening(text: &str) -> Option<(usize, Self)> {
        let found = [
            opening(text, Self::Marker),
            opening(text, Self::Verb),
            opening(text, Self::Noun),
            opening(text, Self::Snippet),
            opening(text, Self::FileType),
        ];
        found.into_iter().flatten().max_by_key(|(end, _)| *end)
    }

    /// The phrase that the whole text is.
    pub fn of(text: &str) -> Option<Self> {
        let (end, term) = Self::opening(text)?;
        (end == text.len()).then_some(term)
    }
}

fn opening<T: Phrases>(text: &str, term: fn(T) -> Term) -> Option<(usize, Term)> {
    let found = T::index().at_start(text, u64::MAX)?;
    let list = T::ALL[found.lists.trailing_zeros() as usize];
    (found.span.start == 0).then(|| (found.span.end, term(list)))
}

/// An order to run checks before a command, in the words that an everyday hook is read from.
pub fn order_of_checks(checks: &[String], command: &str) -> String {
    format!("run {} before `{command}`", checks.join(" and "))
}

/// Whether a word looks like the name of a program or a function, and not like English.
pub fn is_jargon(word: &str) -> bool {
    const ENDINGS: [&str; 16] = [
        "s", "ing", "ion", "ed", "ly", "ent", "ance", "ence", "ity", "ive", "ure", "able", "al",
        "ic", "ful", "day",
    ];
    let is_english = ENDINGS.iter().any(|ending| word.ends_with(ending))
        || background::knows(&stem(word))
        || is_stop_word(word);
    word.len() > 1 && word.is_ascii() && !is_english
}

/// Whether the word stands for any name, as in `foo.bak`.
pub fn is_placeholder(word: &str) -> bool {
    matches!(word, "foo" | "bar" | "xxx" | "xx" | "filename" | "whatever")
}
