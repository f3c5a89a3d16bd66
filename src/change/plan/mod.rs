//! A plan: the edits that a job wants made, as pure data.
//!
//! Every job that writes builds one, so the dry run, the diff, the check and the undo exist once.

mod content;
mod edit;
mod part;
mod preview;

use std::path::{Path, PathBuf};

pub use content::{Bytes, Content, Fingerprint, Written};
pub use edit::{Edit, EditError};
pub use part::{Part, Thing};
pub use preview::{Change, Preview, PreviewError, Status};

use crate::format::encoding::Editable;
use crate::format::json::JsonEdit;
use crate::system::disk::Access;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// What the undo list calls it, such as `new skill release`.
    pub title: String,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Absolute. Steps on one path apply in order.
    pub path: PathBuf,
    pub edit: Edit,
    /// The thing that this step is a part of, if any.
    pub owner: Option<Thing>,
}

impl Plan {
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            steps: Vec::new(),
        }
    }

    pub fn push(&mut self, path: impl AsRef<Path>, edit: Edit) {
        self.steps.push(Step {
            path: path.as_ref().to_owned(),
            edit,
            owner: None,
        });
    }

    pub fn extend(&mut self, path: &Path, edits: impl IntoIterator<Item = Edit>) {
        for edit in edits {
            self.push(path, edit);
        }
    }

    /// Adds an ordinary file. A different one already there is a conflict.
    pub fn create(&mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        self.push(
            path,
            Edit::Create {
                bytes: Bytes(bytes.into()),
                executable: false,
            },
        );
    }

    /// Changes a file that still holds `from`.
    pub fn rewrite(
        &mut self,
        path: impl AsRef<Path>,
        from: impl Into<Vec<u8>>,
        to: impl Into<Vec<u8>>,
    ) {
        self.push(
            path,
            Edit::Rewrite {
                from: Bytes(from.into()),
                to: Bytes(to.into()),
            },
        );
    }

    /// Gives a file that is still as it was read another text, in its own encoding.
    pub fn rewrite_text(&mut self, path: impl AsRef<Path>, file: &Editable, text: &str) {
        self.rewrite(path, file.encode(file.text()), file.encode(text));
    }

    /// Moves a file that still holds `bytes`, with its permissions.
    pub fn move_file(&mut self, from: &Path, to: &Path, bytes: Vec<u8>) {
        let old = Content::read(from).ok().flatten().unwrap_or_default();
        self.delete(from, bytes.clone());
        self.put(
            to,
            Content {
                bytes: Bytes(bytes),
                ..old
            },
        );
    }

    /// Adds a file with its permissions and owner. A different one already there is a conflict.
    pub fn put(&mut self, path: &Path, content: Content) {
        let Content {
            bytes,
            executable,
            access,
        } = content;
        self.push(path, Edit::Create { bytes, executable });
        if access != Access::default() {
            self.push(path, Edit::SetAccess(access));
        }
    }

    /// Keeps a file no more readable than the one that its content came from.
    pub fn keep_as_private(&mut self, path: &Path, source: &Path) {
        if let Some(private) = Access::of(path).as_private_as(Access::of(source)) {
            self.push(path, Edit::SetAccess(private));
        }
    }

    /// Deletes a file that still holds `bytes`.
    pub fn delete(&mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        self.push(
            path,
            Edit::Delete {
                bytes: Bytes(bytes.into()),
            },
        );
    }

    pub fn edit_json(&mut self, path: impl AsRef<Path>, edit: JsonEdit) {
        self.push(path, Edit::Json(edit));
    }

    /// Makes every step so far a part of `thing`.
    pub fn assign_to(&mut self, thing: &Thing) {
        for step in &mut self.steps {
            step.owner = Some(thing.clone());
        }
    }
}
