//! The plugins that a marketplace keeps in its own folder.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::claude::facts::plugin;
use crate::format::lines;
use crate::system::disk;

#[derive(Deserialize)]
struct Catalogue<'a> {
    #[serde(borrow)]
    plugins: Vec<Entry<'a>>,
}

#[derive(Deserialize)]
struct Entry<'a> {
    #[serde(borrow)]
    source: Option<&'a RawValue>,
}

/// The folders that the marketplace at `root` lists, which need no manifest to be plugins.
pub fn listed_plugins(root: &Path) -> Vec<PathBuf> {
    let text = disk::read_text(&root.join(plugin::CATALOGUE));
    let text = text.ok().flatten().unwrap_or_default();
    let catalogue = serde_json::from_str::<Catalogue<'_>>(lines::without_bom(&text));
    let entries = catalogue.map_or(Vec::new(), |all| all.plugins);
    let paths = entries
        .iter()
        .filter_map(|entry| serde_json::from_str::<String>(entry.source?.get()).ok());
    paths
        .map(|path| disk::normalise(&root.join(path)))
        .collect()
}
