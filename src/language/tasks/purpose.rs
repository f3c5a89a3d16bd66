//! Signs of what a text is about, beyond its task clause.

use super::glossary::glosses;
use super::glossed::is_chinese;
use super::{Task, bare, verbs};
use crate::language::phrases::Phrases;
use crate::language::phrases::request::TaskWord;
use crate::language::writing::Tongue;

/// In characters.
const LONGEST_PURPOSE: usize = 60;
const LONGEST_UNSPACED_PURPOSE: usize = 30;
const ACTING: &str = "act as";

impl Task {
    /// Whether its object is who does the work.
    pub fn is_acting(&self) -> bool {
        self.verb.as_deref() == Some(ACTING)
    }

    /// Whether it alters something, rather than looks at it.
    pub fn is_change(&self) -> bool {
        self.action.is_some_and(is_change)
    }

    /// "Runs mypy and fixes the errors". Telling the person goes without saying.
    pub fn followed_by(&self, next: &Self, tongue: Tongue) -> String {
        // A long one is said up to its first comma.
        let mut next = next.clone();
        if next.does.len() > LONGEST_PURPOSE
            && let Some(comma) = next.does.find(", ")
        {
            next.does.truncate(comma);
        }
        let length = next.does.chars().count();
        let is_talk = TaskWord::Talking.starts(&next.phrase)
            || matches!(next.phrase.split(' ').nth(1), Some("me" | "it" | "them"));
        if !self.is_order || !next.is_order || is_talk {
            return self.does.clone();
        }
        if tongue == Tongue::English && next.starts_with_verb && length <= LONGEST_PURPOSE {
            format!("{} and {}", self.does, next.does)
        } else if is_chinese(tongue) && length <= LONGEST_UNSPACED_PURPOSE {
            format!("{}{}{}", self.does, tongue.comma(), next.does)
        } else {
            self.does.clone()
        }
    }
}

fn is_change(action: &str) -> bool {
    ["fix", "remove", "update", "convert", "write", "create"].contains(&action)
}

/// Whether a step says what is sought or changed.
pub fn is_purpose(step: &str, tongue: Tongue) -> bool {
    let is_aim = |action: &str| is_change(action) || ["find", "review"].contains(&action);
    let task = Task::read(step, tongue);
    if task.object_words.is_empty() && task.other_words.is_empty() {
        return false;
    }
    if tongue == Tongue::English {
        return task.starts_with_verb && task.action.is_some_and(is_aim);
    }
    let found = glosses(step, tongue);
    let mut meanings = found
        .iter()
        .filter(|it| it.is_verb)
        .filter_map(|it| verbs::meaning(&it.english));
    !TaskWord::Negation.starts(step) && meanings.any(|it| is_aim(it.action))
}

/// Whether the words that follow a task, with no mark between, are still part of it.
pub fn continues(task: &str, next: &str, tongue: Tongue) -> bool {
    if tongue == Tongue::English {
        let mut words = next.split(' ');
        let first = words.next().unwrap_or_default();
        let is_last_of_title = words.next() == Some("=");
        return is_last_of_title || TaskWord::Aim.matches(first);
    }
    let lacks_object = Task::read(task, tongue).object_words.is_empty();
    is_chinese(tongue) && (lacks_object || TaskWord::Whether.is_in(task))
}

pub fn first_sentence(text: &str) -> &str {
    text.split(". ").next().unwrap_or(text)
}

/// "Act as a critic of my plans" for "a critic of my plans", which is nothing to be made.
pub fn acting_as(typed: &str, tongue: Tongue) -> Option<String> {
    let task = Task::read(typed, tongue);
    let noun = task.object_words.last()?;
    let is_person = ["er", "or", "ist", "yst", "ate", "ic", "ert"]
        .iter()
        .any(|end| noun.ends_with(end));
    let is_made = task.is_verb_implied && task.action == Some("create");
    (is_made && is_person).then(|| format!("{ACTING} {}", bare(typed)))
}
