//! The files that a phrase stands for.

use super::Project;
use super::commands::list;
use super::phrase::{Phrase, concepts, is_extension};
use crate::brief::globs;
use crate::format::glob;
use crate::language::lexicon::Concept;
use crate::language::phrases::guard::{FileType, Marker, Noun, Term, is_placeholder};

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
    pub fn all() -> Self {
        Self::matching(list("*"))
    }

    fn matching(globs: Vec<String>) -> Self {
        let has_env_files = globs.iter().any(|it| it == ".env.*" || it == ".env*");
        Self {
            spared: if has_env_files {
                list(ENV_EXAMPLES)
            } else {
                Vec::new()
            },
            are_written_by_tools: globs.iter().all(|it| covers(&list(LOCKS), it)),
            globs,
        }
    }

    /// `are_new` says that the files are yet to be made, so "docs" are no folder that exists.
    pub fn of(phrase: &Phrase<'_>, are_new: bool, project: &Project<'_>) -> Option<Self> {
        let is_word = matches!(phrase.term(), Some(Term::Noun(_) | Term::FileType(_)));
        let is_spelt = phrase.is_literal && (!is_word || project.has(phrase.typed));
        if is_spelt && let Some(path) = spelt(phrase.typed, project) {
            return Some(Self::matching(vec![path]));
        }
        let as_for_rule = || globs::exactly(phrase.typed, project.survey.files());
        let mut files = Self::matching(described(phrase, are_new, project).or_else(as_for_rule)?);
        files.are_written_by_tools |=
            phrase.names(Noun::Generated) || phrase.names(Noun::Snapshots);
        (!files.globs.is_empty()).then_some(files)
    }

    /// The one folder that they are, with its slash.
    pub fn folder(&self) -> Option<String> {
        match &self.globs[..] {
            [glob] if glob.ends_with('/') || glob.ends_with("/**") => {
                Some(glob.trim_end_matches("**").to_owned())
            }
            _ => None,
        }
    }

    /// Those of them that are in the project's root itself.
    pub fn at_root(mut self) -> Self {
        if self.globs == ["*"] {
            self.spared = list("*/");
            return self;
        }
        self.inside("./")
    }

    /// Those of them that are in a folder.
    pub fn inside(mut self, folder: &str) -> Self {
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
}

pub fn tests() -> Vec<String> {
    list(TESTS)
}

/// A path as a guard takes it. `.pb.go` and `foo.bak` stand for every name that ends so.
fn spelt(typed: &str, project: &Project<'_>) -> Option<String> {
    if project.has(typed.trim_end_matches('/')) && !typed.starts_with('/') {
        return Some(project.locate(typed));
    }
    if typed.contains(['(', '=', '"', ';']) || (typed.contains(' ') && !typed.contains(['/', '.']))
    {
        return None;
    }
    let readme = format!("{}.md", typed.to_uppercase());
    let ending = typed.find(['.', '_', '-']).map_or("", |at| &typed[at..]);
    let start = &typed[..typed.len() - ending.len()];
    let extension = typed.rfind('.').map_or("", |dot| &typed[dot..]);
    let is_dotfile = typed.starts_with(".env")
        || typed.contains("rc")
        || typed.starts_with(".git")
        || concepts(typed).has_any(&[Concept::FileName, Concept::Folder]);
    let is_ending = start.is_empty()
        && !typed.starts_with("__")
        && (is_extension(extension) || typed.len() <= ".orig".len());
    let is_example = is_placeholder(start) && ending.contains('.');
    // "MyBatis" and "C#" name no file that the project lacks, as "NOTICE" may.
    let is_mere_word = !typed.contains(['/', '.', '*', '_', '~'])
        && typed.contains(char::is_uppercase)
        && !typed.chars().all(|c| c.is_ascii_uppercase());
    if is_mere_word && !is_dotfile && !project.has(&readme) {
        None
    } else if project.has(&readme) {
        Some(readme)
    } else if ((is_ending && !is_dotfile) || is_example) && !typed.contains(['/', '*']) {
        Some(format!("*{ending}"))
    } else {
        Some(project.locate(typed))
    }
}

/// The globs for words such as "Python test files". Any word that is unknown must name a folder.
fn described(phrase: &Phrase<'_>, are_new: bool, project: &Project<'_>) -> Option<Vec<String>> {
    let is_vague = |it: &Noun| {
        matches!(
            it,
            Noun::Files
                | Noun::Code
                | Noun::Everything
                | Noun::Project
                | Noun::Web
                | Noun::ShippedCode
        )
    };
    let noun = if phrase.names(Noun::Generated) {
        Some(Noun::Generated)
    } else {
        phrase.nouns().rfind(|it| !is_vague(it))
    };
    let file_type = phrase.terms.iter().find_map(|term| match term {
        Term::FileType(file_type) => Some(*file_type),
        _ => None,
    });
    let is_document = noun == Some(Noun::Docs) || file_type == Some(FileType::Markdown);
    if are_new && is_document {
        return Some(list("*.md"));
    }
    let name = phrase.typed.split(|c: char| !c.is_ascii_graphic()).next()?;
    if phrase.has(Marker::FolderWord) && !name.is_empty() && project.is_folder(name) {
        return Some(vec![project.locate(name)]);
    }
    let only_a_word = phrase.has(Marker::FolderWord) || (noun.is_none() && file_type.is_none());
    match phrase.unknown[..] {
        // "The Alembic migrations" are less than the folder `alembic`.
        [_] if noun.is_some() && phrase.qualifiers().is_empty() => {}
        [word]
            if project.has(&word.to_lowercase())
                || project.has(&format!("{}.md", word.to_uppercase())) =>
        {
            return Some(vec![spelt(&word.to_lowercase(), project)?]);
        }
        [word] if word.contains(['.', '/', '*']) => return Some(vec![spelt(word, project)?]),
        [word] if phrase.names(Noun::Files) && is_extension(&format!(".{word}")) => {
            return Some(vec![format!("*.{word}")]);
        }
        [word] if only_a_word && concepts(word).has(Concept::Folder) => {
            return Some(vec![format!("{word}/")]);
        }
        [_, ..] if only_a_word || !phrase.qualifiers().is_empty() => return None,
        _ => {}
    }
    match (noun, file_type) {
        (None | Some(Noun::Docs | Noun::Scripts), Some(file_type)) => {
            Some(list(extensions(file_type)))
        }
        (Some(Noun::Docs), None) if phrase.has(Marker::FolderWord) => Some(list("docs/")),
        (Some(noun), _) => named(noun, project),
        (None, None) => Some(list("*")),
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
