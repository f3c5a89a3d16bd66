//! What a change to a setup does to its cost.

use std::fmt;

use super::{Item, Load, inventory, item, tokens};
use crate::claude::client::listing::Listing;
use crate::claude::client::memory::Memory;
use crate::claude::project::Setup;

/// Estimated tokens gained at each load time, or shed if negative. It displays as a sentence.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Addition {
    pub always: isize,
    pub with_file: isize,
    pub on_task: isize,
    pub own_context: isize,
    /// The skills whose descriptions no longer fit the listing.
    pub pushed_off: Vec<String>,
}

impl Addition {
    /// It reads no subfolder of the project, so it is quick in a repository of any size.
    pub fn between(before: &Setup, after: &Setup) -> Self {
        Self::with_listing(before, after, &Listing::of(after))
    }

    /// The same, for a caller that has the listing of `after` already.
    pub fn with_listing(before: &Setup, after: &Setup, listing: &Listing<'_>) -> Self {
        let old = Cost::of(before, &Listing::of(before));
        let new = Cost::of(after, listing);
        let gain = |load| new.tokens(load) - old.tokens(load);
        let mut pushed_off = new.over_budget.clone();
        pushed_off.retain(|name| !old.over_budget.contains(name));
        Self {
            always: gain(Load::Always),
            with_file: gain(Load::WithFile),
            on_task: gain(Load::OnTask),
            own_context: gain(Load::OwnContext),
            pushed_off,
        }
    }
}

/// What one setup loads.
struct Cost {
    items: Vec<Item>,
    over_budget: Vec<String>,
}

impl Cost {
    fn of(setup: &Setup, listing: &Listing<'_>) -> Self {
        Self {
            items: inventory::texts(setup, &Memory::of(setup), listing, &setup.places),
            over_budget: listing.over_budget().map(|it| it.name.clone()).collect(),
        }
    }

    fn tokens(&self, load: Load) -> isize {
        item::total(self.items.iter().filter(|item| item.load == load)).cast_signed()
    }
}

impl fmt::Display for Addition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = |gain: isize| tokens::show(gain.unsigned_abs());
        match self.always {
            0 => write!(f, "It adds no text to the start of a session")?,
            gain @ 1.. => write!(f, "It adds about {} tokens to every session", size(gain))?,
            gain => write!(f, "It saves about {} tokens in every session", size(gain))?,
        }
        let later = [
            (self.with_file, "with a matching file"),
            (self.on_task, "on a task"),
            (self.own_context, "in a subagent"),
        ];
        let later: Vec<_> = later
            .iter()
            .filter(|(gain, _)| *gain > 0)
            .map(|(gain, when)| format!("{} tokens {when}", size(*gain)))
            .collect();
        if !later.is_empty() {
            write!(f, ", and loads about {}", later.join(" and "))?;
        }
        if !self.pushed_off.is_empty() {
            write!(
                f,
                ". The skill listing is full, so Claude sees no description of {}",
                self.pushed_off.join(", ")
            )?;
        }
        write!(f, ".")
    }
}
