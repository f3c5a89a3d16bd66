//! A text as markers, verbs and objects.

use super::Project;
use super::chunks::{self, Chunk, Pause, Shape};
use super::object::{Object, concepts, is_name, is_program, is_subcommand};
use super::runs::without_flags;
use crate::format::Span;
use crate::language::lexicon::Concept;
use crate::language::phrases::guard::{Marker, Noun, Snippet, Term, Verb, is_jargon};
use crate::language::phrases::{FileWord, Phrases};
use crate::language::words::is_sign;
use crate::program::options::listed;
use crate::program::spellings::SQL_VERBS;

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

/// After these, any word may be the name of what is run.
const RUNNERS: &str = "run exec npx pnpx bunx uvx dlx sudo artisan manage.py rake -m";
const REDIS_WIPES: &str = "flushall flushdb";
/// The flags that take no value, though a word follows.
const SWITCHES: &str = "--force --hard --soft --all --amend --rebase --global --yes --fix --write --watch --squash --delete --tags --recursive --mirror --force-with-lease --auto-approve --legacy-peer-deps --break-system-packages --prod --volumes --admin";
const VALUED_LETTERS: &str = "-n -p -X -o -e -t -c -b -B -k -m";
/// Subcommands that no other program has.
const GIT_S_OWN: &str = "filter-branch filter-repo";
/// Subcommands that take one of their own.
const GROUPS: &str = "auth get delete describe pr issue repo release secret secrets s3 iam ec2 db config compose system volume image container migrate state stash worktree submodule workflow";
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

    /// The `terraform destroy` of "terraform apply or destroy".
    fn sibling_command(&self) -> Option<String> {
        let word = self.typed(self.next);
        let is_joint = |token: &&Token| {
            token.is_any(&[Marker::And, Marker::Or]) || token.item == Item::Pause(Pause::Comma)
        };
        let joint = self.tokens.last().filter(|it| {
            is_joint(it) || it.is_any(&[Marker::But, Marker::Not, Marker::Negation])
        })?;
        let is_verdict = |it: &&Token| {
            it.is_any(&[
                Marker::But,
                Marker::Not,
                Marker::Negation,
                Marker::Copula,
                Marker::Allow,
            ])
        };
        let earlier = self
            .tokens
            .iter()
            .rfind(|it| !is_joint(it) && !is_verdict(it))?;
        let Object::Command(command) = earlier.object()? else {
            return None;
        };
        let (start, _) = without_flags(command).rsplit_once(' ')?;
        let after = self.phrase(self.next + 1).map(|(_, item)| item);
        let goes_on = matches!(after, Some(Item::Marker(Marker::Or | Marker::Copula)))
            || matches!(
                self.shape(self.next + 1),
                Some(Shape::Pause(Pause::Comma | Pause::Item))
            );
        let is_item = goes_on
            || (!matches!(joint.item, Item::Pause(_))
                && self.ends_clause(self.next + 1)
                && !self.typed(self.next + 1).starts_with('-')
                && self.shape(self.next + 1) != Some(Shape::Symbols)
                && after != Some(Item::Marker(Marker::Filler)));
        let is_own_deed = matches!(
            self.phrase(self.next),
            Some((
                _,
                Item::Verb(Verb::Commit | Verb::Push | Verb::Deploy | Verb::Publish)
            ))
        );
        let is_sibling = (is_subcommand(word) || self.project.has_task(word))
            && !is_program(word)
            && !is_own_deed;
        (is_item && is_sibling).then(|| format!("{start} {word}"))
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

    /// `meaning` is what the word means if it is no program.
    fn starts_command(&self, meaning: Option<&Item>) -> bool {
        let typed = self.typed(self.next).to_lowercase();
        let following = self.typed(self.next + 1);
        let concepts = concepts(&typed);
        let after = self.phrase(self.next + 1).map(|(_, item)| item);
        let names_files = matches!(
            after,
            Some(Item::Object(Object::Noun(
                Noun::Files | Noun::Code | Noun::Scripts | Noun::Tests
            ))) | Some(Item::Marker(Marker::FolderWord | Marker::Within))
        );
        if following.starts_with('-') && self.shape(self.next + 1) == Some(Shape::Symbols) {
            return is_program(&typed) || (meaning.is_none() && is_name(&typed));
        }
        if concepts.has(Concept::Program) {
            return !matches!(meaning, Some(Item::Object(_))) || !names_files && self.follows_use();
        }
        let has_subcommand = is_subcommand(following) || self.project.has_task(following);
        if !concepts.has(Concept::WordProgram) {
            let is_verb = matches!(after, Some(Item::Object(_)));
            let has_subcommand = has_subcommand
                || (matches!(after, Some(Item::Verb(_)))
                    && is_jargon(&typed)
                    && self.ends_clause(self.next + 2));
            return meaning.is_none()
                && is_name(&typed)
                && self.follows_use()
                && has_subcommand
                && !is_verb;
        }
        let is_script = self.shape(self.next + 1) == Some(Shape::Symbols) && meaning.is_none();
        match meaning {
            Some(Item::Object(Object::Snippet(..))) => false,
            _ if names_files => false,
            _ if concepts.has(Concept::Multitool) && has_subcommand => {
                !matches!(meaning, Some(Item::Marker(Marker::Instead))) || self.follows_use()
            }
            Some(Item::Marker(_)) => after == Some(Item::Marker(Marker::CommandWord)),
            None => {
                is_script || self.follows_use() || self.follows(&[Marker::Not, Marker::Negation])
            }
            Some(Item::Object(_)) => self.follows_use() || following.contains('.'),
            Some(_) => self.follows_use(),
        }
    }

    fn previous(&self) -> impl Iterator<Item = &Token> {
        let is_slight =
            |token: &&Token| token.is_any(&[Marker::Whole, Marker::Directly, Marker::Global]);
        self.tokens
            .iter()
            .rev()
            .filter(move |token| !is_slight(token))
    }

    fn follows(&self, markers: &[Marker]) -> bool {
        self.previous()
            .next()
            .is_some_and(|token| token.is_any(markers))
    }

    /// Whether the next chunk is what is run or used, or goes on with a list of commands.
    fn follows_use(&self) -> bool {
        let is_joint = |token: &&Token| {
            token.is_any(&[Marker::And, Marker::Or]) || token.item == Item::Pause(Pause::Comma)
        };
        let Some(last) = self.previous().next() else {
            return false;
        };
        if is_joint(&last) {
            let listed = self.previous().find(|token| !is_joint(token));
            let is_order = self
                .phrase(self.next)
                .is_some_and(|(_, it)| matches!(it, Item::Verb(_)))
                && self.phrase(self.next + 1).is_some_and(|(_, it)| {
                    !matches!(
                        it,
                        Item::Marker(Marker::Or | Marker::And | Marker::To | Marker::For)
                    )
                });
            return !is_order && matches!(listed.and_then(Token::object), Some(Object::Command(_)));
        }
        matches!(last.verb(), Some(Verb::Run | Verb::Use))
            || last.is_any(&[Marker::InsteadOf, Marker::Via, Marker::With])
            || (last.is(Marker::Instead) && self.text[last.span.clone()].starts_with(is_sign))
            || self
                .tokens
                .last()
                .is_some_and(|token| token.is(Marker::Whole))
    }

    /// Whether a word can be the value of the flag before it.
    fn is_value(&self, index: usize) -> bool {
        let flag = self.typed(index - 1);
        let is_long = flag.starts_with("--") && !flag.starts_with("--no-") && !flag.contains('=');
        let takes_one = (is_long && !listed(SWITCHES, flag)) || listed(VALUED_LETTERS, flag);
        takes_one
            && self.shape(index) == Some(Shape::Word)
            && matches!(
                self.phrase(index),
                None | Some((
                    _,
                    Item::Object(Object::Branch(_) | Object::Noun(Noun::Production))
                ))
            )
            && !is_program(self.typed(index))
    }

    /// The program at the next chunk, with the arguments that follow it.
    fn command(&self) -> (usize, Item) {
        let first = self.typed(self.next);
        let program = if first.contains('/') {
            first.to_owned()
        } else {
            first.to_lowercase()
        };
        let concepts = concepts(&program);
        let has_subcommands = concepts.has(Concept::Multitool) || !is_program(&program);
        let mut words = vec![program.as_str()];
        let mut last = self.next;
        loop {
            let word = self.typed(last + 1);
            let before = words[words.len() - 1];
            let meaning = self.phrase(last + 1);
            let is_phrase = meaning
                .as_ref()
                .is_some_and(|(end, _)| *end > self.chunks[last + 1].span.end);
            let is_grammar = matches!(meaning, Some((_, Item::Marker(_))));
            let is_argument = match self.shape(last + 1) {
                Some(Shape::Symbols) => !matches!(word, "e.g" | "i.e" | "w/o"),
                Some(Shape::Word) if word.contains(char::is_uppercase) => {
                    word == "HEAD" || before == "-X"
                }
                Some(Shape::Word) => {
                    let is_task = words.len() <= 2 && self.project.has_task(word);
                    word.starts_with(|c: char| c.is_ascii_digit())
                        || matches!(before, "|" | "&&")
                        || (listed(RUNNERS, before) && !is_grammar && (!is_phrase || is_task))
                        || (before.starts_with('-')
                            && (self.is_value(last + 1) || is_program(word)))
                        || (before == "origin" && !is_grammar)
                        || (words.len() == 2
                            && listed(GROUPS, before)
                            && !is_grammar
                            && !is_phrase
                            && self.ends_clause(last + 2))
                        || (words.len() == 1 && !is_program(&program) && !is_grammar && !is_phrase)
                        || (has_subcommands && is_task && !is_grammar)
                        || ((has_subcommands || words.len() > 1)
                            && is_subcommand(word)
                            && !is_phrase)
                        || (has_subcommands
                            && words.len() == 1
                            && meaning.is_none()
                            && self.ends_clause(last + 2))
                }
                _ => false,
            };
            if !is_argument {
                let command = Object::Command(words.join(" "));
                return (self.chunks[last].span.end, Item::Object(command));
            }
            words.push(word);
            last += 1;
        }
    }

    fn ends_clause(&self, index: usize) -> bool {
        !matches!(self.shape(index), Some(Shape::Word))
            || matches!(self.phrase(index), Some((_, Item::Marker(_))))
    }
}

/// What a token means beside its neighbours, if that is something else.
fn by_neighbours(text: &str, tokens: &[Token], at: usize, project: &Project<'_>) -> Option<Item> {
    let token = &tokens[at];
    let typed = &text[token.span.clone()];
    let before = at.checked_sub(1).map(|it| &tokens[it]);
    let after = tokens.get(at + 1);
    let is_before = |markers: &[Marker]| after.is_some_and(|it| it.is_any(markers));
    let is_after = |markers: &[Marker]| before.is_some_and(|it| it.is_any(markers));
    let is_one_word = !typed.contains(|c: char| c == ' ' || is_sign(c));
    let is_branch =
        |at: usize| tokens.get(at).and_then(Token::object) == Some(&Object::Noun(Noun::Branch));
    let names_branch = is_branch(at + 1)
        || (is_before(&[Marker::And, Marker::Or])
            && is_branch(at + 3)
            && tokens[at + 2].verb().is_none()
            && !tokens[at + 2].is_any(&[Marker::Filler, Marker::New, Marker::Remote])
            && matches!(token.item, Item::Word(_)));
    let is_word = |it: &Token| matches!(&it.item, Item::Word(word) if word.is_ascii());
    let lead = tokens[..at].iter().rfind(|it| !it.is(Marker::Filler));
    // "No sensitive data" and "user data" name no folder.
    let stands_apart = !lead.is_some_and(|it| is_word(it) || it.is(Marker::Not))
        && (lead.is_none() || !after.is_some_and(is_word));
    let object = match &token.item {
        Item::Marker(Marker::Negation) => {
            let is_report = if typed.starts_with(is_sign) {
                after.and_then(Token::verb).is_none()
            } else {
                let mut judged = tokens[at + 1..].iter().filter(|it| !it.is(Marker::Filler));
                is_after(&[Marker::Copula])
                    && !judged
                        .next()
                        .is_some_and(|it| it.is_any(&[Marker::To, Marker::Allow]))
            };
            return Some(Item::Marker(if is_report {
                Marker::Report
            } else {
                Marker::Not
            }));
        }
        Item::Marker(Marker::Any) => {
            let is_alone = after.is_none_or(|it| {
                matches!(it.item, Item::Pause(_))
                    || it.is_any(&[Marker::In, Marker::Or, Marker::And])
                    || text[it.span.clone()].starts_with(is_sign)
            });
            if !is_alone {
                return Some(Item::Marker(Marker::Filler));
            }
            Object::Snippet(Snippet::AnyType, typed.to_owned())
        }
        Item::Object(Object::Noun(Noun::Root | Noun::Project | Noun::Home)) => return None,
        Item::Word(_) | Item::Object(Object::Noun(_) | Object::Name(_) | Object::Type(_))
            if is_one_word
                && is_before(&[Marker::FolderWord])
                && !FileWord::NoFolderName.matches(typed) =>
        {
            Object::Path(project.locate(&format!("{typed}/")))
        }
        Item::Verb(_) | Item::Marker(Marker::To | Marker::Existing)
            if is_before(&[Marker::FolderWord]) && project.is_folder(typed) =>
        {
            Object::Path(format!("{typed}/"))
        }
        Item::Word(_) | Item::Object(Object::Noun(_) | Object::Name(_) | Object::Path(_))
            if is_one_word && names_branch =>
        {
            let is_family = typed.ends_with('/');
            Object::Branch(format!("{typed}{}", if is_family { "*" } else { "" }))
        }
        Item::Marker(Marker::Over)
            if tokens[..at]
                .iter()
                .any(|it| it.is(Marker::Instead) || it.verb() == Some(Verb::Use)) =>
        {
            return Some(Item::Marker(Marker::InsteadOf));
        }
        Item::Object(Object::Command(command))
            if command == "git add" || command == "git commit" =>
        {
            let is_file = |it: &Token| {
                matches!(
                    it.object(),
                    Some(
                        Object::Path(_)
                            | Object::Type(_)
                            | Object::Noun(
                                Noun::Secrets | Noun::EnvFiles | Noun::Locks | Noun::Generated
                            )
                    )
                )
            };
            let next = tokens[at + 1..].iter().find(|it| !it.is(Marker::Filler));
            let is_last = next.is_none_or(|it| {
                matches!(it.item, Item::Pause(_)) || it.object() == Some(&Object::Pronoun)
            });
            let has_file = next.is_some_and(is_file)
                || (is_last && command == "git add" && tokens[..at].iter().any(is_file));
            return has_file.then_some(Item::Verb(Verb::Stage));
        }
        Item::Word(word) if project.is_file(word) => Object::Path(word.clone()),
        Item::Word(word)
            if after.and_then(Token::object) == Some(&Object::Noun(Noun::Files))
                && is_extension(word, project) =>
        {
            Object::Path(format!("*.{word}"))
        }
        Item::Word(word) if stands_apart && project.is_folder(word) => {
            Object::Path(project.locate(word))
        }
        Item::Object(Object::Name(name)) if project.is_folder(name) => {
            Object::Path(project.locate(name))
        }
        Item::Verb(Verb::Print)
            if before.and_then(Token::verb).is_some() || is_before(&[Marker::CodeWord]) =>
        {
            Object::Snippet(Snippet::DebugPrint, typed.to_owned())
        }
        Item::Marker(Marker::Over) => return Some(Item::Marker(Marker::Filler)),
        _ => return None,
    };
    Some(Item::Object(object))
}

fn is_extension(word: &str, project: &Project<'_>) -> bool {
    let is_known = concepts(&format!(".{word}")).has(Concept::Extension)
        && !FileWord::NoExtension.matches(word);
    is_name(word)
        && (is_known
            || (is_jargon(word)
                && !project
                    .survey
                    .files_matching(&format!("*.{word}"))
                    .is_empty()))
}

/// An unknown word that stands alone as an item is of the same kind as the text's other objects.
fn by_company(text: &str, tokens: &[Token], at: usize) -> Option<Object> {
    let word = &text[tokens[at].span.clone()];
    let before = at.checked_sub(1).map(|it| &tokens[it]);
    let after = tokens.get(at + 1);
    let is_joint =
        |it: &Token| it.is_any(&[Marker::And, Marker::Or]) || it.item == Item::Pause(Pause::Comma);
    let is_code = |it: &Token| matches!(it.object(), Some(Object::Code(_) | Object::Snippet(..)));
    let is_beside_code = (before.is_some_and(is_joint) && at > 1 && is_code(&tokens[at - 2]))
        || (after.is_some_and(is_joint) && tokens.get(at + 2).is_some_and(is_code));
    if tokens[at].is(Marker::Copula)
        && is_beside_code
        && after.is_some_and(|it| it.is(Marker::Copula))
    {
        return Some(Object::Code(format!("{word}(")));
    }
    let is_alone = after.is_none_or(|it| {
        matches!(it.item, Item::Pause(_) | Item::Marker(_))
            || text[it.span.clone()].starts_with(is_sign)
    });
    let is_used = before.is_none_or(|it| {
        is_joint(it)
            || matches!(it.item, Item::Pause(_) | Item::Verb(Verb::Use | Verb::Run))
            || it.is_any(&[Marker::Not, Marker::InsteadOf, Marker::Fault, Marker::Via])
    });
    let is_unknown = matches!(tokens[at].item, Item::Word(_))
        && is_name(word)
        && !concepts(word).has_any(&[Concept::Technology, Concept::Service, Concept::Folder]);
    if !is_unknown || !is_alone || !is_used || !(is_jargon(word) || is_program(word)) {
        return None;
    }
    let has_command = tokens
        .iter()
        .any(|it| matches!(it.object(), Some(Object::Command(_))));
    if is_beside_code {
        Some(Object::Code(word.to_owned()))
    } else if has_command || is_program(word) || before.and_then(Token::verb) == Some(Verb::Run) {
        let follows_order = before.is_some_and(|it| !matches!(it.item, Item::Pause(_)));
        (follows_order || is_program(word)).then(|| Object::Command(word.to_owned()))
    } else {
        let is_in_code = tokens.iter().any(|it| {
            is_code(it)
                || matches!(
                    it.object(),
                    Some(Object::Type(_) | Object::Noun(Noun::Code | Noun::Tests))
                )
        });
        (is_in_code && before.is_some_and(|it| it.verb() == Some(Verb::Use)))
            .then(|| Object::Code(word.to_owned()))
    }
}
