//! A subagent's tool has a pattern, which Claude Code doesn't apply.

use crate::check::rules::prelude::*;
use crate::claude::facts::{Tool, tools};

pub const RULE: Rule = Rule {
    name: "agent-tool-pattern",
    severity: Severity::Error,
    summary: "A subagent's tool has a pattern, which Claude Code doesn't apply.",
    explanation: "\
A subagent's lists work by whole tools. `tools: Bash(git status *)` gives it all
of Bash, and `disallowedTools: Bash(rm *)` takes all of Bash away. To limit
commands, use a deny rule or a hook.",
    bad: &[file(
        ".claude/agents/reviewer.md",
        "\
---
name: reviewer
description: Reviews a diff.
tools: Read, Bash(git diff *)
---
Review the diff.
",
    )],
    good: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff.\ntools: Read, Bash\n---\n\
         Review the diff.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for agent in cx.subjects(&[Role::Agent]) {
        for (key, effect) in [("tools", "gets"), ("disallowedTools", "loses")] {
            let Some((field, listed)) = agent.list(key) else {
                continue;
            };
            let is_narrowed = |rule: &&String| {
                let name = tools::name_of(rule);
                let is_whole_too =
                    rule.ends_with("(*)") || listed.iter().any(|other| other == name);
                rule.ends_with(')')
                    && Tool::find(name).is_some_and(|tool| tool != Tool::Agent)
                    && !is_whole_too
            };
            if let Some(rule) = listed.iter().find(is_narrowed) {
                let message = format!(
                    "the pattern in `{rule}` is ignored, so this subagent {effect} all of {}",
                    tools::name_of(rule)
                );
                report.at(agent, &agent.span_of(field, rule), message).help(
                    "name the whole tool, and limit it with a deny rule or a PreToolUse hook",
                );
            }
        }
    }
}
