//! The steps that `undo` can take back in one project, one file a step.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::ApplyError;
use super::ledger::LedgerChange;
use super::record::{self, Format};
use crate::change::plan::{Change, Content, Edit, Preview, Written};
use crate::claude::project::Places;
use crate::system::disk::{self, Access};
use crate::system::git::Repository;
use crate::system::state::{self, State};

/// The oldest steps go once there are more than this.
const MAX_STEPS: usize = 100;
/// A step of more than this many bytes is large. Only large steps give way to others for space.
const LARGE_STEP_BYTES: u64 = 1024 * 1024;
/// What the large steps may take together. The newest one is kept whatever its size.
const MAX_LARGE_BYTES: u64 = 256 * 1024 * 1024;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    format: Format,
    pub number: u64,
    pub title: String,
    /// The git branch that was checked out.
    pub branch: Option<String>,
    /// Whether the files' contents have been dropped to save space.
    #[serde(default)]
    pub is_expired: bool,
    pub changes: Vec<RecordedChange>,
    pub(super) new_folders: Vec<PathBuf>,
    /// The folders that its deletions may have emptied, with who could use each.
    #[serde(default)]
    pub(super) emptied_folders: BTreeMap<PathBuf, Access>,
    pub(super) ledger: LedgerChange,
}

/// What a step did to one file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RecordedChange {
    pub path: PathBuf,
    /// Where `path` led through any symlinks.
    pub target: PathBuf,
    pub before: Option<Content>,
    pub after: Option<Written>,
    /// The edits that take ours out again, in order. If the file was written as a whole, only those
    /// of its permissions, since `before` and `after` say the rest.
    pub inverse: Vec<Edit>,
}

/// A step without the contents of its files.
#[derive(Debug, Deserialize)]
pub struct Summary {
    #[serde(rename = "format")]
    _format: Format,
    pub title: String,
    pub changes: Vec<ChangedFile>,
}

#[derive(Debug, Deserialize)]
pub struct ChangedFile {
    pub path: PathBuf,
}

impl RecordedChange {
    fn of(change: &Change) -> Self {
        let is_whole = change.inverse.iter().any(Edit::is_whole_file);
        let inverse = change.inverse.iter();
        let inverse = inverse.filter(|edit| !is_whole || edit.is_permissions_only());
        let after = change.after.as_ref().map(|after| {
            // Only a text that replaced another can be merged with later changes.
            if change.before.is_some() && after.bytes.is_text() {
                Written::whole(&after.bytes)
            } else {
                Written::fingerprinted(&after.bytes)
            }
        });
        Self {
            path: change.path.clone(),
            target: change.target.clone(),
            before: change.before.clone(),
            after,
            inverse: inverse.cloned().collect(),
        }
    }
}

#[derive(Debug)]
pub struct Journal {
    folder: PathBuf,
}

impl Journal {
    pub fn of(state: &State, places: &Places) -> Self {
        Self::at(state, &places.root)
    }

    fn at(state: &State, root: &Path) -> Self {
        Self {
            folder: state.for_project(root).join("journal"),
        }
    }

    /// The project in which the last step was taken from here. A folder inside the root can have
    /// steps of its own, and stop being a project when one of them deletes its last file.
    pub fn last_project(state: &State, places: &Places) -> Places {
        let folders = places.cwd.ancestors();
        let inside = folders.take_while(|folder| folder.starts_with(&places.root));
        let last = inside.max_by_key(|folder| Self::at(state, folder).last_written());
        Places {
            root: last.unwrap_or(&places.root).to_owned(),
            ..places.clone()
        }
    }

    fn last_written(&self) -> Option<SystemTime> {
        let latest = self.path(*self.numbers().first()?);
        fs::metadata(latest).ok()?.modified().ok()
    }

    /// Every step, newest first.
    pub fn summaries(&self) -> Result<Vec<Summary>, ApplyError> {
        let mut summaries = Vec::new();
        for number in self.numbers() {
            summaries.extend(record::read(&self.path(number))?);
        }
        Ok(summaries)
    }

    pub fn latest(&self) -> Result<Option<Record>, ApplyError> {
        match self.numbers().first() {
            Some(number) => record::read(&self.path(*number)),
            None => Ok(None),
        }
    }

    /// The record of the step that would come next.
    pub(super) fn next(&self, title: &str, preview: &Preview, places: &Places) -> Record {
        Record {
            number: self.numbers().first().map_or(1, |latest| latest + 1),
            title: title.to_owned(),
            branch: current_branch(places),
            changes: preview.effective().map(RecordedChange::of).collect(),
            ..Record::default()
        }
    }

    /// Drops the oldest steps, and the contents of the large ones that no longer fit.
    pub(super) fn prune(&self) -> Result<(), ApplyError> {
        let mut large_bytes = 0;
        for (age, number) in self.numbers().into_iter().enumerate() {
            let path = self.path(number);
            let bytes = fs::metadata(&path).map_or(0, |metadata| metadata.len());
            if age >= MAX_STEPS {
                self.drop_links(number);
                state::remove_if_present(&path).map_err(ApplyError::writing(&path))?;
            } else if bytes > LARGE_STEP_BYTES {
                if large_bytes > 0 && large_bytes + bytes > MAX_LARGE_BYTES {
                    self.expire(number)?;
                }
                large_bytes += bytes;
            }
        }
        Ok(())
    }

    /// The step stays in its place, so that `undo` doesn't silently take back an earlier one.
    fn expire(&self, number: u64) -> Result<(), ApplyError> {
        let path = self.path(number);
        let Some(summary) = record::read::<Summary>(&path)? else {
            return Ok(());
        };
        let changes = summary.changes.into_iter().map(|file| RecordedChange {
            path: file.path,
            ..RecordedChange::default()
        });
        let expired = Record {
            number,
            title: summary.title,
            is_expired: true,
            changes: changes.collect(),
            ..Record::default()
        };
        self.drop_links(number);
        record::write(&path, &expired)
    }

    /// Keeps a hard link to each file that the step is about to delete and that has other names.
    /// Where that fails, as it does across file systems, `undo` brings back a copy.
    pub(super) fn keep_links(&self, record: &Record) {
        self.drop_links(record.number);
        for (change, link) in self.links(record) {
            if disk::is_hard_linked(&change.target)
                && state::create_private_folder(&self.link_folder(record.number)).is_ok()
            {
                let _ = fs::hard_link(&change.target, link);
            }
        }
    }

    /// Puts each kept link in place of the copy that `undo` has made, if the two are still equal.
    pub(super) fn restore_links(&self, record: &Record) {
        for (change, link) in self.links(record) {
            if let Ok(kept) = fs::read(&link)
                && fs::read(&change.target).is_ok_and(|copy| copy == kept)
            {
                let _ = fs::rename(link, &change.target);
            }
        }
    }

    pub(super) fn drop_links(&self, number: u64) {
        let _ = fs::remove_dir_all(self.link_folder(number));
    }

    /// Each deletion, with the place for its link.
    fn links<'a>(&self, record: &'a Record) -> impl Iterator<Item = (&'a RecordedChange, PathBuf)> {
        let folder = self.link_folder(record.number);
        let changes = record.changes.iter().enumerate();
        let deletions = changes.filter(|(_, change)| change.after.is_none());
        deletions.map(move |(index, change)| (change, folder.join(index.to_string())))
    }

    fn link_folder(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number}.links"))
    }

    pub(super) fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number}.json"))
    }

    /// Newest first.
    fn numbers(&self) -> Vec<u64> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut numbers: Vec<u64> = entries
            .filter_map(|it| it.file_name().to_str()?.strip_suffix(".json")?.parse().ok())
            .collect();
        numbers.sort_unstable_by(|a, b| b.cmp(a));
        numbers
    }
}

/// `None` outside a repository. A detached checkout goes by its commit.
pub fn current_branch(places: &Places) -> Option<String> {
    Repository::at(places.git_root.as_ref()?).branch_or_commit()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::plan::Bytes;

    #[test]
    fn only_large_steps_give_way_for_space_and_they_stay_listed() {
        let folder = tempfile::tempdir().unwrap();
        let journal = Journal {
            folder: folder.path().to_owned(),
        };
        for (number, size) in [(1, 10), (2, LARGE_STEP_BYTES as usize), (3, 10)] {
            let before = Content {
                bytes: Bytes(vec![b'a'; size]),
                ..Content::default()
            };
            let change = RecordedChange {
                before: Some(before),
                ..RecordedChange::default()
            };
            let step = Record {
                number,
                changes: vec![change],
                ..Record::default()
            };
            record::write(&journal.path(number), &step).unwrap();
        }
        let huge = fs::File::create(journal.path(4)).unwrap();
        huge.set_len(MAX_LARGE_BYTES + 1).unwrap();

        journal.prune().unwrap();
        let read = |number| {
            record::read::<Record>(&journal.path(number))
                .unwrap()
                .unwrap()
        };
        assert_eq!(
            [1, 2, 3].map(|it| read(it).is_expired),
            [false, true, false]
        );
        assert_eq!(journal.numbers(), [4, 3, 2, 1]);
    }
}
