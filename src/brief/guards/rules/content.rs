//! Bans on a text in files, messages and pull requests.

use super::{Rule, deny, folder};
use crate::brief::guards::commands::{self, list};
use crate::brief::guards::files::Files;
use crate::brief::guards::object::Object;
use crate::brief::guards::texts;
use crate::brief::policy::{Action, Policy};
use crate::language::phrases::guard::Verb::*;
use crate::language::phrases::guard::{Marker, Noun, Snippet};

impl Rule<'_> {
    pub(super) fn dependencies(&self) -> Vec<Policy> {
        let mut adds = deny(Action::Run, commands::adds(self.project));
        adds.limits.with_operand = true;
        let mut policies = vec![adds];
        for (manifest, pattern) in texts::DEPENDENCIES {
            if self.project.is_file(manifest) {
                let mut entries = deny(Action::Add, [pattern.text()]);
                entries.limits.files.push((*manifest).to_owned());
                policies.push(entries);
            }
        }
        policies
    }

    pub(super) fn versions(&self) -> Option<Vec<Policy>> {
        let mut policy = deny(Action::Remove, [texts::VERSION.text()]);
        policy.limits.files = self.scope()?;
        if policy.limits.files.is_empty() {
            policy.limits.files = list("package.json, pyproject.toml, Cargo.toml");
            policy.limits.files.retain(|it| self.project.has(it));
        }
        let has_manifest = policy
            .limits
            .files
            .iter()
            .any(|it| it.ends_with("package.json"));
        let mut policies = vec![policy];
        if has_manifest {
            let mut bumps = deny(Action::Run, ["npm version"]);
            bumps.limits.with_operand = true;
            policies.push(bumps);
        }
        (!policies[0].limits.files.is_empty()).then_some(policies)
    }

    /// The files that the deed's places stand for. Empty for all code.
    pub(super) fn scope(&self) -> Option<Vec<String>> {
        let places = &self.deed.places;
        let is_type = |it: &&Object| matches!(it, Object::Type(_));
        let folders: Vec<_> = places.iter().filter_map(folder).collect();
        let is_narrowed = !folders.is_empty() && places.iter().any(|it| is_type(&it));
        let mut globs = Vec::new();
        for place in places {
            match place {
                Object::Noun(Noun::Code | Noun::Message | Noun::PullRequest) => {}
                Object::Noun(Noun::Files) if places.len() > 1 => {}
                _ if is_narrowed && folder(place).is_some() => {}
                Object::Type(_) if is_narrowed => {
                    let files = Files::of(place, self.project)?;
                    globs.extend(folders.iter().flat_map(|it| files.clone().inside(it).globs));
                }
                _ => globs.extend(Files::of(place, self.project)?.globs),
            }
        }
        Some(globs)
    }

    /// A ban on a text: in files, in commit messages or in pull requests.
    pub fn adding(&self, target: &Object) -> Option<Vec<Policy>> {
        let deed = self.deed;
        // A mock that a tool wrote looks the same as one written by hand.
        if deed.has(Marker::Directly) && matches!(target, Object::Snippet(Snippet::Mock, _)) {
            return None;
        }
        let mut texts = texts::of(target, self.verb, self.project)?;
        let is_credit = matches!(
            target,
            Object::Noun(Noun::CoAuthor | Noun::Attribution | Noun::SignOff)
        );
        let action = match self.verb {
            Some(Delete | Edit | Overwrite)
                if matches!(target, Object::Code(_) | Object::Snippet(..)) =>
            {
                Action::Remove
            }
            None
            | Some(
                Add | Write | Use | Hardcode | Import | Create | Commit | Push | Stage | Run | Skip
                | Print | Install,
            ) => Action::Add,
            _ => return None,
        };
        let is_explained =
            |it: &Object| (it.is(Noun::Secrets) && self.verb.is_some()) || self.is(&[Skip]);
        if !deed.without.is_empty() || !(deed.kinds.is_empty() || is_explained(target)) {
            return None;
        }
        for object in &deed.with {
            if self.is(&[Skip]) {
                texts.clear();
            }
            texts.extend(texts::of(object, None, self.project).filter(|_| self.is(&[Skip]))?);
        }
        let in_messages = deed.names(Noun::Message) || is_credit && !deed.names(Noun::PullRequest);
        let mut policies = Vec::new();
        if in_messages {
            policies.push(deny(Action::Message, texts.clone()));
        }
        if deed.names(Noun::PullRequest) {
            let mut policy = deny(Action::Run, ["gh pr create", "gh pr edit"]);
            policy.limits.with.clone_from(&texts);
            policies.push(policy);
        }
        let is_message = |it: &Object| it.is(Noun::Message) || it.is(Noun::PullRequest);
        if policies.is_empty() || !deed.places.iter().all(is_message) {
            let is_prose = matches!(target, Object::Snippet(Snippet::Emoji | Snippet::EmDash, _));
            let mut policy = deny(action, texts);
            policy.limits.files = self.scope()?;
            if deed.places.iter().any(|it| it.is(Noun::Code))
                && !policy.limits.files.is_empty()
                && deed.places.iter().any(|it| it.is(Noun::Docs))
                || (is_prose && deed.places.is_empty())
            {
                policy.limits.files = list("*");
            }
            if target.is(Noun::Secrets) && policy.limits.files.is_empty() {
                policy.spared = list(".env, .env.local");
            }
            policies.push(policy);
        }
        Some(policies)
    }
}
