//! The only code that writes to a person's setup, and the journal that can take it back.
//!
//! A plan is previewed again under a lock, so it lands on the files as they are by then, whole or
//! not at all.

mod file_write;
mod journal;
mod ledger;
mod record;
mod transaction;

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

pub use journal::{Journal, Record, RecordedChange, current_branch};
pub use ledger::Ledger;
use transaction::Transaction;

use crate::change::plan::{Plan, Preview, PreviewError, Thing};
use crate::claude::facts::Scope;
use crate::claude::project::Places;
use crate::system::disk::Access;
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
    #[error("can't write {}: {source}; nothing was changed", .file.display())]
    Write { file: PathBuf, source: io::Error },
    #[error(
        "claudegen's record {} can't be read: {source}; upgrade claudegen, or delete that file",
        .file.display()
    )]
    Record { file: PathBuf, source: io::Error },
}

impl ApplyError {
    fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Write {
            file: path.to_owned(),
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
    let mut transaction = Transaction::default();
    for change in preview.effective() {
        transaction.write(&change.target, change.before.clone(), change.after.clone());
    }
    let landing = Landing {
        journal: Journal::of(&state, places),
        ledger: Ledger::read_and_migrate(&state, places)?,
        transaction,
        state,
    };
    match purpose {
        Purpose::Write => landing.add_step(&plan.title, &preview, None, places)?,
        Purpose::Remove(thing) => landing.add_step(&plan.title, &preview, Some(thing), places)?,
        Purpose::Undo(record) => landing.undo_step(record)?,
        Purpose::Skip(record) => landing.skip_step(record)?,
    }
    Ok(preview)
}

/// A plan's writes, waiting for the records that go with them. The lock is held.
struct Landing {
    state: State,
    journal: Journal,
    ledger: Ledger,
    transaction: Transaction,
}

impl Landing {
    fn add_step(
        mut self,
        title: &str,
        preview: &Preview,
        removed: Option<&Thing>,
        places: &Places,
    ) -> Result<(), ApplyError> {
        let mut record = self.journal.next(title, preview, places);
        record.new_folders = self.transaction.new_folders();
        record.emptied_folders = folders_above_deletions(&record, places);
        record.ledger = self.ledger.advance(&preview.parts, removed);
        // A plan that finds everything in place is no step, but the ledger learns its parts.
        if !record.changes.is_empty() {
            self.transaction
                .write_record(&self.journal.path(record.number), &record)?;
            self.journal.keep_links(&record);
        }
        self.ledger.save(&mut self.transaction)?;
        self.transaction.commit(&self.state)?;
        transaction::remove_empty_folders(record.emptied_folders.keys());
        // The step has landed whatever happens here, and the next one prunes again.
        let _ = self.journal.prune();
        Ok(())
    }

    fn undo_step(mut self, record: &Record) -> Result<(), ApplyError> {
        self.drop_step(record)?;
        self.transaction.restore_access(&record.emptied_folders);
        self.ledger.rewind(&record.ledger);
        self.ledger.save(&mut self.transaction)?;
        self.transaction.commit(&self.state)?;
        self.journal.restore_links(record);
        self.journal.drop_links(record.number);
        transaction::remove_empty_folders(record.new_folders.iter());
        Ok(())
    }

    fn skip_step(mut self, record: &Record) -> Result<(), ApplyError> {
        self.drop_step(record)?;
        self.transaction.commit(&self.state)?;
        self.journal.drop_links(record.number);
        Ok(())
    }

    fn drop_step(&mut self, record: &Record) -> Result<(), ApplyError> {
        if self.journal.latest()?.as_ref() != Some(record) {
            return Err(ApplyError::Raced);
        }
        self.transaction
            .delete_record(&self.journal.path(record.number));
        Ok(())
    }
}

/// The folders of the setup that go if the step's deletions leave them empty.
fn folders_above_deletions(record: &Record, places: &Places) -> BTreeMap<PathBuf, Access> {
    let tops = [Some(&places.root), places.config.as_ref()];
    let is_inside = |folder: &&Path| {
        let mut tops = tops.into_iter().flatten();
        tops.any(|top| folder.starts_with(top) && folder != top)
    };
    let mut folders = BTreeMap::new();
    for deleted in record.changes.iter().filter(|it| it.after.is_none()) {
        let above = deleted.path.ancestors().skip(1).take_while(is_inside);
        folders.extend(above.map(|folder| (folder.to_owned(), Access::of(folder))));
    }
    // Below the top of a repository, the setup folder is what makes its parent a project.
    if places.git_root.as_ref() != Some(&places.root)
        && let Ok(marker) = places.setup_folder(Scope::Local)
    {
        folders.remove(&marker);
    }
    folders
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
