//! A variable in a server entry that the client leaves as text.

use super::strings;
use crate::check::rules::prelude::*;
use crate::check::rules::settings::respell;
use crate::claude::project::Layout;
use crate::format::variables::{self, Form, Reference};
use crate::format::{lines, tree::Node};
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

fn check(cx: &Context, report: &mut Report) {
    for (file, server) in cx.servers() {
        let is_plugin = file.site.layout == Layout::Plugin;
        let is_expander =
            |(_, _, text): (_, &Node, &str)| EXPANDERS.contains(&shell::program_name(text));
        let has_shell = strings(&server.node).any(is_expander);
        for (field, node, text) in
            strings(&server.node).filter(|(field, ..)| !(has_shell && *field == "args"))
        {
            let found = variables::find(text)
                .find_map(|reference| Some((diagnose(&reference, is_plugin)?, reference.span)));
            let tilde = text
                .starts_with("~/")
                .then(|| (("only a shell expands it", Some("${HOME}".into())), 0..1));
            let enclosed = [("$(", ")"), ("{{", "}}")]
                .into_iter()
                .find_map(|(open, close)| {
                    let start = text.find(open)?;
                    Some((
                        (ONLY, None),
                        start..start + text[start..].find(close)? + close.len(),
                    ))
                });
            let Some(((cause, meant), span)) = found.or(tilde).or(enclosed) else {
                continue;
            };
            let literal = &text[span.clone()];
            // Many servers expand a `~` in their own arguments.
            let severity = match literal {
                "~" if field != "command" => Severity::Hint,
                _ if literal.starts_with('{') || (field == "args" && literal.starts_with("$(")) => {
                    Severity::Warning
                }
                _ => Severity::Error,
            };
            report
                .at(
                    file,
                    &node.span,
                    format!(
                        "`{literal}` stays literal text in the server `{}`: {cause}",
                        server.key
                    ),
                )
                .severity(severity)
                .help(
                    meant
                        .as_ref()
                        .map_or("use `${VAR}` or `${VAR:-default}`".into(), |meant| {
                            format!("write `{meant}`")
                        }),
                )
                .fix(
                    meant.map(|meant| {
                        respell(&node.span, &lines::splice(text, span, &meant)).waking()
                    }),
                );
        }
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
        Form::Braced(rest) if !rest.is_empty() => (
            ONLY,
            rest.strip_prefix([':', '.'])
                .filter(|_| name == "env")
                .map(|name| format!("${{{name}}}")),
        ),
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
