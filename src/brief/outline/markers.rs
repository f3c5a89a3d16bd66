//! Finding the numbers and bullets that start the items of a list, also within one line.

use std::ops::Range;

use crate::language::reading::Reading;

/// The tokens of each marker, in order.
pub fn find(reading: &Reading<'_>) -> Vec<Range<usize>> {
    let mut numbers = Vec::new();
    let mut markers = Vec::new();
    for (index, token) in reading.tokens.iter().enumerate() {
        let before = &reading.text[..token.span.start];
        let starts_line = before.trim_end_matches([' ', '\t']).ends_with('\n') || before.is_empty();
        let mark = reading
            .tokens
            .get(index + 1)
            .map(|it| &reading.text[it.span.clone()]);
        let letter = ('a'..='z').nth(numbers.len()).map(String::from);
        let is_next_letter = Some(reading.word(index)) == letter.as_deref() && mark == Some(")");
        let is_next_number = (is_next_letter
            || reading.word(index) == (numbers.len() + 1).to_string())
            && reading.gap_before(index + 1).is_empty()
            && matches!(mark, Some("." | ")" | "、" | "）"));
        if token.in_code {
            continue;
        } else if is_next_number {
            let is_bracketed = before.ends_with(['(', '（']);
            numbers.push(index - usize::from(is_bracketed)..index + 2);
        } else if reading.word(index) == "[ ]"
            || (starts_line && matches!(reading.word(index), "-" | "*" | "•"))
        {
            markers.push(index..index + 1);
        }
    }
    // One number by itself ends a sentence: "set it to 1."
    if numbers.len() > 1 {
        markers.extend(numbers);
    }
    markers.sort_by_key(|marker| marker.start);
    markers
}
