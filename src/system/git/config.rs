//! The settings in git's configuration files.

use std::path::{Path, PathBuf};

use super::{Repository, read_text};
use crate::format::glob::{Case, PathPattern};
use crate::system::{disk, state};

/// How many includes are followed in all, which also ends a loop of them.
const MAX_INCLUDES: usize = 32;

/// The person's settings and then the repository's, with what they include.
#[derive(Debug, Default)]
pub struct Config {
    home: Option<PathBuf>,
    /// Full keys such as `core.excludesfile`, in the order read.
    entries: Vec<(String, String)>,
    includes: usize,
}

impl Config {
    pub fn read(repository: Option<&Repository>, home: Option<&Path>) -> Self {
        let mut config = Self {
            home: home.map(Path::to_owned),
            ..Self::default()
        };
        let mut files = Vec::new();
        if let Some(file) = state::path_variable("GIT_CONFIG_GLOBAL") {
            files.push(file);
        } else {
            files.extend(config.xdg_file("config"));
            files.extend(home.map(|home| home.join(".gitconfig")));
        }
        if let Some(repository) = repository {
            files.push(repository.common_folder.join("config"));
            files.push(repository.git_folder.join("config.worktree"));
        }
        for file in files {
            config.add_file(&file, repository);
        }
        config
    }

    /// The last value of a key such as `alias.co`.
    pub fn get(&self, key: &str) -> Option<&str> {
        let mut entries = self.entries.iter();
        let (_, value) = entries.rfind(|(known, _)| known.eq_ignore_ascii_case(key))?;
        Some(value)
    }

    pub(super) fn is_on(&self, key: &str) -> bool {
        let value = self.get(key).unwrap_or_default().to_ascii_lowercase();
        matches!(value.as_str(), "true" | "yes" | "on" | "1")
    }

    /// The person's own list of what to ignore in every repository.
    pub(super) fn global_ignore_file(&self, root: &Path) -> Option<PathBuf> {
        match self.get("core.excludesFile") {
            Some(value) => self.path(value, root),
            None => self.xdg_file("ignore"),
        }
    }

    fn xdg_file(&self, name: &str) -> Option<PathBuf> {
        let folder = match state::path_variable("XDG_CONFIG_HOME") {
            Some(folder) => folder,
            None => self.home.as_ref()?.join(".config"),
        };
        Some(folder.join("git").join(name))
    }

    fn path(&self, value: &str, folder: &Path) -> Option<PathBuf> {
        match value.strip_prefix("~/") {
            Some(rest) => Some(self.home.as_ref()?.join(rest)),
            None => Some(folder.join(value)),
        }
    }

    fn add_file(&mut self, file: &Path, repository: Option<&Repository>) {
        let folder = file.parent().unwrap_or(file);
        for (key, value) in parse(&read_text(file).unwrap_or_default()) {
            if self.includes < MAX_INCLUDES
                && self.is_include(&key, repository)
                && let Some(included) = self.path(&value, folder)
            {
                self.includes += 1;
                self.add_file(&included, repository);
            }
            self.entries.push((key, value));
        }
    }

    fn is_include(&self, key: &str, repository: Option<&Repository>) -> bool {
        let Some(section) = key.strip_suffix(".path") else {
            return false;
        };
        match (section.strip_prefix("includeif."), repository) {
            (Some(condition), Some(repository)) => self.holds(condition, repository),
            _ => section == "include",
        }
    }

    /// Of the conditions of `includeIf`, only those on the repository's place are understood.
    fn holds(&self, condition: &str, repository: &Repository) -> bool {
        let (pattern, case) = match condition.split_once(':') {
            Some(("gitdir", pattern)) => (pattern, Case::Sensitive),
            Some(("gitdir/i", pattern)) => (pattern, Case::Ignored),
            _ => return false,
        };
        let Some(path) = self.path(pattern, Path::new("**")) else {
            return false;
        };
        let git_folder = disk::slashed(&repository.git_folder);
        PathPattern::new(&disk::slashed(&path), case)
            .is_ok_and(|pattern| pattern.covers(git_folder.trim_start_matches('/')))
    }
}

/// Each full key with its value. A key without one is `true`.
fn parse(text: &str) -> Vec<(String, String)> {
    let joined = text.replace("\r\n", "\n").replace("\\\n", "");
    let mut section = String::new();
    let mut entries = Vec::new();
    for line in joined.lines() {
        let mut line = line.trim();
        if let Some((header, rest)) = line.strip_prefix('[').and_then(|it| it.split_once(']')) {
            section = match header.split_once(char::is_whitespace) {
                Some((name, inner)) => format!("{}.{}", name.to_lowercase(), unquote(inner)),
                None => header.to_lowercase(),
            };
            line = rest.trim();
        }
        if line.starts_with(|c: char| c.is_ascii_alphabetic()) {
            let (name, value) = line.split_once('=').unwrap_or((line, "true"));
            let key = format!("{section}.{}", unquote(name).to_lowercase());
            entries.push((key, unquote(value)));
        }
    }
    entries
}

/// A value without its quotes, escapes and comment.
fn unquote(value: &str) -> String {
    let mut plain = String::new();
    let mut is_quoted = false;
    let mut chars = value.chars();
    while let Some(c) = chars.next() {
        match c {
            '"' => is_quoted = !is_quoted,
            '#' | ';' if !is_quoted => break,
            '\\' => match chars.next() {
                Some('n') => plain.push('\n'),
                Some('t') => plain.push('\t'),
                other => plain.extend(other),
            },
            c => plain.push(c),
        }
    }
    plain.trim().to_owned()
}
