//! Auto memory: where its index is, and how much of it loads.

use std::path::{Path, PathBuf};

use super::content;
use crate::claude::client::settings;
use crate::claude::facts::limits;
use crate::claude::project::{Places, Setup};
use crate::format::frontmatter;
use crate::system::git::Repository;

/// The index, unless the settings switch auto memory off.
pub fn index(setup: &Setup) -> Option<PathBuf> {
    let setting = |keys: &[&str]| settings::effective(setup, keys).map(|(_, node)| node);
    let switch =
        setting(&["env", "CLAUDE_CODE_DISABLE_AUTO_MEMORY"]).and_then(|node| node.as_str());
    let is_off = switch.and_then(frontmatter::parse_bool).unwrap_or_else(|| {
        setting(&["autoMemoryEnabled"]).is_some_and(|node| node.as_bool() == Some(false))
    });
    if is_off {
        return None;
    }
    let places = &setup.places;
    let chosen = setting(&["autoMemoryDirectory"])
        .and_then(|node| {
            content::import_target(node.as_str()?, Path::new(""), places.home.as_deref())
        })
        .filter(|folder| folder.is_absolute());
    let default = || {
        let top = places.git_root.as_deref().unwrap_or(&places.root);
        let repository = main_worktree(top).unwrap_or_else(|| top.to_owned());
        Some(
            places
                .config
                .as_ref()?
                .join("projects")
                .join(Places::history_folder_name(&repository))
                .join("memory"),
        )
    };
    Some(chosen.or_else(default)?.join("MEMORY.md"))
}

/// The lines of the index that fit.
pub fn loaded_part(text: &str) -> &str {
    let mut end = 0;
    for line in text.split_inclusive('\n').take(limits::AUTO_MEMORY_LINES) {
        if end + line.len() > limits::AUTO_MEMORY_BYTES {
            break;
        }
        end += line.len();
    }
    // A first line that is too long by itself is cut.
    if end == 0 {
        end = text.floor_char_boundary(limits::AUTO_MEMORY_BYTES);
    }
    text[..end].trim_end()
}

/// Every worktree of a repository shares the memory of the first.
fn main_worktree(top: &Path) -> Option<PathBuf> {
    Repository::at(top).main_worktree().map(Path::to_owned)
}
