//! The words that a text is most about, as the tagger has learnt from the names in its corpus.

use super::Topic;
use crate::brief::outline::Clauses;
use crate::format::Span;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::TaskWord;
use crate::language::roles::Role;
use crate::language::tasks::{self, glossary};
use crate::language::words::stem;
use crate::language::writing::english::{Form, leading_verb};

/// No more of a text is searched, in bytes.
const MOST_BYTES: usize = 1500;
/// From this chance on, a word may be said to be what the text is about.
const LIKELY: f32 = 0.4;

#[derive(Clone, Debug, PartialEq)]
pub struct KeyWord {
    pub typed: String,
    pub english: String,
    pub span: Span,
    /// The chance that it belongs in the name.
    pub chance: f32,
    /// Whether it is a noun among the words that say what the instructions are for.
    is_subject: bool,
    is_code: bool,
}

/// Each word once, the likeliest first.
pub fn of(clauses: &Clauses) -> Vec<KeyWord> {
    let text = &clauses.text[..clauses.text.floor_char_boundary(MOST_BYTES)];
    let first_instruction = clauses.list.iter().find(|it| it.role.instructs());
    let first_instruction = first_instruction.map_or(text.len(), |it| it.span.start);
    let mut all = Vec::new();
    for gloss in glossary::glosses(text, clauses.tongue) {
        let clause = clauses
            .list
            .iter()
            .find(|it| it.span.contains(&gloss.span.start));
        let is_heading = gloss.span.start < first_instruction
            || clause.is_some_and(|it| matches!(it.role, Role::Task | Role::Occasion));
        let is_code = clauses.code.iter().any(|it| it.contains(&gloss.span.start));
        let is_verb = gloss.is_verb
            || tasks::is_verb(&gloss.english)
            || leading_verb(&gloss.english).is_some_and(|it| it.form == Form::Gerund);
        all.push(KeyWord {
            typed: text[gloss.span.clone()].to_owned(),
            chance: clauses.salience(&gloss.span),
            is_subject: is_heading && !is_code && !is_verb && !TaskWord::Talking.is(&gloss.english),
            is_code,
            english: gloss.english,
            span: gloss.span,
        });
    }
    all.sort_by(|a, b| b.chance.total_cmp(&a.chance));
    let mut stems = rustc_hash::FxHashSet::default();
    all.retain(|it| stems.insert(stem(&it.english)));
    all
}

impl Topic {
    /// The chance that some English words, or one of them, belong in the name.
    pub(super) fn chance_of(&self, words: &str) -> f32 {
        let is_among = |it: &&KeyWord| {
            words.split([' ', '-']).any(|word| {
                it.english
                    .split(' ')
                    .any(|own| own == word || stem(own) == stem(word))
            })
        };
        self.key_words
            .iter()
            .find(is_among)
            .map_or(0.0, |it| it.chance)
    }

    /// The likeliest words outside code, in the order of the text.
    pub(super) fn likeliest_words(&self, most: usize) -> Vec<&KeyWord> {
        let likely = self.key_words.iter().filter(|it| !it.is_code).take(most);
        let best = likely.clone().next().map_or(0.0, |it| it.chance);
        let mut words: Vec<_> = likely.filter(|it| 2.0 * it.chance >= best).collect();
        words.sort_by_key(|it| it.span.start);
        words
    }

    /// The nouns that say what it is for, the likeliest first.
    pub(in crate::brief) fn likely_nouns(&self) -> impl Iterator<Item = &KeyWord> {
        let likely = self.key_words.iter().take_while(|it| it.chance >= LIKELY);
        likely.filter(|it| it.is_subject)
    }
}
