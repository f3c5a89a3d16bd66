//! A forked skill refers to a conversation that it can't see.

use crate::check::rules::prelude::*;
use crate::language::negation;
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Skill;

pub const RULE: Rule = Rule {
    name: "fork-needs-history",
    severity: Severity::Warning,
    summary: "A forked skill refers to a conversation that it can't see.",
    explanation: "\
With `context: fork`, the body is all that the subagent gets. It sees nothing
that was said before, and it can't ask you anything.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "\
---
description: Drafts the changelog.
context: fork
---
Summarise this conversation as a changelog entry.
",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\n---\n\
         Summarise this conversation as a changelog entry.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for skill in cx.subjects(Role::INVOCABLE) {
        if !skill.is_forked() {
            continue;
        }
        let body = skill.body();
        let mut mentions = Skill::NeedsHistory.find(body).take(MOST_PLACES);
        let Some(span) = mentions.find(|span| !negation::is_negated(body, span.start)) else {
            continue;
        };
        let message = format!(
            "this says \"{}\", \
             but `context: fork` runs it with no conversation history and no way to ask",
            &body[span.clone()]
        );
        report
            .at(skill, &skill.in_body(span), message)
            .help("remove `context: fork`, or pass what it needs as arguments");
    }
}
