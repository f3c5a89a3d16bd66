//! First tests for what has none: `claudegen test --draft`.
//!
//! Nothing that is tested is changed or run.

pub mod claude;
mod history;
pub mod hooks;
mod patterns;
mod prompts;
mod uses;

pub use history::from_history;
pub use prompts::Drafter;
