//! The project's own command for a chore.

use std::path::Path;

use super::tools::Tool;
use super::{Ecosystem, Found, Package, Proof, Survey, Task, entries, is_within};
use crate::format::terminal;
use crate::language::phrases::request::Chore;
use crate::program::options::listed;
use crate::system::disk;

/// Test runners that need the whole application up, and those that don't.
const END_TO_END: &[&str] = &["playwright", "cypress"];
const SELF_CONTAINED: &[&str] = &["vitest", "jest", "mocha", "ava", "--test"];
/// Words with which a check changes files, never ends, or leads on to other work.
const DOING_MORE: &str = "--fix --write --apply -a -A --autocorrect --auto-gen-config --watch -w \
    --generate-baseline --init && || ; |";

/// A command line, and the folder in which it runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    pub folder: String,
    pub line: String,
}

impl Command {
    pub fn new(folder: &str, line: impl Into<String>) -> Self {
        Self {
            folder: folder.to_owned(),
            line: line.into(),
        }
    }
}

/// One line that runs the commands in turn, starting at the project's root.
pub fn chain<'c>(commands: impl IntoIterator<Item = &'c Command>) -> String {
    let mut steps = Vec::new();
    let mut here = "";
    for command in commands {
        if command.folder != here {
            let mut way = disk::relative(Path::new(here), Path::new(&command.folder));
            if way.starts_with('-') {
                way.insert_str(0, "./");
            }
            steps.push(terminal::command_line(["cd", way.trim_end_matches('/')]));
            here = &command.folder;
        }
        steps.push(command.line.clone());
    }
    steps.join(" && ")
}

/// The names that projects give the task for a chore, the likeliest first.
fn task_names(chore: Chore) -> &'static str {
    match chore {
        Chore::Test => "test, tests, test:unit, test-unit, spec",
        Chore::Lint => "lint, lint:check, linters",
        Chore::Format => "format, fmt, format:write, format:fix",
        Chore::Typecheck => "typecheck, type-check, check-types, check:types, test:types, typing",
        Chore::Build => "build",
    }
}

impl Survey<'_> {
    /// What does a chore for everything in a folder, which is one command for each package unless
    /// a task covers them all. With an ecosystem, only its packages count.
    pub fn commands_for(
        &self,
        chore: Chore,
        folder: &str,
        ecosystem: Option<Ecosystem>,
    ) -> Vec<Found<Command>> {
        if ecosystem.is_none()
            && let Some(task) = self.task_for(chore, folder, None)
        {
            return vec![found(task)];
        }
        let mut done: Vec<(&Package, Found<Command>)> = Vec::new();
        for package in self.packages() {
            if is_within(&package.folder, folder)
                && ecosystem.is_none_or(|wanted| wanted == package.ecosystem)
                && !done.iter().any(|(top, _)| top.holds(package))
                && let Some(command) = self.command_in(chore, package)
                && !done.iter().any(|(_, known)| known.value == command.value)
            {
                done.push((package, command));
            }
        }
        let is_quick = |package: &Package| chore != Chore::Test || !self.tests_end_to_end(package);
        if done.iter().any(|(package, _)| is_quick(package)) {
            done.retain(|(package, _)| is_quick(package));
        }
        done.into_iter().map(|(_, command)| command).collect()
    }

    /// One line that does a chore for the whole project. Python's tests are pytest's by default.
    pub fn command_for(&self, chore: Chore) -> Option<String> {
        let commands = self.commands_for(chore, "", None);
        if commands.is_empty() && chore == Chore::Test {
            let (pytest, _) = Tool::starting(&["pytest"])?;
            return Some(chain([
                &self.on_package(pytest, Some(self.home_of(pytest, "")?))
            ]));
        }
        let line = chain(commands.iter().map(|found| &found.value));
        (!line.is_empty()).then_some(line)
    }

    /// One package's task for a chore, or else its best tool.
    fn command_in(&self, chore: Chore, package: &Package) -> Option<Found<Command>> {
        let folder = package.folder.as_str();
        let own = self.task_for(chore, folder, Some(package.ecosystem));
        // A general task at the root is for the whole project.
        let general = match folder {
            "" => None,
            _ => self.task_for(chore, folder, None),
        };
        if let Some(task) = general.or(own) {
            return Some(found(task));
        }
        let best = self.tools_for(chore, package).into_iter().next()?;
        // Depending on TypeScript or a linter's library doesn't make it usable here.
        if best.proof == Proof::Present && package.ecosystem == Ecosystem::JavaScript {
            return None;
        }
        if let Some(task) = self.task_checking_with(best.tool, package) {
            return Some(found(task));
        }
        let mut value = self.on_package(best.tool, Some(package));
        let is_declared = self.declared_near(best.tool, package).is_some();
        if chore == Chore::Lint && !is_declared && self.is_only_in_pre_commit(best.tool) {
            value = Command::new("", "pre-commit run --all-files");
        }
        Some(Found {
            value,
            evidence: best.evidence,
        })
    }

    /// A task of any name that only runs a linter or type checker, and so knows its arguments.
    fn task_checking_with(&self, tool: &Tool, package: &Package) -> Option<&Task> {
        if !matches!(tool.chore, Chore::Lint | Chore::Typecheck) {
            return None;
        }
        self.tasks().iter().find(|task| {
            let [line] = &task.lines[..] else {
                return false;
            };
            let words: Vec<_> = line.split_whitespace().collect();
            let runs_it = Tool::within(&words).is_some_and(|(it, _)| it == tool);
            // `tsc` with other flags builds.
            let only_checks = !words.iter().any(|word| listed(DOING_MORE, word))
                && (tool.name != "tsc" || words.contains(&"--noEmit"));
            task.folder == package.folder && runs_it && only_checks
        })
    }

    fn task_for(&self, chore: Chore, folder: &str, ecosystem: Option<Ecosystem>) -> Option<&Task> {
        // `npm init` writes a test script that only says that there is none.
        let is_stub = |task: &Task| task.lines.concat().contains("no test specified");
        let tasks = entries(task_names(chore)).flat_map(|name| self.tasks_named(name));
        tasks
            .filter(|task| task.folder == folder && task.ecosystem == ecosystem)
            .find(|task| !is_stub(task))
    }

    /// Whether the package's tests, and those of the packages in it, only drive a browser.
    fn tests_end_to_end(&self, package: &Package) -> bool {
        let mut words = Vec::new();
        for task in self.tasks_named("test") {
            if task.ecosystem == Some(package.ecosystem) && is_within(&task.folder, &package.folder)
            {
                words.extend(task.lines.iter().flat_map(|line| line.split(' ')));
            }
        }
        let runs = |programs: &[&str]| words.iter().any(|word| programs.contains(word));
        runs(END_TO_END) && !runs(SELF_CONTAINED)
    }
}

fn found(task: &Task) -> Found<Command> {
    Found {
        value: Command::new(&task.folder, &task.command),
        evidence: task.evidence(),
    }
}
