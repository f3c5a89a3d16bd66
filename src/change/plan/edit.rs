//! One edit to one file, and its inverse. The journal stores these, so their shape is a format.

use serde::{Deserialize, Serialize};

use super::{Bytes, Content};
use crate::format::encoding::{self, Editable};
use crate::format::json::{self, JsonEdit, JsonEditError};
use crate::format::lines;
use crate::format::markdown::Entry;
use crate::format::yaml_map::{MemberEdit, MemberEditError};
use crate::system::disk::{Access, ReadError};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edit {
    /// Makes a file. A different one already there is a conflict.
    Create {
        bytes: Bytes,
        executable: bool,
    },
    /// Changes a file that still holds `from`.
    Rewrite {
        from: Bytes,
        to: Bytes,
    },
    /// Deletes a file that still holds `bytes`.
    Delete {
        bytes: Bytes,
    },
    SetExecutable(bool),
    SetAccess(Access),
    Json(JsonEdit),
    Yaml(MemberEdit),
    AddEntry(Entry),
    RemoveEntry(Entry),
    /// Ends the file with this line, unless it has it.
    AddLine(String),
    RemoveLine(String),
}

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error(transparent)]
    Json(#[from] JsonEditError),
    #[error(transparent)]
    Yaml(#[from] MemberEditError),
    #[error("it has changed since claudegen last saw it")]
    Changed,
}

/// The outcome of an edit that changed something.
pub(super) struct Applied {
    pub content: Option<Content>,
    pub inverse: Edit,
    pub overwrote: bool,
    /// Whether the last thing has been taken out of the file.
    pub is_emptied: bool,
}

impl Applied {
    fn new(content: Option<Content>, inverse: Edit) -> Self {
        Self {
            content,
            inverse,
            overwrote: false,
            is_emptied: false,
        }
    }
}

impl Edit {
    /// Whether it carries a whole file, rather than finding its place in one.
    pub fn is_whole_file(&self) -> bool {
        matches!(
            self,
            Self::Create { .. } | Self::Rewrite { .. } | Self::Delete { .. }
        )
    }

    /// Whether it leaves the bytes alone.
    pub fn is_permissions_only(&self) -> bool {
        matches!(self, Self::SetExecutable(_) | Self::SetAccess(_))
    }

    /// Makes the edit on a file's content, or returns `None` when there is nothing to do.
    pub(super) fn apply(&self, current: Option<&Content>) -> Result<Option<Applied>, EditError> {
        match (self, current) {
            (Self::Create { bytes, executable }, _) => Ok(create(bytes, *executable, current)),
            (Self::Rewrite { from, to }, Some(old)) => rewrite(from, to, old),
            (Self::Delete { bytes }, Some(old)) => delete(bytes, old).map(Some),
            (Self::SetExecutable(executable), Some(old)) => {
                let new = Content {
                    executable: *executable,
                    ..old.clone()
                };
                Ok(with_permissions(
                    old,
                    new,
                    Self::SetExecutable(old.executable),
                ))
            }
            (Self::SetAccess(access), Some(old)) => {
                let new = Content {
                    access: *access,
                    ..old.clone()
                };
                Ok(with_permissions(old, new, Self::SetAccess(old.access)))
            }
            (Self::Rewrite { .. } | Self::SetExecutable(_) | Self::SetAccess(_), None) => {
                Err(EditError::Changed)
            }
            (
                Self::Delete { .. }
                | Self::RemoveEntry(_)
                | Self::RemoveLine(_)
                | Self::Json(JsonEdit::RemoveItem { .. } | JsonEdit::RemoveKey { .. }),
                None,
            ) => Ok(None),
            (Self::Json(edit), _) => TextFile::open(current)?.edit_json(edit),
            (Self::Yaml(edit), _) => TextFile::open(current)?.edit_yaml(edit),
            (Self::AddEntry(entry), _) => Ok(TextFile::open(current)?.add_entry(entry)),
            (Self::RemoveEntry(entry), _) => TextFile::open(current)?.remove_entry(entry).map(Some),
            // Git and Claude Code, for whom such lines are meant, would not understand it.
            (Self::AddLine(_), Some(old)) if encoding::is_utf16(&old.bytes.0) => {
                Err(ReadError::Utf16.into())
            }
            (Self::AddLine(line), _) => Ok(TextFile::open(current)?.add_line(line)),
            (Self::RemoveLine(line), _) => Ok(TextFile::open(current)?.remove_line(line)),
        }
    }
}

fn create(bytes: &Bytes, executable: bool, current: Option<&Content>) -> Option<Applied> {
    let mut new = Content {
        bytes: bytes.clone(),
        executable,
        access: Access::default(),
    };
    let Some(old) = current else {
        let bytes = bytes.clone();
        return Some(Applied::new(Some(new), Edit::Delete { bytes }));
    };
    if old.bytes.says_the_same(bytes) {
        return None;
    }
    new.executable |= old.executable;
    new.access = old.access;
    let inverse = Edit::Rewrite {
        from: bytes.clone(),
        to: old.bytes.clone(),
    };
    Some(Applied {
        overwrote: true,
        ..Applied::new(Some(new), inverse)
    })
}

fn rewrite(from: &Bytes, to: &Bytes, old: &Content) -> Result<Option<Applied>, EditError> {
    if old.bytes == *to {
        return Ok(None);
    }
    if old.bytes != *from {
        return Err(EditError::Changed);
    }
    let new = Content {
        bytes: to.clone(),
        ..*old
    };
    let inverse = Edit::Rewrite {
        from: to.clone(),
        to: from.clone(),
    };
    Ok(Some(Applied::new(Some(new), inverse)))
}

fn delete(bytes: &Bytes, old: &Content) -> Result<Applied, EditError> {
    if !old.bytes.says_the_same(bytes) {
        return Err(EditError::Changed);
    }
    let inverse = Edit::Create {
        bytes: old.bytes.clone(),
        executable: old.executable,
    };
    Ok(Applied::new(None, inverse))
}

fn with_permissions(old: &Content, new: Content, inverse: Edit) -> Option<Applied> {
    (new != *old).then(|| Applied::new(Some(new), inverse))
}

/// A file that is edited as text. A missing one is blank.
pub(super) struct TextFile {
    file: Editable,
    executable: bool,
    access: Access,
}

impl TextFile {
    pub fn open(current: Option<&Content>) -> Result<Self, ReadError> {
        let blank = Content::default();
        let old = current.unwrap_or(&blank);
        Ok(Self {
            file: Editable::decode(&old.bytes.0)?,
            executable: old.executable,
            access: old.access,
        })
    }

    pub fn text(&self) -> &str {
        self.file.text()
    }

    pub fn holding(&self, text: &str) -> Content {
        Content {
            bytes: Bytes(self.file.encode(text)),
            executable: self.executable,
            access: self.access,
        }
    }

    fn edited(&self, text: &str, inverse: Edit) -> Applied {
        Applied {
            is_emptied: text.is_empty(),
            ..Applied::new(Some(self.holding(text)), inverse)
        }
    }

    fn edit_json(&self, edit: &JsonEdit) -> Result<Option<Applied>, EditError> {
        let Some(done) = edit.apply(self.text())? else {
            return Ok(None);
        };
        let root = json::parse(&done.text);
        Ok(Some(Applied {
            overwrote: done.overwrote,
            is_emptied: root.is_ok_and(|root| root.is_map() && root.members().is_empty()),
            ..self.edited(&done.text, Edit::Json(done.inverse))
        }))
    }

    fn edit_yaml(&self, edit: &MemberEdit) -> Result<Option<Applied>, EditError> {
        Ok(edit.apply(self.text())?.map(|done| Applied {
            overwrote: done.overwrote,
            ..self.edited(&done.text, Edit::Yaml(done.inverse))
        }))
    }

    fn add_entry(&self, entry: &Entry) -> Option<Applied> {
        let text = entry.add_to(self.text())?;
        Some(self.edited(&text, Edit::RemoveEntry(entry.as_added_to(self.text()))))
    }

    fn remove_entry(&self, entry: &Entry) -> Result<Applied, EditError> {
        let text = entry.remove_from(self.text()).ok_or(EditError::Changed)?;
        Ok(self.edited(&text, Edit::AddEntry(entry.clone())))
    }

    fn add_line(&self, line: &str) -> Option<Applied> {
        let text = lines::with_line(self.text(), line)?;
        Some(self.edited(&text, Edit::RemoveLine(line.to_owned())))
    }

    fn remove_line(&self, line: &str) -> Option<Applied> {
        let text = lines::without_line(self.text(), line)?;
        Some(self.edited(&text, Edit::AddLine(line.to_owned())))
    }
}
