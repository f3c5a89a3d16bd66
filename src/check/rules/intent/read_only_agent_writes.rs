//! A subagent that is said to be read-only can write.

use super::read_only;
use crate::check::rules::prelude::*;
use crate::claude::facts::tools;

pub const RULE: Rule = Rule {
    name: "read-only-agent-writes",
    severity: Severity::Warning,
    summary: "A subagent that is said to be read-only can write.",
    explanation: "\
Only `tools` and `disallowedTools` limit a subagent; its prompt is a request.
With no `tools` it has every tool, `memory` switches on Write and Edit, and Bash
can change any file.",
    bad: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Read-only review of a diff.\n---\nReview the diff.\n",
    )],
    good: &[file(
        ".claude/agents/reviewer.md",
        "\
---
name: reviewer
description: Read-only review of a diff.
tools: Read, Grep, Glob
---
Review the diff.
",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for agent in cx.subjects(&[Role::Agent]) {
        let fields = &agent.frontmatter;
        let is_guarded = !agent.is_in_plugin()
            && (agent.field("hooks").is_some()
                || fields.text("permissionMode").as_deref() == Some("plan"));
        // A misnamed list of tools has a rule of its own.
        let is_misnamed = agent.field("tools").is_none()
            && agent
                .fields()
                .iter()
                .any(|field| field.key.to_lowercase().starts_with("allowed"));
        if is_guarded || is_misnamed || agent.field("description").is_none() {
            continue;
        }
        let (listed, refused) = (
            fields.words("tools"),
            fields.words("disallowedTools").unwrap_or_default(),
        );
        let names = |list: &[String], tool: &str| {
            list.iter()
                .any(|rule| [tool, "*"].contains(&tools::name_of(rule)))
        };
        let has = |tool: &str| {
            listed.as_ref().is_none_or(|listed| names(listed, tool)) && !names(&refused, tool)
        };
        let remembers = agent.field("memory").is_some()
            && !(names(&refused, "Write") && names(&refused, "Edit"));
        let Some(claim) = (has("Edit") || has("Write") || has("Bash") || remembers)
            .then(|| read_only::claim(agent))
            .flatten()
        else {
            continue;
        };
        let (severity, key, cause, mend) = if listed.is_none() && (has("Edit") || has("Write")) {
            (
                Severity::Warning,
                "disallowedTools",
                "with no `tools` field it can edit and write files",
                "add `tools: Read, Grep, Glob`",
            )
        } else if has("Edit") || has("Write") {
            // Write alone may be there for its report.
            let severity = if has("Edit") || claim.is_in_description {
                Severity::Warning
            } else {
                Severity::Hint
            };
            (
                severity,
                "tools",
                "its `tools` let it change files",
                "take Edit and Write out of `tools`",
            )
        } else if remembers {
            (
                Severity::Warning,
                "memory",
                "`memory` gives it Write and Edit",
                "remove `memory`",
            )
        } else {
            let severity = if claim.is_in_description {
                Severity::Warning
            } else {
                Severity::Hint
            };
            (
                severity,
                "tools",
                "it has Bash, which can change any file",
                "take Bash away, or guard it with a PreToolUse hook",
            )
        };
        let span = agent.span_of_key(&[key, "disallowedTools", "description"]);
        report
            .at(
                agent,
                &span,
                format!("this subagent says \"{}\", but {cause}", claim.words),
            )
            .severity(severity)
            .help(mend);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::findings;

    #[test]
    fn weighs_the_claim_against_the_tools() {
        for (given, wanted) in [
            (
                "description: Audits.\n---\nNever modify any files.",
                "no `tools` field",
            ),
            (
                "description: Read-only audit.\ntools: Read\nmemory: user\n---",
                "`memory`",
            ),
            (
                "description: 唯讀稽核\ntools: Read, Edit\n---",
                "change files",
            ),
            ("description: Read-only audit.\ntools: Read, Grep\n---", ""),
            (
                "description: Fixes tests.\n---\nDo not edit files in vendor/.",
                "",
            ),
            ("description: Marks fields read-only.\n---", ""),
        ] {
            let found = findings(
                &RULE,
                &[(
                    ".claude/agents/reviewer.md",
                    &format!("---\nname: a\n{given}\n"),
                )],
            )
            .concat();
            assert!(
                found.contains(wanted) && found.is_empty() == wanted.is_empty(),
                "{given}: {found}"
            );
        }
    }
}
