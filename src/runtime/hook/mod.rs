//! What generated hooks do when Claude Code runs them: `claudegen hook ACTION`.
//!
//! These arguments stand in people's settings, so every later release has to accept them.
//! An action is a variant here and a file of its own, and it answers with a [`Reply`], never an
//! exit code.

mod approve;
mod back_up;
mod before_stop;
mod context;
mod job;
mod notify;
mod on_edit;
mod placeholder;
mod require;

use std::path::{Path, PathBuf};
use std::{env, io};

pub use placeholder::Placeholder;
use serde::{Deserialize, Serialize};

use crate::claude::client::hook_io::{HookInput, Reply};
use crate::claude::facts::names::PROJECT_DIR;
use crate::format::glob::GlobError;
use crate::system::disk::{self, ReadError};
use crate::system::git::{self, Repository};
use crate::system::state::{self, NoStateFolder};

/// What every message from these hooks starts with.
pub const PREFIX: &str = "claudegen hook:";

/// What to tell someone whose own client couldn't start these hooks, as when claudegen is run by
/// its full path.
pub fn path_warning() -> Option<&'static str> {
    let program = format!("claudegen{}", env::consts::EXE_SUFFIX);
    let folders = env::var_os("PATH").unwrap_or_default();
    let is_found =
        env::split_paths(&folders).any(|folder| disk::is_executable(&folder.join(&program)));
    (!is_found)
        .then_some("claudegen is not on your PATH, and Claude Code can't run its hooks until it is")
}

#[derive(Debug, clap::Subcommand)]
pub enum Action {
    OnEdit(on_edit::OnEdit),
    Require(require::Require),
    BeforeStop(before_stop::BeforeStop),
    Context(context::Context),
    Notify(notify::Notify),
    BackUp(back_up::BackUp),
    Approve(approve::Approve),
}

impl Action {
    pub fn answer(&self, occasion: &Occasion) -> Result<Reply, HookError> {
        match self {
            Self::OnEdit(action) => action.answer(occasion),
            Self::Require(action) => Ok(action.answer(occasion)),
            Self::BeforeStop(action) => Ok(action.answer(occasion)),
            Self::Context(action) => action.answer(occasion),
            Self::Notify(action) => action.answer(occasion),
            Self::BackUp(action) => action.answer(occasion),
            Self::Approve(action) => Ok(action.answer(occasion)),
        }
    }
}

/// How the person's own command is taken to end, in a test that must not start it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Rehearsal {
    #[default]
    Passes,
    Fails,
}

/// One run of a hook.
#[derive(Debug)]
pub struct Occasion {
    pub input: HookInput,
    /// Commands run here, wherever Claude has `cd`ed to.
    pub root: PathBuf,
    /// In a rehearsal an action starts nothing and writes nothing.
    pub rehearsal: Option<Rehearsal>,
}

impl Occasion {
    pub fn new(input: HookInput, rehearsal: Option<Rehearsal>) -> Self {
        let project = state::path_variable(PROJECT_DIR);
        // In a linked worktree the files to test are that worktree's, though the project's folder
        // stays the same.
        let worktree = input
            .cwd
            .ancestors()
            .find(|folder| is_linked_worktree(folder));
        let root = match (worktree, project) {
            (Some(worktree), Some(project)) if !project.starts_with(worktree) => {
                worktree.to_owned()
            }
            (_, Some(project)) => project,
            (_, None) => PathBuf::from(".").join(&input.cwd),
        };
        Self {
            root: dunce::canonicalize(&root).unwrap_or(root),
            input,
            rehearsal,
        }
    }
}

fn is_linked_worktree(folder: &Path) -> bool {
    git::is_root(folder) && Repository::at(folder).is_linked_worktree()
}

#[derive(Debug, thiserror::Error)]
pub enum HookError {
    #[error(transparent)]
    Glob(#[from] GlobError),
    #[error(transparent)]
    NoStateFolder(#[from] NoStateFolder),
    #[error("can't read {}: {source}", .path.display())]
    Unreadable { path: PathBuf, source: ReadError },
    #[error("can't back up the transcript to {}: {source}", .folder.display())]
    BackUp { folder: PathBuf, source: io::Error },
    #[error(transparent)]
    Job(#[from] job::Failed),
}
