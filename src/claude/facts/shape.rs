//! The shapes that the client demands of JSON values, and where a value departs from one.

use super::Version;
use super::field::Type;
use crate::format::tree::{Node, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Any,
    Text,
    Bool,
    /// A number above zero.
    Positive,
    /// A whole number, from this one up.
    Whole(u32),
    /// A number from 0 to 1.
    Fraction,
    Number,
    Choice(&'static [&'static str]),
    List(&'static Shape),
    /// An object whose keys are the user's to choose.
    Map(&'static Shape),
    /// An object with known keys. The client passes over any other.
    Object(&'static [Key]),
    /// The second shape is the usual one, and is the one described.
    Either(&'static Shape, &'static Shape),
}

pub const STRINGS: Shape = Shape::List(&Shape::Text);

/// The settings files from which the client takes a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    AnyFile,
    /// Any but the project's shared settings.
    Personal,
    User,
    Managed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub is_required: bool,
    /// A bad value at or below a lenient key costs only that key. Elsewhere it costs the file.
    pub is_lenient: bool,
    pub reach: Reach,
    pub since: Option<Version>,
}

pub const fn key(name: &'static str, shape: Shape) -> Key {
    Key {
        name,
        shape,
        is_required: false,
        is_lenient: false,
        reach: Reach::AnyFile,
        since: None,
    }
}

impl Key {
    pub const fn required(self) -> Self {
        Self {
            is_required: true,
            ..self
        }
    }

    pub const fn lenient(self) -> Self {
        Self {
            is_lenient: true,
            ..self
        }
    }

    pub const fn only(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }

    /// The key arrived in release 2.1.`patch`.
    pub const fn since(self, patch: u32) -> Self {
        Self {
            since: Some(Version(2, 1, patch)),
            ..self
        }
    }
}

/// A value that lacks its shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch<'a> {
    /// The keys that lead to it, joined by dots.
    pub path: String,
    pub node: &'a Node,
    pub wanted: Shape,
    /// A required key that `node` lacks. `wanted` is then the shape of that key.
    pub missing: Option<&'static str>,
    pub is_lenient: bool,
}

impl Shape {
    /// What the client accepts for a field of a hook handler or an MCP server.
    pub fn of(value_type: Type) -> Self {
        match value_type {
            Type::Text | Type::Model => Self::Text,
            Type::Bool => Self::Bool,
            Type::Integer { .. } => Self::Positive,
            Type::Choice(choices) => Self::Choice(choices),
            Type::Names | Type::Strings | Type::Tools | Type::Globs => STRINGS,
            Type::Pairs => Self::Map(&Self::Text),
            Type::Tree => Self::Map(&Self::Any),
            Type::ChoiceOrInteger(_) => Self::Any,
        }
    }

    /// The known keys of an object; none for any other shape.
    pub fn keys(self) -> &'static [Key] {
        match self {
            Self::Object(keys) => keys,
            Self::Either(_, usual) => usual.keys(),
            _ => &[],
        }
    }

    pub fn describe(self) -> String {
        match self {
            Self::Any => "any value".into(),
            Self::Text => "a string".into(),
            Self::Bool => "true or false".into(),
            Self::Positive => "a number above 0".into(),
            Self::Whole(least) => format!("a whole number from {least} up"),
            Self::Fraction => "a number from 0 to 1".into(),
            Self::Number => "a number".into(),
            Self::Choice([only]) => format!("\"{only}\""),
            Self::Choice(choices) => format!("one of {}", choices.join(", ")),
            Self::List(Self::Text) => "a list of strings".into(),
            Self::List(_) => "a list".into(),
            Self::Map(_) | Self::Object(_) => "an object".into(),
            Self::Either(_, usual) => usual.describe(),
        }
    }

    /// Every place at or below `node` that lacks its shape. `path` names the node in them.
    pub fn mismatches<'a>(self, path: &str, node: &'a Node) -> Vec<Mismatch<'a>> {
        let here = |wanted, missing| Mismatch {
            path: path.to_owned(),
            node,
            wanted,
            missing,
            is_lenient: false,
        };
        let below = |key: &str| {
            if path.is_empty() {
                key.to_owned()
            } else {
                format!("{path}.{key}")
            }
        };
        let number = |test: &dyn Fn(f64) -> bool| node.as_f64().is_some_and(test);
        let fits = match (self, &node.value) {
            (Self::Any, _) | (Self::Text, Value::Text(_)) | (Self::Bool, Value::Bool(_)) => true,
            (Self::Number, Value::Number(_)) => true,
            (Self::Positive, _) => number(&|value| value > 0.0),
            (Self::Whole(least), _) => {
                number(&|value| value >= least.into() && value.fract() == 0.0)
            }
            (Self::Fraction, _) => number(&|value| (0.0..=1.0).contains(&value)),
            (Self::Choice(choices), Value::Text(text)) => choices.contains(&text.as_str()),
            (Self::Either(other, _), _) if other.mismatches(path, node).is_empty() => true,
            (Self::Either(_, usual), _) => return usual.mismatches(path, node),
            (Self::List(shape), Value::List(items)) => {
                let each = items.iter().enumerate();
                return each
                    .flat_map(|(index, item)| shape.mismatches(&format!("{path}[{index}]"), item))
                    .collect();
            }
            (Self::Map(shape), Value::Map(_)) => {
                return node
                    .read_members()
                    .flat_map(|it| shape.mismatches(&below(&it.key), &it.node))
                    .collect();
            }
            (Self::Object(keys), Value::Map(_)) => {
                let mut found = Vec::new();
                for key in keys {
                    let of_key = match node.get(key.name) {
                        Some(value) => key.shape.mismatches(&below(key.name), value),
                        None if key.is_required => vec![here(key.shape, Some(key.name))],
                        None => continue,
                    };
                    for mut mismatch in of_key {
                        mismatch.is_lenient |= key.is_lenient;
                        found.push(mismatch);
                    }
                }
                return found;
            }
            _ => false,
        };
        if fits {
            Vec::new()
        } else {
            vec![here(self, None)]
        }
    }
}

impl Mismatch<'_> {
    /// What is wrong, in words. It repeats no string but a failed choice, since strings may be
    /// secrets.
    pub fn problem(&self) -> String {
        let path = &self.path;
        let wanted = self.wanted.describe();
        let given = match (self.wanted, &self.node.value) {
            (Shape::Choice(_), Value::Text(text)) => format!("{text:?}"),
            (Shape::Positive | Shape::Whole(_) | Shape::Fraction, Value::Number(number)) => {
                number.to_string()
            }
            _ => self.node.type_name().to_owned(),
        };
        match self.missing {
            Some(key) => format!("`{path}` lacks `{key}`, which must be {wanted}"),
            None if path.is_empty() => format!("the file must hold {wanted}, not {given}"),
            None => format!("`{path}` must be {wanted}, not {given}"),
        }
    }

    /// The JSON that was plainly meant, such as `30` for `"30"`.
    pub fn meant(&self) -> Option<String> {
        let candidate = match (self.wanted, &self.node.value) {
            _ if self.missing.is_some() => return None,
            (Shape::Choice(choices), Value::Text(text)) => {
                crate::format::spelling::nearest(text, choices.iter().copied())?.into()
            }
            (Shape::List(_), Value::Text(text)) => serde_json::json!([text]),
            (Shape::Text, Value::Number(_) | Value::Bool(_)) => {
                self.node.to_json().to_string().into()
            }
            (_, Value::Text(text)) => serde_json::from_str(text).ok()?,
            _ => return None,
        };
        let text = serde_json::Value::to_string(&candidate);
        self.wanted
            .mismatches("", &crate::format::json::parse(&text).ok()?)
            .is_empty()
            .then_some(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::json;

    #[test]
    fn a_mismatch_says_where_and_what_was_meant() {
        const LINE: Shape = Shape::Object(&[key("type", Shape::Choice(&["command"])).required()]);
        const TOP: Shape = Shape::Object(&[
            key("days", Shape::Whole(1)),
            key("deny", STRINGS),
            key("line", LINE),
        ]);
        for (text, problem, meant) in [
            (
                r#"{"days": "30"}"#,
                "`days` must be a whole number from 1 up, not a string",
                Some("30"),
            ),
            (
                r#"{"days": "0"}"#,
                "`days` must be a whole number from 1 up, not a string",
                None,
            ),
            (
                r#"{"deny": "Bash"}"#,
                "`deny` must be a list of strings, not a string",
                Some(r#"["Bash"]"#),
            ),
            (
                r#"{"line": {}}"#,
                "`line` lacks `type`, which must be \"command\"",
                None,
            ),
            ("[]", "the file must hold an object, not a list", None),
        ] {
            let root = json::parse(text).unwrap();
            let found = &TOP.mismatches("", &root)[0];
            assert_eq!(
                (found.problem().as_str(), found.meant().as_deref()),
                (problem, meant)
            );
        }
    }
}
