//! `allowed-tools` is used to restrict a skill, which it never does.

use super::read_only;
use crate::check::rules::prelude::*;
use crate::claude::facts::{Tool, tools};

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
        "---\ndescription: Drafts the changelog.\nallowed-tools: Read, Grep\n---\n\
         This skill is read-only.\n",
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

/// These need no permission in a project, so granting only them can only be meant as a limit.
const FREE: [Tool; 3] = [Tool::Read, Tool::Grep, Tool::Glob];

fn check(cx: &Context, report: &mut Report) {
    for skill in cx.subjects(Role::INVOCABLE) {
        let Some((field, listed)) = skill.list("allowed-tools") else {
            continue;
        };
        let is_limited = skill.field("disallowed-tools").is_some()
            || skill.field("hooks").is_some()
            || (skill.is_forked() && skill.field("agent").is_some());
        if is_limited || listed.iter().any(|rule| grants_changes(rule)) {
            continue;
        }
        let is_free = |rule: &String| Tool::find(rule).is_some_and(|tool| FREE.contains(&tool));
        let claim = read_only::claim(skill).or_else(|| read_only::tool_limit(skill));
        let (severity, sign) = match claim {
            Some(claim) => {
                let sign = format!("this {} says \"{}\", but ", skill.role, claim.words);
                // A grant of certain commands is what the field is for.
                let grants_commands = listed
                    .iter()
                    .any(|it| tools::name_of(it) == Tool::Bash.name());
                if grants_commands {
                    (Severity::Hint, sign)
                } else {
                    (Severity::Warning, sign)
                }
            }
            None if listed.iter().all(is_free) => (Severity::Hint, String::new()),
            None => continue,
        };
        let message = format!(
            "{sign}`allowed-tools` only grants permission: Edit, Write and Bash stay available"
        );
        report
            .at(skill, &field.key_span, message)
            .severity(severity)
            .help("to take them away, add `disallowed-tools: Edit, Write, NotebookEdit, Bash`");
    }
}

fn grants_changes(rule: &str) -> bool {
    rule == Tool::Bash.name() || Tool::find(tools::name_of(rule)).is_some_and(Tool::is_editing)
}
