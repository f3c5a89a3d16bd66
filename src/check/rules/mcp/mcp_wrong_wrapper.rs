//! Servers that are not under `mcpServers`.

use crate::check::declared;
use crate::check::rules::prelude::*;
use crate::check::rules::settings::respell;
use crate::claude::project::Layout;
use crate::format::tree::Node;

pub const RULE: Rule = Rule {
    name: "mcp-wrong-wrapper",
    severity: Severity::Error,
    summary: "The servers in `.mcp.json` are not under `mcpServers`, so none starts.",
    explanation: "\
A project's `.mcp.json` holds one object, `mcpServers`, with a key for each
server. VS Code's `servers`, a list, or no wrapper at all loads nothing. Only a
plugin may leave the wrapper out.",
    bad: &[file(
        ".mcp.json",
        r#"{"servers": {"notes": {"command": "notes-mcp"}}}"#,
    )],
    good: &[file(
        ".mcp.json",
        r#"{"mcpServers": {"notes": {"command": "notes-mcp"}}}"#,
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for file in cx
        .server_files()
        .filter(|file| !declared::is_manifest(file))
    {
        let Ok(root) = &file.root else { continue };
        let servers = root.get("mcpServers").unwrap_or(root);
        if !servers.is_map() {
            let message = format!(
                "`mcpServers` must be an object, not {}, so no server starts",
                servers.type_name()
            );
            report
                .at(file, &servers.span, message)
                .help("give each server its name as a key under `mcpServers`");
        }
        let has_wrapper = root.get("mcpServers").is_some();
        let may_be_bare = file.site.layout == Layout::Plugin && !has_wrapper;
        for member in root
            .read_members()
            .filter(|member| member.key != "mcpServers")
        {
            let key = &member.key;
            let span = &member.key_span;
            if is_entry(&member.node) && !may_be_bare {
                let message =
                    format!("the server `{key}` is not under `mcpServers`, so it never starts");
                report
                    .at(file, span, message)
                    .help("put it inside `\"mcpServers\": {…}`");
            } else if !has_wrapper && !is_entry(&member.node) && holds_entries(&member.node) {
                let message = format!(
                    "the top-level key must be `mcpServers`, not `{key}`, so no server starts"
                );
                let finding = report.at(file, span, message);
                finding.help("rename it to `mcpServers`");
                if member.node.members().iter().any(|it| is_entry(&it.node)) {
                    finding.fix(respell(span, "mcpServers").waking());
                }
            }
        }
    }
}

fn is_entry(node: &Node) -> bool {
    ["command", "url"]
        .iter()
        .any(|key| node.get(key).is_some_and(|value| !value.is_map()))
}

pub(super) fn holds_entries(node: &Node) -> bool {
    let mut inner = node
        .items()
        .iter()
        .chain(node.members().iter().map(|member| &member.node));
    inner.any(|inner| is_entry(inner) || holds_entries(inner))
}
