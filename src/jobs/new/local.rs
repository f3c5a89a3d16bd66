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
    let local = plan.steps.iter().filter(|step| is_local(&step.path));
    let added: Vec<_> = local
        .filter_map(|step| ignore_line(&step.path, places))
        .collect();
    plan.extend(&places.ignore_file(), added);
}

/// The edit of `.gitignore` that keeps a file out of git, if it needs one.
pub(super) fn ignore_line(file: &Path, places: &Places) -> Option<Edit> {
    let name = file.strip_prefix(&places.root).ok()?;
    let is_offered = places.git_root.is_some() && !Ignores::without_global_list().covers(file);
    is_offered.then(|| Edit::AddLine(disk::slashed(name)))
}

/// Whether its name puts the file in local scope, as `settings.local.json` does.
pub fn is_local(file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default();
    stem.as_encoded_bytes().ends_with(b".local")
}

/// Adds the line for one such file as a part of what is being made, so that it goes with the last
/// thing that needs it.
pub fn ignore_as_part(plan: &mut Plan, setup: &Setup, file: &Path) {
    let list = setup.places.ignore_file();
    let line = setup.places.show(file);
    let text = setup.files.read_text(&list).ok().flatten();
    let is_listed = lines::with_line(&text.unwrap_or_default(), &line).is_none();
    if is_listed || !Ignores::without_global_list().covers(file) {
        plan.push(list, Edit::AddLine(line));
    }
}
