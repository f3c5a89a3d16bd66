//! claudegen turns what a person keeps retyping to Claude Code into files that Claude Code obeys.
//!
//! Each module below imports only from those above it.

#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used))]

// JSON, YAML, Markdown, globs, secrets and text decoding.
mod format;

// All that reads or writes human language.
mod language;

// Shell parsing, script lexing, and the tables of interpreters, wrappers and tools.
mod program;

// The disk, processes, git and our state folder.
mod system;

// Claude Code's facts, a setup on disk, and what the client would do with it.
mod claude;

// Plan, preview, apply and journal.
mod change;

// What a repository says about itself.
mod survey;

// What a text asks for.
mod brief;

// Which skill or subagent a prompt would reach.
mod trigger;

// What generated hooks call.
mod runtime;

// The rules of `claudegen check`.
mod check;

// One folder a command.
mod jobs;

// Arguments, prompts and printing.
mod cli;

#[cfg(test)]
mod testing;

pub use cli::main;

/// What the tests, the benchmarks and `xtask` need. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::brief::{label, training};
    pub use crate::check::{GROUPS, explain};
    pub use crate::claude::client::listing::{Entry, Listing};
    pub use crate::claude::facts::{Event, Kind, Power, Scope, Tool, fields, names};
    pub use crate::claude::project::{Files, Places, Setup};
    pub use crate::cli::command;
    pub use crate::format::{markdown, terminal};
    pub use crate::jobs::blueprints::Library;
    pub use crate::language::lexicon::Lexicon;
    pub use crate::language::reading::Reading;
    pub use crate::language::table::Key;
    pub use crate::language::tasks::glossary::glosses;
    pub use crate::language::writing::Tongue;
    pub use crate::language::{bans, learnt, roles};
    pub use crate::runtime::guard::file::GuardsFile;
    pub use crate::runtime::guard::{Action, BanKind, Policy};
    pub use crate::system::{disk, process};
}
