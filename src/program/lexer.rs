//! Splitting a script into words, strings and marks: enough to follow its calls, and no more.
//!
//! It takes any text in any [`Language`] but the shells, and never fails.

use super::Language;
use crate::format::Span;

/// Longest first. Only Python has the first two.
const QUOTES: [&str; 5] = ["\"\"\"", "'''", "\"", "'", "`"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a number.
    Word,
    /// One character of punctuation.
    Mark,
    String,
    /// The `f` of `f"…"`.
    Prefix,
    /// A triple-quoted string that starts a line and is no argument.
    Docstring,
    Regex,
    Comment,
}

#[derive(Clone, Copy, Debug)]
struct Lexeme<'a> {
    kind: Kind,
    text: &'a str,
    length: usize,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// A string's or regular expression's is without its quotes, and still has its escapes.
    pub text: &'a str,
    pub span: Span,
    /// For the first token of a line, how far it is indented.
    pub indent: Option<usize>,
}

impl Token<'_> {
    /// Whether it is this word or mark.
    pub fn is(&self, text: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Mark) && self.text == text
    }

    /// Whether it is a word, mark or string, from which calls are made up.
    pub fn is_code(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Mark | Kind::String)
    }
}

pub fn split(language: Language, source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut previous = None;
    let mut end = 0;
    while let Some(gap) = source[end..].find(|c: char| !c.is_whitespace()) {
        let start = end + gap;
        let indent = match source[end..start].rfind('\n') {
            Some(newline) => Some(gap - newline - 1),
            None => (end == 0).then_some(gap),
        };
        let lexer = Lexer {
            language,
            rest: &source[start..],
            previous: previous.as_ref(),
            starts_line: indent.is_some(),
        };
        let Lexeme { kind, text, length } = lexer.lexeme();
        end = start + length;
        let token = Token {
            kind,
            text,
            span: start..end,
            indent,
        };
        if token.is_code() || kind == Kind::Regex {
            previous = Some(token.clone());
        }
        tokens.push(token);
    }
    tokens
}

/// What decides the next token.
struct Lexer<'a, 'p> {
    language: Language,
    rest: &'a str,
    previous: Option<&'p Token<'a>>,
    starts_line: bool,
}

impl<'a> Lexer<'a, '_> {
    fn lexeme(&self) -> Lexeme<'a> {
        self.comment()
            .or_else(|| self.string())
            .or_else(|| self.regex())
            .or_else(|| self.word())
            .unwrap_or_else(|| self.take(Kind::Mark, self.rest.ceil_char_boundary(1)))
    }

    fn take(&self, kind: Kind, length: usize) -> Lexeme<'a> {
        Lexeme {
            kind,
            text: &self.rest[..length],
            length,
        }
    }

    fn follows(&self, words: &[&str]) -> bool {
        self.previous
            .is_some_and(|token| words.iter().any(|word| token.is(word)))
    }

    fn comment(&self) -> Option<Lexeme<'a>> {
        let rest = self.rest;
        let has_slashes = matches!(self.language, Language::JavaScript | Language::Php);
        let hash = if self.language == Language::JavaScript {
            "#!"
        } else {
            "#"
        };
        let length = if rest.starts_with(hash) || (has_slashes && rest.starts_with("//")) {
            rest.find('\n')
        } else if has_slashes && rest.starts_with("/*") {
            rest.find("*/").map(|end| end + 2)
        } else {
            return None;
        };
        Some(self.take(Kind::Comment, length.unwrap_or(rest.len())))
    }

    fn string(&self) -> Option<Lexeme<'a>> {
        let quotes = if self.language == Language::Python {
            &QUOTES[..]
        } else {
            &QUOTES[2..]
        };
        let quote = quotes.iter().find(|quote| self.rest.starts_with(*quote))?;
        let is_docstring = quote.len() == 3 && self.starts_line && !self.follows(&["(", ","]);
        let kind = if is_docstring {
            Kind::Docstring
        } else {
            Kind::String
        };
        Some(self.quoted(kind, quote))
    }

    /// A `/` starts one where a value is expected, and divides elsewhere.
    fn regex(&self) -> Option<Lexeme<'a>> {
        if self.language == Language::Python || !self.rest.starts_with('/') {
            return None;
        }
        let follows_operator = self.previous.is_none_or(|token| token.kind == Kind::Mark)
            && !self.follows(&[")", "]", "}", "$"]);
        // In awk and its heirs a statement may start with one.
        let starts_statement =
            self.language != Language::JavaScript && (self.starts_line || self.follows(&["}"]));
        let expects_value = follows_operator || starts_statement || self.follows(&["return"]);
        expects_value.then(|| self.quoted(Kind::Regex, "/"))
    }

    fn word(&self) -> Option<Lexeme<'a>> {
        let has_dollars = self.language == Language::JavaScript;
        let is_letter = |c: char| c.is_alphanumeric() || c == '_' || (has_dollars && c == '$');
        let after = self.rest.trim_start_matches(is_letter);
        let word = &self.rest[..self.rest.len() - after.len()];
        let is_prefix = self.language == Language::Python
            && word.len() <= 2
            && word
                .chars()
                .all(|c| "bfrtu".contains(c.to_ascii_lowercase()))
            && after.starts_with(['"', '\'']);
        let kind = if is_prefix { Kind::Prefix } else { Kind::Word };
        (!word.is_empty()).then(|| self.take(kind, word.len()))
    }

    /// A short string ends with its line at the latest, so a misread quote costs only that line.
    fn quoted(&self, kind: Kind, quote: &str) -> Lexeme<'a> {
        let body = &self.rest[quote.len()..];
        let spans_lines = quote.len() == 3 || quote == "`";
        let ending_at = |end: usize, closer: &str| Lexeme {
            kind,
            text: &body[..end],
            length: quote.len() + end + closer.len(),
        };
        let mut chars = body.char_indices();
        while let Some((offset, c)) = chars.next() {
            if c == '\\' {
                chars.next();
            } else if body[offset..].starts_with(quote) {
                return ending_at(offset, quote);
            } else if c == '\n' && !spans_lines {
                return ending_at(offset, "");
            }
        }
        ending_at(body.len(), "")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Kind::{Comment, Docstring, Mark, Prefix, Regex, String, Word};
    use super::Language::{Awk, JavaScript, Perl, Php, Python, Ruby};
    use super::split;

    #[test]
    fn each_language_has_its_own_comments_and_literals() {
        for (language, source, expected) in [
            (
                Python,
                "'''a'''\nf'b\\'' // 2 # c",
                &[Docstring, Prefix, String, Mark, Mark, Word, Comment][..],
            ),
            (
                JavaScript,
                "$a / 2 + /'/ // b",
                &[Word, Mark, Word, Mark, Regex, Comment],
            ),
            (Perl, "$/; 'a\nb", &[Mark, Mark, Mark, String, Word]),
            (Awk, "{} /#/", &[Mark, Mark, Regex]),
            (Php, "/* a\n*/ # b", &[Comment, Comment]),
        ] {
            let kinds: Vec<_> = split(language, source).iter().map(|it| it.kind).collect();
            assert_eq!(kinds, expected, "{source}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn only_spaces_lie_between_tokens(source in r#"[fa1$/*#!'"`\\畫(){} \n]{0,30}"#) {
            for language in [Python, JavaScript, Perl, Ruby, Php, Awk] {
                let mut end = 0;
                for token in split(language, &source) {
                    prop_assert!(source[end..token.span.start].trim().is_empty());
                    end = token.span.end;
                }
                prop_assert!(source[end..].trim().is_empty());
            }
        }
    }
}
