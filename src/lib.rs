//! claudegen turns what a person keeps retyping to Claude Code into files that Claude Code obeys.
//!
//! ```text
//! text or flags -> Decision -> Answers -> Plan -> check the result -> diff -> apply -> journal
//! ```
//!
//! The modules below stand in layers, and each imports only from its own layer and those above it.

#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used))]

// Formats and facts. No I/O.
pub mod shell;
pub mod spec;
pub mod text;

// What is on disk, and what we mean to put there.
pub mod plan;
pub mod project;
pub mod system;

// What Claude Code would do with a setup.
pub mod client;

// Judgements.
pub mod blueprint;
pub mod card;
pub mod guard;
pub mod hook;
pub mod trigger;

// Reports on a setup.
pub mod check;
pub mod context;

// Whole jobs, each giving a report or a plan.
pub mod generate;
pub mod mine;
pub mod share;
pub mod split;
pub mod verify;

// The only code that writes to a setup.
pub mod apply;

// Arguments, prompts and printing.
pub mod cli;

#[cfg(test)]
mod testing;
