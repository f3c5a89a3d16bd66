//! Cutting a text into tokens, keeping paths, flags and addresses whole, also inside unspaced
//! Chinese.

use super::{Shape, Token};
use crate::format::Span;
use crate::language::fold::push_folded;
use crate::language::lexicon::{Concept, Lexicon};
use crate::language::phrases::{FileWord, Joint, Phrases};
use crate::language::words::{first_letter_length, is_mark, is_sign};

/// Longer runs of Chinese after a slash are prose, not a file's name.
const LONGEST_NATIVE_NAME: usize = 12;
const SHORTEST_WRAPPED_LINE: usize = 68;

/// The tokens, and the folded spellings that they point into.
pub fn scan(text: &str, lexicon: Lexicon<'_>) -> (Vec<Token>, String) {
    let mut scanner = Scanner {
        text,
        lexicon,
        tokens: Vec::with_capacity(text.len() / 3),
        folded: String::with_capacity(text.len()),
        code_end: 0,
    };
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        at = scanner.step(at, c);
    }
    (scanner.tokens, scanner.folded)
}

struct Scanner<'a> {
    text: &'a str,
    lexicon: Lexicon<'a>,
    tokens: Vec<Token>,
    folded: String,
    /// Where the backticks that the scanner is in end.
    code_end: usize,
}

impl Scanner<'_> {
    /// Takes what starts at `at`, and returns where the next thing does.
    fn step(&mut self, at: usize, c: char) -> usize {
        let next = at + c.len_utf8();
        if let Some(path) = self.enclosed_path(at, c) {
            self.push(path.clone(), Shape::Path);
            return if c == ' ' || c == '`' {
                self.open_code(at, path.end)
            } else {
                path.end
            };
        }
        match c {
            '`' => return self.open_code(at, next),
            _ if is_sign(c) => {
                let end = at + first_letter_length(&self.text[at..]);
                self.push(at..end, Shape::Sign);
                return end;
            }
            ',' | '，' | '、' | ':' | '：' | '(' | ')' | '（' | '）' | '—' | '–' | '→' | '|'
            | '•' => {
                self.push(at..next, Shape::Comma);
            }
            '[' if self.text[at..].starts_with("[ ] ") && at >= self.code_end => {
                self.push(at..at + "[ ]".len(), Shape::Comma);
                return at + "[ ]".len();
            }
            '\n' if self.is_wrapped(at) => {}
            '\n' | ';' | '；' | '。' | '!' | '！' | '?' | '？' | '…' => {
                self.push(at..next, Shape::Stop)
            }
            _ if is_chunk_part(c) => return self.chunk(at),
            _ => {}
        }
        next
    }

    /// Whether the line break at `at` only wraps a sentence.
    fn is_wrapped(&self, at: usize) -> bool {
        let before = &self.text[..at];
        let after = &self.text[at + 1..];
        let is_full = before
            .rsplit('\n')
            .next()
            .is_some_and(|line| line.len() >= SHORTEST_WRAPPED_LINE);
        let goes_on = after
            .trim_start_matches(' ')
            .starts_with(|c: char| c.is_lowercase() || c == '`');
        goes_on
            && (is_full || after.starts_with(' '))
            && at >= self.code_end
            && !after.trim_start().starts_with("```")
    }

    /// Notes where the code opened by any backticks at `at` ends, and returns the later of their
    /// end and `next`.
    fn open_code(&mut self, at: usize, next: usize) -> usize {
        let inside = self.text[at..].trim_start_matches('`');
        let start = self.text.len() - inside.len();
        if start > at && at >= self.code_end {
            let fence = &self.text[at..start];
            let reach = if fence.len() > 2 {
                inside
            } else {
                inside.lines().next().unwrap_or_default()
            };
            self.code_end = reach
                .find(fence)
                .map_or(0, |length| start + length + fence.len());
        }
        next.max(start)
    }

    /// A path with spaces or Chinese in it, whose ends only quotes or spaces can show.
    fn enclosed_path(&self, at: usize, open: char) -> Option<Span> {
        let close = match open {
            '"' | '\'' | '`' | ' ' => open,
            '“' => '”',
            '「' => '」',
            _ => return None,
        };
        let start = at + open.len_utf8();
        let inside = self.text[start..].split([close, '\n']).next()?;
        let (first, _) = inside.split_once('/').or_else(|| inside.rsplit_once('.'))?;
        let is_odd = if open == ' ' {
            (1..=4).contains(&first.chars().count())
                && first.chars().all(is_sign)
                && inside.contains('/')
        } else {
            inside.contains(|c| c == ' ' || is_sign(c))
                && self.text[start + inside.len()..].starts_with(close)
        };
        let is_name =
            |word: &str| !word.is_empty() && word.chars().all(|c| is_sign(c) || is_chunk_part(c));
        let mut words = inside.split(' ');
        let is_path = is_odd
            && at >= self.code_end
            && (inside.ends_with(['/', '*']) || self.has_extension(inside))
            && words
                .clone()
                .all(|word| is_name(word) && !word.starts_with(['-', '.']))
            && words.clone().count() <= 4
            && words.next().is_some_and(|word| {
                word == inside
                    || word.starts_with(char::is_uppercase)
                    || (word.contains('/') && !self.has_extension(word))
            });
        is_path.then_some(start..start + inside.len())
    }

    /// Takes a run of letters and symbols: words, a path, a flag or an address.
    fn chunk(&mut self, at: usize) -> usize {
        let end = at + self.chunk_length(&self.text[at..]);
        let raw = &self.text[at..end];
        let span = trimmed(raw);
        let chunk = &raw[span.clone()];
        let span = at + span.start..at + span.end;
        match self.shape(chunk) {
            Some(shape) => self.push(span.clone(), shape),
            None => self.words(span.clone()),
        }
        if self.text[span.end..end].contains('.') && !Joint::Abbreviation.matches(chunk) {
            self.push(span.end..end, Shape::Stop);
        } else if matches!(raw, "-" | "--" | "->" | "=>") || self.is_bullet_or_equals(at, raw) {
            self.push(at..end, Shape::Comma);
        }
        end
    }

    fn is_bullet_or_equals(&self, at: usize, chunk: &str) -> bool {
        let before = self.text[..at].trim_end_matches(' ');
        let starts_line = before.is_empty() || before.ends_with('\n');
        at >= self.code_end && (chunk == "=" || (chunk == "*" && starts_line))
    }

    fn chunk_length(&self, rest: &str) -> usize {
        let mut length = 0;
        let mut closer = None;
        while let Some(c) = rest[length..].chars().next() {
            let before = &rest[..length];
            let after = &rest[length + c.len_utf8()..];
            let belongs = match c {
                '(' if before.ends_with('/') && after.starts_with(char::is_alphabetic) => {
                    closer.replace(')').is_none()
                }
                '{' => closer.replace('}').is_none(),
                '[' if before.ends_with(['/', '.', '[']) => {
                    closer.replace(']').is_none_or(|outer| outer == ']')
                }
                ')' | '}' | ']' if closer == Some(c) => {
                    after.starts_with(c) || closer.take().is_some()
                }
                ',' => closer == Some('}'),
                '\'' | '’' => {
                    before.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic)
                }
                ':' | '?' => after.starts_with(|c| is_chunk_part(c) && c != '*'),
                _ if is_sign(c) && before.ends_with('/') => {
                    let name = self.native_name(&rest[length..]);
                    length += name;
                    if name > 0 {
                        continue;
                    }
                    false
                }
                _ => is_chunk_part(c),
            };
            if !belongs {
                break;
            }
            length += c.len_utf8();
        }
        length
    }

    /// The length of a Chinese file or folder name at the start of `rest`, or zero if that is
    /// prose.
    fn native_name(&self, rest: &str) -> usize {
        let length: usize = rest
            .chars()
            .take(LONGEST_NATIVE_NAME)
            .take_while(|&c| is_sign(c) || is_mark(c))
            .map(char::len_utf8)
            .sum();
        let (name, after) = rest.split_at(length);
        let is_prose = FileWord::AfterFolder.starts(name) || FileWord::Possessive.is_in(name);
        let goes_on = after.starts_with('/')
            || after
                .strip_prefix('.')
                .is_some_and(|end| end.starts_with(char::is_alphabetic));
        if goes_on && !is_prose { length } else { 0 }
    }

    /// What the chunk is as a whole, or `None` if it is ordinary words.
    fn shape(&self, chunk: &str) -> Option<Shape> {
        if !chunk.contains(['/', '\\', '.', '*', '_', '=', ':', '-', '$', '@', '+', '#']) {
            return None;
        }
        let has_letter = chunk.contains(char::is_alphabetic);
        if chunk.contains("://") {
            Some(Shape::Url)
        } else if chunk.starts_with('-') {
            chunk
                .trim_start_matches('-')
                .starts_with(char::is_alphanumeric)
                .then_some(Shape::Flag)
        } else if !has_letter {
            chunk.contains(char::is_numeric).then_some(Shape::Number)
        } else if chunk.contains(['/', '\\']) && !chunk.starts_with('@') {
            (!self.is_choice(chunk)).then_some(Shape::Path)
        } else if self.lexicon.word(chunk).has(Concept::Technology) {
            Some(Shape::Identifier)
        } else if chunk.starts_with('.') || chunk.contains('*') || self.has_extension(chunk) {
            Some(Shape::Path)
        } else {
            chunk
                .contains(['.', '_', '=', ':', '$', '@', '+', '#'])
                .then_some(Shape::Identifier)
        }
    }

    fn has_extension(&self, name: &str) -> bool {
        name.rfind('.')
            .is_some_and(|dot| self.lexicon.word(&name[dot..]).has(Concept::Extension))
    }

    /// Whether the slashes mean "or", as in `npm/yarn`, `read/write` and `CI/CD`.
    fn is_choice(&self, chunk: &str) -> bool {
        let mut words = chunk.split('/');
        let is_known = |word: &str| {
            word.starts_with(char::is_uppercase) || !self.lexicon.word(word).is_empty()
        };
        words
            .clone()
            .all(|word| !word.is_empty() && word.chars().all(char::is_alphabetic) && is_known(word))
            && words
                .next()
                .is_some_and(|first| !self.lexicon.word(first).has(Concept::Folder))
    }

    fn words(&mut self, span: Span) {
        let mut start = span.start;
        for piece in
            self.text[span].split_inclusive(|c: char| !is_in_word(c) && c != '\'' && c != '’')
        {
            let word = piece.trim_end_matches(|c| !is_in_word(c));
            if !word.is_empty() {
                let shape = if word.chars().all(char::is_numeric) {
                    Shape::Number
                } else {
                    Shape::Word
                };
                self.push(start..start + word.len(), shape);
            }
            start += piece.len();
        }
    }

    fn push(&mut self, span: Span, shape: Shape) {
        let start = self.folded.len();
        push_folded(&mut self.folded, &self.text[span.clone()]);
        let in_code = span.start < self.code_end;
        self.tokens.push(Token {
            span,
            folded: start..self.folded.len(),
            shape,
            in_code,
        });
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || is_mark(c)
}

fn is_chunk_part(c: char) -> bool {
    (is_in_word(c) && !is_sign(c)) || "/\\.*_-~$@=+#%&^{".contains(c)
}

/// The chunk without Markdown emphasis and the sentence's full stop.
fn trimmed(raw: &str) -> Span {
    let bold = raw
        .strip_prefix("**")
        .filter(|rest| !rest.starts_with('/') && (!rest.starts_with('.') || rest.contains("**")));
    let is_italic = |rest: &&str| {
        rest.trim_end_matches(['*', '_', '.'])
            .chars()
            .all(char::is_alphabetic)
    };
    let rest = bold
        .or_else(|| raw.strip_prefix('*').filter(is_italic))
        .unwrap_or(raw);
    let rest = if rest.starts_with("...") {
        rest.trim_start_matches('.')
    } else {
        rest
    };
    let start = raw.len() - rest.len();
    let rest = if rest.ends_with("/...") || rest.ends_with("=.") {
        rest
    } else {
        rest.trim_end_matches('.')
    };
    let rest = match rest.strip_suffix("**") {
        Some(inner) if start > 0 || !inner.ends_with('/') => inner.trim_end_matches('.'),
        _ if start > 0 => rest.trim_end_matches('*'),
        _ => rest,
    };
    start..start + rest.len()
}
