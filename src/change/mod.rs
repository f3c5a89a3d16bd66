//! Changing a setup: a plan of edits, its preview, writing it, and taking it back.

pub mod apply;
pub mod guard_handlers;
pub mod ignores;
pub mod plan;
pub mod undo;
