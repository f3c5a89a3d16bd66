//! Tests that run the real binary, in one crate so that they link once.

mod hook;
mod real_client;
mod support;
