//! Which parts of a text are code.

use super::Clause;
use crate::format::Span;
use crate::language::reading::{Reading, Shape};
use crate::language::writing::{Rewrite, without_closing_marks};

/// What the person put in backticks, what the tagger found, and each path and flag besides.
pub fn spans(reading: &Reading<'_>, tagged: Vec<Span>, clauses: &[Clause]) -> Vec<Span> {
    let text = reading.text;
    let mut spans = backticked(text);
    let within_clauses = tagged.into_iter().flat_map(|span| {
        let pieces = clauses
            .iter()
            .map(move |clause| span.start.max(clause.span.start)..span.end.min(clause.span.end));
        pieces.filter(|piece| !piece.is_empty())
    });
    let literals = reading.tokens.iter().filter(|token| match token.shape {
        Shape::Path | Shape::Flag => true,
        Shape::Identifier => text[token.span.clone()].contains(['_', '=']),
        _ => false,
    });
    let whole: Vec<_> = calls(text)
        .chain(between(text, '{', '}'))
        .chain(templated(text))
        .collect();
    let literals = literals.map(|token| token.span.clone());
    let changes_folder = |span: &Span| {
        let words: Vec<_> = text
            .get(span.clone())
            .unwrap_or_default()
            .split_whitespace()
            .collect();
        matches!(words[..], ["cd", _])
    };
    let folder_changes = clauses
        .iter()
        .map(|clause| clause.span.clone())
        .filter(changes_folder);
    for span in folder_changes
        .chain(within_clauses)
        .chain(literals)
        .chain(whole.clone())
    {
        let mut span = trimmed(text, span);
        span.start += abbreviation_length(&text[span.clone()]);
        for unit in &whole {
            if unit.start < span.end && span.start < unit.end {
                span = span.start.min(unit.start)..span.end.max(unit.end);
            }
        }
        span.end += last_argument(text, &span);
        let overlaps = |other: &Span| other.start < span.end && span.start < other.end;
        // One plain word is as often prose as a program.
        let is_word = text[span.clone()].chars().all(|c| c.is_lowercase())
            && clauses.iter().all(|clause| clause.span.start != span.start);

        let is_usable = !span.is_empty() && !is_word && !text[span.clone()].contains(['`', '\n']);
        if is_usable && !spans.iter().any(overlaps) {
            spans.push(span);
        }
    }
    spans.sort_by_key(|span| span.start);
    // A flag or a path that follows a command belongs to it.
    spans.dedup_by(|next, kept| {
        let is_bare = !text[kept.clone()].starts_with('`');
        let is_adjacent = next.start == kept.end + 1 && text[kept.end..].starts_with(' ');
        let is_command = text[kept.clone()].contains(' ');
        let is_in_one_clause = clauses.iter().all(|clause| clause.span.start != next.start);
        let is_argument = text[next.clone()].starts_with('-')
            || (is_command && !text[next.clone()].starts_with('`'));
        let goes_on = is_bare && is_adjacent && is_in_one_clause && is_argument;
        if goes_on {
            kept.end = next.end;
        }
        goes_on
    });
    spans
}

/// What stands in backticks, quotes, braces or a call's brackets.
pub fn enclosed(text: &str) -> Vec<Span> {
    let mut spans = backticked(text);
    for (open, close) in [('"', '"'), ('“', '”'), ('「', '」'), ('{', '}'), ('<', '>')] {
        spans.extend(between(text, open, close));
    }
    spans.extend(calls(text));
    spans
}

/// From each opening mark to the next closing one in its line.
fn between(text: &str, open: char, close: char) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut from = 0;
    while let Some(start) = text[from..].find(open).map(|at| from + at) {
        from = start + open.len_utf8();
        let line = text[from..].lines().next().unwrap_or_default();
        if let Some(length) = line
            .find(close)
            .filter(|_| !line.starts_with(' ') || open == '{')
        {
            from += length + close.len_utf8();
            spans.push(start..from);
        }
    }
    spans
}

/// The length of a "w/" at the start, which looks like a path, with the space after it.
fn abbreviation_length(code: &str) -> usize {
    match Rewrite::Spelling.at_start(code) {
        Some((length, _)) if code[..length].contains('/') => {
            code.len() - code[length..].trim_start().len()
        }
        _ => 0,
    }
}

/// Each path with a placeholder in it: `pkg/<name>/main.go`.
fn templated(text: &str) -> impl Iterator<Item = Span> {
    let mut start = 0;
    text.split_inclusive(char::is_whitespace)
        .filter_map(move |chunk| {
            let path = without_closing_marks(chunk);
            let span = start..start + path.len();
            start += chunk.len();
            let is_templated = path.contains("/<") || path.contains(">/");
            (is_templated && path.is_ascii()).then_some(span)
        })
}

/// The length of an argument after a command that has no token: `./...`, or the message of `-m`.
fn last_argument(text: &str, span: &Span) -> usize {
    const ALL_PACKAGES: &str = " ./...";
    if text[span.end..].starts_with(ALL_PACKAGES) {
        return ALL_PACKAGES.len();
    }
    let last_word = text[span.clone()].rsplit(' ').next().unwrap_or_default();
    let rest = text[span.end..].lines().next().unwrap_or_default();
    match rest.strip_prefix(" \"").and_then(|quoted| quoted.find('"')) {
        Some(length) if last_word.starts_with('-') => length + " \"\"".len(),
        _ => 0,
    }
}

/// Each `name(…)`.
fn calls(text: &str) -> impl Iterator<Item = Span> {
    between(text, '(', ')').into_iter().filter_map(|brackets| {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.:$".contains(c);
        let before = &text[..brackets.start];
        let start = before.trim_end_matches(is_in_name).len();
        let is_call = before.ends_with(|c: char| c.is_ascii_alphanumeric())
            && text[brackets.clone()].is_ascii()
            && &text[brackets.clone()] != "(s)";
        is_call.then_some(start..brackets.end)
    })
}

/// The code spans and fenced blocks, with their backticks.
fn backticked(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut from = 0;
    while let Some(start) = text[from..].find('`').map(|at| from + at) {
        let inside = text[start..].trim_start_matches('`');
        from = text.len() - inside.len();
        let fence = &text[start..from];
        if let Some(length) = inside.find(fence) {
            from += length + fence.len();
            spans.push(start..from);
        }
    }
    spans
}

/// The span without the sentence's punctuation. A dot by itself is an argument.
fn trimmed(text: &str, span: Span) -> Span {
    let typed = &text[span.clone()];
    if text[span.end..].starts_with(" *")
        && !text[span.end + 2..].starts_with(char::is_alphanumeric)
    {
        return span.start..span.end + 2;
    }
    if typed.ends_with(" .") {
        return span;
    }
    let start = span.end - typed.trim_start().len();
    start..start + without_closing_marks(typed).len()
}
