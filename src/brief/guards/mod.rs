//! From what a person says to the guards that enforce it.
//!
//! ```text
//! text -> chunks -> tokens -> clauses -> deeds -> policies
//! ```
//!
//! Grammar alone decides polarity, and what the objects are decides the kind of ban. Every clause
//! is enforced, or is a reason or an alternative, or is handed back as left over.

mod account;
mod chunks;
mod clauses;
mod commands;
mod deeds;
mod demands;
mod files;
mod leeway;
mod object;
mod probes;
mod project;
mod rules;
mod runs;
mod servers;
#[cfg(test)]
mod tests;
mod texts;
mod tokens;
mod written;

use serde::{Deserialize, Serialize};

pub use probes::{Call, Probes};
pub use project::Project;
pub use texts::is_attribution;
pub use written::{Written, may_forbid, written};

use super::decision::Origin;
use super::policy::Policy;
use crate::language::fold::composed;
use crate::language::reading::MOST_BYTES;

/// The hooks that a text asks for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hooks {
    pub guards: Vec<Guard>,
    /// Each instruction to do something at some moment, as typed.
    pub chores: Vec<String>,
    /// The clauses that no hook can enforce, as typed.
    pub left_over: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Guard {
    pub policy: Policy,
    /// What the text allows or recommends. A guard that stops one of these is not written.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passes: Vec<Call>,
}

impl Hooks {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it has a guard, and nothing that a guard leaves undone.
    pub fn is_all_guards(&self) -> bool {
        !self.guards.is_empty() && self.chores.is_empty() && self.left_over.is_empty()
    }
}

/// Reads a text's bans, resolving what they name against the project.
pub fn read(text: &str, project: &Project<'_>) -> Hooks {
    if text.len() > MOST_BYTES {
        return Hooks {
            left_over: vec![text.to_owned()],
            ..Hooks::default()
        };
    }
    account::of(&composed(text), Origin::Typed, project)
}
