//! Guards: a policy on files and commands, and the judging of tool calls against it.
//!
//! `trace` works out what a call would write, read and run, `judge` holds that against the policy,
//! and the `tripwire` catches the edits that neither foresaw. They read the disk, and never run any
//! part of a call.

mod answer;
mod census;
mod commands;
mod content;
mod domain;
pub mod file;
mod in_force;
mod install;
mod judge;
mod limits;
mod pattern;
mod reply;
mod scratch;
mod site;
mod spelling;
#[cfg(test)]
mod tests;
mod trace;
mod tripwire;
mod watch;

pub use in_force::answer_from_files;
pub use policy::{Action, Ban, BanKind, Flag, Policy, PolicyError, Takes, Target};

use std::path::{Path, PathBuf};

use crate::brief::policy;
use crate::claude::client::hook_io::{Decision, HookInput, ToolCall};
use crate::claude::project::Places;

/// Whether the call would run this command, however it is spelt or wrapped.
pub fn runs(input: &HookInput, command: &str) -> bool {
    let policy = Policy {
        bans: vec![Ban::deny(Action::Run, command)],
        ..Policy::default()
    };
    let site = site::Site::of(input);
    let watch = watch::Watch::new(&policy, &site);
    judge::judge(&policy, &watch, input.call(), &site)
        .breach
        .is_some()
}

/// The project's files that the call is seen to create, change or delete, other than through
/// these commands.
pub fn edited_by(input: &HookInput, unseen: &[&str]) -> Vec<PathBuf> {
    // A ban that denies would end the trace at its first breach.
    let ban = Ban {
        ask: true,
        ..Ban::deny(Action::Edit, "./**")
    };
    let policy = Policy {
        bans: vec![ban],
        ..Policy::default()
    };
    let site = site::Site::of(input);
    let watch = watch::Watch::new(&policy, &site);
    let patterns = unseen.iter().map(|it| pattern::Pattern::new(it, &site));
    let trace = trace::of(input.call(), &site, &watch, &Vec::from_iter(patterns));
    trace.touches.into_iter().map(|(_, path)| path).collect()
}

/// What the policy alone decides of a call. `None` lets it through.
pub fn verdict(policy: &Policy, call: ToolCall, places: &Places) -> Option<Decision> {
    let site = site::Site::at(places);
    let watch = watch::Watch::new(policy, &site);
    let breach = judge::judge(policy, &watch, call, &site).breach?;
    Some(breach.ban.decision())
}

/// Whether the policy has a ban on doing this to the file at an absolute path.
pub fn protects(policy: &Policy, action: Action, file: &Path, places: &Places) -> bool {
    let site = site::Site::at(places);
    watch::Watch::new(policy, &site).ban(action, file).is_some()
}
