//! Reading a text, once: where it belongs, and what in it fills a blueprint.
//!
//! ```text
//! text -> tokens -> the lexicon's concepts -> slots -> features -> weights -> Decision
//! ```
//!
//! Slots come from grammar alone, so no weight can turn a rule into its opposite.

mod bans;
mod classifier;
mod contents;
mod decision;
pub mod description;
pub mod naming;
pub mod outline;
mod parts;
pub mod policy;
pub mod prompts;
mod reasons;
mod slots;
#[cfg(test)]
mod tests;
mod verdicts;

pub use bans::{Forbidden, WrittenBan, may_forbid, written_bans};
#[doc(hidden)]
pub use classifier::training;
pub use contents::{Ability, Brief};
use decision::Origin;
pub use decision::{Candidate, Decision, Part};
pub use slots::{
    Action, Cue, Moment, Mood, Moods, Policy, Slots, Stance, globs_of_type, list_item,
};
pub use verdicts::{Facts, Question, facts, label};

use crate::language::lexicon::LEXICON;

/// Where something that a person typed belongs.
pub fn classify(text: &str) -> Decision {
    Decision::of(text, Origin::Typed, LEXICON, classifier::WEIGHTS)
}

/// Where a line or section of a CLAUDE.md belongs. Most are where they should be, so this leans to
/// memory.
pub fn classify_memory(text: &str) -> Decision {
    Decision::of(text, Origin::MemoryFile, LEXICON, classifier::WEIGHTS)
}
