//! What a token looks like, as far as its spelling and the lexicon tell.

use super::chunks::Shape;
use super::tokens::Token;
use crate::format::glob;
use crate::language::lexicon::{Concept, Lexicon};
use crate::language::phrases::guard::{Term, is_jargon};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Folder,
    Glob,
    File,
    Dotfile,
    Script,
    Slashed,
    Flag,
    Assignment,
    Host,
    Call,
    Dotted,
    Identifier,
    Capitals,
    Symbols,
    Number,
    Program,
    /// A program that is also an ordinary word.
    WordProgram,
    Subcommand,
    Technology,
    FolderName,
    Hyphenated,
    Jargon,
    /// A word of the vocabulary that names a thing.
    Thing,
    Word,
    Pause,
}

/// The sorts of thing that a token may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Path,
    Command,
    Code,
    Name,
    Thing,
    Verb,
    Word,
    Grammar,
}

const TOP_LEVEL_DOMAINS: [&str; 15] = [
    "com", "org", "net", "io", "dev", "ai", "co", "cn", "app", "edu", "gov", "me", "internal",
    "cloud", "jp",
];

impl Look {
    pub fn of_each(text: &str, tokens: &[Token], lexicon: Lexicon<'_>) -> Vec<Self> {
        tokens
            .iter()
            .map(|it| Self::of(text, it, lexicon))
            .collect()
    }

    fn of(text: &str, token: &Token, lexicon: Lexicon<'_>) -> Self {
        let typed = &text[token.span.clone()];
        // What is quoted goes by its first word.
        let first = typed.split_whitespace().next().unwrap_or(typed);
        let is_plain = first
            .chars()
            .all(|c| c.is_alphanumeric() || "-'’".contains(c));
        match token.shape {
            Shape::Pause(_) => Self::Pause,
            _ if first.starts_with('-') => Self::Flag,
            _ if is_plain => Self::of_word(first, token, lexicon),
            _ => Self::of_symbols(first, lexicon),
        }
    }

    fn of_word(word: &str, token: &Token, lexicon: Lexicon<'_>) -> Self {
        let lower = word.to_lowercase();
        let concepts = lexicon.word(&lower).union(lexicon.phrase(lower.split('-')));
        let has_inner_capital = word.chars().skip(1).any(char::is_uppercase);
        let is_thing = matches!(
            token.term,
            Some(Term::Noun(_) | Term::Snippet(_) | Term::FileType(_))
        );
        if concepts.has(Concept::Program) {
            Self::Program
        } else if concepts.has(Concept::WordProgram) {
            Self::WordProgram
        } else if concepts.has(Concept::FileName) {
            Self::File
        } else if is_thing {
            Self::Thing
        } else if concepts.has(Concept::Subcommand) {
            Self::Subcommand
        } else if token.term.is_some() || token.shape == Shape::Sign {
            Self::Word
        } else if concepts.has_any(&[Concept::Technology, Concept::Service]) {
            Self::Technology
        } else if concepts.has(Concept::Folder) {
            Self::FolderName
        } else if word.starts_with(|c: char| c.is_ascii_digit()) {
            Self::Number
        } else if has_inner_capital && word.contains(char::is_lowercase) {
            Self::Identifier
        } else if has_inner_capital {
            Self::Capitals
        } else if word.contains('-') {
            Self::Hyphenated
        } else if is_jargon(&lower) {
            Self::Jargon
        } else {
            Self::Word
        }
    }

    fn of_symbols(typed: &str, lexicon: Lexicon<'_>) -> Self {
        let extension = typed.rfind('.').map_or("", |dot| &typed[dot..]);
        let is_host = TOP_LEVEL_DOMAINS.contains(&extension.trim_start_matches('.'));
        let is_variable = |name: &str| !name.is_empty() && !name.contains(char::is_lowercase);
        if typed.split_once('=').is_some_and(|it| is_variable(it.0)) {
            Self::Assignment
        } else if typed.contains("://") || is_host {
            Self::Host
        } else if typed.contains('(') {
            Self::Call
        } else if typed.starts_with(['@', '#', '<', '!', '[', '$']) {
            Self::Symbols
        } else if typed.ends_with('/') {
            Self::Folder
        } else if glob::has_wildcard(typed) {
            Self::Glob
        } else if extension == ".sh" || typed.starts_with("./") {
            Self::Script
        } else if typed.starts_with('.') {
            Self::Dotfile
        } else if lexicon.word(extension).has(Concept::Extension) {
            Self::File
        } else if typed.contains('/') {
            Self::Slashed
        } else if typed.contains('.') {
            Self::Dotted
        } else if typed.contains('_') {
            Self::Identifier
        } else {
            Self::Symbols
        }
    }

    /// Whether the token may be what a ban is about.
    pub fn may_name(self, token: &Token) -> bool {
        self.sort(token) != Sort::Grammar
    }

    pub fn sort(self, token: &Token) -> Sort {
        match (self, token.term) {
            (Self::Program | Self::Flag | Self::Assignment, _) => Sort::Command,
            (Self::Pause, _) | (_, Some(Term::Marker(_))) => Sort::Grammar,
            (_, Some(Term::Verb(_))) => Sort::Verb,
            (Self::WordProgram, _) => Sort::Command,
            (Self::Folder | Self::Glob | Self::File | Self::Dotfile, _) => Sort::Path,
            (Self::Script | Self::Slashed, _) => Sort::Path,
            (Self::Call | Self::Dotted | Self::Identifier | Self::Symbols, _) => Sort::Code,
            (_, Some(Term::Snippet(_))) => Sort::Code,
            (Self::Thing, _) => Sort::Thing,
            (Self::Word | Self::Number, _) if token.shape != Shape::Quoted => Sort::Word,
            _ => Sort::Name,
        }
    }
}

impl Sort {
    /// Whether a ban could name it by this spelling.
    pub fn is_spelt(self) -> bool {
        matches!(self, Self::Path | Self::Command | Self::Code | Self::Name)
    }
}
