//! Guards: a policy on files and commands, and the judging of tool calls against it.
//!
//! `trace` works out what a call would write, read and run, `judge` holds that against the policy,
//! and the `tripwire` catches the edits that neither foresaw. They read the disk, and never run any
//! part of a call.

mod action;
mod examples;
mod flags;
mod install;
mod judge;
mod pattern;
mod policy;
mod reply;
mod site;
mod stored;
mod target;
#[cfg(test)]
mod tests;
mod text;
mod trace;
mod tripwire;
mod watch;
mod wording;

pub use action::BanKind;
pub use examples::{Call, Example};
pub use flags::{Flag, Takes};
pub use install::{NativeRules, Registration};
pub use policy::{Action, Ban, Limits, Policy, PolicyError};
pub use target::Target;
pub use text::{Class, Text};

use std::path::Path;

use crate::claude::client::hook_io::HookInput;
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

/// Whether the policy has a ban on doing this to the file at an absolute path.
pub fn protects(policy: &Policy, action: Action, file: &Path, places: &Places) -> bool {
    let site = site::Site {
        root: places.root.clone(),
        cwd: places.cwd.clone(),
        home: places.home.clone(),
    };
    watch::Watch::new(policy, &site).ban(action, file).is_some()
}
