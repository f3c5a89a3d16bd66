//! A text as markers, verbs and objects.

mod command;
mod context;

use crate::brief::guards::Project;
use crate::brief::guards::chunks::{self, Chunk, Pause, Shape};
use crate::brief::guards::object::{Object, concepts, is_program, is_subcommand};
use crate::format::Span;
use crate::language::lexicon::Concept;
use crate::language::phrases::guard::{Marker, Noun, Term, Verb};
use crate::language::words::is_sign;
use crate::program::options::listed;
use crate::program::spellings::SQL_VERBS;
use context::by_company;
use context::by_neighbours;

#[derive(Clone, Debug)]
pub struct Token {
    pub span: Span,
    pub item: Item,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Marker(Marker),
    Verb(Verb),
    Object(Object),
    Pause(Pause),
    /// A word of no list.
    Word(String),
}

const REDIS_WIPES: &str = "flushall flushdb";
/// Subcommands that no other program has.
const GIT_S_OWN: &str = "filter-branch filter-repo";
const SQL_OBJECTS: &str = "TABLE DATABASE SCHEMA INDEX COLUMN FROM INTO";

impl Token {
    pub fn is(&self, marker: Marker) -> bool {
        self.item == Item::Marker(marker)
    }

    pub fn is_any(&self, markers: &[Marker]) -> bool {
        matches!(self.item, Item::Marker(marker) if markers.contains(&marker))
    }

    pub fn object(&self) -> Option<&Object> {
        match &self.item {
            Item::Object(object) => Some(object),
            _ => None,
        }
    }

    pub fn verb(&self) -> Option<Verb> {
        match self.item {
            Item::Verb(verb) => Some(verb),
            _ => None,
        }
    }
}

pub fn of(text: &str, project: &Project<'_>) -> Vec<Token> {
    let mut reader = Reader {
        text,
        project,
        chunks: split_alternatives(text, chunks::of(text), project),
        next: 0,
        tokens: Vec::new(),
    };
    while let Some(chunk) = reader.chunks.get(reader.next).cloned() {
        reader.read(&chunk);
    }
    let mut tokens = reader.tokens;
    for at in 0..tokens.len() {
        if let Some(item) = by_neighbours(text, &tokens, at, project) {
            tokens[at].item = item;
        }
    }
    for at in 0..tokens.len() {
        if let Some(object) = by_company(text, &tokens, at) {
            tokens[at].item = Item::Object(object);
        }
    }
    tokens
}

/// "npm/yarn" and "edit/delete" are two words each, and no path.
fn split_alternatives(text: &str, chunks: Vec<Chunk>, project: &Project<'_>) -> Vec<Chunk> {
    let is_known = |word: &str| match Term::of(word) {
        Some(Term::Noun(_)) => !concepts(word).has(Concept::Folder),
        term => term.is_some() || is_program(word) || is_subcommand(word),
    };
    let is_code = |word: &str| {
        word.starts_with(['@', '-']) || word.starts_with("console.") || word.ends_with("()")
    };
    let mut split = Vec::new();
    for chunk in chunks {
        let typed = &text[chunk.span.clone()];
        let words: Vec<_> = typed.split('/').collect();
        let is_list = words.iter().all(|it| is_known(it)) || words.iter().all(|it| is_code(it));
        if chunk.shape != Shape::Symbols || words.len() < 2 || !is_list || project.has(words[0]) {
            split.push(chunk);
            continue;
        }
        let mut start = chunk.span.start;
        for word in words {
            if start > chunk.span.start {
                let shape = Shape::Pause(Pause::Item);
                split.push(Chunk {
                    span: start - 1..start,
                    shape,
                });
            }
            let shape = if is_code(word) {
                Shape::Symbols
            } else {
                Shape::Word
            };
            split.push(Chunk {
                span: start..start + word.len(),
                shape,
            });
            start += word.len() + 1;
        }
    }
    split
}

struct Reader<'a> {
    text: &'a str,
    project: &'a Project<'a>,
    chunks: Vec<Chunk>,
    next: usize,
    tokens: Vec<Token>,
}

impl<'a> Reader<'a> {
    fn typed(&self, index: usize) -> &'a str {
        self.chunks
            .get(index)
            .map_or("", |it| &self.text[it.span.clone()])
    }

    fn shape(&self, index: usize) -> Option<Shape> {
        Some(self.chunks.get(index)?.shape)
    }

    /// Adds a token that starts at the next chunk, and moves past it.
    fn push(&mut self, end: usize, item: Item) {
        let span = self.chunks[self.next].span.start..end;
        self.tokens.push(Token { span, item });
        while let Some(chunk) = self.chunks.get_mut(self.next) {
            if chunk.span.end > end {
                chunk.span.start = chunk.span.start.max(end);
                return;
            }
            self.next += 1;
        }
    }

    fn read(&mut self, chunk: &Chunk) {
        let typed = self.typed(self.next);
        let (end, item) = match chunk.shape {
            Shape::Pause(Pause::Item) => (chunk.span.end, Item::Marker(Marker::Or)),
            Shape::Pause(pause) => (chunk.span.end, Item::Pause(pause)),
            Shape::Quoted => {
                let object = Object::quoted(typed, self.project);
                (chunk.span.end, Item::Object(object))
            }
            Shape::Signs => self.phrase(self.next).unwrap_or_else(|| {
                let letter: String = typed.chars().take(1).collect();
                (chunk.span.start + letter.len(), Item::Word(letter))
            }),
            Shape::Symbols => self.symbols(),
            Shape::Word => self.word(),
        };
        self.push(end, item);
    }

    /// The phrase that starts at a chunk. It spans only words, and ends where a word does.
    fn phrase(&self, index: usize) -> Option<(usize, Item)> {
        const MOST_CHUNKS: usize = 8;
        let start = self.chunks.get(index)?.span.start;
        let is_words = |chunk: &&Chunk| matches!(chunk.shape, Shape::Word | Shape::Signs);
        let run: Vec<_> = self.chunks[index..]
            .iter()
            .take(MOST_CHUNKS)
            .take_while(is_words)
            .collect();
        let (length, term) = Term::opening(&self.text[start..run.last()?.span.end])?;
        let end = start + length;
        let last = run.iter().find(|chunk| chunk.span.end >= end)?;
        let typed = &self.text[start..end];
        // "hand-edit" is two phrases, and `eslint-disable` none.
        let rest = self.text[end..last.span.end].strip_prefix('-');
        let is_prefix =
            term == Term::Marker(Marker::Directly) || term == Term::Marker(Marker::Filler);
        let end = match rest {
            Some(rest) if is_prefix && matches!(Term::of(rest), Some(Term::Verb(_))) => end + 1,
            _ if last.shape == Shape::Word && last.span.end != end => return None,
            _ => end,
        };
        let item = match term {
            Term::Marker(Marker::Unknown) => Item::Word(typed.to_owned()),
            Term::Marker(Marker::Pronoun) => Item::Object(Object::Pronoun),
            Term::Marker(marker) => Item::Marker(marker),
            Term::Verb(verb) => Item::Verb(verb),
            Term::Noun(Noun::Trunk) => Item::Object(Object::Branch(typed.to_lowercase())),
            Term::Noun(Noun::Stamp) => return self.stamp(start..end),
            Term::Noun(noun) => Item::Object(Object::Noun(noun)),
            Term::Snippet(snippet) => Item::Object(Object::Snippet(snippet, typed.to_owned())),
            Term::FileType(file_type) => Item::Object(Object::Type(file_type)),
        };
        Some((end, item))
    }

    /// "DO NOT EDIT" names a header once the sentence has a ban or files of its own.
    fn stamp(&self, span: Span) -> Option<(usize, Item)> {
        let typed = &self.text[span.clone()];
        let in_sentence = self
            .tokens
            .last()
            .is_some_and(|it| !matches!(it.item, Item::Pause(_)));
        if in_sentence && !typed.contains(char::is_lowercase) {
            return Some((span.end, Item::Object(Object::Noun(Noun::Header))));
        }
        let (negation, _) = typed.rsplit_once(' ')?;
        let (length, Term::Marker(marker)) = Term::opening(negation)? else {
            return None;
        };
        Some((span.start + length, Item::Marker(marker)))
    }

    fn symbols(&self) -> (usize, Item) {
        let typed = self.typed(self.next);
        let end = self.chunks[self.next].span.end;
        let is_abbreviation = typed.ends_with(char::is_alphabetic) && !self.project.has(typed);
        if let Some(Term::Marker(marker)) = Term::of(typed).filter(|_| is_abbreviation)
            && !typed.contains('_')
        {
            let dot = usize::from(self.text[end..].starts_with('.'));
            return (end + dot, Item::Marker(marker));
        }
        if matches!(typed, "#" | "//") {
            return self.comment();
        }
        let is_script = typed.starts_with("./") || typed.ends_with(".sh") || typed.contains("bin/");
        let following = self.typed(self.next + 1);
        let has_arguments = following.starts_with('-') || is_subcommand(following);
        if (is_script || typed == "manage.py") && has_arguments {
            return self.command();
        }
        let object = Object::spelt(typed, self.project);
        match object {
            Object::Flag(flag) if flag.starts_with("--") && self.is_value(self.next + 1) => {
                let flag = Object::Flag(format!("{flag} {following}"));
                (self.chunks[self.next + 1].span.end, Item::Object(flag))
            }
            object => (end, Item::Object(object)),
        }
    }

    /// `# noqa`, `# type: ignore`, `// @ts-ignore`.
    fn comment(&self) -> (usize, Item) {
        let has_colon = self.shape(self.next + 2) == Some(Shape::Pause(Pause::Colon));
        let last = (self.next + if has_colon { 3 } else { 1 }).min(self.chunks.len() - 1);
        let first = (self.next + 1).min(last);
        let span = self.chunks[first].span.start..self.chunks[last].span.end;
        (
            span.end,
            Item::Object(Object::Code(self.text[span].to_owned())),
        )
    }

    fn word(&self) -> (usize, Item) {
        let typed = self.typed(self.next);
        let end = self.chunks[self.next].span.end;
        let following = self.typed(self.next + 1);
        let phrase = self.phrase(self.next);
        if listed(SQL_VERBS, typed)
            && !self.text[..end].trim_start().eq(typed)
            && self.is_mixed_case()
        {
            let has_object = listed(SQL_OBJECTS, following);
            let end = self.chunks[self.next + usize::from(has_object)].span.end;
            let statement = self.text[self.chunks[self.next].span.start..end].to_owned();
            return (end, Item::Object(Object::Command(statement)));
        }
        if listed(REDIS_WIPES, &typed.to_lowercase()) {
            return (
                end,
                Item::Object(Object::Command(format!("redis-cli {typed}"))),
            );
        }
        if typed.eq_ignore_ascii_case("select") && following == "*" {
            let code = Object::Code(format!("{typed} *"));
            return (self.chunks[self.next + 1].span.end, Item::Object(code));
        }
        if let Some(command) = self.sibling_command() {
            return (end, Item::Object(Object::Command(command)));
        }
        if listed(GIT_S_OWN, typed) {
            return (end, Item::Object(Object::Command(format!("git {typed}"))));
        }
        if let Some(end) = self.end_of_capitals() {
            let code = self.text[self.chunks[self.next].span.start..end].to_owned();
            return (end, Item::Object(Object::Code(code)));
        }
        let is_long_phrase = phrase.as_ref().is_some_and(|(last, _)| *last > end);
        if !is_long_phrase && self.starts_command(phrase.as_ref().map(|(_, item)| item)) {
            return self.command();
        }
        if let Some(phrase) = phrase {
            return phrase;
        }
        let concepts = concepts(typed);
        let is_product = concepts.has_any(&[Concept::Service, Concept::Technology]);
        let has_inner_capital = typed.chars().skip(1).any(char::is_uppercase);
        if concepts.has(Concept::FileName) && !self.project.has(typed) {
            let has_extension = self.project.has(&format!("{}.md", typed.to_uppercase()));
            let name = if has_extension {
                format!("{}.md", typed.to_uppercase())
            } else {
                typed.to_owned()
            };
            return (end, Item::Object(Object::Path(name)));
        }
        let is_identifier = has_inner_capital
            && typed.trim_end_matches('s').contains(char::is_lowercase)
            && !is_product;
        if is_identifier || concepts.has(Concept::FileName) {
            return (end, Item::Object(Object::spelt(typed, self.project)));
        }
        (end, Item::Word(typed.to_owned()))
    }

    /// Three words in capitals are a text to look for, unless they shout an order.
    fn end_of_capitals(&self) -> Option<usize> {
        const FEWEST: usize = 3;
        let is_capitals = |at: &usize| {
            self.shape(*at) == Some(Shape::Word)
                && self.typed(*at).chars().all(|c| c.is_ascii_uppercase())
                && !matches!(self.phrase(*at), Some((_, Item::Marker(_) | Item::Verb(_))))
        };
        let count = (self.next..self.chunks.len())
            .take_while(is_capitals)
            .count();
        (count >= FEWEST && self.is_mixed_case())
            .then(|| self.chunks[self.next + count - 1].span.end)
    }

    fn is_mixed_case(&self) -> bool {
        self.text.contains(|c: char| c.is_lowercase() || is_sign(c))
    }
}
