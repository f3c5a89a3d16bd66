//! Reading and editing text: frontmatter, JSON, Markdown and globs.
//!
//! Nothing here does I/O, and an edit keeps every byte that it has no reason to touch.

pub mod braces;
pub mod encoding;
pub mod frontmatter;
pub mod glob;
pub mod inert;
pub mod json;
pub mod lines;
pub mod markdown;
pub mod merge;
pub mod name;
pub mod secrets;
pub mod spelling;
pub mod terminal;
pub mod tree;
pub mod variables;
pub mod yaml;
pub mod yaml_map;

/// A range of bytes in a text.
pub type Span = std::ops::Range<usize>;
