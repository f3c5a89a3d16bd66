//! When a blueprint is the one to use: the entries of a manifest's `when`.

use serde::Deserialize;

use crate::brief::{Action, Cue, Moment, Slots, Stance};
use crate::language::phrases;

/// What a person gave outweighs all that their text suggests.
const GIVEN_WEIGHT: usize = 100;

/// What conditions are held against.
pub struct Evidence<'a> {
    pub slots: &'a Slots,
    pub name: Option<&'a str>,
    pub text: Option<&'a str>,
    pub description: Option<&'a str>,
    /// The flags and questions that have an answer.
    pub given: Vec<String>,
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
    /// A word of the text starts with one of these, in any case. The more, the better it fits.
    #[serde(default)]
    words: Vec<String>,
}

impl Condition {
    /// How specific the condition is, if it holds.
    pub(super) fn weight(&self, evidence: &Evidence<'_>) -> Option<usize> {
        let Evidence {
            slots,
            name,
            text,
            description,
            given,
        } = evidence;
        let names =
            |service: &str| slots.service.as_deref() == Some(service) || *name == Some(service);
        let is_given = |key: &String| match key.as_str() {
            "name" => name.is_some(),
            "text" => text.is_some(),
            _ => given.contains(key),
        };
        let tests = [
            self.action.map(|action| slots.action == Some(action)),
            self.stance.map(|stance| slots.stance == Some(stance)),
            self.moment.map(|moment| slots.moment == Some(moment)),
            self.service.as_deref().map(names),
            self.given.as_ref().map(is_given),
            self.lines
                .map(|lines| text.is_some_and(|text| text.lines().count() >= lines)),
        ];
        if tests.contains(&Some(false)) || !self.cues.iter().all(|cue| slots.cues.contains(cue)) {
            return None;
        }
        let mut weight = tests.iter().flatten().count() + self.cues.len();
        if !self.words.is_empty() {
            match self.words_in(text.or(*description)?) {
                0 => return None,
                found => weight += found,
            }
        }
        if self.given.is_some() {
            weight += GIVEN_WEIGHT;
        }
        Some(weight)
    }

    fn words_in(&self, text: &str) -> usize {
        let has = |word: &&String| phrases::holds(text, &format!("{}*", word.trim_end()));
        self.words.iter().filter(has).count()
    }
}
