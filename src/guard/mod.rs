//! Guards: a policy on files and commands, and the judging of tool calls against it.

mod examples;
mod install;
mod policy;
mod target;

pub use examples::{Call, Example};
pub use install::{NativeRules, Registration};
pub use policy::{Action, Ban, Policy, PolicyError};
