//! A marked stretch of a sentence, and the words of the vocabulary in it.

use super::Project;
use crate::language::bans::{self, Token};
use crate::language::lexicon::{Concept, Concepts, LEXICON};
use crate::language::phrases::guard::{Marker, Noun, Snippet, Term, Verb};
use crate::language::words::is_sign;

#[derive(Clone, Debug)]
pub struct Phrase<'t> {
    pub typed: &'t str,
    /// Whether it is spelt out, as a path or a command is, rather than described.
    pub is_literal: bool,
    /// What its known words mean, less those that add nothing.
    pub terms: Vec<Term>,
    /// Its other words. They may narrow it, so a reader must account for them.
    pub unknown: Vec<&'t str>,
}

impl<'t> Phrase<'t> {
    pub fn new(typed: &'t str, is_literal: bool) -> Self {
        let typed = typed.trim_matches('`');
        let tokens = bans::tokens(typed);
        let is_word = |it: &&Token| it.term.is_none() && it.pause().is_none();
        let is_one_spelling = matches!(&tokens[..], [token] if token.is_spelt());
        Self {
            typed,
            is_literal: is_literal || is_one_spelling,
            terms: terms(&tokens),
            unknown: Vec::from_iter(
                tokens
                    .iter()
                    .filter(is_word)
                    .map(|it| &typed[it.span.clone()]),
            ),
        }
    }

    /// One phrase for each of "npm/yarn" or ".h/.hpp", and otherwise itself.
    pub fn alternatives(self, project: &Project<'_>) -> Vec<Self> {
        let words: Vec<_> = self.typed.split('/').collect();
        let is_known = |word: &&str| match Term::of(word) {
            Some(Term::Noun(_)) => !concepts(word).has(Concept::Folder),
            Some(Term::Marker(_)) => is_program(word),
            term => term.is_some() || is_program(word) || is_subcommand(word),
        };
        let is_code = |word: &&str| {
            word.starts_with(['@', '-'])
                || word.starts_with("console.")
                || word.ends_with("()")
                || Term::of(word) == Some(Term::Snippet(Snippet::Function))
                || is_extension(word.trim_start_matches('*'))
        };
        let is_list = words.iter().all(is_known) || words.iter().all(is_code);
        if words.len() < 2 || !is_list || project.has(words[0]) {
            return vec![self];
        }
        let phrase = |word: &&'t str| Self::new(word, is_code(word) || is_program(word));
        words.iter().map(phrase).collect()
    }

    /// The one term that all of it is.
    pub fn term(&self) -> Option<Term> {
        Term::of(self.typed)
    }

    pub fn has(&self, marker: Marker) -> bool {
        self.terms.contains(&Term::Marker(marker))
    }

    pub fn names(&self, noun: Noun) -> bool {
        self.terms.contains(&Term::Noun(noun))
    }

    pub fn does(&self, verb: Verb) -> bool {
        self.terms.contains(&Term::Verb(verb))
    }

    pub fn verbs(&self) -> impl Iterator<Item = Verb> {
        self.terms.iter().filter_map(|term| match term {
            Term::Verb(verb) => Some(*verb),
            _ => None,
        })
    }

    pub fn nouns(&self) -> impl DoubleEndedIterator<Item = Noun> {
        self.terms.iter().filter_map(|term| match term {
            Term::Noun(noun) => Some(*noun),
            _ => None,
        })
    }

    /// The unknown words that could narrow it, which "Docker" in "Docker volumes" doesn't.
    pub fn qualifiers(&self) -> Vec<&'t str> {
        let is_product = |word: &str| {
            let products = [Concept::Service, Concept::Technology, Concept::Program];
            concepts(&word.to_lowercase()).has_any(&products)
        };
        let mut words = self.unknown.clone();
        words.retain(|word| !is_product(word));
        words
    }

    /// Its spelling, or the one name among its words: the `staging` of "the staging cluster".
    pub fn name(&self) -> Option<&'t str> {
        match self.unknown[..] {
            _ if self.is_literal => Some(self.typed),
            [word] if !word.starts_with(is_sign) => Some(word),
            _ => None,
        }
    }

    /// Whether it names commit messages.
    pub fn is_message(&self) -> bool {
        !self.is_literal
            && (self.names(Noun::Message)
                || self.names(Noun::CoAuthor)
                || self.names(Noun::History)
                || self.does(Verb::Commit))
    }
}

/// What the tokens' phrases mean, less the fillers.
pub fn terms(tokens: &[Token]) -> Vec<Term> {
    let starts = tokens.iter().filter(|it| !it.continues);
    let meant = starts.filter(|it| !it.is_any(&[Marker::Filler, Marker::Any]));
    meant.filter_map(|token| token.term).collect()
}

/// What the lexicon knows of a name, which may have hyphens.
pub fn concepts(name: &str) -> Concepts {
    LEXICON.word(name).union(LEXICON.phrase(name.split('-')))
}

pub fn is_program(word: &str) -> bool {
    concepts(word).has_any(&[Concept::Program, Concept::WordProgram])
}

pub fn is_subcommand(word: &str) -> bool {
    concepts(word).has(Concept::Subcommand)
}

/// Such as `.py`.
pub fn is_extension(word: &str) -> bool {
    word.starts_with('.') && LEXICON.word(word).has(Concept::Extension)
}

/// A lower-case word, as packages and programs are named.
pub fn is_name(text: &str) -> bool {
    let is_inside = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    text.starts_with(|c: char| c.is_ascii_lowercase()) && text.chars().all(is_inside)
}

/// A flag, or a variable such as `HUSKY=0`.
pub fn is_flag(text: &str) -> bool {
    let is_in_name = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
    let is_variable = |name: &str| !name.is_empty() && name.chars().all(is_in_name);
    let is_assignment = text.split_once('=').is_some_and(|it| is_variable(it.0));
    text.starts_with('-') || (is_assignment && !text.contains(' '))
}

/// The host of an address that names no page on it.
pub fn host(text: &str) -> Option<String> {
    let host = text.split_once("://").map_or(text, |(_, rest)| rest);
    let host = host.trim_end_matches('/').trim_start_matches("*.");
    let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-".contains(c);
    let is_host = host.contains('.') || host == "localhost";
    (is_host && !host.starts_with('.') && host.chars().all(is_plain)).then(|| host.to_lowercase())
}
