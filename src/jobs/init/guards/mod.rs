//! The guards that a repository's own files call for.

mod rivals;
mod wanted;

use indexmap::IndexSet;
use wanted::{Wanted, from_root};

use super::proposal::{Proposal, some_of};
use crate::claude::facts::Tool;
use crate::claude::project::Setup;
use crate::format::{glob, terminal};
use crate::runtime::guard::Action;
use crate::runtime::guard::file::Inventory;
use crate::survey::{self, Ecosystem, Evidence, Found, Survey};

/// With more globs than this, generated files are known by their header at each edit instead.
const MAX_GLOBS: usize = 20;

pub(super) fn propose(survey: &Survey<'_>, setup: &Setup) -> Vec<Proposal<'static>> {
    let mut wanted = Vec::new();
    wanted.extend(lock_files(survey));
    wanted.extend(generated_files(survey));
    wanted.extend(secret_files(survey));
    wanted.extend(rivals::all(survey));
    wanted.extend(migrations(survey));
    wanted.extend(default_branch(survey));

    let in_force = Inventory::of(setup).policies();
    wanted.retain(|guard| !guard.is_among(&in_force, setup));
    wanted
        .into_iter()
        .map(|it| it.into_proposal(setup))
        .collect()
}

/// Deleting a lock file to make it afresh is ordinary work, so only a change is banned.
fn lock_files(survey: &Survey<'_>) -> Option<Wanted> {
    let (samples, own): (Vec<_>, Vec<_>) = survey
        .lock_files()
        .into_iter()
        .partition(|lock| survey::is_fixture(&lock.path));
    let name_of = |path: &str| survey::split(path).1.to_owned();
    let names: IndexSet<_> = own.iter().map(|lock| name_of(&lock.path)).collect();
    let managers: IndexSet<_> = own.iter().map(|lock| lock.manager).collect();
    let summary = format!("No hand edits to {}", some_of(&Vec::from_iter(names)));
    let mut guard = Wanted::new("lock-files", summary);
    for lock in &own {
        let name = name_of(&lock.path);
        // A fixture of that name may well be written by hand.
        if samples.iter().any(|sample| name_of(&sample.path) == name) {
            guard.ban(Action::Change, &format!("/{}", glob::escape(&lock.path)));
        } else {
            guard.ban(Action::Change, &name);
        }
        let says = format!("is written by {}", lock.manager);
        guard.evidence.push(Evidence::new(&lock.path, says));
        guard.freezes(&lock.path);
        // Where two managers have lock files, another guard may ban one of them.
        let mut managers = survey.managers().into_iter().map(|found| found.value);
        let manager = managers.find(|it| it.name == lock.manager && !lock.path.contains('/'));
        let install = manager.and_then(|it| it.installs.first());
        if let Some(line) = install {
            guard.passes.push((Tool::Bash, (*line).to_owned()));
        }
    }
    guard.policy.limits.directly = true;
    guard.policy.reason = Some(format!(
        "It is a lock file. Change the manifest, and let {} update it.",
        Vec::from_iter(managers).join(" or ")
    ));
    (!own.is_empty()).then_some(guard)
}

fn generated_files(survey: &Survey<'_>) -> Vec<Wanted> {
    let all = survey.generated();
    let is_listed = |it: &&survey::Generated| all.len() <= MAX_GLOBS || !it.has_header;
    let (listed, by_header): (Vec<_>, Vec<_>) = all.iter().partition(is_listed);

    let globs: Vec<_> = listed
        .iter()
        .map(|it| it.glob.trim_start_matches('/'))
        .collect();
    let summary = format!("No hand edits to {}", some_of(&globs));
    let mut by_path = Wanted::new("generated-files", summary);
    for files in &listed {
        by_path.ban(Action::Change, &files.glob);
        if files.count > 1 {
            by_path.ban(Action::Create, &files.glob);
        }
    }
    let summary = "No hand edits to a file whose header says that it is generated".to_owned();
    let mut by_mark = Wanted::new("generated-headers", summary);
    by_mark.ban(Action::Change, "*");
    by_mark.policy.limits.generated = true;
    by_mark.policy.spared = lookalikes(survey);
    if by_mark.policy.spared.len() > MAX_GLOBS {
        by_mark.policy.spared.clear();
        by_mark.doubt = Some("many files that people write have such a header too");
    }

    let mut guards = Vec::new();
    for (mut guard, groups) in [(by_path, listed), (by_mark, by_header)] {
        for files in &groups {
            guard.evidence.push(files.evidence.clone());
            guard.freezes(&files.sample);
        }
        guard.policy.limits.directly = true;
        guard.policy.reason =
            Some("It is generated. Change its source, and run its generator.".to_owned());
        if !groups.is_empty() {
            guards.push(guard);
        }
    }
    guards
}

/// The globs of the files that only look generated. A folder of fixtures counts as a whole.
fn lookalikes(survey: &Survey<'_>) -> Vec<String> {
    let mut globs = IndexSet::new();
    for file in &survey.marked_files().lookalikes {
        let fixtures = survey::upwards(file).filter(|it| survey::is_fixture(it));
        globs.insert(match fixtures.last() {
            Some(inside) => format!("{}/", survey::split(survey::split(inside).0).1),
            None => from_root(&format!("/{}", glob::escape(file))),
        });
    }
    Vec::from_iter(globs)
}

fn secret_files(survey: &Survey<'_>) -> Option<Wanted> {
    let secrets = survey.secret_files();
    let globs: Vec<_> = secrets
        .iter()
        .map(|it| it.glob.trim_start_matches('/'))
        .collect();
    let summary = format!("No reading of {}", some_of(&globs));
    let mut guard = Wanted::new("secret-files", summary);
    let mut spared = IndexSet::new();
    for files in &secrets {
        guard.ban(Action::Read, &files.glob);
        spared.extend(files.spared.iter().map(|glob| from_root(glob)));
        guard.evidence.push(files.evidence.clone());
        guard.stops.push((Tool::Read, files.sample.clone()));
        guard
            .stops
            .push((Tool::Bash, terminal::command_line(["cat", &files.sample])));
    }
    guard.passes.push((Tool::Read, ".env.example".to_owned()));
    guard.policy.spared = Vec::from_iter(spared);
    if globs.iter().any(|glob| glob.contains(".env")) {
        guard.policy.exceptions = loaders(survey);
    }
    guard.policy.reason =
        Some("It may hold secrets. Ask for the setting that you need.".to_owned());
    (!secrets.is_empty()).then_some(guard)
}

/// The project's ways to start a program with the variables of a file, which show none of them.
fn loaders(survey: &Survey<'_>) -> Vec<String> {
    let mut packages = survey.packages().iter();
    let has_node = packages.any(|it| it.ecosystem == Ecosystem::JavaScript);
    let has_uv = survey.managers().iter().any(|it| it.value.name == "uv");
    let is_for_docker = |file: &String| {
        let (_, name) = survey::split(file);
        let starts = ["Dockerfile", "compose.", "docker-compose"];
        starts.iter().any(|start| name.starts_with(start))
    };
    let has_docker = survey.files().iter().any(is_for_docker);
    let mut loaders = Vec::new();
    for (is_used, command) in [
        (has_docker, "docker --env-file"),
        (has_node, "node --env-file"),
        (has_uv, "uv run --env-file"),
    ] {
        if is_used {
            loaders.push(command.to_owned());
        }
    }
    loaders
}

fn migrations(survey: &Survey<'_>) -> Option<Wanted> {
    let folders = survey.migration_folders();
    let summary = format!(
        "No changes to committed migrations in {}",
        some_of(&folders)
    );
    let mut guard = Wanted::new("old-migrations", summary);
    for folder in &folders {
        let files = survey.migrations_in(folder);
        let Some(first) = files.first() else { continue };
        // The folder also holds indexes and helpers, which do change.
        let glob = survey::migration_glob(folder, first);
        guard.ban(Action::Change, &glob);
        guard.ban(Action::Delete, &glob);
        let says = format!("holds {} migrations", files.len());
        guard.evidence.push(Evidence::new(*folder, says));
        guard.freezes(first);
        guard
            .passes
            .push((Tool::Write, format!("{folder}/9999_example.sql")));
    }
    guard.policy.limits.committed = true;
    guard.policy.reason = Some("It may have run already. Add a new migration.".to_owned());
    guard.doubt = Some("a migration that has run nowhere yet may still be changed");
    (!folders.is_empty()).then_some(guard)
}

fn default_branch(survey: &Survey<'_>) -> Option<Wanted> {
    let Found { value, evidence } = survey.default_branch()?;
    let mut guard = Wanted::new("default-branch", format!("No commits on {value}"));
    guard.ban(Action::Run, "git commit");
    guard.policy.reason = Some(format!("Work reaches {value} through a branch of its own."));
    guard
        .stops
        .push((Tool::Bash, format!("git switch {value} && git commit -m x")));
    guard.passes.push((
        Tool::Bash,
        "git switch -c example && git commit -m x".to_owned(),
    ));
    guard.policy.limits.branches.push(value);
    guard.evidence.push(evidence);
    guard.doubt = Some("some projects commit there");
    Some(guard)
}
