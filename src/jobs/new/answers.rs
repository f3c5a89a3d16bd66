//! What was typed for each flag or question, before it is validated.

use indexmap::IndexMap;

use crate::format::frontmatter;

/// Keyed by flag without its dashes, in the order given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answers(IndexMap<String, Vec<String>>);

impl Answers {
    pub fn add(&mut self, flag: &str, answer: impl Into<String>) {
        self.0
            .entry(flag.to_owned())
            .or_default()
            .push(answer.into());
    }

    pub fn all(&self, flag: &str) -> &[String] {
        self.0.get(flag).map_or(&[], Vec::as_slice)
    }

    pub fn last(&self, flag: &str) -> Option<&str> {
        self.all(flag).last().map(String::as_str)
    }

    pub fn has(&self, flag: &str) -> bool {
        self.0.contains_key(flag)
    }

    /// The answer to a yes-or-no flag.
    pub fn switch(&self, flag: &str) -> Option<bool> {
        frontmatter::parse_bool(self.last(flag)?)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.0
            .iter()
            .map(|(flag, answers)| (flag.as_str(), answers.as_slice()))
    }
}
