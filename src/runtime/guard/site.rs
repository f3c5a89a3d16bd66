//! Where a call is made.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::claude::client::hook_io::HookInput;
use crate::claude::facts::names::PROJECT_DIR;
use crate::claude::project::Places;
use crate::system::git::Repository;
use crate::system::{disk, state};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    pub root: PathBuf,
    /// Where the session's shell is now.
    pub cwd: PathBuf,
    pub home: Option<PathBuf>,
}

impl Site {
    /// The project is the one that the session started in, wherever its shell has gone since.
    pub fn of(input: &HookInput) -> Self {
        let real = |path: PathBuf| disk::real_path(&path).unwrap_or(path);
        let cwd = real(std::path::absolute(input.cwd.join(".")).unwrap_or_default());
        let start = state::path_variable(PROJECT_DIR).map_or_else(|| cwd.clone(), real);
        let home = state::home().map(real);
        Self {
            root: Places::new(start, home.clone(), None).root,
            cwd,
            home,
        }
    }

    pub fn at(places: &Places) -> Self {
        Self {
            root: places.root.clone(),
            cwd: places.cwd.clone(),
            home: places.home.clone(),
        }
    }

    /// The project's root, and that of the git worktree which the session has moved into, if it
    /// has.
    pub fn roots(&self) -> impl Iterator<Item = &Path> {
        let is_worktree =
            |folder: &&Path| Repository::at(folder).main_worktree() == Some(&self.root);
        let worktree = self
            .cwd
            .ancestors()
            .take_while(|folder| *folder != self.root)
            .find(is_worktree);
        [self.root.as_path()].into_iter().chain(worktree)
    }

    pub fn show(&self, path: &Path) -> String {
        disk::slashed(path.strip_prefix(&self.root).unwrap_or(path))
    }
}
