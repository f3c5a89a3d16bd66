//! Saying which words decided a verdict, from the weights that they really carried.

use std::ops::Range;

use super::Slots;
use super::classifier::features::Feature;
use super::verdicts::{facts, label};
use crate::claude::facts::Kind;
use crate::language;
use crate::language::lexicon::{Concept, Concepts};
use crate::language::reading::{Reading, Shape};

const MOST_PHRASES: usize = 3;
/// A phrase is named only if it carried this share of what the strongest did.
const LEAST_SHARE: f32 = 0.25;

pub fn unknown_language() -> String {
    format!(
        "too little of this is in a language that claudegen knows: {}",
        language::KNOWN
    )
}

/// `leads` says how much each feature favoured `kind`.
pub fn explain<'f>(
    reading: &Reading<'_>,
    slots: &Slots,
    leads: impl Iterator<Item = (&'f Feature, f32)>,
    kind: Option<Kind>,
    runner_up: Option<Kind>,
) -> Vec<String> {
    let mut by_token = vec![0.0; reading.tokens.len()];
    for (feature, lead) in leads {
        if let Some(token) = feature.token {
            by_token[usize::from(token)] += lead;
        }
    }
    let mut phrases: Vec<_> = phrases(reading, slots)
        .into_iter()
        .map(|phrase| (by_token[phrase.tokens.clone()].iter().sum::<f32>(), phrase))
        .collect();
    phrases.sort_by(|left, right| right.0.total_cmp(&left.0));
    let least = phrases
        .first()
        .map_or(0.0, |(lead, _)| lead * LEAST_SHARE)
        .max(0.0);
    phrases.truncate(
        phrases
            .iter()
            .take(MOST_PHRASES)
            .take_while(|(lead, _)| *lead > least)
            .count(),
    );
    phrases.sort_by_key(|(_, phrase)| phrase.tokens.start);
    let quote = |(_, phrase): &(f32, Phrase)| match phrase.meaning {
        Some(meaning) => format!("\"{}\" ({meaning})", reading.typed(&phrase.tokens)),
        None => format!("\"{}\"", reading.typed(&phrase.tokens)),
    };
    let mut evidence: Vec<_> = phrases.iter().map(quote).collect();
    evidence.dedup();
    if kind == Some(Kind::Skill) && !slots.steps.is_empty() {
        evidence.insert(0, format!("{} steps", slots.steps.len()));
    }
    let mut reasons = Vec::new();
    if !evidence.is_empty() {
        reasons.push(format!("decided by {}", evidence.join(", ")));
    }
    let shortfall = shortfall(kind, runner_up, slots);
    reasons.push(format!("{} came second: {shortfall}", label(runner_up)));
    reasons
}

/// Why the runner-up fits less well.
fn shortfall(kind: Option<Kind>, runner_up: Option<Kind>, slots: &Slots) -> String {
    let reason = match (kind, runner_up) {
        (Some(Kind::Hook), Some(Kind::Rule | Kind::Memory | Kind::Skill)) => {
            "Claude could ignore it there, and a program can enforce this"
        }
        (Some(Kind::Rule), Some(Kind::Memory)) => {
            "it would load in every session, and only some files need this"
        }
        (Some(Kind::Skill), Some(Kind::Memory)) => {
            "it would load in every session, and only some tasks need this"
        }
        (Some(Kind::Memory), Some(Kind::Rule)) if slots.globs.is_empty() => {
            "no folder or type of file is named"
        }
        (Some(Kind::Skill), Some(Kind::Subagent)) => {
            "it works out of sight, and this reads like steps to follow with you"
        }
        (Some(Kind::Subagent), Some(Kind::Skill)) => {
            "it would run in your conversation, and this can be done apart"
        }
        (Some(_), None) => "this looks specific enough to be needed again",
        _ => return format!("little here points to {}", facts(runner_up).needs),
    };
    reason.to_owned()
}

struct Phrase {
    tokens: Range<usize>,
    meaning: Option<&'static str>,
}

/// The text as phrases worth quoting, none overlapping.
fn phrases(reading: &Reading<'_>, slots: &Slots) -> Vec<Phrase> {
    let is_dull = |concept: &Concept| {
        matches!(
            concept,
            Concept::Plain
                | Concept::Harmless
                | Concept::Determiner
                | Concept::Idiom
                | Concept::Subcommand
                | Concept::And
                | Concept::Or
                | Concept::Via
        )
    };
    let mut phrases = Vec::new();
    let mut index = 0;
    while let Some(token) = reading.tokens.get(index) {
        let command = slots
            .commands
            .iter()
            .find(|command| reading.text[token.span.start..].starts_with(command.as_str()));
        let from = reading
            .marks
            .partition_point(|mark| mark.tokens.start < index);
        let marks = reading.marks[from..]
            .iter()
            .take_while(|mark| mark.tokens.start == index);
        let marks = marks.filter_map(|mark| {
            Some((
                mark,
                mark.concepts.iter().find(|concept| !is_dull(concept))?,
            ))
        });
        let mark = marks
            .max_by_key(|(mark, _)| (mark.tokens.len(), mark.concepts.meets(Concepts::GRAMMAR)));
        let (length, meaning) = match (command, mark) {
            (Some(command), _) => {
                let end = token.span.start + command.len();
                (
                    reading.tokens[index..]
                        .iter()
                        .take_while(|token| token.span.start < end)
                        .count(),
                    Some("a command"),
                )
            }
            _ if token.shape == Shape::Path => (1, Some("a path")),
            (_, Some((mark, concept))) => (mark.tokens.len(), Some(concept.meaning())),
            _ if token.shape == Shape::Sign => {
                let is_unknown = |at: &usize| {
                    reading.tokens[*at].shape == Shape::Sign && reading.at(*at).is_empty()
                };
                (
                    (index..reading.tokens.len())
                        .take(4)
                        .take_while(is_unknown)
                        .count()
                        .max(1),
                    None,
                )
            }
            _ => (1, None),
        };
        if meaning.is_some()
            || !(token.is_break()
                || reading.at(index).has_any(&[
                    Concept::Plain,
                    Concept::And,
                    Concept::Or,
                    Concept::Via,
                ]))
        {
            phrases.push(Phrase {
                tokens: index..index + length,
                meaning,
            });
        }
        index += length.max(1);
    }
    phrases
}
