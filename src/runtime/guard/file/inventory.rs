//! The guards files of a setup, and how each stands to its settings.

use std::path::PathBuf;

use super::GuardsFile;
use super::handlers::{self, Handlers};
use crate::claude::client::hooks::{Hook, Source};
use crate::claude::client::settings;
use crate::claude::facts::Scope;
use crate::claude::project::{JsonFile, Layout, Setup, Site, guards_file};
use crate::runtime::guard::Policy;
use crate::system::git;

/// One place where guards can be kept.
#[derive(Debug)]
pub struct Store {
    pub site: Site,
    pub scope: Scope,
    pub path: PathBuf,
    /// `None` if there is no file at the path.
    pub file: Option<GuardsFile>,
}

impl Store {
    pub fn policies(&self) -> impl Iterator<Item = &Policy> {
        let entries = self.file.iter().flat_map(|file| &file.entries);
        entries.map(|entry| &entry.policy)
    }

    pub fn is_in_use(&self) -> bool {
        self.file.as_ref().is_some_and(GuardsFile::is_in_use)
    }

    /// The file that holds its handlers.
    pub fn settings_path(&self) -> PathBuf {
        self.site.settings_file(self.scope)
    }
}

/// Every store of a setup, in site order.
#[derive(Debug)]
pub struct Inventory<'a> {
    setup: &'a Setup,
    pub stores: Vec<Store>,
}

impl<'a> Inventory<'a> {
    pub fn of(setup: &'a Setup) -> Self {
        let mut stores = Vec::new();
        for site in &setup.sites {
            let scopes: &[Scope] = match site.layout {
                Layout::Project => &[Scope::Project, Scope::Local],
                Layout::Plugin | Layout::Config => &[site.scope],
            };
            for &scope in scopes {
                let path = site.setup_folder().join(guards_file::name(scope));
                stores.push(Store {
                    site: site.clone(),
                    scope,
                    file: GuardsFile::load(&setup.files, path.clone()),
                    path,
                });
            }
        }
        Self { setup, stores }
    }

    /// The store that a new guard of this scope goes to.
    pub fn store(&self, scope: Scope) -> Option<&Store> {
        let path = self.setup.places.guards_file(scope).ok()?;
        self.stores.iter().find(|store| store.path == path)
    }

    pub fn settings(&self, store: &Store) -> Option<JsonFile> {
        let files = &self.setup.files;
        JsonFile::load(files, &store.site, store.scope, store.settings_path())
    }

    /// Whether its own settings start claudegen for guards files.
    pub fn has_handler(&self, store: &Store) -> bool {
        let settings = self.settings(store);
        settings.is_some_and(|file| handlers::groups_in(&file).next().is_some())
    }

    /// The stores whose guards the settings of this one serve. From a subfolder the client skips
    /// shared settings, but reads the local ones at the top of the repository.
    fn served_by<'s>(&'s self, store: &'s Store) -> impl Iterator<Item = &'s Store> {
        let serves_shared = store.scope == Scope::Local && git::is_root(&store.site.root);
        self.stores
            .iter()
            .filter(move |it| it.path == store.path || (serves_shared && it.site == store.site))
    }

    /// The handlers that its settings should have.
    pub fn handlers(&self, store: &Store) -> Handlers {
        if !self.served_by(store).any(Store::is_in_use) {
            return Handlers::default();
        }
        let policies: Vec<_> = self.served_by(store).flat_map(Store::policies).collect();
        Handlers::of(&policies, store.site.layout)
    }

    /// Whether its settings have a handler whose file is gone.
    pub fn is_missing(&self, store: &Store) -> bool {
        self.served_by(store).all(|it| it.file.is_none()) && self.has_handler(store)
    }

    /// The policies that one handler enforces: its own arguments, or what the files hold.
    pub fn enforced_by(&self, hook: Hook<'_>) -> Vec<Policy> {
        let Some(call) = hook.own_call() else {
            return Vec::new();
        };
        if let Some(flags) = call.guard_flags() {
            return vec![Policy::from_arguments(flags).0];
        }
        let Some(call) = hook.files_call() else {
            return Vec::new();
        };
        let is_read = |store: &&Store| (store.site.layout == Layout::Plugin) == call.file.is_some();
        let stores = self.stores.iter().filter(is_read);
        stores.flat_map(Store::policies).cloned().collect()
    }

    /// Every guard in force, whether it stands in a guards file or in a handler's arguments.
    pub fn policies(&self) -> Vec<Policy> {
        let mut policies = Vec::new();
        let mut has_read_files = false;
        for hook in settings::accepted(self.setup).flat_map(|it| Source::Settings(it).hooks()) {
            let reads_files = hook.files_call().is_some();
            if !(reads_files && has_read_files) {
                policies.extend(self.enforced_by(hook));
            }
            has_read_files |= reads_files;
        }
        policies.dedup();
        policies
    }
}
