//! `context`: text for Claude at start-up or with each prompt.

use std::path::{Path, PathBuf};

use super::job::{self, DEFAULT_TIMEOUT, Job};
use super::{HookError, Occasion, PREFIX};
use crate::claude::client::hook_io::Reply;
use crate::claude::facts::names::PROJECT_DIR;
use crate::format::{lines, secrets};
use crate::system::git::Ignores;
use crate::system::privacy::Private;
use crate::system::{disk, state};

/// Stands for a file in a rehearsal.
const UNREAD: &str = "(its content)";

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
        let mut parts = self.say.clone();
        let mut failures = Vec::new();
        for path in &self.file {
            if let Some(text) = content(path, occasion)? {
                parts.push(format!("{}:\n{}", path.display(), lines::tidy(&text)));
            }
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

fn content(path: &Path, occasion: &Occasion) -> Result<Option<String>, HookError> {
    let file = disk::normalise(&occasion.root.join(path));
    if occasion.rehearsal.is_some() {
        let text = public_text(&file, occasion);
        return Ok(Some(text.unwrap_or_else(|| UNREAD.to_owned())));
    }
    disk::read_text(&occasion.root.join(path)).map_err(|source| HookError::Unreadable {
        path: path.to_owned(),
        source,
    })
}

/// A rehearsal runs unasked and is printed, so it reads only what any clone of the project holds.
fn public_text(file: &Path, occasion: &Occasion) -> Option<String> {
    // A test case can move the occasion's root, but not this.
    let project = state::path_variable(PROJECT_DIR).unwrap_or(occasion.root.clone());
    let project = disk::real_path(&project).ok()?;
    let real = disk::real_path(file).ok()?;
    let ignores = Ignores::new(state::home().as_deref());
    if !real.starts_with(&project) || Private::of(&real, &project, Some(&ignores)).is_some() {
        return None;
    }
    let text = disk::read_text(&real).ok()??;
    secrets::find(&text).is_empty().then_some(text)
}
