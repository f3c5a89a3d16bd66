//! `before-stop`: a command that has to pass before Claude finishes.

use super::job::Job;
use super::{Occasion, PREFIX};
use crate::claude::client::hook_io::{Decision, Reply};

/// Send Claude back to work, once, if a command fails when it wants to stop (Stop)
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen hook before-stop --run \"cargo test\"")]
pub struct BeforeStop {
    #[command(flatten)]
    job: Job,
}

impl BeforeStop {
    pub fn answer(&self, occasion: &Occasion) -> Reply {
        match self.job.output(occasion, &[]) {
            Ok(_) => Reply::default(),
            // Claude has had its turn.
            // A failure that it can't fix would otherwise keep it going round.
            Err(failed) if occasion.input.stop_hook_active => Reply::default()
                .with_notice(format!("{PREFIX} Claude has stopped, although {failed}.")),
            Err(failed) => Reply::decide(
                Decision::Deny,
                format!(
                    "{PREFIX} before you finish, fix this or say why you can't. {}",
                    failed.in_full()
                ),
            ),
        }
    }
}
