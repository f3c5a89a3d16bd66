//! Where a typed path starts from.

use std::path::Path;

use crate::claude::client::permissions;
use crate::format::glob::{self, Case, Glob, GlobError};

const MAX_BRACE_EXPANSIONS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// `.env`, `*.lock`, `vendor/`: a name at any depth of the project.
    AnyDepth,
    /// `data/*.json`, `./Makefile`.
    Project,
    /// `~/.ssh`.
    Home,
    /// `/etc/hosts`.
    Absolute,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub start: Start,
    /// What follows the start, with forward slashes. It also covers whatever is inside a folder
    /// that it matches.
    pub pattern: String,
}

impl Target {
    /// One target for each expansion of the braces.
    pub fn all(typed: &str) -> Result<Vec<Self>, GlobError> {
        let typed = typed.trim().replace(std::path::MAIN_SEPARATOR, "/");
        Ok(glob::expand_braces(&typed, MAX_BRACE_EXPANSIONS)?
            .iter()
            .map(|text| Self::new(text))
            .collect())
    }

    fn new(text: &str) -> Self {
        let is_one_name = |text: &str| !text.trim_end_matches('/').contains('/');
        let in_home = ["~/", "$HOME/", "${HOME}/"]
            .iter()
            .find_map(|prefix| text.strip_prefix(prefix));
        let (start, pattern) = match (in_home, text.strip_prefix("**/")) {
            (Some(rest), _) => (Start::Home, rest),
            (_, Some(name)) if is_one_name(name) => (Start::AnyDepth, name),
            _ if Path::new(text).has_root() => (Start::Absolute, text),
            _ if matches!(text, "." | "./") => (Start::Project, "**"),
            _ if is_one_name(text) => (Start::AnyDepth, text),
            _ => (Start::Project, text.trim_start_matches("./")),
        };
        Self {
            start,
            pattern: pattern.to_owned(),
        }
    }

    pub fn validate(&self) -> Result<(), GlobError> {
        Glob::new(&self.pattern, Case::Sensitive).map(drop)
    }

    /// The path as a permission rule spells it, if one can mean the same. Only the shared settings
    /// have an anchor at the project's root. Elsewhere `./` is the closest, and it would match
    /// `./name` and `./name/**` at any depth.
    pub fn specifier(&self, in_shared_settings: bool) -> Option<String> {
        let pattern = &self.pattern;
        let is_one_name = !pattern
            .trim_end_matches("/**")
            .trim_end_matches('/')
            .contains('/');
        match self.start {
            Start::AnyDepth => Some(pattern.clone()),
            Start::Home => Some(format!("~/{pattern}")),
            Start::Absolute => Some(format!("//{}", permissions::from_root(Path::new(pattern)))),
            Start::Project if pattern.starts_with("..") => None,
            Start::Project if in_shared_settings => Some(format!("/{pattern}")),
            Start::Project => (!is_one_name).then(|| format!("./{pattern}")),
        }
    }

    /// A path that it covers: from the project's root, from `~/`, or absolute.
    pub fn sample(&self) -> String {
        [
            if self.start == Start::Home { "~/" } else { "" },
            &glob::sample(&self.pattern),
        ]
        .concat()
    }
}
