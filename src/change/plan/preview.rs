//! What a plan would do to the files as they are now.

use std::fmt;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxHashMap;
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
        let escapes = places.leads_out(path, &target);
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
        // The first edit has made or found the list. For the rest, the file is parsed once.
        let rest: Vec<_> = run[1..].iter().filter_map(ListEdit::of).collect();
        let Some(&ListEdit { at, adds, .. }) = rest.first() else {
            return Ok(inverses);
        };
        if self.after.is_none() {
            inverses.resize(run.len(), None);
            return Ok(inverses);
        }
        let file = TextFile::open(self.after.as_ref())?;
        let values = rest.iter().map(|edit| edit.value);
        let text = if adds {
            let appended = json::append_all(file.text(), at, values)?;
            inverses.extend(appended.inverses.into_iter().map(|it| it.map(Edit::Json)));
            appended.text
        } else {
            for edit in &rest {
                inverses.push(Some(Edit::Json(JsonEdit::Append {
                    at: at.to_vec(),
                    value: edit.value.clone(),
                })));
            }
            json::remove_all(file.text(), at, values)?
        };
        self.after = Some(file.holding(&text));
        Ok(inverses)
    }
}

/// An edit that adds one item to a list or takes one out, and leaves the list itself in place.
struct ListEdit<'a> {
    at: &'a [String],
    value: &'a serde_json::Value,
    adds: bool,
}

impl<'a> ListEdit<'a> {
    fn of(step: &'a Step) -> Option<Self> {
        let (at, value, adds) = match &step.edit {
            Edit::Json(JsonEdit::Append { at, value }) => (at, value, true),
            Edit::Json(JsonEdit::RemoveItem {
                at,
                value,
                prune: 0,
            }) => (at, value, false),
            _ => return None,
        };
        Some(Self { at, value, adds })
    }
}

fn do_the_same_to_one_list(a: &Step, b: &Step) -> bool {
    let (Some(first), Some(second)) = (ListEdit::of(a), ListEdit::of(b)) else {
        return false;
    };
    a.path == b.path && first.at == second.at && first.adds == second.adds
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
        let mut targets = FxHashMap::default();
        let mut parts = Vec::new();
        for run in self.steps.chunk_by(do_the_same_to_one_list) {
            let path = &run[0].path;
            let failure = |source| PreviewError {
                file: places.show(path),
                source,
            };
            let change = change_to(path, places, &mut targets, &mut changes)
                .map_err(|it| failure(it.into()))?;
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
fn change_to<'a, 'p>(
    path: &'p Path,
    places: &Places,
    targets: &mut FxHashMap<&'p Path, PathBuf>,
    changes: &'a mut IndexMap<PathBuf, Change>,
) -> Result<&'a mut Change, ReadError> {
    if !targets.contains_key(path) {
        targets.insert(path, disk::real_path(path)?);
    }
    let target = targets[path].clone();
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
