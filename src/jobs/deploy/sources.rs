//! Which files of a repository are deployed.

use std::path::{Path, PathBuf};

use crate::claude::facts::files::{MEMORY_FILE, SETTINGS_FILE};
use crate::claude::facts::names;
use crate::claude::project::{Files, guards_file};
use crate::jobs::share::{LeftOut, Reason, source};

/// What people write in user scope. The rest of that folder is Claude Code's own state.
const AUTHORED: &[&str] = &[
    MEMORY_FILE,
    SETTINGS_FILE,
    guards_file::SHARED,
    "rules",
    "skills",
    "agents",
    "commands",
    "hooks",
    "output-styles",
    "workflows",
    "themes",
    "keybindings.json",
    "evals",
    "blueprints",
];

/// What comes before a name that refers to a file at the top of user scope.
const LEADS: &[&str] = &[
    ".claude/",
    "CLAUDE_CONFIG_DIR/",
    "CLAUDE_CONFIG_DIR}/",
    "@",
    "@./",
    "@../",
];

/// The repository itself, or the `.claude` in one that mirrors a whole home folder.
pub(super) fn mirror_in(repository: &Path) -> PathBuf {
    let nested = repository.join(".claude");
    // A CLAUDE.md alone is likelier to be about the repository.
    let is_mirror = AUTHORED
        .iter()
        .any(|name| *name != MEMORY_FILE && repository.join(name).exists());
    if !is_mirror && AUTHORED.iter().any(|name| nested.join(name).exists()) {
        nested
    } else {
        repository.to_owned()
    }
}

/// The authored files, and whatever else at the top they refer to, such as a status line's script.
pub(super) fn files(top: &Path, left_out: &mut Vec<LeftOut>) -> Vec<PathBuf> {
    let disk = Files::default();
    let synced = top.join("skills").join(names::SYNCED_SKILLS);
    let entries = disk.list(top).into_iter().map(|entry| entry.path);
    let (mut pending, mut others): (Vec<_>, Vec<_>) = entries
        .filter(|path| !source::is_litter(path))
        .partition(|path| AUTHORED.contains(&name_of(path).as_str()));
    let mut paths = Vec::new();
    while let Some(entry) = pending.pop() {
        for path in source::paths_at(&entry) {
            let mut above = path.ancestors();
            if above.any(|folder| folder.as_os_str().eq_ignore_ascii_case(&synced)) {
                continue;
            }
            let text = disk.read_text(&path).ok().flatten().unwrap_or_default();
            pending.extend(others.extract_if(.., |other| is_named_in(&text, &name_of(other))));
            paths.push(path);
        }
    }
    if synced.exists() {
        left_out.push(LeftOut::new("skills/synced", Reason::ReservedFolder));
    }
    for path in others {
        left_out.push(LeftOut::new(name_of(&path), Reason::NoPartOfSetup));
    }
    paths.sort();
    paths
}

fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

fn is_named_in(text: &str, name: &str) -> bool {
    let is_reference = |(at, _): (usize, &str)| {
        let after = &text[at + name.len()..];
        let goes_on = after.starts_with(|c: char| c.is_alphanumeric() || "-_".contains(c));
        !goes_on && LEADS.iter().any(|lead| text[..at].ends_with(lead))
    };
    !source::is_state(Path::new(name)) && text.match_indices(name).any(is_reference)
}
