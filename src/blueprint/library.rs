//! Finding the blueprints of a kind, and choosing among them.

use include_dir::{Dir, DirEntry, include_dir};

use super::{Blueprint, BlueprintError, Values};
use crate::card::Slots;
use crate::project::Setup;
use crate::spec::Kind;
use crate::system::disk;

static EMBEDDED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/blueprints");

/// A kind's blueprints, by name.
pub fn load(kind: Kind, _setup: &Setup) -> Result<Vec<Blueprint>, BlueprintError> {
    let folders = EMBEDDED.get_dir(kind.as_str()).into_iter().flat_map(Dir::dirs);
    folders.map(|folder| embedded(kind, folder)).collect()
}

fn embedded(kind: Kind, folder: &Dir<'_>) -> Result<Blueprint, BlueprintError> {
    let (mut files, mut pending) = (std::collections::BTreeMap::new(), Vec::from_iter(folder.entries()));
    while let Some(entry) = pending.pop() {
        match (entry, entry.path().strip_prefix(folder.path())) {
            (DirEntry::File(file), Ok(path)) => {
                files.extend(file.contents_utf8().map(|text| (disk::slashed(path), text.to_owned())))
            }
            _ => pending.extend(entry.children()),
        }
    }
    let name = folder.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
    Blueprint::parse(kind, name, format!("blueprints/{}", disk::slashed(folder.path())), files)
}

/// The blueprint whose most specific condition holds.
pub fn choose<'a>(blueprints: &'a [Blueprint], slots: &Slots, given: &Values) -> Option<&'a Blueprint> {
    let ranked = blueprints.iter().filter_map(|blueprint| {
        let weight = blueprint.manifest.when.iter().filter_map(|condition| condition.weight(slots, given)).max()?;
        Some(((weight, blueprint.manifest.priority), blueprint))
    });
    ranked.max_by_key(|(rank, _)| *rank).map(|(_, blueprint)| blueprint)
}
