//! Which of the known tools a project uses, and how each is started there.

use super::automation::Step;
use super::tools::{TOOLS, Tool};
use super::{Command, Ecosystem, Evidence, Package, Survey, entries, is_within, join, upwards};
use crate::language::phrases::request::Chore;
use crate::program::options::listed;

/// The extensions that whoever uses Prettier formats with it.
const SCRIPTS: [&str; 7] = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "vue"];

/// How well a project shows that it uses a tool for its chore.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proof {
    /// It is only a dependency, or is only ever run for another chore.
    Present,
    /// It comes with the language.
    BuiltIn,
    Configured,
    /// A task, a commit hook or CI runs it.
    Run,
}

/// A tool as one package has it.
#[derive(Clone, Debug)]
pub struct Installed<'s> {
    pub tool: &'static Tool,
    /// `None` for a tool that belongs to no package.
    pub package: Option<&'s Package>,
    pub proof: Proof,
    pub evidence: Evidence,
    /// Whether setting the project up brings it, so that every clone has it.
    pub is_provided: bool,
}

impl Installed<'_> {
    pub fn folder(&self) -> &str {
        self.package.map_or("", |package| &package.folder)
    }
}

impl Survey<'_> {
    /// The tools that a package has for a chore, the best shown first.
    pub fn tools_for<'s>(&'s self, chore: Chore, package: &'s Package) -> Vec<Installed<'s>> {
        let rows = TOOLS.iter().filter(|tool| tool.chore == chore);
        let mut found: Vec<_> = rows
            .filter_map(|tool| self.installed(tool, package))
            .collect();
        found.sort_by_key(|it| std::cmp::Reverse(it.proof));
        found
    }

    /// The formatter or linter of each language that has one for a single file. A package whose
    /// tool differs from that of the package above it has an entry of its own.
    pub fn file_tools(&self, chore: Chore) -> Vec<Installed<'_>> {
        let mut found: Vec<Installed<'_>> = Vec::new();
        for package in self.packages() {
            let is_above = |it: &Installed<'_>| it.package.is_some_and(|top| top.holds(package));
            if found
                .iter()
                .any(|it| is_above(it) && it.proof > Proof::Present)
            {
                continue;
            }
            let tools = self.tools_for(chore, package);
            let best = tools.iter().find(|it| it.tool.takes_file());
            let Some(best) = best.or(tools.first()) else {
                continue;
            };
            match found
                .iter_mut()
                .find(|it| is_above(it) && it.tool == best.tool)
            {
                // The workspace installs it, and a member shows what for.
                Some(top) if best.proof > top.proof => {
                    top.proof = best.proof;
                    top.evidence = best.evidence.clone();
                }
                Some(_) => {}
                None => found.push(best.clone()),
            }
        }
        for tool in TOOLS {
            if tool.chore == chore
                && tool.ecosystem.is_none()
                && let Some(file) = self.marked("", tool.configs)
            {
                found.push(Installed {
                    tool,
                    package: None,
                    proof: Proof::Configured,
                    evidence: Evidence::new(file, format!("sets up {}", tool.program())),
                    is_provided: false,
                });
            }
        }
        found
    }

    /// The package in which to start a tool: the top one that has it, or else the top one of its
    /// ecosystem. Only packages within the folder, or above it, count.
    pub fn home_of(&self, tool: &'static Tool, folder: &str) -> Option<&Package> {
        let mut near = self.packages().iter().filter(|package| {
            Some(package.ecosystem) == tool.ecosystem
                && (is_within(&package.folder, folder) || is_within(folder, &package.folder))
        });
        let own = near.clone().find(|package| package.folder == folder);
        if !folder.is_empty() && own.is_some() {
            return own;
        }
        let having = near.clone().find(|it| self.installed(tool, it).is_some());
        having.or_else(|| near.next())
    }

    /// The tool's program as it is started in a package, such as `uv run ruff`.
    pub fn launcher(&self, tool: &'static Tool, package: Option<&Package>) -> String {
        let program = tool.program();
        let folder = package.map_or("", |it| it.folder.as_str());
        let has = |place: &str| self.exists(&join(folder, &format!("{place}/{program}")));
        let manager = package.and_then(|it| it.manager.as_ref());
        let exec = manager.map_or("", |found| found.value.exec);
        let is_declared = package.is_some_and(|it| self.declared_near(tool, it).is_some());
        let is_in_script = || {
            let mut scripts = self.steps().iter();
            scripts.any(|it| {
                it.file.ends_with("package.json") && it.words[..].starts_with(&[program.to_owned()])
            })
        };
        let start = match tool.ecosystem {
            Some(Ecosystem::Jvm) if listed("gradle mvn", program) => {
                return self.wrapper(folder, program);
            }
            Some(Ecosystem::JavaScript)
                if is_declared || is_in_script() || has("node_modules/.bin") =>
            {
                match exec {
                    "" => "npx --no-install ",
                    exec => exec,
                }
            }
            Some(Ecosystem::Python) if exec.is_empty() && has(".venv/bin") => ".venv/bin/",
            Some(Ecosystem::Python) if !is_declared && self.is_pre_commit_s(tool) => match exec {
                "uv run " => "uvx ",
                _ => "",
            },
            Some(Ecosystem::Python) => exec,
            Some(Ecosystem::Ruby) if has("bin") => "bin/",
            Some(Ecosystem::Ruby) if is_declared || tool.packages.is_empty() => exec,
            Some(Ecosystem::Php) if is_declared || has("vendor/bin") => "vendor/bin/",
            _ => "",
        };
        format!("{start}{program}")
    }

    /// A dependency of a JavaScript or Python package that the table doesn't know, as it is
    /// started.
    pub fn launcher_of_dependency(&self, program: &str) -> Option<Command> {
        for package in self.packages() {
            let exec = match (package.ecosystem, &package.manager) {
                (Ecosystem::JavaScript | Ecosystem::Python, Some(manager)) => manager.value.exec,
                (Ecosystem::JavaScript, None) => "npx --no-install ",
                _ => continue,
            };
            if self.declaring(package, program).is_some() {
                return Some(Command::new(&package.folder, format!("{exec}{program}")));
            }
        }
        None
    }

    /// The command that runs a tool on a whole package.
    pub fn on_package(&self, tool: &'static Tool, package: Option<&Package>) -> Command {
        let mut arguments = tool.on_all.to_owned();
        if arguments == "{sources}" {
            arguments = package.map_or_else(String::new, |it| self.sources_for(tool, it));
        }
        self.with_arguments(tool, package, &arguments)
    }

    /// The command that runs a tool on the edited file, or on as little more as it can.
    pub fn on_file(&self, tool: &'static Tool, package: Option<&Package>) -> Command {
        let Some(arguments) = tool.on_file else {
            return self.on_package(tool, package);
        };
        let mut arguments = arguments.to_owned();
        if tool.name == "rustfmt" {
            arguments.insert_str(0, &self.rustfmt_flags(package));
        }
        let command = self.with_arguments(tool, package, &arguments);
        self.for_one_file(command, tool, package)
    }

    /// A command that names one file, so that it respects the tool's exclusions and has no `cd`
    /// that it can do without.
    pub fn for_one_file(
        &self,
        mut command: Command,
        tool: &Tool,
        home: Option<&Package>,
    ) -> Command {
        if !command.line.contains(tool.sparing) && self.excludes_files(tool, home) {
            command.line = format!("{} {}", command.line, tool.sparing);
        }
        if self.starts_at_root(tool, &command) {
            command.folder.clear();
        }
        command
    }

    /// The glob of the files that a project gives to a tool. Prettier understands more kinds than
    /// most projects format, so the globs in its commands count.
    pub fn files_of(&self, found: &Installed<'_>) -> String {
        let all = found.tool.files().to_owned();
        if found.tool.name != "prettier" {
            return all;
        }
        let mut extensions = indexmap::IndexSet::from(SCRIPTS);
        let mut has_glob = false;
        for arguments in self
            .steps()
            .iter()
            .filter_map(|it| it.arguments_of("prettier"))
        {
            if arguments
                .iter()
                .any(|word| word == "." || word == "*" || word == "**/*")
            {
                return all;
            }
            for (_, kinds) in arguments.iter().filter_map(|word| word.rsplit_once("*.")) {
                has_glob = true;
                let kinds = kinds.split([',', '{', '}', '|']);
                extensions.extend(
                    kinds.filter(|it| !it.is_empty() && it.chars().all(char::is_alphanumeric)),
                );
            }
        }
        if !has_glob {
            return all;
        }
        format!("*.{{{}}}", Vec::from_iter(extensions).join(","))
    }

    /// The command for one test, with capitals for what to fill in.
    pub fn on_test(&self, tool: &'static Tool, package: &Package) -> Command {
        self.with_arguments(tool, Some(package), tool.on_test)
    }

    fn with_arguments(
        &self,
        tool: &'static Tool,
        package: Option<&Package>,
        rest: &str,
    ) -> Command {
        let subcommands = &tool.name[tool.program().len()..];
        let line = format!("{}{subcommands} {rest}", self.launcher(tool, package));
        Command::new(package.map_or("", |it| &it.folder), line.trim_end())
    }

    /// Whether a command on one file, whose path is absolute, needs no `cd` to its package.
    fn starts_at_root(&self, tool: &Tool, command: &Command) -> bool {
        let words: Vec<_> = command.line.split(' ').collect();
        let length = words.iter().position(|word| *word == tool.program());
        let launcher = words[..=length.unwrap_or(0)].join(" ");
        let is_from_root = |step: &Step| {
            step.folder.is_empty()
                && !step.file.starts_with(".github")
                && step.arguments_of(&launcher).is_some()
        };
        match (tool.ecosystem, length) {
            (Some(Ecosystem::Rust | Ecosystem::Python), Some(0)) => true,
            (Some(Ecosystem::Go), _) => tool.chore == Chore::Format && tool.name != "go fmt",
            (Some(Ecosystem::DotNet), _) => command.line.contains("{path}"),
            (Some(Ecosystem::Python), _) => self.steps().iter().any(is_from_root),
            _ => false,
        }
    }

    fn installed<'s>(&'s self, tool: &'static Tool, package: &'s Package) -> Option<Installed<'s>> {
        if tool.ecosystem != Some(package.ecosystem) {
            return None;
        }
        let program = tool.program();
        let declared = entries(tool.packages).find_map(|name| self.declaring(package, name));
        let config = self.config_of(tool, package);
        let step = self.step_running(tool, package, declared.is_some() || config.is_some());
        let (proof, evidence) = match (step, config, declared) {
            _ if tool.is_built_in => {
                let says = format!("makes it a {} package", package.ecosystem.name());
                (Proof::BuiltIn, Evidence::new(&package.manifest, says))
            }
            (Some((step, name)), ..) => (Proof::Run, step.evidence(name)),
            (None, Some(file), _) => {
                let has_other_use = tool.chore == Chore::Format
                    && tool.name != program
                    && tool.ecosystem != Some(Ecosystem::Jvm)
                    && self.runs(program).is_some();
                let proof = if has_other_use {
                    Proof::Present
                } else {
                    Proof::Configured
                };
                (proof, Evidence::new(file, format!("sets up {}", tool.name)))
            }
            (None, None, Some(file)) => {
                let says = format!("depends on {program}");
                let proof = if tool.has_one_use() {
                    Proof::Configured
                } else {
                    Proof::Present
                };
                (proof, Evidence::new(file, says))
            }
            (None, None, None) => return None,
        };
        let is_launched = self.launcher(tool, Some(package)) != program;
        Some(Installed {
            tool,
            package: Some(package),
            proof,
            evidence,
            is_provided: tool.is_built_in || is_launched || declared.is_some(),
        })
    }

    /// Its settings in the package's folder, or in one above that is no package of its kind.
    fn config_of(&self, tool: &Tool, package: &Package) -> Option<String> {
        let is_other_s = |folder: &str| {
            let mut all = self.packages().iter();
            all.any(|other| other.folder == folder && other.holds(package))
        };
        upwards(&package.folder)
            .take_while(|folder| !is_other_s(folder))
            .find_map(|folder| self.marked(folder, tool.configs))
    }

    /// A step that runs the tool for the package. A step of the root may be meant for any package,
    /// so it counts for one that shows the tool itself, or else for a top one if none does.
    fn step_running(
        &self,
        tool: &'static Tool,
        package: &Package,
        is_shown: bool,
    ) -> Option<(&Step, &'static str)> {
        if tool.packages.is_empty() && tool.configs.is_empty() {
            return None;
        }
        let (step, name) = self.steps().iter().find_map(|step| {
            let mut names = [tool.name].into_iter().chain(entries(tool.aliases));
            let is_near = is_within(&package.folder, &step.folder);
            Some((
                step,
                names.find(|it| is_near && step.arguments_of(it).is_some())?,
            ))
        })?;
        let shows = |other: &Package| {
            other.ecosystem == package.ecosystem
                && entries(tool.packages).any(|name| self.declaring(other, name).is_some())
        };
        let counts = is_shown
            || (!self.packages().iter().any(|other| other.holds(package))
                && !self.packages().iter().any(shows));
        counts.then_some((step, name))
    }

    /// The file that declares the tool, in the package or in one above it.
    pub(super) fn declared_near(&self, tool: &Tool, package: &Package) -> Option<&str> {
        let all = self.packages().iter();
        let mut near = all.filter(|it| it.manifest == package.manifest || it.holds(package));
        near.find_map(|it| {
            let mut names = entries(tool.packages).chain([tool.program()]);
            names.find_map(|name| self.declaring(it, name))
        })
    }

    /// Whether pre-commit installs the tool for itself, away from the project's environment.
    pub(super) fn is_pre_commit_s(&self, tool: &Tool) -> bool {
        let is_hook = |step: &Step| {
            let [key, id] = &step.words[..] else {
                return false;
            };
            step.file.starts_with(".pre-commit") && key == "id:" && id.starts_with(tool.program())
        };
        self.steps().iter().any(is_hook)
    }

    /// Whether the tool has settings that may exclude files, which naming one would overrule.
    fn excludes_files(&self, tool: &Tool, package: Option<&Package>) -> bool {
        let config = package.and_then(|it| self.config_of(tool, it));
        let text = config.and_then(|file| self.read(&file)).unwrap_or_default();
        tool.ecosystem != Some(Ecosystem::Python) && !text.is_empty() || text.contains("exclude")
    }

    /// Alone, rustfmt knows neither the edition nor the toolchain that `cargo fmt` would use.
    fn rustfmt_flags(&self, package: Option<&Package>) -> String {
        let is_nightly = |step: &Step| {
            let arguments = step.arguments_of("cargo").unwrap_or_default();
            matches!(arguments, [toolchain, fmt, ..] if toolchain == "+nightly" && fmt == "fmt")
        };
        let mut flags = String::new();
        if self.steps().iter().any(is_nightly) {
            flags += "+nightly ";
        }
        let all = self.packages().iter();
        let mut near =
            all.filter(|it| package.is_some_and(|top| is_within(&it.folder, &top.folder)));
        if let Some(edition) = near.find_map(|it| edition_in(&self.read(&it.manifest)?)) {
            flags += &format!("--edition {edition} ");
        }
        flags
    }

    /// The paths that the project hands to a tool, from the package's folder. Nothing if its
    /// settings name them, and otherwise the whole folder.
    fn sources_for(&self, tool: &'static Tool, package: &Package) -> String {
        let start = join(&package.folder, "");
        for step in self.steps() {
            let mut paths = Vec::new();
            for word in step.arguments_of(tool.name).unwrap_or_default() {
                let path = join(&step.folder, word);
                let is_plain = word
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_-./".contains(c));
                if is_plain && !word.starts_with(['-', '/']) && self.exists(&path) {
                    let is_source = path.ends_with(".py") || !self.names_in(&path).is_empty();
                    if is_source && let Some(inside) = path.strip_prefix(&start) {
                        paths.push(inside.to_owned());
                    }
                }
            }
            if !paths.is_empty() {
                return paths.join(" ");
            }
        }
        let config = self.config_of(tool, package);
        let text = config.and_then(|file| self.read(&file)).unwrap_or_default();
        let settings = text.split_once("mypy]").map_or("", |(_, rest)| rest);
        let mut lines = settings.lines().take_while(|line| !line.starts_with('['));
        if lines.any(|line| line.starts_with("files") || line.starts_with("packages")) {
            return String::new();
        }
        ".".to_owned()
    }
}

fn edition_in(manifest: &str) -> Option<u32> {
    let root: toml::Table = manifest.parse().ok()?;
    let workspace = root.get("workspace").and_then(|it| it.get("package"));
    let mut tables = [root.get("package"), workspace].into_iter().flatten();
    tables.find_map(|table| table.get("edition")?.as_str()?.parse().ok())
}
