//! Whether a file, a folder or a branch is within a policy's limits.

use std::cell::OnceCell;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::pattern::{UNKNOWN, wildcard_fits};
use super::policy::Limits;
use super::site::Site;
use super::watch::Area;
use crate::survey;
use crate::system::git::{Index, Repository};

/// A policy's limits at one site.
pub struct Bounds<'a> {
    pub limits: &'a Limits,
    site: Site,
    folders: Vec<Area>,
    /// The index, and the files in it that no commit has yet.
    committed: OnceCell<Option<(Index, Vec<PathBuf>)>>,
}

impl<'a> Bounds<'a> {
    pub fn new(limits: &'a Limits, site: &Site) -> Self {
        let below_root = limits.folders.iter().filter(|it| !is_root(it));
        Self {
            limits,
            site: site.clone(),
            folders: below_root.flat_map(|it| Area::all(it, site)).collect(),
            committed: OnceCell::new(),
        }
    }

    pub fn has_file(&self, file: &Path) -> bool {
        let limits = self.limits;
        let is_placed = limits.folders.is_empty() && !limits.outside_project;
        (is_placed || file.parent().is_some_and(|folder| self.has_folder(folder)))
            && (!limits.outside_project || is_on_disk(file))
            && (!limits.generated || is_generated(file))
            && (!limits.committed || self.is_committed(file))
    }

    /// The folder `.` is the project's root alone. Any other includes those below it.
    pub fn has_folder(&self, folder: &Path) -> bool {
        let limits = self.limits;
        if limits.outside_project
            && (!is_on_disk(folder) || self.site.roots().any(|root| folder.starts_with(root)))
        {
            return false;
        }
        limits.folders.is_empty()
            || self.folders.iter().any(|area| area.covers_folder(folder))
            || (limits.folders.iter().any(|it| is_root(it))
                && self.site.roots().any(|root| folder == root))
    }

    pub fn tests_branch(&self) -> bool {
        !self.limits.branches.is_empty() || !self.limits.except_branches.is_empty()
    }

    pub fn has_branch(&self, branch: &str) -> bool {
        let is_among = |all: &[String]| all.iter().any(|wanted| wildcard_fits(wanted, branch));
        (self.limits.branches.is_empty() || is_among(&self.limits.branches))
            && !is_among(&self.limits.except_branches)
    }

    fn is_committed(&self, file: &Path) -> bool {
        let known = self.committed.get_or_init(|| {
            let repository = Repository::holding(file)?;
            let staged = repository.history().staged().unwrap_or_default();
            let added = staged.iter().filter(|change| !change.existed);
            let added = added.map(|change| repository.root().join(&change.name));
            Some((repository.index()?, added.collect()))
        });
        known.as_ref().is_some_and(|(index, added)| {
            index.is_tracked(file) && !added.iter().any(|new| new == file)
        })
    }
}

fn is_root(typed: &str) -> bool {
    matches!(typed, "." | "./")
}

/// Whether it is known to be neither a device nor a place that only running the call would give.
fn is_on_disk(path: &Path) -> bool {
    !path.starts_with("/dev") && !path.starts_with(Path::new("/").join(UNKNOWN))
}

fn is_generated(file: &Path) -> bool {
    let mut head = Vec::new();
    let read = |file: File| {
        file.take(survey::HEADER_BYTES as u64)
            .read_to_end(&mut head)
    };
    file.is_file() && File::open(file).and_then(read).is_ok() && survey::forbids_editing(&head)
}
