//! Giving each proposal a name that is free.

use rustc_hash::{FxHashMap, FxHashSet};

use super::judge::Pick;
use crate::claude::facts::names;
use crate::format::name::Name;
use crate::language::phrases::Phrases;
use crate::language::words;
use crate::language::writing::Tongue;

/// Leaves room in a name for its number.
const STEM_BYTES: usize = 48;

/// The name of a section whose title gives none.
const SECTION: &str = "section";
/// Where case is ignored, Claude Code loads the first two. Windows has no files of the others.
const SPECIAL_STEMS: [&str; 6] = ["claude", "agents", "con", "prn", "aux", "nul"];

/// The names that proposals have been given.
#[derive(Default)]
pub struct Names {
    given: FxHashSet<Name>,
    last_numbers: FxHashMap<String, usize>,
}

impl Names {
    /// The wanted name, with a number if it is given already or `exists`.
    pub fn give(&mut self, wanted: Name, exists: impl Fn(&Name) -> bool) -> Name {
        let mut stem = wanted.to_string();
        stem.truncate(stem.floor_char_boundary(STEM_BYTES));
        let number = self.last_numbers.entry(stem.clone()).or_insert(1);
        let mut name = wanted;
        while exists(&name) || !self.given.insert(name.clone()) {
            *number += 1;
            name = Name::joined(&stem, &number.to_string());
        }
        name
    }
}

/// From the section's title, and its owner's.
pub fn of_section(pick: &Pick<'_>, tongue: Tongue) -> Name {
    let own = pick.topic.title.name(tongue);
    let owner = pick.owner().and_then(|it| it.name(tongue));
    match (owner, own) {
        (Some(owner), Some(own)) => Name::joined(owner.as_str(), own.as_str()),
        (None, Some(name)) | (Some(name), None) => name,
        (None, None) => {
            let word = pick.occasion.map_or(SECTION.to_owned(), Phrases::name);
            Name::joined(&word, "")
        }
    }
}

/// What a plain file is called, without its extension. A title in another script keeps it, since
/// the English for it is a guess.
pub fn file_stem(pick: &Pick<'_>, name: &Name) -> String {
    let subject = pick.topic.title.subject().to_lowercase();
    if subject.contains(words::is_sign) {
        let parts = subject.split(|c: char| !c.is_alphanumeric());
        let mut stem = parts
            .filter(|it| !it.is_empty())
            .collect::<Vec<_>>()
            .join("-");
        stem.truncate(stem.floor_char_boundary(STEM_BYTES));
        return stem;
    }
    if SPECIAL_STEMS.contains(&name.as_str()) {
        return Name::joined("our", name.as_str()).to_string();
    }
    name.to_string()
}

/// A name that takes over none of Claude Code's own commands.
pub fn for_skill(name: Name) -> Name {
    let text = name.as_str();
    if text == names::SYNCED_SKILLS || names::BUILT_IN_COMMANDS.contains(&text) {
        return Name::joined("our", text);
    }
    name
}
