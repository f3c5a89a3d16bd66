//! Finding what changes each time that a skill is used.

use serde::{Deserialize, Serialize};

use super::Clauses;
use crate::format::Span;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::{PartOfSpeech, Wording};
use crate::language::roles::{Role, Trait};
use crate::language::tasks::{Task, glossary};
use crate::language::words::{self, is_unspaced};
use crate::language::writing::english::leading_verb;
use crate::language::writing::{Lines, Value};

/// From this chance on, a skill takes an argument even if no words say which.
const LIKELY: f32 = 0.6;
/// A name keeps this many of its last words.
const NAME_WORDS: usize = 2;
const NAME_SIGNS: usize = 6;
/// What stands in angle brackets is a placeholder up to this many bytes.
const LONGEST_PLACEHOLDER: usize = 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Argument {
    /// What the hint and the steps call it, between angle brackets.
    pub name: String,
    /// The value that the text had in its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub example: Option<String>,
}

/// A place in the text that a placeholder takes.
#[derive(Clone, Debug)]
pub struct Slot {
    pub span: Span,
    pub placeholder: String,
}

#[derive(Default)]
pub struct Found {
    pub arguments: Vec<Argument>,
    /// In order and without overlap.
    pub slots: Vec<Slot>,
}

pub fn find(clauses: &Clauses) -> Found {
    let mut found = Found::default();
    for (name, span) in numbered_things(clauses).chain(tagged_literals(clauses)) {
        found.add_literal(&clauses.text, name, span);
    }
    if found.arguments.is_empty()
        && let Some((name, span)) = named_instance(clauses)
    {
        found.add_literal(&clauses.text, name, span);
    }
    for span in placeholders(&clauses.text) {
        found.add(name_of(&clauses.text[span.clone()]), None);
        let span = span.start - 1..span.end + 1;
        if found
            .slots
            .iter()
            .all(|it| it.span.end <= span.start || span.end <= it.span.start)
        {
            let placeholder = clauses.text[span.clone()].to_owned();
            found.slots.push(Slot { span, placeholder });
        }
    }
    for given in clauses.typed_as(Role::Given) {
        let end = Wording::Giving
            .find(given)
            .last()
            .filter(|phrase| phrase.start > 0);
        found.add(
            name_of(&given[..end.map_or(given.len(), |phrase| phrase.start)]),
            None,
        );
    }
    if found.arguments.is_empty() {
        for phrase in Wording::Giving.find(&clauses.text) {
            found.add(name_of_given(clauses, phrase), None);
        }
    }
    if found.arguments.is_empty() && clauses.traits.chance(Trait::Arg) >= LIKELY {
        found.add(Some(name_of_subject(clauses)), None);
    }
    found.slots.sort_by_key(|slot| slot.span.start);
    found
}

impl Found {
    fn add(&mut self, name: Option<String>, example: Option<&str>) {
        let Some(name) = name else { return };
        if self.arguments.iter().all(|known| known.name != name) {
            let example = example.map(str::to_owned);
            self.arguments.push(Argument { name, example });
        }
    }

    /// Adds a value, and a slot wherever it stands. A second value of one name stays as typed.
    fn add_literal(&mut self, text: &str, name: String, span: Span) {
        let value = &text[span];
        let is_known = |it: &Argument| it.name == name || it.example.as_deref() == Some(value);
        if self.arguments.iter().any(is_known) {
            return;
        }
        for (start, _) in text.match_indices(value) {
            let span = start..start + value.len();
            let is_free = self
                .slots
                .iter()
                .all(|it| it.span.end <= start || span.end <= it.span.start);
            if is_free && stands_alone(text, &span) {
                let placeholder = format!("<{name}>");
                self.slots.push(Slot { span, placeholder });
            }
        }
        self.add(Some(name), Some(value));
    }
}

fn stands_alone(text: &str, span: &Span) -> bool {
    let is_glue = |c: char| c.is_ascii_alphanumeric() || c == '_';
    // The `v` of a tag stays in front of its version.
    let before = &text[..span.start];
    let before = before.strip_suffix('v').unwrap_or(before);
    !before.trim_end_matches('.').ends_with(is_glue)
        && !text[span.end..]
            .trim_start_matches('.')
            .starts_with(is_glue)
}

/// The 1234 of "PR 1234" in the text's first sentence, where it says what the job is on.
fn numbered_things(clauses: &Clauses) -> impl Iterator<Item = (String, Span)> {
    let text = &clauses.text;
    Wording::Numbered.find(text).filter_map(|noun| {
        let after = text[noun.end..].trim_start_matches([' ', '#', '!']);
        let start = text.len() - after.len();
        let length = after.find(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        let span = start..start + length.unwrap_or(after.len());
        let value = &text[span.clone()];
        let is_number = matches!(value, "N" | "X")
            || (value.len() > 1 && value.ends_with(|c: char| c.is_ascii_digit()));
        let name = name_of(&text[noun])?;
        (is_number && is_in_heading(clauses, &span)).then_some((name, span))
    })
}

/// Versions, tickets and the like, in the words that say what the job is.
fn tagged_literals(clauses: &Clauses) -> impl Iterator<Item = (String, Span)> {
    let text = &clauses.text;
    let mut start = 0;
    let chunks = text.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && !".-_".contains(c));
    chunks.filter_map(move |chunk| {
        let value = chunk.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        let span = start..start + value.len();
        start += chunk.len();
        if !value.contains(|c: char| c.is_ascii_digit()) || !is_in_heading(clauses, &span) {
            return None;
        }
        // Where the person says what they give, a number beside it is part of the job.
        let is_tagged = clauses.values.iter().any(|it| it.contains(&span.start))
            && !Wording::Giving.is_in(text);
        let name = match shape_of(value) {
            Some(shape) => shape.say(clauses.tongue, &[]),
            None if is_tagged => name_of(noun_before(clauses, span.start)?)?,
            None => return None,
        };
        Some((name, span))
    })
}

/// The month, or the file or name that the tagger takes for a value, in the words of the task.
fn named_instance(clauses: &Clauses) -> Option<(String, Span)> {
    let text = &clauses.text;
    let task = clauses
        .list
        .iter()
        .find(|it| it.role == Role::Task)?
        .span
        .clone();
    let is_month =
        |span: &Span| text[span.clone()].starts_with(char::is_uppercase) && span.start > task.start;
    let periods = Wording::Period.find(&text[task.clone()]);
    if let Some(period) = periods
        .map(|span| task.start + span.start..task.start + span.end)
        .find(is_month)
    {
        return Some((Value::Period.say(clauses.tongue, &[]), period));
    }
    let is_literal = |span: &&Span| {
        let value = &text[(*span).clone()];
        task.contains(&span.start) && !value.contains(' ') && value.contains(['_', '.', '/'])
    };
    let span = clauses.values.iter().find(is_literal)?.clone();
    let name = noun_before(clauses, span.start).and_then(name_of);
    Some((
        name.unwrap_or_else(|| Value::Input.say(clauses.tongue, &[])),
        span,
    ))
}

fn shape_of(value: &str) -> Option<Value> {
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let numbers = value.strip_prefix('v').unwrap_or(value);
    let is_marked = numbers.len() < value.len() || numbers.matches('.').count() == 2;
    if is_marked && numbers.split('.').all(digits) {
        return Some(Value::Version);
    }
    let (project, number) = value.split_once('-')?;
    let is_key = project.len() > 1 && project.bytes().all(|byte| byte.is_ascii_uppercase());
    (is_key && digits(number) && !Wording::Standard.is(project)).then_some(Value::Ticket)
}

/// Whether the span lies in the task or the occasion, or in the first clause that is kept.
fn is_in_heading(clauses: &Clauses, span: &Span) -> bool {
    let mut kept = clauses
        .list
        .iter()
        .filter(|it| !it.role.is_left_out())
        .enumerate();
    let holder = kept.find(|(_, it)| it.span.contains(&span.start));
    holder.is_some_and(|(number, clause)| {
        number == 0 || matches!(clause.role, Role::Task | Role::Occasion | Role::Given)
    })
}

/// What stands between angle brackets, unless it is a tag or a type such as `Vec<u8>`.
fn placeholders(text: &str) -> impl Iterator<Item = Span> {
    text.match_indices('<').filter_map(|(at, _)| {
        let start = at + 1;
        let name = &text[start..start + text[start..].find('>')?];
        let is_name = name.len() <= LONGEST_PLACEHOLDER
            && name.starts_with(char::is_alphabetic)
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || " -_".contains(c));
        let is_type = text[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
        let is_tag = Wording::Markup.is(name) || text.contains(&format!("</{name}>"));
        (is_name && !is_type && !is_tag).then_some(start..start + name.len())
    })
}

/// The noun that "I give you" is about: before it, or else after it.
fn name_of_given(clauses: &Clauses, phrase: Span) -> Option<String> {
    let text = &clauses.text;
    let clause = clauses
        .list
        .iter()
        .find(|it| it.span.contains(&phrase.start))?;
    let has_object = !Wording::Preposition.starts(&text[phrase.end..]) || !clause.role.is_chatter();
    if !has_object
        || (clause.role.is_chatter()
            && !clauses.tongue.is_unspaced()
            && PartOfSpeech::Again.is_in(&text[clause.span.clone()]))
    {
        return None;
    }
    if Wording::Version.is_in(&text[clause.span.clone()]) {
        return Some(Value::Version.say(clauses.tongue, &[]));
    }
    let before = &text[clause.span.start..phrase.start];
    let after = &text[phrase.end..clause.span.end.max(phrase.end)];
    let noun_phrase = Wording::Article
        .find(before)
        .last()
        .map(|it| &before[it.end..]);
    let noun = noun_phrase.filter(|noun| !Wording::Substitute.is(noun));
    let is_before = clauses.tongue.is_unspaced() && words::words(after).next().is_none();
    let name = name_of(noun.unwrap_or(if is_before { before } else { after }));
    name.or_else(|| Some(Value::Input.say(clauses.tongue, &[])))
}

/// The noun that a value follows: the "build" of "roll out build 5521".
fn noun_before(clauses: &Clauses, value: usize) -> Option<&str> {
    let clause = clauses.list.iter().find(|it| it.span.contains(&value))?;
    let before = clauses.text[clause.span.start..value].trim_end_matches([' ', '#']);
    let noun = glossary::glosses(before, clauses.tongue).pop()?;
    let is_verb = noun.is_verb || (noun.span.start == 0 && leading_verb(before).is_some());
    (noun.span.end == before.len() && !is_verb).then(|| &before[noun.span])
}

/// What the task is done to, unless that is what the task makes.
fn name_of_subject(clauses: &Clauses) -> String {
    let task = clauses.typed_as(Role::Task).next().unwrap_or_default();
    if let Some(name) = Wording::Numbered
        .find(task)
        .find_map(|it| name_of(&task[it]))
    {
        return name;
    }
    let task = Task::read(task, clauses.tongue);
    if task.action == Some("create") {
        return Value::Name.say(clauses.tongue, &[]);
    }
    let is_made = matches!(task.action, Some("write" | "build")) || !task.starts_with_verb;
    let name = task.head.filter(|_| !is_made).and_then(|it| name_of(&it));
    name.unwrap_or_else(|| Value::Input.say(clauses.tongue, &[]))
}

/// The last words of a noun phrase, up to its first preposition: "pr-number" for "the PR number".
fn name_of(phrase: &str) -> Option<String> {
    let end = Wording::Preposition
        .find(phrase)
        .find(|it| !phrase[..it.start].trim().is_empty())
        .map_or(phrase.len(), |it| it.start);
    let mut nouns = Vec::new();
    for word in words::words(&phrase[..end]) {
        let is_filler = [
            Wording::Article,
            Wording::Speaker,
            Wording::Substitute,
            Wording::Relative,
        ]
        .iter()
        .any(|it| it.is(word.text));
        let is_verb = Wording::Speaker.ends(&phrase[..word.span.start]) && !word.unspaced;
        if is_filler || is_verb || Wording::Preposition.is(word.text) {
            continue;
        }
        if word.unspaced {
            let signs: Vec<char> = word.text.chars().collect();
            nouns.push(String::from_iter(
                &signs[signs.len().saturating_sub(NAME_SIGNS)..],
            ));
        } else {
            nouns.push(word.text.to_lowercase());
        }
    }
    let nouns = &nouns[nouns.len().saturating_sub(NAME_WORDS)..];
    let separator = if phrase.contains(is_unspaced) {
        ""
    } else {
        "-"
    };
    (!nouns.is_empty()).then(|| nouns.join(separator))
}
