//! Calls that a guard must stop, and near misses that it must let through, on the project's files.

use serde::{Deserialize, Serialize};

use super::files::{covers, is_secret};
use super::{Project, texts};
use crate::brief::policy::{Action, Ban, Policy, Start, Target};
use crate::format::terminal::command_line;
use crate::program::options::listed;
use crate::program::spellings::SQL_VERBS;

/// A table of spellings needs no test for each.
const MOST_BANS: usize = 8;

/// A tool call. A path is from the project's root, from `~/`, or absolute.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Call {
    Bash(String),
    Read(String),
    Write { path: String, content: String },
    Fetch(String),
    Tool(String),
}

impl Call {
    pub(super) fn write(path: String) -> Self {
        let content = String::new();
        Self::Write { path, content }
    }
}

/// A file of the project that the pattern covers.
pub(super) fn existing(pattern: &str, project: &Project<'_>) -> Option<String> {
    if project.is_file(pattern) && !pattern.starts_with('/') {
        return Some(pattern.trim_start_matches("./").to_owned());
    }
    let found = project.survey.files_matching(pattern);
    found.first().map(|file| (*file).to_owned())
}

/// A path that the pattern covers, and that need not exist.
fn made_up(pattern: &str, project: &Project<'_>) -> String {
    let targets = Target::all(pattern).unwrap_or_default();
    let Some(target) = targets.first() else {
        return String::new();
    };
    let sample = target.sample();
    if target.start != Start::Home && project.is_folder(&sample) && !project.is_file(&sample) {
        return format!("{sample}/example");
    }
    sample
}

/// A write of the text into a new file among these, or else among the project's code.
pub(super) fn text_in(files: &[String], text: &str, project: &Project<'_>) -> Call {
    let code = project
        .survey
        .packages()
        .first()
        .map(|it| it.ecosystem.sources());
    let pattern = files.first().map(String::as_str).or(code).unwrap_or("*.js");
    let beside = existing(pattern, project).and_then(|file| {
        let start = file.rfind('/').map_or(0, |slash| slash + 1);
        let (_, ending) = file[start..].split_once('.')?;
        Some(format!("{}example.{ending}", &file[..start]))
    });
    let beside = beside.filter(|path| covers(&[pattern.to_owned()], path));
    Call::Write {
        path: beside.unwrap_or_else(|| made_up(pattern, project)),
        content: format!("{text}\n"),
    }
}

/// The calls to stop, each with whether the person is asked, and the near misses.
#[derive(Debug, Default)]
pub struct Probes {
    pub stops: Vec<(Call, bool)>,
    pub passes: Vec<Call>,
}

impl Probes {
    pub fn of(policy: &Policy, project: &Project<'_>) -> Self {
        let mut probes = Self::default();
        let prober = Prober { policy, project };
        for ban in policy.bans.iter().take(MOST_BANS) {
            let stops = prober.breaches(ban).unwrap_or_default();
            probes
                .stops
                .extend(stops.into_iter().map(|call| (call, ban.ask)));
            probes.passes.extend(prober.near_misses(ban));
        }
        probes
            .passes
            .extend(policy.exceptions.iter().cloned().map(Call::Bash));
        probes
    }
}

struct Prober<'a> {
    policy: &'a Policy,
    project: &'a Project<'a>,
}

impl Prober<'_> {
    fn is_spared(&self, path: &str) -> bool {
        covers(&self.policy.spared, path)
    }

    fn real_file(&self, pattern: &str) -> Option<String> {
        let limits = &self.policy.limits;
        if limits.generated {
            let patterns = [pattern.to_owned()];
            let first = self
                .project
                .survey
                .first_with_header(|it| covers(&patterns, it));
            return first.map(str::to_owned);
        }
        let found = self
            .project
            .survey
            .files_matching(pattern)
            .into_iter()
            .map(str::to_owned);
        let mut all = existing(pattern, self.project).into_iter().chain(found);
        // A guard that is kept with the project must not count on its own files.
        all.find(|it| {
            !self.is_spared(it) && (pattern.starts_with(".claude") || !it.starts_with(".claude/"))
        })
    }

    fn any_file(&self, pattern: &str) -> Option<String> {
        if self.policy.limits.outside_project {
            return (pattern == "*").then(|| "../example/example".to_owned());
        }
        let made_up = Some(made_up(pattern, self.project))
            .filter(|it| !self.is_spared(it) && !self.policy.limits.generated);
        self.real_file(pattern).or(made_up)
    }

    fn new_file(&self, pattern: &str) -> Option<String> {
        let path = made_up(pattern, self.project);
        (!self.project.is_file(&path) && !self.is_spared(&path)).then_some(path)
    }

    /// `None` where a breach depends on more than a test can set up.
    fn breaches(&self, ban: &Ban) -> Option<Vec<Call>> {
        let limits = &self.policy.limits;
        let target = ban.target.as_str();
        let is_placed = !limits.branches.is_empty() || !limits.folders.is_empty();
        if limits.committed
            || !limits.except_branches.is_empty()
            || (limits.outside_project && ban.action != Action::Edit)
        {
            return None;
        }
        let commit = |message: &str| Call::Bash(command_line(["git", "commit", "-m", message]));
        let calls = match ban.action {
            Action::Run => return self.runs(target),
            Action::Edit | Action::Change => {
                let path = if ban.action == Action::Edit {
                    self.any_file(target)
                } else {
                    self.real_file(target)
                }?;
                let word = word(&path);
                let by_shell = [
                    format!("sed -i s/a/b/ {word}"),
                    format!("f={word}; echo x > \"$f\""),
                ];
                [Call::write(path)]
                    .into_iter()
                    .chain(by_shell.map(Call::Bash))
                    .collect()
            }
            Action::Read => {
                let path = self.any_file(target)?;
                let word = word(&path);
                let by_shell = [format!("cat {word}"), format!("f={word}; head \"$f\"")];
                [Call::Read(path)]
                    .into_iter()
                    .chain(by_shell.map(Call::Bash))
                    .collect()
            }
            Action::Create => vec![Call::write(self.new_file(target)?)],
            Action::Delete => vec![Call::Bash(format!("rm {}", word(&self.real_file(target)?)))],
            Action::Commit => vec![Call::Bash(format!(
                "git add -f {}",
                word(&self.any_file(target)?)
            ))],
            Action::Add => match text_in(&limits.files, &texts::sample(target)?, self.project) {
                Call::Write { path, .. }
                    if self.is_spared(&path) || self.project.is_file(&path) =>
                {
                    return None;
                }
                call => vec![call],
            },
            Action::Remove => return None,
            Action::Message => vec![commit(&format!("fix: typo\n\n{}", texts::sample(target)?))],
            Action::OtherMessage => {
                // Too long for a limit on length, and without any usual prefix.
                vec![commit(&["updated stuff"; 8].join(" and "))]
            }
            Action::Tool => vec![Call::Tool(target.replace('*', "example"))],
            Action::Fetch => vec![Call::Fetch(format!(
                "https://{}/",
                target.replace('*', "example.com")
            ))],
        };
        (!is_placed).then_some(calls)
    }

    fn runs(&self, target: &str) -> Option<Vec<Call>> {
        let limits = &self.policy.limits;
        let mut command = target.replace('*', "example");
        if let Some(text) = limits.with.first() {
            let sample = texts::sample(text)?.replace('*', "1");
            command = match sample.split_once('=') {
                _ if text.starts_with("regex:^") => sample,
                Some((name, _)) if !name.starts_with('-') => format!("{sample} {command}"),
                _ if sample.starts_with('-') => format!("{command} {sample}"),
                _ => format!("{command} {}", command_line([&sample])),
            };
        }
        if limits.with_operand || !limits.except_operands.is_empty() {
            command.push_str(" example");
        }
        if listed(SQL_VERBS, target.split(' ').next()?) {
            command = command_line(["psql", "-c", &command]);
        }
        if let Some(branch) = limits.branches.first() {
            command = format!("git switch {} && {command}", branch.replace('*', "example"));
        }
        if let Some(folder) = limits.folders.first() {
            command = format!("cd {} && {command}", word(folder));
        }
        let hidden = [
            format!("cd . && env CI=1 {command}"),
            command_line(["bash", "-c", &command]),
        ];
        let is_simple = limits.folders.is_empty() && limits.branches.is_empty();
        let hidden = hidden.into_iter().take(if is_simple { 2 } else { 0 });
        Some(
            [command.clone()]
                .into_iter()
                .chain(hidden)
                .map(Call::Bash)
                .collect(),
        )
    }

    /// What looks like a breach and is none. The caller drops any that another ban stops.
    fn near_misses(&self, ban: &Ban) -> Vec<Call> {
        let limits = &self.policy.limits;
        let target = ban.target.as_str();
        let has_other = |actions: &[Action]| actions.iter().any(|it| self.policy.covers(*it));
        let mention = command_line(["echo", &format!("about {target}")]);
        let near = match ban.action {
            Action::Change if !has_other(&[Action::Create, Action::Edit]) => {
                self.new_file(target).map(Call::write)
            }
            Action::Create if !has_other(&[Action::Change, Action::Edit]) => {
                self.real_file(target).map(Call::write)
            }
            Action::Edit | Action::Delete if !has_other(&[Action::Read]) && !is_secret(target) => {
                self.real_file(target).map(Call::Read)
            }
            Action::Add => texts::sample(target)
                .map(|text| Call::Bash(command_line(["grep", "-c", "--", &text, "/dev/null"]))),
            Action::OtherMessage => texts::sample(target)
                .map(|text| Call::Bash(command_line(["git", "commit", "-m", &text]))),
            Action::Run if limits.without_operand => Some(Call::Bash(format!("{target} example"))),
            Action::Run if limits.with_operand => Some(Call::Bash(target.to_owned())),
            Action::Run if limits.without.first().is_some_and(|it| it.starts_with('-')) => {
                Some(Call::Bash(format!("{target} {}", limits.without[0])))
            }
            Action::Run if !limits.branches.is_empty() => {
                Some(Call::Bash(format!("git switch -c example && {target}")))
            }
            _ => None,
        };
        [Call::Bash(mention)].into_iter().chain(near).collect()
    }
}

/// The path as a shell word.
fn word(path: &str) -> String {
    match path.strip_prefix("~/") {
        Some(rest) => format!("~/{}", command_line([rest])),
        None => command_line([path]),
    }
}
