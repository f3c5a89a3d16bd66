//! Which files a section is about, held against the files that the project has.

use std::cell::OnceCell;

use unicode_segmentation::UnicodeSegmentation;

use super::outline::{self, Topic};
use super::propose::Placing;
use super::{Destination, headings};
use crate::brief::{self, Slots};
use crate::claude::client::memory::PathFilter;
use crate::claude::facts::field::Type;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::{glob, markdown};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::{Heading, Statement};
use crate::language::words;
use crate::system::git;

/// Guidance for more than this share of a project's code is for most tasks anyway.
const MOST_FILES: f32 = 0.4;
/// A language with more than this share may be the one that the project is written in.
const MAIN_LANGUAGE: f32 = 0.2;
/// With fewer files than this, a folder's share says nothing.
const FEW_FILES: usize = 20;
/// Folders that hold a project's own code, so that nearly every task is in them.
const SOURCE_ROOTS: [&str; 5] = ["src", "lib", "app", "apps", "packages"];
const MAX_FILES: usize = 50_000;
/// The extensions of files that are not what a project is written in.
const NOT_CODE: &[&str] = &[
    "md", "txt", "json", "yaml", "yml", "toml", "lock", "xml", "csv", "png", "jpg", "jpeg", "gif",
    "svg", "webp", "ico", "pdf", "woff", "woff2", "ttf", "meta",
];
const SHELL_FENCES: [&str; 3] = ["sh", "bash", "console"];

pub struct Project<'a> {
    setup: &'a Setup,
    files: OnceCell<Vec<String>>,
}

/// How much of a project some globs cover.
#[derive(Default)]
struct Coverage {
    has_files: bool,
    code_covered: usize,
    code: usize,
}

impl<'a> Project<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        Self {
            setup,
            files: OnceCell::new(),
        }
    }

    /// The topic as a rule, if it is about some of the files and not the rest. That is sure if
    /// the topic itself says so, and the project has such files.
    pub fn as_rule(&self, topic: &Topic<'_>, scope: Scope) -> Option<Placing> {
        if headings::is_orienting(topic.title) {
            return None;
        }
        let stated = stated(topic);
        let is_stated = stated.is_some();
        let globs = stated.or_else(|| implied(topic))?;
        let paths: Vec<String> = serde_json::from_value(Type::Globs.parse(&globs).ok()?).ok()?;
        let is_by_type = paths.iter().all(|path| is_file_type(path));
        let rule = |paths, is_sure| Placing {
            destination: Destination::Rule { paths },
            is_sure,
        };
        if scope == Scope::User {
            // One project says nothing about a person's others.
            return is_stated.then(|| rule(paths, is_by_type));
        }

        let coverage = self.coverage(&paths);
        let share = coverage.code_covered as f32 / coverage.code.max(1) as f32;
        let is_spelt_out = paths
            .iter()
            .all(|path| topic.text.contains(path.trim_start_matches("**/")));
        let is_most = if is_by_type && !is_spelt_out {
            share > MAIN_LANGUAGE
        } else {
            share > MOST_FILES && coverage.code >= FEW_FILES
        };
        let is_source_root = |path: &String| SOURCE_ROOTS.contains(&path.trim_matches(['*', '/']));
        if is_most || paths.iter().any(is_source_root) {
            return None;
        }
        let is_sure =
            is_stated && (coverage.has_files || is_spelt_out) && !is_about_using(topic, &paths);
        let is_possible = coverage.has_files || is_sure || (is_stated && !is_by_type);
        is_possible.then(|| rule(paths, is_sure))
    }

    fn coverage(&self, paths: &[String]) -> Coverage {
        let patterns: Vec<_> = PathFilter(paths.to_vec()).patterns().collect();
        let mut coverage = Coverage::default();
        for file in self.files() {
            let is_covered = patterns.iter().any(|pattern| pattern.covers(file));
            coverage.has_files |= is_covered;
            if is_code(file) {
                coverage.code += 1;
                coverage.code_covered += usize::from(is_covered);
            }
        }
        coverage
    }

    fn files(&self) -> &[String] {
        self.files.get_or_init(|| {
            git::project_files(&self.setup.places.root)
                .take(MAX_FILES)
                .filter(|file| !file.contains("node_modules/"))
                .collect()
        })
    }
}

fn is_code(file: &str) -> bool {
    file.rsplit_once('.')
        .is_some_and(|(_, extension)| !NOT_CODE.contains(&extension))
}

fn stated(topic: &Topic<'_>) -> Option<Vec<String>> {
    written_paths(topic.title)
        .or_else(|| language_in_title(topic))
        .or_else(|| opening_paths(topic))
}

/// The globs for a title such as "Python conventions".
fn language_in_title(topic: &Topic<'_>) -> Option<Vec<String>> {
    let title = subject(topic);
    let (first, rest) = title.split_once(' ').unwrap_or((&title, ""));
    if !is_about_guidance(rest) {
        return None;
    }
    let globs = brief::globs_of_type(first);
    (!globs.is_empty() && globs.iter().all(|glob| is_file_type(glob))).then_some(globs)
}

/// The paths that the opening sentence is about. In a list, every item must be about them.
fn opening_paths(topic: &Topic<'_>) -> Option<Vec<String>> {
    let spans = markdown::statements(topic.lead).into_iter();
    let mut statements = spans.map(|span| &topic.lead[span]);
    let sentence = statements.next()?.unicode_sentences().next()?;
    if Statement::Sequence.starts(sentence) {
        return None;
    }
    let globs = written_paths(sentence)?;
    let first_line = topic.lead.lines().find(|line| !line.trim().is_empty())?;
    let is_list = brief::list_item(first_line).is_some();
    if is_list && statements.any(|item| written_paths(item).as_ref() != Some(&globs)) {
        return None;
    }
    (brief::classify_memory(sentence).kind == Some(Kind::Rule)).then_some(globs)
}

/// The folder that a short title may be the name of, such as "Frontend" or "Migration rules".
fn implied(topic: &Topic<'_>) -> Option<Vec<String>> {
    let title = subject(topic).to_lowercase();
    let (first, rest) = title.split_once(' ').unwrap_or((&title, ""));
    let is_name = first.chars().all(char::is_alphanumeric)
        && !is_about_guidance(first)
        && !headings::is_everyday(first);
    // Deep in a project there is a folder for almost any word.
    let depth = if rest.is_empty() { "" } else { "**" };
    (is_name && is_about_guidance(rest)).then(|| vec![format!("{depth}/{first}/**")])
}

/// A table of what a folder holds, commands that name it, and notes on Claude's own setup are
/// needed before any file there is read.
fn is_about_using(topic: &Topic<'_>, paths: &[String]) -> bool {
    let blocks = topic.text.split("```").skip(1).step_by(2);
    let commands: Vec<_> = blocks
        .filter(|block| SHELL_FENCES.iter().any(|name| block.starts_with(name)))
        .collect();
    let is_in_command = |folder: &str| commands.iter().any(|block| block.contains(folder));
    let mut folders = paths.iter().filter_map(|path| path.strip_suffix("**"));
    topic.lead.trim_start().starts_with('|')
        || folders.any(|folder| folder.starts_with(".claude/") || is_in_command(folder))
}

/// The title without what it has in brackets.
fn subject(topic: &Topic<'_>) -> String {
    let title = outline::plain(topic.title);
    let end = title.find(['(', '（']).unwrap_or(title.len());
    title[..end].trim().to_owned()
}

/// Whether every word that counts is one such as "conventions".
fn is_about_guidance(text: &str) -> bool {
    words::words(text)
        .all(|word| Heading::Guidance.is(word.text) || words::term(word.text).is_none())
}

/// The globs for the folders and patterns that a text spells out.
/// What it says of one file is mostly for that file's users.
fn written_paths(text: &str) -> Option<Vec<String>> {
    if !text.contains(['/', '*']) {
        return None;
    }
    let Slots { paths, globs, .. } = Slots::of(text);
    // Prose has slashes too, as in "text/image", and code has stars, as in `vars.*`.
    let is_marked = |path: &String| {
        let top = path.split_once('/').map(|(top, _)| top);
        path.ends_with('/')
            || path.starts_with("*.")
            || (top.is_some() && (path.contains('*') || text.contains(&format!("`{path}`"))))
            || top.is_some_and(|top| SOURCE_ROOTS.contains(&top))
    };
    let are_areas = globs
        .iter()
        .all(|glob| glob.trim_start_matches("**/").contains('*'));
    (!paths.is_empty() && !globs.is_empty() && are_areas && paths.iter().all(is_marked))
        .then_some(globs)
}

fn is_file_type(glob: &str) -> bool {
    glob.strip_prefix("**/*.")
        .is_some_and(|extension| !glob::has_wildcard(extension))
}
