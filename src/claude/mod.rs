//! All that claudegen knows about Claude Code.
//!
//! `facts` holds its tables, `project` reads a setup from the disk, and `client` works out what
//! Claude Code would do with that setup.

pub mod client;
pub mod facts;
pub mod project;
