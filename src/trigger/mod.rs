//! Estimating which skill or subagent a prompt would reach, from the words that the model is shown.
//!
//! It is an estimate: it compares words, where Claude compares meanings.

pub mod cases;
mod clauses;
mod estimate;
mod lexicon;
mod merger;
mod model;
mod profile;
pub mod rivals;
mod scorer;

pub use clauses::Clauses;
pub use estimate::{Basis, Estimate, Verdict};
pub use scorer::Scorer;
