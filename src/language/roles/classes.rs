//! A rough class for each word, so that the tagger can carry what it learnt to unseen words.

use crate::language::lexicon::Concept;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::PartOfSpeech;
use crate::language::reading::{Reading, Shape};
use crate::language::writing::english::{self, Form};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordClass {
    Comma,
    Stop,
    Number,
    Path,
    Flag,
    Name,
    Program,
    Negation,
    Me,
    Claude,
    Again,
    Saying,
    Feeling,
    Article,
    Preposition,
    Conjunction,
    Subordinator,
    Auxiliary,
    Pronoun,
    Verb,
    VerbThirdPerson,
    Gerund,
    Plural,
    Participle,
    Adverb,
    Sign,
    Other,
}

impl WordClass {
    /// Whether such a word is a sign of talk about Claude, about retyping or about oneself.
    pub fn is_chatty(self) -> bool {
        matches!(
            self,
            Self::Me | Self::Claude | Self::Again | Self::Saying | Self::Feeling
        )
    }

    /// Whether such a token carries no content of its own.
    pub fn is_function_word(self) -> bool {
        matches!(
            self,
            Self::Comma
                | Self::Stop
                | Self::Feeling
                | Self::Article
                | Self::Preposition
                | Self::Conjunction
                | Self::Subordinator
                | Self::Pronoun
        )
    }

    pub fn is_technical(self) -> bool {
        matches!(self, Self::Path | Self::Flag | Self::Name | Self::Program)
    }
}

/// The class of each token.
pub fn word_classes(reading: &Reading<'_>) -> Vec<WordClass> {
    let mut listed = PartOfSpeech::find_any(reading.text).peekable();
    let mut classes = Vec::with_capacity(reading.tokens.len());
    for (index, token) in reading.tokens.iter().enumerate() {
        while listed
            .next_if(|(span, _)| span.end <= token.span.start)
            .is_some()
        {}
        let covering = listed
            .peek()
            .filter(|(span, _)| span.start <= token.span.start);
        classes.push(match (token.shape, covering) {
            (Shape::Comma, _) => WordClass::Comma,
            (Shape::Stop, _) => WordClass::Stop,
            (Shape::Number, _) => WordClass::Number,
            (Shape::Path, _) => WordClass::Path,
            (Shape::Flag, _) => WordClass::Flag,
            (Shape::Url | Shape::Identifier, _) => WordClass::Name,
            _ if reading.at(index).has(Concept::Not) => WordClass::Negation,
            (_, Some((_, part))) => of_listed(*part),
            _ if reading.at(index).has(Concept::Program) => WordClass::Program,
            (Shape::Sign, None) => WordClass::Sign,
            (Shape::Word, None) => by_spelling(reading.word(index)),
        });
    }
    classes
}

fn of_listed(part: PartOfSpeech) -> WordClass {
    match part {
        PartOfSpeech::Me => WordClass::Me,
        PartOfSpeech::Claude => WordClass::Claude,
        PartOfSpeech::Again => WordClass::Again,
        PartOfSpeech::Saying => WordClass::Saying,
        PartOfSpeech::Feeling => WordClass::Feeling,
        PartOfSpeech::Article => WordClass::Article,
        PartOfSpeech::Preposition => WordClass::Preposition,
        PartOfSpeech::Conjunction => WordClass::Conjunction,
        PartOfSpeech::Subordinator => WordClass::Subordinator,
        PartOfSpeech::Auxiliary => WordClass::Auxiliary,
        PartOfSpeech::Pronoun => WordClass::Pronoun,
        PartOfSpeech::Verb => WordClass::Verb,
    }
}

fn by_spelling(word: &str) -> WordClass {
    match english::leading_verb(word).map(|verb| verb.form) {
        Some(Form::Base) => WordClass::Verb,
        Some(Form::ThirdPerson) => WordClass::VerbThirdPerson,
        _ if word.ends_with("ing") => WordClass::Gerund,
        _ if word.ends_with("ed") => WordClass::Participle,
        _ if word.ends_with("ly") => WordClass::Adverb,
        _ if word.ends_with('s') => WordClass::Plural,
        _ => WordClass::Other,
    }
}
