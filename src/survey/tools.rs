//! Formatters and linters: which files they understand, and whether they take one.

use crate::program::shell;

pub struct FileTool {
    pub program: &'static str,
    /// What to add when it is named alone.
    pub options: &'static str,
    /// The glob of the files that it understands.
    pub files: &'static str,
}

const fn tool(program: &'static str, options: &'static str, files: &'static str) -> FileTool {
    FileTool {
        program,
        options,
        files,
    }
}

const WEB: &str = "*.{js,jsx,mjs,cjs,ts,tsx,vue,json,css,scss,html,md,yaml,yml}";
const PYTHON: &str = "*.{py,pyi}";

const FILE_TOOLS: &[FileTool] = &[
    tool("prettier", "--write", WEB),
    tool("biome", "check --write", "*.{js,jsx,ts,tsx,json,css}"),
    tool("eslint", "", "*.{js,jsx,mjs,cjs,ts,tsx}"),
    tool("tsc", "--noEmit", "*.{ts,tsx}"),
    tool("stylelint", "", "*.{css,scss}"),
    tool("markdownlint", "", "*.md"),
    tool("ruff", "check", PYTHON),
    tool("black", "", PYTHON),
    tool("isort", "", PYTHON),
    tool("flake8", "", PYTHON),
    tool("pylint", "", PYTHON),
    tool("mypy", "", PYTHON),
    tool("pyright", "", PYTHON),
    tool("rustfmt", "", "*.rs"),
    tool("cargo", "", "*.rs"),
    tool("gofmt", "-w", "*.go"),
    tool("goimports", "-w", "*.go"),
    tool("go", "", "*.go"),
    tool("golangci-lint", "run", "*.go"),
    tool("clang-format", "-i", "*.{c,cc,cpp,h,hpp}"),
    tool("shellcheck", "", "*.sh"),
    tool("shfmt", "-w", "*.sh"),
    tool("rubocop", "", "*.rb"),
    tool("stylua", "", "*.lua"),
    tool("ktlint", "", "*.kt"),
    tool("terraform", "", "*.tf"),
];

/// Programs that work on the whole project, and would misread a file's name.
const WHOLE_PROJECT: &[&str] = &[
    "cargo",
    "make",
    "just",
    "tsc",
    "go",
    "golangci-lint",
    "pytest",
    "jest",
    "vitest",
    "gradle",
    "./gradlew",
    "mvn",
    "dotnet",
    "npm",
    "yarn",
    "pnpm",
    "bun",
];

impl FileTool {
    /// The one in a command, also behind a runner such as `npx`.
    pub fn of(command: &str) -> Option<&'static Self> {
        let mut programs = command.split_whitespace().take(3).map(shell::program_name);
        programs.find_map(|program| FILE_TOOLS.iter().find(|tool| tool.program == program))
    }
}

pub fn works_on_whole_project(program: &str) -> bool {
    WHOLE_PROJECT.contains(&program)
}
