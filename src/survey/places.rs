//! Where a project keeps its secrets and its migrations, and which branch is its main one.

use super::packages::is_in_sample;
use super::{Evidence, Found, Survey, entries, fits, join, split};
use crate::program::options::listed;
use crate::system::git::{Ignores, Repository};

/// Each kind of secret file, with a name to try against the ignore lists.
#[rustfmt::skip]
const SECRETS: &[(&str, &str)] = &[
    (".env",                     ".env"),
    (".env.*",                   ".env.local"),
    (".envrc",                   ".envrc"),
    (".dev.vars",                ".dev.vars"),
    ("*.env",                    "prod.env"),
    ("*.pem",                    "server.pem"),
    ("*.key",                    "server.key"),
    ("*.p12",                    "server.p12"),
    ("*.pfx",                    "server.pfx"),
    ("*.tfvars",                 "prod.tfvars"),
    ("config/master.key",        "config/master.key"),
    ("config/credentials/*.key", "config/credentials/production.key"),
    ("secrets.*",                "secrets.json"),
    ("credentials.json",         "credentials.json"),
    ("auth.json",                "auth.json"),
    ("local.settings.json",      "local.settings.json"),
];

/// The last part of the name of a file that only shows which settings there are.
const EXAMPLES: &[&str] = &["example", "sample", "template", "dist", "defaults"];

/// Names of folders of migrations, and the extensions of what is in one.
const MIGRATION_FOLDERS: &str = "migrations, Migrations, db/migrate, alembic/versions, \
    migrations/versions, db/migration, db/changelog, drizzle";
const MIGRATION_FILES: &str = "sql py rb php cs ts js go java kt xml exs";

/// Files of secrets that git ignores, whether or not they are there yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SecretFiles {
    /// In gitignore syntax.
    pub glob: String,
    /// One such file.
    pub sample: String,
    /// The globs of what it covers and is no secret: examples, and the files that git has.
    pub spared: Vec<String>,
    pub evidence: Evidence,
}

impl Survey<'_> {
    pub fn secret_files(&self) -> Vec<SecretFiles> {
        let ignores = Ignores::without_global_list();
        let is_ignored = |file: &String| ignores.is_ignored(&self.places.root.join(file));
        let mut folders = vec![""];
        folders.extend(self.packages().iter().map(|it| it.folder.as_str()));
        folders.dedup();
        let tracked = self.tracked_files();
        let mut found: Vec<SecretFiles> = Vec::new();
        for (glob, usual) in SECRETS {
            let mut present = Vec::new();
            for folder in &folders {
                let inner = join(folder, split(glob).0);
                let inner = inner.trim_end_matches('/');
                for (name, is_folder) in self.names_in(inner) {
                    if !is_folder && fits(split(glob).1, &name) && !is_example(&name) {
                        present.push(join(inner, &name));
                    }
                }
            }
            let is_expected = |file: &String| {
                // Many lists ignore `.env` for a virtual environment of that name.
                is_ignored(file) && self.names_in(file).is_empty()
            };
            let mut expected = folders.iter().map(|folder| join(folder, usual));
            let (sample, says) = match present.into_iter().find(is_ignored) {
                Some(file) => (file, "is here, and git ignores it"),
                None => match expected.find(is_expected) {
                    Some(file) => (file, "would be ignored by git"),
                    None => continue,
                },
            };
            if found.iter().any(|it| fits(&it.glob, split(&sample).1)) {
                continue;
            }
            let mut spared = Vec::new();
            if *glob == ".env.*" {
                spared.extend(EXAMPLES.iter().map(|ending| format!(".env*.{ending}")));
            }
            for file in &tracked {
                let (_, name) = split(file);
                if fits(split(glob).1, name) && !(*glob == ".env.*" && is_example(name)) {
                    spared.push(format!("/{}", crate::format::glob::escape(file)));
                }
            }
            found.push(SecretFiles {
                glob: match glob.contains('/') {
                    true => format!("**/{glob}"),
                    false => (*glob).to_owned(),
                },
                evidence: Evidence::new(&sample, says),
                sample,
                spared,
            });
        }
        found
    }

    /// What git has or would take, which includes a file that was added in spite of a list.
    fn tracked_files(&self) -> Vec<String> {
        let root = &self.places.root;
        let mut files = self.files().to_vec();
        if let Some(index) = Repository::holding(root).and_then(|it| it.index()) {
            let above = crate::system::disk::relative(index.root(), root);
            let start = join(above.trim_matches(['.', '/']), "");
            let inside = index.paths().filter_map(|path| path.strip_prefix(&start));
            files.extend(inside.filter(|it| !self.has_file(it)).map(str::to_owned));
        }
        files.sort_unstable();
        files
    }

    /// The folders of numbered or dated migrations, shallowest first.
    pub fn migration_folders(&self) -> Vec<&str> {
        let is_migration = |folder: &str, file: &String| {
            let inside = &file[folder.len() + 1..];
            let extension = inside.rsplit_once('.').map_or("", |(_, it)| it);
            let first = inside.split('/').next().unwrap_or(inside);
            let is_numbered = first.chars().take(8).any(|c| c.is_ascii_digit());
            is_numbered && listed(MIGRATION_FILES, extension)
        };
        let mut folders = Vec::new();
        for folder in entries(MIGRATION_FOLDERS).flat_map(|name| self.folders_named(name)) {
            let mut files = self.files_under(folder).iter();
            if !is_in_sample(folder) && files.any(|file| is_migration(folder, file)) {
                folders.push(folder);
            }
        }
        folders.sort_by_key(|folder| folder.matches('/').count());
        folders
    }

    /// The branch that the remote calls its head, or else the one of a usual name.
    pub fn default_branch(&self) -> Option<Found<String>> {
        let value = Repository::holding(&self.places.root)?.default_branch()?;
        let evidence = Evidence::new(".git", format!("has `{value}` as its default branch"));
        Some(Found { value, evidence })
    }
}

fn is_example(name: &str) -> bool {
    let last = name.rsplit('.').next().unwrap_or(name);
    EXAMPLES.contains(&last)
}
