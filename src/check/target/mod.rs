//! From the paths that a person names to the setups in and around them, each seen as a session
//! would see it.

mod footing;
mod layout;
mod survey;

use std::path::{Path, PathBuf};

use footing::Footing;
use layout::Found;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Diagnostic, Options, diagnostic, run};
use crate::claude::project::{Files, Layout, Places, Setup, Site};
use crate::system::{disk, git};

/// Below this many setups, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 8;

#[derive(Debug)]
struct Target {
    places: Places,
    /// `None` for whatever a session started at the root would find.
    only: Option<Layout>,
    footing: Footing,
    reported: Vec<PathBuf>,
}

impl Target {
    fn check(&self, files: &Files, options: &Options) -> Vec<Diagnostic> {
        let places = &self.places;
        let files = files.remembering();
        // Most of what rules look for at the top isn't there, which one listing settles.
        files.list(&places.root);
        let setup = match self.only {
            Some(layout) => Setup::of_sites(places, files, vec![Site::new(layout, &places.root)]),
            None => Setup::discover(places, files),
        };
        let mut found = run(&setup, &self.reported, options);
        for diagnostic in &mut found {
            self.footing.weigh(diagnostic);
        }
        found
    }
}

#[derive(Debug, Default)]
pub struct Targets(Vec<Target>);

impl Targets {
    /// The project, every plugin and nested setup in it, and user scope.
    pub fn everything(places: &Places) -> Self {
        let mut targets = Self::default();
        let is_home = Some(&places.root) == places.home.as_ref();
        if !is_home {
            targets.add(places, &places.root);
        }
        if let Some(config) = &places.config {
            targets.add(places, config);
        }
        targets
    }

    /// Adds a file or folder, and says whether it holds or belongs to any setup.
    pub fn add(&mut self, places: &Places, path: &Path) -> bool {
        if places
            .config
            .as_ref()
            .is_some_and(|config| path.starts_with(config))
        {
            // User scope is reported as this project sees it, where its rules and hooks take
            // effect.
            self.push(Target {
                places: places.clone(),
                only: None,
                footing: Footing::InPlace,
                reported: vec![path.to_owned()],
            });
            return true;
        }
        let found = survey::around(path, places);
        let git_root = path
            .ancestors()
            .find(|folder| git::is_root(folder) && Some(*folder) != places.home.as_deref());
        for it in &found {
            let Found {
                root,
                layout,
                footing,
                has_manifest,
                is_memory_only,
            } = it;
            let places = Places {
                cwd: root.clone(),
                root: root.clone(),
                layout: if *has_manifest || *layout == Layout::Plugin {
                    Layout::Plugin
                } else {
                    Layout::Project
                },
                git_root: git_root
                    .filter(|top| root.starts_with(top))
                    .map(Path::to_owned),
                home: places.home.clone(),
                config: if *layout == Layout::Config {
                    Some(root.clone())
                } else {
                    places.config.clone()
                },
            };
            let is_alone = *layout != Layout::Project || *is_memory_only;
            let mut reported = Vec::new();
            for part in it.parts() {
                if part.starts_with(path) {
                    reported.push(part);
                } else if part == *root || path.starts_with(&part) {
                    reported.push(path.to_owned());
                }
            }
            self.push(Target {
                places,
                only: is_alone.then_some(*layout),
                footing: *footing,
                reported,
            });
        }
        !found.is_empty()
    }

    fn push(&mut self, new: Target) {
        let is_same =
            |known: &&mut Target| known.only == new.only && known.places.root == new.places.root;
        match self.0.iter_mut().find(is_same) {
            Some(known) => known.reported.extend(new.reported),
            None => self.0.push(new),
        }
    }

    pub fn check(&self, files: &Files, options: &Options) -> Vec<Diagnostic> {
        let check = |target: &Target| target.check(files, options);
        let mut found = if self.0.len() < PARALLEL_FROM {
            self.0.iter().flat_map(check).collect()
        } else {
            self.0.par_iter().flat_map_iter(check).collect()
        };
        diagnostic::sort(&mut found);
        drop_linked_copies(&mut found);
        found
    }
}

/// Keeps the gravest of the findings that links make of one fault in one file.
fn drop_linked_copies(found: &mut Vec<Diagnostic>) {
    let mut by_fault: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, it) in found.iter().enumerate() {
        let fault = (
            it.rule,
            it.position.line,
            it.position.column,
            it.path.file_name(),
        );
        by_fault.entry(fault).or_default().push(index);
    }
    let mut is_copy = vec![false; found.len()];
    let mut real_paths = disk::RealPaths::default();
    // Most faults are alone in their place, and cost no look at the disk.
    for mut indices in by_fault.into_values().filter(|indices| indices.len() > 1) {
        indices.sort_by_key(|index| std::cmp::Reverse(found[*index].severity));
        let mut names = FxHashMap::default();
        for index in indices {
            let path = &found[index].path;
            if let Ok(real) = real_paths.of(path) {
                is_copy[index] = *names.entry(real).or_insert(path) != path;
            }
        }
    }
    let mut is_copy = is_copy.into_iter();
    found.retain(|_| is_copy.next() == Some(false));
}
