//! A list of tools or servers names an MCP server by a name that it doesn't have.

use crate::check::rules::prelude::*;
use crate::claude::facts::Scope;
use crate::claude::project::{JsonFile, Layout};
use crate::format::spelling;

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

fn check(cx: &Context, report: &mut Report) {
    let keys = |file: &'_ JsonFile| -> Vec<String> {
        let servers = file
            .at(&["mcpServers"])
            .or(file.at(&[]).filter(|_| file.site.layout == Layout::Plugin));
        servers
            .iter()
            .flat_map(|servers| servers.members())
            .map(|server| server.key.clone())
            .collect()
    };
    let known: Vec<_> = cx.setup.servers().iter().flat_map(keys).collect();
    for subject in cx.subjects(&[Role::Skill, Role::Command, Role::Agent]) {
        for field in [
            "tools",
            "disallowedTools",
            "allowed-tools",
            "disallowed-tools",
        ]
        .iter()
        .filter_map(|key| subject.field(key))
        {
            let listed = subject.frontmatter.words(&field.key).unwrap_or_default();
            let has_scoped = listed.iter().any(|tool| tool.starts_with("mcp__plugin_"));
            let fault = listed.iter().find_map(|tool| {
                let server = tool.strip_prefix("mcp__")?.split("__").next()?;
                let meant = spelling::nearest(server, known.iter().map(String::as_str))?;
                match (
                    subject.is_in_plugin(),
                    meant.replace(['.', ' '], "_") == server,
                ) {
                    (true, true) if !has_scoped => Some((
                        tool,
                        format!(
                            "a plugin's server is called `plugin_PLUGIN_{server}` in tool names"
                        ),
                    )),
                    (false, false) => Some((
                        tool,
                        format!("the server in `.mcp.json` is called `{meant}`"),
                    )),
                    _ => None,
                }
            });
            if let Some((tool, cause)) = fault {
                report
                    .at(
                        subject,
                        &subject.span_of(field, tool),
                        format!("{cause}, so `{tool}` matches none of its tools"),
                    )
                    .help("use that name");
            }
        }
        let Some(field) = subject
            .field("mcpServers")
            .filter(|_| subject.role == Role::Agent && !subject.is_in_plugin())
        else {
            continue;
        };
        let named = field.node.items().iter().filter_map(|item| item.as_str());
        for name in named.filter(|name| !name.contains(':') && !known.iter().any(|key| key == name))
        {
            // A person's own servers are in the client's state file, among much else.
            let is_personal = cx
                .setup
                .places
                .client_state_file()
                .is_some_and(|path| cx.text(&path).contains(&format!("\"{name}\"")));
            if !is_personal && subject.site.scope != Scope::User {
                let message = format!(
                    "no MCP server is called `{name}` here, so this subagent starts without it"
                );
                report
                    .at(subject, &subject.span_of(field, name), message)
                    .help("add it to `.mcp.json`, or define it in this list");
            }
        }
    }
}
