//! What earlier runs of one `deploy` or `pack` put in place. A later run may update what is still
//! as written.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::change::plan::{Bytes, Content, Edit, Part, Plan, Thing};
use crate::claude::facts::Scope;

pub struct Placed<'a> {
    pub owner: Thing,
    parts: BTreeMap<&'a Path, Vec<&'a Part>>,
}

impl<'a> Placed<'a> {
    /// `folder` is the repository that is deployed, or the plugin that is packed.
    pub fn by(folder: &Path, scope: Scope, recorded: &'a [Part]) -> Self {
        let owner = Thing::copy_of(folder, scope);
        let parts = recorded.iter().filter(|part| part.owner == owner);
        Self::of(owner.clone(), parts)
    }

    /// What copies from every other folder put in place. One of them may be this repository, at
    /// the place where it was before, or another clone of it.
    pub fn by_others(&self, recorded: &'a [Part]) -> Self {
        let is_other = |part: &&Part| part.owner.is_copy() && part.owner != self.owner;
        Self::of(self.owner.clone(), recorded.iter().filter(is_other))
    }

    fn of(owner: Thing, recorded: impl Iterator<Item = &'a Part>) -> Self {
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for part in recorded {
            parts.entry(part.path.as_path()).or_default().push(part);
        }
        Self { owner, parts }
    }

    /// What was written to this file, or found there already.
    pub fn at(&self, path: &Path) -> &[&'a Part] {
        self.parts.get(path).map_or(&[], Vec::as_slice)
    }

    pub fn wrote(&self, path: &Path, bytes: &Bytes) -> bool {
        let held = Some(bytes.fingerprint());
        self.at(path).iter().any(|part| part.file == held)
    }

    /// Adds a file, as an update if the one there is ours. Any other that differs is a conflict.
    /// The copy of a private file is private too.
    pub fn put(&self, plan: &mut Plan, path: &Path, new: Content) {
        let old = Content::read(path).ok().flatten();
        let is_changed = old.as_ref().is_none_or(|old| old.bytes != new.bytes);
        let Content {
            bytes,
            executable,
            access,
        } = new;
        match &old {
            Some(old) if is_changed && self.wrote(path, &old.bytes) => {
                plan.rewrite(path, &*old.bytes.0, bytes.0);
            }
            _ => plan.push(path, Edit::Create { bytes, executable }),
        }
        if executable && old.as_ref().is_some_and(|old| !old.executable) {
            plan.push(path, Edit::SetExecutable(true));
        }
        let old_access = old.map(|old| old.access).unwrap_or_default();
        if is_changed && let Some(private) = old_access.as_private_as(access) {
            plan.push(path, Edit::SetAccess(private));
        }
    }

    /// The files that are still as we wrote them, and that the plan no longer has.
    pub fn stale_files(&self, plan: &Plan) -> Vec<(&'a Path, Bytes)> {
        let planned: FxHashSet<_> = plan.steps.iter().map(|step| step.path.as_path()).collect();
        let mut stale = Vec::new();
        for &path in self.parts.keys() {
            if !planned.contains(path)
                && let Ok(Some(content)) = Content::read(path)
                && self.wrote(path, &content.bytes)
            {
                stale.push((path, content.bytes));
            }
        }
        stale
    }
}
