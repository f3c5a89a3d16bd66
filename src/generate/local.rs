//! Keeping local-scope files out of git.

use std::path::Path;

use ignore::gitignore::GitignoreBuilder;

use crate::plan::{Edit, Plan};
use crate::project::Places;
use crate::system::disk;
use crate::text::lines;

/// Adds a line to `.gitignore` for each local-scope file in the plan that git would otherwise offer to commit.
pub fn ignore_local_files(plan: &mut Plan, places: &Places) {
    let Some(top) = &places.git_root else { return };
    let is_local = |file: &&Path| file.file_stem().is_some_and(|stem| stem.as_encoded_bytes().ends_with(b".local"));
    let exposed =
        plan.steps.iter().map(|step| step.path.as_path()).filter(is_local).filter(|file| !is_ignored(file, top));
    for line in
        exposed.filter_map(|file| Some(disk::slashed(file.strip_prefix(&places.root).ok()?))).collect::<Vec<_>>()
    {
        plan.push(places.root.join(".gitignore"), Edit::AddLine(line));
    }
}

/// By the repository's own files: a person's global ignore list doesn't follow them to another machine.
pub fn is_ignored(file: &Path, top: &Path) -> bool {
    let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
    let mut lists =
        folders.map(|folder| (folder, folder.join(".gitignore"))).chain([(top, top.join(".git/info/exclude"))]);
    let verdict = lists.find_map(|(folder, list)| {
        let mut builder = GitignoreBuilder::new(folder);
        for line in lines::without_bom(&disk::read_text(&list).ok()??).lines() {
            // Git skips a pattern that it can't read, too.
            let _ = builder.add_line(None, line);
        }
        let patterns = builder.build().ok()?;
        let matched = patterns.matched_path_or_any_parents(file, false);
        (!matched.is_none()).then(|| matched.is_ignore())
    });
    verdict == Some(true)
}
