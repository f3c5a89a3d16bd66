//! What a text says that a blueprint can use.

mod clauses;
mod commands;
mod cues;
mod fill;
mod globs;
mod moment;
mod mood;
mod naming;
mod paths;
mod policy;
mod qualifiers;
mod stance;
mod steps;
mod targets;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use globs::globs_of_type;
pub use mood::{Mood, Moods};
pub use steps::list_item;

use crate::format::name::Name;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slots {
    /// The paths and globs that the text is about, as typed.
    pub paths: Vec<String>,
    /// Globs for the file types and folders it names, literally or in words ("test files").
    pub globs: Vec<String>,
    /// The commands that the stance or moment is about. Never the one offered instead. They are as
    /// typed, or spelt out where the text has only words for one: `git push --force` for "force
    /// push".
    pub commands: Vec<String>,
    /// The command that has to wait: `git commit` in "run the tests before every commit".
    pub gated_command: Option<String>,
    pub action: Option<Action>,
    pub stance: Option<Stance>,
    /// Every ban, ask and permission that has a target. The fields above describe the first.
    pub policies: Vec<Policy>,
    /// The paths and commands after an "except".
    pub exceptions: Vec<String>,
    /// The forms of a banned command that the text leaves open, such as `git push
    /// --force-with-lease`.
    pub allowed_forms: Vec<String>,
    /// Whether a ban holds only under a condition that none of these slots carries.
    pub is_conditional: bool,
    pub moment: Option<Moment>,
    /// Whether the work at that moment is what the text turns down: "don't run the tests before a
    /// commit".
    pub is_declined: bool,
    /// Whether each command, and each other word, is ordered, turned down or only mentioned.
    pub moods: Moods,
    /// Whether nothing in the text orders a change or a repair.
    pub orders_no_change: bool,
    /// The outside system, in lower case.
    pub service: Option<String>,
    pub url: Option<String>,
    pub steps: Vec<String>,
    /// Why, or what to do instead.
    pub reason: Option<String>,
    pub name: Option<Name>,
    pub cues: BTreeSet<Cue>,
}

/// One thing that the text forbids, wants to be asked about or allows.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Policy {
    pub stance: Stance,
    pub action: Action,
    /// Commands if the action is to run, and otherwise paths.
    pub targets: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Edit,
    Read,
    Run,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stance {
    Deny,
    Ask,
    Allow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Moment {
    AfterEdit,
    BeforeCommand,
    BeforeStop,
    SessionStart,
    EachPrompt,
    /// Claude has finished, or needs the person.
    Waiting,
    BeforeCompaction,
}

/// A trait of the text that picks a blueprint or a default. Manifests name these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cue {
    /// Its steps run a commit, tag, deploy, publish or send, rather than only print or forbid one.
    SideEffects,
    /// It needs the conversation's history, or back and forth.
    NeedsHistory,
    /// It names its material without holding it: "I keep pasting our release checklist".
    NamesMaterial,
    /// It is material to look things up in, rather than steps.
    Reference,
    /// It looks and reports, and must not change anything.
    ReadOnly,
    /// It runs something with long output.
    Noisy,
    /// It searches docs, the web or a code base for an answer.
    Research,
    /// It is one person's taste, rather than the team's.
    Personal,
    /// It outgrows one subagent.
    ManyAgents,
    /// It is meant for one run only.
    OneRun,
}
