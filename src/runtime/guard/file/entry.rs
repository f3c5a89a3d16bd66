//! One guard of a guards file: reading it, and writing its lines.

use serde_json::{Value, json};

use super::Problem;
use crate::format::frontmatter::render_value;
use crate::format::tree::{Member, Node};
use crate::runtime::guard::{Flag, Policy};

const SENTENCE_KEY: &str = "from";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// What the person said. It is kept for readers, and enforces nothing.
    pub sentence: Option<String>,
    /// Its name is the entry's.
    pub policy: Policy,
}

impl Entry {
    pub fn name(&self) -> &str {
        self.policy.name.as_deref().unwrap_or_default()
    }

    /// Reads one key at a time, so that an older claudegen keeps most of a newer one's guard.
    pub(super) fn read(name: &str, node: &Node) -> (Self, Vec<Problem>) {
        let mut entry = Self::default();
        let mut problems = Vec::new();
        for member in node.members() {
            if let Err(problem) = entry.set(member) {
                problems.push(problem);
            }
        }
        entry.policy.name = Some(name.to_owned());
        if !problems.is_empty() {
            return (entry, problems);
        }
        if entry.policy.bans.is_empty() {
            problems.push(Problem::NoBans);
        } else if let Err(error) = entry.policy.validate() {
            problems.push(Problem::Policy(error));
        }
        (entry, problems)
    }

    fn set(&mut self, Member { key, node, .. }: &Member) -> Result<(), Problem> {
        if key == SENTENCE_KEY {
            self.sentence = node.as_str().map(str::to_owned);
            return Ok(());
        }
        if Flag::named(key).is_none() {
            return Err(Problem::UnknownKey(key.clone()));
        }
        let part: Policy =
            serde_json::from_value(json!({key: node.to_json()})).map_err(|error| {
                let key = key.clone();
                let reason = error.to_string();
                Problem::Value { key, reason }
            })?;
        for (flag, value) in part.flags() {
            self.policy.set(flag, value);
        }
        Ok(())
    }

    /// Its lines, as [`super::edit`] takes them.
    pub fn render(&self) -> String {
        let mut text = format!("{}:\n", render_value(&self.name().into()));
        if let Some(sentence) = &self.sentence {
            let sentence = render_value(&sentence.as_str().into());
            text += &format!("  {SENTENCE_KEY}: {sentence}\n");
        }
        for (key, value) in json!(self.policy).as_object().into_iter().flatten() {
            match value {
                _ if key == Flag::Name.name() => {}
                Value::Array(items) => {
                    text += &format!("  {key}:\n");
                    for item in items {
                        text += &format!("    - {}\n", render_value(item));
                    }
                }
                _ => text += &format!("  {key}: {}\n", render_value(value)),
            }
        }
        text
    }

    /// Whether the two enforce the same, whatever their sentences and the order of their keys.
    pub fn means_the_same_as(&self, other: &Self) -> bool {
        json!(self.policy) == json!(other.policy)
    }
}
