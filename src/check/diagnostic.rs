//! One finding, as data. Every output format is made from it.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::Fix;
use crate::format::lines::Position;
use crate::format::{Span, secrets, terminal};

/// Bytes of a long source line that are shown on each side of the fault.
const MARGIN: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// Advice, which never fails a check.
    Hint,
    /// It probably doesn't do what its author meant.
    Warning,
    /// The client certainly won't do what the file says.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Hint => "hint",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub rule: &'static str,
    pub severity: Severity,
    pub path: PathBuf,
    pub position: Position,
    /// The cause, and what the client will do. It holds no secret.
    pub message: String,
    /// The mend.
    pub help: Option<String>,
    /// `None` for a finding on the file as a whole.
    pub excerpt: Option<Excerpt>,
    pub fix: Option<Fix>,
    /// Whether it is about a file or thing that the person may simply write next.
    pub is_about_unwritten: bool,
    pub(super) is_ignored: bool,
}

impl Diagnostic {
    /// Whether it is the same finding, wherever in the file it now stands.
    pub(super) fn says_the_same_as(&self, other: &Self) -> bool {
        self.rule == other.rule && self.path == other.path && self.message == other.message
    }

    pub(super) fn help(&mut self, mend: impl AsRef<str>) -> &mut Self {
        self.help = Some(secrets::mask(mend.as_ref()));
        self
    }

    /// Lowers this one finding below its rule's severity.
    pub(super) fn severity(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity.min(self.severity);
        self
    }

    /// Lets a plan be written despite this finding, since writing what it names mends it.
    pub(super) fn about_unwritten(&mut self) -> &mut Self {
        self.is_about_unwritten = true;
        self
    }

    pub(super) fn fix(&mut self, fix: impl Into<Option<Fix>>) -> &mut Self {
        self.fix = fix.into();
        self
    }

    /// Shows no source line, for a finding about a secret.
    pub(super) fn conceal(&mut self) -> &mut Self {
        self.excerpt = None;
        self
    }
}

/// A source line that is safe to print: short, with no secret and nothing that acts on a terminal.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    pub text: String,
    pub marked: Span,
}

impl Excerpt {
    pub(super) fn new(line: &str, marked: Span) -> Self {
        let secrets = secrets::find(line);
        let shown = |part: Span| {
            let mut text = String::new();
            let mut next = part.start;
            for secret in secrets
                .iter()
                .filter(|secret| secret.start < part.end && part.start < secret.end)
            {
                text.extend([&line[next..secret.start.max(next)], secrets::MASK]);
                next = secret.end.clamp(next, part.end);
            }
            text.push_str(&line[next..part.end]);
            terminal::clean(&text).into_owned()
        };
        let boundary = |offset| line.floor_char_boundary(offset);
        let start = boundary(marked.start);
        let end = boundary(marked.end.clamp(start, start + 2 * MARGIN));
        let from = boundary(start.saturating_sub(MARGIN));
        let to = boundary(end + MARGIN);
        let cut = |is_cut| if is_cut { "…" } else { "" };
        let before = cut(from > 0).to_owned() + &shown(from..start);
        let fault = shown(start..end);
        let marked = before.len()..before.len() + fault.len();
        Self {
            text: [&before, &fault, &shown(end..to), cut(to < line.len())].concat(),
            marked,
        }
    }
}

/// Puts findings in file order, each once.
pub(super) fn sort(found: &mut Vec<Diagnostic>) {
    fn key(diagnostic: &Diagnostic) -> impl Ord {
        (
            diagnostic.path.as_os_str(),
            diagnostic.position,
            diagnostic.rule,
            &diagnostic.message,
        )
    }
    found.sort_by(|a, b| key(a).cmp(&key(b)));
    found.dedup_by(|a, b| key(a) == key(b));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_secret_beside_or_under_the_mark_is_masked() {
        let line = format!("{{\"a\": 1, \"t\": \"ghp_{}\"}}", "aB3d".repeat(9));
        for marked in [1..4, 20..25] {
            assert!(!Excerpt::new(&line, marked).text.contains("aB3d"));
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_mark_is_always_inside_the_excerpt(
            line in "[a畫\u{1b} ]{0,200}",
            start in 0..400_usize,
            end in 0..400_usize,
        ) {
            let excerpt = Excerpt::new(&line, start..end);
            prop_assert!(excerpt.text.get(excerpt.marked.clone()).is_some());
        }
    }
}
