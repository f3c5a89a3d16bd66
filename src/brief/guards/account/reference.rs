//! What a clause takes over from those before it: "leave it alone", "not master".

use super::{Account, Fate};
use crate::brief::guards::chunks::Pause;
use crate::brief::guards::clauses::{Clause, Role};
use crate::brief::guards::commands;
use crate::brief::guards::deeds::Deed;
use crate::brief::guards::object::Object;
use crate::brief::guards::rules::branches_of;
use crate::language::phrases::guard::{Marker, Noun, Verb};

impl Account<'_> {
    /// The deed with what it takes over from the clauses before it. `None` if it only repeats them.
    pub(super) fn completed(&self, at: usize, deed: &Deed) -> Option<Deed> {
        let mut deed = deed.clone();
        let is_named = |it: &&Object| **it != Object::Pronoun;
        if deed.has(Marker::Else)
            && deed.objects().all(|it| matches!(it, Object::Noun(_)))
            && deed.except.is_empty()
            && deed.outside.is_empty()
        {
            return None;
        }
        if deed.places.contains(&Object::Pronoun)
            && deed.does(&[Verb::Push, Verb::Commit, Verb::Merge, Verb::ForcePush])
        {
            let earlier = self.clauses[..at].iter().flat_map(Clause::objects);
            deed.places = earlier
                .filter(|it| branches_of(it, false, self.project).is_some())
                .cloned()
                .collect();
            deed.places.first()?;
        }
        if deed.has(Marker::Else)
            && deed.except.is_empty()
            && deed.outside.is_empty()
            && deed.places.is_empty()
        {
            // "Tests go in tests/, never anywhere else".
            deed.except
                .clone_from(&self.deeds[at.checked_sub(1)?].last()?.places);
            deed.except.first()?;
        }
        let topic = (0..at).rev().find_map(|earlier| {
            let deed = self.deeds[earlier]
                .iter()
                .find(|it| it.objects().any(|it| is_named(&it)))?;
            Some((earlier, deed))
        });
        let Some((earlier, topic)) = topic else {
            return Some(deed);
        };
        let named = self.topic(earlier, topic);
        let has_pronoun = deed.targets.contains(&Object::Pronoun);
        let is_on_branch = |it: &Object| branches_of(it, false, self.project).is_some();
        let stands_alone = deed
            .verbs
            .iter()
            .any(|verb| commands::of_verb(*verb, self.project).is_some())
            && !(deed.does(&[Verb::Commit])
                && self.role(earlier) == Role::Statement
                && matches!(named[..], [Object::Path(_), ..]));
        let is_about_files = named
            .iter()
            .all(|it| matches!(it, Object::Path(_) | Object::Noun(_) | Object::Type(_)));
        if deed.places.contains(&Object::Pronoun) {
            deed.places.clone_from(&named);
        } else if !deed.targets.is_empty()
            && deed.targets.iter().all(is_on_branch)
            && deed.verbs.is_empty()
        {
            deed.places = std::mem::replace(&mut deed.targets, named);
        } else if deed.verbs.is_empty()
            && matches!(named[..], [Object::Command(_)])
            && self.role(earlier) == Role::Allow
            && self.clauses[at].has(Marker::To)
        {
            // "You may ssh to one host but never to the other".
            deed.places.append(&mut deed.targets);
            deed.targets = named;
        } else if has_pronoun && stands_alone && (!is_about_files || self.forbids(earlier)) {
            deed.targets.retain(|it| *it != Object::Pronoun);
        } else if has_pronoun
            || (deed.targets.is_empty()
                && !stands_alone
                && deed.traits.is_empty()
                && (deed.places.is_empty()
                    || deed.verbs.is_empty()
                    || deed.places.iter().all(|it| it.is(Noun::Root))))
        {
            if self.fates[earlier] == Fate::Enforced
                && self.is_bare(at)
                && (deed.verbs.is_empty() || self.role(at) == Role::Ask)
            {
                return None;
            }
            deed.targets.retain(|it| *it != Object::Pronoun);
            deed.targets.extend(named);
            deed.marks.extend(
                topic
                    .marks
                    .iter()
                    .filter(|it| matches!(it, Marker::Existing | Marker::Committed | Marker::New)),
            );
            if self.clauses[earlier]
                .objects()
                .any(|it| it.is(Noun::Generated))
            {
                deed.marks.push(Marker::Directly);
            }
            if deed.places.is_empty()
                && self.clauses[earlier].has(Marker::Subject)
                && deed.verbs.is_empty()
            {
                deed.places.clone_from(&topic.places);
            }
        }
        let is_contrast = deed.verbs.is_empty() && !deed.has(Marker::Protect) && earlier + 1 == at;
        if is_contrast && self.clauses[at].pause != Some(Pause::Stop) && !self.forbids(earlier)
            || is_contrast && self.is_bare(at)
        {
            let is_spelt_command = deed
                .targets
                .iter()
                .any(|it| matches!(it, Object::Command(_) | Object::Flag(_)));
            if !is_spelt_command {
                deed.verbs = topic.verbs.iter().take(1).copied().collect();
            }
        }
        Some(deed)
    }

    /// What "it" can mean after a clause: its subject, or else what it spells out.
    pub(super) fn topic(&self, at: usize, deed: &Deed) -> Vec<Object> {
        let is_spelt = |it: &Object| {
            matches!(it, Object::Snippet(..))
                || (it.text().is_some() && !matches!(it, Object::Name(_) | Object::Branch(_)))
        };
        let clause = &self.clauses[at];
        let subjects = clause.subjects();
        let all: Vec<_> = clause.objects().cloned().collect();
        for objects in [&subjects, &deed.targets, &all] {
            let spelt: Vec<_> = objects.iter().filter(|it| is_spelt(it)).cloned().collect();
            let is_only_place = matches!(spelt[..], [Object::Path(_)])
                && deed
                    .targets
                    .iter()
                    .any(|it| matches!(it, Object::Noun(noun) if *noun != Noun::Files))
                && !deed.verbs.is_empty()
                && deed.places == spelt;
            if !spelt.is_empty() && !is_only_place {
                return spelt;
            }
        }
        let mut named = deed.targets.clone();
        named.retain(|it| *it != Object::Pronoun);
        if !subjects.is_empty() && self.role(at) == Role::Statement {
            named.truncate(1);
        }
        named
    }
}
