//! The steps that `undo` can take back in one project, one file a step.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::ledger::LedgerChange;
use super::transaction::Transaction;
use super::{ApplyError, Format, read_record};
use crate::change::plan::{Change, Content, Edit, Plan, Preview};
use crate::claude::project::Places;
use crate::system::state::State;

/// The oldest steps go once there are more than this, or they take more than [`MAX_BYTES`].
const MAX_STEPS: usize = 100;
const MAX_BYTES: u64 = 64 * 1024 * 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    format: Format,
    pub number: u64,
    pub title: String,
    pub changes: Vec<Change>,
    pub(super) new_folders: Vec<PathBuf>,
    pub(super) ledger: LedgerChange,
}

impl Record {
    /// The exact bytes for each file that is as we left it, and for any other only our own edits taken out.
    pub fn reversal(&self) -> Plan {
        let mut plan = Plan::new(format!("undo {}", self.title));
        for change in &self.changes {
            let current = Content::read(&change.target)
                .ok()
                .flatten()
                .map(|content| content.bytes);
            let holds = |content: &Option<Content>| {
                current.as_ref() == content.as_ref().map(|content| &content.bytes)
            };
            match (&change.before, &change.after) {
                (Some(before), Some(after)) if before.bytes == after.bytes => {
                    plan.push(&change.target, Edit::SetExecutable(before.executable))
                }
                (before, _) if holds(before) => {}
                (Some(before), Some(after)) if holds(&change.after) => plan.rewrite(
                    &change.target,
                    after.bytes.0.clone(),
                    before.bytes.0.clone(),
                ),
                (None, Some(after)) if holds(&change.after) => {
                    plan.delete(&change.target, after.bytes.0.clone())
                }
                (Some(before), None) if holds(&None) => plan.push(
                    &change.target,
                    Edit::Create {
                        bytes: before.bytes.clone(),
                        executable: before.executable,
                    },
                ),
                _ => change
                    .inverse
                    .iter()
                    .for_each(|edit| plan.push(&change.path, edit.clone())),
            }
        }
        plan
    }
}

#[derive(Debug)]
pub struct Journal {
    folder: PathBuf,
}

impl Journal {
    pub fn of(state: &State, places: &Places) -> Self {
        Self {
            folder: state.for_project(&places.root).join("journal"),
        }
    }

    /// Every step, newest first.
    pub fn records(&self) -> impl Iterator<Item = Result<Record, ApplyError>> {
        self.numbers()
            .into_iter()
            .filter_map(|number| read_record(&self.path(number)).transpose())
    }

    pub fn latest(&self) -> Result<Option<Record>, ApplyError> {
        self.records().next().transpose()
    }

    pub(super) fn push(
        &self,
        title: &str,
        preview: &Preview,
        new_folders: Vec<PathBuf>,
        ledger: LedgerChange,
        transaction: &mut Transaction,
    ) -> Result<(), ApplyError> {
        let numbers = self.numbers();
        let number = numbers.first().map_or(1, |latest| latest + 1);
        let changes = preview.effective().cloned().collect();
        let record = Record {
            format: Format::First,
            number,
            title: title.to_owned(),
            changes,
            new_folders,
            ledger,
        };
        transaction.write_record(&self.path(number), Some(&record))?;
        let mut bytes = 0;
        for (newer, path) in numbers
            .into_iter()
            .map(|number| self.path(number))
            .enumerate()
        {
            bytes += fs::metadata(&path).map_or(0, |metadata| metadata.len());
            if newer + 1 >= MAX_STEPS || bytes > MAX_BYTES {
                transaction.write_record(&path, None::<&Record>)?;
            }
        }
        Ok(())
    }

    pub(super) fn pop(
        &self,
        record: &Record,
        transaction: &mut Transaction,
    ) -> Result<(), ApplyError> {
        transaction.write_record(&self.path(record.number), None::<&Record>)
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number}.json"))
    }

    fn numbers(&self) -> Vec<u64> {
        let names = fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name());
        let mut numbers: Vec<u64> = names
            .filter_map(|name| name.to_str()?.strip_suffix(".json")?.parse().ok())
            .collect();
        numbers.sort_unstable_by(|a, b| b.cmp(a));
        numbers
    }
}
