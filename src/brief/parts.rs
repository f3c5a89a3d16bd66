//! Telling a text with several instructions from one instruction with several sentences.

use super::decision::{Decision, Part};
use super::slots::{Moment, Slots, list_item};
use crate::claude::facts::Kind;
use crate::format::Span;
use crate::language::lexicon::Concept;
use crate::language::phrases::{Grammar, Joint, Phrases};
use crate::language::reading::{Reading, Shape};

/// A text with more pieces than this is a document, which `claudegen split` takes apart.
const MOST_PARTS: usize = 24;
const SHORTEST_PART: usize = 9;
/// Fragments are easily misread, so a piece has to be clearer than a whole text.
const STANDS_ALONE: f32 = 0.9;

/// The text's instructions, if it has several that can't be written as one thing.
pub fn find(
    reading: &Reading<'_>,
    whole: &Decision,
    decide: impl Fn(&str) -> Decision,
) -> Vec<Part> {
    let spans = pieces(reading, whole);
    if !(2..=MOST_PARTS).contains(&spans.len()) {
        return Vec::new();
    }
    let part = |span: &Span| {
        let text = tidy(&reading.text[span.clone()]);
        Part {
            text: text.to_owned(),
            decision: decide(text),
        }
    };
    let parts: Vec<_> = spans.iter().map(part).collect();
    let clear = || {
        parts
            .iter()
            .map(|part| &part.decision)
            .filter(|decision| stands_alone(decision))
    };
    let starts_line = |span: &Span| span.start == 0 || reading.text[..span.start].ends_with('\n');
    let is_list = spans.iter().all(starts_line);
    // In running text, a fact beside an instruction is its reason.
    let mut homes = clear()
        .filter(|decision| is_list || decision.kind != Some(Kind::Memory))
        .map(home);
    let first = homes.next();
    let differ = homes.any(|home| Some(home) != first);
    let has_steps = reading.has(Concept::Procedure)
        || reading.has(Concept::Sequence)
        || clear().count() < parts.len();
    if !differ || (whole.kind == Some(Kind::Skill) && has_steps) {
        return Vec::new();
    }
    if is_list {
        return parts;
    }
    // What isn't an instruction by itself belongs to the one before it.
    let mut joined: Vec<Span> = Vec::new();
    for (span, part) in spans.into_iter().zip(&parts) {
        match joined.last_mut() {
            Some(last)
                if !stands_alone(&part.decision) || Grammar::BackReference.starts(&part.text) =>
            {
                last.end = span.end
            }
            _ => joined.push(span),
        }
    }
    if joined.len() > 1 {
        joined.iter().map(part).collect()
    } else {
        Vec::new()
    }
}

/// Whether a piece is a whole instruction, unlike "never change anything" after "audit the code".
fn stands_alone(decision: &Decision) -> bool {
    let Slots {
        policies,
        moment,
        globs,
        ..
    } = &decision.slots;
    let is_complete = match decision.kind {
        Some(Kind::Hook) => !policies.is_empty() || moment.is_some(),
        Some(Kind::Rule) => !globs.is_empty(),
        kind => kind.is_some(),
    };
    decision.confident && decision.candidates[0].score >= STANDS_ALONE && is_complete
}

/// What would be written for the piece. One guard holds any number of bans, but each moment takes
/// its own hook.
fn home(decision: &Decision) -> (Option<Kind>, Option<Moment>) {
    match decision.kind {
        Some(Kind::Hook) => (decision.kind, decision.slots.moment),
        other => (other, None),
    }
}

/// The lines and sentences. A hook's is also cut at ", and", and before what would otherwise pass
/// for its reason.
fn pieces(reading: &Reading<'_>, whole: &Decision) -> Vec<Span> {
    let starts_anew = |comma: usize| {
        let rest = reading.text[reading.tokens[comma].span.end..].trim_start();
        let reason = whole.slots.reason.as_ref();
        let is_reason = reason.is_some_and(|reason| rest.starts_with(reason));
        reading.at(comma + 1).has(Concept::And) || (is_reason && !Joint::Alternative.starts(rest))
    };
    let is_end = |&index: &usize| match reading.tokens[index].shape {
        Shape::Comma => whole.kind == Some(Kind::Hook) && starts_anew(index),
        shape => shape == Shape::Stop,
    };
    let ends = (0..reading.tokens.len())
        .filter(|&index| !reading.tokens[index].in_code)
        .filter(is_end);
    let ends = ends.map(|index| reading.tokens[index].span.end);
    let mut spans = Vec::new();
    let mut start = 0;
    for end in ends.chain([reading.text.len()]) {
        let piece = &reading.text[start..end];
        // "1." ends no sentence.
        let number = piece.trim().strip_suffix('.');
        if number.is_some_and(|number| number.parse::<u8>().is_ok()) {
            continue;
        }
        if is_instruction(tidy(piece)) {
            spans.push(start..end);
        }
        start = end;
    }
    spans
}

fn is_instruction(text: &str) -> bool {
    text.len() >= SHORTEST_PART && !text.starts_with('#') && !text.ends_with([':', '：'])
}

/// The piece without its bullet and what joins it to its neighbours.
fn tidy(piece: &str) -> &str {
    let piece = list_item(piece)
        .unwrap_or(piece)
        .trim()
        .trim_end_matches([',', '，', ';', '；']);
    Joint::Also.after(piece).unwrap_or(piece)
}
