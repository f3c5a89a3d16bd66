//! Replacing words outside code and quotations.
//!
//! In `rewrites.txt` a row is `typed => written`, and `typed` may give alternatives in braces.
//! Unlike a phrase, it is matched with its apostrophes and accents, since those are what it mends.

use std::sync::OnceLock;

use heck::ToKebabCase;
use rustc_hash::FxHashMap;

use super::capitalised;
use super::lines::section;
use crate::format::glob::expand_braces;
use crate::language::words::is_unspaced;

const SOURCE: &str = include_str!("rewrites.txt");
const MOST_ALTERNATIVES: usize = 1000;
/// No row's typed side is longer, in bytes.
const LONGEST: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewrite {
    /// Slips and chat abbreviations.
    Spelling,
    /// From "me" to "the user", for a file that the whole team uses.
    ThirdPerson,
    /// From "it must not" to "don't". These apply only at the start of an instruction.
    Order,
    /// From a figure of speech to the task that it stands for.
    Task,
}

type Rows = FxHashMap<String, &'static str>;

impl Rewrite {
    /// The text with every match replaced.
    pub fn apply(self, text: &str) -> String {
        let mut written = String::with_capacity(text.len());
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let before = &text[..text.len() - rest.len()];
            let may_start = is_unspaced(first) || !before.ends_with(joins_words);
            if may_start && let Some((length, replacement)) = self.at_start(rest) {
                written += &replacement;
                rest = &rest[length..];
                continue;
            }
            let length = quoted_length(rest).unwrap_or(first.len_utf8());
            written += &rest[..length];
            rest = &rest[length..];
        }
        written
    }

    /// The length of the longest match that the text starts with, and what replaces it.
    pub fn at_start(self, text: &str) -> Option<(usize, String)> {
        if !text.starts_with(char::is_alphanumeric) {
            return None;
        }
        let reach = text.floor_char_boundary(LONGEST);
        let mut ends = (1..=reach).rev().filter(|end| is_word_end(text, *end));
        let lowered = text[..reach].to_ascii_lowercase();
        ends.find_map(|end| {
            let typed = &text[..end];
            let written = if typed.is_ascii() {
                *self.rows().get(&lowered[..end])?
            } else {
                *self.rows().get(&typed.to_lowercase().replace('’', "'"))?
            };
            // In capitals it is an abbreviation, such as ME or PLS.
            let is_abbreviation = end > 1 && typed.bytes().all(|byte| byte.is_ascii_uppercase());
            let has_capital = typed.starts_with(char::is_uppercase) && !typed.starts_with('I');
            match (is_abbreviation, has_capital) {
                (true, _) => None,
                (false, true) => Some((end, capitalised(written))),
                (false, false) => Some((end, written.to_owned())),
            }
        })
    }

    fn rows(self) -> &'static Rows {
        static ROWS: [OnceLock<Rows>; 4] = [const { OnceLock::new() }; 4];
        ROWS[self as usize].get_or_init(|| {
            let mut rows = Rows::default();
            for row in section(SOURCE, &format!("{self:?}").to_kebab_case()) {
                let (pattern, written) = row.split_once(" =>").unwrap_or_default();
                for typed in expand_braces(pattern, MOST_ALTERNATIVES).unwrap_or_default() {
                    rows.insert(typed, written.trim_start());
                }
            }
            rows
        })
    }
}

/// Whether a word goes on across the character, as in `my-app`, `i.e` and `me@host`.
fn joins_words(c: char) -> bool {
    (c.is_alphanumeric() && !is_unspaced(c))
        || matches!(
            c,
            '\'' | '’' | '-' | '_' | '/' | '.' | '@' | '$' | '\\' | '<' | '>' | '='
        )
}

fn is_word_end(text: &str, end: usize) -> bool {
    let Some((word, rest)) = text.split_at_checked(end) else {
        return false;
    };
    word.ends_with(is_unspaced) || !rest.trim_start_matches('.').starts_with(joins_words)
}

/// The length of the code or quotation that the text starts with.
fn quoted_length(text: &str) -> Option<usize> {
    let pairs = [('`', '`'), ('"', '"'), ('“', '”'), ('「', '」')];
    let (open, close) = pairs
        .into_iter()
        .find(|(open, _)| text.starts_with(*open))?;
    let inside = text[open.len_utf8()..].find(close)?;
    Some(open.len_utf8() + inside + close.len_utf8())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn words_change_and_code_names_and_quotations_stay() {
        let typed = "Dont touch teh `teh` or \"teh\" file w/ teh-x, i think";
        let written = "Don't touch the `teh` or \"teh\" file with teh-x, I think";
        assert_eq!(Rewrite::Spelling.apply(typed), written);
        assert_eq!(
            Rewrite::ThirdPerson.apply("ask me about my-app, 然后告诉我"),
            "ask the user about my-app, 然后告诉用户"
        );
    }

    #[test]
    fn every_row_can_match() {
        for rewrite in [Rewrite::Spelling, Rewrite::ThirdPerson, Rewrite::Order] {
            for typed in rewrite.rows().keys() {
                let matched = rewrite.at_start(typed).map(|(length, _)| length);
                assert_eq!(matched, Some(typed.len()), "{typed}");
            }
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn code_is_never_rewritten(
            code in "(teh|me|i|我给的| |/|é){0,8}",
            before in "(me |é|我){0,3}",
        ) {
            let quoted = format!("`{code}`");
            let written = Rewrite::ThirdPerson.apply(&Rewrite::Spelling.apply(&(before + &quoted)));
            prop_assert!(written.ends_with(&quoted));
        }
    }
}
