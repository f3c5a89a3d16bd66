//! Every file and folder that git would not ignore.

use super::{Survey, split, upwards};
use crate::claude::facts::limits::BRACE_EXPANSIONS;
use crate::format::glob::{self, Case, PathPattern};
use crate::system::{disk, git};

/// The survey knows of no file past this many.
const MAX_FILES: usize = 300_000;

/// Both lists are sorted.
pub(super) struct Tree {
    files: Vec<String>,
    folders: Vec<String>,
}

impl Survey<'_> {
    /// Every file, sorted. Installed packages and other checkouts are left out.
    pub fn files(&self) -> &[String] {
        &self.tree().files
    }

    /// Every folder that holds one of [`Self::files`], sorted.
    pub fn folders(&self) -> &[String] {
        &self.tree().folders
    }

    pub fn has_file(&self, path: &str) -> bool {
        holds(self.files(), path)
    }

    /// The files whose paths end with these whole names, shallowest first.
    pub fn files_named(&self, tail: &str) -> Vec<&str> {
        ending_with(self.files(), tail)
    }

    /// The folders whose paths end with these whole names, shallowest first.
    pub fn folders_named(&self, tail: &str) -> Vec<&str> {
        ending_with(self.folders(), tail.trim_end_matches('/'))
    }

    /// The files that a glob in gitignore syntax covers, shallowest first. It may have braces.
    pub fn files_matching(&self, pattern: &str) -> Vec<&str> {
        let mut patterns = Vec::new();
        for one in glob::expand_braces(pattern, BRACE_EXPANSIONS).unwrap_or_default() {
            let anchored = one.strip_prefix('.').filter(|rest| rest.starts_with('/'));
            patterns.extend(PathPattern::new(anchored.unwrap_or(&one), Case::Sensitive));
        }
        shallowest_first(self.files(), |file| {
            patterns.iter().any(|pattern| pattern.covers(file))
        })
    }

    /// The files at any depth below a folder that is not the root.
    pub fn files_under(&self, folder: &str) -> &[String] {
        let start = format!("{folder}/");
        let files = self.files();
        let rest = &files[files.partition_point(|file| *file < start)..];
        &rest[..rest.partition_point(|file| file.starts_with(&start))]
    }

    fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| {
            let root = &self.places.root;
            let on_disk = git::walk_unignored(root, is_own)
                .filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()))
                .map(ignore::DirEntry::into_path);
            let planned = self.disk.added_under(root).map(ToOwned::to_owned);
            let mut files = Vec::new();
            for path in on_disk.take(MAX_FILES).chain(planned) {
                files.extend(path.strip_prefix(root).map(disk::slashed));
            }
            files.sort_unstable();
            files.dedup();
            let folders = folders_of(&files);
            Tree { files, folders }
        })
    }
}

fn is_own(entry: &ignore::DirEntry) -> bool {
    let is_other_checkout =
        entry.depth() > 0 && git::is_folder(entry) && git::is_root(entry.path());
    entry.file_name() != "node_modules" && !is_other_checkout
}

fn folders_of(files: &[String]) -> Vec<String> {
    let mut folders = std::collections::BTreeSet::new();
    for file in files {
        for folder in upwards(split(file).0) {
            if folder.is_empty() || !folders.insert(folder) {
                break;
            }
        }
    }
    folders.into_iter().map(str::to_owned).collect()
}

fn holds(sorted: &[String], path: &str) -> bool {
    sorted.binary_search_by(|it| it.as_str().cmp(path)).is_ok()
}

fn ending_with<'p>(paths: &'p [String], tail: &str) -> Vec<&'p str> {
    let tail = tail.trim_start_matches("./");
    shallowest_first(paths, |path| {
        let start = path.strip_suffix(tail);
        start.is_some_and(|start| start.is_empty() || start.ends_with('/'))
    })
}

fn shallowest_first(paths: &[String], keeps: impl Fn(&str) -> bool) -> Vec<&str> {
    let paths = paths.iter().map(String::as_str);
    let mut kept: Vec<_> = paths.filter(|path| keeps(path)).collect();
    kept.sort_by_key(|path| path.matches('/').count());
    kept
}
