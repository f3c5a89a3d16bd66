//! Stock lines that we write into files, in each language.
//!
//! A set of lines is an enum with a `.txt` file beside it. Under a `[line-name]` heading stands one
//! row for each wording: a language's code, a colon and the words. `{0}` and `{1}` are filled in.

use std::fmt::Debug;

use heck::ToKebabCase;

use super::{Tongue, joined};

/// Declares a set of lines, and a test that each has its English and Chinese wordings.
macro_rules! lines {
    (
        $(#[$doc:meta])*
        pub enum $set:ident in $file:literal { $($(#[$line_doc:meta])* $line:ident,)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $set {
            $($(#[$line_doc])* $line,)*
        }

        impl $crate::language::writing::Lines for $set {
            const SOURCE: &str = include_str!($file);
        }

        #[test]
        fn every_line_is_in_english_and_chinese() {
            use $crate::language::writing::{Lines, Tongue};
            for line in [$($set::$line,)*] {
                for tongue in [
                    Tongue::English,
                    Tongue::SimplifiedChinese,
                    Tongue::TraditionalChinese,
                ] {
                    assert!(line.wordings(tongue).next().is_some(), "{line:?} {tongue:?}");
                }
            }
        }
    };
}

/// One line of a set.
pub trait Lines: Copy + Debug {
    /// The text of the set's file.
    const SOURCE: &str;

    /// The line's wordings in exactly this language.
    fn wordings(self, tongue: Tongue) -> impl Iterator<Item = &'static str> {
        let rows = section(Self::SOURCE, &format!("{self:?}").to_kebab_case());
        rows.filter_map(move |row| row.strip_prefix(tongue.code())?.strip_prefix(": "))
    }

    /// The first wording with its gaps filled, in English if the language has none.
    fn say(self, tongue: Tongue, fillings: &[&str]) -> String {
        let own = self.wordings(tongue).chain(self.wordings(Tongue::English));
        own.map(|wording| fill(wording, fillings))
            .next()
            .unwrap_or_default()
    }
}

/// The rows under a heading, without comments and blank lines.
pub(super) fn section(
    source: &'static str,
    name: &str,
) -> impl Iterator<Item = &'static str> + use<> {
    let (_, rest) = source.split_once(&format!("[{name}]")).unwrap_or_default();
    rest.lines()
        .take_while(|row| !row.starts_with('['))
        .filter(|row| !row.is_empty() && !row.starts_with('#'))
}

/// The wording with its gaps filled. A Latin word that lands beside Chinese gets its space.
pub fn fill(wording: &str, fillings: &[&str]) -> String {
    let mut pieces = wording.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (number, rest) = piece.split_once('}').unwrap_or_default();
        let filling = number.parse().ok().and_then(|at: usize| fillings.get(at));
        for next in [filling.copied().unwrap_or_default(), rest] {
            let is_wordlike = |c: char| c.is_alphanumeric() || c == '`';
            let changes_script = filled.ends_with(is_wordlike)
                && next.starts_with(is_wordlike)
                && filled.ends_with(|c: char| c.is_ascii())
                    != next.starts_with(|c: char| c.is_ascii());
            filled = if changes_script {
                joined(&filled, next)
            } else {
                filled + next
            };
        }
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_filling_stays_text_and_is_spaced_from_chinese() {
        assert_eq!(fill("To {0}: {1}", &["{1}", "b"]), "To {1}: b");
        assert_eq!(fill("当{0}时：", &["CI 失败"]), "当 CI 失败时：");
    }
}
