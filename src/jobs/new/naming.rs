//! Deriving a name from what a person typed.

use indexmap::IndexSet;

use super::fields::{COMMAND, URL};
use super::{Request, describe};
use crate::brief::Slots;
use crate::claude::facts::{Kind, names};
use crate::format::name::Name;
use crate::jobs::blueprints::Blueprint;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Signal;
use crate::language::{lead_in, negation};
use crate::runtime::guard::Ban;
use crate::system::state;

pub(super) fn derive(
    request: &Request,
    slots: &Slots,
    bans: &[Ban],
    blueprint: &Blueprint,
) -> Name {
    let is_preset = blueprint
        .manifest
        .fields
        .keys()
        .any(|key| key == URL.key || key == COMMAND.key);
    let named = match request.kind {
        Kind::Mcp if is_preset => Name::from_words(&blueprint.name),
        Kind::Mcp => super::mcp::name(request, slots),
        Kind::Hook => super::hook::name(request, slots, bans, blueprint),
        _ if request.text.is_none() && blueprint.is_self_contained() => {
            Name::from_words(&blueprint.name)
        }
        _ => of_task(request.said()).or_else(|| slots.name.clone()),
    };
    // A text with no Latin word still gets the same name every time.
    let name = named.unwrap_or_else(|| {
        let fingerprint = state::fingerprint(request.said().as_bytes());
        Name::joined(request.kind.as_str(), &fingerprint[..6])
    });
    let is_built_in =
        names::BUILT_IN_COMMANDS.contains(&name.as_str()) || name.as_str() == names::SYNCED_SKILLS;
    if request.kind == Kind::Skill && is_built_in {
        Name::joined("our", name.as_str())
    } else {
        name
    }
}

/// From the task's first clause alone, since a later "never edit" would make it a guard's name.
fn of_task(text: &str) -> Option<Name> {
    let prose = describe::prose(text);
    let task = lead_in::task(prose.lines().next()?);
    let task = Signal::Occasion.after(task).unwrap_or(task);
    let clause = task
        .split([',', ';', '，', '：'])
        .next()?
        .split(": ")
        .next()?;
    let name = Slots::of(clause).name?;
    // Without its negation, a name would say the opposite of its text.
    let negation = negation::starts_with_negation(clause).then_some("no");
    let words: IndexSet<_> = negation
        .into_iter()
        .chain(name.as_str().split('-'))
        .collect();
    Name::from_words(&Vec::from_iter(words).join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_says_the_task_and_not_how_it_was_put() {
        for (text, name) in [
            (
                "Hey Claude, could you please write a PR description?",
                "write-pr-description",
            ),
            ("When I ask for a changelog, read the commits", "changelog"),
            (
                "Steps:\n1. Open the Figma export\n2. Convert the icons",
                "open-figma",
            ),
            (
                "```bash\nkubectl get pods\n```\nDebug staging.",
                "debug-staging",
            ),
            ("no emojis, no flattery", "no-emojis"),
            ("For tests under tests/e2e, use data-testid", "tests-e2e"),
        ] {
            assert_eq!(of_task(text).unwrap().as_str(), name);
        }
    }
}
