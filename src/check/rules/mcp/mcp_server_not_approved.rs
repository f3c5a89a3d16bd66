//! An approval or refusal in settings that misses its server.

use crate::check::rules::prelude::*;
use crate::check::rules::settings::respell;
use crate::claude::facts::Scope;
use crate::claude::project::JsonFile;
use crate::format::spelling;
use crate::format::tree::Node;

pub const RULE: Rule = Rule {
    name: "mcp-server-not-approved",
    severity: Severity::Warning,
    summary: "`enabledMcpjsonServers` or `disabledMcpjsonServers` misses its server, \
              or the two disagree.",
    explanation: "\
These lists name servers of `.mcp.json` exactly. A name that is not there
approves or blocks nothing, and a server in both lists stays off.",
    bad: &[
        file(
            ".mcp.json",
            r#"{"mcpServers": {"notes": {
  "command": "npx", "args": ["-y", "notes-mcp"]
}}}"#,
        ),
        file(
            ".claude/settings.json",
            r#"{"disabledMcpjsonServers": ["Notes"]}"#,
        ),
    ],
    good: &[
        file(
            ".mcp.json",
            r#"{"mcpServers": {"notes": {
  "command": "npx", "args": ["-y", "notes-mcp"]
}}}"#,
        ),
        file(
            ".claude/settings.json",
            r#"{"disabledMcpjsonServers": ["notes"]}"#,
        ),
    ],
    check,
};

const ENABLED: &str = "enabledMcpjsonServers";
const DISABLED: &str = "disabledMcpjsonServers";

fn check(cx: &Context, report: &mut Report) {
    let servers: Vec<_> = cx.servers().map(|(_, it)| it.key.as_str()).collect();
    if servers.is_empty() {
        return;
    }
    // User settings serve every project, so they may name any server.
    for file in cx.settings_files().filter(|file| file.scope != Scope::User) {
        check_list(report, file, ENABLED, &servers);
        check_list(report, file, DISABLED, &servers);
    }
}

fn check_list(report: &mut Report, file: &JsonFile, list: &str, servers: &[&str]) {
    for (name, node) in names(file, list) {
        if !servers.contains(&name) {
            let message = format!(
                "`.mcp.json` has no server `{name}`, so this entry of `{list}` does nothing"
            );
            let finding = report.at(file, &node.span, message);
            match spelling::nearest(name, servers.iter().copied()) {
                Some(meant) => finding
                    .help(format!("write `{meant}`"))
                    .fix(respell(&node.span, meant).waking()),
                None => finding.help("remove it, or correct the name"),
            };
        } else if list == ENABLED && names(file, DISABLED).any(|(other, _)| other == name) {
            let message =
                format!("`{name}` is in `{DISABLED}` as well, which wins, so it never starts");
            report
                .at(file, &node.span, message)
                .help("remove it from one of the lists");
        }
    }
}

fn names<'a>(
    file: &'a JsonFile,
    list: &str,
) -> impl Iterator<Item = (&'a str, &'a Node)> + use<'a> {
    file.at(&[list])
        .map_or(&[][..], Node::items)
        .iter()
        .filter_map(|node| Some((node.as_str()?, node)))
}
