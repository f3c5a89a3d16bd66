//! Trigger prompts: requests that should start a skill or subagent, and near misses that should
//! not.

mod revise;
#[cfg(test)]
mod tests;

pub use revise::{Score, revise};

use super::naming::{Topic, task_frames};
use crate::language::tasks::{Frames, Gaps, Side, Subject, Task};
use crate::language::words::overlap_with;
use crate::language::writing::Tongue;

const KEPT_REQUESTS: usize = 5;
const KEPT_NEAR_MISSES: usize = 4;
const FEWEST_NEAR_MISSES: usize = 3;
const MOST_SIBLINGS: usize = 2;
/// Nobody types a longer request to test with. In characters.
const LONGEST: usize = 120;
/// Only so many of the closest siblings are read.
const SIBLINGS_READ: usize = 8;

/// The best come first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prompts {
    pub should_trigger: Vec<String>,
    pub should_not_trigger: Vec<String>,
}

impl Prompts {
    /// More than a suite needs, so that unfair ones can be dropped. `siblings` are the descriptions
    /// of the other skills and subagents.
    pub fn of(topic: &Topic, siblings: &[&str]) -> Self {
        let should_trigger = in_turn(sources(topic, Side::Request));
        if should_trigger.is_empty() {
            return Self::default();
        }
        let mut misses = sources(topic, Side::NearMiss);
        misses.insert(misses.len().min(1), sibling_requests(topic, siblings));
        misses.insert(misses.len().min(2), code_questions(topic));
        let neighbour = topic
            .neighbour
            .map(|it| it.wordings(Side::Request, topic.tongue));
        misses.extend(neighbour.map(|requests| requests.into_iter().take(1).collect()));
        let mut should_not_trigger = in_turn(misses);
        should_not_trigger.extend(far_misses(topic));
        should_not_trigger = in_turn(vec![should_not_trigger]);
        should_not_trigger.retain(|prompt| !should_trigger.contains(prompt));
        Self {
            should_trigger,
            should_not_trigger,
        }
    }

    /// Without the spares.
    pub fn trimmed(mut self) -> Self {
        self.should_trigger.truncate(KEPT_REQUESTS);
        self.should_not_trigger.truncate(KEPT_NEAR_MISSES);
        self
    }
}

/// The prompts from each part of the topic.
fn sources(topic: &Topic, side: Side) -> Vec<Vec<String>> {
    let tongue = topic.tongue;
    let mut sources = Vec::new();
    if let Some(subject) = topic.subject {
        sources.push(subject.wordings(side, tongue));
    }
    // A subject's own requests are too few for a suite.
    let does = topic.subject.map(|it| it.wordings(Side::Does, tongue));
    let described = does.and_then(|it| Some(Task::read(it.first()?, tongue)));
    if let Some(task) = topic.example.as_ref().or(described.as_ref()) {
        let (frames, gaps) = task_frames(task, tongue);
        let general = frames.all(side, tongue, &gaps);
        let mut particular = Vec::new();
        if let Some(action) = task.action.filter(|_| task.verbs.len() > 1) {
            particular = Frames::Action(action).all(side, tongue, &gaps);
        }
        sources.push(match side {
            Side::NearMiss => in_turn(vec![particular, general]),
            _ => in_turn(vec![general, particular]),
        });
    }
    for (frames, gaps) in [topic.occasion_frames(), topic.phrase_frames()]
        .into_iter()
        .flatten()
    {
        sources.push(frames.all(side, tongue, &gaps));
    }
    if side == Side::NearMiss && topic.subject.is_some() {
        return vec![sources.concat()];
    }
    sources
}

/// A request for each of the siblings that are closest to the topic without being the same.
fn sibling_requests(topic: &Topic, siblings: &[&str]) -> Vec<String> {
    let overlap = overlap_with(&super::description::describe(topic));
    let mut ranked: Vec<_> = siblings.iter().map(|it| (overlap(it), *it)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let closest = ranked.into_iter().take(SIBLINGS_READ);
    let requests = closest.filter_map(|(_, description)| sibling_request(topic, description));
    requests.take(MOST_SIBLINGS).collect()
}

fn sibling_request(topic: &Topic, description: &str) -> Option<String> {
    let tongue = Tongue::of(description);
    let sentence = description.split(". ").next()?;
    // A quotation is a start phrase or a title, which no request can be made of.
    if tongue != topic.tongue || sentence.contains(['"', '“', '「']) {
        return None;
    }
    let task = Task::read(sentence.split(['。', '，', '；', ';']).next()?, tongue);
    let subject = Subject::of(&task);
    if subject.is_some() && subject == topic.subject {
        return None;
    }
    let is_same = |own: &Task| own.action == task.action && own.head == task.head;
    if topic.task.as_ref().is_some_and(is_same) {
        return None;
    }
    let is_clear = task.is_order && !task.is_verb_implied && task.action.is_some();
    if !is_clear || (tongue == Tongue::English && task.object.is_none()) {
        return None;
    }
    let gaps = Gaps::default().with("task", task.brief);
    Frames::Verb
        .all(Side::Request, tongue, &gaps)
        .into_iter()
        .next()
}

/// Questions about the text's own files and commands, which ask for no work.
fn code_questions(topic: &Topic) -> Vec<String> {
    let mut gaps = Gaps::default();
    for (name, code) in [
        ("path", topic.paths.first()),
        ("command", topic.commands.first()),
        ("second-path", topic.paths.get(1)),
        ("second-command", topic.commands.get(1)),
    ] {
        gaps = gaps.with(name, code.cloned().unwrap_or_default());
    }
    Frames::Code.all(Side::NearMiss, topic.tongue, &gaps)
}

/// Requests about something else, for when too few near misses are left.
fn far_misses(topic: &Topic) -> Vec<String> {
    Frames::Elsewhere.all(Side::NearMiss, topic.tongue, &Gaps::default())
}

/// The first of each list, then the second of each, and so on, without repeats.
fn in_turn(lists: Vec<Vec<String>>) -> Vec<String> {
    let rounds = lists.iter().map(Vec::len).max().unwrap_or(0);
    let mut all = Vec::new();
    for round in 0..rounds {
        for prompt in lists.iter().filter_map(|list| list.get(round)) {
            if prompt.chars().count() <= LONGEST && !all.contains(prompt) {
                all.push(prompt.clone());
            }
        }
    }
    all
}
