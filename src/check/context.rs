//! What a rule looks at: the setup, and the part of it that was asked about.

use std::path::{Path, PathBuf};

use super::Options;
use crate::project::{Document, Setup};

pub(super) struct Context<'a> {
    /// Every scope that a session would see. Findings outside the reported paths are dropped.
    pub setup: &'a Setup,
    pub options: &'a Options,
    reported: &'a [PathBuf],
}

impl<'a> Context<'a> {
    pub fn new(setup: &'a Setup, reported: &'a [PathBuf], options: &'a Options) -> Self {
        Self { setup, options, reported }
    }

    /// Whether findings on this file are wanted. A costly rule asks before it does the work.
    pub fn reports(&self, path: &Path) -> bool {
        self.reported.iter().any(|top| is_under(path, top))
    }

    /// Those of the documents on which findings are wanted.
    pub fn reported(&self, documents: &'a [Document]) -> impl Iterator<Item = &'a Document> {
        documents.iter().filter(|document| document.unreadable.is_none() && self.reports(&document.path))
    }

    /// A path as a message names it.
    pub fn show(&self, path: &Path) -> String {
        self.setup.places.show(path)
    }
}

/// [`Path::starts_with`], with a short cut past its parsing, since every rule asks about every file.
fn is_under(path: &Path, top: &Path) -> bool {
    let rest = path.as_os_str().as_encoded_bytes().strip_prefix(top.as_os_str().as_encoded_bytes());
    rest.is_some_and(|rest| rest.first().is_none_or(|next| *next == b'/')) || path.starts_with(top)
}
