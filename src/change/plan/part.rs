//! The things that we generate, and their parts as the ledger keeps them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Edit, Fingerprint, Step};
use crate::claude::facts::{Kind, Scope};
use crate::format::json::JsonEdit;
use crate::system::{disk, state};

/// A generated thing, which `remove` can take out with all its parts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thing {
    pub kind: Kind,
    pub name: String,
    pub scope: Scope,
}

impl Thing {
    /// The owner of what `deploy` copies from a folder, or `pack` to one. Its name is the path.
    pub fn copy_of(folder: &Path, scope: Scope) -> Self {
        Self {
            kind: Kind::Memory,
            name: disk::slashed(folder),
            scope,
        }
    }

    pub fn is_copy(&self) -> bool {
        self.name.contains('/')
    }
}

/// One step of a generated thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "FullPart")]
pub struct Part {
    pub owner: Thing,
    pub path: PathBuf,
    /// The same for equal steps, so that two things can share a part.
    pub fingerprint: String,
    /// The edit that takes the part out, unless that only needs [`Self::file`].
    pub inverse: Option<Edit>,
    /// The whole file that the step wrote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Fingerprint>,
    /// The setting that a copy would have added, had it not been there already.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found: Option<JsonEdit>,
}

/// A part whose inverse may still hold whole files, as in the first format of the ledger.
#[derive(Deserialize)]
struct FullPart {
    owner: Thing,
    path: PathBuf,
    fingerprint: String,
    inverse: Option<Edit>,
    file: Option<Fingerprint>,
    found: Option<JsonEdit>,
}

impl From<FullPart> for Part {
    fn from(full: FullPart) -> Self {
        let file = match &full.inverse {
            Some(Edit::Delete { bytes } | Edit::Rewrite { from: bytes, .. }) => {
                Some(bytes.fingerprint())
            }
            _ => full.file,
        };
        // A copy is never removed, so what its files replaced is not needed again.
        let inverse = full.inverse.filter(|inverse| match inverse {
            Edit::Delete { .. } => false,
            Edit::Json(_) | Edit::Yaml(_) => true,
            _ => !full.owner.is_copy(),
        });
        Self {
            owner: full.owner,
            path: full.path,
            fingerprint: full.fingerprint,
            inverse,
            file,
            found: full.found,
        }
    }
}

impl Part {
    /// `None` if the step belongs to nothing. `inverse` is `None` if it had nothing to do.
    pub(super) fn of(step: &Step, inverse: Option<&Edit>) -> Option<Self> {
        let owner = step.owner.clone()?;
        let found = match &step.edit {
            Edit::Json(edit) if inverse.is_none() && owner.is_copy() => Some(edit.clone()),
            _ => None,
        };
        let edit = serde_json::to_vec(&step.edit).unwrap_or_default();
        Some(Self::from(FullPart {
            owner,
            path: step.path.clone(),
            fingerprint: state::fingerprint(&edit),
            inverse: inverse.cloned(),
            file: None,
            found,
        }))
    }

    /// Whether we put it there, rather than finding it.
    pub fn is_ours(&self) -> bool {
        self.inverse.is_some() || self.file.is_some()
    }
}
