//! Whether a clause forbids, asks first or allows. The opposite rule is the worst fault, so doubt
//! gives nothing.

use super::Stance;
use super::clauses::{CONDITIONS, Item, NEGATIONS, VERBS, What, has};
use crate::language::lexicon::Concept;

pub fn of(items: &[Item<'_>], verb_final: bool) -> Option<Stance> {
    let position = |concept| items.iter().position(|item| item.is(concept));
    let negations = items.iter().filter(|item| item.is_any(NEGATIONS)).count();
    if has(items, &[Concept::Omit]) && !has(items, &[Concept::Ask]) {
        // "Never skip the tests" wants them run.
        return None;
    }
    if let Some(ask) = position(Concept::Ask) {
        return Some(asking(items, ask, negations, verb_final));
    }
    if let Some(block) = position(Concept::Block) {
        let blocks = items
            .iter()
            .enumerate()
            .filter(|(_, item)| item.is(Concept::Block));
        let is_lifted = blocks
            .clone()
            .any(|(at, _)| at >= block && is_negated(items, at, verb_final));
        return Some(if is_lifted {
            Stance::Allow
        } else {
            Stance::Deny
        });
    }
    if let Some(needless) = position(Concept::Needless)
        && negations == 1
    {
        // 不用 is "need not" before a verb and "don't use" before a name.
        return items
            .get(needless + 1)
            .filter(|next| next.command().is_some() && items[needless].is_sign)
            .map(|_| Stance::Deny);
    }
    if negations > 0 && !forbids_its_target(items, verb_final) {
        return None;
    }
    if negations > 0
        || (has(items, &[Concept::InsteadOf]) && items.iter().any(|item| item.command().is_some()))
    {
        return Some(Stance::Deny);
    }
    if has(items, &[Concept::Only]) {
        // "X is only changed through the script" shuts every other way. "Only edit X" bans nothing
        // that we can name.
        let via = position(Concept::Via)?;
        return (has(items, &[Concept::Edit])
            && items[..via].iter().any(|item| item.path().is_some()))
        .then_some(Stance::Deny);
    }
    let may_act = has(items, &[Concept::May])
        && has(items, &[Concept::Run])
        && items.iter().any(|item| item.command().is_some());
    let has_moment = has(items, &[Concept::Before, Concept::After, Concept::Unless]);
    ((has(items, &[Concept::Allow]) || may_act && is_bare(items)) && !has_moment)
        .then_some(Stance::Allow)
}

/// Whether a verbless "not" is about the target, unlike in "pytest is not fast" and "no flaky
/// pytest runs".
fn forbids_its_target(items: &[Item<'_>], verb_final: bool) -> bool {
    let Some(not) = items.iter().position(|item| item.is_any(NEGATIONS)) else {
        return false;
    };
    let next = items[not + 1..]
        .iter()
        .find(|item| item.is_target() || item.what == What::Other);
    verb_final
        || has(items, VERBS)
        || !items.iter().any(Item::is_target)
        || next.is_none_or(Item::is_target)
}

/// A clause that speaks of asking wants to be asked, unless the asking itself is what it turns
/// down.
fn asking(items: &[Item<'_>], ask: usize, negations: usize, verb_final: bool) -> Stance {
    let complains = items[..ask]
        .iter()
        .rfind(|item| item.what != What::Other)
        .is_some_and(|item| item.is(Concept::Complaint));
    let is_unwanted =
        (negations == 1 && is_negated(items, ask, verb_final)) || (negations == 0 && complains);
    let is_permitted = has(items, &[Concept::Allow, Concept::May])
        || items[0].is_any(&[Concept::Run, Concept::Use]);
    let is_waived = negations == 0
        && has(items, &[Concept::Without])
        && is_permitted
        && !has(items, &[Concept::Complaint]);
    let acts_unasked = items[ask].is(Concept::Without) || has(items, &[Concept::Omit]);
    if (is_unwanted || is_waived) && !acts_unasked {
        Stance::Allow
    } else {
        Stance::Ask
    }
}

/// Whether a negation stands right at the item: "don't ask", "no need to ask", "聞かないで", "frag
/// nicht".
fn is_negated(items: &[Item<'_>], at: usize, verb_final: bool) -> bool {
    let is_filler = |item: &&Item<'_>| {
        item.is_any(&[
            Concept::May,
            Concept::Each,
            Concept::Complaint,
            Concept::Ask,
        ])
    };
    let before = items[..at].iter().rev().find(|item| !is_filler(item));
    let after = items[at + 1..]
        .iter()
        .find(|item| !is_filler(item) && (item.what != What::Other || !verb_final));
    let is_state = items[at].is(Concept::Block) && items[at].is_any(VERBS);
    let negates = |item: &Item<'_>| item.is_any(NEGATIONS) && !is_state;
    let negates_after = |item: &Item<'_>| {
        negates(item)
            && !item.is_any(VERBS)
            && !item.is(Concept::Block)
            && (verb_final
                || item.is(Concept::Needless)
                || !has(&items[at + 1..], VERBS) && !has(&items[..at], CONDITIONS))
    };
    // In 别每次跑ls都问我 the moment stands between the two.
    let is_timing =
        |item: &Item<'_>| item.is(Concept::Each) || (item.is(Concept::Before) && item.is_sign);
    let reaches_over = items[0].is_sign
        && negates(&items[0])
        && items[..at].iter().any(is_timing)
        && !has(items, &[Concept::Without, Concept::Unless]);
    (!verb_final && (before.is_some_and(negates) || reaches_over))
        || after.is_some_and(negates_after)
}

/// Whether the clause has next to nothing but grammar and targets, as in "block that" and "don't
/// let it".
pub fn is_bare(items: &[Item<'_>]) -> bool {
    items.iter().filter(|item| item.what == What::Other).count() <= 2
}
