//! Running a setup's tests: do its skills and subagents trigger, and do its hooks block?

pub mod hook;
pub mod trigger;
