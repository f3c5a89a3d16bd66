//! Writing several files so that all of them change or none does.
//!
//! What each file held is recorded first, and the record is deleted last. A run that finds the
//! record knows that a write was cut short, and puts everything back.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::ApplyError;
use super::file_write::FileWrite;
use super::record::{self, Format};
use crate::change::plan::Content;
use crate::system::disk::{self, Access};
use crate::system::state::{self, State};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Transaction {
    format: Format,
    files: Vec<FileWrite>,
    /// Parents before their children.
    new_folders: BTreeSet<PathBuf>,
    /// Who may use a new folder, where that is not left to the system.
    #[serde(skip)]
    folder_access: BTreeMap<PathBuf, Access>,
}

impl Transaction {
    pub fn write(&mut self, path: &Path, before: Option<Content>, after: Option<Content>) {
        if after.is_some() {
            let missing = path
                .ancestors()
                .skip(1)
                .take_while(|folder| !folder.exists());
            self.new_folders.extend(missing.map(Path::to_owned));
        }
        self.files.push(FileWrite::new(path, before, after));
    }

    /// Replaces one of our own records along with the rest.
    pub fn write_record(&mut self, path: &Path, record: &impl Serialize) -> Result<(), ApplyError> {
        let bytes = record::to_bytes(path, record)?;
        let folder = path.parent().unwrap_or(path);
        state::create_private_folder(folder).map_err(ApplyError::writing(path))?;
        self.files.extend(FileWrite::of_record(path, Some(bytes)));
        Ok(())
    }

    pub fn delete_record(&mut self, path: &Path) {
        self.files.extend(FileWrite::of_record(path, None));
    }

    /// Gives each of these folders that has to be made again the access that it had.
    pub fn restore_access(&mut self, folders: &BTreeMap<PathBuf, Access>) {
        self.folder_access.clone_from(folders);
    }

    pub fn new_folders(&self) -> Vec<PathBuf> {
        self.new_folders.iter().cloned().collect()
    }

    pub fn commit(self, state: &State) -> Result<(), ApplyError> {
        let pending = pending_path(state);
        record::write(&pending, &self)?;
        let written = self.write_all();
        if written.is_err() {
            self.roll_back()?;
        }
        fs::remove_file(&pending).map_err(ApplyError::writing(&pending))?;
        written
    }

    fn write_all(&self) -> Result<(), ApplyError> {
        for folder in &self.new_folders {
            let access = self.folder_access.get(folder).copied();
            create_folder(folder, access.unwrap_or_default())
                .map_err(ApplyError::writing(folder))?;
        }
        for file in &self.files {
            file.stage().map_err(ApplyError::writing(&file.path))?;
        }
        for file in &self.files {
            file.swap().map_err(ApplyError::writing(&file.path))?;
        }
        Ok(())
    }

    fn roll_back(&self) -> Result<(), ApplyError> {
        // All that was staged goes first, to make room.
        let mut written = Vec::new();
        for file in &self.files {
            if file.unstage() {
                written.push(file);
            }
        }
        for file in written {
            file.restore().map_err(ApplyError::writing(&file.path))?;
        }
        remove_empty_folders(self.new_folders.iter());
        Ok(())
    }
}

fn create_folder(folder: &Path, access: Access) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let Some(permissions) = access.mode.and_then(disk::permissions) else {
        return Ok(());
    };
    let opened = fs::File::open(folder)?;
    // Only root may give a folder away.
    let _ = access.set_owner(&opened);
    opened.set_permissions(permissions)
}

fn pending_path(state: &State) -> PathBuf {
    state.folder().join("pending.json")
}

pub(super) fn is_pending(state: &State) -> bool {
    pending_path(state).exists()
}

/// Call with the lock held. Says whether there was anything to take back.
pub(super) fn recover(state: &State) -> Result<bool, ApplyError> {
    let pending = pending_path(state);
    let Some(transaction) = record::read::<Transaction>(&pending)? else {
        return Ok(false);
    };
    transaction.roll_back()?;
    fs::remove_file(&pending).map_err(ApplyError::writing(&pending))?;
    Ok(true)
}

/// Removes those of the folders, given parents first, that hold nothing.
pub(super) fn remove_empty_folders<'a>(folders: impl DoubleEndedIterator<Item = &'a PathBuf>) {
    for folder in folders.rev() {
        let _ = fs::remove_dir(folder);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::plan::Bytes;

    fn content(text: &str) -> Option<Content> {
        Some(Content {
            bytes: Bytes(text.into()),
            ..Content::default()
        })
    }

    fn roll_back_from_record(transaction: &Transaction) {
        let stored = serde_json::to_vec(transaction).unwrap();
        let recorded: Transaction = serde_json::from_slice(&stored).unwrap();
        recorded.roll_back().unwrap();
    }

    #[test]
    fn a_write_cut_short_at_any_step_is_taken_back() {
        for steps_done in 0..=6 {
            let top = tempfile::tempdir().unwrap();
            let at = |name: &str| top.path().join(name);
            let mut transaction = Transaction::default();
            for (name, before, after) in [
                ("edited", content("old"), content("new")),
                ("deleted", content("old"), None),
                ("a/b/created", None, content("new")),
            ] {
                if let Some(content) = &before {
                    fs::write(at(name), &content.bytes.0).unwrap();
                }
                transaction.write(&at(name), before, after);
            }
            fs::create_dir_all(at("a/b")).unwrap();
            let files = transaction.files.iter();
            let steps = files
                .clone()
                .map(FileWrite::stage)
                .chain(files.map(FileWrite::swap));
            for step in steps.take(steps_done) {
                step.unwrap();
            }

            roll_back_from_record(&transaction);
            assert_eq!(
                fs::read_dir(top.path()).unwrap().count(),
                2,
                "after {steps_done} steps"
            );
            assert_eq!(
                ["edited", "deleted"].map(|name| fs::read_to_string(at(name)).unwrap()),
                ["old", "old"]
            );
        }
    }

    #[test]
    fn a_write_in_place_that_was_cut_short_is_taken_back_and_a_later_edit_is_not() {
        for (found, expected) in [("", "old"), ("ne", "old"), ("theirs", "theirs")] {
            let top = tempfile::tempdir().unwrap();
            let path = top.path().join("file");
            let mut transaction = Transaction::default();
            transaction.write(&path, content("old"), content("new"));
            transaction.files[0].stage().unwrap();
            fs::write(&path, found).unwrap();
            roll_back_from_record(&transaction);
            assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        }
    }
}
