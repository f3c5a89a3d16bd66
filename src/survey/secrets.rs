//! The files of secrets that git ignores, whether or not they are there yet.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::{Evidence, Survey, fits, join, split};
use crate::format::glob;
use crate::system::disk;
use crate::system::git::{IGNORE_FILE, Ignores, Repository};
use crate::system::privacy::SAMPLE_ENDINGS;

/// The names of files of secrets. A wider one comes before those that it covers.
const NAMES: &str = ".env .env.* .env.*.local .env.local .env.production .env.prod .env.staging \
    .env.development .env.test .env.backup .envrc .dev.vars *.env *.pem *.key *.p12 *.pfx \
    *.tfvars config/master.key config/credentials/*.key secrets.json secrets.yml secrets.yaml \
    secrets.toml config/secrets.yml .streamlit/secrets.toml credentials.json auth.json \
    local.settings.json local_settings.py";

/// Further names, which count where an ignore list spells one out.
const IF_LISTED: &str = ".env-* .env_* .secret .secrets .secrets.* *secret.json *secrets.json \
    *secrets.yml *secrets.yaml client_secret* *credentials.json service-account*.json \
    serviceAccount*.json *.jks *.keystore keystore.properties .pypirc .netrc .vault_pass*";

/// Python's stock ignore list names it, but only a Django project has one.
const DJANGO_SETTINGS: &str = "local_settings.py";

/// A glob that would need more exceptions than this stays in the packages' own folders.
const MAX_SPARED: usize = 8;
/// A name that more packages than this ignore is guarded in every folder.
const MAX_FOLDERS: usize = 3;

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

struct Search<'s> {
    survey: &'s Survey<'s>,
    ignores: Ignores,
    /// The root, and each package's folder.
    folders: Vec<&'s str>,
    /// What git has or would take, of the kinds that are searched for.
    tracked: Vec<String>,
    found: Vec<SecretFiles>,
}

impl Survey<'_> {
    /// Those that are there come first.
    pub fn secret_files(&self) -> Vec<SecretFiles> {
        let mut folders = vec![""];
        folders.extend(self.packages().iter().map(|it| it.folder.as_str()));
        folders.dedup();
        let mut names: IndexSet<_> = NAMES.split_whitespace().map(str::to_owned).collect();
        names.extend(folders.iter().flat_map(|it| self.listed_secrets(it)));
        let mut search = Search {
            survey: self,
            ignores: Ignores::without_global_list(),
            folders,
            tracked: self.tracked_files_like(&names),
            found: Vec::new(),
        };
        for name in &names {
            if name != DJANGO_SETTINGS || !self.files_named("manage.py").is_empty() {
                search.expect(name);
            }
        }
        for name in &names {
            search.add_present(name);
        }
        search.found.sort_by_key(|it| !self.exists(&it.sample));
        search.found
    }

    /// The lines of a folder's ignore list that name a file of secrets, with at most one `*`.
    fn listed_secrets(&self, folder: &str) -> Vec<String> {
        let list = self.read(&join(folder, IGNORE_FILE)).unwrap_or_default();
        let mut names = Vec::new();
        for line in list.lines() {
            let path = line
                .trim()
                .trim_start_matches("**/")
                .trim_start_matches('/');
            let (inner, name) = split(path);
            let is_plain = !path.contains(['#', '!', '?', '[', '{', '\\', ' ', ','])
                && !inner.contains('*')
                && name.matches('*').count() <= 1;
            let mut known = NAMES.split_whitespace().chain(IF_LISTED.split_whitespace());
            if is_plain && !is_example(name) && known.any(|it| fits(it, name)) {
                names.push(path.to_owned());
            }
        }
        names
    }

    /// The files that may fit one of the names, with those added in spite of an ignore list.
    fn tracked_files_like(&self, names: &IndexSet<String>) -> Vec<String> {
        let extensions: FxHashSet<_> = names.iter().map(|name| extension(name)).collect();
        let starts: FxHashSet<_> = names.iter().filter_map(|it| it.strip_suffix('*')).collect();
        let may_fit = |file: &&str| {
            let (_, name) = split(file);
            extensions.contains(extension(name))
                || starts.iter().any(|start| name.starts_with(split(start).1))
        };
        let root = &self.places.root;
        let index = Repository::holding(root).and_then(|it| it.index());
        let mut files: Vec<_> = self.files().iter().map(String::as_str).collect();
        if let Some(index) = &index {
            let start = join(&disk::relative(index.root(), root), "");
            files.extend(index.paths().filter_map(|path| path.strip_prefix(&start)));
        }
        files.retain(may_fit);
        files.sort_unstable();
        files.dedup();
        files.into_iter().map(str::to_owned).collect()
    }
}

impl Search<'_> {
    /// Adds the name for every folder, or for those in which an ignore list has it.
    fn expect(&mut self, name: &str) {
        let usual = name.replace('*', "private");
        let lists = |it: &&str| it.is_empty() || self.survey.exists(&join(it, IGNORE_FILE));
        let mut folders: Vec<_> = self.folders.iter().copied().filter(lists).collect();
        folders.retain(|folder| {
            let sample = join(folder, &usual);
            let is_plausible = !name.contains('/') || self.survey.exists(split(&sample).0);
            is_plausible && self.is_secret(&sample)
        });
        let is_everywhere = !name.contains('/')
            && (folders.len() > MAX_FOLDERS || self.is_secret(&join("any/folder", &usual)));
        let mut tracked = self.tracked.clone();
        tracked.retain(|file| fits(split(name).1, split(file).1) && !is_example(file));
        // Many lists ignore `.env` for a virtual environment of that name.
        let is_folder = !self.survey.names_in(&usual).is_empty();
        if is_everywhere && tracked.len() <= MAX_SPARED && !is_folder {
            let sample = join(folders.first().unwrap_or(&"any"), &usual);
            let spared = tracked.iter().map(|file| anchored(file)).collect();
            return self.add(name.to_owned(), sample, spared);
        }
        for folder in folders {
            let sample = join(folder, &usual);
            let beside = tracked.iter().filter(|it| split(it).0 == split(&sample).0);
            let spared = beside.map(|file| anchored(file)).collect();
            self.add(
                format!("/{}", join(&glob::escape(folder), name)),
                sample,
                spared,
            );
        }
    }

    /// Adds each such file that is there and ignored, as the evidence of a glob or by itself.
    fn add_present(&mut self, name: &str) {
        let (inner, pattern) = split(name);
        for folder in self.folders.clone() {
            let folder = join(folder, inner);
            let folder = folder.trim_end_matches('/');
            for (name, _) in self.survey.names_in(folder) {
                let file = join(folder, &name);
                if !fits(pattern, &name) || is_example(&name) || !self.is_secret(&file) {
                    continue;
                }
                self.add(anchored(&file), file.clone(), Vec::new());
                if let Some(known) = self.found.iter_mut().find(|it| covers(&it.glob, &file)) {
                    known.evidence = Evidence::new(&file, "is here, and git ignores it");
                    known.sample = file;
                }
            }
        }
    }

    fn add(&mut self, glob: String, sample: String, mut spared: Vec<String>) {
        if self.found.iter().any(|it| covers(&it.glob, &sample)) {
            return;
        }
        if glob.ends_with(".env.*") {
            spared.splice(
                ..0,
                SAMPLE_ENDINGS
                    .iter()
                    .map(|ending| format!(".env*.{ending}")),
            );
        }
        let name = glob.trim_start_matches('/');
        self.found.push(SecretFiles {
            evidence: Evidence::new(name, "is on an ignore list"),
            glob,
            sample,
            spared,
        });
    }

    fn is_secret(&self, file: &str) -> bool {
        let path = self.survey.places.root.join(file);
        // In an ignored folder everything is ignored, secret or not.
        let is_in_output = || path.parent().is_some_and(|it| self.ignores.covers(it));
        self.ignores.is_ignored(&path) && !is_in_output() && !path.is_dir()
    }
}

fn covers(glob: &str, file: &str) -> bool {
    match glob.strip_prefix('/') {
        Some(path) => *glob == anchored(file) || fits(path, file),
        None => fits(glob, split(file).1),
    }
}

fn anchored(file: &str) -> String {
    format!("/{}", glob::escape(file))
}

fn extension(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

fn is_example(name: &str) -> bool {
    SAMPLE_ENDINGS.contains(&extension(name))
}
