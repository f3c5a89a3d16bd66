//! Globs: gitignore-style path patterns, single-name wildcards and brace expansion.

use globset::{GlobBuilder, GlobMatcher};
use unicode_normalization::UnicodeNormalization;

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
pub struct Glob(GlobMatcher);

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
        Ok(Self(glob.compile_matcher()))
    }

    /// Whether the whole of `path`, written with forward slashes, matches.
    pub fn matches(&self, path: &str) -> bool {
        if path.is_ascii() {
            self.0.is_match(path)
        } else {
            self.0.is_match(path.nfc().collect::<String>())
        }
    }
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

/// Expands `{a,b}` groups from left to right, giving up as soon as there would be more than `limit`
/// results.
pub fn expand_braces(pattern: &str, limit: usize) -> Result<Vec<String>, GlobError> {
    let mut done = Vec::new();
    let mut pending = vec![pattern.to_owned()];
    while let Some(text) = pending.pop() {
        let Some(marks) = first_group(&text) else {
            done.push(text);
            continue;
        };
        if done.len() + pending.len() + marks.len() - 1 > limit {
            return Err(GlobError::TooManyExpansions { limit });
        }
        let before = &text[..marks[0]];
        let after = &text[marks[marks.len() - 1] + 1..];
        pending.extend(
            marks
                .windows(2)
                .rev()
                .map(|pair| [before, &text[pair[0] + 1..pair[1]], after].concat()),
        );
    }
    Ok(done)
}

/// The offsets of the opening brace, the commas and the closing brace of the leftmost group.
fn first_group(text: &str) -> Option<Vec<usize>> {
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut found: Option<Vec<usize>> = None;
    let mut bytes = text.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match (byte, open.last_mut()) {
            (b'\\', _) => {
                bytes.next();
            }
            (b'{', _) => open.push(vec![offset]),
            (b',', Some(marks)) => marks.push(offset),
            (b'}', Some(marks)) => {
                marks.push(offset);
                let is_leftmost = found.as_ref().is_none_or(|inner| marks[0] < inner[0]);
                if marks.len() > 2 && is_leftmost {
                    found = open.pop();
                } else {
                    open.pop();
                }
            }
            _ => {}
        }
        if open.is_empty() && found.is_some() {
            break;
        }
    }
    found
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
        fn an_escaped_name_matches_itself(name in "[a-b*?\\[\\]{},畫 ]{1,12}") {
            prop_assert!(Glob::new(&escape(&name), Case::Sensitive).unwrap().matches(&name));
        }
    }
}
