//! Reading programs without running them.

pub mod shell;
