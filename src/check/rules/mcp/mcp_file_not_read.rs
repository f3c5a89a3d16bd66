//! Servers in a file that the client never opens.

use crate::check::rules::prelude::*;
use crate::claude::project::{JsonFile, Layout};

pub const RULE: Rule = Rule {
    name: "mcp-file-not-read",
    severity: Severity::Error,
    summary: "MCP servers stand in a file that the client never reads.",
    explanation: "\
A project's or plugin's servers are read from `.mcp.json` at its root. A user's
own are added with `claude mcp add --scope user`.",
    bad: &[file(
        ".claude/.mcp.json",
        r#"{"mcpServers": {"notes": {
  "command": "npx", "args": ["-y", "notes-mcp"]
}}}"#,
    )],
    good: &[file(
        ".mcp.json",
        r#"{"mcpServers": {"notes": {
  "command": "npx", "args": ["-y", "notes-mcp"]
}}}"#,
    )],
    check,
};

const NAMES: &[&str] = &[
    ".mcp.json",
    "mcp.json",
    "mcp-servers.json",
    "mcp_servers.json",
    "mcp-config.json",
    "mcp_config.json",
    ".mcp.jsonc",
    ".mcp.local.json",
    ".claude.json",
];

fn check(cx: &Context, report: &mut Report) {
    for site in &cx.setup.sites {
        let right = site.root.join(".mcp.json");
        let mut folders = vec![site.root.to_path_buf(), site.setup_folder()];
        folders.dedup();
        let paths = folders
            .iter()
            .flat_map(|folder| NAMES.iter().map(|name| folder.join(name)));
        let is_read = |path: &std::path::PathBuf| {
            cx.server_files().any(|file| file.path == *path)
                || Some(path) == cx.setup.places.client_state_file().as_ref()
        };
        for path in paths.filter(|path| cx.reports(path) && !is_read(path)) {
            let Some(file) = JsonFile::load(&cx.setup.files, site, site.scope, path) else {
                continue;
            };
            if file
                .at(&["mcpServers"])
                .is_none_or(|servers| servers.members().is_empty())
            {
                continue;
            }
            let is_config = ["config.json", "servers.json"]
                .iter()
                .any(|ending| file.path.to_string_lossy().ends_with(ending));
            // Any other name may be meant for `--mcp-config` or for another product.
            let severity = if file.path.ends_with(".mcp.json") {
                Severity::Error
            } else if !is_config && !cx.exists(&right) && !cx.serves_other_products(site) {
                Severity::Warning
            } else {
                Severity::Hint
            };
            let is_user = site.layout == Layout::Config;
            let (place, mend) = if is_user {
                (
                    "added with `claude mcp add --scope user`",
                    "add each server with that command",
                )
            } else {
                ("in `.mcp.json` at the root", "move them there")
            };
            let message = format!(
                "Claude Code never reads this file, so its servers don't start: \
                 they must be {place}"
            );
            let finding = report.file(&file.path, message);
            finding.severity(severity).help(mend);
            if !is_user && !file.path.ends_with(".claude.json") {
                finding.fix(Fix::move_to(right.clone()).waking());
            }
        }
    }
}
