//! A subagent lists a tool that it won't get.

use crate::check::rules::prelude::*;
use crate::claude::client::settings;
use crate::claude::facts::{Tool, tools};
use crate::format::tree::{Member, Value};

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

fn check(cx: &Context, report: &mut Report) {
    for agent in cx.subjects(&[Role::Agent]) {
        let Some((field, listed)) = agent.list("tools") else {
            continue;
        };
        if listed.is_empty() && !field.node.is_map() {
            let message = "`tools` is empty, so this subagent gets no tools, \
                 while Claude is told that it has all of them";
            let found = report
                .at(agent, &field.key_span, message)
                .help("list its tools, or remove the field to give it every tool");
            // `[]` is how to ask for no tools on purpose.
            if matches!(field.node.value, Value::List(_)) {
                found.severity(Severity::Warning);
            }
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
        if agent.frontmatter.flag("background") == Some(true) {
            check_background(report, agent, field, &listed);
        }
        if !may_be_main(cx, agent, &listed) {
            check_main_only(report, agent, field, &listed);
        }
    }
}

fn check_background(report: &mut Report, agent: Subject, field: &Member, listed: &[String]) {
    let is_lost = |name: &&String| Tool::find(name).is_some_and(Tool::is_foreground_only);
    if let Some(tool) = listed.iter().find(is_lost) {
        let message = format!("Claude Code takes `{tool}` away from a subagent in the background");
        report
            .at(agent, &agent.span_of(field, tool), message)
            .severity(Severity::Warning)
            .help("remove it, or remove `background`");
    }
}

fn check_main_only(report: &mut Report, agent: Subject, field: &Member, listed: &[String]) {
    let is_planning = agent.frontmatter.text("permissionMode").as_deref() == Some("plan");
    let is_lost = |tool: Tool| tool.is_main_only() && !(tool == Tool::ExitPlanMode && is_planning);
    let lost: Vec<_> = listed
        .iter()
        .map(|rule| tools::name_of(rule))
        .filter(|name| Tool::find(name).is_some_and(is_lost))
        .collect();
    if let Some(first) = lost.first() {
        let message = format!(
            "Claude Code takes `{}` away from every subagent",
            lost.join("`, `")
        );
        // The others come along in a copied list of every tool, and nothing relies on them.
        let severity = if lost.contains(&Tool::AskUserQuestion.name()) {
            Severity::Warning
        } else {
            Severity::Hint
        };
        report
            .at(agent, &agent.span_of(field, first), message)
            .severity(severity)
            .help("remove it, or make this a skill, which runs in the main conversation");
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
