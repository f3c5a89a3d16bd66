//! The only code that writes to a person's setup, and the journal that can take it back.
//!
//! A plan is previewed again under a lock, so it lands on the files as they are by then, whole or not at all.

mod journal;
mod ledger;
mod transaction;

use std::fs::File;
use std::io;
use std::path::Path;

pub use journal::{Journal, Record};
pub use ledger::Ledger;
use transaction::Transaction;

use crate::change::plan::{Plan, Preview, PreviewError, Thing};
use crate::claude::project::Places;
use crate::system::state::{self, NoStateFolder, State};

#[derive(Debug, thiserror::Error)]
pub enum ApplyError {
    #[error(transparent)]
    NoStateFolder(#[from] NoStateFolder),
    #[error(transparent)]
    Preview(#[from] PreviewError),
    #[error(
        "a file changed while claudegen was working, so nothing was written; run the command again"
    )]
    Raced,
    #[error("can't write {file}: {source}; nothing was changed")]
    Write { file: String, source: io::Error },
    #[error(
        "claudegen's record {file} can't be read: {problem}; upgrade claudegen, or delete that file"
    )]
    Record { file: String, problem: String },
}

impl ApplyError {
    fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Write {
            file: path.display().to_string(),
            source,
        }
    }
}

/// What landing a plan means for the journal.
#[derive(Clone, Copy, Debug)]
pub enum Purpose<'a> {
    /// A new step.
    Write,
    /// A new step, after which the thing is no longer ours.
    Remove(&'a Thing),
    /// The end of this step.
    Undo(&'a Record),
    /// The end of this step, though what it wrote stays.
    Skip(&'a Record),
}

/// Writes the plan, and returns what it did. Without `force`, a plan that needs it is refused.
pub fn land(
    plan: &Plan,
    places: &Places,
    purpose: Purpose<'_>,
    force: bool,
) -> Result<Preview, ApplyError> {
    let state = State::from_environment()?;
    let _lock = lock(&state)?;
    transaction::recover(&state)?;
    let preview = plan.preview(places)?;
    if preview.needs_force() && !force {
        return Err(ApplyError::Raced);
    }
    let journal = Journal::of(&state, places);
    let mut ledger = Ledger::read(&state, places)?;
    let mut transaction = Transaction::default();
    for change in preview.effective() {
        transaction.write(&change.target, change.before.clone(), change.after.clone());
    }
    if let Purpose::Undo(record) | Purpose::Skip(record) = purpose {
        if journal.latest()?.as_ref() != Some(record) {
            return Err(ApplyError::Raced);
        }
        if matches!(purpose, Purpose::Undo(_)) {
            ledger.rewind(&record.ledger);
        }
        journal.pop(record, &mut transaction)?;
    } else if preview.effective().next().is_some() {
        let removed = if let Purpose::Remove(thing) = purpose {
            Some(thing)
        } else {
            None
        };
        let ledger_change = ledger.advance(&preview.parts, removed);
        journal.push(
            &plan.title,
            &preview,
            transaction.new_folders(),
            ledger_change,
            &mut transaction,
        )?;
    } else {
        return Ok(preview);
    }
    ledger.save(&mut transaction)?;
    transaction.commit(&state)?;
    match purpose {
        Purpose::Undo(record) => transaction::remove_empty_folders(&record.new_folders),
        _ => transaction::remove_emptied_folders(&preview, places),
    }
    Ok(preview)
}

/// Takes back a write that was cut short, if there was one, and says whether there was.
pub fn recover() -> Result<bool, ApplyError> {
    match State::from_environment() {
        Ok(state) if transaction::is_pending(&state) => {
            let _lock = lock(&state)?;
            transaction::recover(&state)
        }
        _ => Ok(false),
    }
}

/// One lock for all projects, since they share user scope. It ends with the returned file.
fn lock(state: &State) -> Result<File, ApplyError> {
    let path = state.folder().join("lock");
    let locked = state::create_private_folder(state.folder()).and_then(|()| {
        let file = File::create(&path)?;
        file.lock()?;
        Ok(file)
    });
    locked.map_err(ApplyError::writing(&path))
}

/// Reads one of our own JSON records, which may be absent.
fn read_record<T: serde::de::DeserializeOwned>(path: &Path) -> Result<Option<T>, ApplyError> {
    let fault = |problem: &dyn std::error::Error| ApplyError::Record {
        file: path.display().to_string(),
        problem: problem.to_string(),
    };
    match std::fs::read(path) {
        Ok(bytes) => serde_json::from_slice(&bytes).map_err(|error| fault(&error)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(fault(&error)),
    }
}

/// The version of our stored records. A record of a later one is refused rather than misread.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
enum Format {
    #[default]
    #[serde(rename = "1")]
    First,
}
