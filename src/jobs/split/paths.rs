//! Which files a section is about, held against the files that the project has.

use std::cell::{OnceCell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_segmentation::UnicodeSegmentation;

use super::outline::Topic;
use super::title::Title;
use crate::brief::{self, Slots};
use crate::claude::client::memory::PathFilter;
use crate::claude::facts::field::Type;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::{glob, markdown};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::{Heading, Statement};
use crate::language::words;
use crate::survey::Survey;

/// Guidance for more than this share of a project's code is for most tasks anyway.
const MOST_FILES: f32 = 0.4;
/// A language with more than this share may be the one that the project is written in.
const MAIN_LANGUAGE: f32 = 0.2;
/// With fewer files than this, a folder's share says nothing.
const FEW_FILES: usize = 20;
/// Folders that hold a project's own code, so that nearly every task is in them.
const SOURCE_ROOTS: [&str; 5] = ["src", "lib", "app", "apps", "packages"];
/// The extensions of files that are not what a project is written in.
const NOT_CODE: &[&str] = &[
    "md", "txt", "json", "yaml", "yml", "toml", "lock", "xml", "csv", "png", "jpg", "jpeg", "gif",
    "svg", "webp", "ico", "pdf", "woff", "woff2", "ttf", "meta",
];
const SHELL_FENCES: [&str; 3] = ["sh", "bash", "console"];

pub struct Project<'a> {
    survey: Survey<'a>,
    code: OnceCell<Code>,
    /// What each glob that was asked about covers.
    covered: RefCell<FxHashMap<String, Covered>>,
}

/// The project's source files.
struct Code {
    count: usize,
    names: FxHashSet<String>,
}

#[derive(Clone, Copy, Default)]
struct Covered {
    files: usize,
    code: usize,
}

impl<'a> Project<'a> {
    pub fn new(setup: &'a Setup) -> Self {
        Self {
            survey: Survey::of(setup),
            code: OnceCell::new(),
            covered: RefCell::default(),
        }
    }

    /// The globs that a topic says it is for, if each matches real files and most code is left.
    pub fn stated(&self, topic: &Topic<'_>, above: &[&Title], scope: Scope) -> Option<Vec<String>> {
        // A map and commands are needed before any file is read, and a branch is no folder.
        let rules_out = |title: &Title| {
            title.is(Heading::Orienting)
                || title.is(Heading::Commands)
                || Statement::Branching.is_in(&title.text)
        };
        if above.iter().copied().chain([&topic.title]).any(rules_out) {
            return None;
        }
        let globs = written_paths(topic.heading)
            .or_else(|| language_in_title(&topic.title))
            .or_else(|| opening_paths(topic))?;
        let mut globs = parsed(&globs)?;
        if scope == Scope::User {
            // One project says nothing about a person's others.
            return globs.iter().all(|it| is_file_type(it)).then_some(globs);
        }
        for glob in &mut globs {
            if let Some(nested) = self.nested_folder(glob) {
                *glob = nested;
            }
        }
        // A language has several extensions, of which a project may use one.
        globs.retain(|glob| !is_file_type(glob) || self.covered(glob).files > 0);
        (self.are_a_real_part(&globs) && !is_about_using(topic, &globs)).then_some(globs)
    }

    /// Whether the text names two of the project's source files or more.
    pub fn names_real_files(&self, text: &str, scope: Scope) -> bool {
        if scope == Scope::User {
            return false;
        }
        let names = path_words(text).filter_map(|path| path.rsplit('/').next());
        let real = names.filter(|name| is_code(name) && self.code().names.contains(*name));
        real.collect::<FxHashSet<_>>().len() >= 2
    }

    /// A heading may name `storage/` for the one folder of that name, which is deeper down.
    fn nested_folder(&self, glob: &str) -> Option<String> {
        let folder = glob.strip_suffix("/**")?;
        if self.covered(glob).files > 0 {
            return None;
        }
        match self.survey.folders_named(folder)[..] {
            [only] if !glob::has_wildcard(only) => Some(format!("{only}/**")),
            _ => None,
        }
    }

    fn are_a_real_part(&self, globs: &[String]) -> bool {
        let mut code = 0;
        for glob in globs {
            let covered = self.covered(glob);
            if covered.files == 0 || SOURCE_ROOTS.contains(&glob.trim_matches(['*', '/'])) {
                return false;
            }
            code += covered.code;
        }
        let all = self.code().count;
        let share = code as f32 / all.max(1) as f32;
        if globs.iter().all(|glob| is_file_type(glob)) {
            !globs.is_empty() && share <= MAIN_LANGUAGE
        } else {
            share <= MOST_FILES || all < FEW_FILES
        }
    }

    fn covered(&self, glob: &str) -> Covered {
        let mut known = self.covered.borrow_mut();
        *known.entry(glob.to_owned()).or_insert_with(|| {
            let literal = glob.split(['*', '?', '[', '{', '\\']).next();
            let candidates = match literal.unwrap_or_default().rsplit_once('/') {
                Some((folder, _)) if !folder.is_empty() => self.survey.files_under(folder),
                _ => self.survey.files(),
            };
            let patterns: Vec<_> = PathFilter(vec![glob.to_owned()]).patterns().collect();
            let mut covered = Covered::default();
            for file in candidates {
                if patterns.iter().any(|pattern| pattern.covers(file)) {
                    covered.files += 1;
                    covered.code += usize::from(is_code(file));
                }
            }
            covered
        })
    }

    fn code(&self) -> &Code {
        self.code.get_or_init(|| {
            let files = self.survey.files().iter().filter(|file| is_code(file));
            let names = files.clone().filter_map(|file| file.rsplit('/').next());
            Code {
                names: names.map(str::to_owned).collect(),
                count: files.count(),
            }
        })
    }
}

/// The globs as a rule's `paths` takes them.
fn parsed(globs: &[String]) -> Option<Vec<String>> {
    serde_json::from_value(Type::Globs.parse(globs).ok()?).ok()
}

/// The stretches of a text that could be paths.
fn path_words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_-./".contains(c));
    words.map(|word| word.trim_end_matches('.'))
}

fn is_code(file: &str) -> bool {
    file.rsplit_once('.')
        .is_some_and(|(_, extension)| !NOT_CODE.contains(&extension))
}

/// The globs for a title such as "Python conventions".
fn language_in_title(title: &Title) -> Option<Vec<String>> {
    let subject = title.subject();
    let (first, rest) = subject.split_once(' ').unwrap_or((subject, ""));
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
    if Statement::Sequence.starts(sentence) || Statement::Branching.is_in(sentence) {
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
