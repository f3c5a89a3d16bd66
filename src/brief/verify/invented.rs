//! The second law: each command and path is in the text or in the project.

use indexmap::IndexSet;

use super::{Fault, holds, plain};
use crate::brief::outline::Clauses;
use crate::brief::{Brief, Project, Slots};
use crate::format::markdown;
use crate::language::lexicon::LEXICON;
use crate::language::reading::{Reading, Shape};
use crate::language::writing::uncapitalised;
use crate::program::effect;

pub fn faults(brief: &Brief, clauses: &Clauses, project: &dyn Project) -> Vec<Fault> {
    let typed = plain(&clauses.text);
    let lower_case = typed.to_lowercase();
    let written = brief.written_lines().join("\n");
    let mut literals = commands_and_paths(&written);
    // An example must be the text's own, or it could stand for anything.
    literals.extend(brief.arguments.iter().filter_map(|it| it.example.clone()));

    let is_typed = |literal: &str| {
        let filled = brief.with_examples(literal);
        holds(&typed, literal)
            || holds(&typed, &filled)
            || holds(&typed, &uncapitalised(literal))
            || (!literal.contains(' ') && holds(&lower_case, &literal.to_lowercase()))
            || around_placeholders(brief, literal).is_some_and(|it| holds(&typed, &it))
    };
    let mut faults = Vec::new();
    for literal in literals {
        if !is_typed(&literal) && !only_reads_git(&literal) && !is_in(project, &literal) {
            faults.push(Fault::InventedCode(literal));
        }
    }
    for pattern in &brief.paths {
        let folder = fixed_folder(pattern);
        if !holds(&typed, folder) && !is_convention(folder) && !is_in(project, folder) {
            faults.push(Fault::InventedCode(pattern.clone()));
        }
    }
    faults
}

/// Those in backticks, and those that stand bare.
fn commands_and_paths(written: &str) -> IndexSet<String> {
    let mut found = IndexSet::new();
    for span in markdown::code_spans(written) {
        let lines = written[span].lines().filter(|it| !it.starts_with("```"));
        found.extend(lines.map(plain).filter(|it| it.contains([' ', '/', '.'])));
    }
    let reading = Reading::of(written, LEXICON);
    for token in reading.tokens.iter().filter(|token| !token.in_code) {
        if matches!(token.shape, Shape::Path | Shape::Flag | Shape::Url) {
            found.insert(written[token.span.clone()].to_owned());
        }
    }
    let commands = Slots::read(&reading).commands.into_iter();
    found.extend(commands.filter(|it| it.contains(' ') && written.contains(it.as_str())));
    found
}

/// The command without the placeholders at its end: `git tag` for `git tag <version>`.
fn around_placeholders(brief: &Brief, literal: &str) -> Option<String> {
    let is_placeholder = |word: &&str| {
        let mut names = brief.arguments.iter().map(|it| format!("<{}>", it.name));
        *word == "$ARGUMENTS" || names.any(|name| name == *word)
    };
    let words: Vec<_> = literal.split(' ').collect();
    let last = words.iter().rposition(|word| !is_placeholder(word));
    let kept = last.map_or(0, |last| last + 1);
    (kept < words.len()).then(|| words[..kept].join(" "))
}

/// Looking at a diff or a log claims nothing about the project.
fn only_reads_git(literal: &str) -> bool {
    literal.starts_with("git ") && effect::is_harmless(literal)
}

fn is_in(project: &dyn Project, literal: &str) -> bool {
    let path = literal.trim_start_matches("./").trim_end_matches('/');
    let is_at = |file: &String| {
        let rest = file.strip_prefix(path);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    project.files().iter().any(is_at) || project.has_command(literal)
}

/// The folders of a glob up to its first wildcard.
fn fixed_folder(pattern: &str) -> &str {
    let end = pattern.find(['*', '?', '[', '{', '\\']);
    match end.map(|end| pattern[..end].rsplit_once('/')) {
        Some(Some((folder, _))) => folder,
        Some(None) => "",
        None => pattern,
    }
}

/// A folder that has its place in every project.
fn is_convention(folder: &str) -> bool {
    folder.is_empty() || folder == ".github/workflows"
}
