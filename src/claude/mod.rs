//! All that claudegen knows about Claude Code.
//!
//! `facts` holds its tables, `project` reads a setup from the disk, and `client` works out what
//! Claude Code would do with that setup. `handler` builds the hook entries that claudegen writes.

pub mod client;
pub mod facts;
pub mod handler;
pub mod project;
