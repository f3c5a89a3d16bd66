//! What describes a field, and how a typed answer becomes its value.

use heck::ToKebabCase;
use serde_json::Value;

use super::{Version, limits, names, tools};
use crate::format::glob::{self, Case, GlobError, PathPattern};
use crate::format::spelling;
use crate::format::{frontmatter, tree::Node, yaml};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Text,
    Bool,
    Integer {
        min: u64,
    },
    Choice(&'static [&'static str]),
    /// One of the choices, or a whole number.
    ChoiceOrInteger(&'static [&'static str]),
    Model,
    /// Names, separated by commas or spaces.
    Names,
    /// Strings that are each taken whole.
    Strings,
    Tools,
    Globs,
    /// Text for each key, given as `KEY=VALUE` or `Key: value`.
    Pairs,
    /// Nested data, given as JSON or YAML.
    Tree,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub key: &'static str,
    pub value_type: Type,
    pub help: &'static str,
    /// What the client assumes. A field equal to it is left out.
    pub default: Option<&'static str>,
    /// The field has no effect unless this other one has one of these values.
    pub needs: Option<(&'static str, &'static [&'static str])>,
    pub since: Option<Version>,
    /// Whether the Agent Skills spec has it.
    pub portable: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ValueError {
    #[error("{given:?} is not {wanted}")]
    Unexpected { given: String, wanted: String },
    #[error(
        "Claude Code has no tool {given:?}{}",
        .nearest.map_or(String::new(), |tool| format!("; did you mean `{tool}`?"))
    )]
    UnknownTool {
        given: String,
        nearest: Option<&'static str>,
    },
    #[error(transparent)]
    Glob(#[from] GlobError),
    #[error("Claude Code ignores the exclusion `{0}`; name only the paths to include")]
    Exclusion(String),
    #[error("it is empty")]
    Empty,
}

impl Field {
    pub const fn new(key: &'static str, value_type: Type, help: &'static str) -> Self {
        Self {
            key,
            value_type,
            help,
            default: None,
            needs: None,
            since: None,
            portable: false,
        }
    }

    pub const fn default(self, value: &'static str) -> Self {
        Self {
            default: Some(value),
            ..self
        }
    }

    pub const fn needs(self, key: &'static str, values: &'static [&'static str]) -> Self {
        Self {
            needs: Some((key, values)),
            ..self
        }
    }

    /// The field arrived in release 2.1.`patch`.
    pub const fn since(self, patch: u32) -> Self {
        Self {
            since: Some(Version(2, 1, patch)),
            ..self
        }
    }

    pub const fn portable(self) -> Self {
        Self {
            portable: true,
            ..self
        }
    }

    /// The flag that sets it, without its dashes.
    pub fn flag(&self) -> String {
        // Every command builds these flags, and most keys need no converting.
        let is_kebab = self
            .key
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b'-');
        if is_kebab {
            self.key.to_owned()
        } else {
            self.key.to_kebab_case()
        }
    }

    pub fn is_default(&self, value: &Value) -> bool {
        self.default.is_some_and(|default| {
            value
                .as_str()
                .map_or_else(|| value.to_string().eq(default), |text| text == default)
        })
    }
}

impl Type {
    /// Whether each of several answers adds to the value, rather than the last replacing it.
    pub fn is_repeatable(self) -> bool {
        matches!(
            self,
            Self::Names | Self::Strings | Self::Tools | Self::Globs | Self::Pairs
        )
    }

    /// What an answer must be, in words.
    pub fn describe(self) -> String {
        match self {
            Self::Text => "text".into(),
            Self::Bool => "true or false".into(),
            Self::Integer { min } => format!("a whole number from {min} up"),
            Self::Choice(choices) => format!("one of {}", choices.join(", ")),
            Self::ChoiceOrInteger(choices) => {
                format!("a whole number or one of {}", choices.join(", "))
            }
            Self::Model => format!(
                "a full model id or one of {}",
                names::MODEL_ALIASES.join(", ")
            ),
            Self::Names => "a list of names".into(),
            Self::Strings => "a list of strings".into(),
            Self::Tools => "a list of tools".into(),
            Self::Globs => "a list of globs".into(),
            Self::Pairs => "KEY=VALUE".into(),
            Self::Tree => "a JSON or YAML object or list".into(),
        }
    }

    /// Validates what was typed, and gives the value to write.
    pub fn parse(self, given: &[String]) -> Result<Value, ValueError> {
        let last = given
            .last()
            .map(String::as_str)
            .filter(|last| self == Self::Strings || !last.trim().is_empty())
            .ok_or(ValueError::Empty)?;
        let unexpected = |given: &str| ValueError::Unexpected {
            given: given.to_owned(),
            wanted: self.describe(),
        };
        let split = |is_separator| {
            given
                .iter()
                .flat_map(move |text| frontmatter::split_list(text, is_separator))
        };
        let names = || split(|c| c == ',' || c.is_whitespace());
        let single = match self {
            Self::Text => Some(last.into()),
            Self::Bool => frontmatter::parse_bool(last).map(Value::from),
            Self::Integer { min } => last
                .parse::<u64>()
                .ok()
                .filter(|number| *number >= min)
                .map(Value::from),
            Self::Choice(choices) => choices.contains(&last).then(|| last.into()),
            Self::ChoiceOrInteger(choices) => choices
                .contains(&last)
                .then(|| last.into())
                .or(last.parse::<u64>().ok().map(Value::from)),
            Self::Model => names::is_model(last).then(|| last.into()),
            Self::Tree => yaml::from_str::<Node>(last)
                .ok()
                .filter(|node| node.is_map() || node.is_list())
                .map(|node| node.to_json()),
            Self::Strings => Some(given.into()),
            Self::Names => return non_empty(names().map(Ok)),
            Self::Tools => return non_empty(names().map(tool)),
            Self::Globs => {
                return non_empty(split(|c| c == ',').map(|pattern| path_glob(&pattern)));
            }
            Self::Pairs => {
                return given
                    .iter()
                    .map(|text| {
                        pair(text).ok_or_else(|| unexpected(&crate::format::secrets::mask(text)))
                    })
                    .collect();
            }
        };
        single.ok_or_else(|| unexpected(last))
    }
}

fn non_empty(items: impl Iterator<Item = Result<String, ValueError>>) -> Result<Value, ValueError> {
    let items = items.collect::<Result<Vec<_>, _>>()?;
    if items.is_empty() {
        Err(ValueError::Empty)
    } else {
        Ok(items.into())
    }
}

fn pair(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.split_once(['=', ':'])?;
    Some((key.trim(), value.trim())).filter(|(key, _)| !key.is_empty() && !key.contains(' '))
}

fn tool(rule: String) -> Result<String, ValueError> {
    let name = tools::name_of(&rule);
    if tools::is_known(name) && rule.contains('(') == rule.ends_with(')') {
        return Ok(rule);
    }
    Err(ValueError::UnknownTool {
        nearest: spelling::nearest(name, tools::Tool::names()),
        given: rule,
    })
}

fn path_glob(pattern: &str) -> Result<String, ValueError> {
    if pattern.starts_with('!') {
        return Err(ValueError::Exclusion(pattern.to_owned()));
    }
    // With its dot, `./src` never matches; `/src` means the same and works.
    let pattern = pattern.strip_prefix("./").map_or_else(
        || pattern.to_owned(),
        |rest| {
            if rest.trim_end_matches('/').contains('/') {
                rest.to_owned()
            } else {
                format!("/{rest}")
            }
        },
    );
    for expanded in glob::expand_braces(&pattern, limits::BRACE_EXPANSIONS)? {
        PathPattern::new(&expanded, Case::Sensitive)?;
    }
    Ok(pattern)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(value_type: Type, given: &str) -> Result<Value, String> {
        value_type
            .parse(&[given.to_owned()])
            .map_err(|error| error.to_string())
    }

    #[test]
    fn lists_split_outside_brackets() {
        assert_eq!(
            parse(Type::Tools, "Read Bash(git add *),Grep"),
            Ok(json!(["Read", "Bash(git add *)", "Grep"]))
        );
        assert_eq!(
            parse(Type::Globs, "./src/**, *.{ts,tsx}"),
            Ok(json!(["src/**", "*.{ts,tsx}"]))
        );
    }

    #[test]
    fn a_value_the_client_would_ignore_is_refused() {
        assert_eq!(
            parse(Type::Tools, "read").unwrap_err(),
            "Claude Code has no tool \"read\"; did you mean `Read`?"
        );
        for (value_type, given) in [
            (Type::Globs, "a/[b"),
            (Type::Globs, "!a"),
            (Type::Model, "gpt"),
            (Type::Integer { min: 1 }, "0"),
            (Type::Tools, ","),
        ] {
            assert!(parse(value_type, given).is_err(), "{given}");
        }
    }
}
