//! Reading programs without running them, and the tables of what well-known programs do.

pub mod cmdlets;
pub mod effect;
pub mod functions;
mod interpreters;
pub mod lexer;
pub mod options;
pub mod shell;
pub mod spellings;
pub mod tools;
pub mod wrappers;

pub use interpreters::{Interpreter, Language};
