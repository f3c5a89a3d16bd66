//! Keeping a line that we added to `.gitignore` for as long as it hides a file.

use std::path::Path;

use super::plan::Edit;
use crate::claude::project::Files;
use crate::system::{disk, git};

pub fn is_list(path: &Path) -> bool {
    path.ends_with(git::IGNORE_FILE)
}

/// Whether the edit to `list` takes out a line that names one of the files.
pub fn would_expose(list: &Path, edit: &Edit, files: &Files) -> bool {
    let Edit::RemoveLine(line) = edit else {
        return false;
    };
    if !is_list(list) {
        return false;
    }
    let folder = list.parent().unwrap_or(list);
    let name = line.trim_matches('/').replace('\\', "");
    let is_in = |folder: &Path| {
        // A plan may name the file by where a symlink leads.
        let file = folder.join(&name);
        files.exists(&file) && disk::real_path(&file).is_ok_and(|real| files.exists(&real))
    };
    if is_in(folder) {
        return true;
    }
    // A pattern without a slash applies in every folder below, too.
    if line.trim_end_matches('/').contains('/') {
        return false;
    }
    let mut below = git::walk_unignored(folder, git::is_folder);
    below.any(|entry| is_in(entry.path()))
}
