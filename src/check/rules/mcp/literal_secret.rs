//! A credential written out in a file that is meant to be committed.

use crate::check::report::Source;
use crate::check::rules::prelude::*;
use crate::claude::facts::Scope;
use crate::claude::project::JsonFile;
use crate::format::secrets;
use crate::format::tree::Node;
use crate::system::git::Ignores;

pub const RULE: Rule = Rule {
    name: "literal-secret",
    severity: Severity::Warning,
    summary: "A credential is written out in a file that is meant to be committed.",
    explanation: "\
`.mcp.json`, shared settings and a plugin's files go to everyone who clones
them. In a server entry write `${VAR}`, which the client fills in from the
environment. In CLAUDE.md, skills and other Markdown, which is full of examples,
only well-known tokens, private keys and keys in a URL count. The finding never
shows the value.",
    bad: &[file(
        ".mcp.json",
        r#"{"mcpServers": {"notes": {
  "command": "npx", "args": ["-y", "notes-mcp"],
  "env": {"NOTES_TOKEN": "not4Real7Token2Value9"}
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

fn check(cx: &Context, report: &mut Report) {
    for (file, server) in cx.servers() {
        search(
            report,
            file,
            &server.node,
            "write `${VAR}` in its place, export VAR in your shell, and rotate the secret",
        );
    }
    for file in cx.hook_files().filter(|file| file.scope == Scope::Project) {
        for node in ["env", "hooks", "permissions", "mcpServers"]
            .iter()
            .filter_map(|key| file.at(&[key]))
        {
            search(
                report,
                file,
                node,
                "move it to .claude/settings.local.json or your shell, and rotate the secret",
            );
        }
    }
    for subject in cx.subjects(Role::ALL) {
        if subject.site.scope == Scope::Project {
            search_prose(cx, report, subject.into());
        }
    }
    for file in &cx.memory().files {
        // Rules are among the subjects too.
        let is_rule = cx.setup.rules().iter().any(|rule| rule.path == file.path);
        if file.scope == Scope::Project && !is_rule && cx.reports(&file.path) {
            search_prose(cx, report, file.into());
        }
    }
}

fn search_prose(cx: &Context, report: &mut Report, source: Source) {
    let found = secrets::find_evident(source.text);
    if found.is_empty() || Ignores::new(cx.setup.places.home.as_deref()).is_ignored(source.path) {
        return;
    }
    for span in &found {
        let message = "this line holds a literal secret, in a file that is meant to be committed";
        report
            .at(source, span, message)
            .conceal()
            .help("name an environment variable in its place, and rotate the secret");
    }
}

fn search(report: &mut Report, file: &JsonFile, top: &Node, mend: &str) {
    let mut pending = vec![("", top)];
    while let Some((name, node)) = pending.pop() {
        if node
            .as_str()
            .is_some_and(|value| secrets::is_in_value(name, value))
        {
            let holder = if name.is_empty() || !secrets::find(name).is_empty() {
                "this value".into()
            } else {
                format!("`{name}`")
            };
            let message =
                format!("{holder} holds a literal secret, in a file that is meant to be committed");
            report.at(file, &node.span, message).conceal().help(mend);
        }
        pending.extend(
            node.members()
                .iter()
                .map(|member| (member.key.as_str(), &member.node)),
        );
        if let Some(arguments) = arguments_with_password(node) {
            let message = "these arguments hold a literal secret, in a file that is meant to be \
                           committed";
            report
                .at(file, &arguments.span, message)
                .conceal()
                .help(mend);
        }
        // In a list of arguments, a flag names the value after it.
        let mut flag = "";
        for item in node.items() {
            pending.push((flag, item));
            let text = item.as_str().unwrap_or_default();
            let is_flag = text.starts_with('-') && !text.contains('=');
            flag = if is_flag { text } else { "" };
        }
    }
}

/// The `args` of an entry, if only the whole command line shows a secret in them: `curl -u a:b`.
fn arguments_with_password(entry: &Node) -> Option<&Node> {
    let arguments = entry.get("args")?;
    let mut words = vec![entry.get("command")?.as_str()?];
    words.extend(arguments.items().iter().filter_map(Node::as_str));
    let is_found_alone = words
        .windows(2)
        .any(|pair| secrets::is_in_value(pair[0], pair[1]));
    let is_found_whole = !secrets::find(&words.join(" ")).is_empty();
    (is_found_whole && !is_found_alone).then_some(arguments)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::mcp::tests::assert_findings;

    #[test]
    fn secrets_are_found_by_name_or_by_shape() {
        assert_findings(
            &RULE,
            &[
                (
                    r#""command": "a", "args": ["--api-key", "f00dfeed99aa"]"#,
                    "`--api-key` holds",
                ),
                (
                    r#""command": "a", "args": ["postgres://app:s3cr3tpw@db.test/x"]"#,
                    "this value holds",
                ),
                (
                    r#""command": "curl", "args": ["-u", "app:s3cr3tpw"]"#,
                    "these arguments hold",
                ),
                (
                    r#""command": "a", "env": {"DB_PASSWORD": "correcthorse"}"#,
                    "literal secret",
                ),
                (
                    r#""command": "a", "env": {"TOKEN": "${TOKEN:-}", "KEY_FILE": "./key.pem",
                        "API_KEY": "your-key"}"#,
                    "",
                ),
                (
                    r#""command": "a", "env": {"MAX_THINKING_TOKENS": "31999", "AUTH": "oauth",
                        "USE_TOKEN": "true"}"#,
                    "",
                ),
            ],
        );
    }
}
