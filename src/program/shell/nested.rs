//! Hiding what is nested in a script, so that the parser is given one level at a time.
//!
//! Each hidden character is swapped for a private-use one, which is an ordinary letter to the
//! parser, and swapped back in the words that it returns. Every `$` and backtick is hidden wherever
//! it stands, so the parser finds no substitution even where this scan misreads a text.

use std::ops::Range;

use super::{MAX_DEPTH, ParseError};

type Result<T> = std::result::Result<T, ParseError>;

/// The stand-ins for ASCII start here.
const STAND_INS: u32 = 0xF_0000;
/// The words after which a command starts.
pub(super) const LEADING_WORDS: [&str; 9] = [
    "if", "then", "elif", "else", "while", "until", "do", "{", "!",
];
const WORD_ENDS: &[u8] = b" \t\n;&|()<>";

/// The source with its substitutions, quoted text, comments and here-documents hidden.
pub fn hide(source: &str) -> Result<String> {
    let mut scan = Scan::new(source);
    scan.commands(false)?;
    let mut ranges = scan.hidden.iter().peekable();
    let mut flat = String::with_capacity(source.len());
    for (offset, c) in source.char_indices() {
        while ranges.next_if(|range| range.end <= offset).is_some() {}
        let is_hidden = ranges.peek().is_some_and(|range| range.start <= offset)
            || matches!(c, '$' | '`')
            || (matches!(c, '<' | '>') && source[offset + 1..].starts_with('('));
        let stand_in = char::from_u32(STAND_INS + u32::from(c));
        flat.push(match stand_in {
            Some(stand_in) if is_hidden && c.is_ascii() => stand_in,
            _ if original(c) != c => char::REPLACEMENT_CHARACTER,
            _ => c,
        });
    }
    Ok(flat)
}

pub fn reveal(flat: &str) -> String {
    flat.chars().map(original).collect()
}

fn original(c: char) -> char {
    match u32::from(c).checked_sub(STAND_INS).map(u8::try_from) {
        Some(Ok(byte)) if byte.is_ascii() => char::from(byte),
        _ => c,
    }
}

/// The offset of the `)` that closes a substitution, given the text after its `(`.
pub fn closing_parenthesis(text: &str) -> Option<usize> {
    let mut scan = Scan::new(text);
    match scan.commands(true) {
        Ok(()) => Some(scan.at - 1),
        Err(_) => text.rfind(')'),
    }
}

/// What a `)` may belong to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    Parenthesis,
    /// Inside `((`, where `<<` is a shift.
    Arithmetic,
    Case,
}

struct HereDocument {
    delimiter: String,
    strips_tabs: bool,
}

struct Scan<'a> {
    source: &'a str,
    at: usize,
    depth: usize,
    /// In order. Only those of the outermost level are kept.
    hidden: Vec<Range<usize>>,
}

impl<'a> Scan<'a> {
    fn new(source: &'a str) -> Self {
        Self {
            source,
            at: 0,
            depth: 0,
            hidden: Vec::new(),
        }
    }

    fn rest(&self) -> &'a [u8] {
        self.source.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn eat(&mut self, prefix: &str) -> bool {
        let is_there = self.rest().starts_with(prefix.as_bytes());
        if is_there {
            self.at += prefix.len();
        }
        is_there
    }

    fn take_until(&mut self, ends: &[u8]) -> &'a str {
        let start = self.at;
        self.at += self
            .rest()
            .iter()
            .take_while(|it| !ends.contains(it))
            .count();
        self.source.get(start..self.at).unwrap_or_default()
    }

    fn hide(&mut self, range: Range<usize>) {
        if self.depth == 0 {
            self.hidden.push(range);
        }
    }

    fn unterminated(&self, what: &str, start: usize) -> ParseError {
        let before = self.source.bytes().take(start);
        ParseError::Syntax {
            line: 1 + before.filter(|byte| *byte == b'\n').count(),
            problem: format!("unterminated {what}"),
        }
    }

    /// Reads to the end, or past the `)` that closes the substitution which it is in.
    fn commands(&mut self, is_substitution: bool) -> Result<()> {
        let start = self.at;
        let mut open = Vec::new();
        let mut documents = Vec::new();
        let mut starts_command = true;
        while let Some(&byte) = self.rest().first() {
            let before = self.source.as_bytes()[..self.at].last().copied();
            let is_arithmetic = open.last() == Some(&Open::Arithmetic);
            match byte {
                b' ' | b'\t' => self.at += 1,
                b'\\' if self.eat("\\\n") => {}
                b'#' if !is_arithmetic && !matches!(before, Some(b'(' | b'|')) => {
                    let text_start = self.at + 1;
                    self.take_until(b"\n");
                    self.hide(text_start..self.at);
                }
                b'<' if self.eat("<<<") => {}
                b'<' if !is_arithmetic && self.eat("<<") => documents.push(self.delimiter()),
                b'<' | b'>' if self.rest().get(1) != Some(&b'(') => self.at += 1,
                b'\n' | b';' | b'&' | b'|' | b'(' | b')' => {
                    let is_doubled = before == Some(b'(') || (is_substitution && self.at == start);
                    self.at += 1;
                    starts_command = true;
                    match (byte, open.last()) {
                        (b'\n', _) => {
                            for document in documents.drain(..) {
                                self.body(&document, is_substitution);
                            }
                        }
                        (b'(', _) if is_doubled || is_arithmetic => open.push(Open::Arithmetic),
                        (b'(', _) => open.push(Open::Parenthesis),
                        (b')', None) if is_substitution => return Ok(()),
                        (b')', Some(Open::Parenthesis | Open::Arithmetic)) => {
                            open.pop();
                        }
                        _ => {}
                    }
                }
                _ => {
                    let word = self.word()?;
                    if starts_command && word == "case" && !is_arithmetic {
                        open.push(Open::Case);
                    } else if starts_command && word == "esac" {
                        open.pop_if(|last| *last == Open::Case);
                    }
                    starts_command &= LEADING_WORDS.contains(&word);
                }
            }
        }
        if is_substitution {
            return Err(self.unterminated("substitution", start));
        }
        Ok(())
    }

    fn word(&mut self) -> Result<&'a str> {
        let start = self.at;
        loop {
            match self.rest() {
                [b'<' | b'>', b'(', ..] => self.nested(2, |scan| scan.commands(true))?,
                [byte, ..] if !WORD_ENDS.contains(byte) => self.piece(false)?,
                _ => return Ok(self.source.get(start..self.at).unwrap_or_default()),
            }
        }
    }

    /// Passes one character, escape, quotation or expansion.
    fn piece(&mut self, is_in_double_quotes: bool) -> Result<()> {
        match self.rest() {
            [b'\\', _, ..] | [b'$', b'$', ..] => self.at += 2,
            [b'$', b'(', ..] => self.nested(2, |scan| scan.commands(true))?,
            [b'$', b'{', ..] => self.nested(2, |scan| scan.pieces(b'}', "parameter expansion"))?,
            [b'`', ..] => self.nested(1, |scan| scan.escaped(b'`', "backtick"))?,
            _ if is_in_double_quotes => self.at += 1,
            [b'"', ..] => self.nested(1, |scan| scan.pieces(b'"', "double quote"))?,
            [b'$', b'\'', ..] => self.nested(2, |scan| scan.escaped(b'\'', "ANSI-C quote"))?,
            [b'\'', ..] => self.nested(1, Self::single_quoted)?,
            _ => self.at += 1,
        }
        Ok(())
    }

    /// Passes an opener of this length and what `rest` reads, and hides them.
    fn nested(&mut self, opener: usize, rest: fn(&mut Self) -> Result<()>) -> Result<()> {
        if self.depth >= MAX_DEPTH {
            return Err(ParseError::TooDeep);
        }
        let start = self.at;
        self.at += opener;
        self.depth += 1;
        rest(self)?;
        self.depth -= 1;
        self.hide(start..self.at);
        Ok(())
    }

    fn pieces(&mut self, closer: u8, what: &str) -> Result<()> {
        let start = self.at;
        while let Some(&byte) = self.rest().first() {
            if byte == closer {
                self.at += 1;
                return Ok(());
            }
            self.piece(closer == b'"')?;
        }
        Err(self.unterminated(what, start))
    }

    /// Passes text in which only a backslash is special.
    fn escaped(&mut self, closer: u8, what: &str) -> Result<()> {
        let start = self.at;
        while let Some(&byte) = self.rest().first() {
            self.at += if byte == b'\\' { 2 } else { 1 };
            if byte == closer {
                return Ok(());
            }
        }
        Err(self.unterminated(what, start))
    }

    fn single_quoted(&mut self) -> Result<()> {
        let start = self.at;
        self.take_until(b"'");
        if !self.eat("'") {
            return Err(self.unterminated("single quote", start));
        }
        Ok(())
    }

    /// Reads what follows `<<`, which the parser has to see as it is.
    fn delimiter(&mut self) -> HereDocument {
        let strips_tabs = self.eat("-");
        while self.eat(" ") || self.eat("\t") {}
        let mut delimiter = String::new();
        loop {
            match self.rest().first() {
                Some(&quote @ (b'\'' | b'"')) => {
                    self.at += 1;
                    delimiter += self.take_until(&[quote]);
                    self.at += self.rest().len().min(1);
                }
                Some(b'\\') => self.at += 1,
                Some(byte) if !WORD_ENDS.contains(byte) => {
                    delimiter += self.take_until(b" \t\n;&|()<>'\"\\");
                }
                _ => {
                    return HereDocument {
                        delimiter,
                        strips_tabs,
                    };
                }
            }
        }
    }

    /// Hides each line, less the tabs and the backslashes at its ends that the parser acts on.
    fn body(&mut self, document: &HereDocument, is_substitution: bool) {
        while !self.rest().is_empty() {
            while document.strips_tabs && self.eat("\t") {}
            let start = self.at;
            let line = self.take_until(b"\n");
            let tail = line.strip_prefix(&document.delimiter);
            if is_substitution && tail.is_some_and(|tail| tail.trim_start().starts_with(')')) {
                self.at = start + document.delimiter.len();
                return;
            }
            self.eat("\n");
            if tail.is_some_and(|tail| tail.trim_end().is_empty()) {
                return;
            }
            self.hide(start..start + line.trim_end_matches('\\').len());
        }
    }
}
