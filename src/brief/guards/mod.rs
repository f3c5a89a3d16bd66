//! From what a person says to the guards that enforce it.
//!
//! ```text
//! text -> markings -> clauses -> deeds -> policies -> the likeliest meaning
//! ```
//!
//! A tagger marks what is banned and what narrows the ban. Tables and the project say what the
//! marked words stand for. Every clause is enforced, or is told to Claude as a reason, or is handed
//! back as left over.

mod account;
mod asides;
mod breadth;
mod choice;
mod chores;
mod commands;
mod content;
mod deed;
mod demands;
mod extent;
mod files;
mod laws;
mod leeway;
mod paths;
mod phrase;
mod probes;
mod project;
mod rules;
mod runs;
mod sentence;
mod servers;
mod spelt;
#[cfg(test)]
mod tests;
mod texts;
mod written;

use serde::{Deserialize, Serialize};

pub use probes::{Call, Probes};
pub use project::Project;
pub use texts::is_attribution;
pub use written::{Written, may_forbid, orders, written};

use super::decision::Origin;
use super::list_item;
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

    /// Whether some hook would be written.
    pub fn has_hook(&self) -> bool {
        !self.guards.is_empty() || !self.chores.is_empty()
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
    let mut all = Hooks::default();
    for statement in statements(&composed(text)) {
        let hooks = choice::of(&statement, Origin::Typed, project);
        all.guards.extend(hooks.guards);
        all.chores.extend(hooks.chores);
        all.left_over.extend(hooks.left_over);
    }
    all
}

/// The items of a list, each after the line that leads into the list, or else the whole text.
fn statements(text: &str) -> Vec<String> {
    let mut statements: Vec<String> = Vec::new();
    let mut lead_in = String::new();
    for line in text.lines().map(str::trim).filter(|it| !it.is_empty()) {
        match (list_item(line), statements.last_mut()) {
            (Some(item), _) => statements.push(format!("{lead_in}{item}")),
            (None, _) if line.ends_with([':', '：']) => lead_in = format!("{line} "),
            (None, Some(last)) if lead_in.is_empty() => *last += &format!("\n{line}"),
            (None, _) => statements.push(format!("{lead_in}{line}")),
        }
    }
    if statements.is_empty() && !lead_in.is_empty() {
        statements.push(lead_in);
    }
    statements
}
