//! `allowed-tools` is used to restrict a skill, which it never does.

use super::read_only;
use crate::check::rules::prelude::*;
use crate::claude::facts::tools;

pub const RULE: Rule = Rule {
    name: "allowed-tools-as-limit",
    severity: Severity::Warning,
    summary: "`allowed-tools` is used to restrict a skill, which it never does.",
    explanation: "\
`allowed-tools` lets the listed tools run without asking. Every other tool stays
available. To take tools away, use `disallowed-tools`, or fork into a subagent
that lacks them.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\nallowed-tools: Read, Grep\n---\nThis skill is read-only.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "\
---
description: Drafts the changelog.
disallowed-tools: Edit, Write, Bash
---
This skill is read-only.
",
    )],
    check,
};

/// Tools that need no permission in a project, so that granting only them can only be meant as a limit.
const FREE: &[&str] = &["Read", "Grep", "Glob"];

fn check(cx: &Context, report: &mut Report) {
    for skill in cx.subjects(Role::INVOCABLE) {
        let (Some(field), Some(listed)) = (
            skill.field("allowed-tools"),
            skill.frontmatter.words("allowed-tools"),
        ) else {
            continue;
        };
        let is_limited = skill.field("disallowed-tools").is_some()
            || skill.field("hooks").is_some()
            || (skill.is_forked() && skill.field("agent").is_some());
        if is_limited
            || listed
                .iter()
                .any(|rule| rule == "Bash" || tools::EDITING.contains(&tools::name_of(rule)))
        {
            continue;
        }
        let (severity, sign) =
            match read_only::claim(skill).or_else(|| read_only::tool_limit(skill)) {
                Some(claim) => (
                    Severity::Warning,
                    format!("this {} says \"{}\", but ", skill.role, claim.words),
                ),
                None if listed.iter().all(|tool| FREE.contains(&&**tool)) => {
                    (Severity::Hint, String::new())
                }
                None => continue,
            };
        report
            .at(
                skill,
                &field.key_span,
                format!("{sign}`allowed-tools` only grants permission: Edit, Write and Bash stay available"),
            )
            .severity(severity)
            .help("to take them away, add `disallowed-tools: Edit, Write, NotebookEdit, Bash`");
    }
}
