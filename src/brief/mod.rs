//! Reading a text, once: where it belongs, and what in it fills a blueprint.
//!
//! ```text
//! text -> tokens -> the lexicon's concepts -> slots -> features -> weights -> Decision
//!                                          -> clauses -> outline, reach, globs -> Brief -> verify
//! ```
//!
//! Slots come from grammar alone, so no weight can turn a rule into its opposite.

mod classifier;
mod contents;
mod decision;
pub mod description;
mod globs;
pub mod guards;
mod layout;
pub mod naming;
pub mod outline;
mod parts;
pub mod policy;
mod project;
pub mod prompts;
pub mod reach;
mod read;
mod reasons;
mod slots;
#[cfg(test)]
mod tests;
mod verdicts;
mod verify;

#[doc(hidden)]
pub use classifier::training;
pub use contents::{Ability, Brief};
use decision::Origin;
pub use decision::{Candidate, Decision, Part};
pub use project::Project;
pub use read::nameless;
pub use slots::{Action, Cue, Moment, Mood, Policy, Slots, Stance, globs_of_type, list_item};
pub use verdicts::{facts, label};
pub use verify::Fault;

use crate::claude::facts::Kind;
use crate::language::fold::composed;
use crate::language::lexicon::LEXICON;
use crate::language::reading::Reading;
use outline::Clauses;

/// Where something that a person typed belongs.
pub fn classify(text: &str) -> Decision {
    Decision::of(text, Origin::Typed, LEXICON, classifier::WEIGHTS)
}

/// The same, with the text cut into clauses from the same reading.
pub fn classify_and_cut(text: &str) -> (Decision, Clauses) {
    let text = composed(text);
    let reading = Reading::of(&text, LEXICON);
    let decision = Decision::read(&text, &reading, Origin::Typed, classifier::WEIGHTS);
    let clauses = Clauses::read(&text, &reading, decision.kind.unwrap_or(Kind::Memory));
    (decision, clauses)
}

/// The slots and the clauses of a text whose kind is known.
pub fn cut(text: &str, kind: Kind) -> (Slots, Clauses) {
    let text = composed(text);
    let reading = Reading::of(&text, LEXICON);
    let clauses = Clauses::read(&text, &reading, kind);
    (Slots::read(&reading), clauses)
}

/// Where a typed text belongs if it is taken as one instruction. It looks for no [`Part`]s.
pub fn classify_as_one(text: &str) -> Decision {
    let text = composed(text);
    let reading = Reading::of(&text, LEXICON);
    Decision::whole(&reading, Origin::Typed, classifier::WEIGHTS)
}

/// Where a line or section of a CLAUDE.md belongs. Most are where they should be, so this leans to
/// memory.
pub fn classify_memory(text: &str) -> Decision {
    Decision::of(text, Origin::MemoryFile, LEXICON, classifier::WEIGHTS)
}
