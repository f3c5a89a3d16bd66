//! One thing that `split` offers to do.

use super::{Doubt, Source};
use crate::claude::facts::Kind;
use crate::format::name::Name;
use crate::format::{Span, lines};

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
    Skill {
        description: String,
    },
    Rule {
        paths: Vec<String>,
    },
    /// Each ban as the flag of `new hook` that sets it, and its target.
    Guard {
        bans: Vec<(&'static str, String)>,
        exceptions: Vec<String>,
    },
}

impl Destination {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Skill { .. } => Kind::Skill,
            Self::Rule { .. } => Kind::Rule,
            Self::Guard { .. } => Kind::Hook,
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
        let first = lines::Position::of(&self.source.text, self.span.start).line;
        (
            first,
            first + self.text().trim_end().lines().count().saturating_sub(1),
        )
    }
}
