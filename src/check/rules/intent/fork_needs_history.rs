//! A forked skill refers to a conversation that it can't see.

use super::phrases;
use crate::check::rules::prelude::*;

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
        "---\ndescription: Drafts the changelog.\n---\nSummarise this conversation as a changelog entry.\n",
    )],
    check,
};

#[rustfmt::skip]
const NEEDS_HISTORY: &[&str] = &[
    "this conversation", "our conversation", "the conversation so far", "the conversation above", "the current conversation",
    "the conversation history", "we discussed", "we just discussed", "we have discussed", "discussed above", "discussed earlier",
    "askuserquestion", "這段對話", "这段对话", "目前的對話", "当前对话",
];

fn check(cx: &Context, report: &mut Report) {
    for skill in cx
        .subjects(Role::INVOCABLE)
        .filter(|skill| skill.is_forked())
    {
        let body = skill.body();
        if let Some(span) =
            phrases::find(body, NEEDS_HISTORY).find(|span| !phrases::is_negated(body, span))
        {
            let message = format!(
                "this says \"{}\", but `context: fork` runs it with no conversation history and no way to ask",
                &body[span.clone()]
            );
            report
                .at(skill, &skill.in_body(span), message)
                .help("remove `context: fork`, or pass what it needs as arguments");
        }
    }
}
