//! `require`: one command that has to pass before another may run.

use super::job::Job;
use super::{Occasion, PREFIX};
use crate::claude::client::hook_io::{Decision, Reply};
use crate::runtime::guard;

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
        let Some(gated) = self
            .before
            .iter()
            .find(|command| guard::runs(&occasion.input, command))
        else {
            return Reply::default();
        };
        match self.job.output(occasion, &[]) {
            Ok(_) => Reply::default(),
            Err(failed) => Reply::decide(
                Decision::Deny,
                format!("{PREFIX} fix this before `{gated}`. {}", failed.in_full()),
            ),
        }
    }
}
