//! Which files a section is about, held against the files that the project has.

use std::cell::OnceCell;

use unicode_segmentation::UnicodeSegmentation;

use super::outline::{self, Topic};
use super::{Source, headings};
use crate::brief::{self, Slots};
use crate::claude::client::memory::PathFilter;
use crate::claude::facts::field::Type;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::glob;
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
/// What may follow a language's name in the title of guidance on it.
const GUIDANCE: &str =
    "code coding convention development file guideline guide rule specific standard style";
const MAX_FILES: usize = 50_000;
/// Files that are not what a project is written in.
const NOT_CODE: &str =
    "md txt json yaml yml toml lock xml csv png jpg jpeg gif svg webp ico pdf woff woff2 ttf meta";

pub struct Reach {
    pub paths: Vec<String>,
    /// Whether the section itself says that it is for these files, and the project has some.
    pub is_sure: bool,
}

pub struct Project<'a> {
    setup: &'a Setup,
    files: OnceCell<Vec<String>>,
}

impl<'a> Project<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        Self {
            setup,
            files: OnceCell::new(),
        }
    }

    /// `None` if the topic is not about some of the files and not the rest.
    pub fn reach(&self, topic: &Topic<'_>, source: &Source) -> Option<Reach> {
        let stated = stated(topic);
        let is_stated = stated.is_some();
        let globs = stated
            .or_else(|| implied(topic))
            .filter(|_| !headings::is_orienting(topic.title))?;
        let paths: Vec<String> = serde_json::from_value(Type::Globs.parse(&globs).ok()?).ok()?;
        let is_by_type = paths.iter().all(|path| is_file_type(path));
        if source.scope == Scope::User {
            // One project says nothing about a person's others.
            return is_stated.then_some(Reach {
                paths,
                is_sure: is_by_type,
            });
        }
        let is_source_root = |path: &String| SOURCE_ROOTS.contains(&path.trim_matches(['*', '/']));
        let patterns: Vec<_> = PathFilter(paths.clone()).patterns().collect();
        let is_covered = |file: &&String| patterns.iter().any(|pattern| pattern.covers(file));
        let is_code = |file: &&String| {
            file.rsplit_once('.')
                .is_some_and(|(_, it)| !NOT_CODE.split(' ').any(|not| not == it))
        };
        let code: Vec<_> = self.files().iter().filter(is_code).collect();
        let share =
            code.iter().copied().filter(is_covered).count() as f32 / code.len().max(1) as f32;
        let is_spelt_out = paths
            .iter()
            .all(|path| topic.text.contains(path.trim_start_matches("**/")));
        let is_most = if is_by_type && !is_spelt_out {
            share > MAIN_LANGUAGE
        } else {
            share > MOST_FILES && code.len() >= FEW_FILES
        };
        let is_broad = is_most || paths.iter().any(is_source_root);
        let has_files = self.files().iter().any(|file| is_covered(&file));
        let is_sure = is_stated && (has_files || is_spelt_out) && !is_about_using(topic, &paths);
        (!is_broad && (has_files || is_sure || (is_stated && !is_by_type)))
            .then_some(Reach { paths, is_sure })
    }

    fn files(&self) -> &[String] {
        let is_own = |file: &String| !file.contains("node_modules/");
        self.files.get_or_init(|| {
            git::project_files(&self.setup.places.root)
                .take(MAX_FILES)
                .filter(is_own)
                .collect()
        })
    }
}

/// The paths or the language that the title names, or the paths that the opening words or all statements are about.
fn stated(topic: &Topic<'_>) -> Option<Vec<String>> {
    let language = || {
        let title = subject(topic);
        let (first, rest) = title.split_once(' ').unwrap_or((&title, ""));
        let globs = is_about_guidance(rest).then(|| Slots::of(&format!("{first} files")).globs)?;
        (!globs.is_empty() && globs.iter().all(|glob| is_file_type(glob))).then_some(globs)
    };
    let opening = || {
        let statements: Vec<_> = outline::statements(topic.lead)
            .into_iter()
            .map(|span| &topic.lead[span])
            .collect();
        let (first, later) = statements.split_first()?;
        let sentence = first.unicode_sentences().next()?;
        let globs = written_paths(sentence).filter(|_| {
            !["After ", "Before "]
                .iter()
                .any(|it| sentence.starts_with(it))
        })?;
        let is_item = topic
            .lead
            .lines()
            .find(|line| !line.trim().is_empty())
            .and_then(brief::list_item)
            .is_some();
        let is_for_all = !is_item
            || later
                .iter()
                .all(|later| written_paths(later).as_ref() == Some(&globs));
        (is_for_all && brief::classify_memory(sentence).kind == Some(Kind::Rule)).then_some(globs)
    };
    written_paths(topic.title)
        .or_else(language)
        .or_else(opening)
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

/// A table of what a folder holds, commands that name it, and notes on Claude's own setup are needed
/// before any file there is read.
fn is_about_using(topic: &Topic<'_>, paths: &[String]) -> bool {
    let is_in_command = |folder: &str| {
        let mut blocks = topic.text.split("```").skip(1).step_by(2);
        blocks.any(|block| {
            ["sh", "bash", "console"]
                .iter()
                .any(|it| block.starts_with(it))
                && block.contains(folder)
        })
    };
    let mut folders = paths.iter().filter_map(|path| path.strip_suffix("**"));
    topic.lead.trim_start().starts_with('|')
        || folders.any(|folder| folder.starts_with(".claude/") || is_in_command(folder))
}

/// The title without what it has in brackets.
fn subject(topic: &Topic<'_>) -> String {
    outline::plain(topic.title)
        .split(['(', '（'])
        .next()
        .unwrap_or_default()
        .trim()
        .to_owned()
}

fn is_about_guidance(words: &str) -> bool {
    words::terms(words).iter().all(|term| {
        GUIDANCE
            .split(' ')
            .any(|word| word.starts_with(term.as_str()))
    })
}

/// The globs for the folders and patterns that a text spells out. What it says of one file is mostly for that file's users.
fn written_paths(text: &str) -> Option<Vec<String>> {
    if !text.contains(['/', '*']) {
        return None;
    }
    let Slots { paths, globs, .. } = Slots::of(text);
    // Prose has slashes too, as in "text/image", and code has stars, as in `vars.*`.
    let is_marked = |path: &String| {
        path.ends_with('/')
            || path.starts_with("*.")
            || (path.contains('*') && path.contains('/'))
            || (path.contains('/') && text.contains(&format!("`{path}`")))
            || SOURCE_ROOTS
                .iter()
                .any(|root| path.starts_with(&format!("{root}/")))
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
