//! A hook that uses what the client named by `--client-version` lacks.

use super::{at, at_key, groups, hook};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::Matcher;
use crate::claude::facts::{Kind, Version, fields};

pub const RULE: Rule = Rule {
    name: "hook-needs-newer-client",
    severity: Severity::Warning,
    summary: "With `--client-version`: a hook uses a field or a matcher that this client lacks.",
    explanation: "\
An older client ignores a handler field that it doesn't know yet, and reads a
matcher with commas as a regular expression that matches nothing.",
    bad: &[hook!(
        "PostToolUse",
        "Edit, Write",
        r#""type": "command", "command": "make fmt""#
    )],
    good: &[hook!(
        "PostToolUse",
        "Edit|Write",
        r#""type": "command", "command": "make fmt""#
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    let Some(client) = cx.options.client_version else {
        return;
    };
    for (group, event) in groups(cx) {
        let since = Version::MATCHER_COMMAS;
        if client < since
            && let Some(node) = group.node.get("matcher")
            && matches!(group.matcher(), Matcher::Names(_))
            && group.matcher_text().contains([',', ' '])
        {
            let message = format!(
                "commas and spaces in a matcher arrived in {since}, \
                 so in Claude Code {client} it misses"
            );
            at(report, group.source, node, message).help("join the names with `|` alone");
        }
        if event.last_without().is_some_and(|last| client <= last) {
            let message =
                format!("Claude Code {client} has no {event} event, so it skips these hooks");
            at_key(report, group.source, group.member, message)
                .help(format!("update Claude Code to {}", Version::PROBED));
        }
    }
    for (hook, _) in cx.hooks() {
        for member in hook.node.read_members() {
            let key = &member.key;
            if let Some(since) = fields::find(Kind::Hook, key).and_then(|field| field.since)
                && client < since
            {
                let message =
                    format!("`{key}` arrived in {since}, so Claude Code {client} ignores it");
                at_key(report, hook.group.source, member, message)
                    .help(format!("update Claude Code to {since} or later"));
            }
        }
    }
}
