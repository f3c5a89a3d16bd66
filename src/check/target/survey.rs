//! Finding the folders that hold a setup.

use std::path::Path;

use super::footing::Footing;
use super::layout::{Folder, Found, classify, is_hidden, is_named};
use crate::claude::facts::plugin;
use crate::claude::project::{self, DirEntry, Layout, Places, chezmoi};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Skill;
use crate::system::git;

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
/// Folders whose instructions are for installing in another product.
const OTHER_AGENTS: &[&str] = &[
    "amp", "codex", "copilot", "cursor", "gemini", "opencode", "pi",
];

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
    let mut listed = Vec::new();
    if let Some(first) = found.first_mut() {
        listed = project::listed_plugins(&first.root);
        let is_only_a_marketplace = first.layout == Layout::Plugin
            && !listed.is_empty()
            && !listed.contains(&first.root)
            && !first.root.join(plugin::MANIFEST).exists();
        if is_only_a_marketplace {
            first.footing = Footing::Collection;
        }
        listed.retain(|folder| *folder != first.root);
    }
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
    for it in &mut found {
        if it.footing == Footing::Guessed && !it.root.starts_with(path) {
            // Someone who names a file in it knows that it is for Claude Code.
            it.footing = Footing::Collection;
        } else if !listed.contains(&it.root) {
            it.footing = it.footing.max(footing_below(path, it));
        } else if it.layout == Layout::Plugin {
            it.footing = Footing::InPlace;
        }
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
            && (!is_hidden(entry) || is_named(&entry.path, &[".config"]))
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
        let here = classify(&inner, false, false);
        let is_mirror = here.iter().any(|it| it.layout == Layout::Config);
        found.extend(here);
        if !is_mirror && !inner.has(".claude-plugin") && !inner.has("SKILL.md") {
            descend(&inner, depth + 1, &ignores, places, found);
        }
    }
}

/// What the names of the folders from `top` down to a setup say of it.
fn footing_below(top: &Path, found: &Found) -> Footing {
    let Ok(below) = found.root.strip_prefix(top) else {
        return Footing::InPlace;
    };
    let is_foreign = |name: &str| {
        let name = chezmoi::target_name(name);
        name.starts_with('.') || OTHER_AGENTS.contains(&name.as_str())
    };
    let is_for_any_agent = below == Path::new("agents") || below.ends_with("config/agents");
    let is_for_others =
        is_for_any_agent || below.iter().any(|it| is_foreign(&it.to_string_lossy()));
    if found.is_memory_only && is_for_others {
        return Footing::Guessed;
    }
    let names: Vec<_> = below
        .iter()
        .map(|name| name.to_string_lossy().replace(['-', '_'], " "))
        .collect();
    // `docs/CLAUDE.md` is about writing the manual. Anything deeper is a part of it.
    let is_in_manual = names.len() > 1 && names[0] == "docs";
    if names.iter().any(|name| Skill::PutAway.is(name)) {
        Footing::Guessed
    } else if is_in_manual || names.iter().any(|name| Skill::Specimen.is_in(name)) {
        Footing::Undeployed
    } else {
        Footing::InPlace
    }
}
