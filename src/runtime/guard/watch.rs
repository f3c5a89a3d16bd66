//! The files that a policy protects: whether a path is one, and which ones a folder holds.

use std::cell::{Cell, OnceCell};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use unicode_normalization::UnicodeNormalization;

use super::census::Census;
use super::limits::Bounds;
use super::policy::Takes;
use super::policy::{Action, Ban, Policy, PolicyError};
use super::policy::{Start, Target};
use super::site::Site;
use crate::format::glob::{self, Case, PathPattern};
use crate::system::disk;
use crate::system::git::{Index, Repository};

/// The most folder entries that one search for protected files looks at.
pub const MAX_ENTRIES: usize = 500_000;

/// Folders that tools own. They are searched only for a pattern that names them.
pub const TOOL_FOLDERS: &[&str] = &[
    ".git",
    "node_modules",
    "target",
    ".venv",
    "venv",
    "__pycache__",
    ".tox",
    ".next",
    ".gradle",
    ".terraform",
];

const CASE: Case = if cfg!(any(windows, target_os = "macos")) {
    Case::Ignored
} else {
    Case::Sensitive
};

pub struct Watch<'a> {
    pub bounds: Bounds<'a>,
    areas: Vec<(&'a Ban, Area)>,
    spared: Vec<Area>,
    overflowed: Cell<bool>,
    has_tripwire: bool,
    /// Whether its bans on reading stay within their paths.
    has_plain_reads: bool,
    /// A census that it shares with other guards, and its place there.
    census: Option<(Rc<Census>, usize)>,
}

impl<'a> Watch<'a> {
    pub fn new(policy: &'a Policy, site: &Site) -> Self {
        let limits = &policy.limits;
        let mut areas = Vec::new();
        for ban in &policy.bans {
            let typed = match ban.action {
                action if action.takes() == Takes::Path => vec![ban.target.as_str()],
                action if !action.is_on_content() => Vec::new(),
                _ if limits.files.is_empty() => vec!["."],
                _ => limits.files.iter().map(String::as_str).collect(),
            };
            for typed in typed {
                let covered = if limits.outside_project {
                    Area::anywhere(typed, site)
                } else {
                    Area::all(typed, site)
                };
                areas.extend(covered.into_iter().map(|area| (ban, area)));
            }
        }
        let spared = policy.spared.iter().flat_map(|path| Area::all(path, site));
        Self {
            bounds: Bounds::new(limits, site),
            areas,
            spared: spared.collect(),
            overflowed: Cell::new(false),
            has_tripwire: policy.has_tripwire(),
            has_plain_reads: !limits.outside_project,
            census: None,
        }
    }

    fn is_spared(&self, path: &Path) -> bool {
        self.spared.iter().any(|area| area.covers(path))
    }

    fn areas(&self, action: Action) -> impl Iterator<Item = &(&'a Ban, Area)> {
        self.areas
            .iter()
            .filter(move |(ban, _)| ban.action.overlaps(action))
    }

    pub fn has(&self, action: Action) -> bool {
        self.areas(action).next().is_some()
    }

    /// The strictest ban on doing this to the file at an absolute, normalised path.
    pub fn ban(&self, action: Action, path: &Path) -> Option<&'a Ban> {
        self.bans(action, path).min_by_key(|ban| ban.ask)
    }

    /// Whether a ban takes in all that the folder may hold.
    pub fn has_folder(&self, action: Action, folder: &Path) -> bool {
        self.ban(action, &folder.join("_")).is_some()
    }

    pub fn bans(&self, action: Action, path: &Path) -> impl Iterator<Item = &'a Ban> {
        self.areas(action)
            .filter(|(_, area)| {
                area.covers(path) && !self.is_spared(path) && self.bounds.has_file(path)
            })
            .map(|(ban, _)| *ban)
    }

    /// The protected files in a folder and below it, or everywhere.
    pub fn files(&self, action: Action, folder: Option<&Path>) -> Vec<PathBuf> {
        let mut files = Vec::new();
        let mut is_whole = true;
        match &self.census {
            Some((census, owner)) if self.is_counted(action) => {
                is_whole = census.collect(*owner, action, folder, &mut files);
            }
            _ => {
                for (_, area) in self.areas(action) {
                    is_whole &= area.collect(folder.unwrap_or(&area.base), &mut files);
                }
                files.retain(|path| !self.is_spared(path));
            }
        }
        if !is_whole {
            self.overflowed.set(true);
        }
        files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        files.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
        files
    }

    /// Whether a census finds the files for this action. The other bans have conditions, and their
    /// paths may cover every file there is.
    fn is_counted(&self, action: Action) -> bool {
        match action {
            Action::Read => self.has_plain_reads,
            _ => action.is_edit() && self.has_tripwire,
        }
    }

    pub fn counted_areas(&self) -> impl Iterator<Item = &(&'a Ban, Area)> {
        let areas = self.areas.iter();
        areas.filter(|(ban, _)| self.is_counted(ban.action))
    }

    pub fn spared(&self) -> &[Area] {
        &self.spared
    }

    pub fn git_index(&self, top: &Path) -> Option<Rc<Index>> {
        match &self.census {
            Some((census, _)) => census.git_index(top),
            None => Repository::at(top).index().map(Rc::new),
        }
    }

    pub fn join(&mut self, census: Rc<Census>, place: usize) {
        self.census = Some((census, place));
    }

    /// Whether a search was cut short at [`MAX_ENTRIES`].
    pub fn overflowed(&self) -> bool {
        self.overflowed.get()
    }

    /// A pattern that was needed and turned out not to be one.
    pub fn fault(&self) -> Option<PolicyError> {
        self.areas
            .iter()
            .find_map(|(_, area)| Some(area.compiled.get()?.as_ref().err()?.clone().into()))
    }
}

/// A folder or file, and the pattern for what is protected below it.
#[derive(Clone)]
pub struct Area {
    pub base: PathBuf,
    /// In gitignore syntax. `None` protects the base and all that it holds.
    pub pattern: Option<String>,
    /// How many names deep the pattern reaches.
    pub depth: usize,
    /// Compiled on first use: most calls name nothing below the base.
    compiled: OnceCell<Result<PathPattern, glob::GlobError>>,
}

impl Area {
    /// Everywhere that a typed path stands for, also through symlinks.
    pub fn all(typed: &str, site: &Site) -> Vec<Self> {
        let mut areas = Vec::new();
        // A file's name may have its accents composed or not, whichever way they were typed.
        let mut spellings: Vec<String> = vec![
            typed.nfc().collect(),
            typed.to_owned(),
            typed.nfd().collect(),
        ];
        spellings.dedup();
        for target in spellings
            .iter()
            .flat_map(|it| Target::all(it).unwrap_or_default())
        {
            let starts = match target.start {
                Start::AnyDepth | Start::Project => site.roots().collect(),
                Start::Home => site.home.as_deref().into_iter().collect(),
                Start::Absolute => vec![Path::new("/")],
            };
            for area in starts.into_iter().map(|start| Self::new(start, &target)) {
                if let Ok(base) = disk::real_path(&area.base)
                    && base != area.base
                {
                    areas.push(Self {
                        base,
                        ..area.clone()
                    });
                }
                areas.push(area);
            }
        }
        areas
    }

    /// As [`Self::all`], but what would start from the project starts from the disk's root.
    fn anywhere(typed: &str, site: &Site) -> Vec<Self> {
        let mut areas = Self::all(typed, site);
        for area in &mut areas {
            if area.base == site.root {
                area.base = site
                    .root
                    .ancestors()
                    .last()
                    .unwrap_or(&site.root)
                    .to_owned();
            }
        }
        areas
    }

    /// Whether it covers the path, or would cover whatever a folder at that path held.
    pub fn covers_folder(&self, path: &Path) -> bool {
        self.covers(path) || self.covers(&path.join("_"))
    }

    fn new(start: &Path, target: &Target) -> Self {
        let mut base = start.to_owned();
        let mut rest = target.pattern.trim_start_matches('/');
        if target.start == Start::AnyDepth {
            return Self {
                base,
                pattern: Some(rest.to_owned()),
                depth: usize::MAX,
                compiled: OnceCell::new(),
            };
        }
        while !rest.is_empty() {
            let (name, after) = rest.split_once('/').unwrap_or((rest, ""));
            // Brackets in a name that exists, such as a route's `[id]`, are not a wildcard.
            if glob::has_wildcard(name) && !base.join(name).exists() {
                break;
            }
            base.push(if name.ends_with(':') {
                format!("{name}/")
            } else {
                name.to_owned()
            });
            rest = after;
        }
        let depth = if rest.contains("**") {
            usize::MAX
        } else {
            rest.split_terminator('/').count()
        };
        let pattern = (!matches!(rest, "" | "*" | "**" | "**/*")).then(|| format!("/{rest}"));
        Self {
            base: disk::normalise(&base),
            pattern,
            depth,
            compiled: OnceCell::new(),
        }
    }

    pub fn covers(&self, path: &Path) -> bool {
        path.strip_prefix(&self.base)
            .is_ok_and(|relative| self.covers_relative(&disk::slashed(relative)))
    }

    pub fn covers_relative(&self, relative: &str) -> bool {
        self.pattern.as_ref().is_none_or(|pattern| {
            if lacks_a_literal(relative, pattern) {
                return false;
            }
            let compiled = self
                .compiled
                .get_or_init(|| PathPattern::new(pattern, CASE));
            compiled
                .as_ref()
                .is_ok_and(|pattern| pattern.covers(relative))
        })
    }

    /// Adds its files in a folder and below it, and returns whether it saw them all. Symlinks to
    /// folders are not followed.
    fn collect(&self, folder: &Path, files: &mut Vec<PathBuf>) -> bool {
        let start = if self.base.starts_with(folder) {
            &self.base
        } else {
            folder
        };
        let Ok(relative) = start.strip_prefix(&self.base) else {
            return true;
        };
        if start.is_file() && self.covers(start) {
            files.push(start.to_owned());
        }
        if relative
            .iter()
            .any(|name| self.skips(&name.to_string_lossy()))
        {
            return true;
        }
        let prefix: String = relative
            .iter()
            .map(|name| format!("{}/", name.to_string_lossy()))
            .collect();
        let mut pending = vec![(start.to_owned(), prefix)];
        let mut seen = 0;
        while let Some((folder, prefix)) = pending.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let name = entry.file_name();
                let name = name.to_string_lossy();
                let relative = [&prefix, &*name].concat();
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    let inside = relative + "/";
                    if self.enters(&name, &inside) {
                        pending.push((entry.path(), inside));
                    }
                } else if self.covers_relative(&relative) {
                    files.push(entry.path());
                }
                seen += 1;
                if seen > MAX_ENTRIES {
                    return false;
                }
            }
        }
        true
    }

    /// Whether a search goes down to this folder, whose path ends with a slash.
    pub fn reaches(&self, inside: &str) -> bool {
        let mut ends = inside.match_indices('/').map(|(slash, _)| slash + 1);
        let mut names = inside.split_terminator('/');
        names.all(|name| {
            ends.next()
                .is_some_and(|end| self.enters(name, &inside[..end]))
        })
    }

    pub fn enters(&self, name: &str, inside: &str) -> bool {
        !self.skips(name)
            && (inside.matches('/').count() < self.depth || self.covers_relative(inside))
    }

    fn skips(&self, name: &str) -> bool {
        TOOL_FOLDERS.contains(&name)
            && !self
                .pattern
                .as_ref()
                .is_some_and(|pattern| pattern.split('/').any(|part| part == name))
    }
}

/// Whether the path lacks a piece that the pattern spells out. That settles most paths, at far less
/// cost than compiling the pattern and running it.
fn lacks_a_literal(path: &str, pattern: &str) -> bool {
    let is_plain = pattern.is_ascii() && !pattern.contains(['[', '\\']) && path.is_ascii();
    let holds = |piece: &str| match CASE {
        Case::Sensitive => path.contains(piece),
        Case::Ignored => path
            .to_ascii_lowercase()
            .contains(&piece.to_ascii_lowercase()),
    };
    is_plain && !pattern.split(['*', '?', '/']).all(holds)
}
