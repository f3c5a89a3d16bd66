//! Merging the repository's settings into the live ones, with what was deployed before as the
//! common ancestor.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::history::{History, Setting};
use super::{Deployment, Options};
use crate::format::json::JsonEdit;
use crate::format::{secrets, terminal};
use crate::jobs::share::{LeftOut, Reason};

/// A settings file, with its lists indexed. It is null if there is no file.
pub(super) struct Settings<'a> {
    root: &'a Value,
    lists: FxHashMap<Vec<String>, FxHashSet<&'a Value>>,
}

impl<'a> Settings<'a> {
    pub fn of(root: &'a Value) -> Self {
        let mut lists = FxHashMap::default();
        let mut pending = vec![(Vec::new(), root)];
        while let Some((at, value)) = pending.pop() {
            for (key, member) in value.as_object().into_iter().flatten() {
                pending.push(([&at[..], std::slice::from_ref(key)].concat(), member));
            }
            if let Some(items) = value.as_array() {
                lists.insert(at, items.iter().collect());
            }
        }
        Self { root, lists }
    }

    fn get(&self, at: &[String]) -> Option<&'a Value> {
        at.iter().try_fold(self.root, |node, key| node.get(key))
    }

    fn holds(&self, (at, item): Setting<'_>) -> bool {
        self.lists.get(at).is_some_and(|list| list.contains(item))
    }
}

pub(super) struct Merge<'a> {
    pub repository: Settings<'a>,
    pub live: Settings<'a>,
    pub history: History<'a>,
    /// Of deploys from other folders, where this repository may have been before.
    pub history_of_others: History<'a>,
    pub file: &'a Path,
    pub options: Options,
}

impl<'a> Merge<'a> {
    pub fn add_to(&self, deployment: &mut Deployment) {
        let mut stale_items: Vec<_> = self.history.items.iter().copied().collect();
        stale_items.retain(|item| self.live.holds(*item) && !self.repository.holds(*item));
        for edit in JsonEdit::merging(self.repository.root) {
            let (JsonEdit::Append { at, value } | JsonEdit::Insert { at, value }) = &edit else {
                continue;
            };
            if let Some(depth) = self.clash(at) {
                self.settle_clash(&at[..depth], deployment);
            } else if let Some(what) = self.taken_out_by_hand(&edit) {
                deployment
                    .left_out
                    .push(LeftOut::new(what, Reason::Changed));
            } else {
                let replaced = self.take_earlier_version(&mut stale_items, (at, value));
                deployment.plan.edit_json(self.file, edit);
                if let Some((at, old)) = replaced {
                    let removal = JsonEdit::RemoveItem {
                        at: at.to_vec(),
                        value: old.clone(),
                        prune: 0,
                    };
                    deployment.plan.edit_json(self.file, removal);
                }
            }
        }
        deployment.conflicting_keys.dedup();
        deployment.left_out.dedup();

        for &(at, value) in &self.history.values {
            if self.live.get(at) == Some(value) && self.repository.get(at).is_none() {
                deployment.stale.push(show_key(at));
            }
        }
        deployment
            .stale
            .extend(stale_items.into_iter().map(show_item));
    }

    /// How many keys lead to the first place on the way to `at` where the two can't be united.
    fn clash(&self, at: &[String]) -> Option<usize> {
        (1..=at.len()).find(|depth| {
            let at = &at[..*depth];
            match self.live.get(at).zip(self.repository.get(at)) {
                Some((Value::Object(_), Value::Object(_)) | (Value::Array(_), Value::Array(_))) => {
                    false
                }
                Some((live, wanted)) => live != wanted,
                None => false,
            }
        })
    }

    fn settle_clash(&self, at: &[String], deployment: &mut Deployment) {
        let (Some(live), Some(wanted)) = (self.live.get(at), self.repository.get(at)) else {
            return;
        };
        if self.history.values.contains(&(at, live)) {
            let update = JsonEdit::Replace {
                at: at.to_vec(),
                from: live.clone(),
                to: wanted.clone(),
            };
            deployment.plan.edit_json(self.file, update);
        } else if self.options.keep {
            deployment
                .left_out
                .push(LeftOut::new(show_key(at), Reason::Kept));
        } else {
            let overwrite = JsonEdit::Insert {
                at: at.to_vec(),
                value: wanted.clone(),
            };
            deployment.plan.edit_json(self.file, overwrite);
            deployment.conflicting_keys.push(at.join("."));
        }
    }

    /// What the edit would put back that the person took out. With no settings file at all, we
    /// start afresh.
    fn taken_out_by_hand(&self, edit: &JsonEdit) -> Option<String> {
        if self.options.restore || self.live.root.is_null() {
            return None;
        }
        match edit {
            JsonEdit::Insert { at, value } if self.is_key_taken_out((at, value)) => {
                Some(show_key(at))
            }
            JsonEdit::Append { at, value } if self.is_item_taken_out((at, value)) => {
                Some(show_item((at, value)))
            }
            _ => None,
        }
    }

    fn is_key_taken_out(&self, (at, value): Setting<'_>) -> bool {
        self.live.get(at).is_none()
            && (self.history.had_key(at) || self.history_of_others.had_value((at, value)))
    }

    fn is_item_taken_out(&self, (at, item): Setting<'_>) -> bool {
        if self.live.holds((at, item)) {
            return false;
        }
        if !self.history.had_item((at, item)) {
            let others = &self.history_of_others;
            return others.had_item((at, item)) && !others.withdrawn.contains(&(at, item));
        }
        if !self.history.withdrawn.contains(&(at, item)) {
            return true;
        }
        // A hook that we replaced ourselves may come back, but only in place of a version of ours.
        let mut groups = self.live.lists.get(at).into_iter().flatten();
        !groups.any(|group| {
            let is_version = VERSION_KEYS.iter().any(|key| group[key] == item[key]);
            is_version && self.history.items.contains(&(at, *group))
        })
    }

    /// The group that the repository has dropped in favour of this new one. The old version of a
    /// changed hook would otherwise run beside the new.
    fn take_earlier_version(
        &self,
        stale: &mut Vec<Setting<'a>>,
        (at, group): Setting<'_>,
    ) -> Option<Setting<'a>> {
        let is_hook = at.first().is_some_and(|key| key == "hooks");
        if !is_hook || self.live.holds((at, group)) {
            return None;
        }
        let index = VERSION_KEYS.iter().find_map(|key| {
            stale
                .iter()
                .position(|(event, old)| *event == at && old[key] == group[key])
        })?;
        Some(stale.remove(index))
    }
}

/// Two groups of one event are versions of each other if they share one of these, the best first.
const VERSION_KEYS: [&str; 2] = ["hooks", "matcher"];

fn show_key(at: &[String]) -> String {
    format!("`{}` in settings.json", at.join("."))
}

fn show_item((at, item): Setting<'_>) -> String {
    let shown = terminal::excerpt(&secrets::mask(&item.to_string()), 50);
    format!("{shown} in `{}`", at.join("."))
}
