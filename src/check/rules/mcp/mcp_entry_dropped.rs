//! A server entry that the client refuses.

use super::{mcp_wrong_wrapper, transport};
use crate::check::rules::prelude::*;
use crate::claude::client::settings::Fault;
use crate::claude::facts::shape::Shape;
use crate::claude::facts::{fields, names, server};
use crate::format::tree::{Member, Node};

pub const RULE: Rule = Rule {
    name: "mcp-entry-dropped",
    severity: Severity::Error,
    summary: "A server entry lacks a field, has one of the wrong type or a reserved name, \
              so it is dropped.",
    explanation: "\
An entry with no `type` is a local program and needs `command`. One with a `url`
needs `\"type\": \"http\"`, `\"sse\"` or `\"ws\"`. `args` is a list of strings, and the
values under `env` and `headers` are strings. The client drops any other entry,
and keeps the rest.",
    bad: &[file(
        ".mcp.json",
        r#"{"mcpServers": {"notes": {
  "url": "https://mcp.example.com/mcp"
}}}"#,
    )],
    good: &[file(
        ".mcp.json",
        r#"{"mcpServers": {"notes": {
  "type": "http", "url": "https://mcp.example.com/mcp"
}}}"#,
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for (file, member) in cx.servers() {
        let Member {
            key: name,
            key_span,
            node: entry,
        } = member;
        if !name.starts_with(char::is_alphanumeric) || mcp_wrong_wrapper::holds_entries(entry) {
            continue;
        }
        let dropped =
            |problem: &str| format!("{problem}, so Claude Code drops the server `{name}`");
        if names::RESERVED_SERVERS.contains(&name.as_str()) {
            let message = dropped("this name is reserved for a built-in server");
            report.at(file, key_span, message).help("rename it");
            continue;
        }
        if let Some(url) = entry.member("url")
            && entry.get("type").or(entry.get("command")).is_none()
        {
            let kind = transport_of(url.node.as_str().unwrap_or_default());
            let start = url.key_span.start;
            report
                .at(file, key_span, dropped("it has a `url` but no `type`"))
                .help(format!("add `\"type\": \"{kind}\"`"))
                .fix(Fix::replace(&(start..start), format!("\"type\": \"{kind}\", ")).waking());
            continue;
        }
        for fault in faults(name, entry) {
            let finding = report.at(file, &fault.span, dropped(&fault.problem));
            match fault.meant {
                // Several arguments in one string would become one argument.
                Some(meant) if !meant.contains(' ') => finding
                    .help(format!("write {meant}"))
                    .fix(Fix::replace(&fault.span, meant).waking()),
                _ => finding.help("mend the entry; `claude mcp add` writes a valid one"),
            };
        }
    }
}

/// The `type` that an address suggests.
fn transport_of(address: &str) -> &'static str {
    if address.starts_with("ws") {
        "ws"
    } else if address.ends_with("/sse") {
        "sse"
    } else {
        "http"
    }
}

fn faults(name: &str, entry: &Node) -> Vec<Fault> {
    if !entry.is_map() {
        return Fault::all(Shape::Map(&Shape::Any), name, entry);
    }
    let kind = transport(entry);
    let mut found = Fault::in_fields(fields::SERVER, kind, entry);
    if kind != server::STDIO
        && let Some(oauth) = entry.get("oauth")
        && oauth.is_map()
    {
        found.extend(Fault::all(server::OAUTH, "oauth", oauth));
    }
    let required = server::required_field(kind);
    if found.is_empty() && entry.get(required).is_none() {
        let problem = format!("a server of type `{kind}` needs `{required}`");
        found.push(Fault::new(&entry.span, problem));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::mcp::tests::assert_findings;

    #[test]
    fn each_cause_is_named() {
        assert_findings(
            &RULE,
            &[
                (
                    r#""command": "a", "env": {"PORT": 80}"#,
                    "`env.PORT` must be a string",
                ),
                (r#""command": ["a", "b"]"#, "`command` must be a string"),
                (
                    r#""type": "local", "command": "a""#,
                    "`type` must be one of",
                ),
                (
                    r#""type": "http", "serverUrl": "https://a.test""#,
                    "needs `url`",
                ),
                (r#""command": "a", "url": "https://a.test""#, ""),
            ],
        );
    }
}
