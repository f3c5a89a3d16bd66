//! Edits to a JSON file. Each finds its place by structure, looks for itself first, and has an
//! inverse.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{SyntaxError, parse, splice};
use crate::format::lines::{self, Position};
use crate::format::tree::Node;

/// `at` is the path of keys from the top of the file. Missing objects on the way are made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum JsonEdit {
    /// Adds an item to a list that doesn't hold it yet.
    Append { at: Vec<String>, value: Value },
    /// Adds a key. Another value already there is a conflict.
    Insert { at: Vec<String>, value: Value },
    /// Changes a key that still holds `from`.
    Replace {
        at: Vec<String>,
        from: Value,
        to: Value,
    },
    /// Takes an item out of a list, and then up to `prune` containers that this leaves empty.
    RemoveItem {
        at: Vec<String>,
        value: Value,
        prune: usize,
    },
    /// Takes out a key that still holds `value`, and prunes likewise.
    RemoveKey {
        at: Vec<String>,
        value: Value,
        prune: usize,
    },
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum JsonEditError {
    #[error("{0}")]
    Syntax(#[from] SyntaxError),
    #[error("{position}: {place} is {found}, where Claude Code expects {wanted}")]
    WrongType {
        place: String,
        position: Position,
        found: &'static str,
        wanted: &'static str,
    },
    #[error("`{key}` is no longer what claudegen wrote")]
    Changed { key: String },
}

/// The outcome of an edit that changed something.
#[derive(Debug, PartialEq)]
pub struct Edited {
    pub text: String,
    pub inverse: JsonEdit,
    /// Whether a value that was there has been overwritten.
    pub overwrote: bool,
}

fn owned(keys: &[&str]) -> Vec<String> {
    keys.iter().map(ToString::to_string).collect()
}

impl JsonEdit {
    pub fn append(at: &[&str], value: impl Into<Value>) -> Self {
        Self::Append {
            at: owned(at),
            value: value.into(),
        }
    }

    pub fn insert(at: &[&str], value: impl Into<Value>) -> Self {
        Self::Insert {
            at: owned(at),
            value: value.into(),
        }
    }

    /// The edits that merge a tree into a file: lists are united, and any other value is inserted.
    pub fn merging(tree: &Value) -> Vec<Self> {
        fn under(at: Vec<String>, value: &Value) -> Vec<JsonEdit> {
            match value {
                Value::Object(members) => members
                    .iter()
                    .flat_map(|(key, value)| {
                        under([&at[..], std::slice::from_ref(key)].concat(), value)
                    })
                    .collect(),
                Value::Array(items) => items
                    .iter()
                    .map(|item| JsonEdit::Append {
                        at: at.clone(),
                        value: item.clone(),
                    })
                    .collect(),
                _ => vec![JsonEdit::Insert {
                    at,
                    value: value.clone(),
                }],
            }
        }
        under(Vec::new(), tree)
    }

    /// Makes the edit, or returns `None` when the text already says as much.
    pub fn apply(&self, text: &str) -> Result<Option<Edited>, JsonEditError> {
        let seeded;
        let text = if lines::without_bom(text).trim().is_empty() {
            seeded = format!("{text}{{}}{}", lines::ending(text));
            &seeded
        } else {
            text
        };
        let file = File {
            text,
            root: parse(text)?,
        };
        match self {
            Self::Append { at, value } => file.append(at, value),
            Self::Insert { at, value } => file.insert(at, value),
            Self::Replace { at, from, to } => match file.root.at(at) {
                Some(node) if node.to_json() == *to => Ok(None),
                Some(node) if node.to_json() == *from => {
                    Ok(Some(file.replace(at, node, to, false)))
                }
                _ => Err(changed(at)),
            },
            Self::RemoveItem { at, value, prune } => {
                let list = file.root.at(at).ok_or_else(|| changed(at))?;
                let index = list
                    .items()
                    .iter()
                    .rposition(|item| item.to_json() == *value);
                let text = splice::remove(text, list, index.ok_or_else(|| changed(at))?);
                let inverse = Self::Append {
                    at: at.clone(),
                    value: value.clone(),
                };
                Ok(Some(Edited {
                    text: prune_empty(text, at, *prune)?,
                    inverse,
                    overwrote: false,
                }))
            }
            Self::RemoveKey { at, value, prune } => match file.root.at(at) {
                None => Ok(None),
                Some(node) if node.to_json() == *value => {
                    let parent = &at[..at.len().saturating_sub(1)];
                    let text = prune_empty(
                        file.without_key(at).ok_or_else(|| changed(at))?,
                        parent,
                        *prune,
                    )?;
                    let inverse = Self::Insert {
                        at: at.clone(),
                        value: value.clone(),
                    };
                    Ok(Some(Edited {
                        text,
                        inverse,
                        overwrote: false,
                    }))
                }
                Some(_) => Err(changed(at)),
            },
        }
    }
}

/// The outcome of [`append_all`].
#[derive(Debug, PartialEq)]
pub struct Appended {
    pub text: String,
    /// One for each value: `None` if the list held it already.
    pub inverses: Vec<Option<JsonEdit>>,
}

/// Does what one [`JsonEdit::Append`] a value would, in linear time. The list must have an item.
pub fn append_all<'a>(
    text: &str,
    at: &[String],
    values: impl IntoIterator<Item = &'a Value>,
) -> Result<Appended, JsonEditError> {
    let root = parse(text)?;
    let list = root.at(at).ok_or_else(|| changed(at))?;
    let mut held: FxHashSet<Value> = list.items().iter().map(Node::to_json).collect();
    let mut new = Vec::new();
    let mut inverses = Vec::new();
    for value in values {
        if held.insert(value.clone()) {
            new.push(value);
            inverses.push(Some(JsonEdit::RemoveItem {
                at: at.to_vec(),
                value: value.clone(),
                prune: 0,
            }));
        } else {
            inverses.push(None);
        }
    }
    let last = list.items().last().ok_or_else(|| changed(at))?;
    let text = splice::insert_after(text, &last.span, "", new);
    Ok(Appended { text, inverses })
}

/// Does what one [`JsonEdit::RemoveItem`] a value would, with nothing to prune, in linear time.
pub fn remove_all<'a>(
    text: &str,
    at: &[String],
    values: impl IntoIterator<Item = &'a Value>,
) -> Result<String, JsonEditError> {
    let root = parse(text)?;
    let list = root.at(at).ok_or_else(|| changed(at))?;
    let mut held = FxHashMap::<Value, Vec<usize>>::default();
    for (index, item) in list.items().iter().enumerate() {
        held.entry(item.to_json()).or_default().push(index);
    }
    let mut indices = FxHashSet::default();
    for value in values {
        let last = held.get_mut(value).and_then(Vec::pop);
        indices.insert(last.ok_or_else(|| changed(at))?);
    }
    Ok(splice::remove_all(text, list, &indices))
}

fn changed(at: &[String]) -> JsonEditError {
    JsonEditError::Changed { key: at.join(".") }
}

fn prune_empty(mut text: String, at: &[String], levels: usize) -> Result<String, SyntaxError> {
    for depth in (1..=at.len()).rev().take(levels) {
        let file = File {
            text: &text,
            root: parse(&text)?,
        };
        let is_empty = file
            .root
            .at(&at[..depth])
            .is_some_and(|node| node.items().is_empty() && node.members().is_empty());
        match file.without_key(&at[..depth]) {
            Some(pruned) if is_empty => text = pruned,
            _ => break,
        }
    }
    Ok(text)
}

struct File<'a> {
    text: &'a str,
    root: Node,
}

impl File<'_> {
    /// The deepest node that exists on the way to `at`, and how many keys lead to it.
    fn descend(&self, at: &[String]) -> Result<(&Node, usize), JsonEditError> {
        let mut node = &self.root;
        for (depth, key) in at.iter().enumerate() {
            if !node.is_map() {
                return Err(self.wrong_type(&at[..depth], node, "an object"));
            }
            match node.get(key) {
                Some(child) => node = child,
                None => return Ok((node, depth)),
            }
        }
        Ok((node, at.len()))
    }

    fn wrong_type(&self, at: &[String], node: &Node, wanted: &'static str) -> JsonEditError {
        let place = if at.is_empty() {
            "the file".to_owned()
        } else {
            format!("`{}`", at.join("."))
        };
        JsonEditError::WrongType {
            place,
            position: Position::of(self.text, node.span.start),
            found: node.type_name(),
            wanted,
        }
    }

    /// Adds `leaf` under the keys that `parent` lacks.
    fn graft(&self, parent: &Node, key: &str, deeper: &[String], leaf: Value) -> String {
        let value = deeper
            .iter()
            .rfold(leaf, |inner, key| Value::from_iter([(key, inner)]));
        splice::insert(self.text, parent, Some(key), &value)
    }

    fn append(&self, at: &[String], value: &Value) -> Result<Option<Edited>, JsonEditError> {
        let (node, depth) = self.descend(at)?;
        let text = match at[depth..].split_first() {
            Some((key, deeper)) => self.graft(node, key, deeper, Value::Array(vec![value.clone()])),
            None if !node.is_list() => return Err(self.wrong_type(at, node, "a list")),
            None if node.items().iter().any(|item| item.to_json() == *value) => return Ok(None),
            None => splice::insert(self.text, node, None, value),
        };
        let inverse = JsonEdit::RemoveItem {
            at: at.to_vec(),
            value: value.clone(),
            prune: at.len() - depth,
        };
        Ok(Some(Edited {
            text,
            inverse,
            overwrote: false,
        }))
    }

    fn insert(&self, at: &[String], value: &Value) -> Result<Option<Edited>, JsonEditError> {
        let (node, depth) = self.descend(at)?;
        Ok(match at[depth..].split_first() {
            Some((key, deeper)) => Some(Edited {
                text: self.graft(node, key, deeper, value.clone()),
                inverse: JsonEdit::RemoveKey {
                    at: at.to_vec(),
                    value: value.clone(),
                    prune: deeper.len(),
                },
                overwrote: false,
            }),
            None if node.to_json() == *value => None,
            None => Some(self.replace(at, node, value, true)),
        })
    }

    fn replace(&self, at: &[String], node: &Node, value: &Value, overwrote: bool) -> Edited {
        let inverse = JsonEdit::Replace {
            at: at.to_vec(),
            from: value.clone(),
            to: node.to_json(),
        };
        Edited {
            text: splice::replace(self.text, node, value),
            inverse,
            overwrote,
        }
    }

    fn without_key(&self, at: &[String]) -> Option<String> {
        let (key, parents) = at.split_last()?;
        let parent = self.root.at(parents)?;
        let index = parent
            .members()
            .iter()
            .rposition(|member| member.key == *key)?;
        Some(splice::remove(self.text, parent, index))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn deny(rule: &str) -> JsonEdit {
        JsonEdit::append(&["permissions", "deny"], rule)
    }

    fn edited(text: &str, edit: &JsonEdit) -> Edited {
        edit.apply(text).unwrap().unwrap()
    }

    #[test]
    fn follows_the_layout_of_the_file() {
        assert_eq!(
            edited("", &deny("X")).text,
            "{\n  \"permissions\": {\n    \"deny\": [\n      \"X\"\n    ]\n  }\n}\n"
        );
        assert_eq!(
            edited(
                "\u{feff}{\r\n\t\"a\": 1\r\n}",
                &JsonEdit::insert(&["b", "c"], 2)
            )
            .text,
            "\u{feff}{\r\n\t\"a\": 1,\r\n\t\"b\": {\r\n\t\t\"c\": 2\r\n\t}\r\n}"
        );
        assert_eq!(
            edited(r#"{"permissions": {"deny": ["A"]}}"#, &deny("X")).text,
            r#"{"permissions": {"deny": ["A", "X"]}}"#
        );
    }

    #[test]
    fn edits_the_repeated_key_that_the_client_reads() {
        assert_eq!(
            edited(r#"{"a": [1], "a": [2]}"#, &JsonEdit::append(&["a"], 3)).text,
            r#"{"a": [1], "a": [2, 3]}"#
        );
    }

    #[test]
    fn never_replaces_a_value_of_another_type() {
        let error = deny("X")
            .apply("{\"permissions\": {\n\"deny\": \"A\"}}")
            .unwrap_err();
        assert_eq!(
            error.to_string(),
            "line 2, column 9: `permissions.deny` is a string, where Claude Code expects a list"
        );
    }

    #[test]
    fn a_different_value_is_reported_and_can_be_put_back() {
        let done = edited(r#"{"a": "old"}"#, &JsonEdit::insert(&["a"], "new"));
        assert!(done.overwrote);
        assert_eq!(edited(&done.text, &done.inverse).text, r#"{"a": "old"}"#);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn appending_all_is_appending_each(
            rules in prop::collection::vec("[a-c]", 0..6),
            newline in prop::sample::select(vec!["\n", "\r\n", " "]),
        ) {
            let before = splice::pretty(&json!({"deny": ["a"]}), "\t").replace('\n', newline);
            let values: Vec<Value> = rules.into_iter().map(Value::from).collect();
            let mut expected = Appended { text: before.clone(), inverses: Vec::new() };
            for value in &values {
                let append = JsonEdit::append(&["deny"], value.clone());
                let done = append.apply(&expected.text).unwrap();
                expected.inverses.push(done.as_ref().map(|done| done.inverse.clone()));
                expected.text = done.map_or(expected.text, |done| done.text);
            }
            prop_assert_eq!(append_all(&before, &owned(&["deny"]), &values), Ok(expected));
        }

        #[test]
        fn removing_all_is_removing_each(
            held in prop::collection::vec("[a-c]", 0..7),
            rules in prop::collection::vec("[a-c]", 1..4),
            newline in prop::sample::select(vec!["\n", "\r\n", " "]),
        ) {
            let before = splice::pretty(&json!({"deny": held}), "\t").replace('\n', newline);
            let at = owned(&["deny"]);
            let values: Vec<Value> = rules.into_iter().map(Value::from).collect();
            let expected = values.iter().try_fold(before.clone(), |text, value| {
                let edit = JsonEdit::RemoveItem { at: at.clone(), value: value.clone(), prune: 0 };
                edit.apply(&text).map(|done| done.unwrap().text)
            });
            prop_assert_eq!(remove_all(&before, &at, &values), expected);
        }

        #[test]
        fn an_append_is_one_insertion_that_its_inverse_takes_out(
            rules in prop::option::of(prop::collection::vec("\\PC{0,8}", 0..3)),
            rule in "\\PC{9,12}",
            indent in prop::sample::select(vec!["", " ", "    ", "\t"]),
            newline in prop::sample::select(vec!["\n", "\r\n", " "]),
        ) {
            let value = match rules {
                Some(rules) => json!({"permissions": {"deny": rules}, "z": {}}),
                None => json!({"z": []}),
            };
            let before = splice::pretty(&value, indent).replace('\n', newline);
            let done = edited(&before, &deny(&rule));
            let kept = before.bytes().zip(done.text.bytes()).take_while(|(a, b)| a == b).count();
            prop_assert!(done.text.as_bytes().ends_with(&before.as_bytes()[kept..]));
            prop_assert_eq!(deny(&rule).apply(&done.text), Ok(None));
            prop_assert_eq!(edited(&done.text, &done.inverse).text, before);
        }
    }
}
