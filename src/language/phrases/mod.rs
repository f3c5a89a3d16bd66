//! Named lists of phrases, and finding them in a text.
//!
//! A topic is an enum with a variant for each list, and a `.txt` file beside it. The file is
//! written like the lexicon's: under a `[list-name]` heading stand phrases, parted by a comma and
//! a space. `{a,b}` gives alternatives, a final `*` any ending, and a final `:` asks for a comma
//! or a colon after the phrase.
//!
//! Phrases match whole words, folded, so one spelling covers case, accents, apostrophes and both
//! Chinese scripts. A space stands for any white space, hyphen or Markdown emphasis. A topic is
//! indexed by the build script, and the classifier does not depend on it.

/// Declares a topic: an enum of the lists in a file, and a test that the two agree.
macro_rules! topic {
    (
        $(#[$doc:meta])*
        pub enum $topic:ident in $file:literal { $($(#[$list_doc:meta])* $list:ident,)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $topic {
            $($(#[$list_doc])* $list,)*
        }

        impl $crate::language::phrases::Phrases for $topic {
            const ALL: &[Self] = &[$(Self::$list,)*];
            const SOURCE: &str = include_str!($file);

            fn number(self) -> usize {
                self as usize
            }

            fn index() -> $crate::language::phrases::Index<'static> {
                static TABLE: &[u8] = $crate::language::phrases::compiled(module_path!());
                $crate::language::phrases::Index::new(TABLE)
            }
        }

        #[test]
        fn the_file_and_the_enum_agree() {
            $crate::language::phrases::tests::assert_sound::<$topic>();
        }
    };
}

mod ban;
mod command;
mod correcting;
mod description;
pub mod document;
mod drafting;
mod files;
mod grammar;
pub mod guard;
mod index;
mod joint;
mod message;
mod mood;
mod preference;
pub mod request;
pub(super) mod source;
#[cfg(test)]
mod tests;
mod tongue;
mod translation;

use std::fmt::Debug;

use heck::ToKebabCase;

pub(super) use ban::Negating;
pub use command::CommandName;
pub use correcting::Correcting;
pub use description::Exclusion;
pub use drafting::Framing;
pub use files::FileWord;
pub use grammar::Grammar;
pub use index::Index;
pub use joint::Joint;
pub use message::Message;
pub use mood::MoodWord;
pub(super) use preference::PreferenceWord;
pub(super) use tongue::Tongue;
pub use translation::Translation;

use super::clauses::is_pause;
use super::words::{is_unspaced, words};
use crate::format::Span;

// Defines `compiled`, which gives the index of the topic that a module declares.
include!(concat!(env!("OUT_DIR"), "/topics.rs"));

/// One list of a topic.
pub trait Phrases: Copy + Debug + 'static {
    /// The topic's lists, in the order of the enum.
    const ALL: &[Self];
    /// The text of the topic's file.
    const SOURCE: &str;

    /// The list's place in [`Self::ALL`].
    fn number(self) -> usize;

    /// The index of all the topic's lists.
    fn index() -> Index<'static>;

    /// The list's heading in the file.
    fn name(self) -> String {
        format!("{self:?}").to_kebab_case()
    }

    /// The list's phrases as the file has them, with braces expanded.
    fn phrases(self) -> Vec<String> {
        source::phrases_under(Self::SOURCE, &self.name())
    }

    /// Where the list's phrases stand: the longest at each place, in order and without overlap.
    fn find(self, text: &str) -> impl Iterator<Item = Span> {
        let found = Self::index().find(text, 1 << self.number());
        found.map(|found| found.span)
    }

    /// The same for all the topic's lists at once. A longer phrase hides a shorter one of any list.
    fn find_any(text: &str) -> impl Iterator<Item = (Span, Self)> {
        let found = Self::index().find(text, u64::MAX);
        found.map(|found| (found.span, Self::ALL[found.lists.trailing_zeros() as usize]))
    }

    /// Whether the text holds one of the phrases.
    fn is_in(self, text: &str) -> bool {
        self.find(text).next().is_some()
    }

    /// Where the phrase stands that the text's first words are. Bullets and marks may come first.
    fn opening(self, text: &str) -> Option<Span> {
        let found = Self::index().at_start(text, 1 << self.number())?;
        Some(found.span)
    }

    /// Whether the text's first words are one of the phrases.
    fn starts(self, text: &str) -> bool {
        self.opening(text).is_some()
    }

    /// Whether the text's last words are one of the phrases.
    fn ends(self, text: &str) -> bool {
        let last = self.find(text).last();
        last.is_some_and(|span| words(&text[span.end..]).next().is_none())
    }

    /// Whether the text's words are one of the phrases and nothing more.
    fn is(self, text: &str) -> bool {
        self.opening(text)
            .is_some_and(|span| words(&text[span.end..]).next().is_none())
    }

    /// Whether the text is one of the phrases, with no mark before or after it.
    fn matches(self, text: &str) -> bool {
        self.opening(text) == Some(0..text.len())
    }

    /// What follows the phrase that the text starts with, if anything does.
    fn after(self, text: &str) -> Option<&str> {
        let span = self.opening(text)?;
        let is_gap = |c: char| c.is_whitespace() || is_pause(c);
        let (phrase, rest) = text.split_at(span.end);
        // "my" does not come off "my-app", nor "to" off "`to` is a keyword".
        let stands_apart = text[..span.start].trim().is_empty()
            && (rest.starts_with(is_gap) || phrase.ends_with(is_unspaced));
        let rest = rest.trim_start_matches(is_gap);
        (stands_apart && !rest.is_empty()).then_some(rest)
    }
}

/// Whether the text holds a phrase that comes from elsewhere, such as a blueprint's manifest.
/// It is written and matched like a phrase of a list, but without braces.
pub fn holds(text: &str, phrase: &str) -> bool {
    let mut compiler = index::Compiler::default();
    compiler.add(phrase, 0);
    let table = compiler.finish();
    Index::new(&table).find(text, 1).next().is_some()
}
