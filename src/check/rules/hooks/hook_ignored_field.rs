//! A field of a hook that has no effect, or not the one meant.

use super::{at, at_key, groups, hook, rewrite};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::{self, Hook};
use crate::claude::facts::{Kind, fields};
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
    (&["matchers", "match", "tool", "tools", "toolName", "tool_name"], "name the tools in the group's `matcher`"),
    (&["condition", "conditions", "when", "filter", "pattern", "patterns", "paths", "files", "glob"],
        "give the handler an `if`, such as `Edit(*.ts)`"),
    (&["blocking", "block", "failOnError", "continueOnError", "onError"],
        "exit 2 to block, and set `onFailure` for crashes"),
    (&["enabled", "disabled"], "remove the hook to switch it off"),
    (&["background", "run_in_background"], "write `async`"),
    (&["timeoutMs", "timeout_ms", "timeoutSec"], "write `timeout`, in seconds"),
    (&["cwd", "env", "workingDirectory"], "set it inside the command"),
];

fn check(cx: &Context, report: &mut Report) {
    for (group, _) in groups(cx).filter(|(group, _)| group.node.get("hooks").is_some()) {
        for member in group
            .node
            .read_members()
            .filter(|it| !["matcher", "hooks"].contains(&it.key.as_str()))
        {
            if fields::find(Kind::Hook, &member.key).is_some() && member.key != "tool" {
                let message = format!(
                    "`{}` is ignored on a matcher group: it belongs on a handler",
                    member.key
                );
                at_key(report, group.source, member, message)
                    .help("move it into each entry of the inner `hooks`");
            } else {
                check_unknown(report, group.source, group.node, member, &["matcher"]);
            }
        }
    }
    let known: Vec<_> = fields::HANDLER.iter().map(|field| field.key).collect();
    for (hook, _) in cx.hooks() {
        for member in hook.node.read_members() {
            if let Some((message, mend)) = misuse(hook, member) {
                at_key(report, hook.group.source, member, message).help(mend);
            } else if !known.contains(&member.key.as_str()) {
                check_unknown(report, hook.group.source, hook.node, member, &known);
            }
        }
        check_headers(report, hook);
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
    let meant =
        spelling::nearest(key, known.iter().copied()).filter(|meant| parent.get(meant).is_none());
    let borrowed = BORROWED
        .iter()
        .find(|(keys, _)| keys.contains(&key))
        .map(|(_, mend)| (*mend).to_owned());
    let is_idle = member.node.as_bool() == Some(key == "enabled");
    if let Some(mend) = borrowed
        .clone()
        .or(meant.map(|meant| format!("write `{meant}`")))
        .filter(|_| !is_idle)
    {
        at_key(
            report,
            source,
            member,
            format!("`{key}` is no field of a hook, so it runs as if that weren't there"),
        )
        .help(mend)
        .fix(
            meant
                .filter(|_| borrowed.is_none())
                .and_then(|meant| rewrite(source, &member.key_span, key, meant)),
        );
    }
}

/// Why a field that the client knows does nothing here, and the mend.
fn misuse(hook: Hook, member: &Member) -> Option<(String, String)> {
    let (key, kind) = (member.key.as_str(), hook.text("type")?);
    let needs = fields::find(Kind::Hook, key).and_then(|field| field.needs);
    let (message, mend) = match key {
        _ if member.node.as_bool() == Some(false) => return None,
        "matcher" => (
            "`matcher` is ignored on a handler, so it narrows nothing".into(),
            "move it up to the group",
        ),
        _ if needs.is_some_and(|(_, kinds)| !kinds.contains(&kind)) => (
            format!("`{key}` has no effect on a handler of type `{kind}`"),
            "remove it, or change `type`",
        ),
        "once" if !matches!(hook.group.source, hooks::Source::Skill(_)) => (
            "`once` works only in a skill, so this hook runs every time".into(),
            "have the script leave a marker file",
        ),
        "shell" if hook.node.get("args").is_some() => (
            "`shell` is ignored beside `args`".into(),
            "remove one of them",
        ),
        "onFailure"
            if hook.text(key) == Some("block") && !hook.fails_closed() && hook.is_async() =>
        {
            (
                "`onFailure` has no effect on an async hook".into(),
                "remove `async`",
            )
        }
        "onFailure" if hook.text(key) == Some("block") && !hook.fails_closed() => (
            format!(
                "`onFailure` can't block anything on {}",
                hook.group.member.key
            ),
            "remove it, or use `PreToolUse`",
        ),
        "timeout"
            if hook.group.member.key == "SessionEnd"
                && member
                    .node
                    .as_f64()
                    .is_some_and(|seconds| (61.0..1000.0).contains(&seconds)) =>
        {
            (
                "SessionEnd hooks are cut off after 60 seconds, whatever their `timeout`".into(),
                "start long work in the background",
            )
        }
        "timeout" => {
            let seconds = member
                .node
                .as_f64()
                .filter(|timeout| *timeout >= 1000.0 && timeout % 500.0 == 0.0)?;
            let message = format!(
                "`timeout` is in seconds, so {seconds} lets a stuck hook hang for {:.0} minutes",
                seconds / 60.0
            );
            return Some((
                message,
                format!("write {} if milliseconds were meant", seconds / 1000.0),
            ));
        }
        _ => return None,
    };
    Some((message, mend.into()))
}

fn check_headers(report: &mut Report, hook: Hook) {
    let allowed = hook.node.get("allowedEnvVars").map_or(&[][..], Node::items);
    for header in hook
        .node
        .get("headers")
        .into_iter()
        .flat_map(Node::read_members)
    {
        let used = variables::find(header.node.as_str().unwrap_or_default())
            .filter(|it| it.form != Form::Percent && it.is_deliberate());
        for name in used
            .map(|it| it.name)
            .filter(|name| allowed.iter().all(|it| it.as_str() != Some(name)))
        {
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
