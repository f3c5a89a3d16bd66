//! Finding what a person keeps retyping, in Claude Code's own history.
//!
//! ```text
//! history and transcripts -> prompts -> clauses -> weighted terms -> groups -> candidates
//! ```
//!
//! The history is only read. No text leaves this module without its secrets masked.

mod argument;
mod candidate;
mod clauses;
mod coverage;
mod group;
mod intent;
mod read;
mod request;
mod terms;
mod wording;

pub use candidate::Candidate;
pub use coverage::Existing;
pub use read::{History, Sources, Start, Starter};

use crate::claude::project::Setup;

/// The most worthwhile repeats first, at most `limit` of them.
pub fn candidates(history: &History, setup: &Setup, limit: usize) -> Vec<Candidate> {
    let mut terms = terms::Terms::default();
    let wordings = wording::collect(&history.prompts, &mut terms);
    let vectors: Vec<_> = wordings.iter().map(|it| &it.vector).collect();
    let groups = group::similar(&vectors);
    let mut candidates = candidate::rank(&groups, &wordings, history, limit);
    let passages = coverage::Passages::of(setup, &mut terms);
    for candidate in &mut candidates {
        candidate.existing = passages.covering(candidate, &mut terms);
    }
    candidates
}
