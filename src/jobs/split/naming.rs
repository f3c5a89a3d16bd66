//! Giving each proposal a name that is free.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Doubt, Proposal};
use crate::claude::client::listing::Listing;
use crate::claude::facts::{Kind, Scope, names};
use crate::claude::project::Setup;
use crate::format::name::Name;

/// Leaves room in a name for its number.
const STEM_BYTES: usize = 48;

pub fn settle(proposals: &mut [Proposal<'_>], setup: &Setup, listing: &Listing<'_>) {
    let listed: FxHashSet<&str> = listing.skills.iter().map(|it| it.name.as_str()).collect();
    let exists = |kind: Kind, name: &Name, scope: Scope| {
        if kind == Kind::Hook {
            return false;
        }
        let file = setup.places.file_of(kind, name.as_str(), scope);
        (kind == Kind::Skill && listed.contains(name.as_str()))
            || file.is_ok_and(|file| setup.files.exists(&file))
    };

    let mut given = FxHashSet::default();
    let mut last_numbers = FxHashMap::<String, usize>::default();
    for proposal in proposals {
        let kind = proposal.destination.kind();
        let scope = proposal.source.scope;
        let mut name = proposal.name.clone();
        if kind == Kind::Skill && exists(kind, &name, scope) {
            proposal.doubts.push(Doubt::NameTaken(name.to_string()));
        }
        if kind == Kind::Skill && is_reserved(name.as_str()) {
            name = Name::joined("our", name.as_str());
        }

        let mut stem = name.to_string();
        stem.truncate(stem.floor_char_boundary(STEM_BYTES));
        let number = last_numbers.entry(stem.clone()).or_insert(1);
        while exists(kind, &name, scope) || !given.insert(name.clone()) {
            *number += 1;
            name = Name::joined(&stem, &number.to_string());
        }
        proposal.name = name;
    }
}

fn is_reserved(skill: &str) -> bool {
    skill == names::SYNCED_SKILLS || names::BUILT_IN_COMMANDS.contains(&skill)
}
