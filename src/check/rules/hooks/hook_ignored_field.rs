//! A field of a hook that has no effect, or not the one meant.

use super::{at, at_key, groups, hook, rewrite};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::{self, Hook};
use crate::claude::facts::{Event, Kind, fields, limits};
use crate::format::spelling;
use crate::format::tree::{Member, Node};
use crate::format::variables::{self, Form};

pub const RULE: Rule = Rule {
    name: "hook-ignored-field",
    severity: Severity::Warning,
    summary: "A field of a hook is misspelt, misplaced, or has no effect where it stands.",
    explanation: "\
A group takes only `matcher` and `hooks`; everything else, such as `if` and
`timeout`, goes on a handler. `timeout` is in seconds, `once` works only in a
skill, and an HTTP header sees only the variables in `allowedEnvVars`.",
    bad: &[hook!(
        "PostToolUse",
        "Edit|Write",
        r#""type": "command", "command": "make fmt", "timeout": 30000"#
    )],
    good: &[hook!(
        "PostToolUse",
        "Edit|Write",
        r#""type": "command", "command": "make fmt", "timeout": 30"#
    )],
    check,
};

/// Fields that people expect, and what does their job.
#[rustfmt::skip]
const BORROWED: &[(&[&str], &str)] = &[
    (&["matchers", "match", "tool", "tools", "toolName", "tool_name"],
        "name the tools in the group's `matcher`"),
    (&["condition", "conditions", "when", "filter", "pattern", "patterns", "paths", "files",
        "glob"], "give the handler an `if`, such as `Edit(*.ts)`"),
    (&["blocking", "block", "failOnError", "continueOnError", "onError"],
        "exit 2 to block, and set `onFailure` for crashes"),
    (&["enabled", "disabled"], "remove the hook to switch it off"),
    (&["background", "run_in_background"], "write `async`"),
    (&["timeoutMs", "timeout_ms", "timeoutSec"], "write `timeout`, in seconds"),
    (&["cwd", "env", "workingDirectory"], "set it inside the command"),
];

fn check(cx: &Context, report: &mut Report) {
    for (group, _) in groups(cx) {
        if group.node.get("hooks").is_some() {
            check_group(report, group);
        }
    }
    let known: Vec<_> = fields::HANDLER.iter().map(|field| field.key).collect();
    for (hook, event) in cx.hooks() {
        for member in hook.node.read_members() {
            if let Some((message, mend)) = misuse(hook, event, member) {
                at_key(report, hook.group.source, member, message).help(mend);
            } else if !known.contains(&member.key.as_str()) {
                check_unknown(report, hook.group.source, hook.node, member, &known);
            }
        }
        check_headers(report, hook);
    }
}

fn check_group(report: &mut Report, group: hooks::Group) {
    for member in group.node.read_members() {
        let key = member.key.as_str();
        if matches!(key, "matcher" | "hooks") {
            continue;
        }
        if fields::find(Kind::Hook, key).is_some() && key != "tool" {
            let message = format!("`{key}` is ignored on a matcher group: it belongs on a handler");
            at_key(report, group.source, member, message)
                .help("move it into each entry of the inner `hooks`");
        } else {
            check_unknown(report, group.source, group.node, member, &["matcher"]);
        }
    }
}

fn check_unknown(
    report: &mut Report,
    source: hooks::Source,
    parent: &Node,
    member: &Member,
    known: &[&str],
) {
    let key = member.key.as_str();
    let changes_nothing = member.node.as_bool() == Some(key == "enabled");
    if changes_nothing {
        return;
    }
    let message = format!("`{key}` is no field of a hook, so it runs as if that weren't there");
    if let Some((_, mend)) = BORROWED.iter().find(|(keys, _)| keys.contains(&key)) {
        at_key(report, source, member, message).help(mend);
    } else if let Some(meant) = spelling::nearest(key, known.iter().copied())
        && parent.get(meant).is_none()
    {
        at_key(report, source, member, message)
            .help(format!("write `{meant}`"))
            .fix(rewrite(source, &member.key_span, key, meant));
    }
}

/// Why a field that the client knows does nothing here, and the mend.
fn misuse(hook: Hook, event: Event, member: &Member) -> Option<(String, String)> {
    if member.node.as_bool() == Some(false) {
        return None;
    }
    let key = member.key.as_str();
    let kind = hook.handler_type()?;
    let needs = fields::find(Kind::Hook, key).and_then(|field| field.needs);
    let found = |message: &str, mend: &str| Some((message.to_owned(), mend.to_owned()));
    if needs.is_some_and(|(_, kinds)| !kinds.contains(&kind.name())) {
        let message = format!("`{key}` has no effect on a handler of type `{kind}`");
        return found(&message, "remove it, or change `type`");
    }
    match key {
        "matcher" => found(
            "`matcher` is ignored on a handler, so it narrows nothing",
            "move it up to the group",
        ),
        "once" if !matches!(hook.group.source, hooks::Source::Skill(_)) => found(
            "`once` works only in a skill, so this hook runs every time",
            "have the script leave a marker file",
        ),
        "shell" if hook.node.get("args").is_some() => {
            found("`shell` is ignored beside `args`", "remove one of them")
        }
        "onFailure" if hook.text(key) == Some("block") && !hook.fails_closed() => {
            if hook.is_async() {
                return found(
                    "`onFailure` has no effect on an async hook",
                    "remove `async`",
                );
            }
            let message = format!("`onFailure` can't block anything on {event}");
            found(&message, "remove it, or use `PreToolUse`")
        }
        "timeout" => wrong_timeout(event, member.node.as_f64()?),
        _ => None,
    }
}

fn wrong_timeout(event: Event, seconds: f64) -> Option<(String, String)> {
    let limit = limits::SESSION_END_SECONDS;
    if event == Event::SessionEnd && (limit + 1.0..1000.0).contains(&seconds) {
        let message =
            format!("{event} hooks are cut off after {limit} seconds, whatever their `timeout`");
        return Some((message, "start long work in the background".into()));
    }
    let looks_like_milliseconds = seconds >= 1000.0 && seconds % 500.0 == 0.0;
    if !looks_like_milliseconds {
        return None;
    }
    let minutes = seconds / 60.0;
    let message = format!(
        "`timeout` is in seconds, so {seconds} lets a stuck hook hang for {minutes:.0} minutes"
    );
    let mend = format!("write {} if milliseconds were meant", seconds / 1000.0);
    Some((message, mend))
}

fn check_headers(report: &mut Report, hook: Hook) {
    let Some(headers) = hook.node.get("headers") else {
        return;
    };
    let allowed = hook.node.get("allowedEnvVars").map_or(&[][..], Node::items);
    for header in headers.read_members() {
        for variable in variables::find(header.node.as_str().unwrap_or_default()) {
            let name = variable.name;
            let is_allowed = allowed.iter().any(|it| it.as_str() == Some(name));
            if is_allowed || variable.form == Form::Percent || !variable.is_deliberate() {
                continue;
            }
            let message = format!(
                "`{name}` is not in `allowedEnvVars`, so this header is sent without its value"
            );
            at(report, hook.group.source, &header.node, message)
                .help(format!("add \"allowedEnvVars\": [\"{name}\"]"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn fields_are_judged_where_they_stand() {
        assert_findings(
            &RULE,
            &[
                ("Stop", r#""command": "a", "once": true"#, "only in a skill"),
                (
                    "Stop",
                    r#""command": "a", "onFailure": "block""#,
                    "block anything",
                ),
                ("Stop", r#""command": "a", "timout": 5"#, "no field"),
                (
                    "Stop",
                    r#""type": "http", "url": "http://a.test", "headers": {"A": "$TOKEN"}"#,
                    "allowedEnvVars",
                ),
                (
                    "PreToolUse",
                    r#""command": "a", "onFailure": "block", "timeout": 1800, "description": "x""#,
                    "",
                ),
            ],
        );
    }
}
