//! One thing that `split` offers to do.

use std::path::{Path, PathBuf};

use super::{Doubt, Source};
use crate::brief::Brief;
use crate::claude::facts::Kind;
use crate::format::Span;
use crate::format::name::Name;
use crate::runtime::guard::Policy;

#[derive(Clone, Debug)]
pub struct Proposal<'a> {
    pub source: &'a Source,
    /// The lines that move, or for a guard the sentence that stays.
    pub span: Span,
    /// Where the line after the heading starts. The heading itself also stays.
    pub(super) lead_start: usize,
    /// The heading, or the sentence.
    pub title: String,
    /// Unique among the proposals, and free in the setup.
    pub name: Name,
    pub destination: Destination,
    /// The line that stays under the heading. A guard has none.
    pub pointer: String,
    /// Estimated tokens that no longer load in every session.
    pub saves: usize,
    /// What speaks for a move, the strongest first.
    pub evidence: Vec<&'static str>,
    /// Why it waits for a person to accept it.
    pub doubts: Vec<Doubt>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    Skill {
        brief: Box<Brief>,
        /// The file that will hold the text: SKILL.md, or one that it refers to.
        file: PathBuf,
    },
    Rule {
        paths: Vec<String>,
        file: PathBuf,
    },
    /// A plain file, which only the pointer leads to.
    Reference {
        file: PathBuf,
    },
    Guard(Box<Policy>),
}

impl Destination {
    /// A plain file is reached through a line of memory, and counts as that.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Skill { .. } => Kind::Skill,
            Self::Rule { .. } => Kind::Rule,
            Self::Reference { .. } => Kind::Memory,
            Self::Guard(_) => Kind::Hook,
        }
    }

    /// What it is called in reports.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Reference { .. } => "reference",
            _ => self.kind().as_str(),
        }
    }

    /// The file that will hold the text of a move.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Skill { file, .. } | Self::Rule { file, .. } | Self::Reference { file } => {
                Some(file)
            }
            Self::Guard(_) => None,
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
}
