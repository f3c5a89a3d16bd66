//! The classifier: a weight for each feature and verdict, added up and turned into probabilities.

pub mod familiarity;
pub mod features;
pub mod training;

use features::Feature;

use crate::claude::facts::Kind;
use crate::language::table::{Key, Table};

pub static WEIGHTS: Weights<'static> = Weights::new(include_bytes!("weights.bin"));

/// What the classifier can answer, in the order of every row of weights. `None` is "nowhere".
pub const VERDICTS: [Option<Kind>; 8] = [
    Some(Kind::Hook),
    Some(Kind::Skill),
    Some(Kind::Subagent),
    Some(Kind::Mcp),
    Some(Kind::Memory),
    Some(Kind::Rule),
    Some(Kind::OutputStyle),
    None,
];

/// One number for each verdict.
pub type Row = [f32; VERDICTS.len()];

/// What one step of a stored weight is worth.
const STEP: f32 = 1.0 / 32.0;

#[derive(Clone, Copy, Debug)]
pub struct Weights<'a>(Table<'a>);

impl<'a> Weights<'a> {
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(Table::new(bytes))
    }

    pub fn knows(self, key: Key) -> bool {
        self.0.get(key).is_some()
    }

    /// What each feature adds to each verdict.
    pub fn votes(self, features: &[Feature]) -> Vec<Row> {
        let vote = |feature: &Feature| {
            self.0
                .get(feature.key)
                .unwrap_or_default()
                .map(|weight| f32::from(weight.cast_signed()) * STEP * feature.value)
        };
        features.iter().map(vote).collect()
    }
}

pub fn total(votes: impl IntoIterator<Item = Row>) -> Row {
    votes.into_iter().fold(Row::default(), |sum, vote| {
        std::array::from_fn(|verdict| sum[verdict] + vote[verdict])
    })
}

/// Scores as shares of one.
pub fn softmax<const N: usize>(scores: [f32; N]) -> [f32; N] {
    let best = scores.into_iter().fold(f32::MIN, f32::max);
    let raised = scores.map(|score| exp(score - best));
    let sum: f32 = raised.iter().sum();
    raised.map(|share| share / sum)
}

/// Near enough to `f32::exp`, which differs between platforms and would make training differ too.
#[inline]
fn exp(x: f32) -> f32 {
    (0..10).fold((1.0 + x / 1024.0).max(0.0), |power, _| power * power)
}
