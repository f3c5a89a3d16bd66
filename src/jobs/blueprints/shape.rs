//! Trees whose leaves are literals or answers, so an answer keeps its type and needs no quoting.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::Values;
use crate::claude::facts::field::{Type, ValueError};

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Shape {
    /// `{answer: key}`. In a list, a list of answers is spliced in.
    Answer {
        answer: String,
    },
    List(Vec<Shape>),
    Map(IndexMap<String, Shape>),
    Literal(Value),
}

impl Shape {
    /// The tree with its answers filled in. A leaf with none is left out, as is what that empties.
    pub fn fill(&self, values: &Values) -> Option<Value> {
        match self {
            Self::Literal(value) => Some(value.clone()),
            Self::Answer { answer } => values.get(answer).filter(|value| !value.is_null()).cloned(),
            Self::List(items) => {
                let mut filled = Vec::new();
                for item in items {
                    match (item, item.fill(values)) {
                        (Self::Answer { .. }, Some(Value::Array(answers))) => {
                            filled.extend(answers)
                        }
                        (_, value) => filled.extend(value),
                    }
                }
                (!filled.is_empty()).then_some(Value::Array(filled))
            }
            Self::Map(members) => {
                let filled: Values = members
                    .iter()
                    .filter_map(|(key, shape)| Some((key.clone(), shape.fill(values)?)))
                    .collect();
                (!filled.is_empty()).then_some(Value::Object(filled))
            }
        }
    }

    pub(super) fn is_map(&self) -> bool {
        matches!(self, Self::Map(_))
    }

    /// The keys of all its answers.
    pub(super) fn answers(&self) -> Vec<&str> {
        match self {
            Self::Literal(_) => Vec::new(),
            Self::Answer { answer } => vec![answer],
            Self::List(items) => items.iter().flat_map(Self::answers).collect(),
            Self::Map(members) => members.values().flat_map(Self::answers).collect(),
        }
    }
}

/// The value as a field of this type takes it, by way of the flags that would have given it.
pub(super) fn typed(value: &Value, value_type: Type) -> Result<Value, ValueError> {
    let given = spelt(value, value_type).ok_or_else(|| ValueError::Unexpected {
        given: word(value),
        wanted: value_type.describe(),
    })?;
    value_type.parse(&given)
}

/// What would be typed to give a field of this type the value, if anything would.
pub fn spelt(value: &Value, value_type: Type) -> Option<Vec<String>> {
    match (value, value_type) {
        (_, Type::Tree) | (Value::String(_) | Value::Bool(_) | Value::Number(_), _) => {
            Some(vec![word(value)])
        }
        (Value::Object(members), Type::Pairs) => {
            let pair = |(key, value)| format!("{key}={}", word(value));
            Some(members.iter().map(pair).collect())
        }
        (Value::Array(items), _) if value_type.is_repeatable() => {
            Some(items.iter().map(word).collect())
        }
        _ => None,
    }
}

fn word(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn answers_keep_their_type_and_gaps_close() {
        let shape: Shape = crate::format::yaml::from_str(
            "{args: [run, {answer: more}], n: {answer: n}, gone: [{answer: absent}]}",
        )
        .unwrap();
        let values = json!({"more": ["{{ a }}", "b"], "n": 3});
        assert_eq!(
            shape.fill(values.as_object().unwrap()),
            Some(json!({"args": ["run", "{{ a }}", "b"], "n": 3}))
        );
    }
}
