//! The packages of a workspace, and what each depends on.

use std::cell::OnceCell;
use std::collections::VecDeque;

use super::{Ecosystem, Found, Manager, Survey, entries, fits, is_within, join, split};
use crate::format::json;
use crate::program::options::listed;
use crate::system::git::{self, Ignores};

/// How many folders below the root a package may lie, and how many folders are looked into.
const MAX_DEPTH: usize = 3;
const MAX_FOLDERS: usize = 1_000;

/// Folders of output, other people's code or samples. A manifest in one is not the project's.
const NOT_OURS: &str = "node_modules vendor vendored third_party thirdparty 3rdparty external \
    target dist build out bin obj venv env site-packages __pycache__ coverage tmp test tests \
    __tests__ testdata test-data fixtures __fixtures__ spec examples example samples sample \
    templates template demo demos playground playgrounds benchmarks benches bench fuzz";

const FIXTURES: &str = "fixtures __fixtures__ fixture testdata test-data test_data templates";

#[derive(Debug)]
pub struct Package {
    pub folder: String,
    pub ecosystem: Ecosystem,
    /// The path of its main file, such as `web/package.json`.
    pub manifest: String,
    pub manager: Option<Found<&'static Manager>>,
    /// Each name that it declares, in lower case, with the file that does.
    dependencies: OnceCell<Vec<(String, String)>>,
}

impl Package {
    /// The name of its folder; empty for the root.
    pub fn name(&self) -> &str {
        split(&self.folder).1
    }

    /// Whether this is another package of the same ecosystem, in a folder above.
    pub fn holds(&self, other: &Self) -> bool {
        self.ecosystem == other.ecosystem
            && self.folder != other.folder
            && is_within(&other.folder, &self.folder)
    }

    pub fn manager_name(&self) -> Option<&'static str> {
        self.manager.as_ref().map(|found| found.value.name)
    }
}

impl Survey<'_> {
    /// The project's packages, shallowest first.
    pub fn packages(&self) -> &[Package] {
        self.packages.get_or_init(|| self.find_packages())
    }

    /// The packages that no other of their ecosystem holds.
    pub fn top_packages(&self) -> impl Iterator<Item = &Package> {
        let all = self.packages();
        all.iter()
            .filter(|package| !all.iter().any(|other| other.holds(package)))
    }

    /// The file in which a package declares a dependency or plugin. `name` may have one `*`.
    pub fn declaring<'p>(&self, package: &'p Package, name: &str) -> Option<&'p str> {
        let all = package
            .dependencies
            .get_or_init(|| self.read_dependencies(package));
        let (_, file) = all.iter().find(|(known, _)| fits(name, known))?;
        Some(file)
    }

    pub fn has_dependency(&self, name: &str) -> bool {
        let mut packages = self.packages().iter();
        packages.any(|package| self.declaring(package, name).is_some())
    }

    fn find_packages(&self) -> Vec<Package> {
        let ignores = Ignores::without_global_list();
        let mut packages: Vec<Package> = Vec::new();
        let mut pending = VecDeque::from([(String::new(), 0)]);
        for _ in 0..MAX_FOLDERS {
            let Some((folder, depth)) = pending.pop_front() else {
                break;
            };
            let names = self.names_in(&folder);
            let manifests = manifests_among(&names);
            let path = self.places.root.join(&folder);
            let is_foreign = || git::is_root(&path) || ignores.covers(&path);
            if depth > 0 && !manifests.is_empty() && is_foreign() {
                continue;
            }
            // A package in a package in a package is a sample, or a module that its parent builds.
            let is_leaf = depth == MAX_DEPTH || (depth > 1 && !manifests.is_empty());
            for (ecosystem, name) in manifests {
                packages.push(Package {
                    folder: folder.clone(),
                    ecosystem,
                    manifest: join(&folder, name),
                    manager: self.manager_for(&folder, ecosystem),
                    dependencies: OnceCell::new(),
                });
            }
            for (name, is_folder) in &names {
                if *is_folder && !is_leaf && !name.starts_with('.') && !is_not_ours(name) {
                    pending.push_back((join(&folder, name), depth + 1));
                }
            }
        }
        packages
    }

    fn read_dependencies(&self, package: &Package) -> Vec<(String, String)> {
        let ecosystem = package.ecosystem;
        let patterns = || entries(ecosystem.manifests()).chain(entries(ecosystem.declarations()));
        let mut files = Vec::new();
        for (name, _) in self.names_in(&package.folder) {
            if patterns().any(|pattern| fits(pattern, &name)) {
                files.push(join(&package.folder, &name));
            }
        }
        if ecosystem == Ecosystem::Python {
            let folder = join(&package.folder, "requirements");
            let names = self.names_in(&folder);
            files.extend(names.iter().map(|(name, _)| join(&folder, name)));
        }
        let mut dependencies = Vec::new();
        for file in files {
            let text = self.read(&file).unwrap_or_default();
            for name in declared_in(split(&file).1, &text) {
                dependencies.push((name.to_lowercase(), file.clone()));
            }
        }
        dependencies
    }
}

/// Whether a path lies in a folder of output, other people's code or samples.
pub(super) fn is_in_sample(path: &str) -> bool {
    let (folder, _) = split(path);
    folder.split('/').any(is_not_ours)
}

/// Whether a path is a test's input, which people write by hand whatever it looks like.
pub fn is_fixture(path: &str) -> bool {
    let (folder, _) = split(path);
    folder.split('/').any(|name| listed(FIXTURES, name))
}

fn is_not_ours(folder_name: &str) -> bool {
    listed(NOT_OURS, folder_name) || folder_name.ends_with("-tests")
}

fn manifests_among(names: &[(String, bool)]) -> Vec<(Ecosystem, &str)> {
    let named = |pattern| {
        let (name, _) = names.iter().find(|(name, _)| fits(pattern, name))?;
        Some(name.as_str())
    };
    let manifest = |ecosystem: Ecosystem| entries(ecosystem.manifests()).find_map(named);
    Ecosystem::all()
        .filter_map(|ecosystem| Some((ecosystem, manifest(ecosystem)?)))
        .collect()
}

/// The names that a file declares. Of a manifest that is a program, every word counts.
fn declared_in(file_name: &str, text: &str) -> Vec<String> {
    let mut names = Vec::new();
    match file_name {
        "package.json" | "composer.json" => {
            let root = json::parse_extended(text);
            for key in ["dependencies", "devDependencies", "require", "require-dev"] {
                if let Some(table) = root.as_ref().and_then(|root| root.get(key)) {
                    names.extend(table.members().iter().map(|member| member.key.clone()));
                }
            }
        }
        "pyproject.toml" | "Pipfile" => {
            if let Ok(table) = text.parse() {
                add_requirements(&toml::Value::Table(table), false, &mut names);
            }
        }
        "ruff.toml" | ".ruff.toml" | "pytest.ini" | "tox.ini" | "manage.py" => {}
        _ => {
            let is_comment = |line: &&str| line.starts_with('#') || line.starts_with("//");
            for line in text.lines().map(str::trim).filter(|it| !is_comment(it)) {
                let words = line.split(|c| !is_in_name(c));
                names.extend(words.filter(|it| !it.is_empty()).map(str::to_owned));
            }
        }
    }
    names
}

/// Every Python tool keeps its requirements below a key that speaks of dependencies or packages.
fn add_requirements(value: &toml::Value, is_listing: bool, names: &mut Vec<String>) {
    match value {
        toml::Value::Table(table) => {
            for (key, inner) in table {
                if is_listing {
                    names.push(key.clone());
                }
                let opens = key.contains("dependenc") || key == "dev-packages";
                add_requirements(inner, is_listing || opens, names);
            }
        }
        toml::Value::Array(items) => {
            for item in items {
                add_requirements(item, is_listing, names);
            }
        }
        toml::Value::String(requirement) if is_listing => {
            let name = requirement.split(|c| !is_in_name(c)).next();
            names.extend(name.map(str::to_owned));
        }
        _ => {}
    }
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.')
}
