//! What a rule is: a check, with the words and examples that are also its test and its page in the
//! book.

use super::{Context, Report, Severity};

#[derive(Debug)]
pub struct Rule {
    /// What people switch it off by, so it never changes.
    pub name: &'static str,
    /// The gravest that its findings get.
    pub severity: Severity,
    /// One sentence on what it finds.
    pub summary: &'static str,
    /// Markdown on what the client does and how to mend it.
    pub explanation: &'static str,
    /// A project on which it fires.
    pub(super) bad: &'static [ExampleFile],
    /// The same project mended, on which no rule raises an error or a warning.
    pub(super) good: &'static [ExampleFile],
    pub(super) check: fn(&Context<'_>, &mut Report<'_>),
}

/// One file of an example. A path that starts with `~/` is in the home folder.
#[derive(Debug, PartialEq)]
pub(super) struct ExampleFile {
    pub path: &'static str,
    pub text: &'static str,
    pub is_executable: bool,
    /// How many times over the file holds the text.
    pub repeats: usize,
}

pub(super) const fn file(path: &'static str, text: &'static str) -> ExampleFile {
    ExampleFile {
        path,
        text,
        is_executable: false,
        repeats: 1,
    }
}

impl ExampleFile {
    pub const fn repeated(self, repeats: usize) -> Self {
        Self { repeats, ..self }
    }

    pub const fn executable(self) -> Self {
        Self {
            is_executable: true,
            ..self
        }
    }
}

/// The rules of one folder.
pub struct Group {
    pub title: &'static str,
    pub rules: &'static [Rule],
}
