//! Reading and editing text: frontmatter, JSON, Markdown, globs and words.
//!
//! Nothing here does I/O, and an edit keeps every byte that it has no reason to touch.

pub mod frontmatter;
pub mod glob;
pub mod inert;
pub mod json;
pub mod lines;
pub mod markdown;
pub mod name;
pub mod secrets;
pub mod terminal;
pub mod tree;
pub mod variables;
pub mod words;
pub mod yaml;

/// A range of bytes in a text.
pub type Span = std::ops::Range<usize>;
