//! Merging a repository that mirrors `~/.claude` into user scope.
//!
//! No file is ever deleted, and nothing that the person took out after a deploy is put back.

mod guards;
mod history;
mod settings;
mod sources;

use std::path::Path;

use history::History;
use serde_json::Value;
use settings::{Merge, Settings};

use super::new::hook::store::{self, Occasion};
use super::review::Review;
use super::share::placed::Placed;
use super::share::{LeftOut, Reason, ShareError, require_accepted, source};
use crate::change::plan::{Content, Part, Plan, Preview, Status};
use crate::claude::facts::Scope;
use crate::claude::facts::files::SETTINGS_FILE;
use crate::claude::project::{Files, JsonFile, Layout, Places, Setup, Site, guards_file};
use crate::system::disk;
use crate::system::git;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Leave whatever would be a conflict as it is, and deploy the rest.
    pub keep: bool,
    /// Put back what was taken out after an earlier deploy.
    pub restore: bool,
}

#[derive(Debug, Default)]
pub struct Deployment {
    pub plan: Plan,
    /// Of the repository's own files.
    pub review: Review,
    /// Each settings key that holds another value than the repository's.
    pub conflicting_keys: Vec<String>,
    pub left_out: Vec<LeftOut>,
    /// What an earlier run put there, and the repository no longer has.
    pub stale: Vec<String>,
}

pub fn plan(
    repository: &Path,
    options: Options,
    places: &Places,
    recorded: &[Part],
) -> Result<Deployment, ShareError> {
    let live = places.boundary(Scope::User)?;
    let top = sources::mirror_in(repository);
    if disk::real_path(live).is_ok_and(|live| live == top) {
        return Err(ShareError::IsUserScope(disk::slashed(&top)));
    }
    let mut deployment = Deployment {
        plan: Plan::new(format!("deploy {}", disk::slashed(&top))),
        ..Deployment::default()
    };
    let paths = sources::files(&top, &mut deployment.left_out);
    if paths.is_empty() {
        return Err(ShareError::NothingToDeploy(disk::slashed(repository)));
    }
    let placed = Placed::by(&top, Scope::User, recorded);
    let run = Run {
        placed_by_others: placed.by_others(recorded),
        placed,
        site: Site::new(Layout::Config, &top),
        live,
        options,
        places,
    };
    let boundary = git::root_of(repository).unwrap_or(repository);
    for path in &paths {
        let name = path.strip_prefix(&top).unwrap_or(path);
        match source::read(path, boundary) {
            Err(obstacle) => deployment.leave_out(name, obstacle),
            Ok(_) if name == SETTINGS_FILE => run.merge_settings(path, &mut deployment)?,
            Ok(_) if name == guards_file::SHARED => run.merge_guards(path, &mut deployment)?,
            Ok(content) => run.copy(name, content, &mut deployment),
        }
    }
    for (path, _) in run.placed.stale_files(&deployment.plan) {
        if path
            .strip_prefix(live)
            .is_ok_and(|name| !top.join(name).exists())
        {
            deployment.stale.push(places.show(path));
        }
    }
    deployment.plan.assign_to(&run.placed.owner);
    // The two sets of guards together may need other handlers than either had.
    let guards = top.join(guards_file::SHARED);
    if paths.contains(&guards) {
        let setup = Setup::discover(places, Files::default());
        store::settle(&mut deployment.plan, &setup, Scope::User, Occasion::Adding);
    }
    let is_deployed = |path: &Path| paths.binary_search_by(|it| it.as_path().cmp(path)).is_ok();
    // The guards file is sound, and has its handlers now even if the repository lacks them.
    let is_reported = |path: &Path| is_deployed(path) && path != guards;
    deployment.review = Review::of_site(run.site, places, &Preview::default(), is_reported);
    Ok(deployment)
}

impl Deployment {
    fn leave_out(&mut self, name: &Path, why: impl Into<Reason>) {
        self.left_out.push(LeftOut::new(disk::slashed(name), why));
    }
}

/// What every file of one deploy needs.
struct Run<'a> {
    placed: Placed<'a>,
    /// What was taken out of these stays out too, if this repository has the very same.
    placed_by_others: Placed<'a>,
    site: Site,
    /// The folder of user scope.
    live: &'a Path,
    options: Options,
    places: &'a Places,
}

impl Run<'_> {
    fn copy(&self, name: &Path, content: Content, deployment: &mut Deployment) {
        let target = self.live.join(name);
        let was_deployed = !self.placed.at(&target).is_empty()
            || self.placed_by_others.wrote(&target, &content.bytes);
        // With no user scope at all, we start afresh.
        let was_removed = was_deployed && !target.exists() && self.live.exists();
        if was_removed && !self.options.restore {
            return deployment.leave_out(name, Reason::Changed);
        }
        let mut copy = Plan::default();
        self.placed.put(&mut copy, &target, content);
        if self.options.keep && self.is_conflict(&copy) {
            return deployment.leave_out(name, Reason::Kept);
        }
        deployment.plan.steps.append(&mut copy.steps);
    }

    fn is_conflict(&self, plan: &Plan) -> bool {
        let changes = plan.preview(self.places).unwrap_or_default().changes;
        changes.iter().any(|it| it.status() == Status::Conflict)
    }

    fn merge_settings(&self, path: &Path, deployment: &mut Deployment) -> Result<(), ShareError> {
        let target = self.live.join(SETTINGS_FILE);
        let repository = self.read_settings(path)?;
        let live = self.read_settings(&target)?;
        let steps_before = deployment.plan.steps.len();
        let merge = Merge {
            repository: Settings::of(&repository),
            live: Settings::of(&live),
            history: History::of(self.placed.at(&target)),
            history_of_others: History::of(self.placed_by_others.at(&target)),
            file: &target,
            options: self.options,
        };
        merge.add_to(deployment);
        // What a private file held must not become readable by being merged into a public one.
        if deployment.plan.steps.len() > steps_before {
            deployment.plan.keep_as_private(&target, path);
        }
        Ok(())
    }

    /// Null if there is no such file.
    fn read_settings(&self, path: &Path) -> Result<Value, ShareError> {
        let files = Files::default();
        let Some(file) = JsonFile::load(&files, &self.site, Scope::User, path.to_owned()) else {
            return Ok(Value::Null);
        };
        require_accepted(&file, self.places)?;
        Ok(file.at(&[]).map(|root| root.to_json()).unwrap_or_default())
    }
}
