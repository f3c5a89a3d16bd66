//! What a routine comes down to, for when nothing but its start phrase names it.

use super::frames::listed;
use super::sheet::{self, Haystack};
use crate::language::writing::Tongue;

/// One part alone would mislead.
const FEWEST_PARTS: usize = 2;
const MOST_PARTS: usize = 4;

/// "lint, tests, commit", in the order of the steps. Empty if we know too few of them.
pub fn gist(steps: &str, tongue: Tongue) -> String {
    let steps = Haystack::of(steps);
    let mut parts = Vec::new();
    for section in sheet::sections(include_str!("gist.txt")) {
        let keys = sheet::keys(&section, "words");
        let place = keys.iter().filter_map(|key| steps.find(key)).min();
        parts.extend(place.zip(section.wordings(tongue, "").pop()));
    }
    if parts.len() < FEWEST_PARTS {
        return String::new();
    }
    parts.sort();
    let names: Vec<_> = parts
        .into_iter()
        .map(|(_, name)| name)
        .take(MOST_PARTS)
        .collect();
    listed(&names, tongue).unwrap_or_default()
}
