//! Reading the words for some files into folders and patterns for names.

use indexmap::IndexSet;

use super::{folders, types};
use crate::format::{Span, glob};
use crate::language::lexicon::{Concept, LEXICON};
use crate::language::phrases::request::{Area, FileType};
use crate::language::phrases::{FileWord, Phrases};
use crate::language::reading::{Reading, Shape};
use crate::language::words::{self, is_unspaced};

/// How sure it is that the words are about files at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trust {
    Named,
    /// They say what Claude gets wrong, so the name of a language counts too.
    Complaint,
    /// Only a path, or a word with "files" or the like after it, counts.
    Mentioned,
}

#[derive(Debug, Default)]
pub struct Phrase {
    /// Files, and globs that were typed with their folders.
    whole: IndexSet<String>,
    folders: IndexSet<String>,
    /// Patterns for a file's name, as typed.
    typed_names: IndexSet<String>,
    /// Those for the types that were named in words.
    type_names: IndexSet<String>,
    means_tests: bool,
    /// Whether the globs say all that the words do.
    pub is_exact: bool,
}

/// The words, with those that have been understood blanked out.
struct Unread(String);

impl Unread {
    fn take(&mut self, span: Span) {
        self.0.replace_range(span.clone(), &" ".repeat(span.len()));
    }

    /// Takes each of the phrases, and says whether there was one.
    fn take_all(&mut self, phrases: impl Phrases) -> bool {
        let found: Vec<_> = phrases.find(&self.0).collect();
        for span in &found {
            self.take(span.clone());
        }
        !found.is_empty()
    }
}

impl Phrase {
    pub fn read(typed: &str, files: &[String], trust: Trust) -> Self {
        let is_word = |span: &Span| !typed[span.end..].starts_with(['/', '.', '-']);
        let ends = Area::Excluding.find(typed).chain(Area::Means.find(typed));
        let excluded = ends.filter(is_word).min_by_key(|span| span.start);
        let text = &typed[..excluded.as_ref().map_or(typed.len(), |it| it.start)];
        // Words hold no signs, and these two languages differ from C by nothing else.
        let mut text = text.replace('`', " ");
        for (signs, word) in [
            ("C#", "csharp"),
            ("c#", "csharp"),
            ("C++", "cpp"),
            ("c++", "cpp"),
        ] {
            text = text.replace(signs, word);
        }
        let mut phrase = Self::default();
        let mut unread = Unread(text.clone());
        for span in paths(&text) {
            let path = &text[span.clone()];
            if text[span.end..].starts_with('(') {
                continue;
            } else if Area::Ending.is_in(&text) && !path.contains(['/', '*']) {
                phrase
                    .typed_names
                    .insert(format!("*{}", glob::escape(path)));
            } else {
                phrase.add_path(path, files);
            }
            unread.take(span);
        }
        let mut is_loose = phrase.add_types(&text, &mut unread, files, trust);
        if phrase.folders.is_empty() && phrase.whole.is_empty() {
            is_loose |= phrase.add_folders(&text, &mut unread, files, trust);
        }
        for filler in [
            Area::Ending,
            Area::Files,
            Area::Within,
            Area::Inside,
            Area::Neutral,
        ] {
            unread.take_all(filler);
        }
        let is_read = !unread.0.contains(char::is_alphanumeric);
        phrase.is_exact = is_read && !is_loose && excluded.is_none();
        phrase
    }

    fn add_path(&mut self, typed: &str, files: &[String]) {
        let path = typed.trim_start_matches("./").replace('\\', "/");
        let path = path.trim_start_matches('/');
        let name = path.rsplit('/').next().unwrap_or_default();
        let is_file = |file: &String| folders::ends_with(file, path);
        if path.is_empty() {
            return;
        }
        if path.contains('*') {
            let home = if path == name {
                &mut self.typed_names
            } else {
                &mut self.whole
            };
            home.insert(path.to_owned());
        } else if !folders::named(files, path.trim_end_matches('/')).is_empty() {
            self.folders.extend(folders::at(files, path));
        } else if path == name && is_ending(name) && !files.iter().any(is_file) {
            self.typed_names.insert(format!("*{name}"));
        } else if !is_file_name(name) && !files.iter().any(is_file) {
            self.folders.extend(folders::at(files, path));
        } else if path == name {
            self.typed_names.insert(glob::escape(name));
        } else {
            let found = files.iter().find(|file| *file == path);
            let found = found.or_else(|| files.iter().find(|file| is_file(file)));
            self.whole
                .insert(glob::escape(found.map_or(path, String::as_str)));
        }
    }

    /// Returns whether a type stands for more files than its words do, as `*.swift` for "SwiftUI".
    fn add_types(
        &mut self,
        text: &str,
        unread: &mut Unread,
        files: &[String],
        trust: Trust,
    ) -> bool {
        let has_files_after = |span: &Span| Area::Files.starts(&text[span.end..]);
        let is_meant = |span: &Span| {
            trust == Trust::Named || has_files_after(span) || Area::Files.ends(&text[span.clone()])
        };
        let tests = Area::Tests.find(&unread.0).find(|span| {
            let is_place = Area::Within.starts(&text[span.end..]);
            !is_place && (is_meant(span) || Area::Inside.ends(&text[..span.start]))
        });
        let mut is_loose = false;
        let named: Vec<_> = FileType::find_any(&unread.0).collect();
        for (span, file_type) in named {
            let is_place = is_after_inside(&text[..span.start]);
            if is_meant(&span) || tests.is_some() || is_place || trust == Trust::Complaint {
                self.type_names.extend(types::names(file_type, files));
                is_loose |= Area::Framework.is_in(&text[span.clone()]);
                unread.take(span);
            }
        }
        if let Some(span) = tests {
            self.means_tests = true;
            unread.take(span);
        }
        let rest = unread.0.clone();
        for word in words::words(&rest).filter(|word| is_meant(&word.span)) {
            let is_called_files = has_files_after(&word.span);
            if let Some(name) = types::of_extension(word.text, is_called_files, files)
                && !Area::Within.starts(&text[word.span.end..])
            {
                self.type_names.insert(name);
                unread.take(word.span);
            }
        }
        is_loose
    }

    /// Adds the folders, or else the names, that the remaining words stand for. Returns whether
    /// that is a guess.
    fn add_folders(
        &mut self,
        text: &str,
        unread: &mut Unread,
        files: &[String],
        trust: Trust,
    ) -> bool {
        let has_type =
            !self.type_names.is_empty() || !self.typed_names.is_empty() || self.means_tests;
        for (area, names) in folders::AREAS {
            let Some(span) = area.find(&unread.0).next() else {
                continue;
            };
            if trust == Trust::Named || Area::Inside.is_in(&text[..span.start]) {
                self.folders.extend(folders::of_area(files, names));
                unread.take(span);
                return false;
            }
        }
        let rest = unread.0.clone();
        let mut candidates = folders::unspaced_names(files, &rest);
        candidates.extend(names_in(&rest));
        let mut matched = Vec::new();
        let mut unknown = None;
        for span in candidates {
            let word = &rest[span.clone()];
            let is_called_folder = Area::Within.starts(&text[span.end..]);
            let before = text[..span.start].trim_end();
            let is_place = is_called_folder || is_after_inside(before);
            let is_filler =
                Area::Neutral.is(word) || Area::Inside.is(word) || Area::Within.is(word);
            let is_only_files = Area::Files.is(word) && !is_place && has_type;
            if is_filler || is_only_files || (trust != Trust::Named && !is_place) {
                continue;
            }
            let found = folders::like(files, word);
            if !found.is_empty() && (is_place || !has_type || self.means_tests) {
                matched.push(found);
                unread.take(span);
            } else if !has_type && let Some(name) = types::ending_in(word, files) {
                self.type_names.insert(name);
            } else if trust == Trust::Named && !FileWord::NoFolderName.is(word) {
                let is_usual = LEXICON.word(&word.to_lowercase()).has(Concept::Folder);
                if is_called_folder || (is_usual && files.is_empty() && (is_place || !has_type)) {
                    unknown = Some(word.to_lowercase());
                }
            }
        }
        let is_guess = matched.len() != 1;
        if !matched.is_empty() {
            if !has_type {
                self.type_names.clear();
            }
            self.folders.extend(folders::narrowest(matched));
        } else if let Some(name) = unknown {
            self.folders.insert(format!("**/{name}"));
        }
        is_guess && (!has_type || !self.folders.is_empty())
    }

    pub fn globs(&self, files: &[String]) -> Vec<String> {
        let mut globs = self.whole.clone();
        let named = if self.typed_names.is_empty() {
            &self.type_names
        } else {
            &self.typed_names
        };
        let mut names: Vec<_> = named.iter().cloned().collect();
        if self.typed_names.iter().any(|it| it.starts_with('*')) {
            // An ending narrows "C files", and adds to "Makefiles".
            let whole_names = self.type_names.iter().filter(|it| !it.contains('.'));
            names.extend(whole_names.cloned());
        }
        let is_in_tests = self.folders.iter().any(|it| Area::Tests.is_in(it));
        if self.means_tests && self.typed_names.is_empty() && !is_in_tests {
            names = types::tests(&names, files);
        }
        if self.folders.is_empty() && (globs.is_empty() || !self.typed_names.is_empty()) {
            let is_rooted = |name: &str| name.starts_with(".github/");
            for name in &names {
                globs.insert(if is_rooted(name) {
                    name.clone()
                } else {
                    format!("**/{name}")
                });
            }
        }
        for folder in &self.folders {
            let narrowed: Vec<_> = names.iter().map(|it| format!("{folder}/**/{it}")).collect();
            let all = format!("{folder}/**");
            // A type that was named in words may be a misreading, and the folder is certain.
            let is_misread = self.typed_names.is_empty()
                && !types::matches_any(&narrowed, files)
                && types::matches_any(std::slice::from_ref(&all), files);
            if narrowed.is_empty() || is_misread {
                globs.insert(all);
            } else {
                globs.extend(narrowed);
            }
        }
        globs.into_iter().collect()
    }
}

/// Where the paths, globs and extensions stand.
fn paths(text: &str) -> Vec<Span> {
    let reading = Reading::of(text, LEXICON);
    let is_path =
        |word: &str| word.contains(['/', '*']) || word.trim_end_matches('.').contains('.');
    let tokens = reading.tokens.iter().filter(|token| {
        let word = &text[token.span.clone()];
        matches!(token.shape, Shape::Path | Shape::Identifier) && is_path(word)
    });
    tokens.map(|token| token.span.clone()).collect()
}

/// The words that could be a folder's name, with their hyphens.
fn names_in(text: &str) -> Vec<Span> {
    let is_in_name = |c: char| (c.is_alphanumeric() && !is_unspaced(c)) || "-_".contains(c);
    let mut spans = Vec::new();
    let mut start = 0;
    for piece in text.split_inclusive(|c| !is_in_name(c)) {
        let name = piece.trim_end_matches(|c| !is_in_name(c));
        if name.contains(char::is_alphabetic) {
            spans.push(start..start + name.len());
        }
        start += piece.len();
    }
    spans
}

/// Whether the words end in "in" or "under", with or without an article.
fn is_after_inside(before: &str) -> bool {
    let inside = Area::Inside.find(before).last();
    inside.is_some_and(|it| words::words(&before[it.end..]).all(|word| Area::Neutral.is(word.text)))
}

/// Whether it is how names end, as `.c` and `_test.go` are, and not a name such as `.env`.
fn is_ending(name: &str) -> bool {
    let extension = name.rfind('.').map_or("", |dot| &name[dot..]);
    let is_dotfile = LEXICON.word(name).has(Concept::FileName) || name.starts_with(".env");
    let is_type = LEXICON
        .word(&extension.to_lowercase())
        .has(Concept::Extension)
        || !name.ends_with("rc") && !name.ends_with("ignore");
    let is_suffix = name.starts_with(['_', '-']) && !name.starts_with("__");
    (name.starts_with('.') || is_suffix) && !extension.is_empty() && is_type && !is_dotfile
}

fn is_file_name(name: &str) -> bool {
    name.contains('.') || LEXICON.word(&name.to_lowercase()).has(Concept::FileName)
}
