//! How a rule says what it found.

use std::path::Path;

use super::context::Request;
use super::subject::Subject;
use super::{Diagnostic, Excerpt, Rule, ignores};
use crate::claude::client::memory::MemoryFile;
use crate::claude::project::{Document, JsonFile};
use crate::format::lines::{self, Position};
use crate::format::{Span, secrets};

/// A file and its text, which spans point into.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl<'a> From<&'a Document> for Source<'a> {
    fn from(document: &'a Document) -> Self {
        Self {
            path: &document.path,
            text: &document.text,
        }
    }
}

impl<'a> From<Subject<'a>> for Source<'a> {
    fn from(subject: Subject<'a>) -> Self {
        subject.document.into()
    }
}

impl<'a> From<&'a MemoryFile> for Source<'a> {
    fn from(file: &'a MemoryFile) -> Self {
        Self {
            path: &file.path,
            text: &file.source,
        }
    }
}

impl<'a> From<&'a JsonFile> for Source<'a> {
    fn from(file: &'a JsonFile) -> Self {
        Self {
            path: &file.path,
            text: &file.text,
        }
    }
}

/// How many places in one file a rule reports or examines, since each can take a pass over the
/// file.
pub(super) const MOST_PLACES: usize = 100;

pub(super) struct Report<'a> {
    rule: &'static Rule,
    request: Request<'a>,
    found: &'a mut Vec<Diagnostic>,
    /// How many findings in a row have been on the latest file.
    streak: usize,
}

impl<'a> Report<'a> {
    pub fn new(rule: &'static Rule, request: Request<'a>, found: &'a mut Vec<Diagnostic>) -> Self {
        Self {
            rule,
            request,
            found,
            streak: 0,
        }
    }

    /// A finding at a place in a file.
    /// The message names the cause and says what the client will do.
    pub fn at<'s>(
        &mut self,
        source: impl Into<Source<'s>>,
        span: &Span,
        message: impl AsRef<str>,
    ) -> &mut Diagnostic {
        let Source { path, text } = source.into();
        let is_same_file = self
            .found
            .last()
            .is_some_and(|last| last.path.as_os_str() == path.as_os_str());
        self.streak = if is_same_file { self.streak + 1 } else { 0 };
        if self.streak > MOST_PLACES {
            let surplus = self.push(path, "", "");
            surplus.is_ignored = true;
            return surplus;
        }
        let offset = text.floor_char_boundary(span.start.max(lines::content_start(text)));
        let start = lines::line_start(text, offset);
        let line = text[start..].lines().next().unwrap_or_default();
        let is_ignored = ignores::by_comment(self.rule, text, start);
        self.streak -= usize::from(is_ignored && self.streak > 0);
        let diagnostic = self.push(path, line, message.as_ref());
        diagnostic.is_ignored |= is_ignored;
        if !diagnostic.is_ignored {
            diagnostic.position = Position::of(text, offset);
            diagnostic.excerpt = Some(Excerpt::new(
                line,
                offset - start..span.end.saturating_sub(start),
            ));
        }
        diagnostic
    }

    /// A finding on a file as a whole, such as its name or place.
    pub fn file(&mut self, path: &Path, message: impl AsRef<str>) -> &mut Diagnostic {
        self.push(path, "", message.as_ref())
    }

    fn push(&mut self, path: &Path, line: &str, message: &str) -> &mut Diagnostic {
        self.found.push_mut(Diagnostic {
            rule: self.rule.name,
            severity: self.rule.severity,
            path: path.to_owned(),
            position: Position { line: 1, column: 1 },
            message: secrets::mask(message),
            help: None,
            excerpt: None,
            fix: None,
            is_about_unwritten: false,
            is_ignored: !self.request.reports(path)
                || self.request.options.ignores.covers(self.rule, path, line),
        })
    }
}
