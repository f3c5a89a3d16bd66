//! The brief: all that files are written from, whoever read the text.
//!
//! Its JSON is what `classify` shows, `new --brief` takes and the person's own Claude fills in.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::guards::Hooks;
use super::outline::Argument;
use crate::claude::facts::Kind;
use crate::format::name::Name;
use crate::language::writing::Tongue;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Brief {
    pub kind: Kind,
    pub name: Name,
    /// What it does and when to use it. For an output style, a short label.
    #[serde(default)]
    pub description: String,
    /// The language of the text, and so of the file.
    #[serde(default)]
    pub language: Tongue,
    /// The situation that calls for it.
    #[serde(default)]
    pub occasion: Option<String>,
    /// What the person says to start it.
    #[serde(default)]
    pub start_phrases: Vec<String>,
    /// What changes each time.
    #[serde(default)]
    pub arguments: Vec<Argument>,
    /// A body that was finished already, in place of the opening, steps, constraints and report.
    #[serde(default)]
    pub body: Option<String>,
    /// The line before the steps. For a memory line, all of it.
    #[serde(default)]
    pub opening: Option<String>,
    #[serde(default)]
    pub steps: Vec<String>,
    /// Conventions, bans and facts, each with its reason.
    #[serde(default)]
    pub constraints: Vec<String>,
    /// Whether only the person may start a skill, because it deploys, publishes or sends.
    #[serde(default)]
    pub user_only: bool,
    /// What a subagent needs beyond reading the project's files.
    #[serde(default)]
    pub abilities: Vec<Ability>,
    /// Where a subagent's input comes from.
    #[serde(default)]
    pub input: Option<String>,
    /// What a subagent is to report.
    #[serde(default)]
    pub report: Vec<String>,
    /// The globs of the files that a rule is for.
    #[serde(default)]
    pub paths: Vec<String>,
    #[serde(default)]
    pub should_trigger: Vec<String>,
    #[serde(default)]
    pub should_not_trigger: Vec<String>,
    /// The guards and the chores of a hook.
    #[serde(default, skip_serializing_if = "Hooks::is_empty")]
    pub hooks: Hooks,
    /// The frames and asides of the text, which the files leave out.
    #[serde(default)]
    pub left_out: Vec<String>,
    /// The clauses that the files can't honour.
    #[serde(default)]
    pub not_understood: Vec<String>,
}

impl Brief {
    /// One that says nothing yet.
    pub fn new(kind: Kind, name: Name) -> Self {
        Self {
            kind,
            name,
            description: String::new(),
            language: Tongue::default(),
            occasion: None,
            start_phrases: Vec::new(),
            arguments: Vec::new(),
            body: None,
            opening: None,
            steps: Vec::new(),
            constraints: Vec::new(),
            user_only: false,
            abilities: Vec::new(),
            input: None,
            report: Vec::new(),
            paths: Vec::new(),
            should_trigger: Vec::new(),
            should_not_trigger: Vec::new(),
            left_out: Vec::new(),
            hooks: Hooks::default(),
            not_understood: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ability {
    Shell,
    Web,
    Edit,
}

impl Ability {
    pub const ALL: [Self; 3] = [Self::Shell, Self::Web, Self::Edit];
}

impl fmt::Display for Ability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Shell => "shell",
            Self::Web => "web",
            Self::Edit => "edit",
        })
    }
}
