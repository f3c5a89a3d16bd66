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

const COMMAS_SINCE: Version = Version(2, 1, 191);

/// The last client that is known to lack these events.
const LAST_WITHOUT_NEW_EVENTS: Version = Version(2, 1, 240);
const NEW_EVENTS: &[&str] = &[
    "PreModelSwitch",
    "PostModelSwitch",
    "PreSkillShellCommand",
    "Interrupt",
];

fn check(cx: &Context, report: &mut Report) {
    let Some(client) = cx.options.client_version else {
        return;
    };
    for (group, event) in groups(cx) {
        let is_list = matches!(group.matcher(), Matcher::Names(_))
            && group.matcher_text().contains([',', ' ']);
        if let Some(node) = group
            .node
            .get("matcher")
            .filter(|_| is_list && client < COMMAS_SINCE)
        {
            let message = format!(
                "commas and spaces in a matcher arrived in {COMMAS_SINCE}, so in Claude Code {client} it misses"
            );
            at(report, group.source, node, message).help("join the names with `|` alone");
        }
        if NEW_EVENTS.contains(&event.name) && client <= LAST_WITHOUT_NEW_EVENTS {
            at_key(
                report,
                group.source,
                group.member,
                format!(
                    "Claude Code {client} has no {} event, so it skips these hooks",
                    event.name
                ),
            )
            .help(format!("update Claude Code to {}", Version::PROBED));
        }
    }
    for (hook, _) in cx.hooks() {
        for member in hook.node.read_members() {
            if let Some(since) = fields::find(Kind::Hook, &member.key)
                .and_then(|field| field.since)
                .filter(|since| client < *since)
            {
                at_key(
                    report,
                    hook.group.source,
                    member,
                    format!(
                        "`{}` arrived in {since}, so Claude Code {client} ignores it",
                        member.key
                    ),
                )
                .help(format!("update Claude Code to {since} or later"));
            }
        }
    }
}
