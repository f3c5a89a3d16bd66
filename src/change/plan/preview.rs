//! What a plan would do to the files as they are now.

use std::fmt;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use indexmap::map::Entry;
use serde::Serialize;

use super::edit::TextFile;
use super::{Content, Edit, EditError, Part, Plan, Step};
use crate::claude::project::{Files, Places};
use crate::format::json::{self, JsonEdit};
use crate::system::disk::{self, ReadError};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Create,
    Update,
    Delete,
    Identical,
    /// Something different is there, which only `--force` overwrites.
    Conflict,
    /// A symlink leads out of the project, which only `--force` follows.
    Outside,
}

impl Status {
    pub fn needs_force(self) -> bool {
        matches!(self, Self::Conflict | Self::Outside)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// Everything that a plan does to one file.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub path: PathBuf,
    /// Where `path` leads through any symlinks, and so the file that is really written.
    pub target: PathBuf,
    pub before: Option<Content>,
    pub after: Option<Content>,
    /// The edits that take ours out again, in the order to make them.
    pub inverse: Vec<Edit>,
    overwrites: bool,
    escapes: bool,
}

impl Change {
    pub fn status(&self) -> Status {
        match self.forced_status() {
            Status::Identical => Status::Identical,
            _ if self.escapes => Status::Outside,
            _ if self.overwrites => Status::Conflict,
            status => status,
        }
    }

    /// The status once `--force` has settled any objection.
    pub fn forced_status(&self) -> Status {
        match (&self.before, &self.after) {
            (before, after) if before == after => Status::Identical,
            (None, _) => Status::Create,
            (_, None) => Status::Delete,
            _ => Status::Update,
        }
    }

    fn open(places: &Places, path: &Path, target: PathBuf) -> Result<Self, ReadError> {
        let before = Content::read(&target)?;
        // A person's own configuration may link wherever they like; a cloned repository may not.
        let is_own = places
            .config
            .as_ref()
            .is_some_and(|config| path.starts_with(config));
        let top = places.git_root.as_ref().unwrap_or(&places.root);
        let is_inside = target
            .strip_prefix(top)
            .is_ok_and(|inside| !inside.iter().any(|name| name.eq_ignore_ascii_case(".git")));
        let escapes = target != path && path.starts_with(top) && !is_own && !is_inside;
        Ok(Self {
            path: path.to_owned(),
            target,
            after: before.clone(),
            before,
            inverse: Vec::new(),
            overwrites: false,
            escapes,
        })
    }

    /// Makes the edit, and returns its inverse if it had anything to do.
    fn make(&mut self, step: &Step) -> Result<Option<Edit>, EditError> {
        let Some(applied) = step.edit.apply(self.after.as_ref())? else {
            return Ok(None);
        };
        self.after = applied.content;
        // An emptied file goes too, unless it has another name.
        if applied.is_emptied && !step.path.is_symlink() && !disk::is_hard_linked(&step.path) {
            self.after = None;
        }
        self.overwrites |= applied.overwrote;
        Ok(Some(applied.inverse))
    }

    /// Makes a run of edits, and returns the inverse of each.
    fn make_all(&mut self, run: &[Step]) -> Result<Vec<Option<Edit>>, EditError> {
        let mut inverses = vec![self.make(&run[0])?];
        // The first append has made the list. The rest go in together, so the file is parsed once.
        if let [_, rest @ ..] = run
            && let Some((at, _)) = rest.first().and_then(as_append)
        {
            let file = TextFile::open(self.after.as_ref())?;
            let values = rest.iter().filter_map(as_append).map(|(_, value)| value);
            let appended = json::append_all(file.text(), at, values)?;
            self.after = Some(file.holding(&appended.text));
            inverses.extend(appended.inverses.into_iter().map(|it| it.map(Edit::Json)));
        }
        Ok(inverses)
    }
}

fn as_append(step: &Step) -> Option<(&[String], &serde_json::Value)> {
    match &step.edit {
        Edit::Json(JsonEdit::Append { at, value }) => Some((at, value)),
        _ => None,
    }
}

fn append_to_one_list(a: &Step, b: &Step) -> bool {
    let lists = as_append(a).zip(as_append(b));
    a.path == b.path && lists.is_some_and(|((first, _), (second, _))| first == second)
}

#[derive(Debug, thiserror::Error)]
#[error("can't edit {file}: {source}")]
pub struct PreviewError {
    pub file: String,
    pub source: EditError,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preview {
    pub changes: Vec<Change>,
    pub parts: Vec<Part>,
}

impl Plan {
    pub fn preview(&self, places: &Places) -> Result<Preview, PreviewError> {
        let mut changes = IndexMap::new();
        let mut parts = Vec::new();
        for run in self.steps.chunk_by(append_to_one_list) {
            let path = &run[0].path;
            let failure = |source| PreviewError {
                file: places.show(path),
                source,
            };
            let change = change_to(path, places, &mut changes).map_err(|it| failure(it.into()))?;
            let inverses = change.make_all(run).map_err(failure)?;
            for (step, inverse) in run.iter().zip(inverses) {
                parts.extend(Part::of(step, inverse.as_ref()));
                change.inverse.extend(inverse);
            }
        }
        let mut changes: Vec<_> = changes.into_values().collect();
        for change in &mut changes {
            change.inverse.reverse();
        }
        Ok(Preview { changes, parts })
    }
}

/// The changes are kept by target, since two paths may lead to one file.
fn change_to<'a>(
    path: &Path,
    places: &Places,
    changes: &'a mut IndexMap<PathBuf, Change>,
) -> Result<&'a mut Change, ReadError> {
    let target = disk::real_path(path)?;
    Ok(match changes.entry(target.clone()) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => new.insert(Change::open(places, path, target)?),
    })
}

impl Preview {
    /// The changes that would alter a file.
    pub fn effective(&self) -> impl Iterator<Item = &Change> {
        self.changes
            .iter()
            .filter(|change| change.status() != Status::Identical)
    }

    pub fn needs_force(&self) -> bool {
        self.changes
            .iter()
            .any(|change| change.status().needs_force())
    }

    /// The disk as it would be afterwards.
    pub fn files(&self) -> Files {
        Files::overlaid(self.changes.iter().map(|change| {
            (
                change.path.clone(),
                change.after.as_ref().map(|content| content.bytes.0.clone()),
            )
        }))
    }
}
