//! One part of a setup, with when it loads and its size in tokens.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::tokens;
use crate::claude::facts::{Scope, limits};

/// When something enters the context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Load {
    Always,
    WithFile,
    OnTask,
    OwnContext,
    Never,
}

impl Load {
    pub const ALL: [Self; 5] = [
        Self::Always,
        Self::WithFile,
        Self::OnTask,
        Self::OwnContext,
        Self::Never,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Always => "Always",
            Self::WithFile => "With a file",
            Self::OnTask => "On a task",
            Self::OwnContext => "In its own context",
            Self::Never => "Never",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    Memory,
    Import,
    AutoMemory,
    Rule,
    OutputStyle,
    /// A skill's line in the listing.
    SkillDescription,
    Skill,
    SubagentDescription,
    Subagent,
    Hook,
    Mcp,
}

/// What becomes of loaded text when the conversation is compacted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Compaction {
    Returns,
    /// Only its start comes back.
    Cut,
    Lost,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub load: Load,
    pub part: Part,
    pub scope: Scope,
    pub path: PathBuf,
    /// For a skill, subagent, style or server.
    pub name: Option<String>,
    /// `None` for what only running it would tell, such as a hook's output.
    pub tokens: Option<usize>,
    /// What brings it in, or keeps it out.
    pub note: Option<String>,
}

impl Item {
    pub(super) fn new(
        load: Load,
        part: Part,
        scope: Scope,
        path: &Path,
        text: Option<&str>,
    ) -> Self {
        Self {
            load,
            part,
            scope,
            path: path.to_owned(),
            name: None,
            tokens: text.map(tokens::estimate),
            note: None,
        }
    }

    /// `None` for what is never in the conversation, or isn't known.
    pub fn after_compaction(&self) -> Option<Compaction> {
        let tokens = self.tokens?;
        Some(match (self.load, self.part) {
            (Load::OwnContext | Load::Never, _) => return None,
            (Load::WithFile, _) | (_, Part::SkillDescription) => Compaction::Lost,
            (_, Part::Skill) if tokens > limits::COMPACTED_SKILL_TOKENS => Compaction::Cut,
            _ => Compaction::Returns,
        })
    }
}

pub(super) fn total<'a>(items: impl IntoIterator<Item = &'a Item>) -> usize {
    items.into_iter().filter_map(|item| item.tokens).sum()
}
