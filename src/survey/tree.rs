//! Finding the project's files and folders.

use super::Survey;
use crate::claude::facts::limits::BRACE_EXPANSIONS;
use crate::format::glob::{self, Case, PathPattern};

impl Survey<'_> {
    /// Every file, sorted. Installed packages and other checkouts are left out.
    pub fn files(&self) -> &[String] {
        &self.setup.tree().files
    }

    /// Every folder that holds one of [`Self::files`], sorted.
    pub fn folders(&self) -> &[String] {
        &self.setup.tree().folders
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
            if let Ok(pattern) = PathPattern::new(anchored.unwrap_or(&one), Case::Sensitive) {
                patterns.push((longest_literal(&one).to_owned(), pattern));
            }
        }
        shallowest_first(self.files(), |file| {
            let mut all = patterns.iter();
            all.any(|(literal, pattern)| file.contains(literal) && pattern.covers(file))
        })
    }

    /// The files at any depth below a folder that is not the root.
    pub fn files_under(&self, folder: &str) -> &[String] {
        let start = format!("{folder}/");
        let files = self.files();
        let rest = &files[files.partition_point(|file| *file < start)..];
        &rest[..rest.partition_point(|file| file.starts_with(&start))]
    }
}

/// Text that every path which the glob covers must hold. It rules most out at little cost.
fn longest_literal(glob: &str) -> &str {
    let plain = glob.split(['[', '\\']).next().unwrap_or_default();
    let pieces = plain.split(|c: char| !c.is_ascii_alphanumeric());
    pieces.max_by_key(|it| it.len()).unwrap_or_default()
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
