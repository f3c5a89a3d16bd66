//! The scripts and targets that a project defines for itself.

mod formats;

use super::{Ecosystem, Evidence, Package, Survey, join, upwards};
use formats::Reader;

/// A script, target, recipe or session.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    pub name: String,
    /// What starts it, in its folder.
    pub command: String,
    /// The command lines that it runs, as far as its file shows them.
    pub lines: Vec<String>,
    pub folder: String,
    pub file: String,
    /// `None` for a runner that serves any language, such as `make`.
    pub ecosystem: Option<Ecosystem>,
}

struct Runner {
    files: &'static str,
    /// What goes before a task's name. `{manager}` is the package's, and `{exec}` its way to start
    /// a tool.
    start: &'static str,
    ecosystem: Option<Ecosystem>,
    read: Reader,
}

const fn runner(
    files: &'static str,
    start: &'static str,
    ecosystem: Option<Ecosystem>,
    read: Reader,
) -> Runner {
    Runner {
        files,
        start,
        ecosystem,
        read,
    }
}

const JAVASCRIPT: Option<Ecosystem> = Some(Ecosystem::JavaScript);
const PYTHON: Option<Ecosystem> = Some(Ecosystem::Python);
const RUBY: Option<Ecosystem> = Some(Ecosystem::Ruby);
const PHP: Option<Ecosystem> = Some(Ecosystem::Php);
const JVM: Option<Ecosystem> = Some(Ecosystem::Jvm);

/// Of two tasks of one name in a folder, the earlier row's counts.
#[rustfmt::skip]
const RUNNERS: &[Runner] = &[
    runner("justfile, Justfile, .justfile",   "just",           None,       formats::just),
    runner("Taskfile.yml, Taskfile.yaml",     "task",           None,       formats::taskfile),
    runner("GNUmakefile, Makefile, makefile", "make",           None,       formats::make),
    runner("mise.toml, .mise.toml",           "mise run",       None,       formats::mise),
    runner("package.json",                    "{manager} run",  JAVASCRIPT, formats::scripts),
    runner("deno.json, deno.jsonc",           "deno task",      JAVASCRIPT, formats::deno),
    runner("composer.json",                   "composer run",   PHP,        formats::scripts),
    runner("pyproject.toml:[tool.poe",        "{exec}poe",      PYTHON,     formats::poe),
    runner("pyproject.toml:[tool.pdm.script", "pdm run",        PYTHON,     formats::pdm),
    runner("noxfile.py",                      "{exec}nox -s",   PYTHON,     formats::nox),
    runner("tox.ini",                         "{exec}tox -e",   PYTHON,     formats::tox),
    runner("Rakefile",                        "{exec}rake",     RUBY,       formats::rake),
    runner("build.gradle.kts, build.gradle",  "{manager}",      JVM,        formats::gradle),
];

impl Task {
    /// Every usual way to type its command.
    pub fn spellings(&self) -> Vec<String> {
        let mut spellings = vec![self.command.clone()];
        if let Some((program, name)) = self.command.split_once(" run ") {
            let npm_has_shorthand = ["test", "start", "stop", "restart"].contains(&name);
            if program != "npm" || npm_has_shorthand {
                spellings.push(format!("{program} {name}"));
            }
        }
        spellings
    }

    pub fn evidence(&self) -> Evidence {
        Evidence::new(&self.file, format!("defines `{}`", self.name))
    }
}

impl Survey<'_> {
    /// The tasks of the root, and then those of each package.
    pub fn tasks(&self) -> &[Task] {
        self.tasks.get_or_init(|| {
            let mut folders = vec![""];
            folders.extend(self.packages().iter().map(|it| it.folder.as_str()));
            folders.dedup();
            let tasks = folders.into_iter().flat_map(|it| self.tasks_in(it));
            tasks.collect()
        })
    }

    pub fn tasks_named(&self, name: &str) -> Vec<&Task> {
        self.tasks().iter().filter(|it| it.name == name).collect()
    }

    /// The lines of every task of this name, with those that npm runs before and after it.
    pub fn script_lines(&self, name: &str) -> Vec<&str> {
        let names = ["pre", "", "post"].map(|prefix| format!("{prefix}{name}"));
        let tasks = names.iter().flat_map(|name| self.tasks_named(name));
        let lines = tasks.flat_map(|task| &task.lines);
        lines.map(String::as_str).collect()
    }

    fn tasks_in(&self, folder: &str) -> Vec<Task> {
        let mut tasks = Vec::new();
        for runner in RUNNERS {
            let Some(file) = self.marked(folder, runner.files) else {
                continue;
            };
            let start = self.start_of(runner, folder);
            for (name, lines) in (runner.read)(&self.read(&file).unwrap_or_default()) {
                // A name goes into a command line as it stands.
                let is_plain = |c: char| c.is_alphanumeric() || "-_:./@+".contains(c);
                if name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain) {
                    tasks.push(Task {
                        command: format!("{start} {name}"),
                        name,
                        lines,
                        folder: folder.to_owned(),
                        file: file.clone(),
                        ecosystem: runner.ecosystem,
                    });
                }
            }
        }
        tasks
    }

    fn start_of(&self, runner: &Runner, folder: &str) -> String {
        let mut packages = self.packages().iter();
        let package =
            packages.find(|it| it.folder == folder && Some(it.ecosystem) == runner.ecosystem);
        let manager = package.and_then(|it| it.manager.as_ref());
        let program = match (runner.ecosystem, package.and_then(Package::manager_name)) {
            (JVM, _) => self.wrapper(folder, "gradle"),
            (_, None | Some("deno")) => "npm".to_owned(),
            (_, Some(name)) => name.to_owned(),
        };
        let exec = manager.map_or("", |found| found.value.exec);
        let start = runner.start.replace("{manager}", &program);
        start.replace("{exec}", exec)
    }

    /// The project's wrapper for `gradle` or `mvn`, if it has one, or else the program.
    pub(super) fn wrapper(&self, folder: &str, program: &str) -> String {
        let name = format!("{program}w");
        let mut above = upwards(folder).enumerate();
        match above.find(|(_, it)| self.exists(&join(it, &name))) {
            Some((0, _)) => format!("./{name}"),
            Some((steps, _)) => format!("{}{name}", "../".repeat(steps)),
            None => program.to_owned(),
        }
    }
}
