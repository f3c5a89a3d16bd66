//! Cutting a program into tokens, well enough to find its calls and strings in any of the languages.

use super::Language;
use crate::program::shell::unescape;
use crate::runtime::guard::options::listed;

const MAX_NESTING: usize = 4;

/// Words that change nothing about which file is meant.
const NOISE: &str = "my our local const let var await async new return yield";

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A string or a regular expression.
    Text(String),
    Name(String),
    /// One character of punctuation. A line break is `;`, `->` and `::` are `.`, and joining strings is `+`.
    Mark(char),
    /// An operator of several characters.
    Other,
}

pub fn tokens(source: &str, language: Language) -> Vec<Token> {
    let mut tokens = Vec::new();
    Lexer {
        rest: source,
        language,
        tokens: &mut tokens,
        nesting: 0,
    }
    .run();
    tokens
}

struct Lexer<'a, 't> {
    rest: &'a str,
    language: Language,
    tokens: &'t mut Vec<Token>,
    nesting: usize,
}

impl<'a> Lexer<'a, '_> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest
            .strip_prefix(prefix)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self
            .rest
            .split_at(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()));
        taken
    }

    /// The text before an unescaped `closer`, which is dropped. Misread quotes cost only the rest of their line.
    fn take_to(&mut self, closer: &str, is_multiline: bool) -> &'a str {
        let (text, mut escaped) = (self.rest, false);
        let end = text.char_indices().find(|(offset, c)| {
            let ends =
                !escaped && (text[*offset..].starts_with(closer) || (*c == '\n' && !is_multiline));
            escaped = *c == '\\' && !escaped;
            ends
        });
        let taken;
        (taken, self.rest) = text.split_at(end.map_or(text.len(), |(offset, _)| offset));
        self.eat(closer);
        taken
    }

    fn run(mut self) {
        let has_sigils = matches!(self.language, Language::Perl | Language::Php);
        let has_slash_comments = matches!(self.language, Language::JavaScript | Language::Php);
        while let Some(c) = self.rest.chars().next() {
            let token = if (c == '#' && self.language != Language::JavaScript)
                || (has_slash_comments && self.eat("//"))
            {
                self.take_while(|c| c != '\n');
                continue;
            } else if has_slash_comments && self.eat("/*") {
                self.take_to("*/", true);
                continue;
            } else if matches!(c, '\'' | '"' | '`') {
                self.string("");
                continue;
            } else if c.is_alphanumeric() || c == '_' {
                let name = self.take_while(|c| c.is_alphanumeric() || c == '_');
                if self.language == Language::Python
                    && listed("f r b rb br rf fr", name)
                    && self.rest.starts_with(['\'', '"'])
                {
                    self.string(name);
                    continue;
                } else if listed(NOISE, name) && self.tokens.last() != Some(&Token::Mark('.')) {
                    continue;
                }
                Token::Name(name.to_owned())
            } else if self.eat("->") || self.eat("::") || self.eat("?.") {
                Token::Mark('.')
            } else if ["==", "!=", "<=", ">=", "=>", "=~", "+=", "||", "&&", "..."]
                .iter()
                .any(|operator| self.eat(operator))
            {
                Token::Other
            } else {
                self.rest = &self.rest[c.len_utf8()..];
                let follows_value = matches!(
                    self.tokens.last(),
                    Some(Token::Text(_) | Token::Name(_) | Token::Mark(')' | ']'))
                );
                match c {
                    '\n' if !self.rest.trim_start_matches([' ', '\t']).starts_with('.') => {
                        Token::Mark(';')
                    }
                    '/' if !follows_value && self.language != Language::Python => {
                        Token::Text(format!("/{}/", self.take_to("/", false)))
                    }
                    '.' if has_sigils => Token::Mark('+'),
                    _ if c.is_whitespace() || matches!(c, '$' | '@' | '\\') => continue,
                    _ => Token::Mark(c),
                }
            };
            self.tokens.push(token);
        }
    }

    /// A string with expressions in it becomes `( "a" + ( b ) + "c" )`, and a command in backticks a call of `system`.
    fn string(&mut self, prefix: &str) {
        let is_triple = |quote: &&str| quote.len() == 1 || self.language == Language::Python;
        let Some(quote) = ["\"\"\"", "'''", "\"", "'", "`"]
            .into_iter()
            .filter(is_triple)
            .find(|quote| self.rest.starts_with(quote))
        else {
            return;
        };
        self.eat(quote);
        let mut text = self.take_to(quote, quote.len() == 3 || quote == "`");
        let opener = match (self.language, quote) {
            (Language::Python, _) if prefix.contains('f') => "{",
            (Language::JavaScript, "`") => "${",
            (Language::Ruby, "\"" | "`") => "#{",
            (Language::Perl | Language::Php, "\"" | "`") => "$",
            _ => return self.tokens.push(Token::Text(unescape(text))),
        };
        self.tokens.extend(
            (quote == "`" && self.language != Language::JavaScript)
                .then(|| Token::Name("system".into())),
        );
        self.tokens.push(Token::Mark('('));
        while let Some((before, after)) = text
            .split_once(opener)
            .filter(|_| self.nesting < MAX_NESTING)
        {
            let inner;
            (inner, text) = match opener {
                "$" => after.split_at(
                    after
                        .find(|c: char| !c.is_alphanumeric() && c != '_')
                        .unwrap_or(after.len()),
                ),
                _ => after.split_once('}').unwrap_or((after, "")),
            };
            self.tokens.extend([
                Token::Text(unescape(before)),
                Token::Mark('+'),
                Token::Mark('('),
            ]);
            Lexer {
                rest: inner,
                language: self.language,
                tokens: self.tokens,
                nesting: self.nesting + 1,
            }
            .run();
            self.tokens.extend([Token::Mark(')'), Token::Mark('+')]);
        }
        self.tokens
            .extend([Token::Text(unescape(text)), Token::Mark(')')]);
    }
}
