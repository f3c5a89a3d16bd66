//! Whether a text is in a language that the card has learnt.

use super::model::Weights;
use super::model::features::word_key;
use crate::language::lexicon::Concept;
use crate::language::reading::{Reading, Shape};

/// Whether the letter, once folded, is written in one of the card's languages.
fn is_familiar(letter: char) -> bool {
    letter.is_ascii() || matches!(letter, 'œ' | 'µ' | 'ㄱ'..='ㅣ' | '々')
}

pub fn is_known(reading: &Reading<'_>, weights: Weights<'_>) -> bool {
    let (mut familiar, mut strange) = (0.0, 0.0);
    for (index, token) in reading
        .tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| !token.in_code)
    {
        let (word, concepts) = (reading.word(index), reading.at(index));
        match token.shape {
            Shape::Sign => familiar += 0.5,
            // Names of tools and code are the same in every language.
            Shape::Word
                if concepts.has_any(&[
                    Concept::Program,
                    Concept::Service,
                    Concept::Technology,
                    Concept::Subcommand,
                ]) => {}
            Shape::Word if concepts.has(Concept::Foreign) || !word.chars().all(is_familiar) => {
                strange += 3.0
            }
            Shape::Word if !concepts.is_empty() || weights.knows(word_key(word)) => familiar += 1.0,
            Shape::Word
                if reading
                    .typed(&(index..index + 1))
                    .contains(|c: char| c.is_ascii_digit()) => {}
            Shape::Word => strange += 0.7,
            _ => {}
        }
    }
    familiar >= strange && !reading.tokens.iter().all(|token| token.is_break())
}
