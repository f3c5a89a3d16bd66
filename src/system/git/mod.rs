//! All that claudegen knows of git.
//!
//! Everything is read from the repository's files, except history, for which [`History`] runs git.
//! Nothing here executes what a repository's configuration names, or waits on a pipe.

mod config;
mod history;
mod ignores;
mod index;
#[cfg(all(test, unix))]
mod tests;

use std::path::{Path, PathBuf};

pub use config::Config;
pub use history::HistoryError;
pub use ignores::{IGNORE_FILE, Ignores, NestedLists, is_folder, project_files, walk_unignored};
pub use index::Index;

use super::disk;

/// Whether the folder is the top of a checkout: a repository, a linked worktree or a submodule.
pub fn is_root(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// The top of the nearest checkout that holds this absolute path.
pub fn root_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| is_root(folder))
}

/// One checkout, and the folders in which git keeps its records.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repository {
    root: PathBuf,
    /// Holds `HEAD` and the index.
    git_folder: PathBuf,
    /// Holds what all worktrees share, such as `config` and `info/exclude`.
    common_folder: PathBuf,
}

impl Repository {
    /// The nearest checkout that holds this absolute path.
    pub fn holding(path: &Path) -> Option<Self> {
        root_of(path).map(Self::at)
    }

    /// The checkout whose top is `root`. If there is none, it has no branch and tracks nothing.
    pub fn at(root: &Path) -> Self {
        let dot_git = root.join(".git");
        let git_folder = follow(&dot_git, "gitdir:").unwrap_or(dot_git);
        let common_folder = follow(&git_folder.join("commondir"), "")
            .or_else(|| owner_of_worktree(&git_folder))
            .unwrap_or_else(|| git_folder.clone());
        Self {
            root: root.to_owned(),
            git_folder,
            common_folder,
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Whether `git worktree add` made it. A submodule is not one.
    pub fn is_linked_worktree(&self) -> bool {
        self.git_folder != self.common_folder
    }

    /// The checkout that this linked worktree was added to, unless that repository is bare.
    pub fn main_worktree(&self) -> Option<&Path> {
        if self.is_linked_worktree() && self.common_folder.ends_with(".git") {
            self.common_folder.parent()
        } else {
            None
        }
    }

    /// The branch that is checked out, unless `HEAD` is detached.
    pub fn branch(&self) -> Option<String> {
        let head = read_text(&self.git_folder.join("HEAD"))?;
        let name = head.trim().strip_prefix("ref: refs/heads/")?;
        Some(name.to_owned())
    }

    /// The branch that is checked out, or else the commit.
    pub fn branch_or_commit(&self) -> Option<String> {
        let head = read_text(&self.git_folder.join("HEAD"))?;
        Some(
            head.trim()
                .trim_start_matches("ref: refs/heads/")
                .to_owned(),
        )
    }

    /// The branch that `origin` calls its head, or else the one with a usual name for that.
    pub fn default_branch(&self) -> Option<String> {
        let head = read_text(&self.common_folder.join("refs/remotes/origin/HEAD"));
        let head = head.unwrap_or_default();
        if let Some(name) = head.trim().strip_prefix("ref: refs/remotes/origin/") {
            return Some(name.to_owned());
        }
        let packed = read_text(&self.common_folder.join("packed-refs")).unwrap_or_default();
        let exists = |name: &String| {
            let reference = format!("refs/heads/{name}");
            self.common_folder.join(&reference).is_file()
                || packed.lines().any(|line| line.ends_with(&reference))
                || self.branch().as_ref() == Some(name)
        };
        let usual = ["main", "master", "trunk"].map(str::to_owned);
        usual.into_iter().find(exists)
    }
}

/// The folder that a file of git's names after `prefix`.
fn follow(file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = read_text(file)?;
    let target = text.strip_prefix(prefix)?.trim();
    Some(disk::normalise(&file.parent()?.join(target)))
}

/// `X` for `X/worktrees/NAME`, which still tells when that folder is out of reach.
fn owner_of_worktree(git_folder: &Path) -> Option<PathBuf> {
    let worktrees = git_folder.parent()?;
    if !worktrees.ends_with("worktrees") || git_folder.join("HEAD").exists() {
        return None;
    }
    worktrees.parent().map(Path::to_owned)
}

/// Git reads its files as bytes, so a line in another encoding must not cost the other lines.
fn read_text(file: &Path) -> Option<String> {
    let bytes = disk::read(file).ok()??;
    let text = String::from_utf8_lossy(&bytes);
    Some(text.trim_start_matches('\u{feff}').to_owned())
}
