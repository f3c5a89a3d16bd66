//! What we know of everyday commands: which take a file, which files those understand, and how a project runs its tests.

use indexmap::IndexSet;

use crate::claude::project::Setup;
use crate::format::json;
use crate::program::shell;
use crate::runtime::hook::FILE_PLACEHOLDER;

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
    (
        "test",
        &["test", "测试", "測試", "テスト", "prueba", "테스트"],
    ),
    ("lint", &["lint"]),
    ("format", &["format", "格式化"]),
    ("typecheck", &["typecheck", "type check", "type-check"]),
    (
        "build",
        &["build", "compile", "构建", "建置", "编译", "編譯"],
    ),
];

/// The command for a chore in a project that has this file. `package.json` names its own.
#[rustfmt::skip]
const PROJECT_COMMANDS: &[(&str, &str, &str)] = &[
    ("Cargo.toml", "test", "cargo test"), ("Cargo.toml", "lint", "cargo clippy"), ("Cargo.toml", "format", "cargo fmt"),
    ("Cargo.toml", "build", "cargo build"), ("go.mod", "test", "go test ./..."), ("go.mod", "lint", "go vet ./..."),
    ("go.mod", "build", "go build ./..."), ("pytest.ini", "test", "pytest"), ("pyproject.toml", "test", "pytest"),
];

const LOCK_FILES: &[(&str, &str)] = &[
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
];

/// The chores that a text in lower case names.
pub(super) fn chores(text: &str) -> Vec<&'static str> {
    // "Tests" names one, and "latest" doesn't.
    let starts_a_word = |word: &&str| {
        text.match_indices(word).any(|(at, _)| {
            !word.is_ascii() || !text[..at].ends_with(|c: char| c.is_ascii_alphabetic())
        })
    };
    CHORES
        .iter()
        .filter(|(_, words)| words.iter().any(starts_a_word))
        .map(|(chore, _)| *chore)
        .collect()
}

pub(super) fn for_chore(chore: &str, setup: &Setup) -> Option<String> {
    let has = |file: &str| setup.files.exists(&setup.places.root.join(file));
    let package = setup
        .files
        .read_text(&setup.places.root.join("package.json"))
        .ok()
        .flatten()
        .unwrap_or_default();
    if json::parse(&package).is_ok_and(|package| package.at(&["scripts", chore]).is_some()) {
        let manager = LOCK_FILES
            .iter()
            .find(|(file, _)| has(file))
            .map_or("npm", |(_, manager)| manager);
        return Some(format!("{manager} run {chore}"));
    }
    PROJECT_COMMANDS
        .iter()
        .find(|(file, known, _)| *known == chore && has(file))
        .map(|(.., command)| (*command).to_owned())
}

/// The row of the formatter or linter in a command, also behind a runner such as `npx`.
fn file_tool(command: &str) -> Option<&'static (&'static str, &'static str, &'static str)> {
    let mut programs = command.split_whitespace().take(3).map(shell::program_name);
    programs.find_map(|program| FILE_TOOLS.iter().find(|(name, ..)| *name == program))
}

/// The globs of the files that a line understands. None, which means all, unless we know each of its commands.
pub(super) fn understood_files(line: &str) -> Vec<String> {
    let globs: Option<IndexSet<_>> = line
        .split("&&")
        .map(|command| Some(file_tool(command)?.2))
        .collect();
    globs.into_iter().flatten().map(str::to_owned).collect()
}

/// The line as it has to be to work on the edited file. One that is more than a chain of commands is left as it is.
pub(super) fn on_edited_file(line: &str, setup: &Setup) -> String {
    if line.contains(FILE_PLACEHOLDER) || line.contains(['|', ';', '>', '#', '\n']) {
        return line.to_owned();
    }
    line.split(" && ")
        .map(|command| with_file(command, setup))
        .collect::<Vec<_>>()
        .join(" && ")
}

fn with_file(command: &str, setup: &Setup) -> String {
    let (tool, words) = (
        file_tool(command),
        Vec::from_iter(command.split_whitespace()),
    );
    let first = words.first().copied().unwrap_or_default();
    let program = tool.map_or(first, |(name, ..)| name);
    // A tool that npm installed for the project is not on the PATH.
    let is_local = tool.is_some()
        && first == program
        && setup
            .files
            .exists(&setup.places.root.join("node_modules/.bin").join(first));
    let runner = if is_local { "npx --no-install " } else { "" };
    let options = tool
        .filter(|(name, ..)| words.last() == Some(name))
        .map_or("", |(_, options, _)| options);
    let names_its_files = words
        .iter()
        .any(|word| matches!(*word, "." | "./..." | "cd") || word.ends_with('/'));
    let file = if WHOLE_PROJECT.contains(&program) || names_its_files {
        String::new()
    } else {
        format!(" {FILE_PLACEHOLDER}")
    };
    format!("{runner}{command}{options}{file}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_is_added_only_where_it_belongs() {
        let setup = crate::testing::setup_of([("node_modules/.bin/eslint", "")]);
        for (typed, meant) in [
            ("prettier", "prettier --write {file}"),
            ("eslint --fix", "npx --no-install eslint --fix {file}"),
            (
                "pnpm exec biome format && ./mine",
                "pnpm exec biome format {file} && ./mine {file}",
            ),
            ("npm run lint", "npm run lint"),
            ("black .", "black ."),
            ("./mine | head", "./mine | head"),
        ] {
            assert_eq!(on_edited_file(typed, &setup), meant);
        }
    }

    #[test]
    fn a_chore_gets_the_project_s_own_command() {
        let setup = crate::testing::setup_of([
            ("package.json", r#"{"scripts": {"test": "x"}}"#),
            ("yarn.lock", ""),
        ]);
        assert_eq!(chores("the latest information, and 單元測試"), ["test"]);
        assert_eq!(
            (
                for_chore("test", &setup).as_deref(),
                for_chore("lint", &setup)
            ),
            (Some("yarn run test"), None)
        );
    }
}
