//! Merging a repository that mirrors `~/.claude` into user scope. No file is ever deleted.

mod settings;

use std::path::{Path, PathBuf};

use super::share::placed::Placed;
use super::share::{LeftOut, ShareError, findings, require_accepted, source};
use crate::change::plan::{Part, Plan, Status};
use crate::check::Diagnostic;
use crate::claude::facts::{Scope, names};
use crate::claude::project::{Files, JsonFile, Layout, Places, Site};
use crate::system::{disk, git};

const SETTINGS: &str = "settings.json";
const MEMORY: &str = "CLAUDE.md";

/// What people write in user scope. The rest of that folder is Claude Code's own state, such as `projects/`.
#[rustfmt::skip]
const AUTHORED: &[&str] = &[
    MEMORY, SETTINGS, "rules", "skills", "agents", "commands", "hooks", "output-styles", "workflows", "themes",
    "keybindings.json", "evals", "blueprints",
];
const KEPT: &str = "yours differs, and is kept";

#[derive(Debug, Default)]
pub struct Deployment {
    pub plan: Plan,
    /// On the repository's own files.
    pub findings: Vec<Diagnostic>,
    /// Each settings key that holds another value than the repository's.
    pub conflicting_keys: Vec<String>,
    pub left_out: Vec<LeftOut>,
    /// What an earlier run put there, and the repository no longer has.
    pub stale: Vec<String>,
}

/// With `keep`, whatever would be a conflict is left as it is, and the rest is deployed.
pub fn plan(
    repository: &Path,
    keep: bool,
    places: &Places,
    recorded: &[Part],
) -> Result<Deployment, ShareError> {
    let (live, top) = (places.boundary(Scope::User)?, mirror_in(repository));
    if disk::real_path(live).is_ok_and(|live| live == top) {
        return Err(ShareError::IsUserScope(disk::slashed(&top)));
    }
    let placed = Placed::by(&top, Scope::User, recorded);
    let mut deployment = Deployment {
        plan: Plan::new(format!("deploy {}", disk::slashed(&top))),
        ..Default::default()
    };
    let (site, paths) = (
        Site::new(Layout::Config, &top),
        sources(&top, &mut deployment.left_out),
    );
    if paths.is_empty() {
        return Err(ShareError::NothingToDeploy(disk::slashed(repository)));
    }
    let boundary = git::root_of(repository).unwrap_or(repository);
    for path in &paths {
        let name = path.strip_prefix(&top).unwrap_or(path);
        let target = live.join(name);
        match source::read(path, boundary) {
            Err(obstacle) => deployment
                .left_out
                .push(LeftOut::new(disk::slashed(name), obstacle)),
            Ok(_) if name == SETTINGS => {
                let load = |path: &Path| {
                    JsonFile::load(&Files::default(), &site, Scope::User, path.to_owned())
                };
                let [ours, theirs] = [path, &target].map(|path| load(path));
                ours.iter()
                    .chain(&theirs)
                    .try_for_each(|file| require_accepted(file, places))?;
                let [ours, theirs] = [ours, theirs].map(|file| {
                    file.and_then(|it| Some(it.at(&[])?.to_json()))
                        .unwrap_or_default()
                });
                settings::merge(&ours, &theirs, &target, &placed, keep, &mut deployment);
            }
            Ok(content) => {
                let mut file = Plan::default();
                placed.put(&mut file, &target, content);
                if keep && is_conflict(&file, places) {
                    deployment
                        .left_out
                        .push(LeftOut::new(disk::slashed(name), KEPT));
                } else {
                    deployment.plan.steps.append(&mut file.steps);
                }
            }
        }
    }
    let is_gone = |path: &Path| {
        path.strip_prefix(live)
            .is_ok_and(|name| !top.join(name).exists())
    };
    let stale = placed
        .stale_files(&deployment.plan)
        .into_iter()
        .filter(|(path, _)| is_gone(path));
    deployment
        .stale
        .extend(stale.map(|(path, _)| places.show(path)));
    deployment.plan.assign_to(&placed.owner);
    deployment.findings = findings(site, places, Files::default());
    deployment
        .findings
        .retain(|found| paths.contains(&found.path));
    Ok(deployment)
}

fn is_conflict(plan: &Plan, places: &Places) -> bool {
    plan.preview(places).is_ok_and(|preview| {
        preview
            .changes
            .iter()
            .any(|change| change.status() == Status::Conflict)
    })
}

/// The repository itself, or the `.claude` in one that mirrors a whole home folder.
fn mirror_in(repository: &Path) -> PathBuf {
    // A CLAUDE.md alone is likelier to be about the repository.
    let marks = |folder: &Path| {
        AUTHORED
            .iter()
            .filter(|name| folder.join(name).exists())
            .count()
    };
    let (nested, has_memory) = (repository.join(".claude"), repository.join(MEMORY).exists());
    if marks(repository) == usize::from(has_memory) && marks(&nested) > 0 {
        nested
    } else {
        repository.to_owned()
    }
}

/// The authored files, and whatever else at the top they refer to, such as a status line's script.
fn sources(top: &Path, left_out: &mut Vec<LeftOut>) -> Vec<PathBuf> {
    let synced = top.join("skills").join(names::SYNCED_SKILLS);
    let name_of = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let entries = Files::default()
        .list(top)
        .into_iter()
        .map(|entry| entry.path);
    let (mut pending, mut others): (Vec<_>, Vec<_>) = entries
        .filter(|path| !source::is_litter(path))
        .partition(|path| AUTHORED.contains(&&*name_of(path)));
    let mut paths = Vec::new();
    while let Some(entry) = pending.pop() {
        for path in source::paths_at(&entry) {
            let is_synced = path
                .ancestors()
                .any(|folder| folder.as_os_str().eq_ignore_ascii_case(&synced));
            if !is_synced {
                let text = disk::read_text(&path).ok().flatten().unwrap_or_default();
                pending.extend(others.extract_if(.., |other| is_named_in(&text, &name_of(other))));
                paths.push(path);
            }
        }
    }
    left_out.extend(
        synced
            .exists()
            .then(|| LeftOut::new("skills/synced", "Claude Code keeps that folder for itself")),
    );
    left_out.extend(others.iter().map(|path| {
        LeftOut::new(
            name_of(path),
            "no part of a setup, and nothing refers to it",
        )
    }));
    paths.sort();
    paths
}

fn is_named_in(text: &str, name: &str) -> bool {
    let leads = [
        ".claude/",
        "CLAUDE_CONFIG_DIR/",
        "CLAUDE_CONFIG_DIR}/",
        "@",
        "@./",
        "@../",
    ];
    let is_reference = |(at, _): (usize, &str)| {
        let goes_on =
            text[at + name.len()..].starts_with(|c: char| c.is_alphanumeric() || "-_".contains(c));
        !goes_on && leads.iter().any(|lead| text[..at].ends_with(lead))
    };
    !source::is_state(Path::new(name)) && text.match_indices(name).any(is_reference)
}
