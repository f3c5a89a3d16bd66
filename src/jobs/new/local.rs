//! Keeping local-scope files out of git.

use std::path::Path;

use crate::change::plan::{Edit, Plan};
use crate::claude::project::{Places, Setup};
use crate::format::lines;
use crate::system::disk;
use crate::system::git::Ignores;

/// Adds a line to `.gitignore` for each local-scope file in the plan that git would otherwise offer
/// to commit.
pub fn ignore_local_files(plan: &mut Plan, places: &Places) {
    if places.git_root.is_none() {
        return;
    }
    let ignores = Ignores::without_global_list();
    let mut added = Vec::new();
    for step in &plan.steps {
        if is_local(&step.path)
            && let Ok(name) = step.path.strip_prefix(&places.root)
            && !ignores.covers(&step.path)
        {
            added.push(Edit::AddLine(disk::slashed(name)));
        }
    }
    plan.extend(&places.root.join(".gitignore"), added);
}

fn is_local(file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default();
    stem.as_encoded_bytes().ends_with(b".local")
}

/// Adds the line for one such file as a part of what is being made, so that it goes with the last
/// thing that needs it.
pub fn ignore_as_part(plan: &mut Plan, setup: &Setup, file: &Path) {
    let list = setup.places.root.join(".gitignore");
    let line = setup.places.show(file);
    let text = setup.files.read_text(&list).ok().flatten();
    let is_listed = lines::with_line(&text.unwrap_or_default(), &line).is_none();
    if is_listed || !Ignores::without_global_list().covers(file) {
        plan.push(list, Edit::AddLine(line));
    }
}
