//! Which of the known tools a project uses.

use indexmap::IndexSet;

use super::automation::Step;
use super::tools::{TOOLS, Tool};
use super::{Ecosystem, Evidence, Package, Survey, entries, is_within, upwards};
use crate::language::phrases::request::Chore;
use crate::program::options::listed;

/// The extensions that whoever uses Prettier formats with it.
const SCRIPTS: [&str; 7] = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "vue"];
/// Each with the extension that it teaches Prettier.
const PRETTIER_PLUGINS: [(&str, &str); 4] = [
    ("prettier-plugin-svelte", "svelte"),
    ("prettier-plugin-astro", "astro"),
    ("prettier-plugin-java", "java"),
    ("@prettier/plugin-php", "php"),
];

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

    /// The glob of the files that a project gives to a tool. Prettier understands more kinds than
    /// most projects format, so the globs in its commands count.
    pub fn files_of(&self, found: &Installed<'_>) -> String {
        let all = found.tool.files();
        if found.tool.name != "prettier" {
            return all.to_owned();
        }
        let mut extensions = IndexSet::from(SCRIPTS);
        let mut is_run = false;
        let mut has_glob = false;
        let mut takes_all = false;
        let steps = self.steps().iter();
        for arguments in steps.filter_map(|it| it.arguments_of("prettier")) {
            is_run = true;
            takes_all |= arguments.iter().any(|word| listed(". * **/*", word));
            for (_, kinds) in arguments.iter().filter_map(|word| word.rsplit_once("*.")) {
                has_glob = true;
                extensions.extend(extensions_in(kinds));
            }
        }
        // Where only ESLint's plugin runs it, it sees nothing but scripts.
        let is_for_eslint = !is_run && self.has_dependency("eslint-plugin-prettier");
        if takes_all || !(has_glob || is_for_eslint) {
            extensions = extensions_in(all).collect();
            for (plugin, extension) in PRETTIER_PLUGINS {
                if self.has_dependency(plugin) {
                    extensions.insert(extension);
                }
            }
        }
        format!("*.{{{}}}", Vec::from_iter(extensions).join(","))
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
    pub(super) fn config_of(&self, tool: &Tool, package: &Package) -> Option<String> {
        let is_another_package = |folder: &str| {
            let mut all = self.packages().iter();
            all.any(|other| other.folder == folder && other.holds(package))
        };
        upwards(&package.folder)
            .take_while(|folder| !is_another_package(folder))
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
    pub(super) fn is_only_in_pre_commit(&self, tool: &Tool) -> bool {
        let is_hook = |step: &Step| {
            let [key, id] = &step.words[..] else {
                return false;
            };
            step.file.starts_with(".pre-commit") && key == "id:" && id.starts_with(tool.program())
        };
        self.steps().iter().any(is_hook)
    }
}

/// The extensions in a glob such as `*.{js,ts}`.
pub fn extensions_in(glob: &str) -> impl Iterator<Item = &str> {
    let pieces = glob.split(['*', '.', ',', '{', '}', '|']);
    pieces.filter(|it| !it.is_empty() && it.chars().all(char::is_alphanumeric))
}
