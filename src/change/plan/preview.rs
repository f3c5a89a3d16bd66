//! What a plan would do to the files as they are now.

use std::fmt;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Bytes, Content, Edit, EditError, Plan, Step, Thing};
use crate::claude::project::{Files, Places};
use crate::system::disk::{self, ReadError};
use crate::system::state;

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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub path: PathBuf,
    /// Where `path` leads through any symlinks, and so the file that is really written.
    pub target: PathBuf,
    pub before: Option<Content>,
    pub after: Option<Content>,
    /// The edits that take ours out again, in the order to make them.
    pub inverse: Vec<Edit>,
    #[serde(skip)]
    overwrites: bool,
    #[serde(skip)]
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
}

impl Content {
    /// What the disk holds at `path`.
    pub fn read(path: &Path) -> Result<Option<Self>, ReadError> {
        Ok(disk::read(path)?.map(|bytes| Self {
            bytes: Bytes(bytes),
            executable: cfg!(unix) && disk::is_executable(path),
        }))
    }
}

/// One step of a generated thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub owner: Thing,
    pub path: PathBuf,
    /// The same for equal steps, so that two things can share a part.
    pub fingerprint: String,
    /// `None` if it was there already.
    pub inverse: Option<Edit>,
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
        let (mut changes, mut parts) = (IndexMap::new(), Vec::new());
        for step in &self.steps {
            let inverse = make(step, places, &mut changes).map_err(|source| PreviewError {
                file: places.show(&step.path),
                source,
            })?;
            parts.extend(step.owner.clone().map(|owner| Part {
                owner,
                path: step.path.clone(),
                fingerprint: state::fingerprint(
                    &serde_json::to_vec(&step.edit).unwrap_or_default(),
                ),
                inverse,
            }));
        }
        Ok(Preview {
            changes: changes.into_values().collect(),
            parts,
        })
    }
}

/// Makes one step's edit in `changes`, which are kept by target since two paths may lead to one file.
fn make(
    step: &Step,
    places: &Places,
    changes: &mut IndexMap<PathBuf, Change>,
) -> Result<Option<Edit>, EditError> {
    let target = disk::real_path(&step.path).map_err(ReadError::from)?;
    let change = match changes.entry(target.clone()) {
        indexmap::map::Entry::Occupied(known) => known.into_mut(),
        indexmap::map::Entry::Vacant(new) => new.insert(Change::open(places, &step.path, target)?),
    };
    let Some(applied) = step.edit.apply(change.after.as_ref())? else {
        return Ok(None);
    };
    // An emptied file goes too, unless that would leave a link dangling.
    change.after = applied
        .content
        .filter(|_| !applied.is_emptied || step.path.is_symlink());
    change.overwrites |= applied.overwrote;
    change.inverse.insert(0, applied.inverse.clone());
    Ok(Some(applied.inverse))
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
