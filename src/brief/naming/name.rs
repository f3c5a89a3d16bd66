//! One to three English words for a topic.

use super::Topic;
use crate::claude::facts::Kind;
use crate::format::name::Name;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::TaskWord;
use crate::language::tasks::{self, Manner, Task, glossary};
use crate::language::words::stem;

const MOST_WORDS: usize = 3;
/// From this chance on, a word that follows the task's object may be in the name.
const POSSIBLE: f32 = 0.12;
/// A Chinese task of this many characters is a verb alone.
const SHORT_VERB: usize = 2;

impl Topic {
    /// A skill is named for its task, a subagent as a doer, a rule for its files and an output
    /// style for its manner.
    pub fn name(&self) -> Option<Name> {
        let words = match self.kind {
            Kind::Skill | Kind::Subagent => self.work_words(),
            Kind::OutputStyle => self.manner_words(),
            Kind::Rule => self.file_words.clone(),
            _ => self.english(self.first_instruction.split(',').next().unwrap_or_default()),
        };
        let likeliest = self.likeliest_words(MOST_WORDS);
        let likeliest: Vec<_> = likeliest.iter().map(|it| it.english.clone()).collect();
        named(&words)
            .or_else(|| named(&likeliest))
            .or_else(|| named(&self.spare_words))
    }

    fn manner_words(&self) -> Vec<String> {
        match self.manners.first() {
            Some(manner) => vec![manner.name().to_owned()],
            None => Manner::unlisted_words(&self.first_instruction, self.tongue),
        }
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
        if let Some(task) = self.task_with_nouns() {
            return if is_doer {
                self.doer_words(&task)
            } else {
                self.task_words(&task)
            };
        }
        if let Some(occasion) = &self.occasion {
            return self.occasion_words(occasion);
        }
        let phrase = self.start_phrases.first();
        phrase
            .map(|it| glossary::phrase_words(it, self.tongue))
            .unwrap_or_default()
    }

    /// If we have no English for the task's own nouns, the text's first one stands in.
    fn task_with_nouns(&self) -> Option<Task> {
        let mut task = self.task.clone()?;
        let is_verb_enough = task.phrase.chars().count() <= SHORT_VERB;
        if task.object_words.is_empty() && task.other_words.is_empty() && !is_verb_enough {
            let occasion = self.english(self.occasion.as_deref().unwrap_or_default());
            let others = occasion.iter().chain(&self.spare_words);
            let nouns = others.filter(|it| Some(*it) != task.verb.as_ref());
            task.object_words = nouns.take(1).cloned().collect();
        }
        Some(task)
    }

    fn occasion_words(&self, occasion: &str) -> Vec<String> {
        let mut words = single_words(&self.english(occasion));
        if words.is_empty() {
            words = single_words(&self.spare_words);
            words.truncate(MOST_WORDS - 1);
        }
        let verb = tasks::response(self.is_trouble());
        if words.is_empty() {
            return words;
        }
        if self.kind == Kind::Subagent {
            words.truncate(MOST_WORDS - 1);
            words.push(tasks::doer(Some(verb)));
        } else if words.len() < MOST_WORDS {
            words.insert(0, verb.to_owned());
        }
        words
    }

    fn english(&self, text: &str) -> Vec<String> {
        glossary::english_words(text, self.tongue)
    }

    /// The verb, unless it adds nothing, and the end of the object.
    fn task_words(&self, task: &Task) -> Vec<String> {
        let mut nouns = task.object_words.clone();
        if nouns.is_empty() {
            nouns = task
                .other_words
                .iter()
                .take(MOST_WORDS - 1)
                .cloned()
                .collect();
        }
        if single_words(&nouns).len() == 1 && !task.object_words.is_empty() {
            nouns.extend(task.proper_name.clone());
        }
        let is_compound = single_words(&nouns).len() > 1;
        let is_thing_enough = is_compound && (task.action == Some("write") || task.is_verb_implied);
        let verb = task.verb.as_deref().map(tasks::naming_verb);
        let is_plain = task.has_plain_verb() && is_compound;
        let is_needless = is_plain || (is_thing_enough && task.action != Some("create"));
        let verb = if is_needless {
            Vec::new()
        } else {
            single_words(verb.as_slice())
        };
        let room = MOST_WORDS.saturating_sub(verb.len());
        [verb, self.best_nouns(&nouns, task, room)].concat()
    }

    /// What is looked at or for, and who does so.
    fn doer_words(&self, task: &Task) -> Vec<String> {
        if task.is_acting() {
            let words = [task.other_words.as_slice(), &task.object_words].concat();
            return last(&words, MOST_WORDS);
        }
        let mut nouns = task.object_words.clone();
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
        if !task.sought_words.is_empty() {
            nouns.clone_from(&task.sought_words);
            if task.action != Some("review") {
                verb = Some(tasks::SEEKING.to_owned());
            }
        } else if nouns.is_empty() || (is_anywhere && task.action != Some("review")) {
            nouns.extend(task.other_words.iter().take(MOST_WORDS - 1).cloned());
        }
        let doer = single_words(&[tasks::doer(verb.as_deref())]);
        let mut words = self.best_nouns(&nouns, task, MOST_WORDS.saturating_sub(doer.len()));
        if let Some(head) = words.last_mut() {
            *head = tasks::singular(head);
        }
        [words, doer].concat()
    }

    /// The task's nouns that fit into so many words, and likely ones of the text while there is
    /// room.
    fn best_nouns(&self, nouns: &[String], task: &Task, room: usize) -> Vec<String> {
        let mut words = last(nouns, room);
        let likely = self.likely_nouns().map(|it| &it.english);
        let possible = task
            .other_words
            .iter()
            .filter(|it| self.chance_of(it) >= POSSIBLE);
        for word in likely.chain(possible) {
            let is_new = words.iter().all(|it| stem(it) != stem(word));
            if is_new && words.len() < room && !word.contains(' ') {
                words.insert(0, word.clone());
            }
        }
        words
    }
}

fn single_words(phrases: &[String]) -> Vec<String> {
    let words = phrases.iter().flat_map(|it| it.split([' ', '-']));
    words.map(str::to_owned).collect()
}

/// The last phrases that fit whole into so many words, or else the end of the last one.
fn last(phrases: &[String], room: usize) -> Vec<String> {
    let mut tails = (0..phrases.len()).map(|start| single_words(&phrases[start..]));
    tails.find(|words| words.len() <= room).unwrap_or_else(|| {
        let words = single_words(phrases);
        words[words.len().saturating_sub(room)..].to_vec()
    })
}

fn named(words: &[String]) -> Option<Name> {
    let mut words = single_words(words);
    words.dedup();
    words.truncate(MOST_WORDS);
    Name::from_words(&words.join(" ").to_lowercase().replace('\'', ""))
}
