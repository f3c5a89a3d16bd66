//! What `cargo xtask train` needs of the library, so that training and classifying read alike.
//!
//! `lexicon` and `weights` are the bytes of tables that it has just built.

use super::{Row, STEP, Weights, features};
pub use super::{VERDICTS, softmax};
use crate::brief::{Decision, Origin, Slots};
use crate::language::lexicon::Lexicon;
pub use crate::language::lexicon::compile as compile_lexicon;
use crate::language::reading::Reading;
use crate::language::table;
pub use crate::language::table::Key;

/// The key and value of each feature of a text.
pub fn features(text: &str, lexicon: &[u8]) -> Vec<(Key, f32)> {
    let reading = Reading::of(text, Lexicon::new(lexicon));
    features::of(&reading, &Slots::read(&reading))
        .iter()
        .map(|feature| (feature.key, feature.value))
        .collect()
}

/// The bytes that the classifier reads these weights from.
pub fn weight_table(rows: &[(Key, Row)]) -> Vec<u8> {
    let stored = |weight: f32| ((weight / STEP).round() as i8).cast_unsigned();
    let entries: Vec<_> = rows
        .iter()
        .map(|(key, row)| (*key, row.map(stored)))
        .collect();
    table::build(&entries)
}

pub fn classify(text: &str, lexicon: &[u8], weights: &[u8]) -> Decision {
    let lexicon = Lexicon::new(lexicon);
    Decision::of(text, Origin::Typed, lexicon, Weights::new(weights))
}
