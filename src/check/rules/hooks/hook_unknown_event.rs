//! Hooks on an event that does not exist.

use super::{at_key, hook, rewrite};
use crate::check::rules::prelude::*;
use crate::claude::facts::events::{self, EVENTS};
use crate::format::spelling;
use crate::format::tree::Node;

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
    (&["post", "after", "save", "edit", "write"], "use `PostToolUse`, with a matcher for the tool"),
];

fn check(cx: &Context, report: &mut Report) {
    for source in cx.hook_sources() {
        let members = source.node().into_iter().flat_map(Node::read_members);
        for member in members
            .filter(|it| events::find(&it.key).is_none() && it.key.starts_with(char::is_alphabetic))
        {
            let (name, lower) = (
                &member.key,
                member.key.to_lowercase().replace(['-', '_'], ""),
            );
            let holds_nothing = member.node.items().is_empty() && member.node.members().is_empty();
            // A wrapper too many is a fault of shape, and a description is a comment.
            if name == "hooks"
                || (holds_nothing
                    && (member.node.is_list() || ["description", "comment"].contains(&&*lower)))
            {
                continue;
            }
            let meant = spelling::nearest(name, EVENTS.iter().map(|event| event.name));
            let job = JOBS
                .iter()
                .find(|(parts, _)| parts.iter().any(|part| lower.contains(part)))
                .map(|(_, mend)| *mend);
            let is_free = |meant: &&str| {
                source
                    .node()
                    .is_some_and(|hooks| hooks.get(meant).is_none())
            };
            at_key(
                report,
                source,
                member,
                format!("Claude Code has no hook event `{name}`, so these hooks never run"),
            )
            .help(
                meant.map_or(
                    job.unwrap_or("use an event such as `PreToolUse` or `Stop`")
                        .into(),
                    |meant| format!("write `{meant}`"),
                ),
            )
            .fix(
                meant
                    .filter(is_free)
                    .and_then(|meant| rewrite(source, &member.key_span, name, meant)),
            );
        }
    }
}
