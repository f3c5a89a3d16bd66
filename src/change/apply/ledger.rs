//! Which parts of a setup belong to which generated thing. Unlike the journal, it drops nothing.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::ApplyError;
use super::record::{self, Format};
use super::transaction::Transaction;
use crate::change::plan::{Part, Thing};
use crate::claude::facts::Scope;
use crate::claude::project::Places;
use crate::system::state::State;

/// The project's things, and those in user scope, which every project sees.
#[derive(Debug)]
pub struct Ledger {
    project_file: PathBuf,
    user_file: PathBuf,
    parts: Vec<Part>,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    format: Format,
    parts: Vec<Part>,
}

/// What one step of the journal did to the ledger.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct LedgerChange {
    added: Vec<Part>,
    removed: Vec<Part>,
}

/// The same for equal steps, whoever owns them.
fn step_of(part: &Part) -> (&Path, &str) {
    (&part.path, &part.fingerprint)
}

impl Ledger {
    pub fn read(state: &State, places: &Places) -> Result<Self, ApplyError> {
        Self::load(state, places, record::read)
    }

    /// Reads it, and stores a file of the first format anew. Call with the lock held.
    pub(super) fn read_and_migrate(state: &State, places: &Places) -> Result<Self, ApplyError> {
        Self::load(state, places, |file| {
            let mut stored = record::read::<Stored>(file)?;
            if let Some(old) = stored.as_mut().filter(|it| it.format == Format::First) {
                old.format = Format::Second;
                record::write(file, old)?;
            }
            Ok(stored)
        })
    }

    fn load(
        state: &State,
        places: &Places,
        read: impl Fn(&Path) -> Result<Option<Stored>, ApplyError>,
    ) -> Result<Self, ApplyError> {
        let user_folder = places.config.as_ref().unwrap_or(&places.root);
        let project_file = state.for_project(&places.root).join("ledger.json");
        let user_file = state.for_project(user_folder).join("user-ledger.json");
        let mut parts = read(&project_file)?.unwrap_or_default().parts;
        parts.extend(read(&user_file)?.unwrap_or_default().parts);
        Ok(Self {
            project_file,
            user_file,
            parts,
        })
    }

    /// Every part on record, oldest first.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The parts of `thing` that no other thing relies on, newest first.
    pub fn parts_only_of(&self, thing: &Thing) -> Vec<&Part> {
        let (mut own, others): (Vec<_>, Vec<_>) = self
            .parts
            .iter()
            .rev()
            .partition(|part| part.owner == *thing);
        let shared: FxHashSet<_> = others.into_iter().map(step_of).collect();
        own.retain(|part| !shared.contains(&step_of(part)));
        own
    }

    pub(super) fn advance(&mut self, new_parts: &[Part], removed: Option<&Thing>) -> LedgerChange {
        let is_removed = |part: &mut Part| Some(&part.owner) == removed;
        let removed: Vec<_> = self.parts.extract_if(.., is_removed).collect();
        // A thing that is renamed takes over the parts of its former self.
        let by_step = index(self.parts.iter().chain(&removed));
        let mut added = Vec::new();
        for part in new_parts {
            let known = by_step.get(&step_of(part)).map_or(&[][..], Vec::as_slice);
            // A part that was there already is ours only if we put it there for another thing.
            let earlier = known.iter().find(|known| known.is_ours());
            let part = match earlier {
                Some(&earlier) if !part.is_ours() => Part {
                    owner: part.owner.clone(),
                    ..earlier.clone()
                },
                _ => part.clone(),
            };
            let is_known = known
                .iter()
                .any(|known| known.owner == part.owner && known.is_ours() == part.is_ours());
            // A copy records what it found too, so as not to bring that back once it is taken out.
            if !is_known && (part.is_ours() || part.owner.is_copy()) {
                added.push(part);
            }
        }
        self.parts.extend(added.iter().cloned());
        LedgerChange { added, removed }
    }

    pub(super) fn rewind(&mut self, change: &LedgerChange) {
        let added = index(&change.added);
        self.parts.retain(|part| {
            let same_step = added.get(&step_of(part));
            same_step.is_none_or(|parts| !parts.contains(&part))
        });
        self.parts.extend(change.removed.iter().cloned());
    }

    pub(super) fn save(self, transaction: &mut Transaction) -> Result<(), ApplyError> {
        let in_user_scope = |part: &Part| part.owner.scope == Scope::User;
        let (user, project): (Vec<_>, _) = self.parts.into_iter().partition(in_user_scope);
        for (file, parts) in [(self.user_file, user), (self.project_file, project)] {
            if !parts.is_empty() || file.exists() {
                let stored = Stored {
                    format: Format::Second,
                    parts,
                };
                transaction.write_record(&file, &stored)?;
            }
        }
        Ok(())
    }
}

fn index<'a>(
    parts: impl IntoIterator<Item = &'a Part>,
) -> FxHashMap<(&'a Path, &'a str), Vec<&'a Part>> {
    let mut by_step = FxHashMap::<_, Vec<_>>::default();
    for part in parts {
        by_step.entry(step_of(part)).or_default().push(part);
    }
    by_step
}
