//! The plan that takes back one step of the journal, without losing anything done since.

use std::path::Path;

use super::apply::{self, Record, RecordedChange};
use super::plan::{Bytes, Content, Edit, EditError, Plan, PreviewError, Status};
use super::{guard_handlers, ignores};
use crate::claude::project::{Files, Places};
use crate::format::merge;
use crate::system::git::Repository;

/// Why a step can't be taken back.
#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error("it was too large to keep beside the large steps that came after it")]
    Expired,
    #[error(
        "it was made on the branch {branch}; \
         switch back, or pass --force if this branch has that step"
    )]
    OtherBranch { branch: String },
    #[error("nothing that it wrote is here now, as after a checkout or a stash")]
    Absent,
    #[error("{file}: {source}")]
    Changed { file: String, source: EditError },
    #[error("{file} holds something else now")]
    Replaced { file: String },
}

impl From<PreviewError> for Obstacle {
    fn from(PreviewError { file, source }: PreviewError) -> Self {
        Self::Changed { file, source }
    }
}

/// Restores the exact bytes of each file that is as we left it. From any other, it takes only our
/// own change out, and only on the step's own branch or with `on_any_branch`.
pub fn plan(record: &Record, places: &Places, on_any_branch: bool) -> Result<Plan, Obstacle> {
    if record.is_expired {
        return Err(Obstacle::Expired);
    }
    let mut files: Vec<_> = record.changes.iter().map(File::read).collect();
    if !on_any_branch {
        require_same_branch(record, &files, places)?;
    }

    let mut plan = Plan::new(format!("undo {}", record.title));
    // Handlers that came with a guards file stay if it has gained a guard since.
    let made_guards_file = files.iter().any(File::is_new_guards_file);
    let holds_handlers = |file: &File<'_>| made_guards_file && file.gained_a_guard_handler();
    // What settings must keep depends on the other files, and an ignore list on all of those.
    files.sort_by_key(|file| (file.is_ignore_list(), holds_handlers(file)));
    let mut keeps_a_line = false;
    for file in &files {
        if (file.is_ignore_list() || holds_handlers(file))
            && let Some(edits) = file.partial_inverse(&plan.preview(places)?.files())
        {
            plan.extend(&file.change.path, edits);
            keeps_a_line = true;
        } else {
            file.reverse(&mut plan, places)?;
        }
    }

    let preview = plan.preview(places)?;
    if preview.effective().next().is_none() && !keeps_a_line {
        return Err(Obstacle::Absent);
    }
    for change in preview.changes {
        if change.status() == Status::Conflict {
            let file = places.show(&change.path);
            return Err(Obstacle::Replaced { file });
        }
    }
    Ok(plan)
}

/// On another branch, a line that equals ours may be somebody's own. The step has come along only
/// if the two branches are at one commit, as after `git switch -c`, and the files are as we left
/// them.
fn require_same_branch(
    record: &Record,
    files: &[File<'_>],
    places: &Places,
) -> Result<(), Obstacle> {
    let (Some(branch), Some(top)) = (&record.branch, &places.git_root) else {
        return Ok(());
    };
    if apply::current_branch(places) == record.branch {
        return Ok(());
    }
    let is_in_repository = |file: &&File<'_>| file.change.target.starts_with(top);
    let files: Vec<_> = files.iter().filter(is_in_repository).collect();
    if files.is_empty() || (files.iter().all(|it| it.is_as_left()) && !has_diverged(branch, top)) {
        return Ok(());
    }
    Err(Obstacle::OtherBranch {
        branch: branch.clone(),
    })
}

/// Whether the branch still exists, at another commit than the one that is checked out.
fn has_diverged(branch: &str, top: &Path) -> bool {
    let repository = Repository::at(top);
    let history = repository.history();
    match history.commit(&format!("refs/heads/{branch}")) {
        Ok(tip) => history.commit("HEAD").ok() != Some(tip),
        Err(_) => false,
    }
}

/// One file of the step, with what it holds now.
struct File<'a> {
    change: &'a RecordedChange,
    current: Option<Bytes>,
}

impl<'a> File<'a> {
    /// A file that can't be read counts as absent here, and the preview reports it.
    fn read(change: &'a RecordedChange) -> Self {
        let content = Content::read(&change.target).ok().flatten();
        Self {
            change,
            current: content.map(|content| content.bytes),
        }
    }

    fn is_ignore_list(&self) -> bool {
        ignores::is_list(&self.change.path)
    }

    fn is_new_guards_file(&self) -> bool {
        self.change.before.is_none() && guard_handlers::is_guards_file(&self.change.path)
    }

    fn gained_a_guard_handler(&self) -> bool {
        let mut inverse = self.change.inverse.iter();
        inverse.any(guard_handlers::takes_one_out)
    }

    /// The inverse less the edits that would expose one of the `remaining` files to git, or switch
    /// off its guards. `None` if there are no such edits.
    fn partial_inverse(&self, remaining: &Files) -> Option<Vec<Edit>> {
        let RecordedChange { path, inverse, .. } = self.change;
        let mut edits = inverse.clone();
        edits.retain(|edit| {
            !ignores::would_expose(path, edit, remaining)
                && !guard_handlers::would_switch_off(path, edit, remaining)
        });
        (edits.len() < inverse.len()).then_some(edits)
    }

    fn is_as_before(&self) -> bool {
        self.current.as_ref() == self.change.before.as_ref().map(|it| &it.bytes)
    }

    fn is_as_left(&self) -> bool {
        match (&self.change.after, &self.current) {
            (Some(after), Some(current)) => after.matches(current),
            (after, current) => after.is_none() && current.is_none(),
        }
    }

    fn reverse(&self, plan: &mut Plan, places: &Places) -> Result<(), Obstacle> {
        let RecordedChange {
            path,
            target,
            before,
            after,
            inverse,
        } = self.change;
        let (permissions, edits): (Vec<_>, Vec<_>) =
            inverse.iter().cloned().partition(Edit::is_permissions_only);
        let written = after.as_ref().and_then(|after| after.bytes());
        let kept_its_bytes = written.is_some() && written == before.as_ref().map(|it| &it.bytes);
        let is_settled = kept_its_bytes || self.is_as_before() || self.restore_exactly(plan);
        if !is_settled {
            if edits.is_empty() || edits.iter().any(Edit::is_whole_file) {
                self.merge(plan).ok_or_else(|| self.clash(places))?;
            } else {
                plan.extend(path, edits);
            }
        }
        if before.is_some() && self.current.is_some() {
            plan.extend(target, permissions);
        }
        Ok(())
    }

    /// Plans the exact reversal if the file is as we left it, and says whether it is.
    fn restore_exactly(&self, plan: &mut Plan) -> bool {
        let RecordedChange {
            target,
            before,
            after,
            ..
        } = self.change;
        let written = after.as_ref().and_then(|after| after.bytes());
        // With other line endings than we wrote, the old bytes would bring back the old endings.
        let is_restyled = before.is_some() && written.is_some() && written != self.current.as_ref();
        if !self.is_as_left() || is_restyled {
            return false;
        }
        match (before, &self.current) {
            (Some(before), Some(current)) => plan.rewrite(target, &*current.0, &*before.bytes.0),
            (Some(before), None) => plan.put(target, before.clone()),
            (None, Some(current)) => plan.delete(target, &*current.0),
            (None, None) => {}
        }
        true
    }

    /// `None` if a later change touches what we changed.
    fn merge(&self, plan: &mut Plan) -> Option<()> {
        let before = self.change.before.as_ref()?;
        let after = self.change.after.as_ref()?.bytes()?;
        let current = self.current.as_ref()?;
        if !before.bytes.is_text() || !current.is_text() {
            return None;
        }
        let merged = merge::three_way(&after.0, &before.bytes.0, &current.0)?;
        plan.rewrite(&self.change.target, &*current.0, merged);
        Some(())
    }

    fn clash(&self, places: &Places) -> Obstacle {
        let file = places.show(&self.change.path);
        match self.change.after {
            Some(_) => Obstacle::Changed {
                file,
                source: EditError::Changed,
            },
            None => Obstacle::Replaced { file },
        }
    }
}
