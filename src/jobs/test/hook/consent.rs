//! The hook commands that a person has agreed to have run, kept for each project.

use std::io;
use std::path::{Path, PathBuf};

use crate::system::disk;
use crate::system::state::{self, State};

/// A file for each command, holding it, so that runs at the same time lose nothing.
#[derive(Debug)]
pub struct Consents(PathBuf);

impl Consents {
    pub fn of(state: &State, root: &Path) -> Self {
        Self(state.for_project(root).join("consent"))
    }

    pub fn has(&self, command: &str) -> bool {
        disk::read(&self.file(command))
            .is_ok_and(|stored| stored.as_deref() == Some(command.as_bytes()))
    }

    pub fn record(&self, command: &str) -> io::Result<()> {
        state::write_private(&self.file(command), command.as_bytes())
    }

    fn file(&self, command: &str) -> PathBuf {
        self.0.join(state::fingerprint(command.as_bytes()))
    }
}
