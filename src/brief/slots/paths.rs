//! Finding paths, and the globs for files that a text names in words.

use std::ops::Range;

use crate::language::fold::folded;
use crate::language::lexicon::{Concept, Concepts, LEXICON, Lexicon};
use crate::language::reading::{Reading, Shape};

const MOST_HYPHENS: usize = 8;

/// Words that name a type of file when "files" or the like comes next.
#[rustfmt::skip]
const FILE_TYPES: &[(&[&str], &[&str])] = &[
    (&["test", "spec", "测试", "テスト", "테스트"], &["**/*.test.*", "**/*.spec.*", "**/*_test.*", "**/test_*", "**/tests/**"]),
    (&["lock"], &["**/*.lock", "**/package-lock.json", "**/pnpm-lock.yaml"]),
    (&["migration", "迁移", "マイグレーション", "마이그레이션"], &["**/migrations/**"]),
    (&["env", "dotenv"], &["**/.env", "**/.env.*"]),
    (&["python"], &["**/*.py"]),
    (&["typescript"], &["**/*.ts", "**/*.tsx"]),
    (&["javascript"], &["**/*.js", "**/*.jsx"]),
    (&["rust"], &["**/*.rs"]),
    (&["golang"], &["**/*.go"]),
    (&["ruby"], &["**/*.rb"]),
    (&["kotlin"], &["**/*.kt"]),
    (&["elixir"], &["**/*.ex", "**/*.exs"]),
    (&["c#", "csharp"], &["**/*.cs"]),
    (&["c++"], &["**/*.cpp", "**/*.hpp", "**/*.cc", "**/*.h"]),
    (&["markdown"], &["**/*.md"]),
    (&["yaml", "yml"], &["**/*.yaml", "**/*.yml"]),
    (&["shell", "bash"], &["**/*.sh"]),
    (&["terraform"], &["**/*.tf"]),
    (&["protobuf"], &["**/*.proto"]),
    (&["react"], &["**/*.tsx", "**/*.jsx"]),
];

/// Words that name a class of files by themselves, and the entry above that they stand for or their own glob.
const FILE_CLASSES: &[(&str, &str)] = &[
    ("lockfile", "lock"),
    ("lockfiles", "lock"),
    ("migrations", "migration"),
    ("dockerfiles", "**/Dockerfile*"),
    ("makefiles", "**/Makefile"),
    ("notebooks", "**/*.ipynb"),
    ("stylesheets", "**/*.{css,scss}"),
];

/// Extensions that are more often just words or letters.
const AMBIGUOUS: &[&str] = &[
    "config", "local", "example", "sample", "template", "work", "service", "so", "map", "s", "m",
    "key", "feature", "asset", "golden", "lock", "log",
];

/// The path that the token is or starts, as typed.
pub fn at<'a>(reading: &Reading<'a>, index: usize) -> Option<(&'a str, Range<usize>)> {
    let token = &reading.tokens[index];
    if !matches!(token.shape, Shape::Path | Shape::Word | Shape::Identifier) {
        return None;
    }
    let joined = (index + 1..reading.tokens.len())
        .take(MOST_HYPHENS)
        .take_while(|&next| reading.gap_before(next) == "-")
        .count();
    let tokens = index..index + 1 + joined;
    let (typed, own) = (reading.typed(&tokens), reading.at(index));
    let is_word = own.has(Concept::Plain) || own.meets(Concepts::GRAMMAR);
    let before = index
        .checked_sub(1)
        .map_or(Concepts::NONE, |before| reading.at(before));
    let after = reading.at(tokens.end);
    let is_object = follows_verb(reading, index);
    let ends_phrase = reading
        .tokens
        .get(tokens.end)
        .is_none_or(|next| next.is_break() || next.shape == Shape::Sign)
        || after.meets(Concepts::GRAMMAR)
        || after.has(Concept::Plain);
    let is_path = match token.shape {
        Shape::Path => !is_slash_command(typed) || is_object,
        _ if is_word && joined == 0 => false,
        _ if after.has(Concept::FolderWord) => {
            own.has(Concept::Folder) || is_folder_name(reading, tokens.end)
        }
        _ if before.has(Concept::FolderWord)
            && !reading.word(index - 1).ends_with('s')
            && reading.tokens[index - 1].shape == Shape::Word =>
        {
            ends_phrase
        }
        _ if own.has(Concept::FileName) => {
            is_object || typed.contains(|c: char| c.is_uppercase() || c == '_')
        }
        Shape::Identifier => {
            is_object
                && !own.has(Concept::Technology)
                && (token.in_code || typed.contains('.'))
                && !typed.contains(['=', '@', ':', '#'])
        }
        _ => {
            is_object
                && ends_phrase
                && (token.in_code
                    || (own.has(Concept::Folder)
                        && !before.has(Concept::Not)
                        && !matches!(reading.word(index - 1), "frozen" | "locked" | "protected")
                        && !own.has_any(&[Concept::Secret, Concept::Danger, Concept::Check])))
        }
    };
    is_path.then(|| (typed.strip_prefix('@').unwrap_or(typed), tokens))
}

/// Whether the word before "folder" is its name, rather than something like "current" or "parent".
fn is_folder_name(reading: &Reading<'_>, folder_word: usize) -> bool {
    let describes = [
        "current",
        "parent",
        "working",
        "root",
        "home",
        "same",
        "other",
        "new",
        "right",
        "wrong",
        "separate",
        "key",
        "main",
        "important",
    ];
    !describes.contains(&reading.word(folder_word - 1))
}

/// Whether a verb of editing or reading stands before the token, with only common words between.
fn follows_verb(reading: &Reading<'_>, index: usize) -> bool {
    let is_filler = |at: &usize| {
        reading
            .at(*at)
            .has_any(&[Concept::Plain, Concept::FileWord])
            && !reading.at(*at).meets(Concepts::GRAMMAR)
    };
    let verb = (index.saturating_sub(5)..index)
        .rev()
        .find(|at| !is_filler(at));
    verb.is_some_and(|verb| reading.at(verb).has_any(&[Concept::Edit, Concept::Read]))
}

fn is_slash_command(path: &str) -> bool {
    let system = [
        "etc", "usr", "var", "tmp", "opt", "home", "mnt", "srv", "data", "dist", "src", "vendor",
        "build", "docs",
    ];
    path.strip_prefix('/')
        .is_some_and(|name| !name.contains(['/', '.', '*']) && !system.contains(&name))
}

/// Globs for the paths, and for the types of file that the tokens name in words.
pub fn globs(reading: &Reading<'_>, tokens: Range<usize>, paths: &[String]) -> Vec<String> {
    let types: Vec<_> = tokens
        .flat_map(|index| named_type(reading, index))
        .collect();
    let mut globs: Vec<_> = paths.iter().map(|path| glob(reading, path)).collect();
    if globs.is_empty() {
        return types;
    }
    // "Python files in src/" are not all Python files, nor all of src/.
    if !types.is_empty()
        && types
            .iter()
            .all(|glob| glob.starts_with("**/*.") && glob.matches('.').count() == 1)
    {
        let narrowed = |glob: String| match glob.strip_suffix("**") {
            Some(folder) => types
                .iter()
                .map(|of_type| format!("{folder}{of_type}"))
                .collect(),
            None => vec![glob],
        };
        globs = globs.into_iter().flat_map(narrowed).collect();
    }
    globs
}

/// The pattern for a bare extension, such as `*.po` for `.po`. Any other path stays as it is.
pub fn widened(reading: &Reading<'_>, path: &str) -> String {
    let is_type = reading.lexicon.word(path).has(Concept::Extension)
        && ![".env", ".config", ".local"].contains(&path);
    if is_type {
        format!("*{path}")
    } else {
        path.to_owned()
    }
}

fn glob(reading: &Reading<'_>, path: &str) -> String {
    let path = widened(reading, path)
        .trim_start_matches("./")
        .replace('\\', "/");
    let name = path.rsplit('/').next().unwrap_or_default();
    let known = reading.lexicon.word(name);
    if name == path && name.contains('*') {
        format!("**/{name}")
    } else if name.contains('*')
        || name.contains('.')
        || (known.has(Concept::FileName) && !name.contains('_'))
    {
        path
    } else if name == path {
        format!("**/{name}/**")
    } else {
        format!("{}/**", path.trim_end_matches('/'))
    }
}

/// The globs for the type of file that a word names, such as "Python", "test" or "css".
pub fn globs_of_type(word: &str) -> Vec<String> {
    let word = folded(word);
    if LEXICON.word(&word).has(Concept::Plain) {
        return Vec::new();
    }
    of_type(LEXICON, &word).unwrap_or_default()
}

fn of_type(lexicon: Lexicon<'_>, name: &str) -> Option<Vec<String>> {
    if let Some((_, globs)) = FILE_TYPES.iter().find(|(names, _)| names.contains(&name)) {
        return Some(globs.iter().map(|glob| (*glob).to_owned()).collect());
    }
    let is_extension =
        lexicon.word(&format!(".{name}")).has(Concept::Extension) && !AMBIGUOUS.contains(&name);
    is_extension.then(|| vec![format!("**/*.{name}")])
}

fn named_type(reading: &Reading<'_>, index: usize) -> Vec<String> {
    let of_type = |word: &str| {
        FILE_TYPES
            .iter()
            .find(|(names, _)| names.contains(&word))
            .map(|(_, globs)| *globs)
    };
    let owned = |globs: &[&str]| globs.iter().map(|glob| (*glob).to_owned()).collect();
    let word = reading.word(index);
    if let Some((_, class)) = FILE_CLASSES.iter().find(|(name, _)| *name == word) {
        return owned(of_type(class).unwrap_or(&[class]));
    }
    let is_files = reading.at(index).has(Concept::FileWord)
        || matches!(word, "scripts" | "components" | "code" | "脚" | "组");
    if !is_files
        || index == 0
        || (reading.at(index - 1).has(Concept::FileWord)
            && reading.tokens[index].shape == Shape::Sign)
    {
        return Vec::new();
    }
    // The type comes first in most languages, and last in Malay, Spanish and French.
    let signs = (2..=8).filter_map(|length| {
        Some(
            (index.checked_sub(length)?..index)
                .map(|at| reading.word(at))
                .collect::<String>(),
        )
    });
    let after = (index + 1 < reading.tokens.len()
        && !matches!(word, "files" | "code" | "scripts" | "components"))
    .then_some(index + 1);
    let words = [Some(index - 1), after]
        .into_iter()
        .flatten()
        .filter(|&at| !reading.at(at).has(Concept::Plain));
    let globs = |name: String| {
        let is_extension = reading
            .lexicon
            .word(&format!(".{name}"))
            .has(Concept::Extension)
            && !AMBIGUOUS.contains(&name.as_str());
        of_type(&name)
            .map(owned)
            .or_else(|| is_extension.then(|| vec![format!("**/*.{name}")]))
    };
    words
        .map(|at| reading.word(at).to_owned())
        .chain(signs)
        .find_map(globs)
        .unwrap_or_default()
}
