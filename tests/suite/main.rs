//! Tests that run the real binary, in one crate so that they link once.

mod authoring;
mod bare;
mod blueprints;
mod book;
mod briefs;
mod check;
mod classify;
mod context;
mod deploy;
mod encodings;
mod guard;
mod guard_flags;
mod guard_policies;
mod guards_file;
mod hook;
mod hook_gate;
mod hook_tests;
#[cfg(unix)]
mod interview;
mod layers;
mod leaks;
mod mine;
mod new;
mod new_hook;
mod pack;
mod real_client;
mod review;
mod split;
mod support;
mod team_blueprints;
mod transcripts;
mod triggers;
mod triggers_live;
mod undo;
mod writing;
