//! claudegen turns what a person keeps retyping to Claude Code into files that Claude Code obeys.
//!
//! Each module below imports only from those above it.

#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used))]

// JSON, YAML, Markdown, globs, secrets and text decoding.
pub mod format;

// All that reads human language.
pub mod language;

// Shell parsing, script lexing, and the tables of interpreters and wrappers.
pub mod program;

// The disk, processes, git and our state folder.
pub mod system;

// Claude Code's facts, a setup on disk, and what the client would do with it.
pub mod claude;

// Plan, preview, apply and journal.
pub mod change;

// What a text asks for.
pub mod brief;

// What a repository says about itself.
pub mod survey;

// Which skill or subagent a prompt would reach.
pub mod trigger;

// What generated hooks call.
pub mod runtime;

// The rules of `claudegen check`.
pub mod check;

// One folder a command.
pub mod jobs;

// Arguments, prompts and printing.
pub mod cli;

#[cfg(test)]
mod testing;
