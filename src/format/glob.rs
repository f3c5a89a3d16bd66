//! Globs: gitignore-style path patterns, single-name wildcards and brace expansion.

use std::sync::OnceLock;

use globset::{GlobBuilder, GlobMatcher};
use unicode_normalization::UnicodeNormalization;

use super::braces;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GlobError {
    #[error("`{pattern}` is not a valid glob: {problem}")]
    Invalid { pattern: String, problem: String },
    #[error("the braces expand to more than {limit} patterns")]
    TooManyExpansions { limit: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Sensitive,
    Ignored,
}

/// A glob in which `*` stops at `/` and `**` doesn't. Braces are ordinary characters. An accent
/// matches whether it is composed with its letter or not.
#[derive(Clone, Debug)]
pub struct Glob {
    glob: globset::Glob,
    /// Text that every match holds, in lower case.
    literal: String,
    /// Compiling costs as much as a thousand matches, so it waits for a path with that text.
    matcher: OnceLock<GlobMatcher>,
}

impl Glob {
    pub fn new(pattern: &str, case: Case) -> Result<Self, GlobError> {
        let glob = GlobBuilder::new(&escape_braces(&pattern.nfc().collect::<String>()))
            .literal_separator(true)
            .backslash_escape(true)
            .case_insensitive(case == Case::Ignored)
            .build()
            .map_err(|fault| GlobError::Invalid {
                pattern: pattern.to_owned(),
                problem: fault.kind().to_string(),
            })?;
        Ok(Self {
            literal: longest_literal(glob.glob()).to_ascii_lowercase(),
            glob,
            matcher: OnceLock::new(),
        })
    }

    /// Whether the whole of `path`, written with forward slashes, matches.
    pub fn matches(&self, path: &str) -> bool {
        if path.is_ascii() {
            self.matches_composed(path)
        } else {
            self.matches_composed(&path.nfc().collect::<String>())
        }
    }

    fn matches_composed(&self, path: &str) -> bool {
        if self.matcher.get().is_none() && !path.to_ascii_lowercase().contains(&self.literal) {
            return false;
        }
        let matcher = self.matcher.get_or_init(|| self.glob.compile_matcher());
        matcher.is_match(path)
    }
}

/// The longest part of a name without a wildcard, before any class or escape.
fn longest_literal(pattern: &str) -> &str {
    let plain = pattern.split(['[', '\\']).next().unwrap_or_default();
    let parts = plain.split(['*', '?', '/']);
    parts.max_by_key(|part| part.len()).unwrap_or_default()
}

/// A pattern in gitignore syntax: it matches at any depth unless it has a slash before its end,
/// and covers everything inside a folder that it matches.
#[derive(Clone, Debug)]
pub struct PathPattern {
    glob: Glob,
    folders_only: bool,
}

impl PathPattern {
    pub fn new(pattern: &str, case: Case) -> Result<Self, GlobError> {
        let trimmed = pattern.trim_end_matches('/');
        let depth = if trimmed.contains('/') { "" } else { "**/" };
        let glob = Glob::new(&[depth, trimmed.trim_start_matches('/')].concat(), case).map_err(
            |fault| match fault {
                GlobError::Invalid { problem, .. } => GlobError::Invalid {
                    pattern: pattern.to_owned(),
                    problem,
                },
                other => other,
            },
        )?;
        Ok(Self {
            glob,
            folders_only: pattern.ends_with('/'),
        })
    }

    /// Whether the file at this relative path, written with forward slashes, is covered.
    pub fn covers(&self, path: &str) -> bool {
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        (!self.folders_only && self.glob.matches(path))
            || folders.any(|folder| self.glob.matches(folder))
    }
}

/// Whether any of the patterns covers the path, once its braces are expanded within `limit`.
pub fn any_covers(
    patterns: &[impl AsRef<str>],
    path: &str,
    limit: usize,
) -> Result<bool, GlobError> {
    for pattern in patterns {
        for expanded in expand_braces(pattern.as_ref(), limit)? {
            if PathPattern::new(&expanded, Case::Sensitive)?.covers(path) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// A pattern that matches exactly `text`.
pub fn escape(text: &str) -> String {
    escaped(text, "\\*?[]")
}

/// The text with a backslash before each of the `special` characters.
pub fn escaped(text: &str, special: &str) -> String {
    let mut pattern = String::with_capacity(text.len());
    for c in text.chars() {
        if special.contains(c) {
            pattern.push('\\');
        }
        pattern.push(c);
    }
    pattern
}

/// A path that a pattern without braces matches.
pub fn sample(pattern: &str) -> String {
    let mut sample = String::new();
    let pattern = pattern.replace("**/", "").replace("**", "*");
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        match c {
            '*' => sample.push_str("example"),
            '?' => sample.push('x'),
            '\\' => sample.extend(chars.next()),
            '[' => {
                let class: String = chars.by_ref().take_while(|c| *c != ']').collect();
                match class.chars().next() {
                    Some('!' | '^') => sample.push('_'),
                    first => sample.extend(first),
                }
            }
            c => sample.push(c),
        }
    }
    if sample.ends_with('/') {
        sample + "example"
    } else {
        sample
    }
}

/// The library reads `{a,b}` as a choice, and git as plain text.
pub fn escape_braces(pattern: &str) -> String {
    let mut escaped = String::with_capacity(pattern.len());
    let mut after_backslash = false;
    for c in pattern.chars() {
        if matches!(c, '{' | '}') && !after_backslash {
            escaped.push('\\');
        }
        after_backslash = c == '\\' && !after_backslash;
        escaped.push(c);
    }
    escaped
}

/// [`braces::expand`], with an error for a pattern that has more than `limit` results.
pub fn expand_braces(pattern: &str, limit: usize) -> Result<Vec<String>, GlobError> {
    braces::expand(pattern, limit).ok_or(GlobError::TooManyExpansions { limit })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn patterns_follow_gitignore() {
        for (pattern, path, covered) in [
            ("*.ts", "a/b.ts", true),
            ("src", "x/src/a.rs", true),
            ("/src/**", "src/a/b", true),
            ("data/*.json", "src/data/a.json", false),
            ("data/*.json", "data/old/a.json", false),
            ("out/", "out", false),
            ("./src/**", "src/a", false),
            ("*.{a,b}", "x.a", false),
            (r"app/\[id\]/**", "app/[id]/page.tsx", true),
        ] {
            assert_eq!(
                PathPattern::new(pattern, Case::Sensitive)
                    .unwrap()
                    .covers(path),
                covered,
                "{pattern} {path}"
            );
        }
    }

    #[test]
    fn braces_expand_in_order_within_a_limit() {
        assert_eq!(
            expand_braces("{a,{b,c}}.{x,}{k}", 10).unwrap(),
            ["a.x{k}", "a.{k}", "b.x{k}", "b.{k}", "c.x{k}", "c.{k}"]
        );
        assert_eq!(
            expand_braces(&"{a,b}".repeat(60), 1000),
            Err(GlobError::TooManyExpansions { limit: 1000 })
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_glob_answers_alike_before_and_after_it_is_compiled(
            pattern in r"(a|B|é|/|\*|\?|\[ab\]|\\a|\{){1,5}",
            path in "[aAbBé/{]{0,5}",
            case in prop::sample::select(&[Case::Sensitive, Case::Ignored]),
        ) {
            let glob = Glob::new(&pattern, case).unwrap();
            prop_assert_eq!(glob.matches(&path), glob.glob.compile_matcher().is_match(&path));
        }

        #[test]
        fn an_escaped_name_matches_itself(name in "[a-b*?\\[\\]{},畫 ]{1,12}") {
            prop_assert!(Glob::new(&escape(&name), Case::Sensitive).unwrap().matches(&name));
        }
    }
}
