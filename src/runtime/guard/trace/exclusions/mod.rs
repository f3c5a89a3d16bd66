//! The files that a formatter leaves alone because its flags, settings or ignore files say so.
//!
//! What can't be read, such as a list that a script computes, excludes nothing.

mod formatters;

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use regex::bytes::Regex;
use serde_json::Value;

use super::{Run, Tracer};
use crate::format::{json, yaml};
use crate::program::options::Options;
use crate::system::disk;

#[derive(Default)]
pub struct Exclusions {
    lists: Vec<Gitignore>,
    /// Each is searched for in `/` and the path from its folder.
    regexes: Vec<(PathBuf, Regex)>,
    honours_git: bool,
}

impl Exclusions {
    /// For one operand of a run. Many formatters skip a file in a folder, but not if it is named.
    pub fn of(tracer: &Tracer, run: Run, options: &Options, operand: &Path) -> Self {
        let is_file = !tracer.is_folder(&operand.to_string_lossy());
        let found = Self::read(tracer, run, options, operand, is_file);
        // An excluded folder that is named is formatted like a named file.
        if !is_file && found.covers(tracer, &operand.join("file")) {
            return Self::read(tracer, run, options, operand, true);
        }
        found
    }

    fn read(tracer: &Tracer, run: Run, options: &Options, operand: &Path, is_named: bool) -> Self {
        let mut reader = Reader {
            tracer,
            options,
            operand,
            here: &tracer.shell.cwd,
            is_named,
            found: Self::default(),
        };
        let has = |word: &str| run.arguments.iter().any(|it| it.starts_with(word));
        match run.name {
            "prettier" => reader.prettier(),
            "eslint" if !options.has("--no-ignore") => reader.eslint(),
            "oxlint" if !options.has("--no-ignore") => reader.oxlint(),
            "biome" => reader.biome(run.arguments.first().map_or("", String::as_str)),
            "deno" => reader.deno(),
            "dprint" => reader.dprint(),
            "ruff" if has("format") => reader.ruff("format"),
            "ruff" => reader.ruff("lint"),
            "black" => reader.black(),
            "isort" => reader.isort(),
            "autopep8" | "autoflake" | "yapf" => reader.flags("--exclude -e"),
            "rubocop" => reader.rubocop(),
            "rustfmt" => reader.rustfmt(has("+nightly")),
            _ => {}
        }
        reader.found
    }

    pub fn covers(&self, tracer: &Tracer, file: &Path) -> bool {
        let is_listed = |list: &Gitignore| {
            file.starts_with(list.path())
                && list.matched_path_or_any_parents(file, false).is_ignore()
        };
        let is_matched = |(folder, regex): &(PathBuf, Regex)| {
            let path = format!("/{}", disk::relative(folder, file));
            let folders = path.match_indices('/').skip(1).map(|(at, _)| &path[..=at]);
            let mut paths = folders.chain([path.as_str()]);
            paths.any(|path| regex.is_match(path.as_bytes()))
        };
        self.lists.iter().any(is_listed)
            || self.regexes.iter().any(is_matched)
            || (self.honours_git && tracer.ignores().covers(file))
    }
}

impl Tracer<'_> {
    /// What a TOML, YAML or JSON file holds, or null.
    pub fn settings(&self, file: &str) -> Value {
        let content = self.content(file);
        let text = content.trim_start_matches('\u{feff}');
        let value = match file.rsplit('.').next() {
            Some("toml") => toml::from_str(text).ok(),
            Some("yaml" | "yml") => yaml::from_str(text).ok(),
            _ => {
                let plain = json::without_extensions(text);
                serde_json::from_str(plain.as_deref().unwrap_or(text)).ok()
            }
        };
        value.unwrap_or_default()
    }
}

/// A formatter's settings, and the folder that their paths start from.
struct Config {
    folder: PathBuf,
    value: Value,
}

impl Config {
    /// The texts at some JSON pointers.
    fn texts(&self, pointers: &str) -> Vec<&str> {
        let mut texts = Vec::new();
        for value in pointers.split(' ').filter_map(|it| self.value.pointer(it)) {
            match value {
                Value::Array(items) => texts.extend(items.iter().filter_map(Value::as_str)),
                other => texts.extend(other.as_str()),
            }
        }
        texts
    }

    fn switch(&self, pointer: &str) -> Option<bool> {
        self.value.pointer(pointer)?.as_bool()
    }
}

struct Reader<'a> {
    tracer: &'a Tracer<'a>,
    options: &'a Options,
    operand: &'a Path,
    here: &'a Path,
    is_named: bool,
    found: Exclusions,
}

impl Reader<'_> {
    /// The file that a flag names, or else the nearest with one of these names.
    fn find(&self, from: &Path, flags: &str, names: &str) -> Option<PathBuf> {
        if let Some(file) = self.options.value(flags).filter(|it| !it.contains('=')) {
            return Some(self.tracer.path(file));
        }
        from.ancestors()
            .flat_map(|folder| names.split(' ').map(move |name| folder.join(name)))
            .find(|file| self.tracer.exists(&file.to_string_lossy()))
    }

    fn config(&self, from: &Path, flags: &str, names: &str) -> Config {
        let file = self.find(from, flags, names);
        let folder = file.as_deref().and_then(Path::parent);
        Config {
            folder: folder.unwrap_or(self.here).to_owned(),
            value: file
                .map(|file| self.tracer.settings(&file.to_string_lossy()))
                .unwrap_or_default(),
        }
    }

    /// In pyproject.toml, a tool's settings are a table below `tool`.
    fn python_config(&self, tool: &str, names: &str) -> Config {
        let mut config = self.config(self.operand, "--config --sp --settings-path", names);
        if self.options.has("--isolated") {
            config.value = Value::Null;
        } else if let Some(tools) = config.value.get("tool") {
            config.value = tools[tool].clone();
        }
        config
    }

    /// Adds the patterns that some flags give, with commas between them.
    fn flags(&mut self, flags: &str) {
        let options = self.options;
        self.add(
            self.here,
            options.values(flags).flat_map(|it| it.split(',')),
        );
    }

    fn ignore_files<'f>(&mut self, files: impl IntoIterator<Item = &'f str>) {
        for file in files {
            let path = self.tracer.path(file);
            let content = self.tracer.content(file);
            let lines = content.trim_start_matches('\u{feff}').lines();
            self.add(path.parent().unwrap_or(self.here), lines);
        }
    }

    /// Adds patterns as in a `.gitignore` in this folder.
    fn add(&mut self, folder: &Path, patterns: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut builder = GitignoreBuilder::new(folder);
        for pattern in patterns {
            let pattern = pattern.as_ref();
            let from_here = pattern.starts_with("./").then(|| &pattern[1..]);
            // A pattern that can't be read excludes nothing.
            let _ = builder.add_line(None, from_here.unwrap_or(pattern));
        }
        self.found.lists.extend(builder.build());
    }
}
