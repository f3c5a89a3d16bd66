//! The packages of a JavaScript workspace, which a package manager runs commands in.

use std::path::Path;

use serde::Deserialize;

use super::files::{folder_name, join};
use super::{Tracer, append};
use crate::runtime::guard::pattern::wildcard_fits;
use crate::system::disk;

/// A package.json or a pnpm-workspace.yaml.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    name: String,
    #[serde(alias = "packages")]
    workspaces: Option<Members>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Members {
    Globs(Vec<String>),
    Table { packages: Vec<String> },
}

impl Tracer<'_> {
    /// Does some work in each package that a selector picks by its name or folder. If none is
    /// known to, the work is done here.
    pub fn in_packages(
        &mut self,
        selectors: &[&str],
        work: impl Fn(&mut Self) -> String,
    ) -> String {
        let mut folders = if selectors.is_empty() {
            Vec::new()
        } else {
            self.packages()
        };
        folders.retain(|folder| selectors.iter().any(|it| self.picks(it, folder)));
        if folders.is_empty() {
            return work(self);
        }
        let mut output = String::new();
        for folder in folders {
            append(&mut output, &self.in_folder(Some(&folder), &work));
        }
        output
    }

    fn picks(&self, selector: &str, folder: &str) -> bool {
        // pnpm marks a package's dependencies and dependents with dots.
        let selector = selector.trim_start_matches("...").trim_end_matches("...");
        let selector = selector.trim_matches(['^', '{', '}']);
        let name = self.manifest(&join(folder, "package.json")).name;
        let unscoped = name.rsplit('/').next().unwrap_or_default();
        let place = self.path(selector);
        wildcard_fits(selector, &name)
            || selector == unscoped
            || Path::new(folder).starts_with(&place)
            || (selector.contains('/') && wildcard_fits(&disk::slashed(&place), folder))
    }

    /// The folders of the nearest workspace's packages.
    fn packages(&mut self) -> Vec<String> {
        let here = self.shell.cwd.clone();
        for root in here.ancestors().map(disk::slashed) {
            let members = ["pnpm-workspace.yaml", "package.json"]
                .iter()
                .find_map(|name| self.manifest(&join(&root, name)).workspaces);
            let Some(Members::Globs(globs) | Members::Table { packages: globs }) = members else {
                continue;
            };
            return self.in_folder(Some(&root), |tracer| {
                let mut manifests = Vec::new();
                for glob in &globs {
                    manifests.extend(tracer.own_glob(&join(glob, "package.json")));
                }
                manifests.retain(|file| tracer.exists(file));
                let folder = |file: &String| disk::slashed(&tracer.path(folder_name(file)));
                manifests.iter().map(folder).collect()
            });
        }
        Vec::new()
    }

    fn manifest(&self, file: &str) -> Manifest {
        serde_json::from_value(self.settings(file)).unwrap_or_default()
    }
}
