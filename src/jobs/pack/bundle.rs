//! What has been packed so far, and the one gate that every file passes on its way in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::names::Names;
use super::{Package, Packed, Request};
use crate::change::plan::{Bytes, Content, Plan};
use crate::claude::facts::Kind;
use crate::claude::project::{Layout, Setup, Site};
use crate::format::lines::Position;
use crate::format::secrets;
use crate::jobs::new::local::GitIgnores;
use crate::jobs::share::LeftOut;
use crate::jobs::share::source::{self, Obstacle};
use crate::system::disk;

/// Parts of a file's name, between dots, that mark it as one person's or one machine's.
const PERSONAL_ENDINGS: &[&str] = &[
    "local", "env", "envrc", "log", "pem", "p12", "pfx", "netrc", "npmrc", "pypirc",
];
const SAMPLE_ENDINGS: &[&str] = &["example", "sample", "template"];

pub(super) struct Bundle<'a> {
    pub request: &'a Request,
    pub setup: &'a Setup,
    pub site: &'a Site,
    /// By path inside the package.
    pub files: BTreeMap<PathBuf, Content>,
    /// Each chosen file or skill folder, with its place in the package.
    pub chosen: Vec<(PathBuf, PathBuf)>,
    pub names: Names,
    pub packed: IndexSet<Packed>,
    pub left_out: IndexSet<LeftOut>,
    pub warnings: IndexSet<String>,
    boundary: PathBuf,
    ignores: Option<GitIgnores>,
}

impl<'a> Bundle<'a> {
    pub fn new(request: &'a Request, setup: &'a Setup, site: &'a Site) -> Self {
        let places = &setup.places;
        let (boundary, mut ignores) = match site.layout {
            // A person's own configuration may link wherever they like.
            Layout::Config => (PathBuf::new(), None),
            _ => (
                places.git_root.clone().unwrap_or(places.root.clone()),
                places.git_root.as_deref().map(GitIgnores::new),
            ),
        };
        // Where git ignores the whole setup, that says nothing about any one file.
        ignores.take_if(|ignores| ignores.covers(&site.setup_folder().join("skills/any/SKILL.md")));
        Self {
            request,
            setup,
            site,
            files: BTreeMap::new(),
            chosen: Vec::new(),
            names: Names::new(request.name.as_str()),
            packed: IndexSet::new(),
            left_out: IndexSet::new(),
            warnings: IndexSet::new(),
            boundary,
            ignores,
        }
    }

    pub fn show(&self, path: &Path) -> String {
        self.setup.places.show(path)
    }

    /// A file's content, unless it is personal or holds a secret. If not, it is listed with the reason.
    pub fn admit(&mut self, path: &Path) -> Option<Content> {
        // A linked folder is listed once, rather than file by file.
        let placed = |obstacle| {
            let link = path
                .ancestors()
                .find(|it| it.is_symlink())
                .filter(|_| matches!(obstacle, Obstacle::Outside));
            (link.unwrap_or(path), obstacle)
        };
        self.examine(path)
            .map_err(placed)
            .map_err(|(path, obstacle)| self.leave(self.show(path), obstacle))
            .ok()
    }

    fn examine(&mut self, path: &Path) -> Result<Content, Obstacle> {
        let content = source::read(path, &self.boundary)?;
        let real = disk::real_path(path).unwrap_or_else(|_| path.to_owned());
        if is_personal(path) || is_personal(&real) {
            return Err(Obstacle::Personal);
        }
        if self
            .ignores
            .as_mut()
            .is_some_and(|ignores| ignores.covers(path))
        {
            return Err(Obstacle::Ignored);
        }
        let text = str::from_utf8(&content.bytes.0).unwrap_or_default();
        match self.first_secret(path, text) {
            Some(offset) => Err(Obstacle::Secret(Position::of(text, offset).line)),
            None => Ok(content),
        }
    }

    /// Where a text from this file seems to hold a secret, unless the person has said that the file has none.
    pub fn first_secret(&self, path: &Path, text: &str) -> Option<usize> {
        let is_cleared = self
            .request
            .not_secret
            .iter()
            .any(|cleared| path.starts_with(cleared));
        secrets::find(text)
            .first()
            .map(|span| span.start)
            .filter(|_| !is_cleared)
    }

    pub fn put_text(&mut self, name: impl Into<PathBuf>, text: impl Into<Vec<u8>>) {
        self.files.insert(
            name.into(),
            Content {
                bytes: Bytes(text.into()),
                executable: false,
            },
        );
    }

    pub fn count(&mut self, kind: Kind, name: &str) {
        self.packed.insert(Packed {
            kind,
            name: name.to_owned(),
        });
    }

    pub fn leave(&mut self, what: impl Into<String>, why: impl ToString) {
        self.left_out.insert(LeftOut::new(what, why));
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.insert(warning.into());
    }

    pub fn into_package(self, plan: Plan) -> Package {
        Package {
            plan,
            packed: Vec::from_iter(self.packed),
            left_out: Vec::from_iter(self.left_out),
            warnings: Vec::from_iter(self.warnings),
        }
    }
}

pub(super) fn is_personal(path: &Path) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let has = |endings: &[&str]| name.split('.').skip(1).any(|part| endings.contains(&part));
    has(PERSONAL_ENDINGS) && !has(SAMPLE_ENDINGS)
}
