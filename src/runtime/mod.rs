//! What generated hooks call: `claudegen guard` and `claudegen hook`.

pub mod guard;
pub mod hook;
