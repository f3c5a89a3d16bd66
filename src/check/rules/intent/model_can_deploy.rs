//! Claude can start a skill that deploys or publishes.

use crate::brief::{Cue, Slots};
use crate::check::rules::prelude::*;
use crate::claude::client::listing::{Entry, Standing};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Skill;
use crate::language::words::words;

pub const RULE: Rule = Rule {
    name: "model-can-deploy",
    severity: Severity::Warning,
    summary: "Claude can start a skill that deploys or publishes.",
    explanation: "\
Claude starts a skill whenever its description seems to fit. One whose steps
deploy, publish or release should wait for you to type its name. It is only a
hint unless the description opens with shipping to production, and nothing shows
that this was a choice: neither a trigger in the description nor trigger tests.",
    bad: &[file(
        ".claude/skills/deploy/SKILL.md",
        "\
---
description: Deploys the app to production.
---
1. Run `npm run build`.
2. Deploy with `fly deploy`.
",
    )],
    good: &[file(
        ".claude/skills/deploy/SKILL.md",
        "\
---
description: Deploys the app to production.
disable-model-invocation: true
---
1. Run `npm run build`.
2. Deploy with `fly deploy`.
",
    )],
    check,
};

/// How many words into a description "deploys" still says what the skill does.
const OPENING_WORDS: usize = 8;

fn check(cx: &Context, report: &mut Report) {
    for entry in &cx.listing().skills {
        let is_startable = matches!(
            entry.standing,
            Standing::Listed | Standing::OverBudget | Standing::Waiting { .. }
        );
        if !is_startable || !cx.reports(&entry.document.path) || !is_shipping(entry) {
            continue;
        }
        let skill = Subject {
            role: Role::Skill,
            document: entry.document,
        };
        let is_decided = skill
            .fields()
            .iter()
            .any(|field| field.key.to_lowercase().ends_with("invocation"));
        if is_decided
            || skill.frontmatter.flag("user-invocable") == Some(false)
            || !Slots::of(skill.body()).cues.contains(&Cue::SideEffects)
        {
            continue;
        }
        let message = format!(
            "`{}` has side effects, and Claude can start it whenever it seems to fit",
            entry.name
        );
        let found = report
            .at(skill, &skill.span_of_key(&["description"]), message)
            .help("add `disable-model-invocation: true`, so that only you can");
        let reaches_users =
            Skill::Shipping.starts(&entry.text) && Skill::Production.is_in(&entry.text);
        let is_a_choice =
            Skill::Trigger.is_in(&entry.text) || cx.exists(&skill.folder().join("evals"));
        if !reaches_users || is_a_choice {
            found.severity(Severity::Hint);
        }
    }
}

fn is_shipping(entry: &Entry) -> bool {
    let is_named = |list: Skill| words(&entry.document.slug).any(|word| list.is(word.text));
    let mut opening = words(&entry.text).take(OPENING_WORDS);
    let ships = Skill::Shipping.starts(&entry.text)
        || opening.any(|word| Skill::Ships.is(word.text))
        || is_named(Skill::Shipping);
    ships && !is_named(Skill::AboutShipping)
}
