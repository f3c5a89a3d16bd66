//! The disk as it would be at this point of the call, and the noting of each edit and read.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{Tracer, UNKNOWN, is_known, unknown};
use crate::program::shell;
use crate::runtime::guard::policy::Action;
use crate::runtime::guard::watch::TOOL_FOLDERS;
use crate::system::disk;

/// How many unprotected entries of a folder's tree are listed. Protected ones always are.
const MAX_LISTED: usize = 1000;

/// How many protected items of a long list a loop is traced for, and how many others.
const MAX_ROUNDS: usize = 50;

const MAX_LINKS: usize = 8;

/// What the call itself has put on the disk so far.
#[derive(Default)]
pub struct Files {
    made: BTreeMap<PathBuf, Made>,
    protected: FxHashMap<(Action, PathBuf), Vec<PathBuf>>,
}

pub enum Made {
    Text(String),
    Folder,
    Link(PathBuf),
    Copy(PathBuf),
    Gone,
}

impl Files {
    pub fn remember(&mut self, path: PathBuf, text: String) {
        self.note(path, Made::Text(text));
    }

    pub fn note(&mut self, path: PathBuf, made: Made) {
        self.made.insert(path, made);
    }

    pub fn has_made(&self, path: &Path) -> bool {
        self.made.contains_key(path)
    }

    /// The files that the call has written or copied below a folder.
    pub fn written_below(&self, folder: &Path) -> Vec<PathBuf> {
        let files = self
            .below(folder)
            .filter(|it| !matches!(it.1, Made::Folder));
        files.map(|(path, _)| path.clone()).collect()
    }

    /// Where a path leads through the links that the call has made, and through its copies too if
    /// asked.
    fn follow(&self, path: &Path, copies: bool) -> PathBuf {
        let steps = std::iter::successors(Some(path.to_owned()), |path| self.step(path, copies));
        steps.take(MAX_LINKS).last().unwrap_or_default()
    }

    fn step(&self, path: &Path, copies: bool) -> Option<PathBuf> {
        for above in path.ancestors() {
            let target = match self.made.get(above) {
                Some(Made::Link(target)) => target,
                Some(Made::Copy(target)) if copies => target,
                Some(Made::Text(_)) => return None,
                _ => continue,
            };
            return Some(disk::normalise(
                &target.join(path.strip_prefix(above).ok()?),
            ));
        }
        None
    }

    fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = (&'a PathBuf, &'a Made)> {
        let from_here = self
            .made
            .range(folder.to_owned()..)
            .take_while(move |(path, _)| path.starts_with(folder));
        from_here.filter(move |(path, made)| *path != folder && !matches!(made, Made::Gone))
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    /// From the folder that was listed, with forward slashes.
    pub relative: String,
    pub is_folder: bool,
}

impl Tracer<'_> {
    pub fn path(&self, word: &str) -> PathBuf {
        // A word that is all unknown may be an absolute path.
        disk::normalise(&if word == UNKNOWN {
            Path::new("/").join(word)
        } else {
            self.shell.cwd.join(word)
        })
    }

    fn origin(&self, word: &str) -> PathBuf {
        self.files.follow(&self.path(word), true)
    }

    pub fn exists(&self, word: &str) -> bool {
        let path = self.path(word);
        self.files.made.get(&path).map_or_else(
            || self.origin(word).exists(),
            |made| !matches!(made, Made::Gone),
        )
    }

    pub fn is_folder(&self, word: &str) -> bool {
        let path = self.origin(word);
        matches!(self.files.made.get(&path), Some(Made::Folder)) || path.is_dir()
    }

    /// A text file's content, as far as it is known.
    pub fn content(&self, word: &str) -> String {
        let path = self.origin(word);
        if let Some(Made::Text(text)) = self.files.made.get(&path) {
            return text.clone();
        }
        self.content_on_disk(&path)
    }

    /// Like [`Self::content`], also for a file that is too large to be a command's value.
    pub fn content_to_search(&self, word: &str) -> String {
        let path = self.origin(word);
        if self.files.made.contains_key(&path) {
            return self.content(word);
        }
        let text = disk::read_text(&path).ok().flatten();
        text.unwrap_or_else(unknown)
    }

    /// What a file held before the call.
    pub fn content_on_disk(&self, path: &Path) -> String {
        let is_small = fs::metadata(path).is_ok_and(|data| data.len() <= shell::MAX_BYTES as u64);
        if !is_small {
            return unknown();
        }
        disk::read_text(path).ok().flatten().unwrap_or_else(unknown)
    }

    /// The names in a folder, sorted.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let folder = self.origin(folder);
        let on_disk = fs::read_dir(&folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name());
        let made = self.files.below(&folder).filter_map(|(path, _)| {
            Some(path.strip_prefix(&folder).ok()?.iter().next()?.to_owned())
        });
        let mut names: Vec<_> = on_disk
            .chain(made)
            .map(|name| name.to_string_lossy().into_owned())
            .collect();
        names.sort();
        names.dedup();
        names
    }

    /// What lies below a folder, each folder before what it holds: every protected file, and the
    /// nearest others.
    pub fn tree(&mut self, word: &str) -> Vec<Entry> {
        if !self.proceed() {
            return Vec::new();
        }
        let top = self.origin(word);
        let mut found = Vec::new();
        let mut pending = VecDeque::from([top.clone()]);
        while found.len() < MAX_LISTED
            && let Some(folder) = pending.pop_front()
        {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            for entry in entries.take(MAX_LISTED) {
                let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
                if is_folder && !TOOL_FOLDERS.iter().any(|name| entry.file_name() == *name) {
                    pending.push_back(entry.path());
                }
                found.push((entry.path(), is_folder));
            }
        }
        found.extend(
            self.files
                .below(&top)
                .map(|(path, made)| (path.clone(), matches!(made, Made::Folder))),
        );
        let mut protected = self.protected(Action::Read, &top);
        // Outside the project the nearest files stand for the rest, which may be the whole disk.
        if !self.watch.bounds.limits.outside_project {
            protected.extend(self.protected(Action::Edit, &top));
        }
        for file in protected {
            let folders = file.ancestors().skip(1).take_while(|folder| *folder != top);
            found.extend(folders.map(|folder| (folder.to_owned(), true)));
            found.push((file, false));
        }
        let entry = |(path, is_folder): (PathBuf, bool)| {
            Some(Entry {
                relative: disk::slashed(path.strip_prefix(&top).ok()?),
                is_folder,
            })
        };
        let mut entries: Vec<_> = found
            .into_iter()
            .filter_map(entry)
            .filter(|entry| !entry.relative.is_empty())
            .collect();
        entries.sort();
        entries.dedup();
        entries
    }

    /// The protected files at or below a path, each spelt from that path even if it is a symlink.
    pub fn protected(&mut self, action: Action, path: &Path) -> Vec<PathBuf> {
        if !self.watch.has(action) {
            return Vec::new();
        }
        let watch = self.watch;
        let origin = self.files.follow(path, action == Action::Read);
        let real = disk::real_path(&origin).unwrap_or(origin);
        let known = self.files.protected.entry((action, real.clone()));
        let files = known.or_insert_with(|| watch.files(action, Some(&real)));
        files
            .iter()
            .filter_map(|file| Some(disk::normalise(&path.join(file.strip_prefix(&real).ok()?))))
            .collect()
    }

    /// A long list cut down to what is worth tracing a loop for.
    pub fn sample(&self, mut items: Vec<String>) -> Vec<String> {
        let rest = items.split_off(items.len().min(MAX_ROUNDS));
        items.extend(
            rest.into_iter()
                .filter(|item| self.is_protected(item))
                .take(MAX_ROUNDS),
        );
        items
    }

    /// Whether these are many files, as `find` and globs give them, and so count like a whole
    /// folder.
    pub fn is_sweep(&self, files: &[String]) -> bool {
        files.len() > 3 || self.is_sweeping
    }

    pub fn is_protected(&self, word: &str) -> bool {
        let path = self.path(word);
        [Action::Edit, Action::Read]
            .iter()
            .any(|action| self.watch.ban(*action, &path).is_some())
    }

    /// Notes a touch of this very path, as by `rm`, which doesn't follow a link at its end. An
    /// edit is a change if the file was there before the call, and otherwise its creation.
    pub fn touch(&mut self, action: Action, path: &Path) {
        let sought = if action.is_edit() {
            Action::Edit
        } else {
            action
        };
        if !self.watch.has(sought) || self.is_denied() {
            return;
        }
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return;
        };
        if action.is_edit() {
            self.trace.writes_unseen |= !is_known(&path.to_string_lossy());
            if !is_known(&folder.to_string_lossy()) {
                return;
            }
        }
        let action = match action {
            Action::Edit if path.symlink_metadata().is_ok() => Action::Change,
            Action::Edit => Action::Create,
            _ => action,
        };
        let folder = self.files.follow(folder, action == Action::Read);
        let spellings = [
            path.to_owned(),
            disk::real_path(&folder).unwrap_or(folder).join(name),
        ];
        let protected = spellings
            .into_iter()
            .find(|path| self.watch.ban(action, path).is_some());
        if let Some(path) = protected
            && self.is_touch_in_bounds(&path)
        {
            self.trace.touches.push((action, path));
        }
    }

    /// Whether the last touch already settles the call, which spares a glob's other ten thousand
    /// files.
    fn is_denied(&self) -> bool {
        self.trace
            .touches
            .last()
            .and_then(|(action, path)| self.watch.ban(*action, path))
            .is_some_and(|ban| !ban.ask)
    }

    pub fn touch_through_links(&mut self, action: Action, word: &str) {
        if word.is_empty()
            || word == "-"
            || !self.watch.has(action)
            || self.is_denied()
            || self.is_folder(word)
        {
            return;
        }
        let path = self.path(word);
        let followed = self.files.follow(&path, action == Action::Read);
        let real = disk::real_path(&followed).unwrap_or(followed);
        if real != path {
            self.touch(action, &real);
        }
        self.touch(action, &path);
    }

    pub fn read(&mut self, word: &str) {
        self.touch_through_links(Action::Read, word);
    }

    /// A read by a program for its own use, which is allowed in a script that the project has
    /// committed.
    pub fn load(&mut self, word: &str) {
        if !self.in_project_script {
            self.read(word);
        }
    }

    pub fn write(&mut self, word: &str) {
        self.touch_through_links(Action::Edit, word);
    }

    pub fn write_text(&mut self, word: &str, text: String) {
        self.write(word);
        self.keep_text(word, text);
    }

    /// Deletes a file or a link, or a folder with all that it holds.
    pub fn remove(&mut self, word: &str, is_recursive: bool) {
        let path = self.path(word);
        let is_link = !word.ends_with('/')
            && (path.is_symlink()
                || matches!(
                    self.files.made.get(&path),
                    Some(Made::Link(_) | Made::Copy(_))
                ));
        if word.is_empty() || self.is_denied() {
            return;
        }
        if is_link || !self.is_folder(word) {
            self.touch(Action::Delete, &path);
        } else if is_recursive {
            self.touch_all(Action::Delete, &path);
        }
        // A copy is looked up at its source, which therefore can't be marked as gone.
        let mut made = self.files.made.values().take(MAX_LISTED);
        if !made.any(|made| matches!(made, Made::Copy(source) if *source == path)) {
            self.files.note(path, Made::Gone);
        }
    }

    /// Notes a touch of every protected file at or below a path.
    pub fn touch_all(&mut self, action: Action, path: &Path) {
        for file in self.protected(action, path) {
            self.touch(action, &file);
        }
    }
}

/// `folder/name`, without doubling a slash.
pub fn join(folder: &str, name: &str) -> String {
    format!("{}/{name}", folder.strip_suffix('/').unwrap_or(folder))
}

pub fn base_name(word: &str) -> &str {
    word.trim_end_matches('/')
        .rsplit('/')
        .next()
        .unwrap_or(word)
}

pub fn folder_name(word: &str) -> &str {
    match word.trim_end_matches('/').rsplit_once('/') {
        None => ".",
        Some(("", _)) => "/",
        Some((folder, _)) => folder,
    }
}
