//! The setups that a session reaches beside the project's own: subfolders and installed plugins.

use crate::claude::client::{memory, settings};
use crate::claude::project::{InstalledPlugin, Layout, Places, Setup, Site};

/// The subfolders that have skills of their own, which load once Claude touches a file there.
pub fn subfolder_sites(setup: &Setup) -> Vec<Site> {
    let mut sites = Vec::new();
    for folder in memory::subfolders(&setup.places.root) {
        let site = Site::new(Layout::Project, &folder);
        if setup.files.exists(&site.setup_folder().join("skills")) {
            sites.push(site);
        }
    }
    sites
}

/// A plugin's files, with nothing of the project or the person.
pub(super) fn plugin_setup(plugin: &InstalledPlugin, around: &Setup) -> Setup {
    let places = Places {
        cwd: plugin.folder.clone(),
        root: plugin.folder.clone(),
        layout: Layout::Plugin,
        git_root: None,
        home: None,
        config: None,
    };
    let site = Site::new(Layout::Plugin, &plugin.folder);
    Setup::of_sites(&places, around.files.clone(), vec![site])
}

pub(super) fn is_enabled(plugin: &InstalledPlugin, setup: &Setup) -> bool {
    let setting = settings::effective(setup, &["enabledPlugins", &plugin.id]);
    setting.is_some_and(|(_, value)| value.as_bool() != Some(false))
}
