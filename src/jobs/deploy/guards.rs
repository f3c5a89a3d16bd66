//! Merging the repository's guards into those of user scope, by name.

use std::path::Path;

use super::{Deployment, Run};
use crate::change::plan::Edit;
use crate::claude::project::{Files, guards_file};
use crate::format::yaml_map::say_the_same;
use crate::jobs::share::placed::Placed;
use crate::jobs::share::{LeftOut, Reason, ShareError, require_sound};
use crate::runtime::guard::file::{self, GuardsFile};

impl Run<'_> {
    pub(super) fn merge_guards(
        &self,
        path: &Path,
        deployment: &mut Deployment,
    ) -> Result<(), ShareError> {
        let load = |path: &Path| GuardsFile::load(&Files::default(), path.to_owned());
        let repository = load(path).unwrap_or_default();
        require_sound(&repository, self.places)?;
        let target = self.live.join(guards_file::SHARED);
        let live = load(&target).unwrap_or_default();
        let deployed = deployed_guards(&self.placed, &target);
        let deployed_by_others = deployed_guards(&self.placed_by_others, &target);
        let steps_before = deployment.plan.steps.len();
        for entry in &repository.entries {
            let name = entry.name();
            let wanted = repository.text_of(name).unwrap_or_else(|| entry.render());
            let held = live.text_of(name);
            let mut versions = deployed.iter().filter(|(known, _)| *known == name);
            let was_deployed = versions.clone().next().is_some()
                || deployed_by_others
                    .iter()
                    .any(|(known, text)| *known == name && say_the_same(Some(text), Some(&wanted)));
            let is_ours = versions.any(|(_, text)| say_the_same(Some(text), held.as_deref()));
            let differs = held.is_some() && !say_the_same(Some(&wanted), held.as_deref());
            // With no user scope at all, we start afresh.
            let was_removed = held.is_none() && was_deployed && self.live.exists();
            if was_removed && !self.options.restore {
                deployment
                    .left_out
                    .push(LeftOut::new(show(name), Reason::Changed));
            } else if differs && !is_ours && self.options.keep {
                deployment
                    .left_out
                    .push(LeftOut::new(show(name), Reason::Kept));
            } else {
                let from = if is_ours { held } else { None };
                let edit = file::edit(name, from, Some(wanted));
                deployment.plan.push(&target, Edit::Yaml(edit));
            }
        }
        if deployment.plan.steps.len() > steps_before {
            deployment.plan.keep_as_private(&target, path);
        }
        for (name, text) in deployed {
            let is_dropped = repository.entries.iter().all(|it| it.name() != name);
            if is_dropped && say_the_same(Some(text), live.text_of(name).as_deref()) {
                deployment.stale.push(show(name));
            }
        }
        Ok(())
    }
}

/// The name and lines of each version of a guard that an earlier deploy wrote.
fn deployed_guards<'a>(placed: &Placed<'a>, target: &Path) -> Vec<(&'a str, &'a str)> {
    let mut deployed = Vec::new();
    for part in placed.at(target) {
        if let Some(Edit::Yaml(inverse)) = &part.inverse
            && let Some(text) = &inverse.from
        {
            deployed.push((inverse.name.as_str(), text.as_str()));
        }
    }
    deployed
}

fn show(name: &str) -> String {
    format!("`{name}` in {}", guards_file::SHARED)
}
