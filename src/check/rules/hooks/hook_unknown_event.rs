//! Hooks on an event that does not exist.

use super::{at_key, hook, rewrite};
use crate::check::rules::prelude::*;
use crate::claude::facts::Event;
use crate::format::spelling;
use crate::format::tree::Member;

pub const RULE: Rule = Rule {
    name: "hook-unknown-event",
    severity: Severity::Error,
    summary: "Hooks stand under an event that does not exist, so they never run.",
    explanation: "\
Event names are case-sensitive, and the client skips any that it doesn't know.
There is none for commits or edits: those are `PreToolUse` or `PostToolUse` with
a matcher.",
    bad: &[hook!(
        "postToolUse",
        "Edit|Write",
        r#""type": "command", "command": "make fmt""#
    )],
    good: &[hook!(
        "PostToolUse",
        "Edit|Write",
        r#""type": "command", "command": "make fmt""#
    )],
    check,
};

/// Parts of invented names, and what does that job. The first that fits counts.
#[rustfmt::skip]
const JOBS: &[(&[&str], &str)] = &[
    (&["precommit", "prepush", "beforecommit"],
        "use `PreToolUse` with the matcher `Bash` and an `if` such as `Bash(git commit *)`"),
    (&["prompt", "message", "input"], "use `UserPromptSubmit`"),
    (&["start", "init"], "use `SessionStart`"),
    (&["error", "fail"], "use `PostToolUseFailure` or `StopFailure`"),
    (&["finish", "complete", "done", "respon", "stop"], "use `Stop`"),
    (&["end", "exit"], "use `SessionEnd`"),
    (&["pre", "before"], "use `PreToolUse`, with a matcher for the tool"),
    (&["post", "after", "save", "edit", "write"],
        "use `PostToolUse`, with a matcher for the tool"),
];

fn check(cx: &Context, report: &mut Report) {
    for source in cx.hook_sources() {
        let Some(hooks) = source.node() else {
            continue;
        };
        for member in hooks.read_members() {
            let name = member.key.as_str();
            if Event::find(name).is_some() || !is_meant_as_event(member) {
                continue;
            }
            let message =
                format!("Claude Code has no hook event `{name}`, so these hooks never run");
            let finding = at_key(report, source, member, message);
            let Some(meant) = spelling::nearest(name, Event::names()) else {
                finding.help(event_for_job(name));
                continue;
            };
            finding.help(format!("write `{meant}`"));
            if hooks.get(meant).is_none() {
                finding.fix(rewrite(source, &member.key_span, name, meant));
            }
        }
    }
}

/// A wrapper too many is a fault of shape, and a description is a comment.
fn is_meant_as_event(member: &Member) -> bool {
    let Member { key, node, .. } = member;
    if key == "hooks" || !key.starts_with(char::is_alphabetic) {
        return false;
    }
    let holds_something = !node.items().is_empty() || !node.members().is_empty();
    let is_comment = matches!(folded(key).as_str(), "description" | "comment");
    holds_something || !(node.is_list() || is_comment)
}

fn event_for_job(name: &str) -> &'static str {
    let name = folded(name);
    JOBS.iter()
        .find(|(parts, _)| parts.iter().any(|part| name.contains(part)))
        .map_or(
            "use an event such as `PreToolUse` or `Stop`",
            |(_, mend)| mend,
        )
}

fn folded(name: &str) -> String {
    name.to_lowercase().replace(['-', '_'], "")
}
