//! Merging the repository's settings into the live ones, with what was deployed before as the common ancestor.

use std::path::Path;

use serde_json::Value;

use super::{Deployment, KEPT};
use crate::format::json::JsonEdit;
use crate::format::{secrets, terminal};
use crate::jobs::share::LeftOut;
use crate::jobs::share::placed::Placed;

const CHANGED: &str =
    "you changed or removed it after it was deployed, so it is left as you have it";

pub(super) fn merge(
    repository: &Value,
    live: &Value,
    file: &Path,
    placed: &Placed,
    keep: bool,
    into: &mut Deployment,
) {
    let mut stale: Vec<_> = placed
        .items(file)
        .filter(|(at, item)| holds(live, at, item) && !holds(repository, at, item))
        .collect();
    let shown = |value: &Value| terminal::excerpt(&secrets::mask(&value.to_string()), 50);
    let mut edits = Vec::new();
    for edit in JsonEdit::merging(repository) {
        let (JsonEdit::Append { at, value } | JsonEdit::Insert { at, value }) = &edit else {
            continue;
        };
        let Some((at, from, to)) = clash(live, repository, at) else {
            if was_changed_by_hand(live, at, value, file, placed) {
                into.left_out.push(LeftOut::new(
                    format!("{} in `{}`", shown(value), at.join(".")),
                    CHANGED,
                ));
                continue;
            }
            // The old version of a changed hook would otherwise run beside the new.
            let is_new_hook =
                at.first().is_some_and(|key| key == "hooks") && !holds(live, at, value);
            let old = earlier_version(&stale, at, value)
                .filter(|_| is_new_hook)
                .map(|index| stale.remove(index).1);
            let removal = old.map(|old| JsonEdit::RemoveItem {
                at: at.clone(),
                value: old.clone(),
                prune: 0,
            });
            edits.extend([edit].into_iter().chain(removal));
            continue;
        };
        let (key, is_ours) = (
            at.join("."),
            placed.values(file).any(|ours| ours == (at, from)),
        );
        if is_ours {
            edits.push(JsonEdit::Replace {
                at: at.to_vec(),
                from: from.clone(),
                to: to.clone(),
            });
        } else if keep {
            into.left_out
                .push(LeftOut::new(format!("`{key}` in settings.json"), KEPT));
        } else {
            edits.push(JsonEdit::Insert {
                at: at.to_vec(),
                value: to.clone(),
            });
            into.conflicting_keys.push(key);
        }
    }
    into.conflicting_keys.dedup();
    into.left_out.dedup();
    edits
        .into_iter()
        .for_each(|edit| into.plan.edit_json(file, edit));

    let keys = placed
        .values(file)
        .filter(|(at, value)| under(live, at) == Some(value) && under(repository, at).is_none());
    into.stale
        .extend(keys.map(|(at, _)| format!("`{}` in settings.json", at.join("."))));
    into.stale.extend(
        stale
            .iter()
            .map(|(at, item)| format!("{} in `{}`", shown(item), at.join("."))),
    );
}

/// Whether an item that we placed is gone by the person's doing. With no settings file at all, we start afresh.
fn was_changed_by_hand(
    live: &Value,
    at: &[String],
    item: &Value,
    file: &Path,
    placed: &Placed,
) -> bool {
    let is_ours = |item: &Value| placed.items(file).any(|ours| ours == (at, item));
    if live.is_null() || holds(live, at, item) || !is_ours(item) {
        return false;
    }
    // A hook that we replaced ourselves may come back, unless the person has a version of their own.
    let items = under(live, at)
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    let versions: Vec<_> = items
        .filter(|it| ["hooks", "matcher"].iter().any(|key| it[key] == item[key]))
        .collect();
    !placed.withdrew(file, at, item) || (!versions.is_empty() && !versions.into_iter().any(is_ours))
}

fn under<'a>(tree: &'a Value, at: &[String]) -> Option<&'a Value> {
    at.iter().try_fold(tree, |node, key| node.get(key))
}

fn holds(tree: &Value, at: &[String], item: &Value) -> bool {
    under(tree, at)
        .and_then(Value::as_array)
        .is_some_and(|items| items.contains(item))
}

/// The first place on the way to `at` where the two differ and can't be united, with what each has there.
fn clash<'a>(
    live: &'a Value,
    repository: &'a Value,
    at: &'a [String],
) -> Option<(&'a [String], &'a Value, &'a Value)> {
    (1..=at.len()).map(|depth| &at[..depth]).find_map(|at| {
        match (under(live, at)?, under(repository, at)?) {
            (Value::Object(_), Value::Object(_)) | (Value::Array(_), Value::Array(_)) => None,
            (from, to) => (from != to).then_some((at, from, to)),
        }
    })
}

/// Among the groups that the repository has dropped, the one of this event with the same handlers or the same matcher.
fn earlier_version(stale: &[(&[String], &Value)], at: &[String], group: &Value) -> Option<usize> {
    let sharing = |key: &str| {
        stale
            .iter()
            .position(|(event, old)| *event == at && old[key] == group[key])
    };
    sharing("hooks").or_else(|| sharing("matcher"))
}
