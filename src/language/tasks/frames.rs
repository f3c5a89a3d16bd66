//! Wordings with gaps, which a task fills to make a description or a request.

use std::sync::LazyLock;

use super::Task;
use super::nouns::{article, impersonal, is, noun};
use super::sheet::{self, Section, is_plural};
use crate::language::phrases::request::TaskWord;
use crate::language::words::is_unspaced;
use crate::language::writing::Tongue;
use crate::language::writing::english::gerund;

static SHEET: LazyLock<Vec<Section>> =
    LazyLock::new(|| sheet::sections(include_str!("frames.txt")));

/// In bytes.
const LONGEST_AIM: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Frames {
    /// For a task with a verb.
    Verb,
    /// For a task that is only a thing.
    Thing,
    /// For a situation in which something has gone wrong.
    Trouble,
    Situation,
    /// For a start phrase.
    Phrase,
    /// For one kind of work.
    Action(&'static str),
    /// The sentence that says when.
    Use,
    /// The sentence that adds words.
    Also,
    /// Questions about the commands and files that the text names.
    Code,
    /// Requests that have nothing to do with the task.
    Elsewhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// What it does.
    Does,
    /// When to use it.
    When,
    Request,
    NearMiss,
}

impl Frames {
    /// Each wording in this language whose gaps can all be filled.
    pub fn all(self, side: Side, tongue: Tongue, gaps: &Gaps) -> Vec<String> {
        let name = match self {
            Self::Action(action) => action.to_owned(),
            _ => format!("{self:?}").to_lowercase(),
        };
        let (name, mark) = match side {
            Side::Does => (name, ""),
            Side::When => (format!("{name}-when"), ""),
            Side::Request => (name, "+"),
            Side::NearMiss => (name, "-"),
        };
        let wordings = wordings(&name, tongue, mark);
        wordings.iter().filter_map(|it| gaps.fill(it)).collect()
    }

    /// The first such wording, in English if the language has none.
    pub fn first(self, side: Side, tongue: Tongue, gaps: &Gaps) -> Option<String> {
        let first = |tongue| self.all(side, tongue, gaps).into_iter().next();
        first(tongue).or_else(|| first(Tongue::English))
    }
}

fn wordings(name: &str, tongue: Tongue, mark: &str) -> Vec<String> {
    let section = SHEET.iter().find(|section| section.name == name);
    section
        .map(|it| it.wordings(tongue, mark))
        .unwrap_or_default()
}

/// What can stand in a wording's braces.
#[derive(Clone, Debug, Default)]
pub struct Gaps(Vec<(&'static str, String)>);

impl Gaps {
    pub fn with(mut self, name: &'static str, words: impl Into<String>) -> Self {
        self.set(name, words);
        self
    }

    fn set(&mut self, name: &'static str, words: impl Into<String>) {
        let words = words.into();
        if !words.is_empty() {
            self.0.push((name, words));
        }
    }

    /// As the person would say it.
    pub fn of(task: &Task, tongue: Tongue) -> Self {
        let mut gaps = Self::default();
        gaps.set("task", &task.phrase);
        gaps.set("brief", &task.brief);
        gaps.set("does", &task.does);
        gaps.set("head", task.head.clone().unwrap_or_default());
        if task.head.is_none() && tongue == Tongue::English {
            let mut words = task.object_words.iter().chain(&task.other_words);
            gaps.set("word", words.next_back().cloned().unwrap_or_default());
        }
        if let Some(target) = &task.target {
            gaps.set("target", target);
            // What a search is for belongs to it.
            let is_whole = target.contains(" for ") && target.len() <= LONGEST_AIM;
            match &task.object {
                Some(object) if !is_whole => gaps.set("aim", object),
                _ => gaps.set("aim", target),
            }
        }
        if let [_, other, ..] = task.verbs.as_slice() {
            gaps.set("verbs", either(&task.verbs, tongue));
            gaps.set("other", other);
            gaps.set("another", task.verbs.last().unwrap_or(other));
        }
        // "The chart needs updating" says all of a task only if nothing follows its object.
        let is_whole = task.object == task.target && !task.is_verb_implied;
        let is_existing = matches!(
            task.action,
            Some("update" | "fix" | "ship" | "review" | "run")
        );
        if let Some(verb) = task.verb.as_ref().filter(|it| !it.contains(' '))
            && is_whole
            && is_existing
            && !task.has_plain_verb()
            && task.verbs.len() > 1
        {
            let needs = if task.head.as_deref().is_some_and(is_plural) {
                "doing-many"
            } else {
                "doing"
            };
            gaps.set(needs, gerund(verb));
        }
        match &task.object {
            Some(object) if tongue == Tongue::English => gaps.set_english_object(object),
            Some(object) => {
                gaps.set("object", object);
                gaps.set("noun", object);
            }
            None => {}
        }
        gaps
    }

    /// As a description would say it.
    pub fn impersonal(mut self) -> Self {
        for (_, words) in &mut self.0 {
            *words = impersonal(words);
        }
        self
    }

    fn set_english_object(&mut self, object: &str) {
        let noun = noun(object);
        let first = object.split(' ').next().unwrap_or_default();
        self.set("object", object);
        let is_name = !object.contains(' ') && !is_plural(object);
        if noun.contains(['/', '\'', '’']) || noun.is_empty() || is_name {
            return;
        }
        self.set("the", format!("the {noun}"));
        if is(TaskWord::Indefinite, first) && !is_plural(&noun) {
            self.set("a", format!("{} {noun}", article(&noun)));
            self.set("noun", noun);
        } else if is_plural(&noun) && noun.contains(' ') {
            self.set("plural", noun);
        }
    }

    /// A Latin word that lands beside Chinese gets its space.
    fn fill(&self, wording: &str) -> Option<String> {
        let mut pieces = wording.split('{');
        let mut filled = pieces.next()?.to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once('}')?;
            let (_, words) = self.0.iter().find(|gap| gap.0 == name)?;
            for next in [words.as_str(), rest] {
                let is_latin = |c: char| c.is_ascii_alphanumeric();
                if (filled.ends_with(is_latin) && next.starts_with(is_unspaced))
                    || (filled.ends_with(is_unspaced) && next.starts_with(is_latin))
                {
                    filled.push(' ');
                }
                filled += next;
            }
        }
        Some(filled)
    }
}

/// "a, b or c"
pub fn either(items: &[String], tongue: Tongue) -> String {
    let Some((last, others)) = items.split_last() else {
        return String::new();
    };
    match listed(others, tongue) {
        Some(others) => pair(1, &others, last, tongue),
        None => last.clone(),
    }
}

/// "a, b, c"
pub fn listed(items: &[String], tongue: Tongue) -> Option<String> {
    items
        .iter()
        .cloned()
        .reduce(|all, next| pair(0, &all, &next, tongue))
}

/// "a, or when b"
pub fn either_clause(first: &str, second: &str, tongue: Tongue) -> String {
    pair(2, first, second, tongue)
}

pub fn quoted(words: &str, tongue: Tongue) -> String {
    stock("quotation", 0, tongue, &Gaps::default().with("0", words))
}

fn pair(joint: usize, left: &str, right: &str, tongue: Tongue) -> String {
    stock(
        "list",
        joint,
        tongue,
        &Gaps::default().with("0", left).with("1", right),
    )
}

fn stock(name: &str, number: usize, tongue: Tongue, gaps: &Gaps) -> String {
    let own = wordings(name, tongue, "");
    let row = if own.is_empty() {
        wordings(name, Tongue::English, "")
    } else {
        own
    };
    row.get(number)
        .and_then(|it| gaps.fill(it))
        .unwrap_or_default()
}
