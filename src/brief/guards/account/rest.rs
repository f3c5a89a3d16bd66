//! The clauses that give no policy of their own.

use super::{Account, Fate};
use crate::brief::decision::Origin;
use crate::brief::guards::chunks::Pause;
use crate::brief::guards::clauses::Role;
use crate::brief::guards::leeway;
use crate::brief::guards::object::Object;
use crate::brief::guards::tokens::Item;
use crate::language::phrases::guard::{Marker, Term};

impl Account<'_> {
    /// Deals with a clause that gave no policy of its own.
    pub(super) fn settle(&mut self, at: usize) {
        let clause = self.clauses[at].clone();
        let is_after_ban = self.sources.iter().any(|it| *it < at);
        let next = self.clauses.get(at + 1);
        let is_heading = next
            .is_some_and(|it| matches!(it.pause, Some(Pause::Colon | Pause::Dash)))
            && self.fates.get(at + 1) == Some(&Fate::Enforced);
        let repeats = self.is_bare(at)
            || (clause.has(Marker::Else) && clause.objects().all(|it| it.text().is_none()));
        let is_added = clause.tokens[0].is_any(&[Marker::And, Marker::Also])
            && clause.objects().all(|it| matches!(it, Object::Noun(_)))
            && !clause.has(Marker::Instead);
        self.fates[at] = match clause.role() {
            Role::Ask
                if is_after_ban
                    && (repeats || clause.opens_with(&[Marker::When, Marker::Instead])) =>
            {
                let last = self.sources.iter().copied().filter(|it| *it < at).max();
                for (policy, _) in self
                    .policies
                    .iter_mut()
                    .zip(&self.sources)
                    .filter(|(_, it)| Some(**it) == last)
                {
                    for ban in &mut policy.bans {
                        ban.ask = true;
                    }
                }
                Fate::Enforced
            }
            Role::Ban | Role::Ask if is_heading => Fate::Told,
            Role::Ban
                if !self.sources.is_empty()
                    && repeats
                    && self.deeds[at].iter().all(|it| !it.is_unclear) =>
            {
                Fate::Enforced
            }
            Role::Ban | Role::Gate if !self.sources.is_empty() && clause.has_subject() => {
                Fate::Told
            }
            Role::Ban if self.is_aside(at) => Fate::Told,
            Role::Ban | Role::Ask | Role::Gate => Fate::LeftOver,
            Role::Statement if is_after_ban && is_added && clause.pause == Some(Pause::Stop) => {
                Fate::LeftOver
            }
            Role::Statement => Fate::Told,
            // The rest of a list, whose items are unknown.
            Role::Order
                if self.origin == Origin::MemoryFile
                    && clause.pause == Some(Pause::Comma)
                    && clause.tokens.iter().all(|it| it.verb().is_none()) =>
            {
                Fate::LeftOver
            }
            Role::Only if self.sources.is_empty() => Fate::LeftOver,
            _ if self.sources.is_empty() => Fate::Told,
            Role::Order
                if clause.tokens[0].is(Marker::Also) || (is_added && clause.has(Marker::Must)) =>
            {
                Fate::LeftOver
            }
            role => self.offer(
                at,
                clause.has(Marker::Allow)
                    || role == Role::Allow
                    || (role == Role::Only && self.is_bare_place(at)),
            ),
        };
    }

    /// Whether a clause with a negation adds no ban to those that are enforced.
    pub(super) fn is_aside(&self, at: usize) -> bool {
        let clause = &self.clauses[at];
        let spelt: Vec<_> = clause
            .objects()
            .filter(|it| !matches!(it, Object::Name(_)))
            .filter_map(Object::text)
            .collect();
        let is_after_ban = self.sources.iter().any(|it| *it < at);
        // "Fix the code, not the expected output".
        let is_contrast = is_after_ban
            && self.fates[at - 1] == Fate::Told
            && self.role(at - 1) == Role::Order
            && clause.tokens[0].is_any(&[Marker::Not, Marker::InsteadOf])
            && clause.pause != Some(Pause::Stop)
            && clause.tokens.get(1).is_some_and(|it| it.verb().is_none());
        // "The bot can't merge those".
        let is_report = is_after_ban
            && spelt.is_empty()
            && clause
                .tokens
                .iter()
                .take_while(|it| !it.is(Marker::Not))
                .any(|it| matches!(it.item, Item::Word(_)))
            && !clause.has(Marker::Must)
            && clause.pause != Some(Pause::Stop);
        let is_said_again = |text: &&str| {
            let later = self
                .policies
                .iter()
                .zip(&self.sources)
                .filter(|(_, it)| **it == at + 1);
            later
                .flat_map(|(policy, _)| &policy.bans)
                .any(|ban| ban.target == *text)
        };
        // "I don't want those values in the chat".
        let opening = self.text[clause.span()]
            .split(' ')
            .next()
            .unwrap_or_default();
        let is_motive = is_after_ban
            && spelt.is_empty()
            && Term::of(opening) == Some(Term::Marker(Marker::Subject))
            && clause.tokens.iter().all(|it| it.verb().is_none());
        is_motive
            || is_contrast
            || is_report
            || (!spelt.is_empty() && spelt.iter().all(is_said_again))
    }

    /// "Only in tests".
    pub(super) fn is_bare_place(&self, at: usize) -> bool {
        self.deeds[at]
            .iter()
            .all(|it| it.verbs.is_empty() && it.targets.is_empty())
    }

    pub(super) fn offer(&mut self, at: usize, is_allowed: bool) -> Fate {
        // An offer after a ban is about that ban's sentence, and one before any is about them all.
        let last = self.sources.iter().copied().filter(|it| *it < at).max();
        let start = last.map_or(0, |last| {
            (0..=last)
                .rfind(|it| self.clauses[*it].pause == Some(Pause::Stop))
                .unwrap_or(0)
        });
        let first = self.sources.iter().position(|it| *it >= start).unwrap_or(0);
        for deed in &self.deeds[at] {
            let is_about_ban =
                deed.targets.iter().all(|it| *it == Object::Pronoun) && deed.verbs.is_empty();
            let is_understood =
                !deed.is_unclear && !deed.places.iter().any(|it| matches!(it, Object::Name(_)));
            if is_allowed
                && is_about_ban
                && !is_understood
                && deed.targets.contains(&Object::Pronoun)
            {
                return Fate::LeftOver;
            }
            let policies = &mut self.policies[first..];
            self.passes
                .extend(leeway::make_room(policies, deed, is_allowed, self.project));
        }
        Fate::Told
    }
}
