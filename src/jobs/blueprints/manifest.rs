//! `blueprint.yaml`. People keep their own, so its shape is a released format.

use indexmap::IndexMap;
use serde::Deserialize;

use super::{Shape, Values};
use crate::brief::{Action, Cue, Moment, Slots, Stance};
use crate::claude::facts::field::{Type, ValueError};
use crate::format::lines;
use crate::language::words;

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
    /// The `claudegen hook` action that it calls. Without one, its handler is `fields`.
    pub action: Option<String>,
    /// The flags that the action requires, each with the question that asks for it.
    pub needs: IndexMap<String, String>,
    /// Likewise, those that it can do without.
    pub takes: IndexMap<String, String>,
    /// The cases of its test file.
    pub tests: Vec<Shape>,
}

/// Holds when all that it names is true of a request.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Condition {
    #[serde(default)]
    cues: Vec<Cue>,
    action: Option<Action>,
    stance: Option<Stance>,
    moment: Option<Moment>,
    /// The text names this service, or the thing is named after it.
    service: Option<String>,
    /// This flag or question has an answer.
    pub(super) given: Option<String>,
    /// The text has at least this many lines.
    lines: Option<usize>,
    /// A word of the text starts with one of these, in any case. The more it has, the better it fits.
    #[serde(default)]
    words: Vec<String>,
}

impl Condition {
    /// How specific the condition is, if it holds. What a person gave outweighs what their text suggests.
    pub(super) fn weight(&self, slots: &Slots, given: &Values) -> Option<usize> {
        let text = |key| given.get(key).and_then(|value| value.as_str());
        let names = |service: &String| {
            slots.service.as_ref() == Some(service) || text("name") == Some(service)
        };
        let words_found = self.words_in(text("text").or(text("description")).unwrap_or_default());
        let tests = [
            (!self.words.is_empty()).then_some(words_found > 0),
            self.action.map(|action| slots.action == Some(action)),
            self.stance.map(|stance| slots.stance == Some(stance)),
            self.moment.map(|moment| slots.moment == Some(moment)),
            self.service.as_ref().map(names),
            self.given.as_ref().map(|key| given.contains_key(key)),
            self.lines
                .map(|lines| text("text").is_some_and(|text| text.lines().count() >= lines)),
        ];
        let results = tests
            .into_iter()
            .flatten()
            .chain(self.cues.iter().map(|cue| slots.cues.contains(cue)));
        let held: usize = results.map(|holds| holds.then_some(1)).sum::<Option<_>>()?;
        Some(held + words_found.saturating_sub(1) + if self.given.is_some() { 100 } else { 0 })
    }

    fn words_in(&self, text: &str) -> usize {
        if self.words.is_empty() {
            return 0;
        }
        let text = lines::flatten(text).to_lowercase();
        let is_inside_word = |at: usize| {
            text[..at].ends_with(|c: char| c.is_alphanumeric() && !words::is_unspaced(c))
        };
        let has = |word: &&String| {
            let is_unspaced = word.starts_with(words::is_unspaced);
            text.match_indices(&word.to_lowercase())
                .any(|(at, _)| is_unspaced || !is_inside_word(at))
        };
        self.words.iter().filter(has).count()
    }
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
