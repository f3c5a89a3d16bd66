//! The files that an object stands for.

use super::Project;
use super::commands::list;
use super::object::{Object, concepts};
use crate::format::glob;
use crate::language::lexicon::Concept;
use crate::language::phrases::guard::{FileType, Noun};

const TESTS: &str = "tests/, test/, __tests__/, *.test.*, *.spec.*, *_test.*, *_spec.rb, test_*.py";
const LOCKS: &str = "*.lock, package-lock.json, pnpm-lock.yaml, go.sum";
const ENV_FILES: &str = ".env, .env.*";
const ENV_EXAMPLES: &str = ".env.example, .env.sample, .env.template";
const KEYS: &str = "*.pem, *.key, id_rsa, id_ed25519";
const CREDENTIALS: &str = "secrets/, credentials.json, secrets.json, secrets.yaml, secrets.yml";
const LINT_CONFIGS: &str = ".eslintrc*, eslint.config.*, .prettierrc*, biome.json, ruff.toml, \
    .ruff.toml, .flake8, .golangci.*, .rubocop.yml, clippy.toml";
const BUILD_FOLDERS: [&str; 3] = ["dist", "build", "generated"];

#[derive(Clone, Debug, Default)]
pub struct Files {
    pub globs: Vec<String>,
    pub spared: Vec<String>,
    /// Whether a tool writes them, and may go on doing so.
    pub are_written_by_tools: bool,
}

impl Files {
    pub fn of(object: &Object, project: &Project<'_>) -> Option<Self> {
        let globs = match object {
            Object::Path(path) => vec![path.clone()],
            Object::Name(name) if concepts(name).has(Concept::Folder) => vec![format!("{name}/")],
            Object::Type(file_type) => list(extensions(*file_type)),
            Object::Noun(noun) => named(*noun, project)?,
            _ => return None,
        };
        let mut files = Self {
            globs,
            ..Self::default()
        };
        if files.globs.iter().any(|it| it == ".env.*" || it == ".env*") {
            files.spared = list(ENV_EXAMPLES);
        }
        files.are_written_by_tools = object.is(Noun::Generated)
            || object.is(Noun::Snapshots)
            || files.globs.iter().all(|it| covers(&list(LOCKS), it));
        (!files.globs.is_empty()).then_some(files)
    }

    /// Those of them that are in a folder.
    pub fn inside(mut self, folder: &str) -> Self {
        let folder = folder.trim_end_matches("**");
        self.globs
            .retain(|it| !it.trim_end_matches('/').contains('/'));
        for glob in &mut self.globs {
            *glob = match folder {
                "./" => format!("./{glob}"),
                _ if glob == "*" => folder.to_owned(),
                _ => format!("{folder}**/{glob}"),
            };
        }
        self
    }

    pub fn are_secret(&self) -> bool {
        self.globs.iter().all(|it| is_secret(it))
    }
}

pub fn is_secret(path: &str) -> bool {
    let known = [ENV_FILES, KEYS, CREDENTIALS, ".env*, .ssh/, .aws/"]
        .map(list)
        .concat();
    covers(&known, path)
}

/// Whether the patterns take in a path, or what a pattern stands for.
pub fn covers(patterns: &[String], path: &str) -> bool {
    const MOST_EXPANSIONS: usize = 64;
    let anchored = |it: &String| {
        it.strip_prefix("./")
            .map_or_else(|| it.clone(), |it| format!("/{it}"))
    };
    let patterns: Vec<_> = patterns.iter().map(anchored).collect();
    let sample = glob::sample(path.trim_start_matches("./"));
    glob::any_covers(&patterns, &sample, MOST_EXPANSIONS).unwrap_or(false)
}

fn named(noun: Noun, project: &Project<'_>) -> Option<Vec<String>> {
    let survey = &project.survey;
    let or_usual = |own: Vec<String>, usual| if own.is_empty() { list(usual) } else { own };
    Some(match noun {
        Noun::Files | Noun::Everything => list("*"),
        Noun::Tests => list(TESTS),
        Noun::Snapshots => list("*.snap, __snapshots__/, *.golden"),
        Noun::Migrations => {
            let own = survey.migration_folders().into_iter();
            or_usual(own.map(|it| format!("{it}/")).collect(), "migrations/")
        }
        Noun::Locks => list(LOCKS),
        Noun::EnvFiles => list(ENV_FILES),
        Noun::PrivateKeys => list(KEYS),
        Noun::Secrets => [ENV_FILES, KEYS, CREDENTIALS].map(list).concat(),
        Noun::Generated => {
            let mut globs: Vec<_> = survey
                .generated()
                .iter()
                .map(|it| it.glob.clone())
                .collect();
            let folders = BUILD_FOLDERS.iter().filter(|it| project.is_folder(it));
            globs.extend(folders.map(|it| format!("{it}/")));
            globs
        }
        Noun::Workflows if project.has(".gitlab-ci.yml") => list(".gitlab-ci.yml"),
        Noun::Workflows => list(".github/workflows/"),
        Noun::LintConfig => list(LINT_CONFIGS),
        Noun::GitHooks => list(".husky/, .git/hooks/, .pre-commit-config.yaml, lefthook.yml"),
        Noun::Docs => list("*.md, *.mdx, *.rst, docs/"),
        Noun::Scripts => list("scripts/, *.sh"),
        Noun::Build => list("build/"),
        Noun::Home => list("~/.*"),
        _ => return None,
    })
}

fn extensions(file_type: FileType) -> &'static str {
    match file_type {
        FileType::Python => "*.py",
        FileType::TypeScript => "*.ts, *.tsx",
        FileType::JavaScript => "*.js, *.jsx, *.mjs, *.cjs",
        FileType::Components => "*.tsx, *.jsx, *.vue, *.svelte",
        FileType::Vue => "*.vue",
        FileType::Rust => "*.rs",
        FileType::Go => "*.go",
        FileType::Java => "*.java",
        FileType::Kotlin => "*.kt",
        FileType::Swift => "*.swift",
        FileType::Ruby => "*.rb",
        FileType::Php => "*.php",
        FileType::CSharp => "*.cs",
        FileType::Dart => "*.dart",
        FileType::Shell => "*.sh",
        FileType::Markdown => "*.md",
        FileType::Styles => "*.css, *.scss, *.less",
        FileType::Html => "*.html",
        FileType::Xml => "*.xml",
        FileType::Json => "*.json",
        FileType::Yaml => "*.yaml, *.yml",
        FileType::Sql => "*.sql",
        FileType::Csv => "*.csv",
        FileType::Terraform => "*.tf",
        FileType::Proto => "*.proto",
        FileType::Notebooks => "*.ipynb",
        FileType::Dockerfiles => "Dockerfile*",
        FileType::Images => "*.png, *.jpg, *.jpeg, *.gif, *.webp",
        FileType::Logs => "*.log",
    }
}
