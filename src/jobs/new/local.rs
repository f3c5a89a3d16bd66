//! Keeping local-scope files out of git.

use std::path::Path;

use crate::change::plan::{Edit, Plan};
use crate::claude::project::Places;
use crate::system::disk;
use crate::system::git::Ignores;

/// Adds a line to `.gitignore` for each local-scope file in the plan that git would otherwise offer
/// to commit.
pub fn ignore_local_files(plan: &mut Plan, places: &Places) {
    if places.git_root.is_none() {
        return;
    }
    let ignores = Ignores::without_global_list();
    let mut lines = Vec::new();
    for step in &plan.steps {
        if is_local(&step.path)
            && let Ok(name) = step.path.strip_prefix(&places.root)
            && !ignores.covers(&step.path)
        {
            lines.push(Edit::AddLine(disk::slashed(name)));
        }
    }
    plan.extend(&places.root.join(".gitignore"), lines);
}

fn is_local(file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default();
    stem.as_encoded_bytes().ends_with(b".local")
}
