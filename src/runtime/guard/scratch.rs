//! What a guard keeps in the state folder between runs: small binary files, of which the oldest go.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::system::state::{self, State};

/// Nothing says when a file is needed no more. Past this many in a folder, the oldest go.
const MAX_FILES: usize = 256;

pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new(state: &State, folder: &str, key: impl AsRef<[u8]>) -> Self {
        let name = state::fingerprint(key.as_ref());
        Self(state.folder().join(folder).join(name))
    }

    pub fn read(&self) -> io::Result<Option<Vec<u8>>> {
        match fs::read(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => bytes.map(Some),
        }
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        state::write_private(&self.0, bytes)?;
        self.sweep();
        Ok(())
    }

    pub fn remove(&self) -> io::Result<()> {
        state::remove_if_present(&self.0)
    }

    fn sweep(&self) {
        let Some(Ok(listing)) = self.0.parent().map(fs::read_dir) else {
            return;
        };
        let mut entries: Vec<_> = listing.flatten().collect();
        if entries.len() <= MAX_FILES {
            return;
        }
        entries.sort_by_cached_key(|entry| entry.metadata().and_then(|data| data.modified()).ok());
        for entry in &entries[..MAX_FILES / 2] {
            // Another guard may be sweeping too.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Appends a record: some numbers, and bytes of any length.
pub fn push_record<const N: usize>(file: &mut Vec<u8>, numbers: [u64; N], bytes: &[u8]) {
    file.extend(numbers.map(u64::to_le_bytes).as_flattened());
    file.extend((bytes.len() as u64).to_le_bytes());
    file.extend(bytes);
}

/// Takes the next record off the front. `None` at the end, or where the rest is no record.
pub fn next_record<'a, const N: usize>(rest: &mut &'a [u8]) -> Option<([u64; N], &'a [u8])> {
    let mut number = || Some(u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?));
    let mut numbers = [0; N];
    for slot in &mut numbers {
        *slot = number()?;
    }
    let length = usize::try_from(number()?).ok()?;
    Some((numbers, rest.split_off(..length)?))
}

pub fn bytes_of(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

#[cfg(unix)]
pub fn path_of(bytes: &[u8]) -> &Path {
    Path::new(<OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes))
}

/// A name that is not Unicode comes back empty, and so names no file.
#[cfg(not(unix))]
pub fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::new(str::from_utf8(bytes).unwrap_or_default()))
}
