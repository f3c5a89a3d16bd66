//! Tests that run the real binary, in one crate so that they link once.

mod blueprints;
mod hook;
#[cfg(unix)]
mod interview;
mod new;
mod real_client;
mod support;
mod triggers;
mod triggers_live;
mod writing;
