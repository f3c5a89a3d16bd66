//! Writing several files so that all of them change or none does.
//!
//! What each file held is recorded first, and the record is deleted last. A run that finds the record
//! knows that a write was cut short, and puts everything back.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{ApplyError, Format, read_record};
use crate::change::plan::{Bytes, Content, Preview, Status};
use crate::claude::project::Places;
use crate::system::disk;
use crate::system::state::{self, State};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Transaction {
    format: Format,
    files: Vec<FileWrite>,
    /// Parents before their children.
    new_folders: BTreeSet<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct FileWrite {
    path: PathBuf,
    before: Option<Content>,
    after: Option<Content>,
    /// The permission bits to keep.
    mode: Option<u32>,
    /// Whether it is one of our own records, rather than a file of the setup.
    is_record: bool,
}

impl Transaction {
    pub fn write(&mut self, path: &Path, before: Option<Content>, after: Option<Content>) {
        if after.is_some() {
            self.new_folders.extend(
                path.ancestors()
                    .skip(1)
                    .take_while(|folder| !folder.exists())
                    .map(Path::to_owned),
            );
        }
        let mode = fs::metadata(path)
            .ok()
            .and_then(|metadata| disk::mode(&metadata));
        self.files.push(FileWrite {
            path: path.to_owned(),
            before,
            after,
            mode,
            is_record: false,
        });
    }

    /// Replaces or deletes one of our own records along with the rest.
    pub fn write_record(
        &mut self,
        path: &Path,
        record: Option<&impl Serialize>,
    ) -> Result<(), ApplyError> {
        let content = |bytes| Content {
            bytes: Bytes(bytes),
            executable: false,
        };
        let after = record
            .map(serde_json::to_vec)
            .transpose()
            .map_err(io::Error::from)
            .map_err(ApplyError::writing(path))?
            .map(content);
        state::create_private_folder(path.parent().unwrap_or(path))
            .map_err(ApplyError::writing(path))?;
        let before = fs::read(path).ok().map(content);
        if before != after {
            self.files.push(FileWrite {
                path: path.to_owned(),
                before,
                after,
                mode: Some(0o600),
                is_record: true,
            });
        }
        Ok(())
    }

    pub fn new_folders(&self) -> Vec<PathBuf> {
        self.new_folders.iter().cloned().collect()
    }

    pub fn commit(self, state: &State) -> Result<(), ApplyError> {
        let pending = pending_path(state);
        let recorded = serde_json::to_vec(&self)
            .map_err(io::Error::from)
            .and_then(|bytes| state::write_private(&pending, &bytes));
        recorded.map_err(ApplyError::writing(&pending))?;
        let written = self.write_all();
        if written.is_err() {
            self.roll_back()?;
        }
        fs::remove_file(&pending).map_err(ApplyError::writing(&pending))?;
        written
    }

    /// Everything that can run out of space happens before the first file is replaced.
    fn write_all(&self) -> Result<(), ApplyError> {
        for folder in &self.new_folders {
            fs::create_dir_all(folder).map_err(ApplyError::writing(folder))?;
        }
        for file in &self.files {
            file.refuse_read_only()
                .and_then(|()| file.stage(file.after.as_ref()))
                .map_err(ApplyError::writing(&file.path))?;
        }
        self.files.iter().try_for_each(|file| {
            file.swap(file.after.as_ref())
                .map_err(ApplyError::writing(&file.path))
        })
    }

    /// A file that someone has changed since we wrote it is theirs now, and stays.
    fn roll_back(&self) -> Result<(), ApplyError> {
        for file in &self.files {
            // Where the staged file can't be deleted, it could not be made either.
            let _ = fs::remove_file(file.staged_path());
        }
        for file in &self.files {
            if fs::read(&file.path).ok().as_ref()
                == file.after.as_ref().map(|content| &content.bytes.0)
            {
                file.stage(file.before.as_ref())
                    .and_then(|()| file.swap(file.before.as_ref()))
                    .map_err(ApplyError::writing(&file.path))?;
            }
        }
        remove_empty_folders(&self.new_folders());
        Ok(())
    }
}

impl FileWrite {
    fn staged_path(&self) -> PathBuf {
        self.path.with_added_extension("claudegen-staged")
    }

    /// A rename would replace a read-only file, which its owner has asked that nobody do.
    fn refuse_read_only(&self) -> io::Result<()> {
        let is_read_only =
            fs::metadata(&self.path).is_ok_and(|metadata| metadata.permissions().readonly());
        if is_read_only {
            Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "it is read-only",
            ))
        } else {
            Ok(())
        }
    }

    fn stage(&self, content: Option<&Content>) -> io::Result<()> {
        let Some(content) = content else {
            return Ok(());
        };
        let staged = self.staged_path();
        state::remove_if_present(&staged)?;
        let mut file = OpenOptions::new()
            .write(true)
            .create_new(true)
            .open(&staged)?;
        self.set_mode(&file, content.executable)?;
        file.write_all(&content.bytes.0)?;
        // Only what replaces someone's file has anything to lose in a power cut.
        if self.before.is_some() && !self.is_record {
            file.sync_data()
        } else {
            Ok(())
        }
    }

    fn set_mode(&self, file: &File, executable: bool) -> io::Result<()> {
        let metadata = file.metadata()?;
        let Some(mode) = self.mode.or(disk::mode(&metadata)) else {
            return Ok(());
        };
        let mode = match (executable, mode & 0o111 != 0) {
            (true, false) => mode | (mode & 0o444) >> 2,
            (false, true) => mode & !0o111,
            _ => mode,
        };
        disk::permissions(mode).map_or(Ok(()), |permissions| file.set_permissions(permissions))
    }

    fn swap(&self, content: Option<&Content>) -> io::Result<()> {
        match content {
            Some(_) => fs::rename(self.staged_path(), &self.path),
            None => state::remove_if_present(&self.path),
        }
    }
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
    let Some(transaction) = read_record::<Transaction>(&pending)? else {
        return Ok(false);
    };
    transaction.roll_back()?;
    fs::remove_file(&pending).map_err(ApplyError::writing(&pending))?;
    Ok(true)
}

/// Removes those of the folders, given parents first, that hold nothing.
pub(super) fn remove_empty_folders(folders: &[PathBuf]) {
    for folder in folders.iter().rev() {
        let _ = fs::remove_dir(folder);
    }
}

/// Removes the folders of the setup that deleting files has left empty.
pub(super) fn remove_emptied_folders(preview: &Preview, places: &Places) {
    let is_inside = |folder: &&Path| {
        [Some(&places.root), places.config.as_ref()]
            .into_iter()
            .flatten()
            .any(|top| folder.starts_with(top) && folder != top)
    };
    let deleted = preview
        .changes
        .iter()
        .filter(|change| change.status() == Status::Delete);
    let folders: BTreeSet<_> = deleted
        .flat_map(|change| change.path.ancestors().skip(1).take_while(is_inside))
        .map(Path::to_owned)
        .collect();
    remove_empty_folders(&Vec::from_iter(folders));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_cut_short_at_any_step_is_taken_back() {
        let content = |text: &str| {
            Some(Content {
                bytes: Bytes(text.into()),
                executable: false,
            })
        };
        for steps_done in 0..=6 {
            let top = tempfile::tempdir().unwrap();
            let at = |name: &str| top.path().join(name);
            let mut transaction = Transaction::default();
            for (name, before, after) in [
                ("edited", content("old"), content("new")),
                ("deleted", content("old"), None),
                ("a/b/created", None, content("new")),
            ] {
                before
                    .iter()
                    .for_each(|content| fs::write(at(name), &content.bytes.0).unwrap());
                transaction.write(&at(name), before, after);
            }
            fs::create_dir_all(at("a/b")).unwrap();
            let files = transaction.files.iter();
            let steps = files
                .clone()
                .map(|file| file.stage(file.after.as_ref()))
                .chain(files.map(|file| file.swap(file.after.as_ref())));
            steps.take(steps_done).for_each(Result::unwrap);

            let recorded: Transaction =
                serde_json::from_slice(&serde_json::to_vec(&transaction).unwrap()).unwrap();
            recorded.roll_back().unwrap();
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
}
