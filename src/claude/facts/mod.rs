//! Claude Code's facts, as tables: kinds, fields, events, tools, names and limits.
//!
//! A fact stands here once. Flags, validation, lints and the reference pages all come from it.

pub mod events;
pub mod field;
pub mod fields;
mod kind;
pub mod limits;
pub mod names;
pub mod plugin;
pub mod settings;
pub mod shape;
pub mod tools;
mod version;

pub use kind::{Kind, Scope};
pub use version::Version;
