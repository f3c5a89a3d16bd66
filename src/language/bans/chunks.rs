//! Cutting a text at spaces, quotes and punctuation, so that a path or a flag stays whole.

use crate::format::Span;
use crate::language::words::is_sign;

#[derive(Clone, Debug)]
pub struct Chunk {
    /// Without its quotes.
    pub span: Span,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Letters and digits, perhaps with hyphens or an apostrophe.
    Word,
    /// One character of Chinese, Japanese or Korean.
    Sign,
    /// It has marks that no word has.
    Symbols,
    Quoted,
    Pause(Pause),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    Comma,
    /// What only ever stands between the items of a list.
    Item,
    Colon,
    Dash,
    Open,
    Close,
    Stop,
}

const QUOTES: [(char, char); 7] = [
    ('`', '`'),
    ('"', '"'),
    ('\'', '\''),
    ('“', '”'),
    ('‘', '’'),
    ('「', '」'),
    ('『', '』'),
];

pub fn of(text: &str) -> Vec<Chunk> {
    let mut chunks = Vec::new();
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let mut push = |span: Span, shape| {
            let span = at + span.start..at + span.end;
            chunks.push(Chunk { span, shape });
        };
        at += if let Some((inside, length)) = quoted(rest) {
            push(inside, Shape::Quoted);
            length
        } else if let Some(pause) = wide_pause(first) {
            push(0..first.len_utf8(), Shape::Pause(pause));
            first.len_utf8()
        } else if first.is_whitespace() {
            first.len_utf8()
        } else if is_sign(first) {
            push(0..first.len_utf8(), Shape::Sign);
            first.len_utf8()
        } else {
            let (length, shape) = unspaced(rest, text[..at].ends_with(' '));
            if let Some(shape) = shape {
                push(0..length, shape);
            }
            length
        };
    }
    chunks
}

/// The span inside the quotes that the text opens with, and the length with them.
fn quoted(text: &str) -> Option<(Span, usize)> {
    let (open, close) = QUOTES.into_iter().find(|(it, _)| text.starts_with(*it))?;
    let start = open.len_utf8();
    let end = start + text[start..].find([close, '\n'])?;
    let length = end + text[end..].starts_with(close).then(|| close.len_utf8())?;
    let is_apostrophe =
        open == '\'' && text[length..].starts_with(|c: char| c.is_ascii_alphabetic());
    (!is_apostrophe && !text[start..end].trim().is_empty()).then_some((start..end, length))
}

fn wide_pause(c: char) -> Option<Pause> {
    Some(match c {
        '，' => Pause::Comma,
        '、' => Pause::Item,
        '：' => Pause::Colon,
        '—' | '–' | '→' => Pause::Dash,
        '（' => Pause::Open,
        '）' => Pause::Close,
        '。' | '；' | '！' | '？' | '…' | '\n' => Pause::Stop,
        _ => return None,
    })
}

/// The first chunk of a text that starts with neither a space nor a sign. Markup has no shape.
fn unspaced(text: &str, is_after_space: bool) -> (usize, Option<Shape>) {
    let whole = &text[..run_length(text)];
    let pause = |pause| (1, Some(Shape::Pause(pause)));
    let body = without_closing_marks(whole);
    match whole {
        // The dot of `git add .`
        "." | ".," | ".;" | ".)" | ".)," | ".." if is_after_space => (1, Some(Shape::Symbols)),
        "-" | "->" | "=>" => (whole.len(), Some(Shape::Pause(Pause::Dash))),
        "/" | "&" | "+" => pause(Pause::Item),
        _ if whole.starts_with("**") && !whole.starts_with("**/") => (2, None),
        _ if whole.starts_with("**/") => (body.len(), Some(Shape::Symbols)),
        _ if whole.starts_with('(') => pause(Pause::Open),
        _ if whole.starts_with(['¿', '¡']) => ('¿'.len_utf8(), None),
        _ if body.is_empty() => match whole.chars().next() {
            Some(',') => pause(Pause::Comma),
            Some(':') => pause(Pause::Colon),
            Some(')') => pause(Pause::Close),
            _ => pause(Pause::Stop),
        },
        // An emoji in passing.
        _ if !body.contains(|c: char| c.is_ascii() || c.is_alphanumeric()) => (body.len(), None),
        _ if is_word(body) => (body.len(), Some(Shape::Word)),
        _ => (body.len(), Some(Shape::Symbols)),
    }
}

/// A path may have signs in it, between marks that show it to be one.
fn run_length(text: &str) -> usize {
    let mut in_path = false;
    for (at, c) in text.char_indices().skip(1) {
        if is_sign(c) {
            let after = text[at..].trim_start_matches(is_sign);
            let goes_on = after.starts_with('/')
                || after
                    .strip_prefix('.')
                    .is_some_and(|it| it.starts_with(char::is_alphanumeric));
            in_path = goes_on && (in_path || text[..at].ends_with('/'));
        }
        let is_list_comma = c == ',' && !text[..at].contains(['{', '(', '[']);
        if c.is_whitespace()
            || c == '`'
            || is_list_comma
            || wide_pause(c).is_some()
            || (is_sign(c) && !in_path)
        {
            return at;
        }
    }
    text.len()
}

fn without_closing_marks(mut text: &str) -> &str {
    loop {
        let is_unpaired = text.matches(')').count() > text.matches('(').count();

        text = match text.strip_suffix("**") {
            Some(rest) if !rest.ends_with('/') => rest,
            _ if text.ends_with("/...") => return text,
            _ if text.ends_with([',', '.', ';', ':', '!', '?']) => &text[..text.len() - 1],
            _ if text.ends_with(')') && is_unpaired => &text[..text.len() - 1],
            _ => return text,
        };
    }
}

fn is_word(text: &str) -> bool {
    let is_inside = |c: char| c.is_alphanumeric() || matches!(c, '-' | '\'' | '’');
    text.starts_with(char::is_alphanumeric) && text.chars().all(is_inside)
}
