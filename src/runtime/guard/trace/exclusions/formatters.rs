//! Where each formatter is told what to leave alone.

use super::Reader;
use crate::runtime::guard::trace::search::{self, Dialect};

/// The folders that ruff and black skip unless they are given a list of their own.
const PYTHON_DEFAULTS: &str = ".direnv .eggs .git .hg .ipynb_checkpoints .mypy_cache .nox \
    .pytest_cache .ruff_cache .svn .tox .venv .vscode __pypackages__ _build buck-out dist venv";
const ESLINT_CONFIGS: &str = "eslint.config.js eslint.config.mjs eslint.config.cjs \
    eslint.config.ts eslint.config.mts eslint.config.cts";

impl Reader<'_> {
    pub fn prettier(&mut self) {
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

    pub fn eslint(&mut self) {
        self.add(self.here, ["node_modules"]);
        self.flags("--ignore-pattern");
        let Some(file) = self.find(self.here, "-c --config", ESLINT_CONFIGS) else {
            self.eslint_ignore_file();
            let config = self.config(self.here, "", ".eslintrc.json .eslintrc.yml .eslintrc");
            return self.add(&config.folder, config.texts("/ignorePatterns"));
        };
        let code = self.tracer.content(&file.to_string_lossy());
        let patterns = global_ignores(&code).into_iter().map(anchored);
        self.add(file.parent().unwrap_or(self.here), patterns);
        self.found.honours_git = code.contains("includeIgnoreFile(") && code.contains(".gitignore");
    }

    pub fn oxlint(&mut self) {
        self.flags("--ignore-pattern");
        self.eslint_ignore_file();
        let config = self.config(self.here, "-c --config", ".oxlintrc.json");
        self.add(&config.folder, config.texts("/ignorePatterns"));
        self.found.honours_git = !self.is_named;
    }

    fn eslint_ignore_file(&mut self) {
        let named = self.options.value("--ignore-path");
        self.ignore_files([named.unwrap_or(".eslintignore")]);
    }

    pub fn biome(&mut self, subcommand: &str) {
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

    pub fn deno(&mut self) {
        let config = self.config(self.here, "-c --config", "deno.json deno.jsonc");
        let excluded = config.texts("/exclude /fmt/exclude");
        self.add(&config.folder, excluded.into_iter().map(anchored));
        self.flags("--ignore");
        self.found.honours_git = !self.is_named;
    }

    pub fn dprint(&mut self) {
        let names = "dprint.json dprint.jsonc .dprint.json .dprint.jsonc";
        let config = self.config(self.here, "-c --config", names);
        self.add(&config.folder, config.texts("/excludes"));
        self.flags("--excludes");
        self.found.honours_git = !self.is_named;
    }

    pub fn ruff(&mut self, section: &str) {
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

    pub fn black(&mut self) {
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

    pub fn isort(&mut self) {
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

    pub fn rubocop(&mut self) {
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
    pub fn rustfmt(&mut self, asks_for_nightly: bool) {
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
}

/// A glob that holds from its folder only, in the syntax of `.gitignore`.
fn anchored(glob: &str) -> String {
    match glob.strip_prefix('!') {
        Some(rest) => format!("!/{}", rest.trim_start_matches("./")),
        None => format!("/{}", glob.trim_start_matches("./")),
    }
}

/// The literal patterns of `globalIgnores([…])`, and of an object that holds only `ignores`.
/// Beside other keys, `ignores` is about that object's rules alone.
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
