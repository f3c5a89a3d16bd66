//! Reading the JSON files in which we keep the journal, the ledger and a pending write.

use std::path::Path;
use std::{fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::ApplyError;
use crate::system::state;

/// The version of a stored record. One of a later version is refused rather than misread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Format {
    /// Holds every file whole. The same types read it, and drop what is no longer kept.
    #[serde(rename = "1")]
    First,
    /// Holds a fingerprint where that is enough, and each file's mode and owner.
    #[default]
    #[serde(rename = "2")]
    Second,
}

/// `None` if there is no such record.
pub(super) fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, ApplyError> {
    let read = fs::read(path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
    match read {
        Ok(record) => Ok(Some(record)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(source) => Err(ApplyError::Record {
            file: path.to_owned(),
            source,
        }),
    }
}

pub(super) fn to_bytes(path: &Path, record: &impl Serialize) -> Result<Vec<u8>, ApplyError> {
    let bytes = serde_json::to_vec(record).map_err(io::Error::from);
    bytes.map_err(ApplyError::writing(path))
}

/// Replaces a record by itself, outside any transaction.
pub(super) fn write(path: &Path, record: &impl Serialize) -> Result<(), ApplyError> {
    let bytes = to_bytes(path, record)?;
    state::write_private(path, &bytes).map_err(ApplyError::writing(path))
}
