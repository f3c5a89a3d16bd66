//! What git ignores.

use std::cell::{OnceCell, RefCell};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use super::{Config, Index, Repository, read_text, root_of};
use crate::format::glob::escape_braces;
use crate::system::disk;

pub const IGNORE_FILE: &str = ".gitignore";

/// Answers for any absolute path, in whichever checkout holds it, and reads each list once.
/// The path need not exist. Outside a checkout nothing is ignored.
#[derive(Debug)]
pub struct Ignores {
    home: Option<PathBuf>,
    reads_global_list: bool,
    /// By root.
    checkouts: RefCell<FxHashMap<PathBuf, Checkout>>,
}

#[derive(Debug)]
struct Checkout {
    repository: Repository,
    ignores_case: bool,
    /// `info/exclude` and then the global list. Both yield to any `.gitignore`.
    outer_lists: Vec<Gitignore>,
    /// Each folder's `.gitignore`.
    lists: FxHashMap<PathBuf, Gitignore>,
    index: OnceCell<Option<Index>>,
}

impl Ignores {
    /// As git decides for the person whose home folder this is, with their global list.
    pub fn new(home: Option<&Path>) -> Self {
        Self {
            home: home.map(Path::to_owned),
            reads_global_list: true,
            checkouts: RefCell::default(),
        }
    }

    /// Without the global list, which doesn't follow a project to another machine.
    pub fn without_global_list() -> Self {
        Self {
            reads_global_list: false,
            ..Self::new(None)
        }
    }

    /// Whether the lists exclude the path or a folder above it, even if git tracks it.
    pub fn covers(&self, path: &Path) -> bool {
        self.ask(path, |checkout| checkout.covers(path))
    }

    /// Whether `git add` would leave the file out: it is covered, and not tracked already.
    pub fn is_ignored(&self, file: &Path) -> bool {
        self.ask(file, |checkout| {
            checkout.covers(file) && !checkout.tracks(file)
        })
    }

    fn ask(&self, path: &Path, question: impl FnOnce(&mut Checkout) -> bool) -> bool {
        let Some(root) = root_of(path) else {
            return false;
        };
        let mut checkouts = self.checkouts.borrow_mut();
        let entry = checkouts.entry(root.to_owned());
        question(entry.or_insert_with(|| self.open(root)))
    }

    fn open(&self, root: &Path) -> Checkout {
        let repository = Repository::at(root);
        let config = Config::read(Some(&repository), self.home.as_deref());
        let ignores_case = config.is_on("core.ignoreCase");
        let mut files = vec![repository.common_folder.join("info/exclude")];
        if self.reads_global_list {
            files.extend(config.global_ignore_file(root));
        }
        let read = |file: &PathBuf| read_list(root, file, ignores_case);
        Checkout {
            repository,
            ignores_case,
            outer_lists: files.iter().filter_map(read).collect(),
            lists: FxHashMap::default(),
            index: OnceCell::new(),
        }
    }
}

impl Checkout {
    /// Git never looks into an excluded folder, so nothing below one can be let back in.
    fn covers(&mut self, path: &Path) -> bool {
        let root = &self.repository.root;
        let depth = path.ancestors().take_while(|above| above != root).count();
        let is_folder = fs::symlink_metadata(path).is_ok_and(|data| data.is_dir());
        let mut steps = path.ancestors().take(depth).enumerate();
        steps.any(|(up, step)| self.excludes(step, up > 0 || is_folder, depth - up))
    }

    /// What the nearest list that speaks of this very path says. It is `depth` below the root.
    fn excludes(&mut self, path: &Path, is_folder: bool, depth: usize) -> bool {
        for folder in path.ancestors().skip(1).take(depth) {
            let verdict = self.list_in(folder).matched(path, is_folder);
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        let lists = self.outer_lists.iter();
        lists
            .map(|list| list.matched(path, is_folder))
            .find(|verdict| !verdict.is_none())
            .is_some_and(|verdict| verdict.is_ignore())
    }

    fn list_in(&mut self, folder: &Path) -> &Gitignore {
        self.lists.entry(folder.to_owned()).or_insert_with(|| {
            let file = folder.join(IGNORE_FILE);
            // Git doesn't follow a link of this name.
            if file.is_symlink() {
                return Gitignore::empty();
            }
            read_list(folder, &file, self.ignores_case).unwrap_or_else(Gitignore::empty)
        })
    }

    fn tracks(&self, file: &Path) -> bool {
        let index = self.index.get_or_init(|| self.repository.index());
        index.as_ref().is_some_and(|index| index.is_tracked(file))
    }
}

/// The `.gitignore` files on the way down a tree, for a walk that needs no repository.
#[derive(Clone, Debug, Default)]
pub struct NestedLists(Vec<Rc<Gitignore>>);

impl NestedLists {
    /// These lists, and that of a folder below them.
    pub fn entering(&self, folder: &Path) -> Self {
        let own = read_list(folder, &folder.join(IGNORE_FILE), false);
        let mut lists = self.0.clone();
        lists.extend(own.map(Rc::new));
        Self(lists)
    }

    /// What the nearest list that speaks of the folder says.
    pub fn excludes_folder(&self, folder: &Path) -> bool {
        let mut verdicts = self.0.iter().rev().map(|list| list.matched(folder, true));
        let nearest = verdicts.find(|verdict| !verdict.is_none());
        nearest.is_some_and(|verdict| verdict.is_ignore())
    }
}

fn read_list(folder: &Path, file: &Path, ignores_case: bool) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(folder);
    builder.case_insensitive(ignores_case).ok()?;
    for line in read_text(file)?.lines() {
        // Git skips a pattern that it can't read, too.
        let _ = builder.add_line(None, &escape_braces(line));
    }
    builder.build().ok()
}

/// What lies below `root` that `keeps` accepts and no `.gitignore` from there down excludes.
/// Git's own records are left out. It needs no repository, and gives the same on every machine.
pub fn walk_unignored(
    root: &Path,
    keeps: fn(&ignore::DirEntry) -> bool,
) -> impl Iterator<Item = ignore::DirEntry> + use<> {
    // The walker opens each folder's `.gitignore`, and would wait on a pipe of that name.
    let is_safe = |folder: &Path| match fs::metadata(folder.join(IGNORE_FILE)) {
        Ok(list) => list.is_file(),
        Err(_) => true,
    };
    let mut walk = ignore::WalkBuilder::new(root);
    walk.standard_filters(false)
        .git_ignore(is_safe(root))
        .require_git(false)
        .filter_entry(move |entry| {
            entry.file_name() != ".git"
                && keeps(entry)
                && (!is_folder(entry) || is_safe(entry.path()))
        });
    walk.build().flatten().skip(1)
}

/// Each file of [`walk_unignored`], as its path from the root in lower case.
pub fn project_files(root: &Path) -> impl Iterator<Item = String> {
    walk_unignored(root, |_| true)
        .filter(|entry| !is_folder(entry))
        .filter_map(move |entry| {
            let name = entry.path().strip_prefix(root).ok()?;
            Some(disk::slashed(name).to_lowercase())
        })
}

pub fn is_folder(entry: &ignore::DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}
