//! Claude can start a skill that deploys or publishes.

use crate::brief::{Cue, Slots};
use crate::check::rules::prelude::*;
use crate::claude::client::listing::{Entry, Standing};
use crate::language::words;

pub const RULE: Rule = Rule {
    name: "model-can-deploy",
    severity: Severity::Warning,
    summary: "Claude can start a skill that deploys or publishes.",
    explanation: "\
Claude starts a skill whenever its description seems to fit. One whose steps
deploy, publish or release should wait for you to type its name. If it has
trigger tests, this was a choice, and is only a hint.",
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

/// What a skill's name, or the first word of its description, says when shipping is its whole job.
const SHIPPING: &[&str] = &[
    "deploy",
    "deploys",
    "publish",
    "publishes",
    "release",
    "releases",
    "ship",
    "ships",
    "rollout",
];
const SHIPPING_UNSPACED: &[&str] = &["部署", "發布", "发布", "デプロイ"];
/// Words in a name that make it a skill about shipping, rather than one that ships.
#[rustfmt::skip]
const ABOUT: &[&str] = &["note", "notes", "checklist", "check", "guide", "patterns", "review", "status", "plan", "docs", "audit", "readiness"];

fn check(cx: &Context, report: &mut Report) {
    let is_startable = |entry: &&Entry| {
        matches!(
            entry.standing,
            Standing::Listed | Standing::OverBudget | Standing::Waiting { .. }
        )
    };
    for entry in cx
        .listing()
        .skills
        .iter()
        .filter(is_startable)
        .filter(|entry| is_shipping(entry) && cx.reports(&entry.document.path))
    {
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
        let is_tested = cx.exists(&skill.folder().join("evals"));
        report
            .at(
                skill,
                &skill.span_of_key(&["description"]),
                format!(
                    "`{}` has side effects, and Claude can start it whenever it seems to fit",
                    entry.name
                ),
            )
            .severity(if is_tested {
                Severity::Hint
            } else {
                Severity::Warning
            })
            .help("add `disable-model-invocation: true`, so that only you can");
    }
}

fn is_shipping(entry: &Entry) -> bool {
    let name = || entry.document.slug.split(['-', '_', ':']);
    let is_described_so = words::words(&entry.text).next().is_some_and(|first| {
        SHIPPING
            .iter()
            .any(|verb| first.text.eq_ignore_ascii_case(verb))
            || SHIPPING_UNSPACED
                .iter()
                .any(|verb| first.text.starts_with(verb))
    });
    let says_so = || {
        words::words(&entry.text)
            .take(8)
            .any(|word| ["deploys", "publishes"].contains(&word.text))
    };
    (is_described_so || says_so() || name().any(|word| SHIPPING.contains(&word)))
        && !name().any(|word| ABOUT.contains(&word))
}
