//! Changing one object inside a JSON file, so that all which stays the same keeps its bytes.

use serde_json::{Map, Value};

use super::EditError;
use super::work::{Work, value_of};
use crate::claude::facts::fields;
use crate::format::json::JsonEdit;
use crate::format::lines;
use crate::format::tree::Node;

/// The text in which `node` has this value. Only text from the node's start on changes.
pub fn patch(text: &str, node: &Node, value: &Value) -> Result<String, EditError> {
    let old = node.to_json();
    if old == *value {
        return Ok(text.to_owned());
    }
    let mut patched = text.to_owned();
    let mut edits = Vec::new();
    match value {
        Value::Array(items) if node.is_list() && items.len() == node.items().len() => {
            for (node, item) in node.items().iter().zip(items).rev() {
                patched = patch(&patched, node, item)?;
            }
        }
        Value::Object(members) if node.is_map() => {
            for member in node.members().iter().rev() {
                match members.get(&member.key) {
                    Some(value) => patched = patch(&patched, &member.node, value)?,
                    None => edits.push(JsonEdit::RemoveKey {
                        at: vec![member.key.clone()],
                        value: member.node.to_json(),
                        prune: 0,
                    }),
                }
            }
            let added = members.iter().filter(|(key, _)| old.get(key).is_none());
            edits.extend(added.map(|(key, value)| JsonEdit::insert(&[key], value.clone())));
        }
        _ => return Ok(lines::splice(text, node.span.clone(), &value.to_string())),
    }
    let span = node.span.start..patched.len() - (text.len() - node.span.end);
    let mut own = patched[span.clone()].to_owned();
    for edit in edits {
        if let Some(edited) = edit.apply(&own)? {
            own = edited.text;
        }
    }
    Ok(lines::splice(&patched, span, &own))
}

/// A server or a handler with the flags for its fields applied. Other flags are the caller's.
pub fn with_fields(work: &Work<'_>, node: &Node) -> Result<Map<String, Value>, EditError> {
    let mut object = node.to_json().as_object().cloned().unwrap_or_default();
    for field in fields::of(work.old.kind) {
        let flag = field.flag();
        if work.changes.unset.contains(&flag) && object.shift_remove(field.key).is_none() {
            return Err(EditError::NotSet { what: flag });
        }
        if let Some(typed) = work.changes.flags.get(&flag) {
            let value = value_of(field, typed, object.get(field.key).cloned())?;
            object.insert(field.key.to_owned(), value);
        }
    }
    Ok(object)
}

/// The flags, set or unset, that [`with_fields`] leaves to its caller.
pub fn other_flags<'a>(work: &Work<'a>) -> impl Iterator<Item = &'a String> + use<'a> {
    let table = fields::of(work.old.kind);
    let flags = work.changes.flags.keys().chain(&work.changes.unset);
    flags.filter(|flag| table.iter().all(|field| field.flag() != **flag))
}
