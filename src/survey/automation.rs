//! The commands that a project runs on itself: in tasks, commit hooks and CI.

use super::{Evidence, Survey, join};
use crate::program::shell;

/// Files of commit hooks and CI, and then folders of which every file is one.
const FILES: &str = ".pre-commit-config.yaml, .pre-commit-config.yml, lefthook.yml, \
    .lefthook.yml, .lintstagedrc, .lintstagedrc.json, .lintstagedrc.js, .lintstagedrc.yml, \
    .lintstagedrc.cjs, .lintstagedrc.mjs, lint-staged.config.cjs, lint-staged.config.js, \
    lint-staged.config.mjs, .gitlab-ci.yml, .circleci/config.yml, \
    azure-pipelines.yml, .travis.yml";
const FOLDERS: &[&str] = &[".husky", ".githooks", ".github/workflows"];
/// Folders of a project's scripts, and the names of those that do a chore.
const SCRIPT_FOLDERS: &[&str] = &["scripts", "script", "bin"];
const CHORE_SCRIPTS: &[&str] = &["lint", "format", "fmt", "check", "test"];

/// A line that starts with one of these describes a step, or says what it needs.
const DESCRIPTIONS: &[&str] = &["#", "//", "name:", "description:", "repo:", "if:", "echo "];

/// One line that may hold a command.
pub(super) struct Step {
    pub file: String,
    /// Where it runs, as far as we know.
    pub folder: String,
    pub words: Vec<String>,
}

impl Step {
    fn new(file: &str, folder: &str, line: &str) -> Option<Self> {
        let line = line.trim_start_matches([' ', '\t', '-']);
        let words = line.split(|c: char| c.is_whitespace() || "\"'[]();".contains(c));
        let words: Vec<_> = words
            .map(|word| without_prefix_variable(word.trim_end_matches(',')))
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect();
        if DESCRIPTIONS.iter().any(|start| line.starts_with(start)) {
            return None;
        }
        Some(Self {
            file: file.to_owned(),
            folder: folder.to_owned(),
            words,
        })
    }

    /// The words after a program and its subcommands, if the line runs that.
    pub fn arguments_of(&self, start: &str) -> Option<&[String]> {
        let mut wanted = start.split(' ');
        let program = wanted.next()?;
        let is_it = |word: &String| shell::program_name(word) == program;
        let (before, rest) = self.words.split_at(self.words.iter().position(is_it)?);
        if before.iter().any(|word| word == "install" || word == "add") {
            return None;
        }
        let mut rest = &rest[1..];
        for subcommand in wanted {
            rest = &rest[rest.iter().take(3).position(|word| word == subcommand)? + 1..];
        }
        let end = rest.iter().position(|word| word.starts_with(['&', '|']));
        Some(&rest[..end.unwrap_or(rest.len())])
    }

    pub fn evidence(&self, what: &str) -> Evidence {
        Evidence::new(&self.file, format!("runs `{what}`"))
    }
}

/// `${PREFIX}ruff` starts `ruff`.
fn without_prefix_variable(word: &str) -> &str {
    let variable = word.strip_prefix("${").and_then(|it| it.split_once('}'));
    match variable {
        Some((_, rest)) if rest.starts_with(char::is_alphabetic) => rest,
        _ => word,
    }
}

impl Survey<'_> {
    /// The lines of tasks, then of commit hooks, of CI, and of scripts.
    pub(super) fn steps(&self) -> &[Step] {
        self.automation.get_or_init(|| {
            let mut steps = Vec::new();
            for task in self.tasks() {
                let lines = task.lines.iter();
                steps.extend(lines.filter_map(|line| Step::new(&task.file, &task.folder, line)));
            }
            steps.extend(self.staged_steps());
            let mut files: Vec<_> = super::entries(FILES).map(str::to_owned).collect();
            for folder in FOLDERS {
                let names = self.names_in(folder);
                files.extend(names.iter().map(|(name, _)| join(folder, name)));
            }
            for folder in SCRIPT_FOLDERS {
                for (name, _) in self.names_in(folder) {
                    let stem = name.trim_end_matches(".sh");
                    if CHORE_SCRIPTS.contains(&stem) {
                        files.push(join(folder, &name));
                    }
                }
            }
            for file in files {
                let text = self.read(&file).unwrap_or_default();
                steps.extend(text.lines().filter_map(|line| Step::new(&file, "", line)));
            }
            steps
        })
    }

    /// What the project's own tasks, hooks or CI show of running a command.
    pub fn runs(&self, start: &str) -> Option<Evidence> {
        let mut steps = self.steps().iter();
        let step = steps.find(|step| step.arguments_of(start).is_some())?;
        Some(step.evidence(start))
    }

    /// What lint-staged runs, if its settings are in `package.json`, each line with its glob.
    fn staged_steps(&self) -> Vec<Step> {
        let text = self.read("package.json").unwrap_or_default();
        let root = crate::format::json::parse_extended(&text);
        let settings = root.as_ref().and_then(|root| root.get("lint-staged"));
        let mut steps = Vec::new();
        for member in settings.map(|it| it.members()).unwrap_or_default() {
            let nodes = member.node.items().iter().chain([&member.node]);
            for command in nodes.filter_map(|node| node.as_str()) {
                let line = format!("{command} {}", member.key);
                steps.extend(Step::new("package.json", "", &line));
            }
        }
        steps
    }
}
