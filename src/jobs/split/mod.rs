//! Moving what only some tasks or files need out of a CLAUDE.md.
//!
//! ```text
//! Source -> outline -> evidence -> judge -> placing -> Proposal -> assemble -> Plan
//! ```
//!
//! A moved section leaves its heading and one line that says when to read it, so a wrong move costs
//! a look-up. Every line that leaves the file stands in a new one.

pub mod ask;
mod assemble;
mod doubt;
mod evidence;
mod guards;
mod judge;
mod links;
mod naming;
mod outline;
mod paths;
mod placing;
mod pointer;
mod proposal;
mod propose;
mod shape;
mod skill;
mod source;
mod ties;
mod title;

pub use assemble::plan;
pub use doubt::Doubt;
pub use placing::has_reference;
pub use proposal::{Destination, Proposal};
pub use propose::{propose, propose_with};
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
