//! Splitting one word into its quoted text, bare text and expansions.

use super::syntax::{Command, Part, Word};
use super::{MAX_DEPTH, ParseError, lower, nested};

type Result<T> = std::result::Result<T, ParseError>;

/// What may follow the name in `${…}`, longest first.
const OPERATORS: &[&str] = &[
    ":-", ":=", ":?", ":+", "##", "%%", "//", "^^", ",,", "-", "=", "?", "+", "#", "%", "/", "^",
    ",", ":", "@",
];

pub fn split(source: &str, depth: usize) -> Result<Word> {
    scan(source, depth, false)
}

/// The body of a here-document, in which expansions are live and quotes are not.
pub fn document(source: &str, depth: usize) -> Result<Word> {
    scan(source, depth, true)
}

fn scan(source: &str, depth: usize, is_document: bool) -> Result<Word> {
    let mut scanner = Scanner {
        rest: source,
        depth,
        is_document,
    };
    Ok(Word {
        source: source.to_owned(),
        parts: scanner.parts(is_document, None)?,
    })
}

pub fn verbatim(source: &str) -> Word {
    Word {
        source: source.to_owned(),
        parts: vec![Part::Quoted(source.to_owned())],
    }
}

/// Resolves backslash escapes as `$'…'`, `printf` and most languages' strings do.
pub fn unescape(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        if c != '\\' {
            plain.push(c);
            continue;
        }
        match chars.next() {
            Some('n') => plain.push('\n'),
            Some('t') => plain.push('\t'),
            Some('r') => plain.push('\r'),
            Some('0') => plain.push('\0'),
            Some(c @ ('\\' | '\'' | '"' | '`')) => plain.push(c),
            other => {
                plain.push('\\');
                plain.extend(other);
            }
        }
    }
    plain
}

struct Scanner<'a> {
    rest: &'a str,
    depth: usize,
    is_document: bool,
}

impl<'a> Scanner<'a> {
    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else {
            return false;
        };
        self.rest = rest;
        true
    }

    /// The text before `end`, which is a character boundary. The character there is dropped.
    fn take(&mut self, end: Option<usize>) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.next();
        taken
    }

    fn take_to_unescaped(&mut self, closer: char) -> &'a str {
        let mut escaped = false;
        self.take(self.rest.find(|c| {
            let found = c == closer && !escaped;
            escaped = c == '\\' && !escaped;
            found
        }))
    }

    fn parts(&mut self, quoted: bool, closer: Option<char>) -> Result<Vec<Part>> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(ParseError::TooDeep);
        }
        let mut parts = Vec::new();
        while let Some(c) = self.next().filter(|c| Some(*c) != closer) {
            match c {
                '\\' => match self.next() {
                    Some('\n') => {}
                    Some(c) if !quoted || "$`\\".contains(c) || Some(c) == closer => {
                        push(&mut parts, c, true)
                    }
                    other => {
                        push(&mut parts, '\\', true);
                        if let Some(c) = other {
                            push(&mut parts, c, true);
                        }
                    }
                },
                '\'' if !quoted => {
                    parts.push(Part::Quoted(self.take(self.rest.find('\'')).to_owned()))
                }
                '"' if !quoted || closer == Some('}') => match self.parts(true, Some('"'))? {
                    inner if inner.is_empty() => parts.push(Part::Quoted(String::new())),
                    inner => parts.extend(inner),
                },
                '`' => {
                    let inner = self
                        .take_to_unescaped('`')
                        .replace("\\`", "`")
                        .replace("\\$", "$");
                    let source = format!("`{}`", inner.replace('`', "\\`"));
                    parts.push(Part::Substitution {
                        source,
                        script: self.lenient_script(&inner)?,
                        quoted,
                    });
                }
                '$' => match self.dollar(quoted)? {
                    Some(part) => parts.push(part),
                    None if !quoted && self.rest.starts_with('"') => {}
                    None => push(&mut parts, '$', quoted),
                },
                '<' | '>' if !quoted && self.eat("(") => {
                    let inner = self.take(nested::closing_parenthesis(self.rest));
                    parts.push(Part::Process {
                        source: format!("{c}({inner})"),
                        script: self.substitution(inner)?,
                    });
                }
                '(' if !quoted
                    && matches!(&parts[..], [Part::Bare(name)] if name.ends_with('=')) =>
                {
                    parts.push(self.array()?);
                }
                c => push(&mut parts, c, quoted),
            }
        }
        self.depth -= 1;
        Ok(parts)
    }

    fn substitution(&self, source: &str) -> Result<super::Script> {
        if self.is_document {
            self.lenient_script(source)
        } else {
            lower::script(source, self.depth)
        }
    }

    /// Bash reports a fault in backticks or a here-document only as it runs, and then goes on with
    /// the command around it.
    fn lenient_script(&self, source: &str) -> Result<super::Script> {
        match lower::script(source, self.depth) {
            Err(ParseError::Syntax { .. }) => Ok(super::Script::default()),
            result => result,
        }
    }

    fn array(&mut self) -> Result<Part> {
        let elements = self.take(self.rest.rfind(')'));
        let script = self.lenient_script(&format!(": {elements}"))?;
        let words = match script
            .steps
            .into_iter()
            .flat_map(|step| step.pipeline)
            .next()
        {
            Some(Command::Simple(simple)) => simple.words.into_iter().skip(1).collect(),
            _ => Vec::new(),
        };
        Ok(Part::Array(words))
    }

    /// The expansion that a `$` starts, if it starts one.
    fn dollar(&mut self, quoted: bool) -> Result<Option<Part>> {
        if !quoted && self.eat("'") {
            return Ok(Some(Part::Quoted(unescape(self.take_to_unescaped('\'')))));
        }
        if let Some(end) = arithmetic_end(self.rest) {
            let inner = self.take(Some(end));
            let inner = inner.get(2..inner.len() - 1).unwrap_or_default();
            return Ok(Some(Part::Arithmetic(document(inner, self.depth)?.parts)));
        }
        if self.eat("(") {
            let inner = self.take(nested::closing_parenthesis(self.rest));
            let script = self.substitution(inner)?;
            return Ok(Some(Part::Substitution {
                source: format!("$({inner})"),
                script,
                quoted,
            }));
        }
        let braced = self.eat("{");
        let name = self.name(braced).to_owned();
        if !braced {
            let plain = |name| Part::Parameter {
                name,
                index: None,
                operator: "",
                operand: Vec::new(),
                quoted,
            };
            return Ok((!name.is_empty()).then(|| plain(name)));
        }
        let index = self
            .eat("[")
            .then(|| self.take(self.rest.find(']')).to_owned());
        let operator = OPERATORS
            .iter()
            .copied()
            .find(|operator| self.eat(operator))
            .unwrap_or_default();
        Ok(Some(Part::Parameter {
            name,
            index,
            operator,
            operand: self.parts(quoted, Some('}'))?,
            quoted,
        }))
    }

    /// A parameter's name. In braces it keeps the `#` of a length and the `!` of an indirection.
    fn name(&mut self, braced: bool) -> &'a str {
        let bytes = self.rest.as_bytes();
        let run = |from: usize| {
            from + bytes[from..]
                .iter()
                .take_while(|b| b.is_ascii_alphanumeric() || **b == b'_')
                .count()
        };
        let length = match bytes.first() {
            Some(b'#' | b'!') if braced => run(1),
            Some(b'0'..=b'9') if !braced => 1,
            Some(b'@' | b'*' | b'#' | b'?' | b'-' | b'$' | b'!') => 1,
            _ => run(0),
        };
        let name;
        (name, self.rest) = self.rest.split_at(length);
        name
    }
}

/// The offset of the last `)` of the `((…))` that `text` starts with. `((a) | b)` is a subshell
/// instead.
fn arithmetic_end(text: &str) -> Option<usize> {
    let mut open = 1;
    let inner_end = text.strip_prefix("((")?.bytes().position(|byte| {
        open += i32::from(byte == b'(') - i32::from(byte == b')');
        open == 0
    })?;
    Some(inner_end + 3).filter(|end| text.as_bytes().get(*end) == Some(&b')'))
}

fn push(parts: &mut Vec<Part>, c: char, quoted: bool) {
    match (parts.last_mut(), quoted) {
        (Some(Part::Quoted(text)), true) | (Some(Part::Bare(text)), false) => text.push(c),
        (_, true) => parts.push(Part::Quoted(c.into())),
        (_, false) => parts.push(Part::Bare(c.into())),
    }
}
