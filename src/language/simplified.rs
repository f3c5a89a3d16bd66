//! The Simplified forms of Chinese and Japanese characters.

/// Pairs of a Traditional or Japanese character and its Simplified form, in order. The build script
/// takes them from OpenCC's dictionaries, through the `hanconv` crate.
pub static SIMPLIFIED: &[(char, char)] = include!(concat!(env!("OUT_DIR"), "/simplified.rs"));
