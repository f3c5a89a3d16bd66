//! The clauses that order work at some moment.

use super::{Account, Fate};
use crate::brief::guards::chunks::Pause;
use crate::brief::guards::clauses::{Clause, Role};
use crate::brief::guards::object::Object;
use crate::brief::guards::tokens::Item;
use crate::brief::{Moment, Slots};
use crate::language::phrases::Phrases;
use crate::language::phrases::guard::{Marker, Noun, Verb, order_of_checks};
use crate::language::phrases::request::Chore;
use indexmap::IndexSet;
use std::ops::Range;

impl Account<'_> {
    /// Marks each run of clauses that orders work at some moment.
    pub(super) fn find_chores(&mut self) {
        let has_moment = |it: &Clause| it.has(Marker::Before) || it.has(Marker::After);
        let ends_gate = |at: usize| {
            let clause = &self.clauses[at];
            let is_spelt = clause
                .objects()
                .any(|it| matches!(it, Object::Flag(_) | Object::Path(_) | Object::Code(_)));
            at > 0 && clause.has(Marker::Outcome) && !is_spelt && has_moment(&self.clauses[at - 1])
        };
        let may_be_chore = |at| matches!(self.role(at), Role::Order | Role::Gate) || ends_gate(at);
        let mut runs: Vec<Range<usize>> = Vec::new();
        for (at, clause) in self
            .clauses
            .iter()
            .enumerate()
            .filter(|(at, _)| may_be_chore(*at))
        {
            match runs.last_mut() {
                Some(run)
                    if run.end == at
                        && (clause.pause != Some(Pause::Stop)
                            || clause.role() == Role::Gate
                            || clause.opens_with(&[Marker::When]))
                        && !(has_moment(clause)
                            && self.clauses[run.clone()].iter().any(has_moment)) =>
                {
                    run.end += 1
                }
                _ => runs.push(at..at + 1),
            }
        }
        for run in runs {
            let clauses = &self.clauses[run.clone()];
            let orders = self.gates(clauses).unwrap_or_else(|| {
                // "… and stop if it fails" is what the hook does anyway.
                let is_tail = clauses.len() > 1
                    && has_moment(&clauses[0])
                    && self.role(run.end - 1) != Role::Order;
                vec![self.typed(run.start..run.end - usize::from(is_tail))]
            });
            let is_chore = match Slots::of(&orders[0]).moment {
                _ if clauses[0].opens_with(&[Marker::Instead]) => false,
                Some(Moment::AfterEdit) => {
                    run.start == 0
                        || clauses.iter().any(has_moment)
                        || clauses[0].opens_with(&[Marker::Also])
                        || clauses[0].tokens[0].is(Marker::And)
                }
                Some(Moment::BeforeCommand) => {
                    clauses.iter().any(|it| {
                        has_moment(it)
                            || it.role() == Role::Gate
                            || it.has(Marker::Unless)
                            || it.has(Marker::Must)
                    }) || clauses.len() == self.clauses.len()
                }
                moment => moment.is_some(),
            };
            if is_chore {
                self.chores.extend(orders);
                self.fates[run].fill(Fate::Chore);
            }
        }
    }

    /// "Never commit or push with failing tests" as an order for each, if it names all plainly.
    pub(super) fn gates(&self, clauses: &[Clause]) -> Option<Vec<String>> {
        let mut gated = IndexSet::new();
        let mut checks = IndexSet::new();
        for token in clauses.iter().flat_map(|it| &it.tokens) {
            let typed = &self.text[token.span.clone()];
            match &token.item {
                Item::Verb(Verb::Commit) => gated.insert("git commit"),
                Item::Verb(Verb::Push) => gated.insert("git push"),
                Item::Object(Object::Command(it)) if it == "git commit" || it == "git push" => {
                    gated.insert(it)
                }
                Item::Object(Object::Command(it) | Object::Path(it)) => {
                    checks.insert(format!("`{it}`"))
                }
                Item::Object(Object::Noun(Noun::Code | Noun::Files) | Object::Pronoun) => continue,
                Item::Object(_) | Item::Word(_) => {
                    checks.insert(Chore::find_any(typed).next()?.1.name())
                }
                Item::Verb(Verb::Skip)
                | Item::Marker(Marker::Needless | Marker::After | Marker::Reserved) => return None,
                _ => continue,
            };
        }
        let has_gate = clauses.iter().any(|it| it.role() == Role::Gate);
        let is_plain = clauses
            .iter()
            .all(|it| it.role() == Role::Gate || it.has(Marker::Before) || it.has(Marker::Outcome));
        let is_wanted = has_gate || (gated.len() > 1 && clauses[0].has(Marker::Before));
        if !is_wanted || !is_plain || checks.is_empty() || gated.is_empty() {
            return None;
        }
        let checks: Vec<_> = checks.into_iter().collect();
        Some(
            gated
                .iter()
                .map(|it| order_of_checks(&checks, it))
                .collect(),
        )
    }
}
