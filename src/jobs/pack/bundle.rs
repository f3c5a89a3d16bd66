//! What has been packed so far, and the one gate that every file passes on its way in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::names::Names;
use super::{Package, Packed, Request};
use crate::change::plan::{Bytes, Content, Plan};
use crate::claude::facts::Kind;
use crate::claude::project::{Layout, Setup, Site};
use crate::format::encoding::{self, Editable};
use crate::format::lines::Position;
use crate::format::secrets;
use crate::jobs::share::source::{self, Obstacle};
use crate::jobs::share::{LeftOut, Reason};
use crate::system::disk::Access;
use crate::system::git::Ignores;
use crate::system::privacy::Private;

pub(super) struct Bundle<'a> {
    pub request: &'a Request,
    pub setup: &'a Setup,
    pub site: &'a Site,
    /// By path inside the package.
    pub files: BTreeMap<PathBuf, Content>,
    /// Each chosen file or skill folder, with its place in the package.
    pub chosen: FxHashMap<PathBuf, PathBuf>,
    pub names: Names,
    pub packed: IndexSet<Packed>,
    pub left_out: IndexSet<LeftOut>,
    pub warnings: IndexSet<String>,
    boundary: PathBuf,
    ignores: Option<Ignores>,
}

impl<'a> Bundle<'a> {
    pub fn new(request: &'a Request, setup: &'a Setup, site: &'a Site) -> Self {
        let places = &setup.places;
        let boundary = match site.layout {
            // A person's own configuration may link wherever they like.
            Layout::Config => PathBuf::new(),
            _ => places.git_root.clone().unwrap_or(places.root.clone()),
        };
        // A list that ignores the whole setup says nothing about any one file.
        let any_skill = site.setup_folder().join("skills/any/SKILL.md");
        let lists = [
            Ignores::new(places.home.as_deref()),
            Ignores::without_global_list(),
        ];
        let ignores = lists.into_iter().find(|lists| !lists.covers(&any_skill));
        Self {
            request,
            setup,
            site,
            files: BTreeMap::new(),
            chosen: FxHashMap::default(),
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

    /// A file's content, unless it is private or holds a secret: then it is listed with the reason.
    pub fn admit(&mut self, path: &Path) -> Option<Content> {
        let obstacle = match self.examine(path) {
            Ok(content) => return Some(content),
            Err(obstacle) => obstacle,
        };
        // A linked folder is listed once, rather than file by file.
        let listed = match obstacle {
            Obstacle::Outside => path.ancestors().find(|it| it.is_symlink()).unwrap_or(path),
            _ => path,
        };
        self.leave(self.show(listed), obstacle);
        None
    }

    fn examine(&self, path: &Path) -> Result<Content, Obstacle> {
        let content = source::read(path, &self.boundary)?;
        let setup_folder = self.site.setup_folder();
        let top = if path.starts_with(&setup_folder) {
            &setup_folder
        } else {
            &*self.site.root
        };
        if let Some(private) = Private::of(path, top, self.ignores.as_ref())
            && !(private.is_guess() && self.is_cleared(path))
        {
            return Err(private.into());
        }
        let text = secrets::searchable(&content.bytes.0);
        match self.first_secret(path, &text) {
            Some(offset) => Err(Obstacle::Secret(Position::of(&text, offset).line)),
            None => Ok(content),
        }
    }

    /// Where a text from this file seems to hold a secret.
    pub fn first_secret(&self, path: &Path, text: &str) -> Option<usize> {
        if self.is_cleared(path) {
            return None;
        }
        secrets::find(text).first().map(|span| span.start)
    }

    /// Whether the person has said that the file holds no secret.
    fn is_cleared(&self, path: &Path) -> bool {
        self.request
            .not_secret
            .iter()
            .any(|it| path.starts_with(it))
    }

    pub fn put_text(&mut self, name: impl Into<PathBuf>, text: impl Into<Vec<u8>>) {
        self.files.insert(
            name.into(),
            Content {
                bytes: Bytes(text.into()),
                ..Content::default()
            },
        );
    }

    /// Keeps a file of the package no more readable than one that its content came from.
    pub fn keep_as_private(&mut self, name: &str, source: &Path) {
        if let Some(Content { access, .. }) = self.files.get_mut(Path::new(name))
            && let Some(private) = access.as_private_as(Access::of(source))
        {
            *access = private;
        }
    }

    pub fn count(&mut self, kind: Kind, name: &str) {
        self.packed.insert(Packed {
            kind,
            name: name.to_owned(),
        });
    }

    pub fn leave(&mut self, what: impl Into<String>, why: impl Into<Reason>) {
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

/// The file as text to rewrite, unless it is binary data.
pub(super) fn editable(content: &Content) -> Option<Editable> {
    let bytes = &content.bytes.0;
    if bytes.contains(&0) && !encoding::is_utf16(bytes) {
        return None;
    }
    Editable::decode(bytes).ok()
}
