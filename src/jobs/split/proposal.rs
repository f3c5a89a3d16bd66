//! One thing that `split` offers to do.

use std::path::PathBuf;

use super::{Doubt, Source, doubt};
use crate::claude::facts::{Kind, limits};
use crate::claude::project::{Places, PlacesError};
use crate::format::Span;
use crate::format::name::Name;
use crate::runtime::guard::Policy;

/// The text of a skill goes in this file when SKILL.md can't hold it as it is.
const REFERENCE_FILE: &str = "references/reference.md";

#[derive(Clone, Debug)]
pub struct Proposal<'a> {
    pub source: &'a Source,
    /// The lines that move, or for a guard the sentence that stays.
    pub span: Span,
    /// The heading, or the sentence.
    pub title: String,
    /// Unique among the proposals, and free in the setup.
    pub name: Name,
    pub destination: Destination,
    /// Estimated tokens that no longer load in every session.
    pub saves: usize,
    /// Why it waits for a person to accept it.
    pub doubts: Vec<Doubt>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    Skill { description: String },
    Rule { paths: Vec<String> },
    Guard(Box<Policy>),
}

impl Destination {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Skill { .. } => Kind::Skill,
            Self::Rule { .. } => Kind::Rule,
            Self::Guard(_) => Kind::Hook,
        }
    }
}

impl<'a> Proposal<'a> {
    pub fn is_confident(&self) -> bool {
        self.doubts.is_empty()
    }

    pub fn text(&self) -> &'a str {
        &self.source.text[self.span.clone()]
    }

    /// Its first and last line, counted from one.
    pub fn lines(&self) -> (usize, usize) {
        let first = self.source.line_of(self.span.start);
        let more = self.text().trim_end().lines().skip(1).count();
        (first, first + more)
    }

    pub(super) fn needs_reference_file(&self) -> bool {
        let is_long = self.text().lines().count() > limits::SKILL_BODY_LINES * 4 / 5;
        self.destination.kind() == Kind::Skill
            && (is_long || doubt::has_skill_variables(self.text()))
    }

    pub(super) fn main_file(&self, places: &Places) -> Result<PathBuf, PlacesError> {
        let kind = self.destination.kind();
        places.file_of(kind, self.name.as_str(), self.source.scope)
    }

    /// The file that will hold the text of a move.
    pub(super) fn text_file(&self, places: &Places) -> Result<PathBuf, PlacesError> {
        let main = self.main_file(places)?;
        if self.needs_reference_file() {
            return Ok(main.with_file_name(REFERENCE_FILE));
        }
        Ok(main)
    }
}
