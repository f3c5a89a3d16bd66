//! Which memory files and rules the client loads: at the start of a session, and when it touches a
//! file.
//!
//! A session starts at the project's root. A file loads once, however many names or imports lead to
//! it.

mod auto;
mod content;
mod file;
mod loader;
mod trigger;

use std::path::{Path, PathBuf};

pub use content::SENTENCE_ENDS;
pub use file::{ImportedAt, MemoryFile, Origin, Skip, Skipped};
use loader::Loader;
use rustc_hash::FxHashSet;
pub use trigger::{PathFilter, Trigger};

use crate::claude::project::Setup;
use crate::system::git;

#[derive(Debug, Default)]
pub struct Memory {
    /// In the order in which the client reads them, each followed by what it imports.
    pub files: Vec<MemoryFile>,
    /// Files and imports that look as if they load, and don't.
    pub skipped: Vec<Skipped>,
}

impl Memory {
    /// What loads at the start, and the rules that wait for a file. It doesn't look in the
    /// project's subfolders.
    pub fn of(setup: &Setup) -> Self {
        Self::with_folders(setup, [])
    }

    /// Like [`Self::of`], with the memory and rules of these subfolders.
    pub fn with_folders<'a>(setup: &Setup, folders: impl IntoIterator<Item = &'a Path>) -> Self {
        let mut loader = Loader::start(setup);
        for folder in folders {
            loader.enter(folder);
        }
        loader.memory
    }

    /// Like [`Self::of`], with every subfolder that git doesn't ignore. It walks the whole project.
    pub fn everywhere(setup: &Setup) -> Self {
        Self::with_folders(
            setup,
            subfolders(&setup.places.root).iter().map(PathBuf::as_path),
        )
    }

    /// What is loaded once Claude has read or written the file at this absolute path, and nothing
    /// else.
    pub fn with_file(setup: &Setup, file: &Path) -> Self {
        let root = &setup.places.root;
        let mut memory = Self::with_folders(setup, folders_between(root, file));
        let mut seen = FxHashSet::default();
        memory.files.retain(|held| {
            let fires = |trigger: &Trigger| file.starts_with(root) && trigger.fires_for(file);
            held.trigger.as_ref().is_none_or(fires) && seen.insert(held.real_path.clone())
        });
        memory
    }

    /// The files that are in every session from its first turn.
    pub fn at_start(&self) -> impl Iterator<Item = &MemoryFile> {
        self.files.iter().filter(|file| file.trigger.is_none())
    }
}

/// The folders that lead from the root down to a file, without the root.
pub fn folders_between<'a>(root: &Path, file: &'a Path) -> Vec<&'a Path> {
    let mut folders: Vec<_> = file
        .ancestors()
        .skip(1)
        .filter(|it| it.starts_with(root) && *it != root)
        .collect();
    folders.reverse();
    folders
}

/// The folders below the root that git doesn't ignore, and that may have memory, rules or skills of
/// their own.
pub fn subfolders(root: &Path) -> Vec<PathBuf> {
    let is_looked_into = |entry: &ignore::DirEntry| {
        let name = entry.file_name();
        git::is_folder(entry) && name != ".claude" && name != "node_modules"
    };
    let walk = git::walk_unignored(root, is_looked_into);
    let has_memory = |folder: &PathBuf| {
        loader::FOLDER_MARKS
            .iter()
            .any(|name| folder.join(name).exists())
    };
    let mut folders: Vec<_> = walk
        .map(ignore::DirEntry::into_path)
        .filter(has_memory)
        .collect();
    folders.sort();
    folders
}

#[cfg(test)]
mod tests;
