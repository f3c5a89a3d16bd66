//! Lines, line endings and positions.

use std::fmt;

use super::Span;

/// The byte order mark that Windows editors put first in a file.
pub const BOM: &str = "\u{feff}";

/// The text without its byte order mark.
pub fn without_bom(text: &str) -> &str {
    text.strip_prefix(BOM).unwrap_or(text)
}

/// The offset of the first byte after the byte order mark.
pub fn content_start(text: &str) -> usize {
    text.len() - without_bom(text).len()
}

/// The line ending that the text already uses.
pub fn ending(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// A person's text with no byte order mark, plain line endings and no blank edges.
pub fn tidy(text: &str) -> String {
    without_bom(text)
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .trim()
        .to_owned()
}

/// The text on one line, with single spaces.
pub fn flatten(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each line with its span, which leaves out the line ending and the byte order mark.
pub fn with_spans(text: &str) -> impl Iterator<Item = (Span, &str)> {
    let mut next = content_start(text);
    without_bom(text).split_inclusive('\n').map(move |whole| {
        let start = next;
        next += whole.len();
        let line = whole.trim_end_matches(['\r', '\n']);
        (start..start + line.len(), line)
    })
}

/// The offset at which the line holding `offset` starts.
pub fn line_start(text: &str, offset: usize) -> usize {
    let before = &text[..text.floor_char_boundary(offset)];
    before
        .rfind('\n')
        .map_or(content_start(before), |newline| newline + 1)
}

/// The offset just past the ending of the line holding `offset`.
pub fn next_line_start(text: &str, offset: usize) -> usize {
    let offset = text.floor_char_boundary(offset);
    text[offset..]
        .find('\n')
        .map_or(text.len(), |newline| offset + newline + 1)
}

/// The text with `span` replaced.
pub fn splice(text: &str, span: Span, replacement: &str) -> String {
    [&text[..span.start], replacement, &text[span.end..]].concat()
}

/// The text with `line` added last, or `None` if it has that line.
pub fn with_line(text: &str, line: &str) -> Option<String> {
    let is_ended = without_bom(text).is_empty() || text.ends_with('\n');
    let added = [
        text,
        if is_ended { "" } else { ending(text) },
        line,
        ending(text),
    ];
    with_spans(text)
        .all(|(_, held)| held.trim() != line)
        .then(|| added.concat())
}

/// The text without the last line that equals `line`, or `None` if it has none.
pub fn without_line(text: &str, line: &str) -> Option<String> {
    let (span, _) = with_spans(text)
        .filter(|(_, held)| held.trim() == line)
        .last()?;
    Some(splice(
        text,
        span.start..next_line_start(text, span.end),
        "",
    ))
}

/// A place in a text as an editor shows it, counted from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub fn of(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        Self {
            line: memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1,
            column: before[line_start(before, offset)..].chars().count() + 1,
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_and_skip_the_bom() {
        assert_eq!(
            Position::of("\u{feff}畫圖x", 9),
            Position { line: 1, column: 3 }
        );
        assert_eq!(Position::of("a\r\nbc", 4), Position { line: 2, column: 2 });
        assert_eq!(Position::of("a", 99), Position { line: 1, column: 2 });
    }

    #[test]
    fn spans_leave_out_endings() {
        let found: Vec<_> = with_spans("\u{feff}a\r\n\nb").collect();
        assert_eq!(found, [(3..4, "a"), (6..6, ""), (7..8, "b")]);
    }
}
