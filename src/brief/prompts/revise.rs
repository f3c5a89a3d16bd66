//! Revising a description until its own prompts reach it.

use super::{FEWEST_NEAR_MISSES, KEPT_REQUESTS, Prompts, far_misses};
use crate::brief::description::mentioning;
use crate::brief::naming::Topic;
use crate::language::fold::folded;
use crate::language::phrases::holds;
use crate::language::tasks;

const MOST_ADDED_WORDS: usize = 4;

/// How a prompt fares against a description, among its siblings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// It gets there by more than the name.
    pub reaches: bool,
    /// It is a clear match.
    pub fires: bool,
    /// The description holds all of it, so it proves nothing.
    pub is_quoted: bool,
    /// A sibling is at least as close.
    pub is_taken: bool,
}

impl Score {
    fn is_fair_request(self) -> bool {
        self.reaches && !self.is_quoted && !self.is_taken
    }
}

/// The description, with words added if that lets more of its prompts reach it, and the prompts
/// that are fair to it. `judge` scores prompts against a description.
pub fn revise(
    topic: &Topic,
    description: String,
    prompts: Prompts,
    mut judge: impl FnMut(&str, &[&str]) -> Vec<Score>,
) -> (String, Prompts) {
    let fair = prompts.all_fair(&description, &mut judge);
    let best = prompts.should_trigger.iter().take(KEPT_REQUESTS);
    let missed: Vec<_> = best
        .filter(|it| !fair.should_trigger.contains(it))
        .collect();
    if let Some(revised) = with_missing_words(topic, &description, &missed) {
        let then_fair = prompts.all_fair(&revised, &mut judge);
        if then_fair.should_trigger.len() > fair.should_trigger.len() {
            return (revised, finished(topic, then_fair));
        }
    }
    (description, finished(topic, fair))
}

/// Without the spares, or a far miss that the suite can do without.
fn finished(topic: &Topic, prompts: Prompts) -> Prompts {
    let mut prompts = prompts.trimmed();
    let misses = &mut prompts.should_not_trigger;
    if misses
        .last()
        .is_some_and(|it| far_misses(topic).contains(it))
    {
        misses.truncate(FEWEST_NEAR_MISSES);
    }
    prompts
}

/// The description with the topic's words that these prompts have and it lacks.
fn with_missing_words(topic: &Topic, description: &str, missed: &[&String]) -> Option<String> {
    let mut known: Vec<String> = Vec::new();
    if let Some(subject) = topic.subject {
        known.extend(subject.words(topic.tongue));
    }
    if let Some(task) = &topic.task {
        known.extend(task.object.as_deref().map(tasks::noun));
    }
    let mut words: Vec<String> = Vec::new();
    for word in known {
        let has_word = |text: &str| holds(text, &folded(&word));
        let is_new = !has_word(description) && !words.iter().any(|it| has_word(it));
        if is_new && missed.iter().any(|prompt| has_word(prompt)) {
            words.push(word);
        }
    }
    words.truncate(MOST_ADDED_WORDS);
    mentioning(description, &words, topic.tongue)
}

impl Prompts {
    /// The prompts that are fair to a description that must stay as it is, without the spares.
    pub fn fair(
        self,
        description: &str,
        mut judge: impl FnMut(&str, &[&str]) -> Vec<Score>,
    ) -> Self {
        self.all_fair(description, &mut judge).trimmed()
    }

    fn all_fair(
        &self,
        description: &str,
        judge: &mut impl FnMut(&str, &[&str]) -> Vec<Score>,
    ) -> Self {
        let all = self.should_trigger.iter().chain(&self.should_not_trigger);
        let all: Vec<_> = all.map(String::as_str).collect();
        let mut scores = judge(description, &all).into_iter();
        let mut fair = self.clone();
        fair.should_trigger
            .retain(|_| scores.next().is_some_and(Score::is_fair_request));
        fair.should_not_trigger
            .retain(|_| scores.next().is_some_and(|it| !it.fires));
        fair
    }
}
