//! Keeping local-scope files out of git.

use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;
use rustc_hash::FxHashMap;

use crate::change::plan::{Edit, Plan};
use crate::claude::project::Places;
use crate::system::disk;

/// Adds a line to `.gitignore` for each local-scope file in the plan that git would otherwise offer to commit.
pub fn ignore_local_files(plan: &mut Plan, places: &Places) {
    let Some(top) = &places.git_root else { return };
    let is_local = |file: &&Path| {
        file.file_stem()
            .is_some_and(|stem| stem.as_encoded_bytes().ends_with(b".local"))
    };
    let exposed = plan
        .steps
        .iter()
        .map(|step| step.path.as_path())
        .filter(is_local)
        .filter(|file| !is_ignored(file, top));
    for line in exposed
        .filter_map(|file| Some(disk::slashed(file.strip_prefix(&places.root).ok()?)))
        .collect::<Vec<_>>()
    {
        plan.push(places.root.join(".gitignore"), Edit::AddLine(line));
    }
}

pub fn is_ignored(file: &Path, top: &Path) -> bool {
    GitIgnores::new(top).covers(file)
}

/// The repository's own lists, each read once. A person's global one doesn't follow them to another machine.
pub struct GitIgnores {
    top: PathBuf,
    read: FxHashMap<PathBuf, Option<Gitignore>>,
}

impl GitIgnores {
    pub fn new(top: &Path) -> Self {
        Self {
            top: top.to_owned(),
            read: FxHashMap::default(),
        }
    }

    pub fn covers(&mut self, file: &Path) -> bool {
        let top = self.top.as_path();
        let folders = file
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(top));
        let mut lists = folders
            .map(|folder| (folder, folder.join(".gitignore")))
            .chain([(top, top.join(".git/info/exclude"))]);
        let verdict = lists.find_map(|(folder, list)| {
            let patterns = self
                .read
                .entry(list)
                .or_insert_with_key(|list| disk::read_ignores(folder, list))
                .as_ref()?;
            let matched = patterns.matched_path_or_any_parents(file, false);
            (!matched.is_none()).then(|| matched.is_ignore())
        });
        verdict == Some(true)
    }
}
