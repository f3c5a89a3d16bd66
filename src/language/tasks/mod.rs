//! What a task is: its verb and object, the common subject that it may be, and how people ask for
//! it.

mod english;
mod frames;
mod general;
mod gist;
pub mod glossary;
mod glossed;
mod manner;
mod nouns;
mod purpose;
mod sheet;
mod subject;
mod verbs;
mod within;

pub use frames::{Frames, Gaps, Side, either, either_clause, quoted};
pub use general::generalised;
pub use gist::gist;
pub use manner::Manner;
pub use nouns::{impersonal, noun, singular, with_article};
pub use purpose::{acting_as, continues, first_sentence, is_purpose};
pub use subject::Subject;
pub use verbs::{SEEKING, doer, is_verb, naming_verb, response};
pub use within::{is_task_itself, situation, task_within, troubled_part};

use super::phrases::Phrases;
use super::phrases::request::TaskWord;
use super::words::is_unspaced;
use super::writing::{Tongue, without_closing_marks};

/// No more of a phrase is read, in characters.
const LONGEST: usize = 200;

/// A phrase that says what is to be done: "add a new endpoint for orders".
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Task {
    /// All of it, as an order if it has a verb.
    pub phrase: String,
    /// The verb and the object alone: "add a new endpoint".
    pub brief: String,
    /// As a description says it: "adds a new endpoint for orders".
    pub does: String,
    /// Whether `does` goes on to what a later step is after.
    pub has_purpose: bool,
    /// Its verb in English: "add".
    pub verb: Option<String>,
    /// Whether the verb is our guess, as for "a new endpoint".
    pub is_verb_implied: bool,
    /// Whether the phrase can follow "help me to".
    pub is_order: bool,
    pub starts_with_verb: bool,
    /// Whether the words are a task at all, rather than some other sentence.
    pub is_clear: bool,
    /// The noun that it is about, as typed: "endpoint".
    pub head: Option<String>,
    /// The kind of work, as `frames.txt` calls it.
    pub action: Option<&'static str>,
    /// The verb as typed, then others that can take its place.
    pub verbs: Vec<String>,
    /// "a new endpoint"
    pub object: Option<String>,
    /// All that follows the verb.
    pub target: Option<String>,
    /// The object's telling words, in English.
    pub object_words: Vec<String>,
    /// The telling words after the object, in English.
    pub other_words: Vec<String>,
    /// A name after the object: "cran" in "submit the package to CRAN".
    pub proper_name: Option<String>,
    /// What a search is for, if it is for one thing: "accessibility".
    pub sought_words: Vec<String>,
}

impl Task {
    /// Whether its verb says next to nothing, as "do" does.
    pub fn has_plain_verb(&self) -> bool {
        self.verb
            .as_deref()
            .is_some_and(|verb| TaskWord::PlainVerb.matches(verb))
    }

    pub fn read(text: &str, tongue: Tongue) -> Self {
        let text = bare(text);
        let text = before_options(&text);
        if tongue == Tongue::English {
            english::read(text)
        } else {
            glossed::read(text, tongue)
        }
    }
}

/// A command's options and what follows them are no part of a task.
fn before_options(text: &str) -> &str {
    let is_option = |at: &usize| {
        let name = text[*at..]
            .trim_start_matches([' '])
            .trim_start_matches('-');
        name.starts_with(|c: char| c.is_ascii_alphabetic())
    };
    let first = text.match_indices(" -").map(|(at, _)| at).find(is_option);
    // In "add a --json flag", the option is the object.
    let before = first.map(|at| &text[..at]).filter(|it| {
        let last = it.rsplit(' ').next().unwrap_or_default();
        it.contains(' ') && glossary::is_telling(last)
    });
    before.unwrap_or(text)
}

/// A phrase without its markup, brackets, lead-in and trailer.
pub fn bare(text: &str) -> String {
    let line = text.trim().lines().next().unwrap_or_default();
    let mut plain = String::new();
    let mut depth = 0_usize;
    for c in line.chars().take(LONGEST) {
        match c {
            '(' if plain.ends_with(|c: char| c.is_ascii_alphanumeric()) => plain.push(c),
            '(' | '（' => depth += 1,
            ')' | '）' if depth > 0 => depth -= 1,
            '`' | '“' | '”' | '"' | '「' | '」' => {}
            _ if depth == 0 && !c.is_control() => plain.push(c),
            _ => {}
        }
    }
    let plain = spaced(&plain.replace("**", ""));
    let mut rest = trimmed(plain.trim_start_matches(['#', '-', ' ']));
    while let Some(span) = TaskWord::LeadIn.opening(rest) {
        let after = &rest[span.end..];
        if trimmed(after).is_empty() || after.starts_with(['-', '\'', '’', '/', '.']) {
            break;
        }
        rest = trimmed(after).trim_start_matches([',', '，', ' ']);
    }
    without_ending(without_ending(rest, TaskWord::Trailer), TaskWord::Trailer).to_owned()
}

/// With one space between words and around Latin words in Chinese, and none inside Chinese.
fn spaced(text: &str) -> String {
    let mut spaced = String::new();
    let mut was_apart = false;
    for c in text.chars() {
        if c.is_whitespace() {
            was_apart = true;
            continue;
        }
        let is_apart = match spaced.chars().next_back() {
            None => false,
            Some(last) if is_unspaced(last) => {
                c.is_ascii_alphanumeric() || (was_apart && c.is_ascii())
            }
            Some(last) if is_unspaced(c) => {
                last.is_ascii_alphanumeric() || last == '/' || was_apart
            }
            Some(_) => was_apart,
        };
        if is_apart {
            spaced.push(' ');
        }
        spaced.push(c);
        was_apart = false;
    }
    spaced
}

fn trimmed(text: &str) -> &str {
    without_closing_marks(text.trim_end_matches(['?', '？', ' ']))
}

/// The text without the longest such phrase that it ends with, unless that is all of it.
fn without_ending(text: &str, ending: TaskWord) -> &str {
    let endings = ending.find(text).filter(|span| span.end == text.len());
    match endings.map(|span| span.start).min() {
        Some(start) if start > 0 && !TaskWord::NoTrailer.ends(text) => trimmed(&text[..start]),
        _ => text,
    }
}

#[cfg(test)]
mod tests;
