//! The lexer's tokens, reduced to the one small syntax that the reader follows in every language.

use crate::program::Language;
use crate::program::lexer::{self, Kind};
use crate::program::options::listed;
use crate::program::shell::unescape;

/// How deep strings are followed into the expressions of other strings.
const MAX_NESTING: usize = 4;

/// Words that change nothing about which file is meant.
const NOISE: &str = "my our local const let var await async new return yield";
const MEMBER_OPERATORS: &str = "-> :: ?.";
const OTHER_OPERATORS: &str = "== != <= >= => =~ += || && ...";

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// A string or a regular expression.
    Text(String),
    Name(String),
    /// One character of punctuation. A line break is `;`, any way to reach a member is `.`, and
    /// joining strings is `+`.
    Mark(char),
    /// An operator of several characters.
    Other,
}

pub fn of(source: &str, language: Language) -> Vec<Term> {
    let mut reducer = Reducer {
        language,
        terms: Vec::new(),
    };
    reducer.add(source, 0);
    reducer.terms
}

struct Reducer {
    language: Language,
    terms: Vec<Term>,
}

impl Reducer {
    fn add(&mut self, source: &str, nesting: usize) {
        let mut prefix = "";
        let mut operator_end = 0;
        for (index, token) in lexer::split(self.language, source).iter().enumerate() {
            if token.span.start < operator_end {
                continue;
            }
            if index > 0 && token.indent.is_some() && !token.is(".") {
                self.terms.push(Term::Mark(';'));
            }
            let rest = &source[token.span.start..];
            match token.kind {
                Kind::Comment => {}
                Kind::Prefix => prefix = token.text,
                Kind::Regex => self.terms.push(Term::Text(format!("/{}/", token.text))),
                Kind::Word => self.name(token.text),
                Kind::Mark => operator_end = token.span.start + self.operator(rest),
                Kind::String | Kind::Docstring => {
                    self.string(std::mem::take(&mut prefix), &rest[..1], token.text, nesting);
                }
            }
        }
    }

    fn name(&mut self, name: &str) {
        let is_member = self.terms.last() == Some(&Term::Mark('.'));
        if is_member || !listed(NOISE, name) {
            self.terms.push(Term::Name(name.to_owned()));
        }
    }

    /// Adds the operator that the text starts with, and returns its length.
    fn operator(&mut self, text: &str) -> usize {
        for (list, term) in [
            (MEMBER_OPERATORS, Term::Mark('.')),
            (OTHER_OPERATORS, Term::Other),
        ] {
            if let Some(operator) = list.split(' ').find(|it| text.starts_with(it)) {
                self.terms.push(term);
                return operator.len();
            }
        }
        let joins_with_dot = matches!(self.language, Language::Perl | Language::Php);
        match text.chars().next() {
            None | Some('$' | '@' | '\\') => {}
            Some('.') if joins_with_dot => self.terms.push(Term::Mark('+')),
            Some(mark) => self.terms.push(Term::Mark(mark)),
        }
        1
    }

    /// A string with expressions in it becomes `( "a" + ( b ) + "c" )`, and a command in backticks
    /// a call of `system`.
    fn string(&mut self, prefix: &str, quote: &str, mut text: &str, nesting: usize) {
        let opener = match (self.language, quote) {
            (Language::Python, _) if prefix.contains(['f', 'F']) => "{",
            (Language::JavaScript, "`") => "${",
            (Language::Ruby, "\"" | "`") => "#{",
            (Language::Perl | Language::Php, "\"" | "`") => "$",
            _ => return self.terms.push(Term::Text(unescape(text))),
        };
        if quote == "`" && self.language != Language::JavaScript {
            self.terms.push(Term::Name("system".into()));
        }
        self.terms.push(Term::Mark('('));
        while nesting < MAX_NESTING
            && let Some((before, after)) = text.split_once(opener)
        {
            let inner;
            (inner, text) = if opener == "$" {
                let end = after.find(|c: char| !c.is_alphanumeric() && c != '_');
                after.split_at(end.unwrap_or(after.len()))
            } else {
                after.split_once('}').unwrap_or((after, ""))
            };
            self.terms.push(Term::Text(unescape(before)));
            self.terms.extend([Term::Mark('+'), Term::Mark('(')]);
            self.add(inner, nesting + 1);
            self.terms.extend([Term::Mark(')'), Term::Mark('+')]);
        }
        self.terms
            .extend([Term::Text(unescape(text)), Term::Mark(')')]);
    }
}
