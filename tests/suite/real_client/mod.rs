//! Tests against the real Claude Code, with a stand-in for the model and no network.
//!
//! They need Linux and the client from npm, so they are ignored unless asked for:
//!
//! ```text
//! CLAUDE_CODE_BINARY=/path/to/claude cargo test --test suite real_client -- --ignored
//! ```

mod harness;

mod bare;
mod blueprints;
mod check;
mod client;
mod context;
mod dead_guards;
mod generated;
mod guards;
mod hooks;
#[cfg(unix)]
mod inert;
#[cfg(unix)]
mod init;
mod mine;
mod policies;
mod preferences;
mod redraft;
mod sharing;
mod split;
mod triggers;
