//! One to three English words for a topic.

use super::Topic;
use crate::claude::facts::Kind;
use crate::format::name::Name;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::TaskWord;
use crate::language::tasks::{self, Task, glossary};

const MOST_WORDS: usize = 3;

impl Topic {
    /// A skill is named for its task, a subagent as a doer, a rule for its files and an output
    /// style for its manner.
    pub fn name(&self) -> Option<Name> {
        let words = match self.kind {
            Kind::Skill | Kind::Subagent => self.work_words(),
            Kind::OutputStyle => {
                Vec::from_iter(self.manners.first().map(|it| it.name().to_owned()))
            }
            _ => self.file_words.clone(),
        };
        named(&words).or_else(|| named(&self.english(&self.first_instruction)))
    }

    fn work_words(&self) -> Vec<String> {
        let is_doer = self.kind == Kind::Subagent;
        if let Some(subject) = self.subject {
            let name = if is_doer {
                subject.doer()
            } else {
                subject.name()
            };
            let words = self.task.iter().flat_map(|task| &task.object_words);
            let is_narrower = words.clone().any(|word| !subject.implies(word));
            let is_named = words.clone().any(|word| subject.implies(word));
            if is_doer || !is_narrower || !is_named {
                return vec![name.to_owned()];
            }
        }
        match (&self.task, &self.occasion, self.start_phrases.first()) {
            (Some(task), ..) if is_doer => doer_words(task),
            (Some(task), ..) => task_words(task),
            (None, Some(occasion), _) => {
                let mut words = self.english(occasion);
                words.truncate(MOST_WORDS - usize::from(is_doer));
                if is_doer && !words.is_empty() {
                    words.push(tasks::doer(None));
                }
                words
            }
            (None, None, Some(phrase)) if phrase.is_ascii() => vec![phrase.clone()],
            (None, None, Some(phrase)) => self.english(phrase),
            (None, None, None) => Vec::new(),
        }
    }

    fn english(&self, text: &str) -> Vec<String> {
        glossary::english_words(text, self.tongue)
    }
}

/// The verb, unless it adds nothing, and the end of the object.
fn task_words(task: &Task) -> Vec<String> {
    let mut nouns = single_words(&task.object_words);
    if nouns.is_empty() {
        nouns = single_words(&task.other_words);
        nouns.truncate(MOST_WORDS - 1);
    }
    let is_thing_enough = nouns.len() > 1 && (task.action == Some("write") || task.is_verb_implied);
    let verb = task.verb.as_deref().filter(|verb| {
        let is_plain = TaskWord::PlainVerb.matches(verb) && nouns.len() > 1;
        let is_adding = task.action == Some("create");
        !is_plain && (!is_thing_enough || is_adding)
    });
    let verb = single_words(&Vec::from_iter(verb.map(str::to_owned)));
    let room = MOST_WORDS.saturating_sub(verb.len());
    [&verb, last(&nouns, room)].concat()
}

/// What is looked at or for, and who does so.
fn doer_words(task: &Task) -> Vec<String> {
    let mut nouns = single_words(&task.object_words);
    let mut verb = task.verb.clone();
    if task.is_verb_implied
        && nouns
            .last()
            .is_some_and(|it| TaskWord::Activity.matches(it))
    {
        // "A security audit" is an auditor's work.
        verb = nouns.pop().filter(|it| tasks::is_verb(it));
    }
    let is_anywhere = nouns.iter().all(|it| TaskWord::Everywhere.matches(it));
    if !task.sought_words.is_empty() && task.action != Some("write") {
        nouns.clone_from(&task.sought_words);
    } else if nouns.is_empty() || (is_anywhere && task.action != Some("review")) {
        nouns.extend(task.other_words.iter().take(MOST_WORDS - 1).cloned());
    }
    let doer = single_words(&[tasks::doer(verb.as_deref())]);
    let mut words = last(&nouns, MOST_WORDS.saturating_sub(doer.len())).to_vec();
    if let Some(head) = words.last_mut() {
        *head = tasks::singular(head);
    }
    [words, doer].concat()
}

fn single_words(phrases: &[String]) -> Vec<String> {
    let words = phrases.iter().flat_map(|it| it.split([' ', '-']));
    words.map(str::to_owned).collect()
}

fn last(words: &[String], count: usize) -> &[String] {
    &words[words.len().saturating_sub(count)..]
}

fn named(words: &[String]) -> Option<Name> {
    let mut words = single_words(words);
    words.dedup();
    words.truncate(MOST_WORDS);
    Name::from_words(&words.join(" ").to_lowercase().replace('\'', ""))
}
