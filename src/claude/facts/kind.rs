//! The kinds of thing that a setup is made of, and the scopes they live in.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Something that must, or must never, happen
    Hook,
    /// A procedure, or reference that only some tasks need
    Skill,
    /// Side work that is noisy or needs fewer tools
    #[value(alias = "agent")]
    Subagent,
    /// Data from a system that Claude can't see
    Mcp,
    /// A fact or convention for every task
    Memory,
    /// A convention for some paths or file types
    Rule,
    /// The tone or shape of every reply
    #[value(alias = "style")]
    OutputStyle,
    /// A saved script that runs many subagents
    Workflow,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::Hook,
        Self::Skill,
        Self::Subagent,
        Self::Mcp,
        Self::Memory,
        Self::Rule,
        Self::OutputStyle,
        Self::Workflow,
    ];

    /// The spelling on the command line and in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Hook => "hook",
            Self::Skill => "skill",
            Self::Subagent => "subagent",
            Self::Mcp => "mcp",
            Self::Memory => "memory",
            Self::Rule => "rule",
            Self::OutputStyle => "output-style",
            Self::Workflow => "workflow",
        }
    }

    /// The folder that holds this kind, for kinds that are files of their own.
    pub fn folder(self) -> Option<&'static str> {
        match self {
            Self::Skill => Some("skills"),
            Self::Subagent => Some("agents"),
            Self::Rule => Some("rules"),
            Self::OutputStyle => Some("output-styles"),
            Self::Workflow => Some("workflows"),
            Self::Hook | Self::Mcp | Self::Memory => None,
        }
    }

    pub fn has_scope(self, scope: Scope) -> bool {
        scope != Scope::Local || self.folder().is_none()
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Ordered as Claude Code loads them.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    /// You, in every project
    User,
    /// Everyone who works on this project
    #[default]
    Project,
    /// You, in this project
    Local,
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::User => "user",
            Self::Project => "project",
            Self::Local => "local",
        })
    }
}
