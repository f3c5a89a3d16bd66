//! A subagent that is said to be read-only can write.

use super::read_only;
use crate::check::rules::loading::is_documentation;
use crate::check::rules::prelude::*;
use crate::claude::facts::{Tool, tools};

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

/// Bytes of a description that says one thing.
const SHORT_DESCRIPTION: usize = 200;

/// How a subagent can change files.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    EveryTool,
    Edit,
    Write,
    Memory,
    Bash,
}

fn check(cx: &Context, report: &mut Report) {
    for agent in cx.subjects(&[Role::Agent]) {
        if is_guarded(agent) || has_misnamed_tools(agent) || agent.field("description").is_none() {
            continue;
        }
        if is_documentation(&agent.path) {
            continue;
        }
        let Some(way) = way_to_write(agent) else {
            continue;
        };
        let Some(claim) = read_only::claim(agent) else {
            continue;
        };
        let (key, cause, mend) = match way {
            Way::EveryTool => (
                "disallowedTools",
                "with no `tools` field it can edit and write files",
                "add `tools: Read, Grep, Glob`",
            ),
            Way::Edit | Way::Write => (
                "tools",
                "its `tools` let it change files",
                "take Edit and Write out of `tools`",
            ),
            Way::Memory => (
                "memory",
                "`memory` gives it Write and Edit",
                "remove `memory`",
            ),
            Way::Bash => (
                "tools",
                "it has Bash, which can change any file",
                "take Bash away, or guard it with a PreToolUse hook",
            ),
        };
        let span = agent.span_of_key(&[key, "disallowedTools", "description"]);
        let message = format!("this subagent says \"{}\", but {cause}", claim.words);
        let found = report.at(agent, &span, message).help(mend);
        // Bash may be there for reading, and Write for a report. Beside a listed Edit, a line of
        // the prompt or of a long description is about one part of the job.
        let description = agent.frontmatter.text("description").unwrap_or_default();
        let is_about_all = claim.is_in_description && description.len() < SHORT_DESCRIPTION;
        if matches!(way, Way::Bash | Way::Write) || (way == Way::Edit && !is_about_all) {
            found.severity(Severity::Hint);
        }
    }
}

fn is_guarded(agent: Subject) -> bool {
    let is_planning = agent.frontmatter.text("permissionMode").as_deref() == Some("plan");
    !agent.is_in_plugin() && (is_planning || agent.field("hooks").is_some())
}

/// A misnamed list of tools has a rule of its own.
fn has_misnamed_tools(agent: Subject) -> bool {
    let mut keys = agent.fields().iter().map(|field| field.key.to_lowercase());
    agent.field("tools").is_none() && keys.any(|key| key.starts_with("allowed"))
}

fn way_to_write(agent: Subject) -> Option<Way> {
    let listed = agent.frontmatter.words("tools");
    let refused = agent
        .frontmatter
        .words("disallowedTools")
        .unwrap_or_default();
    let names = |list: &[String], tool: Tool| {
        list.iter()
            .any(|rule| [tool.name(), "*"].contains(&tools::name_of(rule)))
    };
    let has = |tool| listed.as_ref().is_none_or(|list| names(list, tool)) && !names(&refused, tool);
    let refuses_both = names(&refused, Tool::Write) && names(&refused, Tool::Edit);
    if listed.is_none() && !refuses_both {
        Some(Way::EveryTool)
    } else if has(Tool::Edit) {
        Some(Way::Edit)
    } else if has(Tool::Write) {
        Some(Way::Write)
    } else if agent.field("memory").is_some() && !refuses_both {
        Some(Way::Memory)
    } else {
        has(Tool::Bash).then_some(Way::Bash)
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
