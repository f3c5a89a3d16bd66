//! Reading the files that are to be copied, without tools' litter or what links bring in.

use std::path::{Path, PathBuf};

use crate::change::plan::Content;
use crate::claude::project::Files;
use crate::system::disk::{self, ReadError};
use crate::system::privacy::Private;

/// Nobody would miss these, so they are not even listed.
const LITTER: &[&str] = &[
    ".git",
    ".DS_Store",
    "Thumbs.db",
    "__pycache__",
    ".pytest_cache",
    ".gitkeep",
];
const INSTALLED: &[&str] = &["node_modules", ".venv", "venv"];
/// What Claude Code and its hooks keep in a setup folder as they run.
#[rustfmt::skip]
const STATE: &[&str] = &[
    "projects", "plugins", "history.jsonl", "sessions", "todos", "plans", "logs", "cache",
    "worktrees", "agent-memory-local", "settings.local.json", "guards.local.yaml",
];

/// Why a file is not copied.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Obstacle {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("it is a link that leads nowhere")]
    Dangling,
    #[error("it is a link that leads out of the repository")]
    Outside,
    #[error("it holds installed packages")]
    Installed,
    #[error(transparent)]
    Private(#[from] Private),
    #[error("line {0} seems to hold a secret; if it is none, name the file with --not-secret")]
    Secret(usize),
}

pub fn is_litter(path: &Path) -> bool {
    LITTER.iter().any(|name| path.ends_with(name))
}

pub fn is_installed(path: &Path) -> bool {
    INSTALLED.iter().any(|name| path.ends_with(name))
}

/// Whether a path inside a setup folder stays behind even when a file names it, as
/// `.credentials.json` must.
pub fn is_state(inside: &Path) -> bool {
    inside.as_os_str().as_encoded_bytes().starts_with(b".")
        || STATE.iter().any(|name| inside.starts_with(name))
}

/// The file at `top`, or those under it.
/// A folder of installed packages stands for all that is in it.
pub fn paths_at(top: &Path) -> Vec<PathBuf> {
    if !top.is_dir() {
        return vec![top.to_owned()];
    }
    let entry = |file: &Path| {
        let inside = || file.ancestors().take_while(|folder| *folder != top);
        let installed = inside().filter(|folder| is_installed(folder)).last();
        (!inside().any(is_litter)).then(|| installed.unwrap_or(file).to_owned())
    };
    let mut paths: Vec<_> = Files::default()
        .walk(top)
        .iter()
        .filter_map(|file| entry(file))
        .collect();
    paths.dedup();
    paths
}

/// A file's content, if it really lies inside `boundary`.
pub fn read(path: &Path, boundary: &Path) -> Result<Content, Obstacle> {
    if is_installed(path) {
        return Err(Obstacle::Installed);
    }
    if !disk::real_path(path)
        .map_err(ReadError::from)?
        .starts_with(boundary)
    {
        return Err(Obstacle::Outside);
    }
    Content::read(path)?.ok_or(Obstacle::Dangling)
}
