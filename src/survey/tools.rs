//! Formatters, linters, type checkers, test runners and builders: how to tell that a project uses
//! one, and how to run it on everything or on one file.

use super::Ecosystem::{self, DotNet, Go, JavaScript, Jvm, Php, Python, Ruby, Rust};
use crate::language::phrases::request::Chore::{self, Build, Format, Lint, Test, Typecheck};
use crate::program::shell;

/// One chore of one program. In a command, `{file}`, `{path}` and `{folder}` are those of
/// `claudegen hook on-edit`, and `{sources}` is what the project hands to the program.
#[derive(Debug, PartialEq, Eq)]
pub struct Tool {
    /// The program, with the subcommand for this chore.
    pub name: &'static str,
    pub chore: Chore,
    pub ecosystem: Option<Ecosystem>,
    /// Its arguments for a whole package.
    pub(super) on_all: &'static str,
    /// Its arguments for the edited file, if it can do less than a whole package.
    pub(super) on_file: Option<&'static str>,
    /// Flags that make it pass over a file that its settings exclude.
    pub(super) sparing: &'static str,
    /// Its arguments for one test.
    pub on_test: &'static str,
    /// The names that declare it as a dependency.
    pub(super) packages: &'static str,
    /// The marks of its settings.
    pub(super) configs: &'static str,
    /// What else a task, commit hook or CI step may call it.
    pub(super) aliases: &'static str,
    /// Whether it comes with the language, so that every package has it.
    pub(super) is_built_in: bool,
    /// The exit code with which it says that it has mended a file, where that isn't 0.
    pub mended_code: Option<i32>,
    /// The glob of the files that it understands, if those aren't its ecosystem's sources.
    files: &'static str,
}

const fn tool(name: &'static str, chore: Chore, ecosystem: Ecosystem) -> Tool {
    let mut tool = general(name, chore, "");
    tool.ecosystem = Some(ecosystem);
    tool
}

/// A tool that belongs to no package.
const fn general(name: &'static str, chore: Chore, files: &'static str) -> Tool {
    Tool {
        name,
        chore,
        ecosystem: None,
        on_all: "",
        on_file: None,
        sparing: "",
        on_test: "",
        packages: "",
        configs: "",
        aliases: "",
        is_built_in: false,
        mended_code: None,
        files,
    }
}

impl Tool {
    const fn all(mut self, arguments: &'static str) -> Self {
        self.on_all = arguments;
        self
    }

    const fn file(mut self, arguments: &'static str) -> Self {
        self.on_file = Some(arguments);
        self
    }

    const fn spares(mut self, flags: &'static str) -> Self {
        self.sparing = flags;
        self
    }

    const fn test(mut self, arguments: &'static str) -> Self {
        self.on_test = arguments;
        self
    }

    const fn from(mut self, packages: &'static str) -> Self {
        self.packages = packages;
        self
    }

    const fn config(mut self, marks: &'static str) -> Self {
        self.configs = marks;
        self
    }

    const fn alias(mut self, aliases: &'static str) -> Self {
        self.aliases = aliases;
        self
    }

    const fn built_in(mut self) -> Self {
        self.is_built_in = true;
        self
    }

    const fn mends_with(mut self, code: i32) -> Self {
        self.mended_code = Some(code);
        self
    }

    const fn reads(mut self, files: &'static str) -> Self {
        self.files = files;
        self
    }
}

const WEB: &str = "*.{js,jsx,mjs,cjs,ts,tsx,vue,json,css,scss,html,md,yaml,yml}";
const SCRIPTS: &str = "*.{js,jsx,mjs,cjs,ts,tsx}";
const BIOME: &str = "*.{js,jsx,ts,tsx,json,css}";
const RUFF: &str = "ruff.toml, .ruff.toml, pyproject.toml:[tool.ruff";
const GOLANGCI: &str = ".golangci.*";

/// Of two that a project shows equally well for a chore, the earlier counts. So does the earlier
/// row of a program that is named alone.
#[rustfmt::skip]
pub(super) const TOOLS: &[Tool] = &[
    tool("oxfmt", Format, JavaScript).all(".").file("{file}").reads(WEB).from("oxfmt")
        .spares("--no-error-on-unmatched-pattern").config(".oxfmtrc*"),
    tool("prettier", Format, JavaScript).all("--write .").file("--write {file}").reads(WEB)
        .from("prettier").alias("pretty-quick")
        .config(".prettierrc*, prettier.config.*, package.json:\"prettier\": {, \
            package.json:\"prettier\": \"@"),
    tool("biome check", Lint, JavaScript).all(".").file("--write {file}").reads(BIOME)
        .spares("--no-errors-on-unmatched").from("@biomejs/biome").config("biome.json*"),
    tool("biome format", Format, JavaScript).all("--write .").file("--write {file}").reads(BIOME)
        .spares("--no-errors-on-unmatched").from("@biomejs/biome").config("biome.json*")
        .alias("biome check, biome ci, biome-check, biome-format"),
    tool("dprint fmt", Format, JavaScript).file("{file}").reads(WEB).spares("--allow-no-files")
        .from("dprint").config("dprint.json*, .dprint.json*").alias("dprint check"),
    tool("vp fmt", Format, JavaScript).file("--no-error-on-unmatched-pattern {file}").reads(WEB)
        .from("vite-plus"),
    tool("deno fmt", Format, JavaScript).file("{file}").reads(SCRIPTS).config("deno.json*")
        .spares("--permit-no-files"),
    tool("eslint", Lint, JavaScript).all(".").file("{file}").reads(SCRIPTS).from("eslint")
        .config("eslint.config.*, .eslintrc*"),
    tool("oxlint", Lint, JavaScript).file("{file}").reads(SCRIPTS).from("oxlint")
        .config(".oxlintrc*"),
    tool("stylelint", Lint, JavaScript).all("'**/*.css'").file("{file}").reads("*.{css,scss}"),
    tool("tsc", Typecheck, JavaScript).all("--noEmit").reads("*.{ts,tsx}").from("typescript")
        .config("tsconfig.json"),
    tool("vitest run", Test, JavaScript).test("FILE -t NAME").from("vitest").alias("vitest"),
    tool("jest", Test, JavaScript).test("FILE -t NAME").from("jest"),
    tool("mocha", Test, JavaScript).test("FILE -g NAME").from("mocha"),

    tool("black", Format, Python).all(".").file("{file}").from("black").alias("black-jupyter")
        .config("pyproject.toml:[tool.black"),
    tool("ruff check", Lint, Python).file("{file}").spares("--force-exclude").from("ruff")
        .config(RUFF).alias("ruff, ruff-check"),
    tool("ruff format", Format, Python).file("{file}").spares("--force-exclude").from("ruff")
        .config(RUFF).alias("ruff-format"),
    tool("yapf", Format, Python).all("-ir .").file("-i {file}").config(".style.yapf"),
    tool("isort", Format, Python).all(".").file("{file}"),
    tool("flake8", Lint, Python).file("{file}").from("flake8")
        .config(".flake8, setup.cfg:[flake8], tox.ini:[flake8]"),
    tool("pylint", Lint, Python).all("{sources}").file("{file}").from("pylint")
        .config(".pylintrc, pylintrc, pyproject.toml:[tool.pylint"),
    tool("mypy", Typecheck, Python).all("{sources}").file("{file}").from("mypy")
        .config("mypy.ini, .mypy.ini, pyproject.toml:[tool.mypy, setup.cfg:[mypy"),
    tool("pyright", Typecheck, Python).file("{file}").from("pyright")
        .config("pyrightconfig.json, pyproject.toml:[tool.pyright"),
    tool("ty check", Typecheck, Python).file("{file}").from("ty")
        .config("ty.toml, pyproject.toml:[tool.ty."),
    tool("pytest", Test, Python).test("FILE::NAME").from("pytest, pytest-*")
        .config("pytest.ini, conftest.py, tests/conftest.py, pyproject.toml:[tool.pytest"),
    tool("python manage.py test", Test, Python).test("MODULE.CLASS.NAME").config("manage.py"),

    tool("gofumpt", Format, Go).all("-w .").file("-w {file}")
        .config(".golangci.*:- gofumpt, .golangci.*:- \"gofumpt, .golangci.*:- 'gofumpt"),
    tool("goimports", Format, Go).all("-w .").file("-w {file}"),
    tool("gofmt", Format, Go).all("-w .").file("-w {file}").built_in(),
    tool("golangci-lint run", Lint, Go).file("{folder}").config(GOLANGCI),
    tool("golangci-lint fmt", Format, Go).file("{file}"),
    tool("staticcheck", Lint, Go).all("./...").file("{folder}").config("staticcheck.conf"),
    tool("go vet", Lint, Go).all("./...").file("{folder}").built_in(),
    tool("go fmt", Format, Go).all("./...").file("{file}").built_in(),
    tool("go test", Test, Go).all("./...").file("{folder}").test("./PACKAGE -run NAME").built_in(),
    tool("go build", Build, Go).all("./...").built_in(),

    tool("cargo fmt", Format, Rust).built_in(),
    tool("rustfmt", Format, Rust).file("{file}").built_in(),
    tool("cargo clippy", Lint, Rust).built_in(),
    tool("cargo check", Typecheck, Rust).built_in(),
    tool("cargo test", Test, Rust).test("NAME").built_in(),
    tool("cargo build", Build, Rust).built_in(),

    tool("standardrb", Lint, Ruby).file("{file}").spares("--force-exclusion").from("standard")
        .config(".standard.yml"),
    tool("standardrb", Format, Ruby).all("--fix").file("--fix {file}").from("standard")
        .spares("--force-exclusion").config(".standard.yml"),
    tool("stree", Format, Ruby).all("write '**/*.rb'").file("write {file}").from("syntax_tree")
        .config(".streerc"),
    tool("rubocop", Lint, Ruby).file("{file}").spares("--force-exclusion")
        .from("rubocop, rubocop-*").config(".rubocop.yml"),
    tool("rubocop", Format, Ruby).all("-a").file("-a {file}").from("rubocop, rubocop-*")
        .spares("--force-exclusion --fail-level fatal").config(".rubocop.yml"),
    tool("rspec", Test, Ruby).test("FILE:LINE").from("rspec, rspec-rails").config(".rspec"),
    tool("rails test", Test, Ruby).test("FILE:LINE").config("test/test_helper.rb:rails/test_help"),

    tool("gradle spotlessApply", Format, Jvm).file("-q -PspotlessIdeHook={file}")
        .config("build.gradle*:spotless").alias("spotlessApply, spotlessCheck"),
    tool("mvn spotless:apply", Format, Jvm).all("-q").file("-q -DspotlessFiles={file}")
        .config("pom.xml:spotless-maven-plugin"),
    tool("gradle ktlintFormat", Format, Jvm).config("build.gradle*:ktlint").reads("*.{kt,kts}"),
    tool("gradle ktfmtFormat", Format, Jvm).config("build.gradle*:ktfmt").reads("*.{kt,kts}"),
    tool("mvn spring-javaformat:apply", Format, Jvm).all("-q").config("pom.xml:spring-javaformat"),
    tool("ktlint", Lint, Jvm).file("{file}").reads("*.kt"),
    tool("gradle detekt", Lint, Jvm).config("build.gradle*:detekt"),
    tool("mvn checkstyle:check", Lint, Jvm).config("pom.xml:maven-checkstyle-plugin"),
    tool("gradle allTests", Test, Jvm).config("build.gradle*:ultiplatform"),
    tool("gradle test", Test, Jvm).test("--tests CLASS").config("build.gradle*, settings.gradle*"),
    tool("gradle build", Build, Jvm).config("build.gradle*, settings.gradle*"),
    tool("mvn test", Test, Jvm).test("-Dtest=CLASS").config("pom.xml"),
    tool("mvn compile", Build, Jvm).config("pom.xml"),

    tool("dotnet csharpier format", Format, DotNet).all(".").file("{file}").reads("*.cs")
        .config(".csharpierrc*, .config/dotnet-tools.json:csharpier, dotnet-tools.json:csharpier"),
    tool("dotnet fantomas", Format, DotNet).all(".").file("{file}").reads("*.{fs,fsx,fsi}")
        .config(".config/dotnet-tools.json:fantomas"),
    tool("dotnet format", Format, DotNet).file("whitespace --folder --include {path}")
        .reads("*.cs").built_in(),
    tool("dotnet test", Test, DotNet).test("--filter NAME").built_in(),
    tool("dotnet build", Build, DotNet).built_in(),

    tool("pint", Format, Php).file("{file}").from("laravel/pint").config("pint.json"),
    tool("php-cs-fixer fix", Format, Php).file("{file}").spares("--path-mode=intersection")
        .from("friendsofphp/php-cs-fixer, php-cs-fixer/shim").config(".php-cs-fixer*"),
    tool("phpcbf", Format, Php).file("{file}").from("squizlabs/php_codesniffer, *coding-standard")
        .config("phpcs.xml*, .phpcs.xml*").mends_with(1),
    tool("phpstan analyse", Lint, Php).file("{file}").from("phpstan/phpstan, *larastan")
        .config("phpstan*.neon, phpstan.neon.dist").alias("phpstan"),
    tool("psalm", Lint, Php).file("{file}").from("vimeo/psalm").config("psalm.xml*"),
    tool("phpcs", Lint, Php).file("{file}").from("squizlabs/php_codesniffer")
        .config("phpcs.xml*, .phpcs.xml*"),
    tool("pest", Test, Php).test("--filter NAME").from("pestphp/pest").config("tests/Pest.php"),
    tool("phpunit", Test, Php).test("--filter NAME").from("phpunit/phpunit").config("phpunit.xml*"),

    general("clang-format", Format, "*.{c,cc,cpp,h,hpp}").file("-i {file}").config(".clang-format"),
    general("stylua", Format, "*.lua").all(".").file("{file}").config("stylua.toml, .stylua.toml"),
    general("shfmt", Format, "*.sh").all("-w .").file("-w {file}"),
    general("terraform fmt", Format, "*.tf").all("-recursive").file("{file}"),
    general("shellcheck", Lint, "*.sh").file("{file}"),
    general("markdownlint", Lint, "*.md").all(".").file("{file}"),
];

/// Programs that work on the whole project, and would misread a file's name.
const WHOLE_PROJECT: &str = "cargo make just task rake go gradle gradlew mvn mvnw dotnet npm yarn \
    pnpm bun composer tox nox turbo nx mix sbt";

impl Tool {
    /// The tool that these words start, with how many of them name it. A program that is named
    /// alone stands for its first row.
    pub fn starting(words: &[&str]) -> Option<(&'static Self, usize)> {
        let program = shell::program_name(words.first()?);
        let mut rows = TOOLS.iter().filter(|tool| tool.program() == program);
        let is_named = |tool: &&Self| {
            let subcommands: Vec<_> = tool.name.split(' ').skip(1).collect();
            words[1..].starts_with(&subcommands)
        };
        if let Some(tool) = rows.clone().find(is_named) {
            return Some((tool, tool.name.split(' ').count()));
        }
        let is_bare = words[1..].iter().all(|word| word.starts_with('-'));
        let tool = rows.next()?;
        (is_bare && !tool.is_one_of_many()).then_some((tool, 1))
    }

    /// The tool in a command, also behind a runner such as `npx`. The range is of the words that
    /// name it.
    pub fn within(words: &[&str]) -> Option<(&'static Self, std::ops::Range<usize>)> {
        (0..words.len().min(3)).find_map(|start| {
            let (tool, length) = Self::starting(&words[start..])?;
            Some((tool, start..start + length))
        })
    }

    pub fn program(&self) -> &'static str {
        self.name.split(' ').next().unwrap_or(self.name)
    }

    /// The row of a program for a chore.
    pub fn of_program(program: &str, chore: Chore) -> Option<&'static Self> {
        let mut rows = TOOLS.iter();
        rows.find(|tool| tool.program() == program && tool.chore == chore)
    }

    /// The glob of the files that it understands.
    pub fn files(&self) -> &'static str {
        match (self.files, self.ecosystem) {
            ("", Some(ecosystem)) => ecosystem.sources(),
            (files, _) => files,
        }
    }

    pub fn takes_test(&self) -> bool {
        !self.on_test.is_empty()
    }

    pub fn takes_file(&self) -> bool {
        self.on_file.is_some()
    }

    /// What stands for the edited file among its arguments, if it takes one.
    pub fn file_operand(&self) -> Option<&'static str> {
        let last = self.on_file?.rsplit(' ').next()?;
        last.starts_with('{').then_some(last)
    }

    /// What comes before the edited file among its arguments, with a leading space.
    pub fn file_flags(&self) -> String {
        match self.on_file.and_then(|it| it.rsplit_once(" {")) {
            Some((flags, _)) => format!(" {flags}"),
            None => String::new(),
        }
    }

    /// Whether nobody would depend on it but to have it do this chore.
    pub(super) fn has_one_use(&self) -> bool {
        let others = ["prettier", "ruff", "rubocop", "phpcbf", "vp"];
        self.chore == Format && !others.contains(&self.program())
    }

    /// Whether its program does so much that its name alone says nothing.
    fn is_one_of_many(&self) -> bool {
        let program = self.program();
        works_on_whole_project(program)
            || ["python", "deno", "vp", "rails", "terraform"].contains(&program)
    }
}

pub fn works_on_whole_project(program: &str) -> bool {
    WHOLE_PROJECT.split_whitespace().any(|it| it == program)
}
