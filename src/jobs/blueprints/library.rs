//! Finding the blueprints of a kind, and choosing among them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use clap::ValueEnum;
use include_dir::{Dir, include_dir};

use super::{Blueprint, BlueprintError, Evidence, Origin, folder};
use crate::claude::facts::Kind;
use crate::claude::project::{Layout, Setup};
use crate::system::disk;

/// The folder of a setup that holds `KIND/NAME/`.
pub const FOLDER: &str = "blueprints";

static EMBEDDED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/blueprints");

#[derive(Clone, Debug)]
pub struct Broken {
    pub name: String,
    pub origin: Origin,
    pub error: BlueprintError,
}

/// The blueprints of one kind. A broken one is an error only when it is the one that is needed.
#[derive(Clone, Debug, Default)]
pub struct Library {
    /// Where a broken one overrides another, that other still says when the name is needed.
    readable: BTreeMap<String, Blueprint>,
    broken: BTreeMap<String, Broken>,
}

impl Library {
    pub fn built_in(kind: Kind) -> Self {
        static PARSED: [OnceLock<Library>; Kind::ALL.len()] = [const { OnceLock::new() }; _];
        PARSED[kind as usize]
            .get_or_init(|| Self::parse_embedded(kind))
            .clone()
    }

    fn parse_embedded(kind: Kind) -> Self {
        let mut library = Self::default();
        for embedded in EMBEDDED
            .get_dir(kind.as_str())
            .into_iter()
            .flat_map(Dir::dirs)
        {
            let name = embedded
                .path()
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            let shown = format!("{FOLDER}/{}", disk::slashed(embedded.path()));
            let parsed = Blueprint::parse(
                kind,
                name.clone(),
                Origin::BuiltIn,
                shown,
                folder::embedded(embedded),
            );
            library.add(name, Origin::BuiltIn, parsed);
        }
        library
    }

    /// The built-in blueprints, overridden by the user's and then by the project's.
    pub fn of(kind: Kind, setup: &Setup) -> Self {
        let mut library = Self::built_in(kind);
        let holders = kind_folders(setup).filter(|(_, _, found)| *found == Some(kind));
        for (origin, holder, _) in holders {
            for (name, path) in folders_in(setup, holder) {
                let files = folder::read(&path, origin, setup);
                let shown = setup.places.show(&path);
                let parsed = files
                    .and_then(|files| Blueprint::parse(kind, name.clone(), origin, shown, files));
                library.add(name, origin, parsed);
            }
        }
        library
    }

    /// The folders that stand where a kind's should, and are named after none.
    pub fn strays(setup: &Setup) -> impl Iterator<Item = PathBuf> {
        kind_folders(setup)
            .filter(|(_, _, kind)| kind.is_none())
            .map(|(_, path, _)| path)
    }

    fn add(&mut self, name: String, origin: Origin, parsed: Result<Blueprint, BlueprintError>) {
        match parsed {
            Ok(blueprint) => {
                self.broken.remove(&name);
                self.readable.insert(name, blueprint);
            }
            Err(error) => {
                self.broken.insert(
                    name.clone(),
                    Broken {
                        name,
                        origin,
                        error,
                    },
                );
            }
        }
    }

    /// Those that can be used, by name.
    pub fn usable(&self) -> impl Iterator<Item = &Blueprint> {
        self.readable
            .values()
            .filter(|blueprint| !self.broken.contains_key(&blueprint.name))
    }

    pub fn broken(&self) -> impl Iterator<Item = &Broken> {
        self.broken.values()
    }

    pub fn named(&self, name: &str) -> Result<Option<&Blueprint>, BlueprintError> {
        match self.broken.get(name) {
            Some(broken) => Err(broken.error.clone()),
            None => Ok(self.readable.get(name)),
        }
    }

    /// The blueprint whose most specific condition holds.
    pub fn choose(&self, evidence: &Evidence<'_>) -> Result<Option<&Blueprint>, BlueprintError> {
        let ranked = self.readable.values().filter_map(|blueprint| {
            let weight = blueprint
                .manifest
                .when
                .iter()
                .filter_map(|it| it.weight(evidence))
                .max()?;
            Some((
                (weight, blueprint.manifest.priority, blueprint.origin),
                blueprint,
            ))
        });
        ranked
            .max_by_key(|(rank, _)| *rank)
            .map_or(Ok(None), |(_, blueprint)| self.named(&blueprint.name))
    }
}

/// Each `blueprints/KIND`, in the order of overriding.
fn kind_folders(setup: &Setup) -> impl Iterator<Item = (Origin, PathBuf, Option<Kind>)> {
    setup
        .sites
        .iter()
        .filter(|site| site.layout != Layout::Plugin)
        .flat_map(|site| {
            let origin = if site.layout == Layout::Config {
                Origin::User
            } else {
                Origin::Project
            };
            folders_in(setup, site.setup_folder().join(FOLDER))
                .map(move |(name, path)| (origin, path, Kind::from_str(&name, false).ok()))
        })
}

fn folders_in(setup: &Setup, holder: PathBuf) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    let folders = setup
        .files
        .list(&holder)
        .into_iter()
        .filter(|entry| entry.is_folder);
    let named = folders.filter_map(|entry| {
        Some((
            entry.path.file_name()?.to_string_lossy().into_owned(),
            entry.path,
        ))
    });
    named.filter(|(name, _)| !name.starts_with('.'))
}
