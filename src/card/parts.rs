//! Telling a text with several instructions from one instruction with several sentences.

use super::decision::{Decision, Part};
use super::reading::{Reading, Shape};
use super::slots::list_item;
use crate::spec::Kind;

/// A text with more pieces than this is a document, which `claudegen split` takes apart.
const MOST_PARTS: usize = 24;

/// The text's instructions, if it has several that go to different places.
pub fn find(reading: &Reading<'_>, whole: &Decision, decide: impl Fn(&str) -> Decision) -> Vec<Part> {
    let is_procedure = whole.kind == Some(Kind::Skill) && whole.confident;
    let pieces = pieces(reading);
    if is_procedure || !(2..=MOST_PARTS).contains(&pieces.len()) {
        return Vec::new();
    }
    let parts: Vec<_> = pieces.into_iter().map(|text| Part { text: text.to_owned(), decision: decide(text) }).collect();
    // A reason or an example reads like a fact, so it takes two clear instructions of different kinds.
    let mut clear = parts.iter().filter(|part| part.decision.confident).filter_map(|part| part.decision.kind);
    let first = clear.next();
    if clear.any(|kind| Some(kind) != first) && !whole.confident { parts } else { Vec::new() }
}

fn pieces<'a>(reading: &Reading<'a>) -> Vec<&'a str> {
    let ends =
        reading.tokens.iter().filter(|token| token.shape == Shape::Stop && !token.in_code).map(|token| token.span.end);
    let mut start = 0;
    let pieces =
        ends.chain([reading.text.len()]).map(|end| reading.text[std::mem::replace(&mut start, end)..end].trim());
    pieces
        .map(|piece| list_item(piece).unwrap_or(piece))
        .filter(|piece| piece.len() > 8 && !piece.starts_with('#'))
        .collect()
}
