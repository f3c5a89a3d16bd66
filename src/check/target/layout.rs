//! Telling whether one folder holds a setup, of which layout, and how surely.

use std::path::{Path, PathBuf};

use super::footing::Footing;
use crate::claude::facts::files::{
    AGENTS_FILE, LOCAL_MEMORY_FILE, MEMORY_FILE, SERVERS_FILE, SETTINGS_FILE, SKILL_FILE,
};
use crate::claude::facts::{Event, plugin, settings};
use crate::claude::project::{DirEntry, Files, Layout, chezmoi};
use crate::format::frontmatter::Frontmatter;
use crate::system::disk;

/// What dotfiles repositories often call their copy of `~/.claude`, or the package that holds it.
const MIRRORS: &[&str] = &["claude", "claude-code", "claudecode", "dotclaude"];
/// What they call their copy of the home folder.
const HOMES: &[&str] = &["home", "HOME", "dotfiles"];
/// Files that lie in a home folder and in no project.
const HOME_FILES: &[&str] = &[
    ".bash_profile",
    ".bashrc",
    ".gitconfig",
    ".tmux.conf",
    ".vimrc",
    ".zprofile",
    ".zshenv",
    ".zshrc",
];
/// What shows that a folder holds a program.
const PROGRAM_FILES: &[&str] = &[
    "Cargo.toml",
    "Gemfile",
    "build.gradle",
    "composer.json",
    "go.mod",
    "package.json",
    "pom.xml",
    "pyproject.toml",
    "requirements.txt",
    "src",
];
/// What a README holds when it tells people to install skills or subagents in Claude Code.
const INSTALL_STEPS: &[&str] = &[
    "skills add ",
    "~/.claude",
    ".claude/skills",
    ".claude/agents",
];
const MEMORY: &[&str] = &[MEMORY_FILE, LOCAL_MEMORY_FILE, AGENTS_FILE];

#[derive(Debug)]
pub(super) struct Found {
    pub root: PathBuf,
    pub layout: Layout,
    pub footing: Footing,
    pub has_manifest: bool,
    /// A subfolder with instructions of its own and no other part of a setup.
    pub is_memory_only: bool,
}

impl Found {
    fn new(root: &Path, layout: Layout, footing: Footing) -> Self {
        Self {
            root: root.to_owned(),
            layout,
            footing,
            has_manifest: false,
            is_memory_only: false,
        }
    }

    pub fn plugin(root: &Path) -> Self {
        Self::new(root, Layout::Plugin, Footing::InPlace)
    }

    fn mirror(root: &Path) -> Self {
        Self::new(root, Layout::Config, Footing::Undeployed)
    }

    /// The paths in it that belong to the setup. Of a collection, the rest is the project's.
    pub fn parts(&self) -> Vec<PathBuf> {
        if self.layout != Layout::Config || self.footing < Footing::Collection {
            return vec![self.root.clone()];
        }
        let folders = ["skills", "agents", "commands", "output-styles"];
        folders.map(|name| self.root.join(name)).into()
    }
}

pub(super) struct Folder<'a> {
    pub path: &'a Path,
    pub entries: Vec<DirEntry>,
}

impl<'a> Folder<'a> {
    pub fn read(path: &'a Path) -> Self {
        Self {
            path,
            entries: Files::default().list(path),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.has_any(&[name])
    }

    fn has_any(&self, names: &[&str]) -> bool {
        self.entries
            .iter()
            .any(|entry| is_named(&entry.path, names))
    }

    fn text(&self, name: &str) -> String {
        let text = disk::read_text(&self.path.join(name));
        text.ok().flatten().unwrap_or_default()
    }
}

pub(super) fn is_hidden(entry: &DirEntry) -> bool {
    entry
        .path
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

pub(super) fn is_named(path: &Path, names: &[&str]) -> bool {
    path.file_name()
        .is_some_and(|name| names.iter().any(|known| name == *known))
}

/// The setups whose root is this folder. Skills at its top count only if it `was_named` by the
/// person, or has the name of a mirror.
pub(super) fn classify(folder: &Folder, was_named: bool, is_top: bool) -> Vec<Found> {
    if is_named(folder.path, &[".claude", ".claude-plugin"]) {
        return Vec::new();
    }
    if let Some(root) = mirror_in(folder, is_top) {
        return vec![Found::mirror(&root)];
    }
    let may_be_flat = was_named || is_named(folder.path, MIRRORS);
    let flat = flat_layout(folder, may_be_flat);
    let is_mirror = flat == Some(Layout::Config)
        && (folder.has(SETTINGS_FILE) || (!is_top && is_named(folder.path, MIRRORS)));
    let is_project = folder.has(".claude")
        || (is_top && !is_mirror)
        || (flat.is_none() && may_be_flat && folder.has(SERVERS_FILE));
    // A project whose root is a plugin sees that plugin, so the two are checked together.
    let has_manifest = is_project && flat.is_some() && folder.path.join(plugin::MANIFEST).exists();
    // An AGENTS.md in a skill's folder is a part of that skill.
    let is_memory_only =
        !is_project && flat.is_none() && folder.has_any(MEMORY) && !folder.has(SKILL_FILE);
    let mut found = Vec::new();
    match flat {
        Some(Layout::Config) if is_mirror => found.push(Found::mirror(folder.path)),
        Some(Layout::Config) => {
            let footing = collection_footing(folder);
            found.push(Found::new(folder.path, Layout::Config, footing));
        }
        Some(_) if !has_manifest => {
            let footing = plugin_footing(folder, is_top);
            found.push(Found::new(folder.path, Layout::Plugin, footing));
        }
        _ => {}
    }
    if is_project || is_memory_only {
        found.push(Found {
            has_manifest,
            is_memory_only,
            ..Found::new(
                folder.path,
                Layout::Project,
                project_footing(folder, is_top),
            )
        });
    }
    found
}

/// The copy of `~/.claude` that this folder is or holds, if its name or neighbours say so.
fn mirror_in(folder: &Folder, is_top: bool) -> Option<PathBuf> {
    let name = folder.path.file_name()?.to_str()?;
    if name.ends_with("claude") && (name == "dot-claude" || chezmoi::target_name(name) == ".claude")
    {
        return Some(folder.path.to_owned());
    }
    if is_top || !folder.has(".claude") || folder.has_any(PROGRAM_FILES) {
        return None;
    }
    let is_linked_home = is_named(folder.path, MIRRORS)
        || is_named(folder.path, HOMES)
        || folder.has_any(HOME_FILES);
    is_linked_home.then(|| folder.path.join(".claude"))
}

/// Without a manifest, only a marketplace that lists the folder makes it a plugin for sure.
fn plugin_footing(folder: &Folder, is_top: bool) -> Footing {
    let is_sure = if is_top {
        folder.has(".claude-plugin")
    } else {
        folder.path.join(plugin::MANIFEST).exists()
    };
    if is_sure {
        Footing::InPlace
    } else {
        Footing::Collection
    }
}

fn collection_footing(folder: &Folder) -> Footing {
    if !folder.has(".claude") && !folder.has_any(PROGRAM_FILES) {
        return Footing::Collection;
    }
    let readme = folder.text("README.md");
    if INSTALL_STEPS.iter().any(|step| readme.contains(step)) {
        Footing::Collection
    } else {
        Footing::Guessed
    }
}

fn project_footing(folder: &Folder, is_top: bool) -> Footing {
    if !folder.has(".claude") {
        let is_mirror = !is_top && is_named(folder.path, MIRRORS);
        return if is_mirror {
            Footing::Undeployed
        } else {
            Footing::InPlace
        };
    }
    let is_stow_package = !is_top && folder.entries.iter().all(is_hidden);
    if is_stow_package || folder.has_any(HOME_FILES) || names_itself_as_home(folder) {
        Footing::EitherScope
    } else {
        Footing::InPlace
    }
}

/// Whether the settings name a file as `~/.claude/NAME` that lies in this `.claude`.
fn names_itself_as_home(folder: &Folder) -> bool {
    let settings = folder.text(".claude/settings.json");
    let after_home = |mark| settings.split(mark).skip(1);
    let mut names = ["~/.claude/", "$HOME/.claude/"]
        .into_iter()
        .flat_map(after_home)
        .filter_map(|rest| rest.split(['"', '\\', ' ']).next());
    names.any(|name| folder.path.join(".claude").join(name).is_file())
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
        let text = text(&folder.join(SETTINGS_FILE));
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
    list("skills").any(|skill| skill.join(SKILL_FILE).exists())
        || ["agents", "commands", "output-styles"]
            .into_iter()
            .flat_map(list)
            .any(is_described)
        || has_settings()
}
