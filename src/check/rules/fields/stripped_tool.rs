//! A subagent lists a tool that it won't get.

use crate::check::rules::prelude::*;
use crate::claude::client::settings;
use crate::claude::facts::tools;
use crate::format::tree::Value;

pub const RULE: Rule = Rule {
    name: "stripped-tool",
    severity: Severity::Error,
    summary: "A subagent lists a tool that it won't get.",
    explanation: "\
No subagent gets `AskUserQuestion`, `EnterPlanMode` and a few others, unless it
runs as the main agent. A tool in both `tools` and `disallowedTools` is removed.
An empty `tools` gives no tool at all, though Claude is told \"All tools\".",
    bad: &[file(
        ".claude/agents/reviewer.md",
        "\
---
name: reviewer
description: Reviews a diff.
tools: Read, AskUserQuestion
---
Review the diff.
",
    )],
    good: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff.\ntools: Read\n---\nReview the diff.\n",
    )],
    check,
};

const MAIN_ONLY: &[&str] = &[
    "AskUserQuestion",
    "EndConversation",
    "EnterPlanMode",
    "ExitPlanMode",
    "ScheduleWakeup",
    "WaitForMcpServers",
    "Workflow",
];

/// What a subagent in the background loses as well.
const FOREGROUND_ONLY: &[&str] = &[
    "CronCreate",
    "CronDelete",
    "CronList",
    "LSP",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskUpdate",
];

fn check(cx: &Context, report: &mut Report) {
    for agent in cx.subjects(&[Role::Agent]) {
        let (Some(field), Some(listed)) = (agent.field("tools"), agent.frontmatter.words("tools"))
        else {
            continue;
        };
        if listed.is_empty() && !field.node.is_map() {
            // `[]` is how to ask for no tools on purpose.
            let is_deliberate = matches!(field.node.value, Value::List(_));
            report
                .at(
                    agent,
                    &field.key_span,
                    "`tools` is empty, so this subagent gets no tools, while Claude is told that it has all of them",
                )
                .severity(if is_deliberate { Severity::Warning } else { Severity::Error })
                .help("list its tools, or remove the field to give it every tool");
        }
        let refused = agent
            .frontmatter
            .words("disallowedTools")
            .unwrap_or_default();
        for tool in listed.iter().filter(|tool| refused.contains(tool)) {
            let message =
                format!("`{tool}` is in `disallowedTools` too, so this subagent doesn't get it");
            report
                .at(agent, &agent.span_of(field, tool), message)
                .help("keep it in one list");
        }
        let in_background = listed
            .iter()
            .find(|tool| FOREGROUND_ONLY.contains(&tool.as_str()));
        if let Some(tool) =
            in_background.filter(|_| agent.frontmatter.flag("background") == Some(true))
        {
            report
                .at(
                    agent,
                    &agent.span_of(field, tool),
                    format!("Claude Code takes `{tool}` away from a subagent in the background"),
                )
                .severity(Severity::Warning)
                .help("remove it, or remove `background`");
        }
        let is_planning = agent.frontmatter.text("permissionMode").as_deref() == Some("plan");
        let is_stripped =
            |name: &&str| MAIN_ONLY.contains(name) && !(*name == "ExitPlanMode" && is_planning);
        let stripped: Vec<_> = listed
            .iter()
            .map(|rule| tools::name_of(rule))
            .filter(is_stripped)
            .collect();
        if let Some(first) = stripped
            .first()
            .filter(|_| !may_be_main(cx, agent, &listed))
        {
            report
                .at(
                    agent,
                    &agent.span_of(field, first),
                    format!(
                        "Claude Code takes `{}` away from every subagent",
                        stripped.join("`, `")
                    ),
                )
                .severity(Severity::Warning)
                .help("remove it, or make this a skill, which runs in the main conversation");
        }
    }
}

/// Whether there is a sign that it is run with `--agent` or the `agent` setting.
fn may_be_main(cx: &Context, agent: Subject, tools: &[String]) -> bool {
    let selected = settings::effective(cx.setup, &["agent"]).and_then(|(_, node)| node.as_str());
    agent.field("initialPrompt").is_some()
        || tools
            .iter()
            .any(|tool| tool.starts_with("Agent(") || tool.starts_with("Task("))
        || selected.is_some() && selected == agent.frontmatter.text("name").as_deref()
}
