//! A short name for what the text asks for.

use super::{Action, Policy, Slots, Stance};
use crate::format::name::Name;
use crate::language::lexicon::Concept;
use crate::language::phrases::{Phrases, Translation};
use crate::language::reading::{Reading, Shape};
use crate::language::words::is_stop_word;

const MOST_WORDS: usize = 3;

/// Words about asking for something, rather than about the thing.
const FRAMING: &[Concept] = &[
    Concept::Plain,
    Concept::Repeat,
    Concept::Paste,
    Concept::Not,
    Concept::Each,
    Concept::If,
    Concept::And,
    Concept::Or,
    Concept::May,
    Concept::Use,
    Concept::Via,
    Concept::Only,
    Concept::Must,
    Concept::Complaint,
    Concept::Needless,
    Concept::Sequence,
    Concept::Delegate,
];

pub fn name(reading: &Reading<'_>, slots: &Slots) -> Option<Name> {
    let words = match slots.policies.first() {
        Some(policy) => policy_words(policy)?,
        None => subject_words(reading),
    };
    Name::from_words(&words.join(" "))
}

fn policy_words(policy: &Policy) -> Option<Vec<String>> {
    let verb = match (policy.stance, policy.action) {
        (Stance::Deny, Action::Edit) => "no-edit",
        (Stance::Deny, Action::Read) => "no-read",
        (Stance::Deny, Action::Run) => "no",
        (Stance::Ask, _) => "ask",
        (Stance::Allow, _) => "allow",
    };
    let mut words = vec![verb.to_owned()];
    words.extend(pieces(policy.targets.first()?).take(MOST_WORDS));
    Some(words)
}

/// A name is ASCII, so what another script is about comes in English. The first phrase follows.
fn subject_words(reading: &Reading<'_>) -> Vec<String> {
    let opening = reading.text.trim_start().lines().next().unwrap_or_default();
    let mut words = Vec::new();
    if !opening.is_ascii() {
        let subjects = Translation::ALL
            .iter()
            .filter(|subject| subject.is_in(opening));
        words.extend(subjects.map(|subject| subject.name()));
    }
    let phrase = (0..reading.tokens.len())
        .skip_while(|&index| !is_telling(reading, index))
        .take_while(|&index| !reading.tokens[index].is_break());
    for index in phrase
        .filter(|&index| is_telling(reading, index))
        .take(MOST_WORDS)
    {
        words.extend(pieces(reading.word(index)));
    }
    words.truncate(MOST_WORDS);
    words
}

fn is_telling(reading: &Reading<'_>, index: usize) -> bool {
    let word = reading.word(index);
    matches!(reading.tokens[index].shape, Shape::Word | Shape::Path)
        && word.is_ascii()
        && word.len() > 1
        && !is_stop_word(word)
        && !reading.at(index).has_any(FRAMING)
}

fn pieces(text: &str) -> impl Iterator<Item = String> {
    let pieces = text.split(|c: char| !c.is_alphanumeric());
    pieces.filter(|piece| !piece.is_empty()).map(str::to_owned)
}
