//! Splitting Python or JavaScript into words, strings and marks: enough to follow calls, and no more.

use super::Language;
use crate::format::Span;

/// How many tokens ahead anything is looked for. The bound keeps odd code from costing quadratic time.
pub const LONGEST: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a number.
    Word,
    String,
    /// One character of punctuation.
    Mark,
    /// A comment, a docstring or a regular expression.
    Inert,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// A string's is without its quotes.
    pub text: &'a str,
    pub span: Span,
    /// For the first token of a line, how far it is indented.
    pub indent: Option<usize>,
}

impl Token<'_> {
    /// Whether it is this word or mark.
    pub fn is(&self, text: &str) -> bool {
        self.kind != Kind::String && self.text == text
    }
}

pub fn split(language: Language, text: &str) -> Vec<Token<'_>> {
    let is_python = language == Language::Python;
    let (mut tokens, mut at, mut last_live) = (Vec::<Token>::new(), 0, None::<usize>);
    while let Some(gap) = text[at..].find(|c: char| !c.is_whitespace()) {
        let indent = text[at..at + gap]
            .rfind('\n')
            .map(|newline| gap - newline - 1)
            .or((at == 0).then_some(gap));
        let (start, rest) = (at + gap, &text[at + gap..]);
        let previous = last_live.map(|index| &tokens[index]);
        let expects_value = previous.is_none_or(|it| {
            it.is("return") || (it.kind == Kind::Mark && !")]}".contains(it.text))
        });
        let quote = ["\"\"\"", "'''", "\"", "'", "`"]
            .into_iter()
            .skip(if is_python { 0 } else { 2 })
            .find(|it| rest.starts_with(it));
        let word = rest
            .find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$')
            .unwrap_or(rest.len());
        let (kind, length, inner) = match quote {
            Some(quote) => {
                let (inner, length) = quoted(rest, quote);
                let is_docstring = quote.len() == 3
                    && indent.is_some()
                    && previous.is_none_or(|it| !it.is("(") && !it.is(","));
                (
                    if is_docstring {
                        Kind::Inert
                    } else {
                        Kind::String
                    },
                    length,
                    inner,
                )
            }
            None if rest.starts_with(if is_python { "#" } else { "//" })
                || rest.starts_with("#!") =>
            {
                (Kind::Inert, rest.find('\n').unwrap_or(rest.len()), "")
            }
            None if !is_python && rest.starts_with("/*") => (
                Kind::Inert,
                rest.find("*/").map_or(rest.len(), |end| end + 2),
                "",
            ),
            None if !is_python && rest.starts_with('/') && expects_value => {
                (Kind::Inert, quoted(rest, "/").1, "")
            }
            // The `f` of an f-string says nothing of use.
            None if is_python
                && (1..=2).contains(&word)
                && rest[word..].starts_with(['"', '\''])
                && !rest.starts_with(['i', 'o']) =>
            {
                (Kind::Inert, word, "")
            }
            None if word > 0 => (Kind::Word, word, &rest[..word]),
            None => (
                Kind::Mark,
                rest.ceil_char_boundary(1),
                &rest[..rest.ceil_char_boundary(1)],
            ),
        };
        at = start + length;
        last_live = if kind == Kind::Inert {
            last_live
        } else {
            Some(tokens.len())
        };
        tokens.push(Token {
            kind,
            text: inner,
            span: start..at,
            indent,
        });
    }
    tokens
}

/// What the quotes at the start of the text hold, and their length. A short string ends with its line at the latest.
fn quoted<'a>(text: &'a str, quote: &str) -> (&'a str, usize) {
    let (body, spans_lines) = (&text[quote.len()..], quote.len() == 3 || quote == "`");
    let mut is_escaped = false;
    for (offset, c) in body.char_indices() {
        if !is_escaped && body[offset..].starts_with(quote) {
            return (&body[..offset], offset + 2 * quote.len());
        } else if !is_escaped && c == '\n' && !spans_lines {
            return (&body[..offset], offset + quote.len());
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    (body, text.len())
}

/// The tokens between the bracket that these start with and its partner.
pub fn enclosed<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let mut depth = 0;
    let end = tokens.iter().take(LONGEST).position(|token| {
        if token.kind == Kind::Mark {
            depth += i32::from("([{".contains(token.text)) - i32::from(")]}".contains(token.text));
        }
        depth <= 0
    });
    tokens
        .get(1..end.unwrap_or(tokens.len().min(LONGEST)))
        .unwrap_or_default()
}

/// The tokens after these words and marks, if they start with them.
pub fn after<'t, 'a>(tokens: &'t [Token<'a>], start: &[&str]) -> Option<&'t [Token<'a>]> {
    let (head, tail) = tokens.split_at_checked(start.len())?;
    head.iter()
        .zip(start)
        .all(|(token, text)| token.is(text))
        .then_some(tail)
}
