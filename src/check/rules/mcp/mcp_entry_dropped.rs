//! A server entry that the client refuses.

use super::{mcp_wrong_wrapper, transport};
use crate::check::rules::prelude::*;
use crate::claude::client::settings::Fault;
use crate::claude::facts::shape::{Shape, key};
use crate::claude::facts::{fields, names};
use crate::format::tree::{Member, Node};

pub const RULE: Rule = Rule {
    name: "mcp-entry-dropped",
    severity: Severity::Error,
    summary: "A server entry lacks a field, has one of the wrong type or a reserved name, so it is dropped.",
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

const OAUTH: Shape = Shape::Object(&[
    key("clientId", Shape::Text),
    key("callbackPort", Shape::Whole(1)),
    key("authServerMetadataUrl", Shape::Text),
    key("scopes", Shape::Text),
]);

fn check(cx: &Context, report: &mut Report) {
    for (
        file,
        Member {
            key: name,
            key_span,
            node: entry,
        },
    ) in cx.servers()
    {
        let dropped =
            |problem: &str| format!("{problem}, so Claude Code drops the server `{name}`");
        if !name.starts_with(char::is_alphanumeric) || mcp_wrong_wrapper::holds_entries(entry) {
            continue;
        } else if names::RESERVED_SERVERS.contains(&name.as_str()) {
            report
                .at(
                    file,
                    key_span,
                    dropped("this name is reserved for a built-in server"),
                )
                .help("rename it");
        } else if let Some(url) = entry
            .member("url")
            .filter(|_| entry.get("type").or(entry.get("command")).is_none())
        {
            let address = url.node.as_str().unwrap_or_default();
            let kind = if address.starts_with("ws") {
                "ws"
            } else if address.ends_with("/sse") {
                "sse"
            } else {
                "http"
            };
            let start = url.key_span.start;
            report
                .at(file, key_span, dropped("it has a `url` but no `type`"))
                .help(format!("add `\"type\": \"{kind}\"`"))
                .fix(Fix::replace(&(start..start), format!("\"type\": \"{kind}\", ")).waking());
        } else {
            for Fault {
                span,
                problem,
                meant,
                ..
            } in faults(name, entry)
            {
                report
                    .at(file, &span, dropped(&problem))
                    .help(meant.as_ref().map_or(
                        "mend the entry; `claude mcp add` writes a valid one".into(),
                        |meant| format!("write {meant}"),
                    ))
                    .fix(meant.map(|meant| Fix::replace(&span, meant).waking()));
            }
        }
    }
}

fn faults(name: &str, entry: &Node) -> Vec<Fault> {
    if !entry.is_map() {
        return Shape::Map(&Shape::Any)
            .mismatches(name, entry)
            .into_iter()
            .map(Fault::from)
            .collect();
    }
    let kind = transport(entry);
    let own = fields::SERVER
        .iter()
        .filter(|field| field.needs.is_none_or(|(_, kinds)| kinds.contains(&kind)));
    let misshapen = own.filter_map(|field| {
        Some(Shape::of(field.value_type).mismatches(field.key, entry.get(field.key)?))
    });
    let mut found: Vec<Fault> = misshapen.flatten().map(Fault::from).collect();
    let oauth = entry
        .get("oauth")
        .filter(|oauth| oauth.is_map() && kind != "stdio");
    found.extend(
        oauth
            .into_iter()
            .flat_map(|oauth| OAUTH.mismatches("oauth", oauth))
            .map(Fault::from),
    );
    let needed = if kind == "stdio" { "command" } else { "url" };
    if found.is_empty() && entry.get(needed).is_none() {
        let problem = format!("a server of type `{kind}` needs `{needed}`");
        found.push(Fault {
            span: entry.span.clone(),
            problem,
            is_fatal: false,
            meant: None,
        });
    }
    // Several arguments in one string would become one argument.
    for fault in found.iter_mut().filter(|fault| {
        fault
            .meant
            .as_ref()
            .is_some_and(|meant| meant.contains(' '))
    }) {
        fault.meant = None;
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
