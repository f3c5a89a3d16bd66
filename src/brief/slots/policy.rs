//! The bans, asks and permissions in a text, each with exactly the paths or commands that it
//! governs.

use std::ops::Range;

use super::clauses::{CONDITIONS, Clause, Item, JOINERS, VERBS, What, has};
use super::targets::{actions, excepted, governed, is_run, path_actions, target, target_text};
use super::{Action, Policy, Stance, globs, stance};
use crate::language::lexicon::Concept;
use crate::language::reading::Reading;

#[derive(Debug, Default)]
pub struct Policies {
    pub all: Vec<Policy>,
    /// The stance and action of the first governing clause, which may have named no target.
    pub first: Option<(Stance, Option<Action>)>,
    /// The tokens from the first clause that gave a policy to the last.
    pub tokens: Option<Range<usize>>,
    pub exceptions: Vec<String>,
}

pub fn read(reading: &Reading<'_>, clauses: &[Clause<'_, '_>]) -> Policies {
    let verb_final = reading.is_verb_final();
    let stances: Vec<_> = clauses
        .iter()
        .map(|clause| stance_of(clause, verb_final))
        .collect();
    let mut policies = Policies::default();
    for (index, clause) in clauses.iter().enumerate() {
        if has(clause.items, &[Concept::Except]) {
            policies.exceptions.extend(
                excepted(reading, clause.items)
                    .iter()
                    .filter_map(target_text),
            );
        }
        let Some(stance) = stances[index] else {
            continue;
        };
        let own = governed(reading, clause.items, stance);
        let has_target = clause.items.iter().any(Item::is_target);
        let mut found = Vec::new();
        let mut governor = clause.items;
        if has_target {
            found.push((own, clause.items));
            // In "edit a, not b" the second clause has the first one's verb.
            let previous = clauses[..index]
                .last()
                .filter(|previous| previous.sentence == clause.sentence);
            let lends = |previous: &&Clause<'_, '_>| {
                has(previous.items, &[Concept::Edit, Concept::Read]) && !has(own, VERBS)
            };
            governor = previous
                .filter(lends)
                .map_or(governor, |previous| previous.items);
        } else if (stance::is_bare(clause.items)
            || has(clause.items, &[Concept::Block, Concept::Ask]))
            && !has_exception(&clauses[index..])
        {
            found.extend(
                referents(clauses, &stances, index)
                    .into_iter()
                    .map(|other| (governed(reading, other.items, stance), other.items)),
            );
        }
        if !has_target
            && has(own, &[Concept::Edit, Concept::Read])
            && !has_exception(&clauses[index..])
            && policies.add_file_types(reading, stance, own)
        {
            continue;
        }
        policies.first = policies
            .first
            .or_else(|| Some((stance, actions(own).first().copied())));
        for (targets, context) in found {
            if policies.add(reading, stance, targets, [context, governor]) {
                let own = clause.tokens();
                let start = policies.tokens.as_ref().unwrap_or(&own).start;
                let end = own.end.max(context[context.len() - 1].tokens.end);
                policies.tokens = Some(start..end);
            }
        }
    }
    if asks_alone(clauses, &stances) {
        for policy in &mut policies.all {
            if policy.stance == Stance::Deny {
                policy.stance = Stance::Ask;
            }
        }
    }
    if policies.all.is_empty() {
        policies.add_complaint(reading, clauses, &stances);
    }
    policies
}

/// Whether a clause asks to be asked, and names nothing itself. "Don't run X; ask me first" and
/// "unless I say so, never X" are then one rule.
fn asks_alone(clauses: &[Clause<'_, '_>], stances: &[Option<Stance>]) -> bool {
    clauses.iter().zip(stances).any(|(clause, stance)| {
        *stance == Some(Stance::Ask)
            && !clause.items.iter().any(Item::is_target)
            && !has(clause.items, &[Concept::Instead, Concept::Complaint])
            && (has(clause.items, CONDITIONS) || clause.sentence == 0)
    })
}

/// Whether the first of the clauses is about everything else: "edits elsewhere are blocked".
fn has_exception(clauses: &[Clause<'_, '_>]) -> bool {
    has(clauses[0].items, &[Concept::Except])
        || clauses
            .get(1)
            .is_some_and(|next| next.items[0].is(Concept::Except))
}

fn stance_of(clause: &Clause<'_, '_>, verb_final: bool) -> Option<Stance> {
    if clause.items[0].is_any(&[Concept::Because, Concept::Except]) {
        return None;
    }
    let stance = stance::of(clause.items, verb_final)?;
    // "Never commit without running the tests" is a gate, and no ban on committing.
    let is_gate = stance == Stance::Deny
        && has(
            clause.items,
            &[Concept::Without, Concept::Unless, Concept::Before],
        )
        && {
            let condition = clause
                .items
                .iter()
                .position(|item| item.is_any(CONDITIONS))
                .unwrap_or_default();
            clause.items[condition..]
                .iter()
                .any(|item| item.command().is_some())
        };
    (!is_gate).then_some(stance)
}

/// The clauses that hold what "block that" or "never edit these:" points to.
fn referents<'c, 'i, 'a>(
    clauses: &'c [Clause<'i, 'a>],
    stances: &[Option<Stance>],
    index: usize,
) -> Vec<&'c Clause<'i, 'a>> {
    let is_offer = |clause: &Clause<'_, '_>| {
        !has(clause.items, &[Concept::Complaint, Concept::If])
            && !clause.items[0].is_target()
            && has(
                clause.items,
                &[
                    Concept::Instead,
                    Concept::Because,
                    Concept::Except,
                    Concept::Only,
                    Concept::Use,
                ],
            )
    };
    let has_target = |at: &usize| clauses[*at].items.iter().any(Item::is_target);
    let is_free = |at: &usize| stances[*at].is_none() && !is_offer(&clauses[*at]);
    let is_subject = |at: &usize| {
        let items = clauses[*at].items;
        items[0].is_target()
            || has(
                items,
                &[
                    Concept::Complaint,
                    Concept::If,
                    Concept::Edit,
                    Concept::Read,
                    Concept::Run,
                ],
            )
            || has(clauses[index].items, &[Concept::Block])
    };
    let own = clauses[index].items;
    let adds_a_verb = has(own, &[Concept::Edit, Concept::Read])
        && own.iter().all(|item| item.what != What::Other)
        && !has(own, &[Concept::Ask]);
    // Of "X is generated from Y. Never edit it", the subject is meant.
    let earlier = (index.saturating_sub(4)..index)
        .filter(has_target)
        .filter(is_subject)
        .filter(|at| is_free(at) || adds_a_verb);
    let earlier = earlier.min_by_key(|&at| clauses[index].sentence - clauses[at].sentence);
    let is_listed = |at: &usize| {
        let items = clauses[*at].items;
        is_free(at)
            && items
                .iter()
                .find(|item| !item.is_any(&[Concept::May, Concept::Run]))
                .is_some_and(Item::is_target)
    };
    // A line of a list may go on to explain itself.
    let is_comment =
        |at: &usize| clauses[*at].sentence == clauses[at - 1].sentence && at - 1 != index;
    let later = (index + 1..clauses.len())
        .take_while(|at| earlier.is_none() && (is_listed(at) || is_comment(at)))
        .filter(|at| !is_comment(at));
    earlier
        .into_iter()
        .chain(later)
        .map(|at| &clauses[at])
        .collect()
}

impl Policies {
    /// Adds the targets among `items`, whose verb may be in either context. Says whether there were
    /// any.
    fn add(
        &mut self,
        reading: &Reading<'_>,
        stance: Stance,
        items: &[Item<'_>],
        contexts: [&[Item<'_>]; 2],
    ) -> bool {
        let mut added = false;
        let has_typed = items
            .iter()
            .any(|item| item.command().is_some() && !item.is_in_words());
        for (at, item) in items.iter().enumerate() {
            let found = match item.what {
                What::Path(_) => path_actions(reading, items, at, contexts),
                What::Command { in_words, .. }
                    if is_run(reading, items, at)
                        && !(in_words
                            && has_typed
                            && !items[..at].last().is_some_and(|last| last.is_any(JOINERS))) =>
                {
                    vec![Action::Run]
                }
                _ => continue,
            };
            for (action, target) in found
                .into_iter()
                .filter_map(|action| Some((action, target(reading, item)?)))
            {
                added = true;
                match self
                    .all
                    .iter_mut()
                    .find(|policy| (policy.stance, policy.action) == (stance, action))
                {
                    Some(policy) if policy.targets.contains(&target) => {}
                    Some(policy) => policy.targets.push(target),
                    None => self.all.push(Policy {
                        stance,
                        action,
                        targets: vec![target],
                    }),
                }
            }
        }
        added
    }

    /// Adds the files that "never edit lock files" names in words. Says whether there were any.
    fn add_file_types(
        &mut self,
        reading: &Reading<'_>,
        stance: Stance,
        items: &[Item<'_>],
    ) -> bool {
        let mut others = items.iter().filter(|item| item.what == What::Other);
        let (Some(first), Some(last)) = (others.clone().next(), others.next_back()) else {
            return false;
        };
        let is_one_word = last.tokens.end - first.tokens.start <= if first.is_sign { 2 } else { 1 };
        let targets = globs::of(
            reading,
            first.tokens.start..reading.tokens.len().min(last.tokens.end + 1),
            &[],
        );
        let is_named = is_one_word && !targets.is_empty();
        if is_named {
            self.all
                .extend(actions(items).into_iter().map(|action| Policy {
                    stance,
                    action,
                    targets: targets.clone(),
                }));
            self.tokens
                .get_or_insert(items[0].tokens.start..items[items.len() - 1].tokens.end);
        }
        is_named
    }

    /// "It keeps editing X" wants that to stop, though it never says so.
    fn add_complaint(
        &mut self,
        reading: &Reading<'_>,
        clauses: &[Clause<'_, '_>],
        stances: &[Option<Stance>],
    ) {
        let is_wish = clauses.iter().any(|clause| {
            has(
                clause.items,
                &[
                    Concept::Omit,
                    Concept::After,
                    Concept::Before,
                    Concept::Without,
                ],
            )
        });
        if is_wish {
            return;
        }
        let complains = |(clause, stance): &(&Clause<'_, '_>, &Option<Stance>)| {
            let is_order = clause.items[0].is_any(VERBS);
            let is_about_a_check = clause.tokens().any(|at| {
                reading
                    .at(at)
                    .has_any(&[Concept::Check, Concept::Formatter])
            });
            let has_deed = has(clause.items, &[Concept::Edit, Concept::Read]) || !is_about_a_check;
            stance.is_none() && has(clause.items, &[Concept::Complaint]) && has_deed && !is_order
        };
        let Some((clause, _)) = clauses.iter().zip(stances).find(complains) else {
            return;
        };
        if self.add(
            reading,
            Stance::Deny,
            governed(reading, clause.items, Stance::Deny),
            [clause.items; 2],
        ) {
            self.tokens = Some(clause.tokens());
        }
    }
}
