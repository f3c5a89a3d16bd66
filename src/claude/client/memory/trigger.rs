//! Which files wake a rule, a skill with `paths`, or the memory of a subfolder.

use std::path::{Path, PathBuf};

use crate::claude::facts::limits;
use crate::format::frontmatter::Frontmatter;
use crate::format::glob::{self, Case, PathPattern};
use crate::system::disk;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Trigger {
    /// The file must be inside this folder, from which the filter is read.
    pub folder: PathBuf,
    pub filter: Option<PathFilter>,
}

impl Trigger {
    pub fn fires_for(&self, file: &Path) -> bool {
        let passes = |inside| {
            self.filter
                .as_ref()
                .is_none_or(|filter| filter.covers(&disk::slashed(inside)))
        };
        file.strip_prefix(&self.folder).is_ok_and(passes)
    }
}

/// The `paths` of a rule or skill, as they are written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PathFilter(pub Vec<String>);

impl PathFilter {
    /// `None` if the field holds nothing back.
    pub fn of(frontmatter: &Frontmatter) -> Option<Self> {
        let patterns = frontmatter.list("paths")?;
        patterns
            .iter()
            .any(|pattern| !matches!(folder_form(pattern), "" | "**"))
            .then_some(Self(patterns))
    }

    /// Whether a relative path with forward slashes matches.
    pub fn covers(&self, path: &str) -> bool {
        self.patterns().any(|pattern| pattern.covers(path))
    }

    /// The patterns as the client reads them, without the broken ones.
    pub fn patterns(&self) -> impl Iterator<Item = PathPattern> {
        let expanded = self
            .0
            .iter()
            .flat_map(|it| glob::expand_braces(it, limits::BRACE_EXPANSIONS))
            .flatten();
        expanded.flat_map(|pattern| PathPattern::new(folder_form(&pattern), Case::Ignored))
    }
}

/// The client drops a final `/**`, so `src/**` matches a `src` folder at any depth.
fn folder_form(pattern: &str) -> &str {
    pattern.strip_suffix("/**").unwrap_or(pattern)
}
