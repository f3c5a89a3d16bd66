//! A subagent has no `description`.

use super::{is_documentation, stray_fields};
use crate::check::rules::prelude::*;
use crate::format::frontmatter::State;

pub const RULE: Rule = Rule {
    name: "agent-without-description",
    severity: Severity::Error,
    summary: "A subagent has no `description`.",
    explanation: "\
Claude chooses a subagent by its description, and Claude Code skips one that has
none, or whose description is a list or a number. In a plugin it loads,
described only as \"Agent from NAME plugin\". Even a README in a plugin's
`agents/` does.",
    bad: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\n---\nReview the diff.\n",
    )],
    good: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff.\n---\nReview the diff.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for agent in cx.subjects(&[Role::Agent]) {
        let problem = match agent.field("description").map(|field| &field.node) {
            Some(node) if node.as_str().is_some_and(|text| !text.trim().is_empty()) => continue,
            _ if matches!(agent.frontmatter.state, State::Broken { .. })
                || stray_fields(agent).is_some() =>
            {
                continue;
            }
            Some(node) if node.is_list() || node.is_map() || node.as_f64().is_some() => {
                format!("`description` is {}, not text", node.type_name())
            }
            _ => "there is no `description`".to_owned(),
        };
        let span = agent.span_of_key(&["description", "name"]);
        let mend = "add a `description`, in quotes, that says when Claude should delegate to it";
        if agent.is_in_plugin() {
            let is_notes = is_documentation(&agent.path);
            report
                .at(
                    agent,
                    &span,
                    format!(
                        "{problem}, so Claude is offered this file as a subagent that says \
                         nothing of its job"
                    ),
                )
                .severity(if is_notes {
                    Severity::Hint
                } else {
                    Severity::Warning
                })
                .help(if is_notes {
                    "move it out of `agents/`"
                } else {
                    mend
                });
        } else if agent.field("name").is_some() && !is_documentation(&agent.path) {
            report
                .at(
                    agent,
                    &span,
                    format!("{problem}, so Claude Code skips this subagent"),
                )
                .help(mend);
        }
    }
}
