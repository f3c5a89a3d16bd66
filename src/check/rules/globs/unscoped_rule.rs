//! A rule's `paths` limit nothing.

use super::patterns;
use crate::check::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "unscoped-rule",
    severity: Severity::Warning,
    summary: "A rule's `paths` limit nothing.",
    explanation: "\
With `paths` empty, or only `**`, a rule loads in every session, just as if it
had no frontmatter.",
    bad: &[file(
        ".claude/rules/api.md",
        "---\npaths: []\n---\nValidate every request.\n",
    )],
    good: &[file(
        ".claude/rules/api.md",
        "---\npaths: [\"src/api/**\"]\n---\nValidate every request.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for (rule, field, patterns) in patterns(cx)
        .filter(|(subject, field, _)| subject.role == Role::Rule && !field.node.is_map())
    {
        if patterns.iter().all(|pattern| pattern == "**") {
            let (severity, cause) = if patterns.is_empty() {
                (Severity::Warning, "is empty")
            } else {
                (Severity::Hint, "is `**`")
            };
            report
                .at(
                    rule,
                    &field.key_span,
                    format!("`paths` {cause}, so this rule loads in every session"),
                )
                .severity(severity)
                .help("list the files that it is about, or remove the field");
        }
    }
}
