//! Settings that the client drops, one key or the whole file at a time.

mod invalid_json;
mod repeated_key;
mod settings_bad_value;
mod settings_dead_value;
mod settings_env_not_expanded;
mod settings_file_not_read;
mod settings_need_newer_client;
mod settings_unknown_key;
mod settings_wrong_scope;
mod status_line_cannot_start;

use super::prelude::{Fix, Group};
use crate::claude::facts::settings::KEYS;
use crate::claude::facts::shape::Key;
use crate::format::Span;
use crate::format::tree::{Member, Node};

pub(super) const GROUP: Group = Group {
    title: "Settings",
    rules: &[
        invalid_json::RULE,
        settings_bad_value::RULE,
        repeated_key::RULE,
        settings_unknown_key::RULE,
        settings_wrong_scope::RULE,
        settings_dead_value::RULE,
        settings_env_not_expanded::RULE,
        status_line_cannot_start::RULE,
        settings_file_not_read::RULE,
        settings_need_newer_client::RULE,
    ],
};

/// How every message on a rejected settings file ends.
pub(super) const WHOLE_FILE: &str =
    "which switches off the whole file: Claude Code ignores all its settings, hooks and deny rules";

/// Parts of the keys that grant a right or run a program, and the escape that could hide one.
#[rustfmt::skip]
const WAKING_MARKS: &[&str] = &[
    "hook", "allow", "command", "defaultmode", "helper", "refresh", "export", "wrapper", "mcp",
    "enable", "env", "director", "url", "skip", "sandbox", "agent", "\\u",
];

/// Replaces a JSON string or key.
pub(super) fn respell(span: &Span, text: &str) -> Fix {
    Fix::replace(span, serde_json::json!(text).to_string())
}

/// Whether bringing this text into force could grant a right or run a program. Deny rules and
/// preferences can't.
fn could_wake(text: &str) -> bool {
    let text = text.to_lowercase();
    WAKING_MARKS.iter().any(|mark| text.contains(mark))
}

/// One member of a settings file, at any depth at which the keys are known.
struct Setting<'a> {
    /// The keys that lead to it, joined by dots.
    path: String,
    member: &'a Member,
    parent: &'a Node,
    /// The keys that the client knows at this place.
    siblings: &'static [Key],
    key: Option<&'static Key>,
}

fn settings_of(root: &Node) -> Vec<Setting<'_>> {
    let mut found = Vec::new();
    let mut pending = vec![(String::new(), root, KEYS)];
    while let Some((prefix, parent, siblings)) = pending.pop() {
        for member in parent.read_members() {
            let path = format!("{prefix}{}", member.key);
            let key = siblings.iter().find(|key| key.name == member.key);
            if let Some(key) = key
                && !key.shape.keys().is_empty()
            {
                pending.push((format!("{path}."), &member.node, key.shape.keys()));
            }
            found.push(Setting {
                path,
                member,
                parent,
                siblings,
                key,
            });
        }
    }
    found
}
