//! What the taggers share: a small network that scores each token, its weights as they lie in the
//! binary, and a chain that cuts the scored tokens into runs.

pub mod chain;
pub mod network;
pub mod weights;
