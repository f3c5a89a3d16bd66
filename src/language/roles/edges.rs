//! From runs of tokens to spans of the text. Quotes and most brackets lie between tokens.

use std::ops::Range;

use crate::format::Span;
use crate::language::reading::{Reading, Shape};

const PAIRS: [(char, char); 7] = [
    ('(', ')'),
    ('[', ']'),
    ('{', '}'),
    ('<', '>'),
    ('“', '”'),
    ('「', '」'),
    ('『', '』'),
];
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// The span from where the first token's stretch starts to where the next one does.
pub fn span_of(reading: &Reading<'_>, tokens: &Range<usize>) -> Span {
    let boundary = |token: usize| match token {
        0 => 0,
        _ if token == reading.tokens.len() => reading.text.len(),
        _ => start_with_openers(reading, token),
    };
    boundary(tokens.start)..boundary(tokens.end)
}

/// The span of some code or a value: with the brackets and quotes that belong to it, and without
/// the sentence's punctuation.
pub fn of_marked(reading: &Reading<'_>, mut tokens: Range<usize>) -> Option<Span> {
    while !tokens.is_empty() && ends_in_punctuation(reading, &tokens) {
        tokens.end -= 1;
    }
    if tokens.is_empty() {
        return None;
    }
    let text = reading.text;
    let mut span = reading.span(&tokens);
    let outer_start = start_with_openers(reading, tokens.start);
    while let Some(before) = text[outer_start..span.start].chars().next_back() {
        // A quote or bracket around all of it is the sentence's, unless it is a backtick or `<`.
        if is_opener(before) && !"`<[".contains(before) && !is_unpaired(before, &text[span.clone()])
        {
            break;
        }
        span.start -= before.len_utf8();
    }
    while let Some(after) = text[span.end..].chars().next() {
        let is_empty_call = text[span.end..].starts_with("()");
        if !is_empty_call && !is_unpaired(after, &text[span.clone()]) {
            break;
        }
        span.end += if is_empty_call { 2 } else { after.len_utf8() };
    }
    Some(span)
}

fn ends_in_punctuation(reading: &Reading<'_>, tokens: &Range<usize>) -> bool {
    let last = &reading.tokens[tokens.end - 1];
    let mark = &reading.text[last.span.clone()];
    let stands_alone = !reading.gap_before(tokens.end - 1).is_empty();
    match last.shape {
        _ if last.in_code => false,
        // The dot of `git add .` is an argument.
        Shape::Stop => !(mark == "." && stands_alone),
        Shape::Comma => {
            let before = &reading.text[reading.span(tokens).start..last.span.start];
            !(mark == ")" && is_unpaired(')', before))
        }
        _ => false,
    }
}

/// Where a token starts, with the marks that are glued to its front.
fn start_with_openers(reading: &Reading<'_>, token: usize) -> usize {
    let gap = reading.gap_before(token);
    let is_spaced = token == 0 || gap.contains(char::is_whitespace);
    let rest = gap.trim_end_matches(|mark: char| {
        !mark.is_whitespace() && (is_spaced || PAIRS.iter().any(|(open, _)| *open == mark))
    });
    reading.tokens[token].span.start - (gap.len() - rest.len())
}

fn is_opener(mark: char) -> bool {
    QUOTES.contains(&mark) || PAIRS.iter().any(|(open, _)| *open == mark)
}

/// Whether the text holds the partner of this quote or bracket, and lacks the mark itself.
fn is_unpaired(mark: char, text: &str) -> bool {
    let count = |wanted: char| text.matches(wanted).count();
    if QUOTES.contains(&mark) {
        return count(mark) % 2 == 1;
    }
    PAIRS.iter().any(|&(open, close)| {
        (mark == close && count(open) > count(close))
            || (mark == open && count(close) > count(open))
    })
}
