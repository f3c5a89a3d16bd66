//! One edit to one file, and its inverse. The journal stores these, so their shape is a released format.

use serde::{Deserialize, Serialize, Serializer};

use crate::format::encoding::{self, Editable};
use crate::format::json::{self, JsonEdit, JsonEditError};
use crate::format::lines;
use crate::format::markdown::Entry;
use crate::system::disk::ReadError;

/// A file's bytes, stored as a string where they are text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "StoredBytes")]
pub struct Bytes(pub Vec<u8>);

#[derive(Deserialize)]
#[serde(untagged)]
enum StoredBytes {
    Text(String),
    Binary(Vec<u8>),
}

impl From<StoredBytes> for Bytes {
    fn from(stored: StoredBytes) -> Self {
        match stored {
            StoredBytes::Text(text) => Self(text.into()),
            StoredBytes::Binary(bytes) => Self(bytes),
        }
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match str::from_utf8(&self.0) {
            Ok(text) => text.serialize(serializer),
            Err(_) => self.0.serialize(serializer),
        }
    }
}

impl Bytes {
    /// Whether the two differ at most by what an editor or a checkout does: a BOM and line endings.
    fn says_the_same(&self, other: &Self) -> bool {
        match (str::from_utf8(&self.0), str::from_utf8(&other.0)) {
            (Ok(ours), Ok(theirs)) => lines::without_bom(ours)
                .lines()
                .eq(lines::without_bom(theirs).lines()),
            _ => self == other,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    pub bytes: Bytes,
    pub executable: bool,
}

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
    Json(JsonEdit),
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

impl Edit {
    /// Makes the edit on a file's content, or returns `None` when there is nothing to do.
    pub(super) fn apply(&self, current: Option<&Content>) -> Result<Option<Applied>, EditError> {
        let executable = current.is_some_and(|content| content.executable);
        let applied = |content, inverse| Applied {
            content,
            inverse,
            overwrote: false,
            is_emptied: false,
        };
        let holding = |bytes: &Bytes, executable| {
            Some(Content {
                bytes: bytes.clone(),
                executable,
            })
        };
        let old_bytes = current.map_or(&[][..], |content| &content.bytes.0);
        let file = std::cell::LazyCell::new(|| Editable::decode(old_bytes));
        let text = || match &*file {
            Ok(file) => Ok(file.text().to_owned()),
            Err(error) => Err(ReadError::from(*error)),
        };
        let edited = |text: String, inverse| {
            let bytes = file
                .as_ref()
                .map(|file| file.encode(&text))
                .unwrap_or_default();
            applied(holding(&Bytes(bytes), executable), inverse)
        };
        let reduced = |text: String, inverse| Applied {
            is_emptied: text.is_empty(),
            ..edited(text, inverse)
        };
        if matches!(self, Self::AddLine(_)) && encoding::is_utf16(old_bytes) {
            return Err(ReadError::Utf16.into());
        }

        Ok(match (self, current) {
            (Self::Create { bytes, executable }, None) => Some(applied(
                holding(bytes, *executable),
                Self::Delete {
                    bytes: bytes.clone(),
                },
            )),
            (Self::Create { bytes, .. }, Some(old)) if old.bytes.says_the_same(bytes) => None,
            (Self::Create { bytes, executable }, Some(old)) => Some(Applied {
                content: holding(bytes, *executable || old.executable),
                inverse: Self::Rewrite {
                    from: bytes.clone(),
                    to: old.bytes.clone(),
                },
                overwrote: true,
                is_emptied: false,
            }),
            (Self::Rewrite { to, .. }, Some(old)) if old.bytes == *to => None,
            (Self::Rewrite { from, to }, Some(old)) if old.bytes == *from => Some(applied(
                holding(to, executable),
                Self::Rewrite {
                    from: to.clone(),
                    to: from.clone(),
                },
            )),
            (Self::Delete { bytes }, Some(old)) if old.bytes.says_the_same(bytes) => Some(applied(
                None,
                Self::Create {
                    bytes: old.bytes.clone(),
                    executable,
                },
            )),
            (Self::SetExecutable(wanted), Some(old)) => (*wanted != executable).then(|| {
                applied(
                    holding(&old.bytes, *wanted),
                    Self::SetExecutable(executable),
                )
            }),
            (
                Self::Delete { .. }
                | Self::RemoveEntry(_)
                | Self::RemoveLine(_)
                | Self::Json(JsonEdit::RemoveItem { .. } | JsonEdit::RemoveKey { .. }),
                None,
            ) => None,
            (Self::Rewrite { .. } | Self::Delete { .. } | Self::SetExecutable(_), _) => {
                return Err(EditError::Changed);
            }
            (Self::Json(edit), _) => edit.apply(&text()?)?.map(|done| {
                let is_emptied = json::parse(&done.text)
                    .is_ok_and(|root| root.is_map() && root.members().is_empty());
                Applied {
                    overwrote: done.overwrote,
                    is_emptied,
                    ..edited(done.text, Self::Json(done.inverse))
                }
            }),
            (Self::AddEntry(entry), _) => {
                let before = text()?;
                entry
                    .add_to(&before)
                    .map(|text| edited(text, Self::RemoveEntry(entry.as_added_to(&before))))
            }
            (Self::RemoveEntry(entry), _) => Some(reduced(
                entry.remove_from(&text()?).ok_or(EditError::Changed)?,
                Self::AddEntry(entry.clone()),
            )),
            (Self::AddLine(line), _) => lines::with_line(&text()?, line)
                .map(|text| edited(text, Self::RemoveLine(line.clone()))),
            (Self::RemoveLine(line), _) => lines::without_line(&text()?, line)
                .map(|text| reduced(text, Self::AddLine(line.clone()))),
        })
    }
}
