//! What earlier runs of one `deploy` or `pack` put in place, which a later run may update if it is still as written.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::change::plan::{Bytes, Content, Edit, Part, Plan, Thing};
use crate::claude::facts::{Kind, Scope};
use crate::format::json::JsonEdit;
use crate::system::disk;

pub struct Placed<'a> {
    pub owner: Thing,
    /// The ledger keeps the inverse of each edit, which holds what was written.
    inverses: BTreeMap<&'a Path, Vec<&'a Edit>>,
}

impl<'a> Placed<'a> {
    /// The ledger knows a repository or a plugin by its folder, which no generated thing can have for a name.
    pub fn by(folder: &Path, scope: Scope, recorded: &'a [Part]) -> Self {
        let owner = Thing {
            kind: Kind::Memory,
            name: disk::slashed(folder),
            scope,
        };
        let mut inverses = BTreeMap::<_, Vec<_>>::new();
        for part in recorded.iter().filter(|part| part.owner == owner) {
            inverses
                .entry(part.path.as_path())
                .or_default()
                .extend(&part.inverse);
        }
        Self { owner, inverses }
    }

    fn at(&self, path: &Path) -> impl Iterator<Item = &'a Edit> {
        self.inverses.get(path).into_iter().flatten().copied()
    }

    fn wrote(&self, path: &Path, bytes: &Bytes) -> bool {
        self.at(path).any(
            |edit| matches!(edit, Edit::Delete { bytes: ours } | Edit::Rewrite { from: ours, .. } if ours == bytes),
        )
    }

    /// Adds a file, as an update if the one there is ours. Any other that differs is a conflict.
    pub fn put(&self, plan: &mut Plan, path: &Path, new: Content) {
        let (old, executable) = (Content::read(path).ok().flatten(), new.executable);
        match &old {
            Some(old) if self.wrote(path, &old.bytes) => {
                plan.rewrite(path, old.bytes.0.clone(), new.bytes.0)
            }
            _ => plan.push(
                path,
                Edit::Create {
                    bytes: new.bytes,
                    executable,
                },
            ),
        }
        if executable && old.is_some_and(|old| !old.executable) {
            plan.push(path, Edit::SetExecutable(true));
        }
    }

    /// The files that are still as we wrote them, and that the plan no longer has.
    pub fn stale_files(&self, plan: &Plan) -> Vec<(&'a Path, Bytes)> {
        let planned: rustc_hash::FxHashSet<_> =
            plan.steps.iter().map(|step| step.path.as_path()).collect();
        let unplanned = self
            .inverses
            .keys()
            .copied()
            .filter(|path| !planned.contains(path));
        let there = unplanned.filter_map(|path| Some((path, Content::read(path).ok()??.bytes)));
        there
            .filter(|(path, bytes)| self.wrote(path, bytes))
            .collect()
    }

    /// Each value that we gave a key of a JSON file, with the keys that lead to it.
    pub fn values(&self, path: &Path) -> impl Iterator<Item = (&'a [String], &'a Value)> {
        self.at(path).filter_map(|edit| match edit {
            Edit::Json(
                JsonEdit::RemoveKey { at, value, .. }
                | JsonEdit::Replace {
                    at, from: value, ..
                },
            ) => Some((&at[..], value)),
            _ => None,
        })
    }

    /// Whether we ever took this item out of a list.
    pub fn withdrew(&self, path: &Path, list: &[String], item: &Value) -> bool {
        self.at(path)
            .any(|edit| matches!(edit, Edit::Json(JsonEdit::Append { at, value }) if at == list && value == item))
    }

    /// Each item that we added to a list.
    pub fn items(&self, path: &Path) -> impl Iterator<Item = (&'a [String], &'a Value)> {
        self.at(path).filter_map(|edit| match edit {
            Edit::Json(JsonEdit::RemoveItem { at, value, .. }) => Some((&at[..], value)),
            _ => None,
        })
    }
}
