//! Cutting a text into stretches, each with its role, and finding the code and the values in it.
//!
//! A learnt tagger does this: a linear-chain model over the tokens, trained by `cargo xtask train`.
//! It can be wrong, so a caller checks whatever would be lost by believing it.

pub mod chain;
pub mod classes;
mod edges;
pub mod features;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use super::reading::Reading;
use super::table::{self, Key, Table, Value};
use crate::format::Span;
use chain::{Chain, Row, Run};
pub use edges::span_of;

pub static TAGGER: Tagger<'static> = Tagger::new(include_bytes!("weights.bin"));

/// What a stretch of a text is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// Words about Claude or about retyping: "I keep telling it that".
    Frame,
    /// Chatter that instructs nothing: "my boss is picky".
    Aside,
    /// What only links two stretches or leads into one: "and then", "1.", "whenever I ask for".
    Joiner,
    /// What the whole job is: "flash the board", "a new endpoint".
    Task,
    /// The situation or moment in which the text applies: "CI is red".
    Occasion,
    /// What the person says to start it: "ship it".
    StartPhrase,
    /// The files that the text is about: "the frontend".
    Files,
    /// What the person supplies each time: "the PR number".
    Given,
    /// One thing to do, in its order.
    Step,
    /// A requirement that has no place in an order: "keep it under 80 words".
    Convention,
    /// What must not be done, with its negation.
    Ban,
    /// A statement: "resets are active low".
    Fact,
    /// What to report back.
    Report,
    /// A condition on a neighbouring stretch, with its "if".
    Condition,
    /// An exception to the stretch before.
    Exception,
    /// What is offered in place of what is banned.
    Alternative,
    /// Why.
    Reason,
}

impl Role {
    pub const ALL: [Self; 17] = [
        Self::Frame,
        Self::Aside,
        Self::Joiner,
        Self::Task,
        Self::Occasion,
        Self::StartPhrase,
        Self::Files,
        Self::Given,
        Self::Step,
        Self::Convention,
        Self::Ban,
        Self::Fact,
        Self::Report,
        Self::Condition,
        Self::Exception,
        Self::Alternative,
        Self::Reason,
    ];

    /// Whether it is talk around the instructions.
    pub fn is_chatter(self) -> bool {
        matches!(self, Self::Frame | Self::Aside)
    }

    /// Whether a file that is written from the text has no use for these words.
    pub fn is_left_out(self) -> bool {
        self.is_chatter() || self == Self::Joiner
    }
}

/// A run of tokens with one role. Its span takes in the punctuation and spaces that follow.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    pub role: Role,
    pub span: Span,
    pub tokens: std::ops::Range<usize>,
}

/// A text with its parts marked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tagged {
    /// In order. Together they cover the text, if it has a token at all.
    pub stretches: Vec<Stretch>,
    /// Commands, paths and code, which belong in backticks.
    pub code: Vec<Span>,
    /// Values that would be different the next time: the 1234 of "backport PR 1234".
    pub values: Vec<Span>,
    /// For each token, by how much it looks more like chatter than like anything else.
    pub chatter_leads: Vec<f32>,
}

/// What one step of a stored weight is worth.
const WEIGHT_STEP: f32 = 1.0 / 32.0;
/// A feature's row is stored in parts of this many weights.
const PART: usize = size_of::<Value>();
/// A part whose weights are all smaller than this is not stored.
const NEGLIGIBLE: f32 = 0.14;

#[derive(Clone, Copy, Debug)]
pub struct Tagger<'a>(Table<'a>);

impl<'a> Tagger<'a> {
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self(Table::new(bytes))
    }

    pub fn tag(self, reading: &Reading<'_>) -> Tagged {
        let scores: Vec<Row> = features::of(reading)
            .iter()
            .map(|keys| self.total(keys))
            .collect();
        let links: Vec<Row> = (0..Role::ALL.len())
            .map(|class| self.total(&[features::after(class)]))
            .collect();
        let marked = |chain: Chain| {
            let runs = chain.best_runs(&scores, &links);
            let inside = runs.into_iter().filter(|run| run.class == Chain::MARKED);
            inside
                .filter_map(|run| edges::of_marked(reading, run.tokens))
                .collect()
        };
        let stretch = |run: Run| Stretch {
            role: Role::ALL[run.class],
            span: span_of(reading, &run.tokens),
            tokens: run.tokens,
        };
        let roles = Chain::ROLES.best_runs(&scores, &links);
        Tagged {
            stretches: roles.into_iter().map(stretch).collect(),
            code: marked(Chain::CODE),
            values: marked(Chain::VALUES),
            chatter_leads: scores.iter().map(chatter_lead).collect(),
        }
    }

    fn total(self, keys: &[Key]) -> Row {
        let mut total = chain::ZERO;
        for key in keys {
            for (part, sums) in (0..).zip(total.chunks_mut(PART)) {
                let weights = self.0.get(key.byte(part)).unwrap_or_default();
                for (sum, weight) in sums.iter_mut().zip(weights) {
                    *sum += f32::from(weight.cast_signed()) * WEIGHT_STEP;
                }
            }
        }
        total
    }
}

fn chatter_lead(scores: &Row) -> f32 {
    let best = |is_chatter: bool| {
        let roles = Role::ALL
            .into_iter()
            .filter(|role| role.is_chatter() == is_chatter);
        let scores = roles.map(|role| scores[Chain::ROLES.member_column(role as usize)]);
        scores.fold(f32::MIN, f32::max)
    };
    best(true) - best(false)
}

/// The bytes that a [`Tagger`] reads these weights from.
pub fn weight_table(rows: &[(Key, Row)]) -> Vec<u8> {
    let mut entries = Vec::new();
    for (key, row) in rows {
        for (part, weights) in (0..).zip(row.chunks(PART)) {
            if weights.iter().all(|weight| weight.abs() < NEGLIGIBLE) {
                continue;
            }
            let mut value = Value::default();
            for (stored, weight) in value.iter_mut().zip(weights) {
                *stored = ((weight / WEIGHT_STEP).round() as i8).cast_unsigned();
            }
            entries.push((key.byte(part), value));
        }
    }
    table::build(&entries)
}
