//! A field of a server entry that has no effect.

use super::transport;
use crate::check::rules::prelude::*;
use crate::check::rules::settings::respell;
use crate::claude::facts::{Kind, fields, server};
use crate::claude::project::Layout;
use crate::format::spelling;
use crate::format::tree::{Member, Node, Value};

pub const RULE: Rule = Rule {
    name: "mcp-ignored-field",
    severity: Severity::Warning,
    summary: "A field of a server entry is ignored.",
    explanation: "\
The client passes over fields that it doesn't know, such as `disabled`, `cwd`
and `autoApprove` from other products, and over those of another transport. A
`timeout` is in milliseconds, and one below 1000 is ignored.",
    bad: &[file(
        ".mcp.json",
        r#"{"mcpServers": {"notes": {
  "command": "npx", "args": ["-y", "notes-mcp"], "disabled": true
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

/// Other products' fields: what happens in spite of each, and what to do instead.
#[rustfmt::skip]
const BORROWED: &[(&[&str], &str, &str)] = &[
    (&["disabled", "enabled"], "the server starts all the same",
        "list it under `disabledMcpjsonServers` in settings"),
    (&["cwd", "workingDirectory"], "the server starts in the session's folder",
        "start it through a script that changes folder"),
    (&["autoApprove", "alwaysAllow", "trust"], "its tools still ask",
        "allow `mcp__server__tool` in settings"),
    (&["disabledTools", "excludeTools", "includeTools", "allowedTools"], "every tool stays",
        "deny `mcp__server__tool` in settings"),
    (&["envFile", "env_file"], "the file is never read",
        "pass each variable under `env`, as `${VAR}`"),
    (&["environment"], "the variables never reach the server", "name it `env`"),
    (&["arguments"], "they never reach the server", "name it `args`"),
    (&["apiKey", "token", "auth", "authorization"], "no credential is sent",
        "put it under `headers` or `env`"),
];

fn check(cx: &Context, report: &mut Report) {
    for (file, entry) in cx.servers() {
        for member in entry.node.read_members() {
            // Plugins are often written for several products at once.
            let is_for_another = file.site.layout == Layout::Plugin && member.key == "cwd";
            if is_for_another || changes_nothing(member) {
                continue;
            }
            if let Some((message, mend, fix)) = diagnose(&entry.node, member) {
                report
                    .at(file, &member.key_span, message)
                    .help(mend)
                    .fix(fix);
            }
        }
    }
}

/// Whether the field asks only for what happens without it.
fn changes_nothing(member: &Member) -> bool {
    match &member.node.value {
        Value::Bool(value) => *value == (member.key == "enabled"),
        Value::List(items) => items.is_empty(),
        Value::Map(members) => members.is_empty(),
        Value::Text(text) => text == ".",
        Value::Null | Value::Number(_) => false,
    }
}

fn diagnose(entry: &Node, member: &Member) -> Option<(String, String, Option<Fix>)> {
    let key = member.key.as_str();
    let kind = transport(entry);
    if let Some((_, effect, mend)) = BORROWED.iter().find(|(keys, ..)| keys.contains(&key)) {
        return Some((
            format!("Claude Code has no `{key}` for a server, so {effect}"),
            (*mend).into(),
            None,
        ));
    }
    let Some(field) = fields::find(Kind::Mcp, key) else {
        let meant = spelling::nearest(key, fields::SERVER.iter().map(|field| field.key))?;
        let fix = entry
            .get(meant)
            .is_none()
            .then(|| respell(&member.key_span, meant).waking());
        return Some((
            format!("`{key}` is no field of a server, so Claude Code ignores it"),
            format!("write `{meant}`"),
            fix,
        ));
    };
    if key == "timeout"
        && let Some(seconds) = member.node.as_f64()
        && (1.0..1000.0).contains(&seconds)
    {
        let message = format!(
            "`timeout` is in milliseconds, and Claude Code ignores {seconds} as it is below 1000"
        );
        let meant = (seconds * 1000.0).to_string();
        return Some((
            message,
            format!("write {meant} for {seconds} seconds"),
            Some(Fix::replace(&member.node.span, meant)),
        ));
    }
    // An entry that lacks its main field is dropped, which another rule reports.
    let is_loaded = entry.get(server::required_field(kind)).is_some()
        && fields::SERVER
            .iter()
            .filter_map(|field| field.needs)
            .any(|(_, kinds)| kinds.contains(&kind));
    let (_, kinds) = field.needs?;
    if !is_loaded || kinds.contains(&kind) {
        return None;
    }
    let mend = if key == "env" {
        "pass credentials under `headers`"
    } else {
        "remove it, or change `type`"
    };
    Some((
        format!("`{key}` has no effect on a server of type `{kind}`"),
        mend.into(),
        None,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::mcp::tests::assert_findings;

    #[test]
    fn a_field_that_asks_for_the_default_is_left_alone() {
        assert_findings(
            &RULE,
            &[
                (
                    r#""command": "a", "disabled": false, "autoApprove": [], "description": "x""#,
                    "",
                ),
                (r#""command": "a", "timeout": 30"#, "milliseconds"),
                (r#""command": "a", "headers": {"X": "y"}"#, "no effect"),
                (r#""command": "a", "Args": ["b"]"#, "no field"),
            ],
        );
    }
}
