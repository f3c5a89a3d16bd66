//! Tasks that many people have, each with a name, a description and concrete requests.

use std::sync::LazyLock;

use super::Task;
use super::frames::Side;
use super::sheet::{self, Haystack, Section};
use crate::language::phrases::Phrases;
use crate::language::phrases::request::TaskWord;
use crate::language::words::{stem, terms};
use crate::language::writing::Tongue;

static SUBJECTS: LazyLock<Vec<Subject>> = LazyLock::new(|| {
    let sections = sheet::sections(include_str!("subjects.txt"));
    sections.into_iter().map(Subject::new).collect()
});

#[derive(Debug, PartialEq)]
pub struct Subject {
    section: Section,
    /// What the task's object may end with.
    objects: Vec<String>,
    /// What may stand anywhere in the task.
    signs: Vec<String>,
    /// Programs that are run for nothing else.
    programs: Vec<String>,
}

impl Subject {
    fn new(section: Section) -> Self {
        Self {
            objects: sheet::keys(&section, "object"),
            signs: sheet::keys(&section, "sign"),
            programs: sheet::keys(&section, "program"),
            section,
        }
    }

    #[cfg(test)]
    pub fn all() -> &'static [Self] {
        &SUBJECTS
    }

    /// The subject that a task clearly is. The longest key decides.
    pub fn of(task: &Task) -> Option<&'static Self> {
        let whole = Haystack::of(&task.phrase);
        let object = Haystack::of(task.object.as_deref().unwrap_or(&task.phrase));
        // A key may hold the verb too.
        let brief = Haystack::of(if task.object.is_some() {
            &task.brief
        } else {
            ""
        });
        let is_said = task.verb.is_some() && !task.is_verb_implied;
        Self::with_longest_key(|subject| {
            let agrees = subject.is_for(task.action.unwrap_or("other"));
            if is_said && !agrees {
                return None;
            }
            let signs = subject.signs.iter().filter(|key| whole.find(key).is_some());
            let mut keys: Vec<_> = signs.collect();
            // With no verb to go by, there must be little else to the task.
            let others = task.object_words.iter().filter(|it| !subject.implies(it));
            let is_all = others.count() <= usize::from(task.phrase.is_ascii());
            let is_vouched = task.verb.is_some() && agrees && subject.suits(task);
            if is_vouched || (is_all && !is_said && !subject.is_for("review")) {
                let ends = |key: &&String| object.ends_with(key) || brief.ends_with(key);
                keys.extend(subject.objects.iter().filter(ends));
            }
            keys.into_iter().map(String::len).max()
        })
    }

    /// Whether a task that ends in one of the subject's nouns is about it. A verb of no known kind
    /// must be one that the subject uses, and what is sought must be what the subject seeks.
    fn suits(&self, task: &Task) -> bool {
        if TaskWord::Whether.is_in(&task.phrase) {
            return false;
        }
        let sought = &task.sought_words;
        if !sought.is_empty() && !sought.iter().any(|it| self.uses(it)) {
            return false;
        }
        let is_vague = task.action.is_none_or(|it| it == "other") && !task.is_verb_implied;
        let verb = task.verb.as_deref().unwrap_or_default();
        !is_vague || task.has_plain_verb() || self.uses(verb.split(' ').next().unwrap_or(verb))
    }

    /// Whether its English description or requests have the word.
    fn uses(&self, word: &str) -> bool {
        let mut rows = self.section.values("en").chain(self.section.values("en+"));
        let own = stem(word);
        rows.any(|row| terms(row).contains(&own))
    }

    /// The subject that some words of a text name, such as a complaint or an occasion.
    pub fn named_in(text: &str, is_wanted: impl Fn(&Self) -> bool) -> Option<&'static Self> {
        let text = Haystack::of(text);
        Self::with_longest_key(|subject| {
            let keys = subject.signs.iter().chain(&subject.objects);
            let found = keys.filter(|key| is_wanted(subject) && text.find(key).is_some());
            found.map(String::len).max()
        })
    }

    /// The subject whose program a text runs.
    pub fn run_in(text: &str) -> Option<&'static Self> {
        let text = Haystack::of(text);
        Self::with_longest_key(|subject| {
            let found = subject
                .programs
                .iter()
                .filter(|key| text.find(key).is_some());
            found.map(String::len).max()
        })
    }

    /// The first of equals wins.
    fn with_longest_key(length: impl Fn(&Self) -> Option<usize>) -> Option<&'static Self> {
        let found = SUBJECTS
            .iter()
            .rev()
            .filter_map(|it| Some((length(it)?, it)));
        found.max_by_key(|(length, _)| *length).map(|(_, it)| it)
    }

    /// Whether a verb of this action can ask for it.
    pub fn is_for(&self, action: &str) -> bool {
        let mut actions = self.section.values("for").flat_map(|row| row.split(' '));
        actions.any(|it| it == action || it == "any")
    }

    /// Whether it is the response to something that went wrong.
    pub fn is_trouble(&self) -> bool {
        self.section.values("for").any(|row| row.starts_with("fix"))
    }

    /// Whether it is the response to something that someone sent.
    pub fn is_reply(&self) -> bool {
        self.section
            .values("for")
            .any(|row| row.starts_with("reply"))
    }

    /// Whether a word of a name says no more than the subject does.
    pub fn implies(&self, word: &str) -> bool {
        let word = Haystack::of(word);
        let name = Haystack::of(&format!("{} {}", self.name(), self.doer()));
        let keys = self.objects.iter().chain(&self.signs);
        let mut known = keys
            .map(String::as_str)
            .chain([name.as_str()])
            .flat_map(|it| it.split(' '));
        known.any(|it| word.as_str().split(' ').any(|word| word == it))
    }

    pub fn name(&self) -> &'static str {
        self.section.name
    }

    /// The name of a subagent that does it.
    pub fn doer(&self) -> &'static str {
        self.section.values("doer").next().unwrap_or(self.name())
    }

    /// The words that people have for it, as they are written.
    pub fn words(&self, tongue: Tongue) -> impl Iterator<Item = String> {
        let rows = self
            .section
            .values("object")
            .chain(self.section.values("sign"));
        let words = rows.flat_map(|row| row.split(", "));
        words.map(move |word| sheet::in_script(word, tongue))
    }

    pub fn wordings(&self, side: Side, tongue: Tongue) -> Vec<String> {
        let described = || self.section.wordings(tongue, "").into_iter();
        match side {
            Side::Does => described().take(1).collect(),
            Side::When => described().skip(1).collect(),
            Side::Request => self.section.wordings(tongue, "+"),
            Side::NearMiss => self.section.wordings(tongue, "-"),
        }
    }
}
