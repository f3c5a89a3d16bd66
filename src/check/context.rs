//! What a rule looks at: the setup, and the part of it that was asked about.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::Options;
use super::declared::Declared;
use super::subject::{Role, Subject};
use crate::claude::client::listing::Listing;
use crate::claude::client::memory::Memory;
use crate::claude::project::{DirEntry, Document, Layout, Setup, Site, chezmoi};
use crate::system::git;

/// What shows that a folder is also set up for, or published to, another product.
const OTHER_PRODUCTS: &[&str] = &[
    ".codex",
    ".codex-plugin",
    ".cursor",
    ".cursor-plugin",
    ".gemini",
    ".opencode",
    "GEMINI.md",
    "gemini-extension.json",
];

/// Which findings are wanted.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub reported: &'a [PathBuf],
    pub options: &'a Options,
}

impl Request<'_> {
    pub fn reports(&self, path: &Path) -> bool {
        self.reported.iter().any(|top| path.starts_with(top))
    }
}

pub(super) struct Context<'a> {
    /// Every scope that a session would see. Findings outside the reported paths are dropped.
    pub setup: &'a Setup,
    pub options: &'a Options,
    request: Request<'a>,
    subjects: OnceCell<Vec<Subject<'a>>>,
    listing: OnceCell<Listing<'a>>,
    memory: OnceCell<Memory>,
    pub declared: Declared,
}

impl<'a> Context<'a> {
    pub fn new(setup: &'a Setup, request: Request<'a>) -> Self {
        Self {
            setup,
            options: request.options,
            request,
            subjects: OnceCell::new(),
            listing: OnceCell::new(),
            memory: OnceCell::new(),
            declared: Declared::default(),
        }
    }

    /// Whether findings on this file are wanted. A costly rule asks before it does the work.
    pub fn reports(&self, path: &Path) -> bool {
        self.request.reports(path)
    }

    /// Those of the documents that could be read and on which findings are wanted.
    pub fn reported(&self, documents: &'a [Document]) -> impl Iterator<Item = &'a Document> {
        documents
            .iter()
            .filter(|document| document.unreadable.is_none() && self.reports(&document.path))
    }

    /// The reported documents that have one of these roles.
    pub fn subjects(&self, roles: &[Role]) -> impl Iterator<Item = Subject<'a>> {
        let all = self.subjects.get_or_init(|| {
            let of = |role: Role| {
                self.reported(role.documents(self.setup))
                    .map(move |document| Subject { role, document })
            };
            Role::ALL.iter().copied().flat_map(of).collect()
        });
        all.iter()
            .copied()
            .filter(|subject| roles.contains(&subject.role))
    }

    /// The sites in which anything is reported.
    pub fn sites(&self) -> impl Iterator<Item = &'a Site> {
        self.setup
            .sites
            .iter()
            .filter(|site| self.reaches(&site.root))
    }

    /// Whether findings are wanted on this folder or on anything in it.
    pub fn reaches(&self, folder: &Path) -> bool {
        self.reports(folder)
            || self
                .request
                .reported
                .iter()
                .any(|path| path.starts_with(folder))
    }

    pub fn listing(&self) -> &Listing<'a> {
        self.listing.get_or_init(|| Listing::of(self.setup))
    }

    /// Empty for a plugin on its own, which has no memory.
    pub fn memory(&self) -> &Memory {
        let has_memory = || {
            self.setup
                .sites
                .iter()
                .any(|site| site.layout != Layout::Plugin)
        };
        self.memory.get_or_init(|| {
            if has_memory() {
                Memory::of(self.setup)
            } else {
                Memory::default()
            }
        })
    }

    /// What a folder holds, each with its name as the disk spells it.
    pub fn list(&self, folder: &Path) -> Vec<(String, DirEntry)> {
        let name = |entry: &DirEntry| {
            entry
                .path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        self.setup
            .files
            .list(folder)
            .into_iter()
            .map(|entry| (name(&entry), entry))
            .collect()
    }

    /// A file's text; empty if it is missing or unreadable.
    pub fn text(&self, path: &Path) -> String {
        self.setup
            .files
            .read_text(path)
            .ok()
            .flatten()
            .unwrap_or_default()
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.setup.files.exists(path)
    }

    /// Whether a checkout lacks this path by design: git ignores it, or it lies in a submodule that
    /// hasn't been fetched.
    pub fn is_left_out_of_checkout(&self, path: &Path) -> bool {
        let Some(top) = &self.setup.places.git_root else {
            return false;
        };
        let submodules = self.text(&top.join(".gitmodules"));
        let is_in_submodule = submodules
            .lines()
            .filter_map(|line| line.trim().strip_prefix("path = "))
            .map(|folder| top.join(folder))
            .any(|folder| path.starts_with(&folder) && self.list(&folder).is_empty());
        is_in_submodule || path.starts_with(top) && git::Ignores::without_global_list().covers(path)
    }

    /// Whether a file beside this path is installed under its name, as `a.md.tmpl` is.
    pub fn has_source_for(&self, path: &Path) -> bool {
        let beside = self.list(path.parent().unwrap_or(path));
        beside
            .iter()
            .any(|(name, _)| path.ends_with(chezmoi::target_name(name)))
    }

    /// Whether files in this site that Claude Code passes over may be another product's.
    pub fn serves_other_products(&self, site: &Site) -> bool {
        OTHER_PRODUCTS
            .iter()
            .any(|name| self.exists(&site.root.join(name)))
    }

    /// A path as a message names it.
    pub fn show(&self, path: &Path) -> String {
        self.setup.places.show(path)
    }
}
