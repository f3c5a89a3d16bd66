//! What earlier deploys did to the settings file, as the ledger tells it.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use serde_json::Value;

use crate::change::plan::{Edit, Part};
use crate::format::json::JsonEdit;

/// A value, with the keys that lead to it or to its list.
pub(super) type Setting<'a> = (&'a [String], &'a Value);

#[derive(Default)]
pub(super) struct History<'a> {
    /// Each value that we gave a key.
    pub values: IndexSet<Setting<'a>>,
    /// Each item that we added to a list.
    pub items: IndexSet<Setting<'a>>,
    /// Each item that we took out of a list, to replace it.
    pub withdrawn: FxHashSet<Setting<'a>>,
    /// Each item of the repository's that was in its list already.
    found_items: FxHashSet<Setting<'a>>,
    /// Each value of the repository's that its key had already.
    found_values: FxHashSet<Setting<'a>>,
    /// Each key that has had the repository's value, whoever wrote it.
    keys: FxHashSet<&'a [String]>,
}

impl<'a> History<'a> {
    pub fn of(parts: &[&'a Part]) -> Self {
        let mut history = Self::default();
        for part in parts {
            match (&part.inverse, &part.found) {
                (Some(Edit::Json(inverse)), _) => history.add_written(inverse),
                (_, Some(JsonEdit::Append { at, value })) => {
                    history.found_items.insert((at, value));
                }
                (_, Some(JsonEdit::Insert { at, value })) => {
                    history.found_values.insert((at, value));
                    history.keys.insert(at);
                }
                _ => {}
            }
        }
        history
    }

    /// The ledger keeps the inverse of each edit, which holds what was written.
    fn add_written(&mut self, inverse: &'a JsonEdit) {
        match inverse {
            JsonEdit::RemoveKey { at, value, .. }
            | JsonEdit::Replace {
                at, from: value, ..
            } => {
                self.values.insert((at, value));
                self.keys.insert(at);
            }
            JsonEdit::RemoveItem { at, value, .. } => {
                self.items.insert((at, value));
            }
            JsonEdit::Append { at, value } => {
                self.withdrawn.insert((at, value));
            }
            JsonEdit::Insert { .. } => {}
        }
    }

    pub fn had_key(&self, at: &[String]) -> bool {
        self.keys.contains(at)
    }

    pub fn had_value(&self, value: Setting<'_>) -> bool {
        self.values.contains(&value) || self.found_values.contains(&value)
    }

    pub fn had_item(&self, item: Setting<'_>) -> bool {
        self.items.contains(&item) || self.found_items.contains(&item)
    }
}
