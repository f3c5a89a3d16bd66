//! A variable in a server entry that the client leaves as text.

use super::strings;
use crate::check::rules::prelude::*;
use crate::check::rules::settings::respell;
use crate::claude::project::Layout;
use crate::format::variables::{self, Form, Reference};
use crate::format::{Span, lines};
use crate::program::shell;

pub const RULE: Rule = Rule {
    name: "mcp-variable-not-expanded",
    severity: Severity::Error,
    summary: "A server entry holds a variable in a form that is never expanded.",
    explanation: "\
The client expands `${VAR}` and `${VAR:-default}`, and nothing else: not `$VAR`,
`%VAR%`, `~` or an editor's `${env:VAR}` and `${workspaceFolder}`. Outside a
plugin, `${CLAUDE_PROJECT_DIR}` is unset at that moment and needs a default.",
    bad: &[file(
        ".mcp.json",
        r#"{"mcpServers": {"notes": {
  "command": "npx", "args": ["-y", "notes-mcp"],
  "env": {"NOTES_TOKEN": "$NOTES_TOKEN"}
}}}"#,
    )],
    good: &[file(
        ".mcp.json",
        r#"{"mcpServers": {"notes": {
  "command": "npx", "args": ["-y", "notes-mcp"],
  "env": {"NOTES_TOKEN": "${NOTES_TOKEN}"}
}}}"#,
    )],
    check,
};

const ONLY: &str = "Claude Code expands only `${VAR}` and `${VAR:-default}`";

/// Programs that expand what the client has left.
const EXPANDERS: &[&str] = &[
    "sh",
    "bash",
    "zsh",
    "dash",
    "cmd",
    "pwsh",
    "powershell",
    "wsl",
    "ssh",
    "mcp-remote",
];
const EDITOR_VARIABLES: &[&str] = &[
    "workspaceFolder",
    "workspaceRoot",
    "userHome",
    "workspaceFolderBasename",
];

/// A part of a string that the client passes on as it is.
struct Unexpanded {
    span: Span,
    cause: &'static str,
    meant: Option<String>,
}

fn check(cx: &Context, report: &mut Report) {
    for (file, server) in cx.servers() {
        let name = &server.key;
        let has_shell = strings(&server.node)
            .any(|(_, _, text)| EXPANDERS.contains(&shell::program_name(text)));
        for (field, node, text) in strings(&server.node) {
            if has_shell && field == "args" {
                continue;
            }
            let Some(found) = unexpanded(text, file.site.layout == Layout::Plugin) else {
                continue;
            };
            let literal = &text[found.span.clone()];
            let message = format!(
                "`{literal}` stays literal text in the server `{name}`: {}",
                found.cause
            );
            let finding = report.at(file, &node.span, message);
            finding.severity(severity_of(field, literal));
            match found.meant {
                Some(meant) => finding
                    .help(format!("write `{meant}`"))
                    .fix(respell(&node.span, &lines::splice(text, found.span, &meant)).waking()),
                None => finding.help("use `${VAR}` or `${VAR:-default}`"),
            };
        }
    }
}

fn unexpanded(text: &str, is_plugin: bool) -> Option<Unexpanded> {
    for reference in variables::find(text) {
        if let Some((cause, meant)) = diagnose(&reference, is_plugin) {
            let span = reference.span;
            return Some(Unexpanded { span, cause, meant });
        }
    }
    if text.starts_with("~/") {
        return Some(Unexpanded {
            span: 0..1,
            cause: "only a shell expands it",
            meant: Some("${HOME}".into()),
        });
    }
    let enclosed = |open: &str, close: &str| {
        let start = text.find(open)?;
        Some(start..start + text[start..].find(close)? + close.len())
    };
    let span = enclosed("$(", ")").or_else(|| enclosed("{{", "}}"))?;
    Some(Unexpanded {
        span,
        cause: ONLY,
        meant: None,
    })
}

fn severity_of(field: &str, literal: &str) -> Severity {
    // Many servers expand a `~` in their own arguments.
    if literal == "~" && field != "command" {
        Severity::Hint
    } else if literal.starts_with('{') || (field == "args" && literal.starts_with("$(")) {
        Severity::Warning
    } else {
        Severity::Error
    }
}

/// Why the reference isn't expanded, and what would be.
fn diagnose(reference: &Reference, is_plugin: bool) -> Option<(&'static str, Option<String>)> {
    let name = reference.name;
    Some(match reference.form {
        Form::Bare | Form::Percent if reference.is_deliberate() => {
            (ONLY, Some(format!("${{{name}}}")))
        }
        Form::Braced(rest) if rest.starts_with(":-") || (is_plugin && name == "user_config") => {
            return None;
        }
        Form::Braced("") if EDITOR_VARIABLES.contains(&name) => {
            ("it is a variable of an editor", None)
        }
        Form::Braced("") if is_plugin => return None,
        Form::Braced("") if name == "CLAUDE_PROJECT_DIR" => (
            "that variable is set for the server, not for the expansion",
            Some("${CLAUDE_PROJECT_DIR:-.}".into()),
        ),
        Form::Braced("") if name.starts_with("CLAUDE_PLUGIN_") => {
            ("only a plugin has that variable", None)
        }
        Form::Braced("") => return None,
        Form::Braced(rest) if name == "env" => {
            let inner = rest.strip_prefix([':', '.']);
            (ONLY, inner.map(|name| format!("${{{name}}}")))
        }
        Form::Braced(_) => (ONLY, None),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::mcp::tests::assert_findings;

    #[test]
    fn only_two_forms_expand() {
        assert_findings(
            &RULE,
            &[
                (
                    r#""command": "a", "args": ["${A}", "${B:-x}", "pa$$word", "50%"]"#,
                    "",
                ),
                (r#""command": "sh", "args": ["-c", "exec a $HOME"]"#, ""),
                (
                    r#""command": "a", "env": {"A": "${env:A}"}"#,
                    "expands only",
                ),
                (
                    r#""command": "a", "args": ["${workspaceFolder}"]"#,
                    "editor",
                ),
                (
                    r#""command": "${CLAUDE_PROJECT_DIR}/a""#,
                    "not for the expansion",
                ),
                (r#""command": "~/bin/a""#, "error"),
            ],
        );
    }
}
