//! A JavaScript package: its manager and its scripts.

use indexmap::IndexMap;

use super::has;
use crate::claude::project::Setup;
use crate::format::json;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Chore;

/// Each lock file with its package manager. Without one, it is npm.
const LOCK_FILES: &[(&str, &str)] = &[
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
];

pub(super) struct Package {
    manager: &'static str,
    scripts: IndexMap<String, String>,
}

impl Package {
    pub fn of(setup: &Setup) -> Self {
        let lock = LOCK_FILES.iter().find(|(file, _)| has(setup, file));
        Self {
            manager: lock.map_or("npm", |(_, manager)| manager),
            scripts: scripts(setup).unwrap_or_default(),
        }
    }

    pub fn command_for(&self, chore: Chore) -> Option<String> {
        let (name, _) = self.scripts.get_key_value(&chore.name())?;
        Some(format!("{} run {name}", self.manager))
    }

    /// The script, with those that npm runs before and after it.
    pub fn script_lines(&self, name: &str) -> Vec<&str> {
        let names = ["pre", "", "post"].map(|prefix| format!("{prefix}{name}"));
        let lines = names.iter().filter_map(|name| self.scripts.get(name));
        lines.map(String::as_str).collect()
    }
}

fn scripts(setup: &Setup) -> Option<IndexMap<String, String>> {
    let manifest = setup.places.root.join("package.json");
    let root = json::parse(&setup.files.read_text(&manifest).ok()??).ok()?;
    let mut scripts = IndexMap::new();
    for member in root.get("scripts")?.members() {
        let line = member.node.as_str().unwrap_or_default();
        scripts.insert(member.key.clone(), line.to_owned());
    }
    Some(scripts)
}
