//! The plugins that Claude Code has installed for a person or a project.

use std::path::{Path, PathBuf};

use super::{Files, Places};
use crate::claude::facts::Scope;
use crate::format::json;
use crate::format::tree::Node;

/// The client's own record, in its folder. Its format is internal, so what doesn't fit is skipped.
const RECORD: &str = "plugins/installed_plugins.json";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InstalledPlugin {
    /// `name@marketplace`.
    pub id: String,
    pub scope: Scope,
    pub folder: PathBuf,
}

impl InstalledPlugin {
    /// Those that are installed for this project or for every project, each once.
    pub fn all(places: &Places, files: &Files) -> Vec<Self> {
        let record = places.config.as_ref().and_then(|config| {
            let text = files.read_text(&config.join(RECORD)).ok()??;
            json::parse(&text).ok()
        });
        let plugins = record.as_ref().and_then(|it| it.get("plugins"));
        let mut all = Vec::new();
        for plugin in plugins.into_iter().flat_map(Node::members) {
            let installs = plugin.node.items().iter();
            let mut here = installs.filter_map(|it| Self::read(&plugin.key, it, places));
            all.extend(here.next());
        }
        all
    }

    fn read(id: &str, install: &Node, places: &Places) -> Option<Self> {
        let text = |key| install.get(key).and_then(Node::as_str);
        let scope = match text("scope") {
            Some("project") => Scope::Project,
            Some("local") => Scope::Local,
            _ => Scope::User,
        };
        if scope != Scope::User && Path::new(text("projectPath")?) != places.root {
            return None;
        }
        Some(Self {
            id: id.to_owned(),
            scope,
            folder: text("installPath")?.into(),
        })
    }

    /// What stands before the names of its skills and subagents.
    pub fn name(&self) -> &str {
        self.id.split_once('@').map_or(&self.id, |(name, _)| name)
    }
}
