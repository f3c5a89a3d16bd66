//! `require`: one command that has to pass before another may run.
//!
//! The hook runs before the whole tool call. So a line that changes the project on its way to the
//! command is denied: the check would pass on files that are about to change.

use super::job::Job;
use super::{Occasion, PREFIX};
use crate::claude::client::hook_io::{Decision, HookInput, Reply};
use crate::format::terminal;
use crate::program::shell;
use crate::runtime::guard;
use crate::system::{disk, git::Ignores};

/// Commands that bring in changes which their words don't show.
const BRINGS_CHANGES: &[&str] = &[
    "git pull",
    "git merge",
    "git rebase",
    "git cherry-pick",
    "git revert",
    "git am",
    "git apply",
    "git stash pop",
    "git stash apply",
];

/// How many places are tried for the end of the command that waits.
const MAX_ENDS: usize = 32;

/// Deny a command unless another passes first (PreToolUse)
#[derive(Debug, clap::Args)]
#[command(
    before_help = "Example:\n  claudegen hook require --run \"npm test\" --before \"git commit\""
)]
pub struct Require {
    #[command(flatten)]
    job: Job,

    /// The command that has to wait; repeatable
    #[arg(long, value_name = "COMMAND", required = true)]
    before: Vec<String>,
}

impl Require {
    pub fn answer(&self, occasion: &Occasion) -> Reply {
        let mut commands = self.before.iter();
        let Some(gated) = commands.find(|command| guard::runs(&occasion.input, command)) else {
            return Reply::default();
        };
        if let Some(change) = self.earlier_change(&occasion.input, gated, occasion) {
            let check = &self.job.run;
            let reason = format!(
                "{PREFIX} this line {change} before `{gated}`, and `{check}` has to pass on the \
                 result. Make the change in one call, and run `{gated}` in the next."
            );
            return Reply::decide(Decision::Deny, reason);
        }
        match self.job.output(occasion, &[]) {
            Ok(_) => Reply::default(),
            Err(failed) => Reply::decide(
                Decision::Deny,
                format!("{PREFIX} fix this before `{gated}`. {}", failed.in_full()),
            ),
        }
    }

    /// What the call does to the project before it last runs `gated`, in words.
    fn earlier_change(
        &self,
        input: &HookInput,
        gated: &str,
        occasion: &Occasion,
    ) -> Option<String> {
        let line = input.call().command()?;
        let start = with_line(input, up_to(line, gated, input));
        let ignores = Ignores::new(None);
        // What the check itself changes, it changes now too.
        let unseen: Vec<_> = self.job.run.split(" && ").chain([gated]).collect();
        for file in guard::edited_by(&start, &unseen) {
            if let Ok(name) = file.strip_prefix(&occasion.root)
                && !name.starts_with(".git")
                && !ignores.is_ignored(&file)
            {
                let name = terminal::excerpt(&disk::slashed(name), 80);
                return Some(format!("changes {name}"));
            }
        }
        let mut others = BRINGS_CHANGES.iter().filter(|it| !gated.starts_with(**it));
        let command = others.find(|command| guard::runs(&start, command))?;
        Some(format!("runs `{command}`"))
    }
}

/// The line up to the end of the last step that runs `gated`.
fn up_to<'l>(line: &'l str, gated: &str, input: &HookInput) -> &'l str {
    let joints = ["&&", "||", ";", "\n"].map(|joint| line.match_indices(joint));
    let mut joints: Vec<_> = joints.into_iter().flatten().collect();
    joints.sort_unstable();
    let mut start = line;
    for (at, joint) in joints.into_iter().rev().take(MAX_ENDS) {
        if shell::parse(&line[..at]).is_err() {
            continue;
        }
        if guard::runs(&with_line(input, &line[at + joint.len()..]), gated) {
            break;
        }
        if guard::runs(&with_line(input, &line[..at]), gated) {
            start = &line[..at];
        }
    }
    start
}

fn with_line(input: &HookInput, line: &str) -> HookInput {
    let mut changed = input.clone();
    changed.tool_input["command"] = line.into();
    changed
}
