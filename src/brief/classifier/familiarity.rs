//! Whether a text is in a language that the classifier has learnt.

use super::Weights;
use super::features::word_key;
use crate::language::lexicon::Concept;
use crate::language::reading::{Reading, Shape};
use crate::language::words::is_familiar;

/// Names of tools and code are the same in every language.
const NAMES: &[Concept] = &[
    Concept::Program,
    Concept::Service,
    Concept::Technology,
    Concept::Subcommand,
];

pub fn is_known(reading: &Reading<'_>, weights: Weights<'_>) -> bool {
    let mut familiar = 0.0;
    let mut strange = 0.0;
    for (index, token) in reading.tokens.iter().enumerate() {
        let word = reading.word(index);
        let concepts = reading.at(index);
        match token.shape {
            _ if token.in_code => {}
            Shape::Sign => familiar += 0.5,
            Shape::Word if concepts.has_any(NAMES) => {}
            Shape::Word if concepts.has(Concept::Foreign) || !word.chars().all(is_familiar) => {
                strange += 3.0;
            }
            Shape::Word if !concepts.is_empty() || weights.knows(word_key(word)) => familiar += 1.0,
            Shape::Word if !word.contains(|c: char| c.is_ascii_digit()) => strange += 0.7,
            _ => {}
        }
    }
    familiar >= strange && !reading.tokens.iter().all(|token| token.is_break())
}
