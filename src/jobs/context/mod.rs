//! What a setup costs: each of its parts, when it loads, and roughly how many tokens it takes.
//!
//! Which files load is the client's own answer. Every token count is an estimate.

mod addition;
mod applicable;
mod inventory;
mod item;
pub mod tokens;

pub use addition::Addition;
pub use applicable::{Applicable, ApplyingHook, ApplyingRule};
pub use item::{Compaction, Item, Load, Part};

use crate::claude::client::listing::{Budget, Listing, Window};
use crate::claude::client::memory::{self, Memory};
use crate::claude::project::{Places, Setup};

#[derive(Debug)]
pub struct Report {
    /// By load time, and within that the largest first.
    pub items: Vec<Item>,
    /// For the model that the settings select, and then for a smaller one if that would drop
    /// anything.
    pub listings: Vec<ListingUse>,
}

/// How the skill listing fits one size of context.
#[derive(Debug, serde::Serialize)]
pub struct ListingUse {
    #[serde(flatten)]
    pub budget: Budget,
    /// The skills that are left with a name and no description.
    pub dropped: Vec<String>,
}

impl ListingUse {
    fn of(listing: &Listing<'_>) -> Self {
        Self {
            budget: listing.budget,
            dropped: listing
                .over_budget()
                .map(|skill| skill.name.clone())
                .collect(),
        }
    }
}

impl Report {
    /// For a session started in the working folder, which need not be the project's root.
    pub fn of(project: &Setup) -> Self {
        let places = Places {
            root: project.places.cwd.clone(),
            ..project.places.clone()
        };
        let setup = Setup::of_sites(&places, project.files.clone(), project.sites.clone());
        let folders = memory::subfolders(&places.root);
        let memory = Memory::with_folders(&setup, folders.iter().map(AsRef::as_ref));
        let listing = Listing::of(&setup);

        let mut items = inventory::texts(&setup, &memory, &listing, &project.places);
        items.extend(inventory::of_subfolders(&setup, &folders, &project.places));
        items.extend(inventory::configuration(&setup));
        items.sort_by_key(|item| (item.load, std::cmp::Reverse(item.tokens)));

        let mut listings = vec![ListingUse::of(&listing)];
        if listing.budget.window == Window::Large {
            let small = ListingUse::of(&Listing::in_window(&setup, Window::Small));
            if !small.dropped.is_empty() {
                listings.push(small);
            }
        }
        Self { items, listings }
    }

    pub fn loaded(&self, load: Load) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(move |item| item.load == load)
    }

    pub fn tokens(&self, load: Load) -> usize {
        item::total(self.loaded(load))
    }
}

/// The tokens that every session at the project's root starts with.
pub fn always(setup: &Setup) -> usize {
    let items = inventory::texts(
        setup,
        &Memory::of(setup),
        &Listing::of(setup),
        &setup.places,
    );
    item::total(items.iter().filter(|item| item.load == Load::Always))
}

#[cfg(test)]
mod tests;
