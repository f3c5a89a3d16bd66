//! The decision card: where a text belongs, and what in it fills a blueprint.

mod slots;

pub use slots::{Action, Cue, Moment, Slots, Stance};
