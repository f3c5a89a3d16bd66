//! Bans on files.

use super::{Rule, deny, folder};
use crate::brief::guards::commands::list;
use crate::brief::guards::deeds::Deed;
use crate::brief::guards::files::Files;
use crate::brief::guards::leeway;
use crate::brief::guards::object::Object;
use crate::brief::policy::{Action, Policy};
use crate::language::phrases::guard::Verb::*;
use crate::language::phrases::guard::{FileType, Marker, Noun};

impl Rule<'_> {
    pub fn on_files(&self, target: &Object) -> Option<Vec<Policy>> {
        let deed = self.deed;
        let is_document = matches!(
            target,
            Object::Type(FileType::Markdown) | Object::Noun(Noun::Docs)
        );
        let makes = self.is(&[Create, Add])
            || (is_document && self.is(&[Write]))
            || (deed.has(Marker::New) && self.is_none_or(&[Write]));
        let by_header = deed.traits.contains(&Noun::Header);
        let mut policies = Vec::new();
        if by_header || (target.is(Noun::Generated) && deed.places.is_empty()) {
            let mut policy =
                self.touching(&Files::of(&Object::Noun(Noun::Files), self.project)?, makes)?;
            policy.limits.generated = true;
            policy.limits.directly = true;
            policies.push(policy);
        }
        let is_spelt = matches!(target, Object::Path(_))
            || deed.places.iter().any(|it| matches!(it, Object::Path(_)));
        let is_narrowed = !deed.kinds.is_empty() || deed.traits.contains(&Noun::Production);
        if (is_narrowed && !is_spelt && !(is_document && makes)) || !deed.without.is_empty() {
            return None;
        }
        let own = match target {
            Object::Noun(Noun::Code) => Files::of(&Object::Noun(Noun::Files), self.project),
            Object::Noun(Noun::Docs) if makes => {
                Files::of(&Object::Path("*.md".to_owned()), self.project)
            }
            Object::Noun(Noun::Docs) if self.project.is_folder("docs") => {
                Files::of(&Object::Path("docs/".to_owned()), self.project)
            }
            _ => Files::of(target, self.project),
        };
        if by_header || (own.is_none() && !policies.is_empty()) {
            return Some(policies);
        }
        let mut sets = Vec::new();
        for place in &deed.places {
            let is_pattern = |it: &Files| it.globs.iter().all(|it| !it.contains('/')) || makes;
            let mut files = match (place, &own, folder(place)) {
                (Object::Noun(Noun::Root), Some(own), _) if own.globs == ["*"] => Files {
                    spared: list("*/"),
                    ..own.clone()
                },
                (Object::Noun(Noun::Root), Some(own), _) => own.clone().inside("./"),
                (_, Some(own), Some(folder))
                    if matches!(target, Object::Path(_) | Object::Type(_)) && is_pattern(own) =>
                {
                    own.clone().inside(folder)
                }
                (_, Some(own), Some(folder)) if makes => own.clone().inside(folder),
                // The noun only describes what is there: "the migrations in db/".
                (Object::Path(_), _, _)
                    if matches!(target, Object::Noun(_))
                        && (own.is_some() || target.is(Noun::Generated))
                        && (folder(place).is_some() || !target.is(Noun::Scripts)) =>
                {
                    Files::of(place, self.project)?
                }
                _ => return None,
            };
            files.are_written_by_tools |= target.is(Noun::Generated) || target.is(Noun::Locks);
            sets.push(files);
        }
        if sets.is_empty() {
            sets.push(own?);
        }
        for files in sets {
            let mut policy = self.touching(&files, makes)?;
            if target.is(Noun::Migrations) && self.is(&[Edit]) && !deed.has(Marker::Directly) {
                leeway::allow_new_files(&mut policy);
            }
            policies.push(policy);
        }
        // "With sed" narrows a ban to that program, and "by hand" to Claude's own edits.
        match &deed.with[..] {
            [] => Some(policies),
            _ if target.is(Noun::Files) && deed.places.is_empty() => {
                let purpose = Deed {
                    purpose: self.verb,
                    ..Deed::default()
                };
                let rule = Rule {
                    deed: &purpose,
                    verb: Some(Use),
                    project: self.project,
                };
                let each = deed
                    .with
                    .iter()
                    .map(|it| rule.on(it).filter(|_| matches!(it, Object::Command(_))));
                Some(each.collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }

    pub(super) fn touching(&self, files: &Files, makes: bool) -> Option<Policy> {
        let deed = self.deed;
        let actions: &[Action] = match self.verb {
            _ if makes => &[Action::Create],
            Some(Edit) | None
                if files.are_secret() && (deed.has(Marker::OffLimits) || self.verb.is_none()) =>
            {
                &[Action::Edit, Action::Read]
            }
            None if deed.has(Marker::Not)
                && !deed.has(Marker::Copula)
                && files.globs.iter().all(|it| it.starts_with('*')) =>
            {
                &[Action::Create]
            }
            Some(Edit | Write | Upgrade) | None => &[Action::Edit],
            Some(Overwrite | Truncate) => &[Action::Change],
            Some(Delete | Move) => &[Action::Delete],
            Some(Read | Open | Print | Search) => &[Action::Read],
            Some(Access) => &[Action::Edit, Action::Read],
            Some(Commit | Stage | Push) => &[Action::Commit],
            _ => return None,
        };
        let mut policy = Policy::default();
        for action in actions {
            policy.bans.extend(deny(*action, &files.globs).bans);
        }
        policy.spared.clone_from(&files.spared);
        let edits = policy.bans.iter().all(|ban| ban.action.is_edit());
        policy.limits.directly =
            edits && (files.are_written_by_tools || deed.has(Marker::Directly));
        policy.limits.committed = deed.has(Marker::Committed);
        if deed.has(Marker::Existing) || deed.has(Marker::Committed) {
            leeway::allow_new_files(&mut policy);
        }
        Some(policy)
    }
}
