//! What a repository says about itself. It reads files and runs nothing.
//!
//! Each question is answered when it is first asked, and only [`Survey::files`] and what builds on
//! it look at the whole tree. Paths are from the project's root, with forward slashes, and the
//! root itself is the empty path. A file that can't be read or parsed says nothing.

mod automation;
mod commands;
mod ecosystem;
mod generated;
mod history;
mod launch;
mod managers;
mod packages;
mod secrets;
mod tasks;
#[cfg(test)]
mod tests;
mod toolbox;
pub mod tools;
mod tree;

use std::cell::OnceCell;
use std::fmt;

pub use commands::{Command, chain};
pub use ecosystem::Ecosystem;
pub use generated::{Generated, HEADER_BYTES, forbids_editing};
pub use history::migration_glob;
pub use managers::Manager;
pub use packages::{Package, is_fixture};
pub use tasks::Task;
pub use toolbox::{Installed, Proof, extensions_in};

use crate::claude::project::{Files, Places, Setup};
use crate::format::lines;
use crate::program::options::entries;

/// The project at a setup's root.
pub struct Survey<'a> {
    setup: &'a Setup,
    places: &'a Places,
    disk: Files,
    packages: OnceCell<Vec<Package>>,
    tasks: OnceCell<Vec<Task>>,
    automation: OnceCell<Vec<automation::Step>>,
    marked: OnceCell<generated::Marked>,
}

/// A fact, and what shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found<T> {
    pub value: T,
    pub evidence: Evidence,
}

/// A file, and what it says, as in "`package.json` has the script `test`".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evidence {
    pub file: String,
    pub says: String,
}

impl Evidence {
    pub fn new(file: impl Into<String>, says: impl Into<String>) -> Self {
        Self {
            file: file.into(),
            says: says.into(),
        }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.file, self.says)
    }
}

impl<'a> Survey<'a> {
    pub fn of(setup: &'a Setup) -> Self {
        Self {
            setup,
            places: &setup.places,
            disk: setup.files.remembering(),
            packages: OnceCell::new(),
            tasks: OnceCell::new(),
            automation: OnceCell::new(),
            marked: OnceCell::new(),
        }
    }

    /// Whether there is such a file or folder, ignored or not.
    pub fn exists(&self, path: &str) -> bool {
        self.disk.exists(&self.places.root.join(path))
    }

    /// The text of a file.
    pub fn read(&self, path: &str) -> Option<String> {
        let text = self.disk.read_text(&self.places.root.join(path)).ok()??;
        Some(lines::without_bom(&text).to_owned())
    }

    /// The names in a folder, sorted, each with whether it is a folder of its own.
    fn names_in(&self, folder: &str) -> Vec<(String, bool)> {
        let root = &self.places.root;
        let path = match folder {
            "" => root.clone(),
            _ => root.join(folder),
        };
        let mut names = Vec::new();
        for entry in self.disk.list(&path) {
            if let Some(name) = entry.path.file_name().and_then(|name| name.to_str()) {
                names.push((name.to_owned(), entry.is_folder && !entry.is_symlink));
            }
        }
        names
    }

    /// The file in a folder that meets the first of these marks that any does.
    ///
    /// Commas part the marks. Each is a name with at most one `*`, and after a colon may come text
    /// that the file has to hold.
    fn marked(&self, folder: &str, marks: &str) -> Option<String> {
        let names = self.names_in(folder);
        for mark in entries(marks) {
            let (pattern, text) = mark.split_once(':').unwrap_or((mark, ""));
            let mut fitting = Vec::new();
            if !pattern.contains('/') {
                let names = names.iter().map(|(name, _)| name.as_str());
                fitting.extend(names.filter(|name| fits(pattern, name)));
            } else if self.exists(&join(folder, pattern)) {
                fitting.push(pattern);
            }
            for name in fitting {
                let file = join(folder, name);
                if text.is_empty() || self.read(&file).is_some_and(|all| all.contains(text)) {
                    return Some(file);
                }
            }
        }
        None
    }
}

/// Whether a name fits a pattern with at most one `*`.
fn fits(pattern: &str, name: &str) -> bool {
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|it| it.ends_with(end)),
        None => pattern == name,
    }
}

fn join(folder: &str, name: &str) -> String {
    match folder {
        "" => name.to_owned(),
        _ => format!("{folder}/{name}"),
    }
}

/// A path's folder and its last name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Whether the path is the folder, or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder);
    folder.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The folder and each above it, up to the root.
pub fn upwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |it| (!it.is_empty()).then(|| split(it).0))
}
