//! The one place that uses serde_yaml, which is archived upstream.

use std::fmt;

use serde::de::{self, DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};

use super::tree::{Member, Node, Value};

/// The parser takes quadratic time on nested brackets, so their number is capped.
const MAX_BRACKETS: usize = 2_000;

/// Its value's keys count as the map's own.
const MERGE_KEY: &str = "<<";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{problem}")]
pub struct YamlError {
    /// The line of the YAML text, counted from one.
    pub line: usize,
    pub problem: String,
}

/// Reads YAML into a typed value.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, YamlError> {
    if memchr::memchr2_iter(b'[', b'{', text.as_bytes()).count() > MAX_BRACKETS {
        return Err(YamlError {
            line: 1,
            problem: format!("more than {MAX_BRACKETS} brackets"),
        });
    }
    serde_yaml::from_str(text).map_err(|fault| {
        let message = fault.to_string();
        YamlError {
            line: fault.location().map_or(1, |location| location.line()),
            problem: message
                .split(" at line ")
                .next()
                .unwrap_or_default()
                .to_owned(),
        }
    })
}

/// Keeps repeated keys, which serde_yaml's own value type refuses. Spans are left empty.
impl<'de> de::Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Node {
            value: deserializer.deserialize_any(AnyValue)?,
            span: 0..0,
        })
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value without a tag")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Number(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Number(value.into()))
    }

    fn visit_u128<E>(self, value: u128) -> Result<Value, E> {
        Ok(Value::Text(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(serde_json::Number::from_f64(value).map_or(Value::Null, Value::Number))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Text(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut members = Vec::new();
        let mut merged = Vec::new();
        while let Some((key, node)) = map.next_entry::<Node, Node>()? {
            let key = key
                .as_str()
                .map_or_else(|| key.to_json().to_string(), str::to_owned);
            if key == MERGE_KEY && node.is_map() {
                merged.extend(node.members().iter().cloned());
                continue;
            }
            members.push(Member {
                key,
                key_span: 0..0,
                node,
            });
        }
        merged.retain(|it: &Member| members.iter().all(|own| own.key != it.key));
        members.extend(merged);
        Ok(Value::Map(members))
    }
}
