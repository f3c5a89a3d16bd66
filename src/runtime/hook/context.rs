//! `context`: text for Claude at start-up or with each prompt.

use std::path::PathBuf;

use super::job::{self, DEFAULT_TIMEOUT, Job};
use super::{HookError, Occasion, PREFIX};
use crate::claude::client::hook_io::Reply;
use crate::format::lines;
use crate::system::disk;

/// Tell Claude a text, a file's content or a command's output (SessionStart, UserPromptSubmit)
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen hook context --run \"git status --short\"")]
pub struct Context {
    /// Text to pass on; repeatable
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    say: Vec<String>,

    /// A file to pass on, if it exists; repeatable
    #[arg(long, value_name = "PATH", allow_hyphen_values = true)]
    file: Vec<PathBuf>,

    /// A command whose output to pass on; repeatable
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true)]
    run: Vec<String>,

    /// Give up on a command after this long
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT)]
    timeout: u64,
}

impl Context {
    /// A command that fails is reported to the person, and costs none of the other parts.
    pub fn answer(&self, occasion: &Occasion) -> Result<Reply, HookError> {
        let (mut parts, mut failures) = (self.say.clone(), Vec::new());
        for path in &self.file {
            let text = disk::read_text(&occasion.root.join(path)).map_err(|source| {
                HookError::Unreadable {
                    path: path.clone(),
                    source,
                }
            })?;
            let text = text.or_else(|| occasion.rehearsal.map(|_| "(its content)".to_owned()));
            parts.extend(text.map(|text| format!("{}:\n{}", path.display(), lines::tidy(&text))));
        }
        for command in &self.run {
            match Job::of(command, self.timeout).output(occasion, &[]) {
                Ok(output) => parts.push(format!("$ {command}\n{}", job::both_ends(&output))),
                Err(failed) => failures.push(format!("{PREFIX} {}", failed.in_full())),
            }
        }
        let joined = |texts: Vec<String>| (!texts.is_empty()).then(|| texts.join("\n\n"));
        Ok(Reply {
            context: joined(parts),
            notice: joined(failures),
            ..Reply::default()
        })
    }
}
