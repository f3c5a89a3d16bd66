//! A guard in a place where nothing can be blocked.

use super::{at_field, dedicated_code, hook, in_code, script};
use crate::check::programs::{Code, Tone};
use crate::check::rules::prelude::*;
use crate::claude::facts::{Event, Power, Tool};

pub const RULE: Rule = Rule {
    name: "hook-cannot-block",
    severity: Severity::Error,
    summary: "A guard is async, or runs on an event that it cannot block.",
    explanation: "\
An async hook runs in the background, after the action has begun. `PostToolUse`
comes once the tool has run, so exit 2 there is feedback and no ban. Events such
as `SessionStart` and `Notification` can't be blocked at all, and
`PermissionRequest` only by a JSON decision.",
    bad: &[
        hook!("PostToolUse", "Bash"),
        script!(
            r#"if jq -r .tool_input.command | grep -q 'rm -rf'; then
  echo "Blocked: no recursive deletes" >&2
  exit 2
fi"#
        ),
    ],
    good: &[
        hook!("PreToolUse", "Bash"),
        script!(
            r#"if jq -r .tool_input.command | grep -q 'rm -rf'; then
  echo "Blocked: no recursive deletes" >&2
  exit 2
fi"#
        ),
    ],
    check,
};

/// Words with which feedback asks Claude to mend what has happened.
const MENDING: &[&str] = &[
    "fix", "revert", "undo", "remove", "restore", "replace", "rewrite",
];

/// Signs that code judges what a file holds.
const CONTENT_MARKS: &[&str] = &[
    "grep",
    "content",
    "new_string",
    "open(",
    "read_text",
    "readFile",
];

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, _, code) in dedicated_code(cx) {
        let Some(span) = code.block() else {
            continue;
        };
        let wakes = hook.wakes_claude();
        match event.power() {
            Power::Blocks | Power::BlocksByJson
                if hook.is_async() && (!wakes || event == Event::PreToolUse) =>
            {
                let message =
                    "this hook is async, so it runs in the background and can never block";
                let severity = if wakes {
                    Severity::Warning
                } else {
                    Severity::Error
                };
                at_field(report, hook, "command", message)
                    .severity(severity)
                    .help("remove `async`, so that Claude Code waits for its verdict");
            }
            Power::BlocksByJson if !code.mentions("behavior") && code.exit_2().is_some() => {
                let message =
                    format!("{event} ignores exit status 2, so the request goes on as usual");
                let mend = "move the hook to PreToolUse, \
                            or reply with `hookSpecificOutput.decision.behavior` \"deny\"";
                in_code(cx, report, hook, code, span, message).help(mend);
            }
            Power::Comments if is_ban(code, hook.group.matcher_text() == Tool::Bash.name()) => {
                let message =
                    format!("{event} comes after the tool has run, so this can't prevent anything");
                in_code(cx, report, hook, code, span, message)
                    .severity(Severity::Warning)
                    .help("move the hook to PreToolUse");
            }
            Power::Observes if !wakes && !code.exit_2().is_some_and(|exit| exit.is_on_error) => {
                let message = format!(
                    "{event} can't be blocked, so the action goes ahead and Claude isn't told"
                );
                in_code(cx, report, hook, code, span, message)
                    .severity(Severity::Warning)
                    .help(
                        "use an event that can block, such as PreToolUse, UserPromptSubmit or Stop",
                    );
            }
            _ => {}
        }
    }
}

/// Whether the code means to prevent, rather than to have a fault mended. What a command has done
/// can't be mended.
fn is_ban(code: &Code, is_on_commands: bool) -> bool {
    let asks_to_mend = code.prints.iter().any(|print| {
        MENDING
            .iter()
            .any(|word| print.text.to_lowercase().contains(word))
    });
    let reads_content = CONTENT_MARKS.iter().any(|mark| code.mentions(mark));
    let least = if is_on_commands || !reads_content {
        Tone::Forbids
    } else {
        Tone::Refuses
    };
    // A reply that blocks holds the word itself.
    let says_so = code.prints.iter().any(|print| print.tone() >= least);
    !asks_to_mend && (says_so || code.is_named_as_guard())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn feedback_is_no_ban() {
        assert_findings(
            &RULE,
            &[
                ("PostToolUse Edit", r#"make lint >&2 || exit 2"#, ""),
                (
                    "PostToolUse Edit",
                    r#"grep -q TODO a && echo "TODO is not allowed; remove it" >&2 && exit 2"#,
                    "",
                ),
                (
                    "PreToolUse",
                    r#""command": "grep -q rm && exit 2", "async": true"#,
                    "async",
                ),
                (
                    "Stop",
                    r#""command": "make test || exit 2", "asyncRewake": true"#,
                    "",
                ),
                (
                    "PermissionRequest",
                    r#"grep -q rm && exit 2"#,
                    "ignores exit",
                ),
                (
                    "SessionStart",
                    r#"test -f .env || exit 2"#,
                    "can't be blocked",
                ),
            ],
        );
    }
}
