//! Package managers and their lock files.

use super::Ecosystem::{self, DotNet, Go, JavaScript, Jvm, Php, Python, Ruby, Rust};
use super::{Evidence, Found, Survey, entries, join, upwards};
use crate::format::json;

#[derive(Debug, PartialEq, Eq)]
pub struct Manager {
    pub name: &'static str,
    pub ecosystem: Ecosystem,
    locks: &'static str,
    /// What shows it where there is no lock file.
    marks: &'static str,
    /// The commands that add a dependency.
    pub adds: &'static [&'static str],
    /// The other commands that change what is installed or locked. The first sets a clone up.
    pub installs: &'static [&'static str],
    /// The flags with which it works on another folder than the one that it runs in.
    pub elsewhere: &'static [&'static str],
    /// What goes before a program that it installed for the project.
    pub(super) exec: &'static str,
}

/// Of two that a folder shows, the earlier counts.
const MANAGERS: &[Manager] = &[
    Manager {
        name: "pnpm",
        ecosystem: JavaScript,
        locks: "pnpm-lock.yaml",
        marks: "pnpm-workspace.yaml",
        adds: &["pnpm add"],
        installs: &["pnpm install", "pnpm update", "pnpm remove"],
        elsewhere: &["-C", "--dir"],
        exec: "pnpm exec ",
    },
    Manager {
        name: "yarn",
        ecosystem: JavaScript,
        locks: "yarn.lock",
        marks: ".yarnrc.yml",
        adds: &["yarn add"],
        installs: &["yarn install", "yarn upgrade", "yarn up", "yarn remove"],
        elsewhere: &["--cwd"],
        exec: "yarn ",
    },
    Manager {
        name: "bun",
        ecosystem: JavaScript,
        locks: "bun.lock, bun.lockb",
        marks: "",
        adds: &["bun add"],
        installs: &["bun install", "bun update", "bun remove"],
        elsewhere: &["--cwd"],
        exec: "bunx ",
    },
    Manager {
        name: "npm",
        ecosystem: JavaScript,
        locks: "package-lock.json, npm-shrinkwrap.json",
        marks: "",
        adds: &["npm install"],
        installs: &["npm install", "npm ci", "npm update", "npm uninstall"],
        elsewhere: &["--prefix"],
        exec: "npx --no-install ",
    },
    Manager {
        name: "deno",
        ecosystem: JavaScript,
        locks: "deno.lock",
        marks: "",
        adds: &["deno add"],
        installs: &["deno install"],
        elsewhere: &[],
        exec: "",
    },
    Manager {
        name: "uv",
        ecosystem: Python,
        locks: "uv.lock",
        marks: "uv.toml, pyproject.toml:[tool.uv",
        adds: &["uv add"],
        installs: &["uv sync", "uv lock", "uv remove"],
        elsewhere: &["--directory", "--project"],
        exec: "uv run ",
    },
    Manager {
        name: "poetry",
        ecosystem: Python,
        locks: "poetry.lock",
        marks: "pyproject.toml:[tool.poetry",
        adds: &["poetry add"],
        installs: &["poetry install", "poetry lock", "poetry update"],
        elsewhere: &["-C", "--directory"],
        exec: "poetry run ",
    },
    Manager {
        name: "pdm",
        ecosystem: Python,
        locks: "pdm.lock",
        marks: "",
        adds: &["pdm add"],
        installs: &["pdm install", "pdm lock", "pdm update"],
        elsewhere: &["-p", "--project"],
        exec: "pdm run ",
    },
    Manager {
        name: "pipenv",
        ecosystem: Python,
        locks: "Pipfile.lock",
        marks: "Pipfile",
        adds: &["pipenv install"],
        installs: &["pipenv sync", "pipenv lock", "pipenv update"],
        elsewhere: &[],
        exec: "pipenv run ",
    },
    Manager {
        name: "pip",
        ecosystem: Python,
        locks: "",
        marks: "requirements*.txt",
        adds: &["pip install"],
        installs: &[],
        elsewhere: &["-r", "-e"],
        exec: "",
    },
    Manager {
        name: "go",
        ecosystem: Go,
        locks: "go.sum, go.work.sum",
        marks: "go.mod",
        adds: &["go get"],
        installs: &["go mod download", "go mod tidy"],
        elsewhere: &[],
        exec: "",
    },
    Manager {
        name: "cargo",
        ecosystem: Rust,
        locks: "Cargo.lock",
        marks: "Cargo.toml",
        adds: &["cargo add"],
        installs: &["cargo fetch", "cargo update", "cargo remove"],
        elsewhere: &[],
        exec: "",
    },
    Manager {
        name: "bundle",
        ecosystem: Ruby,
        locks: "Gemfile.lock",
        marks: "Gemfile",
        adds: &["bundle add"],
        installs: &["bundle install", "bundle update", "bundle remove"],
        elsewhere: &[],
        exec: "bundle exec ",
    },
    Manager {
        name: "gradle",
        ecosystem: Jvm,
        locks: "gradle.lockfile, settings-gradle.lockfile",
        marks: "build.gradle*, settings.gradle*",
        adds: &[],
        installs: &[],
        elsewhere: &[],
        exec: "",
    },
    Manager {
        name: "mvn",
        ecosystem: Jvm,
        locks: "",
        marks: "pom.xml",
        adds: &[],
        installs: &[],
        elsewhere: &[],
        exec: "",
    },
    Manager {
        name: "dotnet",
        ecosystem: DotNet,
        locks: "packages.lock.json",
        marks: "*.sln, *.slnx, *.csproj, *.fsproj",
        adds: &["dotnet add package"],
        installs: &["dotnet restore"],
        elsewhere: &[],
        exec: "",
    },
    Manager {
        name: "composer",
        ecosystem: Php,
        locks: "composer.lock",
        marks: "composer.json",
        adds: &["composer require"],
        installs: &["composer install", "composer update", "composer remove"],
        elsewhere: &[],
        exec: "vendor/bin/",
    },
];

/// Lock files of tools that manage no package of ours, with the tool.
const OTHER_LOCKS: &[(&str, &str)] = &[
    ("flake.lock", "nix"),
    (".terraform.lock.hcl", "terraform"),
    ("pixi.lock", "pixi"),
    ("Podfile.lock", "pod"),
    ("Package.resolved", "swift"),
    ("pubspec.lock", "dart"),
    ("mix.lock", "mix"),
    ("paket.lock", "paket"),
    ("Chart.lock", "helm"),
    ("MODULE.bazel.lock", "bazel"),
    ("symfony.lock", "composer"),
    ("buf.lock", "buf"),
    ("conan.lock", "conan"),
    ("renv.lock", "renv"),
    ("devbox.lock", "devbox"),
    ("mise.lock", "mise"),
    ("rebar.lock", "rebar3"),
    ("stack.yaml.lock", "stack"),
    ("conda-lock.yml", "conda-lock"),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LockFile {
    pub path: String,
    /// The program that writes it.
    pub manager: &'static str,
}

impl Manager {
    pub fn named(name: &str) -> Option<&'static Self> {
        MANAGERS.iter().find(|manager| manager.name == name)
    }

    /// The others that install the same kind of package.
    pub fn rivals(&self) -> Vec<&'static Self> {
        let others = Self::of(self.ecosystem).filter(|other| other.name != self.name);
        others.filter(|other| !other.adds.is_empty()).collect()
    }

    /// The names of its lock files.
    pub fn locks(&self) -> impl Iterator<Item = &'static str> + use<> {
        entries(self.locks)
    }

    fn of(ecosystem: Ecosystem) -> impl Iterator<Item = &'static Self> {
        MANAGERS.iter().filter(move |it| it.ecosystem == ecosystem)
    }
}

impl Survey<'_> {
    /// Each manager that some package uses, the root's first.
    pub fn managers(&self) -> Vec<Found<&'static Manager>> {
        let mut managers: Vec<Found<&Manager>> = Vec::new();
        for found in self.packages().iter().flat_map(|it| &it.manager) {
            if !managers.iter().any(|known| known.value == found.value) {
                managers.push(found.clone());
            }
        }
        managers
    }

    /// Every lock file that git would not ignore, fixtures' included.
    pub fn lock_files(&self) -> Vec<LockFile> {
        let mut known = OTHER_LOCKS.to_vec();
        for manager in MANAGERS {
            known.extend(manager.locks().map(|name| (name, manager.name)));
        }
        let mut locks = Vec::new();
        for file in self.files() {
            let (_, name) = super::split(file);
            if let Some((_, manager)) = known.iter().find(|(lock, _)| *lock == name) {
                let path = file.clone();
                locks.push(LockFile { path, manager });
            }
        }
        locks.sort_by_key(|lock| lock.path.matches('/').count());
        locks
    }

    /// The folders, samples included, with a lock file of this manager, or a list that it installs.
    pub fn folders_using(&self, manager: &Manager) -> Vec<String> {
        let signs = match manager.locks {
            "" => manager.marks,
            locks => locks,
        };
        let files = self.files().iter().map(|file| super::split(file));
        files
            .filter(|(_, name)| entries(signs).any(|sign| super::fits(sign, name)))
            .map(|(folder, _)| folder.to_owned())
            .collect()
    }

    /// The manager that a folder's own files show, if any does.
    fn manager_in(&self, folder: &str, ecosystem: Ecosystem) -> Option<Found<&'static Manager>> {
        if ecosystem == JavaScript
            && let Some(found) = self.pinned_manager(folder)
        {
            return Some(found);
        }
        let found = |value: &'static Manager, marks, says: &str| {
            let evidence = Evidence::new(self.marked(folder, marks)?, says);
            Some(Found { value, evidence })
        };
        let locked = |it: &'static Manager| found(it, it.locks, &format!("is {}'s", it.name));
        let marked = |it: &'static Manager| found(it, it.marks, &format!("is for {}", it.name));
        let locked = Manager::of(ecosystem).find_map(locked);
        locked.or_else(|| Manager::of(ecosystem).find_map(marked))
    }

    /// The manager of the nearest folder from this one up that shows one.
    pub(super) fn manager_for(
        &self,
        folder: &str,
        ecosystem: Ecosystem,
    ) -> Option<Found<&'static Manager>> {
        upwards(folder).find_map(|above| self.manager_in(above, ecosystem))
    }

    fn pinned_manager(&self, folder: &str) -> Option<Found<&'static Manager>> {
        let file = join(folder, "package.json");
        let text = self
            .read(&file)
            .filter(|it| it.contains("packageManager"))?;
        let root = json::parse_extended(&text)?;
        let (name, _) = root.get("packageManager")?.as_str()?.split_once('@')?;
        Some(Found {
            value: Manager::named(name)?,
            evidence: Evidence::new(file, format!("names {name} as its package manager")),
        })
    }
}
