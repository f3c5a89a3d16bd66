//! A list of tools or servers names an MCP server by a name that it doesn't have.

use crate::check::rules::prelude::*;
use crate::claude::facts::Scope;
use crate::claude::project::{JsonFile, Layout};
use crate::format::spelling;
use crate::format::tree::Member;

pub const RULE: Rule = Rule {
    name: "missing-server",
    severity: Severity::Warning,
    summary: "A list of tools or servers names an MCP server by a name that it doesn't have.",
    explanation: "\
A server's tools are called `mcp__SERVER__TOOL`, after its key in `.mcp.json`.
For a server that a plugin brings, they are `mcp__plugin_PLUGIN_SERVER__TOOL`.
Any other name matches nothing.",
    bad: &[
        file(
            ".claude/agents/reviewer.md",
            "\
---
name: reviewer
description: Reviews a diff.
tools: Read, mcp__githb__get_issue
---
Review the diff.
",
        ),
        file(
            ".mcp.json",
            r#"{"mcpServers": {"github": {"type": "http", "url": "https://example.com/mcp"}}}"#,
        ),
    ],
    good: &[
        file(
            ".mcp.json",
            r#"{"mcpServers": {"github": {"type": "http", "url": "https://example.com/mcp"}}}"#,
        ),
        file(
            ".claude/agents/reviewer.md",
            "\
---
name: reviewer
description: Reviews a diff.
tools: Read, mcp__github__get_issue
---
Review the diff.
",
        ),
    ],
    check,
};

const TOOL_LISTS: [&str; 4] = [
    "tools",
    "disallowedTools",
    "allowed-tools",
    "disallowed-tools",
];

fn check(cx: &Context, report: &mut Report) {
    let known: Vec<_> = cx.setup.servers().iter().flat_map(server_names).collect();
    for subject in cx.subjects(&[Role::Skill, Role::Command, Role::Agent]) {
        for field in TOOL_LISTS.iter().filter_map(|key| subject.field(key)) {
            check_tools(report, subject, field, &known);
        }
        if subject.role == Role::Agent
            && !subject.is_in_plugin()
            && subject.site.scope != Scope::User
            && let Some(field) = subject.field("mcpServers")
        {
            check_servers(cx, report, subject, field, &known);
        }
    }
}

fn server_names(file: &JsonFile) -> impl Iterator<Item = &str> {
    let mut servers = file.at(&["mcpServers"]);
    // A plugin's file may leave the wrapper out.
    if servers.is_none() && file.site.layout == Layout::Plugin {
        servers = file.at(&[]);
    }
    let members = servers.into_iter().flat_map(|servers| servers.members());
    members.map(|server| server.key.as_str())
}

fn check_tools(report: &mut Report, subject: Subject, field: &Member, known: &[&str]) {
    let listed = subject.frontmatter.words(&field.key).unwrap_or_default();
    let has_scoped = listed.iter().any(|tool| tool.starts_with("mcp__plugin_"));
    let cause_for = |tool: &str| {
        let server = tool.strip_prefix("mcp__")?.split("__").next()?;
        let meant = spelling::nearest(server, known.iter().copied())?;
        let is_same = meant.replace(['.', ' '], "_") == server;
        if subject.is_in_plugin() && is_same && !has_scoped {
            Some(format!(
                "a plugin's server is called `plugin_PLUGIN_{server}` in tool names"
            ))
        } else if !subject.is_in_plugin() && !is_same {
            Some(format!("the server in `.mcp.json` is called `{meant}`"))
        } else {
            None
        }
    };
    if let Some((tool, cause)) = listed
        .iter()
        .find_map(|tool| Some((tool, cause_for(tool)?)))
    {
        let message = format!("{cause}, so `{tool}` matches none of its tools");
        report
            .at(subject, &subject.span_of(field, tool), message)
            .help("use that name");
    }
}

fn check_servers(
    cx: &Context,
    report: &mut Report,
    agent: Subject,
    field: &Member,
    known: &[&str],
) {
    // A person's own servers are in the client's state file, among much else.
    let is_personal = |name: &str| {
        let state = cx.setup.places.client_state_file();
        state.is_some_and(|path| cx.text(&path).contains(&format!("\"{name}\"")))
    };
    for name in field.node.items().iter().filter_map(|item| item.as_str()) {
        if name.contains(':') || known.contains(&name) || is_personal(name) {
            continue;
        }
        let message =
            format!("no MCP server is called `{name}` here, so this subagent starts without it");
        report
            .at(agent, &agent.span_of(field, name), message)
            .help("add it to `.mcp.json`, or define it in this list");
    }
}
