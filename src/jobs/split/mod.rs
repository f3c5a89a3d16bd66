//! Moving what only some tasks or files need out of a CLAUDE.md.
//!
//! Hiding a fact that every task needs is worse than leaving a procedure, so a section stays unless
//! something says when it is needed. Every line that leaves the file stands in a new one.

mod assemble;
mod description;
mod doubt;
mod guards;
mod headings;
mod links;
mod naming;
mod outline;
mod paths;
mod proposal;
mod propose;
mod source;
mod ties;

pub use assemble::plan;
pub use doubt::Doubt;
pub use proposal::{Destination, Proposal};
pub use propose::propose;
pub use source::Source;

#[derive(Debug, thiserror::Error)]
pub enum SplitError {
    #[error("can't write {name}: {source}")]
    Generate {
        name: String,
        source: crate::jobs::new::GenerateError,
    },
    #[error(
        "the blueprint `{blueprint}` leaves out some of \"{title}\"; \
         make your copy of it print the whole text"
    )]
    LosesText { blueprint: String, title: String },
}

#[cfg(test)]
mod tests;
