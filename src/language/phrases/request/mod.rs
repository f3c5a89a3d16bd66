//! Phrases of what a person types to ask for something.

mod chore;
mod fact;
mod lead_in;
mod signal;
mod subject;

pub use chore::Chore;
pub use fact::Fact;
pub use lead_in::LeadIn;
pub use signal::Signal;
pub use subject::Subject;
