//! Trees whose leaves are literals or answers, so that an answer keeps its type and needs no quoting.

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
    /// The tree with its answers filled in. A leaf with no answer is left out, as is whatever that empties.
    pub fn fill(&self, values: &Values) -> Option<Value> {
        match self {
            Self::Literal(value) => Some(value.clone()),
            Self::Answer { answer } => values.get(answer).filter(|value| !value.is_null()).cloned(),
            Self::List(items) => {
                let spliced = items
                    .iter()
                    .flat_map(|item| match (item, item.fill(values)) {
                        (Self::Answer { .. }, Some(Value::Array(answers))) => answers,
                        (_, filled) => filled.into_iter().collect(),
                    });
                Some(spliced.collect::<Vec<_>>())
                    .filter(|filled| !filled.is_empty())
                    .map(Value::Array)
            }
            Self::Map(members) => {
                let filled = members
                    .iter()
                    .filter_map(|(key, shape)| Some((key.clone(), shape.fill(values)?)));
                Some(filled.collect::<Values>())
                    .filter(|filled| !filled.is_empty())
                    .map(Value::Object)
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
    let spelt = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let given = match (value, value_type) {
        (_, Type::Tree) | (Value::String(_) | Value::Bool(_) | Value::Number(_), _) => {
            vec![spelt(value)]
        }
        (Value::Object(members), Type::Pairs) => members
            .iter()
            .map(|(key, it)| format!("{key}={}", spelt(it)))
            .collect(),
        (Value::Array(items), _) if value_type.is_repeatable() => items.iter().map(spelt).collect(),
        _ => {
            return Err(ValueError::Unexpected {
                given: spelt(value),
                wanted: value_type.describe(),
            });
        }
    };
    value_type.parse(&given)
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
