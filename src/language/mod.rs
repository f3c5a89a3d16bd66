//! All that reads human language: folding, words, the lexicon and its concepts.

pub mod lexicon;
pub mod reading;
pub mod table;
pub mod words;
