//! A server whose command or address cannot work.

use super::{strings, transport};
use crate::check::programs::{self, is_built};
use crate::check::rules::prelude::*;

use crate::claude::project::{JsonFile, Layout};
use crate::format::tree::Node;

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
        let (name, entry) = (&server.key, &server.node);
        let is_local = transport(entry) == "stdio";
        for (field, node, text) in strings(entry) {
            let first_word = text.split(' ').next().unwrap_or_default();
            if text != text.trim() && !text.trim().is_empty() {
                report
                    .at(
                        file,
                        &node.span,
                        format!("`{field}` starts or ends with whitespace, which Claude Code passes on as it is"),
                    )
                    .severity(Severity::Warning)
                    .help("remove the whitespace");
            } else if field == "command"
                && is_local
                && first_word != text
                && (!first_word.contains(['/', '\\', '$']) || text.contains(" -"))
            {
                let message = format!(
                    "`command` is taken whole as a program's name, so the server `{name}` fails to start"
                );
                report.at(file, &node.span, message).help(format!(
                    "keep `{first_word}` in `command`, and move the rest to `args`"
                ));
            } else if field == "args"
                && entry.get(field).is_some_and(Node::is_list)
                && text.starts_with('-')
                && first_word != text
                && !first_word.contains('=')
            {
                report
                    .at(
                        file,
                        &node.span,
                        format!(
                            "this item reaches the server `{name}` as one argument, space included"
                        ),
                    )
                    .severity(Severity::Warning)
                    .help("give the flag and its value an item each");
            } else if field == "url"
                && !is_local
                && !text.is_empty()
                && !text.starts_with('$')
                && !text.contains("://")
            {
                let message =
                    format!("`url` lacks its scheme, so the server `{name}` fails to connect");
                report
                    .at(file, &node.span, message)
                    .help("start it with `https://`");
            } else if field == "url"
                && !is_local
                && text.starts_with("ws")
                && transport(entry) != "ws"
            {
                let message = format!(
                    "this is a WebSocket address, so the server `{name}` fails to connect over `{}`",
                    transport(entry)
                );
                report
                    .at(file, &node.span, message)
                    .help("set `type` to `ws`");
            }
        }
        if is_local {
            check_script(cx, report, file, entry);
        }
    }
}

/// Looks for the file that the entry starts, if it is one of the project's or the plugin's own.
fn check_script(cx: &Context, report: &mut Report, file: &JsonFile, entry: &Node) -> Option<()> {
    let command = entry.get("command")?;
    let nodes: Vec<_> = [command]
        .into_iter()
        .chain(entry.get("args").map_or(&[][..], Node::items))
        .collect();
    let words: Vec<_> = nodes
        .iter()
        .map(|node| node.as_str().map(str::to_owned))
        .collect::<Option<_>>()?;
    let index = programs::script_among(&words)?.index;
    let (word, span, is_plugin) = (
        &words[index],
        &nodes[index].span,
        file.site.layout == Layout::Plugin,
    );
    let own = word
        .strip_prefix("${CLAUDE_PLUGIN_ROOT}/")
        .filter(|_| is_plugin);
    let relative = own
        .or(Some(word))
        .filter(|path| !path.starts_with(['/', '~']) && !path.contains(['$', ':', ' ', '\\']))?;
    let exists = cx.setup.files.exists(&file.site.root.join(relative));
    if is_plugin && own.is_none() {
        (exists && entry.get("cwd").is_none()).then_some(())?;
        report
            .at(
                file,
                span,
                format!(
                    "`{word}` is looked for in the user's project, not in the plugin, so the server fails to start"
                ),
            )
            .help("start the path with `${CLAUDE_PLUGIN_ROOT}/`");
    } else if !exists && !is_built(relative) {
        report
            .at(
                file,
                span,
                format!("`{word}` does not exist, so the server fails to start"),
            )
            .help("correct the path")
            .about_unwritten();
    }
    Some(())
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
