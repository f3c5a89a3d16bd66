//! What narrows or reverses an instruction: a form that stays allowed, a condition, a "don't".

use super::clauses::{Clause, Item, NEGATIONS, has};
use super::{Action, Slots, Stance};
use crate::language::lexicon::Concept;
use crate::language::reading::Reading;

pub fn read(reading: &Reading<'_>, clauses: &[Clause<'_, '_>], slots: &mut Slots) {
    let gated = slots.gated_command.as_deref();
    slots.is_declined =
        slots.moment.is_some() && clauses.iter().any(|clause| declines(clause.items, gated));
    let bans = slots
        .policies
        .iter()
        .filter(|policy| (policy.stance, policy.action) == (Stance::Deny, Action::Run));
    for banned in bans.flat_map(|policy| &policy.targets) {
        for items in clauses.iter().map(|clause| clause.items) {
            let mut commands = items.iter().filter_map(Item::command);
            if has(items, NEGATIONS) && commands.clone().any(|command| command == banned) {
                let without = items.iter().find(|item| item.is(Concept::Without));
                match without.and_then(|without| flag_after(reading, without)) {
                    Some(flag) => slots.allowed_forms.push(format!("{banned} {flag}")),
                    None => {
                        slots.is_conditional |=
                            without.is_some() || items.iter().any(|item| item.path().is_some())
                    }
                }
            } else if offers(items) {
                let narrower = commands
                    .find(|command| command.len() > banned.len() && command.starts_with(banned));
                slots.allowed_forms.extend(narrower.map(str::to_owned));
            }
        }
    }
}

/// Whether a negation is about doing the work, and not about the command that has to wait for it.
fn declines(items: &[Item<'_>], gated: Option<&str>) -> bool {
    use Concept::{
        After, Ask, Before, Complaint, Each, Finish, Notify, Omit, Run, Unless, Without,
    };
    let Some(at) = items.iter().position(|item| item.is_any(NEGATIONS)) else {
        return false;
    };
    let is_order = at == 0 || items[at].is_sign;
    let rest = &items[at..];
    is_order
        && has(&rest[..rest.len().min(2)], &[Run, Notify])
        && has(items, &[Before, After, Each, Finish, Notify])
        && !has(items, &[Omit, Without, Unless, Ask, Complaint])
        && rest
            .iter()
            .find_map(Item::command)
            .is_none_or(|command| Some(command) != gated)
}

fn offers(items: &[Item<'_>]) -> bool {
    let is_offer = has(
        items,
        &[Concept::Allow, Concept::May, Concept::Instead, Concept::But],
    ) || items[0].is(Concept::Use);
    is_offer && !has(items, NEGATIONS) && !has(items, &[Concept::Complaint])
}

fn flag_after<'a>(reading: &Reading<'a>, item: &Item<'_>) -> Option<&'a str> {
    let rest = &reading.text[reading.tokens[item.tokens.end - 1].span.end..];
    let word = rest
        .split_whitespace()
        .next()?
        .trim_matches(|c: char| "`'\".,;".contains(c));
    (word.len() > 1 && word.starts_with('-')).then_some(word)
}
