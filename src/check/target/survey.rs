//! Telling which folders hold a setup, and of which layout.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::project::{Files, Layout, Places};
use crate::spec::{plugin, settings};
use crate::system::disk;
use crate::text::frontmatter::Frontmatter;
use crate::text::json;

/// How many folders below the named one a setup is looked for.
const MAX_DEPTH: usize = 8;
/// Folders whose setups are other people's, or broken on purpose.
const PASSED_OVER: &[&str] = &["node_modules", "vendor", "fixtures", "__fixtures__", "testdata", "test", "tests"];
/// What dotfiles repositories call their copy of `~/.claude`.
const MIRRORS: &[&str] = &["claude", "claude-code", "dot_claude", "dot-claude", "private_dot_claude"];
const MEMORY: &[&str] = &["CLAUDE.md", "CLAUDE.local.md"];

#[derive(Debug)]
pub(super) struct Found {
    pub root: PathBuf,
    pub layout: Layout,
    /// A subfolder with instructions of its own and no other part of a setup.
    pub is_memory_only: bool,
}

/// The setup that `path` is a part of, and all those below it.
pub(super) fn around(path: &Path, places: &Places) -> Vec<Found> {
    let is_boundary = |folder: &Path| folder == places.root || folder.join(".git").exists();
    let (mut found, mut lone_skill) = (Vec::new(), None);
    for folder in path.ancestors().filter(|folder| folder.is_dir()) {
        if folder != path && Some(folder) == places.home.as_deref() {
            break;
        }
        lone_skill = lone_skill.or(folder.join("SKILL.md").exists().then_some(folder));
        found = classify(folder, true, is_boundary(folder));
        if !found.is_empty() || is_boundary(folder) {
            break;
        }
    }
    let is_covered = |skill: &Path| {
        found.iter().any(|it| it.layout != Layout::Project || skill.starts_with(it.root.join(".claude")))
    };
    if let Some(folder) = lone_skill.filter(|folder| !is_covered(folder)) {
        found.push(Found { root: folder.to_owned(), layout: Layout::Plugin, is_memory_only: false });
    }
    for folder in candidates(path, places).iter().filter(|folder| *folder != path) {
        found.extend(classify(folder, is_named(folder, MIRRORS), false));
    }
    let mut listed: Vec<_> = found.iter().flat_map(|it| listed_plugins(&it.root)).collect();
    listed.retain(|folder| folder.starts_with(path));
    found.extend(listed.into_iter().map(|root| Found { root, layout: Layout::Plugin, is_memory_only: false }));
    // A folder that is a plugin or a mirror has its memory files checked as such.
    let flat: BTreeSet<_> = found.iter().filter(|it| it.layout != Layout::Project).map(|it| it.root.clone()).collect();
    found.retain(|it| !it.is_memory_only || !flat.contains(&it.root));
    found
}

fn is_named(folder: &Path, names: &[&str]) -> bool {
    folder.file_name().is_some_and(|name| names.iter().any(|known| name == *known))
}

fn classify(folder: &Path, may_be_flat: bool, is_top: bool) -> Vec<Found> {
    let has = |name: &str| folder.join(name).exists();
    let flat = if has(".claude-plugin") {
        Some(Layout::Plugin)
    } else if may_be_flat && !is_named(folder, &[".claude"]) && looks_flat(folder) {
        Some(if has("hooks/hooks.json") { Layout::Plugin } else { Layout::Config })
    } else {
        None
    };
    let is_mirror = flat == Some(Layout::Config) && has("settings.json");
    let is_project = has(".claude") || (is_top && !is_mirror) || (flat.is_none() && has(".mcp.json"));
    let has_memory = || !is_named(folder, &[".claude"]) && MEMORY.iter().any(|name| has(name));
    let found = |layout, is_memory_only| Found { root: folder.to_owned(), layout, is_memory_only };
    // A project whose root is a plugin sees that plugin, so the two are checked together.
    let flat = flat.filter(|_| !(is_project && has(plugin::MANIFEST))).map(|layout| found(layout, false));
    flat.into_iter().chain((is_project || has_memory()).then(|| found(Layout::Project, !is_project))).collect()
}

/// Whether skills, subagents or settings lie at the top of the folder, as they do in `~/.claude`.
fn looks_flat(folder: &Path) -> bool {
    let list = |name| Files::default().list(&folder.join(name)).into_iter().map(|entry| entry.path);
    let text = |path: &Path| disk::read_text(path).ok().flatten().unwrap_or_default();
    let is_described = |path: PathBuf| {
        path.extension().is_some_and(|ending| ending == "md")
            && Frontmatter::parse(&text(&path)).text("description").is_some()
    };
    let has_settings = || {
        let text = text(&folder.join("settings.json"));
        let is_own = |key: &str| text.contains(&format!("\"{key}\""));
        ["PreToolUse", "PostToolUse", "statusLine", "enabledPlugins", "outputStyle"].into_iter().any(is_own)
            || (is_own("permissions") && ["allow", "deny", "ask"].into_iter().any(is_own))
            || (is_named(folder, MIRRORS) && settings::KEYS.iter().any(|key| is_own(key.name)))
    };
    list("skills").any(|skill| skill.join("SKILL.md").exists())
        || ["agents", "commands", "output-styles"].into_iter().flat_map(list).any(is_described)
        || has_settings()
}

/// The folders at or below `top` that have a mark of a setup, leaving out what git ignores.
fn candidates(top: &Path, places: &Places) -> BTreeSet<PathBuf> {
    let config = places.config.clone();
    let is_entered = move |entry: &ignore::DirEntry| {
        let parent = entry.path().parent().filter(|_| entry.depth() > 1).unwrap_or(Path::new(""));
        let is_hidden = parent.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        // What lies in a skill's folder is that skill's own material.
        !is_hidden
            && !is_named(parent, &["skills"])
            && !is_named(entry.path(), PASSED_OVER)
            && Some(entry.path()) != config.as_deref()
    };
    let mut walk = ignore::WalkBuilder::new(top);
    walk.standard_filters(false).git_ignore(true).max_depth(Some(MAX_DEPTH)).filter_entry(is_entered);
    let mut folders = BTreeSet::new();
    for entry in walk.build().flatten().filter(|entry| entry.depth() > 0) {
        let path = entry.path();
        if is_named(path, &[".claude", ".claude-plugin"]) || is_named(path, MEMORY) {
            folders.extend(path.parent().filter(|parent| !is_named(parent, &[".claude"])).map(Path::to_owned));
        } else if is_named(path, MIRRORS) {
            folders.insert(path.to_owned());
        }
    }
    folders
}

/// The folders that a marketplace lists, which need no manifest to be plugins.
fn listed_plugins(root: &Path) -> Vec<PathBuf> {
    let text = disk::read_text(&root.join(plugin::CATALOGUE)).ok().flatten().unwrap_or_default();
    let Ok(catalogue) = json::parse(&text) else { return Vec::new() };
    let entries = catalogue.get("plugins").map_or(&[][..], |plugins| plugins.items());
    let sources = entries.iter().filter_map(|entry| entry.get("source")?.as_str());
    sources
        .map(|source| disk::normalise(&root.join(source)))
        .filter(|folder| folder != root && folder.is_dir())
        .collect()
}
