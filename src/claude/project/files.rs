//! The disk, as it is or as it would be after a plan.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::claude::facts::files::{LOCAL_SETTINGS_FILE, SETTINGS_FILE};
use crate::format::encoding;
use crate::system::disk::{self, ReadError};

/// How many folders deep a walk goes.
const MAX_DEPTH: usize = 32;

type Listings = RwLock<FxHashMap<OsString, Vec<DirEntry>>>;

/// Reads fall through to the disk for any path that the overlay doesn't hold.
#[derive(Clone, Debug, Default)]
pub struct Files {
    /// `None` stands for a deleted file.
    overlay: BTreeMap<PathBuf, Option<Vec<u8>>>,
    /// The folders listed so far, if they are being remembered.
    listed: Option<Arc<Listings>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DirEntry {
    pub path: PathBuf,
    /// True for a symlink to a folder as well.
    pub is_folder: bool,
    pub is_symlink: bool,
}

impl Files {
    pub fn overlaid(overlay: impl IntoIterator<Item = (PathBuf, Option<Vec<u8>>)>) -> Self {
        Self {
            overlay: overlay.into_iter().collect(),
            listed: None,
        }
    }

    /// The same files, for a job during which nothing changes them. It lists each folder once, and
    /// asks the disk about no name that a listed folder lacks.
    pub fn remembering(&self) -> Self {
        Self {
            overlay: self.overlay.clone(),
            listed: Some(Arc::default()),
        }
    }

    pub fn read(&self, path: &Path) -> Result<Option<Vec<u8>>, ReadError> {
        match self.overlay.get(path) {
            Some(bytes) => Ok(bytes.clone()),
            None if self.is_known_absent(path) => Ok(None),
            None => disk::read(path),
        }
    }

    /// The text in the encoding that its byte order mark names, with any invalid byte replaced.
    pub fn read_text(&self, path: &Path) -> Result<Option<String>, ReadError> {
        let bytes = self.read(path)?;
        Ok(bytes.map(|bytes| encoding::decode_lossy(&bytes).into_owned()))
    }

    /// Like [`Self::read_text`], but refuses the UTF-16 that Claude Code can't read: that is all of
    /// it, except for a little-endian settings file.
    pub fn read_as_client(&self, path: &Path) -> Result<Option<String>, ReadError> {
        let Some(bytes) = self.read(path)? else {
            return Ok(None);
        };
        let is_settings = path.ends_with(SETTINGS_FILE) || path.ends_with(LOCAL_SETTINGS_FILE);
        let is_understood = is_settings && encoding::is_little_endian_utf16(&bytes);
        if encoding::is_utf16(&bytes) && !is_understood {
            return Err(ReadError::Utf16);
        }
        Ok(Some(encoding::decode_lossy(&bytes).into_owned()))
    }

    pub fn exists(&self, path: &Path) -> bool {
        let is_there = || {
            !self.is_known_absent(path)
                && (path.exists() || self.added_under(path).next().is_some())
        };
        self.overlay
            .get(path)
            .map_or_else(is_there, Option::is_some)
    }

    /// Whether the overlay, rather than the disk, says what this file holds.
    pub fn is_planned(&self, path: &Path) -> bool {
        self.overlay.contains_key(path)
    }

    /// What a folder holds, sorted; nothing if it can't be read.
    pub fn list(&self, folder: &Path) -> Vec<DirEntry> {
        let Some(listed) = &self.listed else {
            return self.list_afresh(folder);
        };
        if let Some(entries) = listed
            .read()
            .ok()
            .and_then(|listed| listed.get(folder.as_os_str()).cloned())
        {
            return entries;
        }
        let entries = if self.is_known_absent(folder) {
            Vec::new()
        } else {
            self.list_afresh(folder)
        };
        if let Ok(mut listed) = listed.write() {
            listed.insert(folder.into(), entries.clone());
        }
        entries
    }

    /// Whether a listed folder just above the path lacks the next name on the way to it, in any
    /// letter case.
    fn is_known_absent(&self, path: &Path) -> bool {
        let Some(listed) = self.listed.as_ref().and_then(|listed| listed.read().ok()) else {
            return false;
        };
        let mut step = path;
        for _ in 0..2 {
            let Some(folder) = step.parent() else { break };
            if let Some(entries) = listed.get(folder.as_os_str()) {
                return lacks(entries, step);
            }
            step = folder;
        }
        false
    }

    fn list_afresh(&self, folder: &Path) -> Vec<DirEntry> {
        let on_disk = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| {
                let path = entry.path();
                let file_type = entry.file_type().ok()?;
                let is_symlink = file_type.is_symlink();
                (!self.is_planned(&path)).then(|| DirEntry {
                    is_folder: file_type.is_dir() || (is_symlink && path.is_dir()),
                    is_symlink,
                    path,
                })
            });
        let added = self.added_under(folder).filter_map(|file| {
            let path = file
                .ancestors()
                .find(|ancestor| ancestor.parent() == Some(folder))?;
            Some(DirEntry {
                path: path.to_owned(),
                is_folder: path != file,
                is_symlink: false,
            })
        });
        let mut entries: Vec<_> = on_disk.chain(added).collect();
        entries.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        entries.dedup_by(|a, b| a.path.as_os_str() == b.path.as_os_str());
        entries
    }

    /// Every file at any depth under a folder, sorted. Symlinks are followed, but never round in a
    /// circle.
    pub fn walk(&self, folder: &Path) -> Vec<PathBuf> {
        let mut files = Vec::new();
        let mut followed = FxHashSet::default();
        let mut pending = vec![(folder.to_owned(), 0)];
        while let Some((folder, depth)) = pending.pop() {
            for entry in self.list(&folder) {
                let mut is_new = || match (disk::real_path(&entry.path), disk::real_path(&folder)) {
                    (Ok(target), Ok(here)) => !here.starts_with(&target) && followed.insert(target),
                    _ => false,
                };
                if !entry.is_folder {
                    files.push(entry.path);
                } else if depth < MAX_DEPTH && (!entry.is_symlink || is_new()) {
                    pending.push((entry.path, depth + 1));
                }
            }
        }
        files.sort();
        files
    }

    /// The files that the overlay puts at any depth under a folder.
    pub fn added_under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let after = self
            .overlay
            .range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        after
            .take_while(move |(path, _)| path.starts_with(folder))
            .filter(|(_, bytes)| bytes.is_some())
            .map(|(path, _)| path.as_path())
    }
}

/// Whether a folder's entries surely lack this path in it, in any letter case.
fn lacks(entries: &[DirEntry], path: &Path) -> bool {
    /// In a longer listing, asking the disk is quicker than looking.
    const MAX_ENTRIES: usize = 128;
    let Some(name) = path.file_name().filter(|name| name.is_ascii()) else {
        return false;
    };
    let length = path.as_os_str().len();
    let has_name = |entry: &DirEntry| {
        let entry = entry.path.as_os_str().as_encoded_bytes();
        entry.len() == length
            && entry[length - name.len()..].eq_ignore_ascii_case(name.as_encoded_bytes())
    };
    (1..=MAX_ENTRIES).contains(&entries.len()) && !entries.iter().any(has_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_overlay_adds_and_hides_files() {
        let top = tempfile::tempdir().unwrap();
        let at = |name: &str| top.path().join(name);
        for name in ["kept", "gone"] {
            fs::write(at(name), "").unwrap();
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink(top.path(), at("circle")).unwrap();
        let files = Files::overlaid([(at("gone"), None), (at("new/deep"), Some(b"x".to_vec()))]);
        for files in [files.remembering(), files] {
            assert_eq!(files.walk(top.path()), [at("kept"), at("new/deep")]);
            assert!(
                files.exists(&at("new")) && files.exists(&at("kept")) && !files.exists(&at("gone"))
            );
            assert_eq!(files.read(&at("never/there")), Ok(None));
        }
    }
}
