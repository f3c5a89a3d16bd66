//! What Claude Code would do with a setup: what it loads, lists, matches and permits.
//!
//! Nothing here judges a setup or runs any part of it.

pub mod calls;
pub mod hook_answer;
pub mod hook_io;
pub mod hook_shape;
pub mod hooks;
pub mod inert;
pub mod listing;
mod matcher;
pub mod memory;
pub mod permissions;
pub mod placeholders;
pub mod settings;
