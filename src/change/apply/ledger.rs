//! Which parts of a setup belong to which generated thing. Unlike the journal, it forgets nothing.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::transaction::Transaction;
use super::{ApplyError, Format, read_record};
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LedgerChange {
    added: Vec<Part>,
    removed: Vec<Part>,
}

fn is_same_step(a: &Part, b: &Part) -> bool {
    a.fingerprint == b.fingerprint && a.path == b.path
}

impl Ledger {
    pub fn read(state: &State, places: &Places) -> Result<Self, ApplyError> {
        let project_file = state.for_project(&places.root).join("ledger.json");
        let user_file = state
            .for_project(places.config.as_ref().unwrap_or(&places.root))
            .join("user-ledger.json");
        let mut parts = Vec::new();
        for file in [&project_file, &user_file] {
            parts.extend(read_record::<Stored>(file)?.unwrap_or_default().parts);
        }
        Ok(Self {
            project_file,
            user_file,
            parts,
        })
    }

    /// Every part that we added, oldest first.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The parts of `thing` that no other thing relies on, newest first.
    pub fn parts_only_of<'a>(&'a self, thing: &'a Thing) -> impl Iterator<Item = &'a Part> {
        let is_shared = move |part: &Part| {
            self.parts
                .iter()
                .any(|other| other.owner != *thing && is_same_step(part, other))
        };
        self.parts
            .iter()
            .rev()
            .filter(move |part| part.owner == *thing && !is_shared(part))
    }

    pub(super) fn advance(&mut self, new_parts: &[Part], removed: Option<&Thing>) -> LedgerChange {
        let removed = self
            .parts
            .extract_if(.., |part| Some(&part.owner) == removed)
            .collect();
        let mut added = Vec::new();
        for part in new_parts {
            // A part that was there already is ours only if we put it there for another thing.
            let inverse = part.inverse.clone().or_else(|| {
                self.parts
                    .iter()
                    .find(|known| is_same_step(part, known))?
                    .inverse
                    .clone()
            });
            let is_known = self
                .parts
                .iter()
                .any(|known| known.owner == part.owner && is_same_step(part, known));
            added.extend((inverse.is_some() && !is_known).then(|| Part {
                inverse,
                ..part.clone()
            }));
        }
        self.parts.extend(added.iter().cloned());
        LedgerChange { added, removed }
    }

    pub(super) fn rewind(&mut self, change: &LedgerChange) {
        self.parts.retain(|part| !change.added.contains(part));
        self.parts.extend(change.removed.iter().cloned());
    }

    pub(super) fn save(self, transaction: &mut Transaction) -> Result<(), ApplyError> {
        let (user, project): (Vec<_>, _) = self
            .parts
            .into_iter()
            .partition(|part| part.owner.scope == Scope::User);
        for (file, parts) in [(self.user_file, user), (self.project_file, project)] {
            if !parts.is_empty() || file.exists() {
                transaction.write_record(
                    &file,
                    Some(&Stored {
                        format: Format::First,
                        parts,
                    }),
                )?;
            }
        }
        Ok(())
    }
}
