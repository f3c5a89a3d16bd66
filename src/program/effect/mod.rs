//! What a command line does, as far as its words say: only look, or act on the world.
//!
//! The two questions have opposite defaults. A program that no table knows is neither harmless
//! nor outward.

mod harmless;
mod outward;
mod scripts;

pub use harmless::is_harmless;
pub use outward::{Outward, outward};
pub use scripts::scripts_run_by;

use super::options::entries;

/// The arguments after `start`, a row's program and subcommands, if the command begins with it.
fn after<'a>(words: &'a [String], start: &str) -> Option<&'a [String]> {
    let mut rest = words;
    for (index, wanted) in start.split(' ').enumerate() {
        let (word, later) = rest.split_first()?;
        let word = match index {
            0 => super::shell::program_name(word),
            _ => word,
        };
        if word != wanted {
            return None;
        }
        rest = later;
    }
    Some(rest)
}
