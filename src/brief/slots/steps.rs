//! The steps of a procedure, as a list or in a running sentence.

use crate::format::lines::without_bom;
use crate::language::lexicon::Concept;
use crate::language::phrases::{Joint, Phrases};
use crate::language::reading::{Reading, Shape};

const FEWEST_IN_A_SENTENCE: usize = 3;

/// The line without its bullet, number or check box, if it has one.
pub fn list_item(line: &str) -> Option<&str> {
    let line = without_bom(line).trim_start();
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if (1..=2).contains(&(line.len() - unnumbered.len())) {
        unnumbered
            .strip_prefix(['.', ')', '、', '）', '．'])
            .filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))?
    } else {
        ["- ", "* ", "+ ", "•", "・", "[ ] "]
            .into_iter()
            .find_map(|bullet| line.strip_prefix(bullet))?
    };
    Some(
        rest.trim()
            .trim_start_matches("[ ] ")
            .trim_start_matches("[x] "),
    )
    .filter(|item| !item.is_empty())
}

pub fn read(reading: &Reading<'_>) -> Vec<String> {
    let listed: Vec<_> = reading
        .text
        .lines()
        .filter_map(list_item)
        .map(str::to_owned)
        .collect();
    if listed.len() > 1 {
        listed
    } else {
        in_a_sentence(reading)
    }
}

/// "To release: bump the version, tag it, then publish" and "1) build 2) sign 3) upload".
fn in_a_sentence(reading: &Reading<'_>) -> Vec<String> {
    let text = reading.text;
    let breaks = || {
        reading
            .tokens
            .iter()
            .filter(|token| token.is_break() && !token.in_code)
    };
    let colon = breaks().find(|token| matches!(&text[token.span.clone()], ":" | "："));
    let has_arrows = text.contains('→') || text.contains(" -> ");
    let is_ordered = colon.is_some()
        || has_arrows
        || reading.has(Concept::Sequence)
        || reading.has(Concept::Procedure)
        || reading.has(Concept::Effect)
        || text.contains("2)")
        || text.contains("2. ");
    if !is_ordered || text.trim().contains('\n') {
        return Vec::new();
    }
    let mut start = colon.map_or(0, |colon| colon.span.end);
    let mut steps = Vec::new();
    for (index, token) in reading.tokens.iter().enumerate() {
        let is_then = Joint::Then.matches(reading.word(index));
        let is_counter = token.shape == Shape::Number
            && text[token.span.end..].starts_with([')', '.', '、'])
            && token.span.len() == 1;
        let is_bracket = matches!(reading.word(index), "(" | "（" | "）")
            || reading.word(index) == ")" && token.span.start != start;
        if token.span.start >= start
            && !token.in_code
            && !is_bracket
            && (token.is_break() || is_then || is_counter)
        {
            steps.push(&text[start..token.span.start]);
            start = token.span.end;
        }
    }
    steps.push(&text[start..]);
    let steps: Vec<_> = steps.into_iter().filter_map(tidy).collect();
    if steps.len() >= FEWEST_IN_A_SENTENCE {
        steps
    } else {
        Vec::new()
    }
}

/// The step without the "and" at either end, unless nothing else is left.
fn tidy(step: &str) -> Option<String> {
    let step = step.trim();
    let mut step = Joint::And.after(step).unwrap_or(step);
    if let Some((start, last)) = step.rsplit_once(' ')
        && Joint::And.matches(last)
    {
        step = start;
    }
    (step.len() > 1 && !Joint::And.matches(step)).then(|| step.to_owned())
}
