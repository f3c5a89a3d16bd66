//! What an everyday hook runs and is about: from flags, else from the text, else from the project.

use crate::blueprint::Blueprint;
use crate::card::Slots;
use crate::generate::{Choice, Request};
use crate::hook::FILE_PLACEHOLDER;
use crate::project::Setup;
use crate::text::{frontmatter, json};

const WEB: &str = "*.{js,jsx,mjs,cjs,ts,tsx,vue,json,css,scss,html,md,yaml,yml}";
const SCRIPTS: &str = "*.{js,jsx,mjs,cjs,ts,tsx}";
const PYTHON: &str = "*.{py,pyi}";

/// Formatters and linters: what to add when one is named alone, and the files that it understands.
#[rustfmt::skip]
const FILE_TOOLS: &[(&str, &str, &str)] = &[
    ("prettier", " --write", WEB), ("biome", " check --write", "*.{js,jsx,ts,tsx,json,css}"), ("eslint", "", SCRIPTS),
    ("tsc", " --noEmit", "*.{ts,tsx}"), ("stylelint", "", "*.{css,scss}"), ("markdownlint", "", "*.md"),
    ("ruff", " check", PYTHON), ("black", "", PYTHON), ("isort", "", PYTHON), ("flake8", "", PYTHON),
    ("pylint", "", PYTHON), ("mypy", "", PYTHON), ("pyright", "", PYTHON), ("rustfmt", "", "*.rs"), ("cargo", "", "*.rs"),
    ("gofmt", " -w", "*.go"), ("goimports", " -w", "*.go"), ("go", "", "*.go"), ("golangci-lint", " run", "*.go"),
    ("clang-format", " -i", "*.{c,cc,cpp,h,hpp}"), ("shellcheck", "", "*.sh"), ("shfmt", " -w", "*.sh"),
    ("rubocop", "", "*.rb"), ("stylua", "", "*.lua"), ("ktlint", "", "*.kt"), ("terraform", "", "*.tf"),
];

/// Commands that work on the whole project, and would misread a file's name.
#[rustfmt::skip]
const WHOLE_PROJECT: &[&str] = &[
    "cargo", "make", "just", "tsc", "go", "golangci-lint", "pytest", "jest", "vitest", "gradle", "./gradlew", "mvn", "dotnet",
    "npm", "yarn", "pnpm", "bun",
];

/// Work that people name without its command: its name as a script, and the words for it.
const CHORES: &[(&str, &[&str])] = &[
    ("test", &["test", "测试", "測試", "テスト", "prueba", "테스트"]),
    ("lint", &["lint"]),
    ("format", &["format", "格式化"]),
    ("typecheck", &["typecheck", "type check", "type-check"]),
    ("build", &["build", "compile", "构建", "建置", "编译", "編譯"]),
];

/// The command for a chore in a project that has this file. `package.json` names its own.
#[rustfmt::skip]
const PROJECT_COMMANDS: &[(&str, &str, &str)] = &[
    ("Cargo.toml", "test", "cargo test"), ("Cargo.toml", "lint", "cargo clippy"), ("Cargo.toml", "format", "cargo fmt"),
    ("Cargo.toml", "build", "cargo build"), ("go.mod", "test", "go test ./..."), ("go.mod", "lint", "go vet ./..."),
    ("go.mod", "build", "go build ./..."), ("pytest.ini", "test", "pytest"), ("pyproject.toml", "test", "pytest"),
];

const LOCK_FILES: &[(&str, &str)] = &[("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun")];

/// Facts that people want Claude told, and the commands that print them.
const FACTS: &[(&[&str], &str)] = &[
    (&["branch", "分支"], "git branch --show-current"),
    (&["recent commits", "last commits", "latest commits"], "git log --oneline -10"),
    (&["the date", "s date", "current date", "current time", "the time", "日期"], "date"),
];

/// After one of these comes something to say. A command in it is only mentioned, and must not be run.
#[rustfmt::skip]
const REMINDERS: &[&str] = &[
    "remind claude", "remind yourself", "remind it", "remind", "tell claude that", "tell claude to", "tell it that", "提醒",
];

pub(super) struct Reading<'a> {
    request: &'a Request,
    slots: &'a Slots,
    action: &'a str,
    /// The request's text, in ASCII lower case, so that its offsets are those of the text.
    lower: String,
    /// The chores that the text names.
    pub chores: Vec<&'static str>,
}

impl<'a> Reading<'a> {
    pub fn of(request: &'a Request, slots: &'a Slots, blueprint: &'a Blueprint) -> Self {
        let lower = request.text.as_deref().unwrap_or_default().to_ascii_lowercase();
        let action = blueprint.manifest.hook.action.as_deref().unwrap_or_default();
        let work = slots.gated_command.as_ref().map_or_else(|| lower.clone(), |gated| lower.replace(gated, ""));
        let named = CHORES.iter().filter(|(_, words)| words.iter().any(|word| work.contains(word)));
        let runs_chores = blueprint.manifest.hook.needs.contains_key("run");
        Self { request, slots, action, chores: named.map(|(chore, _)| *chore).filter(|_| runs_chores).collect(), lower }
    }

    /// What the flags or the text give for one flag of the action.
    pub fn given(&self, key: &str) -> Vec<String> {
        let answers = &self.request.answers;
        let typed = [answers.all(key), if key == "run" { answers.all("command") } else { &[] }].concat();
        if !typed.is_empty() {
            let split = |list: &String| frontmatter::split_list(list, |c| c == ',');
            return if key == "paths" { typed.iter().flat_map(split).collect() } else { typed };
        }
        if self.action == "context" && ["run", "command", "file", "say"].iter().any(|flag| answers.has(flag)) {
            return Vec::new();
        }
        let commands = self.slots.commands.iter().filter(|command| Some(*command) != self.slots.gated_command.as_ref());
        let commands: Vec<_> = commands.cloned().collect();
        let outside_commands = |paths: &[String]| {
            paths
                .iter()
                .filter(|path| !commands.iter().any(|it| it.contains(path.trim_start_matches("**/"))))
                .cloned()
                .collect()
        };
        match (key, self.reminder()) {
            ("say", Some(reminder)) => vec![reminder],
            (_, Some(_)) => Vec::new(),
            ("say", None) if self.given("run").is_empty() && self.given("file").is_empty() => {
                self.request.text.iter().cloned().collect()
            }
            ("run", None) if self.action == "context" && commands.is_empty() => {
                let named = FACTS.iter().filter(|(words, _)| words.iter().any(|word| self.lower.contains(word)));
                named.map(|(_, command)| (*command).to_owned()).collect()
            }
            ("run", None) => commands,
            ("before", None) => self.slots.gated_command.iter().cloned().collect(),
            ("paths", None) => outside_commands(&self.slots.globs),
            ("file", None) => outside_commands(&self.slots.paths),
            _ => Vec::new(),
        }
    }

    /// The values of one flag of the action, ready to be written.
    pub fn values(&self, key: &str, setup: &Setup) -> Vec<String> {
        let given = self.given(key);
        match key {
            "run" if self.action != "context" => {
                let found = || self.chores.iter().map(|chore| project_command(chore, setup)).collect::<Option<_>>();
                let commands = if given.is_empty() { found().unwrap_or_default() } else { given };
                let is_exact = self.action != "on-edit" || commands.iter().any(|it| it.contains(FILE_PLACEHOLDER));
                let commands: Vec<_> =
                    commands.into_iter().map(|it| if is_exact { it } else { for_file(it, setup) }).collect();
                (!commands.is_empty()).then(|| commands.join(" && ")).into_iter().collect()
            }
            "paths" if given.is_empty() => {
                let commands = self.values("run", setup).concat();
                let globs: Option<indexmap::IndexSet<_>> =
                    commands.split("&&").map(|it| Some(file_tool(it)?.2)).collect();
                globs.into_iter().flatten().map(str::to_owned).collect()
            }
            // With its dot, `./src` would never match.
            "paths" => given
                .into_iter()
                .map(|it| it.strip_prefix('.').filter(|it| it.starts_with('/')).map_or(it.clone(), str::to_owned))
                .collect(),
            _ => given,
        }
    }

    /// What to tell the person about values that they didn't type as they stand.
    pub fn choice(&self, key: &str, values: &[String]) -> Option<Choice> {
        let lead = match key {
            "run" => "It runs",
            "before" => "It holds back",
            "paths" => "It covers",
            "file" => "Claude is shown",
            "say" => "Claude is told",
            _ => return None,
        };
        let reverse = match (key, self.action) {
            ("run", "on-edit") => format!("--run, with {FILE_PLACEHOLDER} where the edited file goes"),
            _ => format!("--{key}"),
        };
        Some(Choice { decision: format!("{lead} `{}`.", values.join("`, `")), reverse })
    }

    fn reminder(&self) -> Option<String> {
        let text = self.request.text.as_deref().filter(|_| self.action == "context")?;
        let quoted = ["\"\"", "“”", "「」"].iter().find_map(|marks| {
            let mut marks = marks.chars();
            Some(text.split_once(marks.next()?)?.1.rsplit_once(marks.next()?)?.0)
        });
        let is_command = |said: &&str| self.slots.commands.iter().any(|command| command == said);
        let after_cue = REMINDERS.iter().find_map(|cue| text.get(self.lower.find(cue)? + cue.len()..));
        let said = quoted.filter(|said| after_cue.is_some() || !is_command(said)).or(after_cue)?;
        let said = said
            .split_once([':', '：'])
            .filter(|(_, rest)| !rest.starts_with('/'))
            .map_or(said, |(_, rest)| rest)
            .trim();
        let said = ["that ", "to "].iter().find_map(|word| said.strip_prefix(word)).unwrap_or(said);
        (!said.is_empty()).then(|| said.to_owned())
    }
}

/// The row of the formatter or linter in a command, also behind a runner such as `npx`.
fn file_tool(command: &str) -> Option<&'static (&'static str, &'static str, &'static str)> {
    let mut programs = command.split_whitespace().take(3).map(crate::shell::program_name);
    programs.find_map(|program| FILE_TOOLS.iter().find(|(name, ..)| *name == program))
}

/// The command as it has to be to work on the edited file.
fn for_file(mut command: String, setup: &Setup) -> String {
    let tool = file_tool(&command);
    let words: Vec<_> = command.split_whitespace().collect();
    let program = tool.map_or(words.first().copied().unwrap_or_default(), |(name, ..)| name);
    let names_its_files = words.iter().skip(1).any(|word| matches!(*word, "." | "./...") || word.ends_with('/'));
    let takes_file = !WHOLE_PROJECT.contains(&program) && !names_its_files;
    // A tool that npm installed for the project is not on the PATH.
    let is_local =
        words.first().is_some_and(|it| setup.files.exists(&setup.places.root.join("node_modules/.bin").join(it)));
    let is_local = is_local && tool.is_some_and(|(name, ..)| words.first() == Some(name));
    if let Some((_, options, _)) = tool.filter(|(name, ..)| words.last() == Some(name)) {
        command += options;
    }
    let runner = if is_local { "npx --no-install " } else { "" };
    if takes_file { format!("{runner}{command} {FILE_PLACEHOLDER}") } else { format!("{runner}{command}") }
}

fn project_command(chore: &str, setup: &Setup) -> Option<String> {
    let has = |file: &str| setup.files.exists(&setup.places.root.join(file));
    let package = setup.files.read_text(&setup.places.root.join("package.json")).ok().flatten().unwrap_or_default();
    if json::parse(&package).is_ok_and(|package| package.at(&["scripts", chore]).is_some()) {
        let manager = LOCK_FILES.iter().find(|(file, _)| has(file)).map_or("npm", |(_, manager)| manager);
        return Some(format!("{manager} run {chore}"));
    }
    PROJECT_COMMANDS
        .iter()
        .find(|(file, known, _)| *known == chore && has(file))
        .map(|(.., command)| (*command).to_owned())
}
