//! `blueprint.yaml`. People keep their own, so its shape is a released format.

use indexmap::IndexMap;
use serde::Deserialize;

use super::{Condition, Shape};
use crate::claude::facts::field::{Type, ValueError};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Manifest {
    pub summary: String,
    /// Any one of these selects it. `{}` always holds, and makes it its kind's default.
    #[serde(default)]
    pub when: Vec<Condition>,
    /// Decides between blueprints whose conditions are equally specific.
    #[serde(default)]
    pub priority: i32,
    #[serde(default)]
    pub questions: Vec<Question>,
    /// The thing's fields, where the person hasn't set them.
    #[serde(default)]
    pub fields: IndexMap<String, Shape>,
    /// For each field that is worth a word, what it decides.
    #[serde(default)]
    pub decisions: IndexMap<String, String>,
    /// Merged into the scope's settings.
    #[serde(default)]
    pub settings: Option<Shape>,
    #[serde(default)]
    pub hook: HookSection,
    /// Whether a skill takes a script from `--script`, or from a code block of its text.
    #[serde(default)]
    pub bundles_script: bool,
    /// Prompts for the trigger tests of a skill or subagent.
    #[serde(default)]
    pub should_trigger: Vec<String>,
    #[serde(default)]
    pub should_not_trigger: Vec<String>,
    /// What to do once it is written.
    #[serde(default)]
    pub next: Option<String>,
    /// Arguments for `claudegen new KIND` that show it at work, and by which it is tested.
    #[serde(default)]
    pub example: Vec<String>,
}

/// What a hook's blueprint adds.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HookSection {
    /// The events that it runs on, each with its matcher or `""`.
    pub events: IndexMap<String, String>,
    /// What claudegen does for it. Without this, its handler is `fields`.
    pub action: Option<HookAction>,
    /// The flags that the action requires, each with the question that asks for it.
    pub needs: IndexMap<Input, String>,
    /// Likewise, those that it can do without.
    pub takes: IndexMap<Input, String>,
    /// The cases of its test file.
    pub tests: Vec<Shape>,
}

impl HookSection {
    /// The flags of the action, each with the question that asks for it.
    pub fn inputs(&self) -> impl Iterator<Item = (Input, &str)> {
        let all = self.needs.iter().chain(&self.takes);
        all.map(|(input, ask)| (*input, ask.as_str()))
    }

    pub fn has(&self, input: Input) -> bool {
        self.needs.contains_key(&input) || self.takes.contains_key(&input)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HookAction {
    /// A call of `claudegen guard`, with the permission rules that back it.
    Guard,
    /// Permission rules that approve commands.
    Allow,
    /// An action of `claudegen hook`.
    #[serde(untagged)]
    Everyday(Everyday),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Everyday {
    OnEdit,
    Require,
    BeforeStop,
    Context,
    Notify,
    BackUp,
    Approve,
    Check,
}

impl Everyday {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::OnEdit => "on-edit",
            Self::Require => "require",
            Self::BeforeStop => "before-stop",
            Self::Context => "context",
            Self::Notify => "notify",
            Self::BackUp => "back-up",
            Self::Approve => "approve",
            Self::Check => "check",
        }
    }
}

/// A flag that `new` hands on to an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Input {
    Run,
    Before,
    Paths,
    File,
    Say,
    Command,
    Timeout,
}

/// Answered at a prompt, by `--set KEY=VALUE`, or by the flag of the same name if there is one.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub key: String,
    pub ask: String,
    #[serde(default, rename = "type")]
    pub answer_type: QuestionType,
    #[serde(default)]
    pub choices: Vec<String>,
    /// Without one, an answer is required. An empty one makes the answer optional.
    pub default: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum QuestionType {
    #[default]
    Text,
    Bool,
    Integer,
    List,
}

impl Question {
    pub fn value_type(&self) -> Type {
        match self.answer_type {
            QuestionType::Text => Type::Text,
            QuestionType::Bool => Type::Bool,
            QuestionType::Integer => Type::Integer { min: 1 },
            QuestionType::List => Type::Strings,
        }
    }

    /// `None` if it has no default, or an empty one.
    pub fn default_value(&self) -> Option<Result<serde_json::Value, ValueError>> {
        let default = self.default.clone().filter(|default| !default.is_empty())?;
        Some(self.parse(&[default]))
    }

    /// Holds typed, supplied and default answers to the same constraint.
    pub fn parse(&self, given: &[String]) -> Result<serde_json::Value, ValueError> {
        match given
            .iter()
            .find(|answer| !self.choices.is_empty() && !self.choices.contains(answer))
        {
            Some(stray) => Err(ValueError::Unexpected {
                given: stray.clone(),
                wanted: format!("one of {}", self.choices.join(", ")),
            }),
            None => self.value_type().parse(given),
        }
    }
}
