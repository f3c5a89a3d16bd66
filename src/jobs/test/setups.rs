//! The setups whose tests run together.

use std::path::PathBuf;

use crate::claude::project::{Files, Layout, Places, Setup, listed_plugins};

/// The project's setup, and then that of each plugin that it lists as a marketplace. A plugin is
/// installed by itself, so the others are not its siblings. Inside a plugin, it is the only one.
pub fn setups(places: &Places) -> Vec<Setup> {
    let mut plugins = listed_plugins(&places.root);
    plugins.retain(|folder| folder.starts_with(&places.root) && folder.is_dir());
    plugins.sort();
    plugins.dedup();
    let of_plugin = |folder: &PathBuf| {
        let places = Places {
            cwd: folder.clone(),
            root: folder.clone(),
            layout: Layout::Plugin,
            ..places.clone()
        };
        Setup::discover(&places, Files::default())
    };
    let (top, nested): (Vec<_>, Vec<_>) = plugins.iter().partition(|it| **it == places.root);
    if let Some(around) = nested.iter().rfind(|it| places.cwd.starts_with(it)) {
        return vec![of_plugin(around)];
    }
    let project = match top.first() {
        Some(top) => of_plugin(top),
        None => Setup::discover(places, Files::default()),
    };
    std::iter::once(project)
        .chain(nested.into_iter().map(of_plugin))
        .collect()
}
