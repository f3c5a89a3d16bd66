//! The hook commands that a person has agreed to have run, kept for each project.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use crate::system::disk;
use crate::system::state::{self, State};

/// A command that isn't claudegen's, which a test would like to run.
#[derive(Debug)]
pub struct Foreign {
    pub command: String,
    /// The file that declares it, as a person would name it.
    pub file: String,
    /// The `env` of the settings, which it would get.
    pub variables: BTreeMap<String, String>,
    /// The digest of each script that it would run. `None` if they can't all be read.
    pub scripts: Option<BTreeMap<PathBuf, String>>,
}

impl Foreign {
    /// What a yes is remembered for: all that can make the same line run something else.
    fn identity(&self) -> Option<String> {
        let mut parts = vec![self.command.clone()];
        for (name, value) in &self.variables {
            parts.push(state::fingerprint(format!("{name}={value}").as_bytes()));
        }
        for (script, digest) in self.scripts.as_ref()? {
            parts.push(format!("{digest} {}", script.display()));
        }
        Some(parts.join("\0"))
    }
}

/// A file for each command, holding it, so that runs at the same time lose nothing.
#[derive(Debug)]
pub struct Consents(PathBuf);

impl Consents {
    pub fn of(state: &State, root: &Path) -> Self {
        Self(state.for_project(root).join("consent"))
    }

    pub fn has(&self, foreign: &Foreign) -> bool {
        let Some(identity) = foreign.identity() else {
            return false;
        };
        disk::read(&self.file(&identity)) == Ok(Some(identity.into_bytes()))
    }

    pub fn record(&self, foreign: &Foreign) -> io::Result<()> {
        match foreign.identity() {
            Some(identity) => state::write_private(&self.file(&identity), identity.as_bytes()),
            None => Ok(()),
        }
    }

    fn file(&self, identity: &str) -> PathBuf {
        self.0.join(state::fingerprint(identity.as_bytes()))
    }
}
