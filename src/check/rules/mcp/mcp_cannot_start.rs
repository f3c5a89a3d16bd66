//! A server whose command or address cannot work.

use super::{strings, transport};
use crate::check::programs::{self, is_built};
use crate::check::rules::prelude::*;
use crate::claude::facts::server::STDIO;
use crate::claude::project::{JsonFile, Layout};
use crate::format::tree::{Member, Node};

pub const RULE: Rule = Rule {
    name: "mcp-cannot-start",
    severity: Severity::Error,
    summary: "A server's command or address cannot work, so it fails to start.",
    explanation: "\
`command` is one program, started without a shell, and its arguments go in
`args`, one an item. A relative path starts from the session's folder, even in a
plugin, whose own files are under `${CLAUDE_PLUGIN_ROOT}`. Spaces around a value
are kept.",
    bad: &[file(
        ".mcp.json",
        r#"{"mcpServers": {"notes": {
  "command": "npx -y notes-mcp"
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

fn check(cx: &Context, report: &mut Report) {
    for (file, server) in cx.servers() {
        for (field, node, text) in strings(&server.node) {
            if let Some((severity, message, mend)) = diagnose(server, field, text) {
                report
                    .at(file, &node.span, message)
                    .severity(severity)
                    .help(mend);
            }
        }
        if transport(&server.node) == STDIO {
            check_script(cx, report, file, &server.node);
            check_container(report, file, &server.node);
        }
    }
}

/// What is wrong with one string of a server's entry: how badly, the message and the mend.
fn diagnose(server: &Member, field: &str, text: &str) -> Option<(Severity, String, String)> {
    let error = |message, mend: &str| Some((Severity::Error, message, mend.to_owned()));
    let warning = |message, mend: &str| Some((Severity::Warning, message, mend.to_owned()));
    if text != text.trim() && !text.trim().is_empty() {
        let message = format!(
            "`{field}` starts or ends with whitespace, which Claude Code passes on as it is"
        );
        return warning(message, "remove the whitespace");
    }
    let name = &server.key;
    let kind = transport(&server.node);
    match (field, text.split_once(' ')) {
        ("command", Some((program, _)))
            if kind == STDIO && (!program.contains(['/', '\\', '$']) || text.contains(" -")) =>
        {
            let message = format!(
                "`command` is taken whole as a program's name, \
                 so the server `{name}` fails to start"
            );
            let mend = format!("keep `{program}` in `command`, and move the rest to `args`");
            error(message, &mend)
        }
        ("args", Some((flag, _)))
            if server.node.get(field).is_some_and(Node::is_list)
                && flag.starts_with('-')
                && !flag.contains('=') =>
        {
            let message =
                format!("this item reaches the server `{name}` as one argument, space included");
            warning(message, "give the flag and its value an item each")
        }
        ("url", _) if kind == STDIO || text.is_empty() || text.starts_with('$') => None,
        ("url", _) if !text.contains("://") => {
            let message =
                format!("`url` lacks its scheme, so the server `{name}` fails to connect");
            error(message, "start it with `https://`")
        }
        ("url", _) if text.starts_with("ws") && kind != "ws" => {
            let message = format!(
                "this is a WebSocket address, so the server `{name}` fails to connect over `{kind}`"
            );
            error(message, "set `type` to `ws`")
        }
        _ => None,
    }
}

/// Looks for the file that the entry starts, if it is one of the project's or the plugin's own.
fn check_script(cx: &Context, report: &mut Report, file: &JsonFile, entry: &Node) {
    let Some((word, node)) = script_of(entry) else {
        return;
    };
    let is_plugin = file.site.layout == Layout::Plugin;
    let relative = match word.strip_prefix("${CLAUDE_PLUGIN_ROOT}/") {
        Some(inside) if is_plugin => inside,
        _ => word,
    };
    if relative.starts_with(['/', '~']) || relative.contains(['$', ':', ' ', '\\']) {
        return;
    }
    let path = file.site.root.join(relative);
    let exists = cx.exists(&path);
    if is_plugin && relative == word {
        if exists && entry.get("cwd").is_none() {
            let message = format!(
                "`{word}` is looked for in the user's project, not in the plugin, \
                 so the server fails to start"
            );
            report
                .at(file, &node.span, message)
                .help("start the path with `${CLAUDE_PLUGIN_ROOT}/`");
        }
    } else if !exists && !is_built(relative) && !cx.is_left_out_of_checkout(&path) {
        let message = format!("`{word}` does not exist, so the server fails to start");
        report
            .at(file, &node.span, message)
            .help("correct the path")
            .about_unwritten();
    }
}

/// Reports a `docker run` that cuts the server off from its stdin or its variables.
fn check_container(report: &mut Report, file: &JsonFile, entry: &Node) {
    let Some((command, list)) = entry.get("command").zip(entry.get("args")) else {
        return;
    };
    let arguments: Vec<_> = list.items().iter().filter_map(Node::as_str).collect();
    if !matches!(command.as_str(), Some("docker" | "podman")) || arguments.first() != Some(&"run") {
        return;
    }
    let keeps_stdin = |it: &&str| {
        it.starts_with("--interactive")
            || (it.starts_with('-') && !it.starts_with("--") && it.contains('i'))
    };
    if !arguments.iter().any(keeps_stdin) {
        let message = "without `-i` the container has no stdin, so the server ends at once";
        report
            .at(file, &list.span, message)
            .severity(Severity::Warning)
            .help("add `-i` after `run`");
    }
    let is_passed = |name: &str| {
        name.starts_with("DOCKER_")
            || name == "PATH"
            || arguments
                .iter()
                .any(|it| it.contains(name) || it.starts_with("--env-file"))
    };
    let mut variables = entry.get("env").into_iter().flat_map(Node::read_members);
    if let Some(variable) = variables.find(|it| !is_passed(&it.key)) {
        let message = format!(
            "`{}` reaches docker, but not the server in the container",
            variable.key
        );
        report
            .at(file, &variable.key_span, message)
            .severity(Severity::Warning)
            .help(format!("add `-e` and `{}` to `args`", variable.key));
    }
}

/// The word of an entry's command line that names a script.
fn script_of(entry: &Node) -> Option<(&str, &Node)> {
    let mut nodes = vec![entry.get("command")?];
    nodes.extend(entry.get("args").map_or(&[][..], Node::items));
    let words: Option<Vec<_>> = nodes
        .iter()
        .map(|node| node.as_str().map(str::to_owned))
        .collect();
    let node = nodes[programs::script_among(&words?)?.index];
    Some((node.as_str()?, node))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::mcp::tests::assert_findings;

    #[test]
    fn a_path_may_hold_spaces_and_a_build_may_be_missing() {
        assert_findings(
            &RULE,
            &[
                (r#""command": "/Applications/My App/server""#, ""),
                (r#""command": "node", "args": ["dist/index.js"]"#, ""),
                (
                    r#""command": "node", "args": ["tools/server.js"]"#,
                    "does not exist",
                ),
                (
                    r#""command": "uvx", "args": ["--from notes"]"#,
                    "one argument",
                ),
                (r#""type": "http", "url": "localhost:3000/mcp""#, "scheme"),
                (r#""type": "http", "url": "${NOTES_URL}/mcp""#, ""),
            ],
        );
    }
}
