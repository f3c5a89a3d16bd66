//! The command lines that start a known tool in a project.

use super::automation::Step;
use super::tools::Tool;
use super::{Command, Ecosystem, Package, Survey, is_within, join};
use crate::language::phrases::request::Chore;
use crate::program::options::listed;

const OLD_CSHARPIER: &str = ".config/dotnet-tools.json:dotnet-csharpier";

impl Survey<'_> {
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
            Some(Ecosystem::Python) if !is_declared && self.is_only_in_pre_commit(tool) => {
                match exec {
                    "uv run " => "uvx ",
                    _ => "",
                }
            }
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
        let mut subcommands = &tool.name[tool.program().len()..];
        // Before version 1, when its program had this name, CSharpier took no subcommand.
        let has_old_csharpier = || self.marked("", OLD_CSHARPIER).is_some();
        if subcommands == " csharpier format" && has_old_csharpier() {
            subcommands = " csharpier";
        }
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
