//! The guards that a repository's own files call for.

use indexmap::IndexSet;
use serde_json::{Map, Value};

use super::proposal::{Proposal, some_of};
use crate::claude::client::hook_io::ToolCall;
use crate::claude::facts::{Kind, Tool};
use crate::claude::project::Setup;
use crate::format::{glob, terminal};
use crate::jobs::new::Request;
use crate::jobs::test::hook::file::{Case, Expect};
use crate::runtime::guard::file::Inventory;
use crate::runtime::guard::{self, Action, Ban, Flag, Policy};
use crate::survey::{self, Ecosystem, Evidence, Found, Manager, Survey};

/// With more globs than this, generated files are known by their header at each edit instead.
const MAX_GLOBS: usize = 20;
/// How many tests a guard gets of what it stops, and of what it lets through.
const MAX_CASES: usize = 8;

/// A guard, before it is known whether the setup has its like.
struct Wanted {
    name: String,
    summary: String,
    policy: Policy,
    evidence: Vec<Evidence>,
    doubt: Option<&'static str>,
    /// Calls that it stops, each a tool with its file or command.
    stops: Vec<(Tool, String)>,
    /// Ordinary calls that come near those.
    passes: Vec<(Tool, String)>,
}

pub(super) fn propose(survey: &Survey<'_>, setup: &Setup) -> Vec<Proposal<'static>> {
    let mut wanted = Vec::new();
    wanted.extend(lock_files(survey));
    wanted.extend(generated_files(survey));
    wanted.extend(secret_files(survey));
    for ecosystem in [Ecosystem::JavaScript, Ecosystem::Python] {
        wanted.extend(rivals(survey, ecosystem));
    }
    wanted.extend(migrations(survey));
    wanted.extend(default_branch(survey));

    let in_force = Inventory::of(setup).policies();
    wanted.retain(|guard| !guard.is_among(&in_force, setup));
    wanted
        .into_iter()
        .map(|it| it.into_proposal(setup))
        .collect()
}

impl Wanted {
    fn new(name: &str, summary: String) -> Self {
        Self {
            name: name.to_owned(),
            summary,
            policy: Policy::default(),
            evidence: Vec::new(),
            doubt: None,
            stops: Vec::new(),
            passes: Vec::new(),
        }
    }

    /// `target` is a command, or a glob in gitignore syntax.
    fn ban(&mut self, action: Action, target: &str) {
        let ban = Ban::deny(action, from_root(target));
        if !self.policy.bans.contains(&ban) {
            self.policy.bans.push(ban);
        }
    }

    /// Tests that a file may be read, and changed neither by a tool nor through the shell.
    fn freezes(&mut self, file: &str) {
        let edit = terminal::command_line(["sed", "-i", "s/a/b/", file]);
        self.stops.push((Tool::Write, file.to_owned()));
        self.stops.push((Tool::Bash, edit));
        self.passes.push((Tool::Read, file.to_owned()));
    }

    /// Whether there is a guard of its name, or others do all its work.
    fn is_among(&self, policies: &[Policy], setup: &Setup) -> bool {
        let is_stopped = |call| policies.iter().any(|policy| stops(policy, call, setup));
        policies
            .iter()
            .any(|it| it.name.as_ref() == Some(&self.name))
            || self.stops.iter().all(is_stopped)
    }

    fn into_proposal(self, setup: &Setup) -> Proposal<'static> {
        let mut request = Request::new(Kind::Hook);
        request.blueprint = Some("guard".to_owned());
        let options = &mut request.options.hook;
        for (flag, value) in self.policy.flags() {
            let value = if value.is_empty() { "true" } else { value }.to_owned();
            match flag {
                Flag::Ban(kind) => options.bans.entry(kind).or_default().push(value),
                Flag::Reason => options.reason = Some(value),
                Flag::Except => options.except.push(value),
                limit => options.limits.entry(limit).or_default().push(value),
            }
        }
        // A migration that isn't committed yet is not stopped.
        let stopped = self
            .stops
            .iter()
            .filter(|call| stops(&self.policy, call, setup));
        let stopped = stopped
            .take(MAX_CASES)
            .map(|call| case(call, Expect::Block));
        let passed = self
            .passes
            .iter()
            .take(MAX_CASES)
            .map(|call| case(call, Expect::Pass));
        let cases = stopped.chain(passed).collect();
        let mut proposal = Proposal::of_hook(&self.name, self.summary, request);
        proposal.cases = cases;
        Proposal {
            doubt: self.doubt,
            ..proposal.shown_by(self.evidence)
        }
    }
}

fn stops(policy: &Policy, (tool, subject): &(Tool, String), setup: &Setup) -> bool {
    let mut input = Map::new();
    if tool.is_shell() {
        input.insert("command".into(), Value::from(subject.as_str()));
    } else {
        let file = setup.places.root.join(subject);
        input.insert("file_path".into(), file.to_string_lossy().into());
    }
    let call = ToolCall {
        name: tool.name(),
        input: &input,
    };
    guard::verdict(policy, call, &setup.places).is_some()
}

fn case((tool, subject): &(Tool, String), expect: Expect) -> Case {
    let on_file = || Case::call(tool.name(), expect).with("file_path", subject.as_str());
    match tool {
        Tool::Bash => Case::bash(subject, expect),
        Tool::Write => on_file().with("content", ""),
        _ => on_file(),
    }
}

/// A guard takes `/a` for an absolute path, where a `.gitignore` starts from the project's root.
fn from_root(glob: &str) -> String {
    match glob.strip_prefix('/') {
        Some(rest) => format!("./{rest}"),
        None => glob.to_owned(),
    }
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
        guard
            .passes
            .extend(install.map(|line| (Tool::Bash, (*line).to_owned())));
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
    guard.policy.reason =
        Some("It may hold secrets. Ask for the setting that you need.".to_owned());
    (!secrets.is_empty()).then_some(guard)
}

/// Installs with any manager but the one that the top package's lock file or manifest names.
fn rivals(survey: &Survey<'_>, ecosystem: Ecosystem) -> Option<Wanted> {
    let top = survey
        .packages()
        .iter()
        .find(|it| it.ecosystem == ecosystem)?;
    let Found {
        value: own,
        evidence,
    } = top.manager.clone()?;
    let locks = survey.lock_files();
    let is_locked = |manager: &Manager| locks.iter().any(|lock| lock.manager == manager.name);
    // The tooling of a manual says nothing of the rest of the project.
    let is_aside = ["docs", "doc", "website", "scripts", "tools"].contains(&top.name());
    if is_aside
        || own.name == "deno"
        || !(is_locked(own) || evidence.file.ends_with("package.json"))
    {
        return None;
    }
    let mut guard = Wanted::new(&format!("use-{}", own.name), String::new());
    let mut names = Vec::new();
    for rival in own.rivals() {
        let folders = survey.folders_using(rival);
        if rival.name == "deno" || folders.contains(&top.folder) {
            continue;
        }
        if !folders.is_empty() {
            guard.policy.limits.folders = vec![format!("./{}", top.folder)];
        }
        names.push(rival.name);
        let install = survey::Command::new(&top.folder, format!("{} example", rival.adds.first()?));
        guard.stops.push((Tool::Bash, survey::chain([&install])));
        for command in rival.adds.iter().chain(rival.installs.iter().take(2)) {
            guard.ban(Action::Run, command);
        }
    }
    if names.is_empty() {
        return None;
    }
    guard
        .passes
        .push((Tool::Bash, format!("{} example", own.adds.first()?)));
    guard.summary = format!("No installs with {}", names.join(", "));
    guard.evidence.push(evidence);
    guard.policy.limits.directly = true;
    // One manager may still install a global tool, or the right manager.
    let exempt = match ecosystem {
        Ecosystem::Python => vec!["--user", own.name],
        _ => vec!["-g", "--global", own.name],
    };
    guard.policy.limits.without = exempt.into_iter().map(str::to_owned).collect();
    guard.policy.reason = Some(format!("This project uses {}.", own.name));
    guard.policy.instead = Some(format!(
        "`{}` or `{}`",
        own.adds.first()?,
        own.installs.first()?
    ));
    Some(guard)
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
