//! Phrases of what a person types to ask for something.

mod lead_in;

pub use lead_in::LeadIn;
