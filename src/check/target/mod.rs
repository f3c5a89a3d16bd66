//! From the paths that a person names to the setups in and around them, each seen as a session
//! would see it.

mod survey;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use survey::Found;

use super::{Diagnostic, Options, diagnostic, run};
use crate::claude::project::{Files, Layout, Places, Setup, Site};
use crate::system::git;

/// Below this many setups, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 8;

#[derive(Debug)]
struct Target {
    places: Places,
    /// `None` for whatever a session started at the root would find.
    only: Option<Layout>,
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
        run(&setup, &self.reported, options)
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
            self.push(places.clone(), None, path);
            return true;
        }
        let found = survey::around(path, places);
        let git_root = path
            .ancestors()
            .find(|folder| git::is_root(folder) && Some(*folder) != places.home.as_deref());
        for Found {
            root,
            layout,
            has_manifest,
            is_memory_only,
        } in &found
        {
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
            self.push(
                places,
                is_alone.then_some(*layout),
                if root.starts_with(path) { root } else { path },
            );
        }
        !found.is_empty()
    }

    fn push(&mut self, places: Places, only: Option<Layout>, reported: &Path) {
        match self
            .0
            .iter_mut()
            .find(|known| known.only == only && known.places.root == places.root)
        {
            Some(known) => known.reported.push(reported.to_owned()),
            None => self.0.push(Target {
                places,
                only,
                reported: vec![reported.to_owned()],
            }),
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
        found
    }
}
