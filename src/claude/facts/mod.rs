//! Claude Code's facts, as tables: kinds, fields, events, tools, names and limits.
//!
//! A fact stands here once. Flags, validation, lints and the reference pages all come from it.

mod event;
pub mod field;
pub mod fields;
pub mod files;
mod handler_type;
mod kind;
pub mod limits;
pub mod names;
pub mod payload;
pub mod plugin;
pub mod reply;
pub mod server;
pub mod settings;
pub mod shape;
mod starter;
mod table;
pub mod tools;
mod version;

pub use event::{Event, Power, Subject, UnknownEvent};
pub use handler_type::HandlerType;
pub use kind::{Kind, Scope};
pub use starter::Starter;
pub use tools::Tool;
pub use version::Version;
