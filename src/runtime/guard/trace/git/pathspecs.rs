//! The protected files that a git command is about.

use std::path::PathBuf;

use crate::runtime::guard::pattern::wildcard_fits;
use crate::runtime::guard::policy::Action;
use crate::runtime::guard::trace::Tracer;
use crate::system::disk;

/// Which of a repository's files a command is about.
#[derive(Clone, Copy)]
pub enum State {
    Tracked,
    Modified,
    Untracked,
    Ignored,
}

/// The protected files in one of these states that the pathspecs pick. With none, all of the
/// repository's.
pub fn picked(
    tracer: &mut Tracer,
    action: Action,
    pathspecs: &[String],
    states: &[State],
) -> Vec<PathBuf> {
    if !tracer.watch.has(action) {
        return Vec::new();
    }
    let Some(index) = tracer.git_index() else {
        return Vec::new();
    };
    let excluded = |spec: &String| {
        [":!", ":^", ":(exclude)"]
            .iter()
            .find_map(|magic| spec.strip_prefix(magic))
            .map(str::to_owned)
    };
    let resolve = |spec: &str| {
        spec.strip_prefix(":/")
            .map_or_else(|| tracer.path(spec), |rest| index.root().join(rest))
    };
    let unwanted: Vec<_> = pathspecs
        .iter()
        .filter_map(excluded)
        .map(|spec| resolve(&spec))
        .collect();
    let wanted: Vec<_> = pathspecs
        .iter()
        .filter(|spec| excluded(spec).is_none())
        .map(|spec| resolve(spec))
        .collect();
    let mut files = tracer.protected(action, index.root());
    let is_staging = action == Action::Commit;
    if is_staging {
        files.extend(tracer.files.written_below(index.root()));
    }
    files.retain(|file| {
        let is_written = is_staging && tracer.files.has_made(file);
        let picks = |spec: &PathBuf| {
            file.starts_with(spec) || wildcard_fits(&disk::slashed(spec), &disk::slashed(file))
        };
        let is_in = |state: &State| match state {
            State::Tracked => index.is_tracked(file),
            State::Modified => index.is_tracked(file) && (is_written || !index.is_unchanged(file)),
            State::Untracked => !index.is_tracked(file) && !tracer.ignores().covers(file),
            State::Ignored => !index.is_tracked(file) && tracer.ignores().covers(file),
        };
        (wanted.is_empty() || wanted.iter().any(picks))
            && !unwanted.iter().any(picks)
            && states.iter().any(is_in)
    });
    files
}
