//! The globs for a text's paths, and for the files that it names in words.

use std::ops::Range;

use crate::language::fold::folded;
use crate::language::lexicon::{Concept, LEXICON, Lexicon};
use crate::language::phrases::{FileWord, Phrases};
use crate::language::reading::{Reading, Shape};

const TESTS: &[&str] = &[
    "**/*.test.*",
    "**/*.spec.*",
    "**/*_test.*",
    "**/test_*",
    "**/tests/**",
];
const LOCKS: &[&str] = &["**/*.lock", "**/package-lock.json", "**/pnpm-lock.yaml"];
const MIGRATIONS: &[&str] = &["**/migrations/**"];

/// Words that name a kind of file when "files" or the like comes next.
const KINDS: &[(FileWord, &[&str])] = &[
    (FileWord::Test, TESTS),
    (FileWord::Lock, LOCKS),
    (FileWord::Migration, MIGRATIONS),
];

/// Words that name a kind of file by themselves.
const CLASSES: &[(FileWord, &[&str])] = &[
    (FileWord::Lockfiles, LOCKS),
    (FileWord::Migrations, MIGRATIONS),
    (FileWord::Dockerfiles, &["**/Dockerfile*"]),
    (FileWord::Makefiles, &["**/Makefile"]),
    (FileWord::Notebooks, &["**/*.ipynb"]),
    (FileWord::Stylesheets, &["**/*.{css,scss}"]),
];

/// The files of each technology whose name is not simply their extension.
const TECHNOLOGIES: &[(&[&str], &[&str])] = &[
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

/// How many Chinese, Japanese or Korean letters the word for a type of file may have.
const SIGNS_IN_A_TYPE: std::ops::RangeInclusive<usize> = 2..=8;

/// Globs for the paths, and for the types of file that the tokens name in words.
pub fn of(reading: &Reading<'_>, tokens: Range<usize>, paths: &[String]) -> Vec<String> {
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
    listed(CLASSES, &word)
        .or_else(|| of_type(LEXICON, &word))
        .unwrap_or_default()
}

fn of_type(lexicon: Lexicon<'_>, name: &str) -> Option<Vec<String>> {
    if let Some(globs) = listed(KINDS, name) {
        return Some(globs);
    }
    if let Some((_, globs)) = TECHNOLOGIES.iter().find(|(names, _)| names.contains(&name)) {
        return Some(owned(globs));
    }
    let is_extension = lexicon.word(&format!(".{name}")).has(Concept::Extension)
        && !FileWord::NoExtension.matches(name);
    is_extension.then(|| vec![format!("**/*.{name}")])
}

fn listed(table: &[(FileWord, &[&str])], word: &str) -> Option<Vec<String>> {
    // Most words are in no list, and one search shows that.
    FileWord::find_any(word).next()?;
    let (_, globs) = table.iter().find(|(list, _)| list.matches(word))?;
    Some(owned(globs))
}

fn owned(globs: &[&str]) -> Vec<String> {
    globs.iter().copied().map(str::to_owned).collect()
}

/// The globs for the files that the token names, alone or with the word beside it.
fn named_type(reading: &Reading<'_>, index: usize) -> Vec<String> {
    let word = reading.word(index);
    if reading.tokens[index].shape == Shape::Word
        && let Some(globs) = listed(CLASSES, word)
    {
        return globs;
    }
    let is_files = reading.at(index).has(Concept::FileWord) || FileWord::LikeFiles.matches(word);
    if !is_files || index == 0 {
        return Vec::new();
    }
    let is_inside_word =
        reading.tokens[index].shape == Shape::Sign && reading.at(index - 1).has(Concept::FileWord);
    if is_inside_word {
        return Vec::new();
    }
    // The type comes first in most languages, and last in Malay, Spanish and French.
    let mut neighbours = vec![index - 1];
    if index + 1 < reading.tokens.len() && !FileWord::AfterType.matches(word) {
        neighbours.push(index + 1);
    }
    neighbours.retain(|&at| !reading.at(at).has(Concept::Plain));
    let words = neighbours.into_iter().map(|at| reading.word(at).to_owned());
    let signs = SIGNS_IN_A_TYPE
        .filter_map(|length| index.checked_sub(length))
        .map(|start| (start..index).map(|at| reading.word(at)).collect());
    words
        .chain(signs)
        .find_map(|name| of_type(reading.lexicon, &name))
        .unwrap_or_default()
}
