//! The files that a formatter leaves alone because its flags, settings or ignore files say so.
//!
//! What can't be read, such as a list that a script computes, excludes nothing.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use regex::bytes::Regex;
use serde_json::Value;

use super::search::{self, Dialect};
use super::{Run, Tracer};
use crate::format::json;
use crate::program::options::Options;
use crate::system::disk;

/// The folders that ruff and black skip unless they are given a list of their own.
const PYTHON_DEFAULTS: &str = ".direnv .eggs .git .hg .ipynb_checkpoints .mypy_cache .nox \
    .pytest_cache .ruff_cache .svn .tox .venv .vscode __pypackages__ _build buck-out dist venv";
const ESLINT_CONFIGS: &str = "eslint.config.js eslint.config.mjs eslint.config.cjs \
    eslint.config.ts eslint.config.mts eslint.config.cts";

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
        let mut reader = Reader {
            tracer,
            options,
            operand,
            here: &tracer.shell.cwd,
            is_named: !tracer.is_folder(&operand.to_string_lossy()),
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
            Some("yaml" | "yml") => serde_yaml::from_str(text).ok(),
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
    fn prettier(&mut self) {
        if self.options.has("--ignore-path") {
            self.ignore_files(self.options.values("--ignore-path"));
        } else {
            self.ignore_files([".gitignore", ".prettierignore"]);
        }
        if !self.options.has("--with-node-modules") {
            self.add(self.here, ["node_modules"]);
        }
        let operands = self.options.operands.iter();
        let negated = operands.filter_map(|operand| operand.strip_prefix('!'));
        self.add(self.here, negated.map(anchored));
    }

    fn eslint(&mut self) {
        self.add(self.here, ["node_modules"]);
        self.flags("--ignore-pattern");
        let Some(file) = self.find(self.here, "-c --config", ESLINT_CONFIGS) else {
            self.ignore_files([self
                .options
                .value("--ignore-path")
                .unwrap_or(".eslintignore")]);
            let config = self.config(self.here, "", ".eslintrc.json .eslintrc.yml .eslintrc");
            return self.add(&config.folder, config.texts("/ignorePatterns"));
        };
        let code = self.tracer.content(&file.to_string_lossy());
        let patterns = global_ignores(&code).into_iter().map(anchored);
        self.add(file.parent().unwrap_or(self.here), patterns);
        self.found.honours_git = code.contains("includeIgnoreFile(") && code.contains(".gitignore");
    }

    fn oxlint(&mut self) {
        self.flags("--ignore-pattern");
        self.ignore_files([self
            .options
            .value("--ignore-path")
            .unwrap_or(".eslintignore")]);
        let config = self.config(self.here, "-c --config", ".oxlintrc.json");
        self.add(&config.folder, config.texts("/ignorePatterns"));
        self.found.honours_git = !self.is_named;
    }

    fn biome(&mut self, subcommand: &str) {
        let config = self.config(self.here, "--config-path", "biome.json biome.jsonc");
        self.add(self.here, ["node_modules"]);
        let own = match subcommand {
            "format" => Some("formatter"),
            "lint" => Some("linter"),
            _ => None,
        };
        for section in ["files"].into_iter().chain(own) {
            self.add(&config.folder, config.texts(&format!("/{section}/ignore")));
            // What is not included is ignored, so each pattern is turned round.
            let includes = config.texts(&format!("/{section}/includes"));
            let mut patterns = Vec::new();
            if includes.first().is_some_and(|it| !it.starts_with('!')) {
                patterns.push("*".to_owned());
            }
            for pattern in includes {
                match pattern.strip_prefix('!') {
                    Some(rest) => {
                        let path = anchored(rest.trim_start_matches('!').trim_end_matches('/'));
                        patterns.extend([format!("{path}/**"), path]);
                    }
                    None => {
                        let path = anchored(pattern.trim_end_matches('/'));
                        patterns.extend([format!("!{path}/**"), format!("!{path}")]);
                    }
                }
            }
            self.add(&config.folder, patterns);
        }
        self.found.honours_git = config.switch("/vcs/enabled") == Some(true)
            && config.switch("/vcs/useIgnoreFile") == Some(true);
    }

    fn deno(&mut self) {
        let config = self.config(self.here, "-c --config", "deno.json deno.jsonc");
        let excluded = config.texts("/exclude /fmt/exclude");
        self.add(&config.folder, excluded.into_iter().map(anchored));
        self.flags("--ignore");
        self.found.honours_git = !self.is_named;
    }

    fn dprint(&mut self) {
        let names = "dprint.json dprint.jsonc .dprint.json .dprint.jsonc";
        let config = self.config(self.here, "-c --config", names);
        self.add(&config.folder, config.texts("/excludes"));
        self.flags("--excludes");
        self.found.honours_git = !self.is_named;
    }

    fn ruff(&mut self, section: &str) {
        let config = self.python_config("ruff", ".ruff.toml ruff.toml pyproject.toml");
        let is_forced =
            self.options.has("--force-exclude") || config.switch("/force-exclude") == Some(true);
        if self.is_named && !is_forced {
            return;
        }
        if self.options.has("--exclude") {
            self.flags("--exclude");
        } else if config.value.get("exclude").is_some() {
            self.add(&config.folder, config.texts("/exclude"));
        } else {
            self.add(self.operand, PYTHON_DEFAULTS.split(' '));
        }
        self.flags("--extend-exclude");
        let further = config.texts(&format!("/extend-exclude /{section}/exclude"));
        self.add(&config.folder, further);
        self.found.honours_git = !self.is_named
            && !self.options.has("--no-respect-gitignore")
            && config.switch("/respect-gitignore") != Some(false);
    }

    fn black(&mut self) {
        let config = self.python_config("black", "pyproject.toml");
        let options = self.options;
        let setting = |name: &str| {
            let flag = format!("--{name}");
            let keys = format!("/{name} /{}", name.replace('-', "_"));
            let value = options.value(&flag).or(config.texts(&keys).pop());
            value.map(str::to_owned)
        };
        let mut patterns = vec![setting("force-exclude")];
        if !self.is_named {
            patterns.extend([setting("exclude"), setting("extend-exclude")]);
            if setting("exclude").is_none() {
                self.add(self.operand, PYTHON_DEFAULTS.split(' ').chain(["build"]));
                self.found.honours_git = true;
            }
        }
        for pattern in patterns.into_iter().flatten().filter(|it| !it.is_empty()) {
            let mode = if pattern.contains('\n') { "(?x)" } else { "" };
            if let Some(regex) =
                search::compile(&format!("{mode}{pattern}"), Dialect::Extended, false)
            {
                self.found.regexes.push((config.folder.clone(), regex));
            }
        }
    }

    fn isort(&mut self) {
        let config = self.python_config("isort", "pyproject.toml");
        let is_forced =
            self.options.has("--filter-files") || config.switch("/filter_files") == Some(true);
        if self.is_named && !is_forced {
            return;
        }
        let skipped = config.texts("/skip /extend_skip /skip_glob /extend_skip_glob");
        self.add(&config.folder, skipped);
        self.flags("-s --skip --extend-skip --sg --skip-glob --extend-skip-glob");
        self.found.honours_git = self.options.has("--gitignore --skip-gitignore")
            || config.switch("/skip_gitignore") == Some(true);
    }

    fn rubocop(&mut self) {
        if self.is_named && !self.options.has("--force-exclusion") {
            return;
        }
        let config = self.config(self.here, "-c --config", ".rubocop.yml");
        let mut excluded = config.texts("/AllCops/Exclude");
        if excluded.is_empty() {
            excluded = vec!["node_modules", "tmp", "vendor"];
        }
        self.add(&config.folder, excluded.into_iter().map(anchored));
    }

    /// Stable rustfmt warns of `ignore`, and formats the file all the same.
    fn rustfmt(&mut self, asks_for_nightly: bool) {
        let toolchain = self.find(self.here, "", "rust-toolchain.toml rust-toolchain");
        let is_nightly = toolchain.is_some_and(|file| {
            self.tracer
                .content(&file.to_string_lossy())
                .contains("nightly")
        });
        if asks_for_nightly || is_nightly {
            let config = self.config(self.operand, "--config-path", "rustfmt.toml .rustfmt.toml");
            self.add(&config.folder, config.texts("/ignore"));
        }
    }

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

/// A glob that holds from its folder only, in the syntax of `.gitignore`.
fn anchored(glob: &str) -> String {
    match glob.strip_prefix('!') {
        Some(rest) => format!("!/{}", rest.trim_start_matches("./")),
        None => format!("/{}", glob.trim_start_matches("./")),
    }
}

/// The literal patterns of `globalIgnores([…])`, and of an object that holds only `ignores`. Beside
/// other keys, `ignores` is about that object's rules alone.
fn global_ignores(code: &str) -> Vec<&str> {
    let mut patterns = Vec::new();
    let lists = r"(?:globalIgnores\(|\{\s*(?:name:[^,]*,\s*)?ignores:)\s*\[([^\]]*)\]\s*,?\s*[)}]";
    let Some(lists) = search::compile(lists, Dialect::Extended, false) else {
        return patterns;
    };
    for list in lists
        .captures_iter(code.as_bytes())
        .filter_map(|it| it.get(1))
    {
        let lines = code.get(list.range()).unwrap_or_default().lines();
        for line in lines.filter_map(|line| line.split("//").next()) {
            patterns.extend(line.split(['"', '\'']).skip(1).step_by(2));
        }
    }
    patterns
}
