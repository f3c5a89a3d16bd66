//! Every file and folder of a project that git would not ignore.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::Files;
use crate::system::{disk, git};

/// The tree knows of no file past this many.
const MAX_FILES: usize = 300_000;

/// Sorted paths from the root, with forward slashes. Installed packages and other checkouts are
/// left out.
#[derive(Debug)]
pub struct Tree {
    pub files: Vec<String>,
    /// Each that holds one of the files.
    pub folders: Vec<String>,
    /// The links, pipes and devices among the files.
    pub special: FxHashSet<String>,
}

impl Tree {
    pub(super) fn walk(root: &Path, overlay: &Files) -> Self {
        let inside = |path: &Path| path.strip_prefix(root).ok().map(disk::slashed);
        let mut files = Vec::from_iter(overlay.added_under(root).filter_map(inside));
        let mut special = FxHashSet::default();
        let on_disk = git::walk_unignored(root, is_own).filter(|entry| !git::is_folder(entry));
        for entry in on_disk.take(MAX_FILES) {
            let Some(file) = inside(entry.path()) else {
                continue;
            };
            if !entry.file_type().is_some_and(|kind| kind.is_file()) {
                special.insert(file.clone());
            }
            files.push(file);
        }
        files.sort_unstable();
        files.dedup();
        Self {
            folders: folders_of(&files),
            files,
            special,
        }
    }
}

fn is_own(entry: &ignore::DirEntry) -> bool {
    let is_other_checkout =
        entry.depth() > 0 && git::is_folder(entry) && git::is_root(entry.path());
    entry.file_name() != "node_modules" && !is_other_checkout
}

fn folders_of(files: &[String]) -> Vec<String> {
    let mut folders = BTreeSet::new();
    for file in files {
        for (slash, _) in file.rmatch_indices('/') {
            if !folders.insert(&file[..slash]) {
                break;
            }
        }
    }
    folders.into_iter().map(str::to_owned).collect()
}
