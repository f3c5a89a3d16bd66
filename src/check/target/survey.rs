//! Telling which folders hold a setup, and of which layout.

use std::path::{Path, PathBuf};

use crate::claude::facts::{Event, plugin, settings};
use crate::claude::project::{self, DirEntry, Files, Layout, Places};
use crate::format::frontmatter::Frontmatter;
use crate::system::{disk, git};

/// How many folders below the named one a setup is looked for.
const MAX_DEPTH: usize = 8;
/// Folders whose setups are other people's, or broken on purpose.
const PASSED_OVER: &[&str] = &[
    "node_modules",
    "vendor",
    "fixtures",
    "__fixtures__",
    "testdata",
    "test",
    "tests",
];
/// What dotfiles repositories call their copy of `~/.claude`.
const MIRRORS: &[&str] = &[
    "claude",
    "claude-code",
    "dot_claude",
    "dot-claude",
    "private_dot_claude",
];
const MEMORY: &[&str] = &["CLAUDE.md", "CLAUDE.local.md"];

#[derive(Debug)]
pub(super) struct Found {
    pub root: PathBuf,
    pub layout: Layout,
    pub has_manifest: bool,
    /// A subfolder with instructions of its own and no other part of a setup.
    pub is_memory_only: bool,
}

impl Found {
    fn plugin(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            layout: Layout::Plugin,
            has_manifest: false,
            is_memory_only: false,
        }
    }
}

struct Folder<'a> {
    path: &'a Path,
    entries: Vec<DirEntry>,
}

impl<'a> Folder<'a> {
    fn read(path: &'a Path) -> Self {
        Self {
            path,
            entries: Files::default().list(path),
        }
    }

    fn has(&self, name: &str) -> bool {
        self.entries
            .iter()
            .any(|entry| is_named(&entry.path, &[name]))
    }
}

/// The setup that `path` is a part of, and all those below it.
pub(super) fn around(path: &Path, places: &Places) -> Vec<Found> {
    let mut found = Vec::new();
    let mut lone_skill = None;
    for folder in path
        .ancestors()
        .filter(|folder| folder.is_dir())
        .map(Folder::read)
    {
        if folder.path != path && Some(folder.path) == places.home.as_deref() {
            break;
        }
        let is_top = folder.path == places.root || folder.has(".git");
        if lone_skill.is_none() && folder.has("SKILL.md") {
            lone_skill = Some(folder.path);
        }
        found = classify(&folder, true, is_top);
        if is_top || found.iter().any(|it| !it.is_memory_only) {
            break;
        }
    }
    let holds = |it: &Found, skill: &Path| {
        it.layout != Layout::Project
            || it.has_manifest
            || skill.starts_with(it.root.join(".claude"))
    };
    if let Some(skill) = lone_skill.filter(|skill| !found.iter().any(|it| holds(it, skill))) {
        found.push(Found::plugin(skill));
    }
    let listed = found
        .first()
        .map(|it| listed_plugins(&it.root))
        .unwrap_or_default();
    // What lies in `.claude` is that setup's own.
    if !path.ancestors().any(|folder| {
        is_named(folder, &[".claude"]) && found.iter().any(|it| Some(&*it.root) == folder.parent())
    }) {
        descend(
            &Folder::read(path),
            0,
            &git::NestedLists::default(),
            places,
            &mut found,
        );
    }
    for folder in listed.iter().filter(|folder| folder.starts_with(path)) {
        found.retain(|it| !(it.is_memory_only && it.root.as_os_str() == folder.as_os_str()));
        if !found
            .iter()
            .any(|it| it.root.as_os_str() == folder.as_os_str())
            && folder.is_dir()
        {
            found.push(Found::plugin(folder));
        }
    }
    found
}

/// Adds the setups below a folder, leaving out what git ignores.
/// A plugin's own folders hold no further ones.
fn descend(
    folder: &Folder,
    depth: usize,
    inherited: &git::NestedLists,
    places: &Places,
    found: &mut Vec<Found>,
) {
    let is_entered = |entry: &&DirEntry| {
        let is_own = Some(&entry.path) == places.config.as_ref();
        entry.is_folder
            && !entry.is_symlink
            && !is_hidden(entry)
            && !is_own
            && !is_named(&entry.path, PASSED_OVER)
    };
    let below: Vec<_> = folder.entries.iter().filter(is_entered).collect();
    if below.is_empty() || depth == MAX_DEPTH {
        return;
    }
    let ignores = inherited.entering(folder.path);
    for DirEntry { path, .. } in below {
        if ignores.excludes_folder(path) {
            continue;
        }
        let inner = Folder::read(path);
        found.extend(classify(&inner, is_named(path, MIRRORS), false));
        if !inner.has(".claude-plugin") && !inner.has("SKILL.md") {
            descend(&inner, depth + 1, &ignores, places, found);
        }
    }
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry
        .path
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_named(path: &Path, names: &[&str]) -> bool {
    path.file_name()
        .is_some_and(|name| names.iter().any(|known| name == *known))
}

fn classify(folder: &Folder, may_be_flat: bool, is_top: bool) -> Vec<Found> {
    if is_named(folder.path, &[".claude", ".claude-plugin"]) {
        return Vec::new();
    }
    // A stow package: `claude/.claude` is linked into the home folder, and has nothing visible
    // beside it.
    let is_package =
        !is_top && is_named(folder.path, MIRRORS) && folder.entries.iter().all(is_hidden);
    if is_package && folder.has(".claude") {
        let root = folder.path.join(".claude");
        return vec![Found {
            root,
            layout: Layout::Config,
            has_manifest: false,
            is_memory_only: false,
        }];
    }
    let flat = flat_layout(folder, may_be_flat);
    let is_mirror = flat == Some(Layout::Config) && folder.has("settings.json");
    let is_project = folder.has(".claude")
        || (is_top && !is_mirror)
        || (flat.is_none() && may_be_flat && folder.has(".mcp.json"));
    // A project whose root is a plugin sees that plugin, so the two are checked together.
    let has_manifest = is_project && flat.is_some() && folder.path.join(plugin::MANIFEST).exists();
    let is_memory_only =
        !is_project && flat.is_none() && MEMORY.iter().any(|name| folder.has(name));
    let mut layouts = Vec::new();
    if !has_manifest {
        layouts.extend(flat);
    }
    if is_project || is_memory_only {
        layouts.push(Layout::Project);
    }
    layouts
        .into_iter()
        .map(|layout| Found {
            root: folder.path.to_owned(),
            layout,
            has_manifest,
            is_memory_only,
        })
        .collect()
}

/// The layout of a setup that lies at the top of the folder, if one does.
fn flat_layout(folder: &Folder, may_be_flat: bool) -> Option<Layout> {
    if folder.has(".claude-plugin") {
        return Some(Layout::Plugin);
    }
    if !may_be_flat || !looks_flat(folder) {
        return None;
    }
    let mut above = folder.path.ancestors().take(4);
    let is_plugin = folder.path.join("hooks/hooks.json").exists()
        || above.any(|top| top.join(plugin::CATALOGUE).exists());
    Some(if is_plugin {
        Layout::Plugin
    } else {
        Layout::Config
    })
}

/// Whether skills, subagents or settings lie at the top of the folder, as they do in `~/.claude`.
fn looks_flat(top: &Folder) -> bool {
    let folder = top.path;
    let list = |name| {
        let entries = if top.has(name) {
            Files::default().list(&folder.join(name))
        } else {
            Vec::new()
        };
        entries.into_iter().map(|entry| entry.path)
    };
    let text = |path: &Path| disk::read_text(path).ok().flatten().unwrap_or_default();
    let is_described = |path: PathBuf| {
        path.extension().is_some_and(|ending| ending == "md")
            && Frontmatter::parse(&text(&path))
                .text("description")
                .is_some()
    };
    let has_settings = || {
        let text = text(&folder.join("settings.json"));
        let is_own = |key: &str| text.contains(&format!("\"{key}\""));
        [
            Event::PreToolUse.name(),
            Event::PostToolUse.name(),
            "statusLine",
            "enabledPlugins",
            "outputStyle",
        ]
        .into_iter()
        .any(is_own)
            || (is_own("permissions") && ["allow", "deny", "ask"].into_iter().any(is_own))
            || (is_named(folder, MIRRORS) && settings::KEYS.iter().any(|key| is_own(key.name)))
    };
    list("skills").any(|skill| skill.join("SKILL.md").exists())
        || ["agents", "commands", "output-styles"]
            .into_iter()
            .flat_map(list)
            .any(is_described)
        || has_settings()
}

/// The plugins of a marketplace, apart from the one that it may be itself.
fn listed_plugins(root: &Path) -> Vec<PathBuf> {
    let mut folders = project::listed_plugins(root);
    folders.retain(|folder| folder != root);
    folders
}
