//! The patterns for the names of a type of file.

use indexmap::IndexSet;

use crate::claude::facts::limits::BRACE_EXPANSIONS;
use crate::format::glob::{Case, PathPattern, expand_braces};
use crate::language::lexicon::{Concept, LEXICON};
use crate::language::phrases::request::FileType;
use crate::language::phrases::{FileWord, Phrases};

/// A shorter word ends too many names by chance.
const SHORTEST_ENDING: usize = 4;

/// How the name of a test file starts and ends, without its extension.
const TEST_NAMES: &[(&str, &str)] = &[
    ("", "_test"),
    ("", ".test"),
    ("", ".spec"),
    ("", "_spec"),
    ("", ".cy"),
    ("", "Test"),
    ("", "Tests"),
    ("test_", ""),
];
const TEST_FOLDERS: &[&str] = &["tests", "test", "__tests__", "spec"];
/// For a project that has no tests yet.
const USUAL_TESTS: &[(&str, &str)] = &[
    ("go", "*_test.go"),
    ("py", "test_*.py"),
    ("rb", "*_spec.rb"),
    ("java", "*Test.java"),
    ("ts", "*.{test,spec}.{ts,tsx}"),
    ("js", "*.{test,spec}.{js,jsx}"),
];
const ANY_TESTS: &[&str] = &["*.test.*", "*.spec.*", "*_test.*", "test_*", "tests/**"];

/// The usual names of a type's files, and those that count only if the project has some.
#[rustfmt::skip]
fn patterns(file_type: FileType) -> (&'static [&'static str], &'static [&'static str]) {
    use FileType::*;
    match file_type {
        Python => (&["*.py"], &["*.pyi"]),
        Typescript => (&["*.ts", "*.tsx"], &["*.mts", "*.cts"]),
        Javascript => (&["*.js", "*.jsx"], &["*.mjs", "*.cjs"]),
        React => (&["*.tsx", "*.jsx"], &[]),
        Angular => (&["*.component.*"], &[]),
        Rust => (&["*.rs"], &[]),
        Go => (&["*.go"], &[]),
        Ruby => (&["*.rb"], &["*.rake"]),
        Kotlin => (&["*.kt"], &[]),
        Swift => (&["*.swift"], &[]),
        Dart => (&["*.dart"], &[]),
        Elixir => (&["*.ex", "*.exs"], &[]),
        Clojure => (&["*.clj"], &["*.cljs", "*.cljc"]),
        Haskell => (&["*.hs"], &[]),
        Csharp => (&["*.cs"], &[]),
        C => (&["*.c", "*.h"], &[]),
        Cpp => (&["*.cpp", "*.hpp"], &["*.cc", "*.cxx", "*.h", "*.hh"]),
        Header => (&["*.h"], &["*.hpp", "*.hh"]),
        Cuda => (&["*.cu"], &["*.cuh"]),
        Fortran => (&["*.f90"], &["*.F90", "*.f", "*.F", "*.f95"]),
        Cobol => (&["*.cbl", "*.cob"], &["*.cpy"]),
        Matlab => (&["*.m"], &[]),
        R => (&["*.R"], &["*.r"]),
        Perl => (&["*.pl", "*.pm"], &[]),
        Solidity => (&["*.sol"], &[]),
        Verilog => (&["*.v", "*.sv"], &["*.svh", "*.vh"]),
        Vhdl => (&["*.vhd"], &["*.vhdl"]),
        Shader => (&["*.{glsl,hlsl,wgsl,shader}"], &["*.vert", "*.frag", "*.gdshader", "*.metal"]),
        Godot => (&["*.gd"], &[]),
        Shell => (&["*.sh"], &["*.bash", "*.zsh"]),
        Powershell => (&["*.ps1"], &["*.psm1"]),
        Batch => (&["*.bat", "*.cmd"], &[]),
        Sql => (&["*.sql"], &[]),
        Markdown => (&["*.md"], &["*.mdx", "*.markdown"]),
        Latex => (&["*.tex"], &[]),
        Notebook => (&["*.ipynb"], &[]),
        Stylesheet => (&["*.css", "*.scss"], &["*.less", "*.sass", "*.styl"]),
        Yaml => (&["*.{yaml,yml}"], &[]),
        Terraform => (&["*.tf"], &["*.tfvars"]),
        Protobuf => (&["*.proto"], &[]),
        Gherkin => (&["*.feature"], &[]),
        Jinja => (&["*.j2", "*.jinja"], &["*.jinja2"]),
        Blade => (&["*.blade.php"], &[]),
        Xliff => (&["*.xlf", "*.xliff"], &[]),
        Dockerfile => (&["Dockerfile*"], &["*.Dockerfile", "*.dockerfile"]),
        Makefile => (&["Makefile"], &["*.mk"]),
        Cmake => (&["CMakeLists.txt", "*.cmake"], &[]),
        Jenkinsfile => (&["Jenkinsfile*"], &[]),
        Bazel => (&["BUILD", "BUILD.bazel", "*.bzl"], &[]),
        Readme => (&["README*"], &[]),
        Story => (&["*.stories.*"], &[]),
        Workflow => (&[".github/workflows/**"], &[]),
    }
}

/// The patterns for a type: those that match in the project, or else the usual ones.
pub fn names(file_type: FileType, files: &[String]) -> Vec<String> {
    let (usual, rare) = patterns(file_type);
    let owned = |pattern: &&str| (*pattern).to_owned();
    let mut names: Vec<_> = usual.iter().chain(rare).map(owned).collect();
    names.retain(|name| matches_any(std::slice::from_ref(name), files));
    if names.is_empty() {
        return usual.iter().map(owned).collect();
    }
    names
}

/// The pattern for a word that is an extension: "tex files", "svgs".
pub fn of_extension(word: &str, is_called_files: bool, files: &[String]) -> Option<String> {
    let word = word.to_lowercase();
    let is_plain = LEXICON.word(&word).has(Concept::Plain);
    let is_folder = LEXICON.word(&word).has(Concept::Folder);
    [word.as_str(), word.trim_end_matches('s')]
        .into_iter()
        .find_map(|name| {
            let ending = format!(".{name}");
            let is_known = LEXICON.word(&ending).has(Concept::Extension);
            let is_used = files.iter().any(|file| file.ends_with(&ending));
            let is_also_a_word = is_plain || is_folder || FileWord::NoExtension.matches(name);
            let is_meant = if is_also_a_word || name.len() == 1 {
                is_called_files && is_used
            } else {
                (is_used && (is_known || is_called_files)) || (is_known && name != "doc")
            };
            is_meant.then(|| format!("*{ending}"))
        })
}

/// The pattern for the project's files whose names end in the word: `*Controller.java`.
pub fn ending_in(word: &str, files: &[String]) -> Option<String> {
    let wanted = word.trim_end_matches('s').to_ascii_lowercase();
    if wanted.len() < SHORTEST_ENDING {
        return None;
    }
    files.iter().find_map(|file| {
        let name = file.rsplit('/').next()?;
        let (stem, _) = name.rsplit_once('.')?;
        let stem = stem.trim_end_matches('s').to_ascii_lowercase();
        let start = stem.strip_suffix(&wanted)?.len();
        let is_new_word = name[start..].starts_with(char::is_uppercase)
            || name[..start].ends_with(['_', '-', '.']);
        match start {
            0 => Some(name.to_owned()),
            _ if is_new_word => Some(format!("*{}", &name[start..])),
            _ => None,
        }
    })
}

/// The patterns for the project's tests, of these types if any are given.
pub fn tests(types: &[String], files: &[String]) -> Vec<String> {
    let is_wanted = |extension: &str| {
        let is_code = LEXICON
            .word(&format!(".{extension}"))
            .has(Concept::Extension);
        let is_named = |name: &String| name.strip_prefix("*.") == Some(extension);
        (types.is_empty() && is_code) || types.iter().any(is_named)
    };
    let mut found = IndexSet::new();
    let mut folders = IndexSet::new();
    for file in files {
        let (folder, name) = file.rsplit_once('/').unwrap_or(("", file));
        let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
        let fits = |(start, end): &&(&str, &str)| stem.starts_with(start) && stem.ends_with(end);
        if let Some((start, end)) = TEST_NAMES.iter().find(fits) {
            if is_wanted(extension) {
                found.insert(format!("{start}*{end}.{extension}"));
            }
        } else if is_wanted(extension) {
            folders.extend(folder.split('/').find(|part| TEST_FOLDERS.contains(part)));
        }
    }
    // Go knows a test by its name alone, so anything else in such a folder is a helper.
    if !found.contains("*_test.go") {
        for folder in folders {
            found.extend(types.iter().map(|name| format!("{folder}/**/{name}")));
            if types.is_empty() {
                found.insert(format!("{folder}/**"));
            }
        }
    }
    if found.is_empty() {
        for (extension, name) in USUAL_TESTS {
            let is_used = files
                .iter()
                .any(|it| it.ends_with(&format!(".{extension}")));
            if is_wanted(extension) && (is_used || !types.is_empty()) {
                found.insert((*name).to_owned());
            }
        }
    }
    if found.is_empty() {
        found.extend(ANY_TESTS.iter().map(|name| (*name).to_owned()));
    }
    found.into_iter().collect()
}

pub fn matches_any(patterns: &[String], files: &[String]) -> bool {
    let expanded = patterns
        .iter()
        .flat_map(|it| expand_braces(it, BRACE_EXPANSIONS))
        .flatten();
    expanded.into_iter().any(|pattern| {
        // Most are a bare extension, which needs no matcher built.
        if let Some(ending) = pattern
            .strip_prefix('*')
            .filter(|it| !it.contains(['*', '/']))
        {
            return files.iter().any(|file| file.ends_with(ending));
        }
        let matcher = PathPattern::new(&pattern, Case::Sensitive);
        matcher.is_ok_and(|matcher| files.iter().any(|file| matcher.covers(file)))
    })
}
