//! What a script needs from its own folder.

use std::path::{Path, PathBuf};

use super::paths::THEIR_OWN;
use crate::claude::project::Site;
use crate::jobs::share::source;
use crate::program::Language;

/// The files and folders beside a script that it names, or imports as modules.
pub(super) fn used_by(script: &Path, text: &str, site: &Site) -> Vec<PathBuf> {
    let words = |line: &'_ str| -> Vec<String> {
        line.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c))
            .map(str::to_owned)
            .collect()
    };
    let is_import = |words: &Vec<String>| {
        words
            .iter()
            .any(|word| ["import", "require", "require_relative"].contains(&word.as_str()))
    };
    let imported: Vec<_> = text
        .lines()
        .map(words)
        .filter(is_import)
        .flatten()
        .collect();
    let folder = script.parent().unwrap_or(script);
    let is_used = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_code = Language::of_file(&name).is_some();
        let is_module = (is_code || path.is_dir()) && imported.iter().any(|word| *word == stem);
        let is_named = if path.is_dir() {
            text.contains(&format!("/{name}/"))
        } else {
            text.contains(&*name)
        };
        // At the top of a project or a setup, whatever else a script names is what it works on.
        (is_module || is_named)
            && (is_code || (*folder != *site.root && folder != site.setup_folder()))
    };
    let beside = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let is_part = |path: &PathBuf| {
        path != script
            && !source::is_litter(path)
            && !source::is_installed(path)
            && !THEIR_OWN.iter().any(|own| path.ends_with(own))
    };
    let mut used: Vec<_> = beside.filter(is_part).filter(is_used).collect();
    used.sort();
    used
}
