//! A guard whose refusal the client never hears.

use super::{dedicated_code, edit_code, hook, in_code, script};
use crate::check::programs::{Code, Language, Print, Stream, Tone};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::Hook;
use crate::claude::facts::events::{Event, Power};

pub const RULE: Rule = Rule {
    name: "hook-does-not-block",
    severity: Severity::Error,
    summary: "A guard exits 0 or 1 where it means to block, so the action goes ahead.",
    explanation: "\
Only exit status 2, or a JSON decision, blocks. Status 1 is a failure of the
hook, which lets the action through, and a message alone changes nothing. A
failed test, `set -e` and `assert` all end in status 1.

Shell, Python and Node scripts of up to 256 KiB are read, never run, and files
that they import are not followed. Intent is judged from their messages. `||
true` after a guard throws its status away.",
    bad: &[
        hook!("PreToolUse", "Bash"),
        script!(
            r#"if jq -r .tool_input.command | grep -q 'rm -rf'; then
  echo "Blocked: no recursive deletes" >&2
  exit 1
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

const MEND: &str = "exit with status 2, and print the reason to stderr";

/// Commands that are run for their verdict, and give it with a status other than 2.
const CHECKERS: &[&str] = &[
    "npm test",
    "npm run test",
    "npm run lint",
    "yarn test",
    "pytest",
    "cargo test",
    "cargo clippy",
    "go test",
    "ruff check",
];

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, program, code) in dedicated_code(cx) {
        // There, any status but 0 fails the action.
        if event.power != Power::Blocks || event.name == "WorktreeCreate" || hook.is_async() {
            continue;
        }
        let failure_blocks = hook.fails_closed() || program.blocks_on_failure();
        let has_failure =
            code.verdict.is_some() || code.exits.iter().any(|exit| exit.status != Some(0));
        let is_reported = !failure_blocks && check_exits(cx, report, hook, event, code);
        if !(is_reported || code.may_block() || (failure_blocks && has_failure)) {
            check_claims(cx, report, hook, event, code, failure_blocks);
        }
    }
}

/// Reports each exit that is a verdict and doesn't block, and says whether there was one.
fn check_exits(cx: &Context, report: &mut Report, hook: Hook, event: &Event, code: &Code) -> bool {
    let mut found = false;
    for (exit, status) in code
        .exits
        .iter()
        .filter_map(|exit| Some((exit, exit.status.filter(|status| ![0, 2].contains(status))?)))
    {
        let prints: Vec<_> = code.prints_before(exit).collect();
        let tones = || prints.iter().map(|print| print.tone());
        let severity = match (tones().max().unwrap_or(Tone::Neutral), code.may_block()) {
            _ if prints
                .iter()
                .any(|print| print.is_json && print.stream == Stream::Out) =>
            {
                continue;
            }
            (Tone::Refuses, false) => Severity::Error,
            (Tone::Refuses, true) if !code.mentions("ecision") => Severity::Warning,
            _ if exit.is_on_error || tones().any(|tone| tone == Tone::Lenient) => continue,
            (Tone::Forbids | Tone::Neutral, false) => Severity::Warning,
            (Tone::Forbids, true) if !code.mentions("ecision") => Severity::Warning,
            _ => continue,
        };
        let is_number = code.text.get(exit.span.clone()) == Some(&status.to_string());
        in_code(
            cx,
            report,
            hook,
            code,
            &exit.span,
            format!(
                "exit status {status} doesn't block, only 2 does, so {}",
                outcome(event)
            ),
        )
        .severity(severity)
        .help(MEND)
        .fix(edit_code(cx, code, &exit.span, "2").filter(|_| is_number));
        found = true;
    }
    found
}

/// Reports code that has no means to block, and says or is named as if it had.
fn check_claims(
    cx: &Context,
    report: &mut Report,
    hook: Hook,
    event: &Event,
    code: &Code,
    failure_blocks: bool,
) {
    let is_guard = event.name == "PreToolUse";
    // Elsewhere, stdout is context for Claude and may speak of anything.
    let is_claim = |print: &&Print| !print.is_json && (print.stream == Stream::Err || is_guard);
    let least = if code.is_named_as_guard() {
        Tone::Forbids
    } else {
        Tone::Refuses
    };
    if let Some(print) = code
        .prints
        .iter()
        .filter(is_claim)
        .find(|print| print.tone() >= least)
    {
        let message = format!(
            "this says that it blocks, but the hook exits 0 with no decision, so {}",
            outcome(event)
        );
        let is_sure = print.tone() == Tone::Refuses
            && print.is_conditional
            && print.stream != Stream::Elsewhere
            && code
                .exit_after(print)
                .is_none_or(|exit| exit.status == Some(0));
        in_code(cx, report, hook, code, &print.span, message)
            .severity(if is_sure && !failure_blocks {
                Severity::Error
            } else {
                Severity::Warning
            })
            .help(MEND);
    } else if let Some((start, checker)) = CHECKERS
        .iter()
        .find_map(|checker| Some((code.bare.find(checker)?, checker)))
        && code.language == Language::Shell
        && !failure_blocks
        && !code.mentions("|| true")
        && code.prints.is_empty()
    {
        in_code(
            cx,
            report,
            hook,
            code,
            &(start..start + checker.len()),
            format!(
                "when `{checker}` fails, its status isn't 2, so {}",
                outcome(event)
            ),
        )
        .severity(if is_guard {
            Severity::Warning
        } else {
            Severity::Hint
        })
        .help("add `>&2 || exit 2` after it");
    } else if let Some(test) = code.verdict.as_ref().filter(|_| !failure_blocks) {
        let message = format!(
            "when this test fails the hook exits 1, and only 2 blocks, so {}",
            outcome(event)
        );
        in_code(cx, report, hook, code, test, message)
            .severity(Severity::Warning)
            .help("add `|| { echo REASON >&2; exit 2; }` after it");
    } else if is_guard
        && code.is_named_as_guard()
        && !failure_blocks
        && code.objects.is_empty()
        && code
            .prints
            .iter()
            .all(|print| print.tone() != Tone::Lenient)
    {
        let message = format!(
            "this script is named as a guard, but it never exits 2 or prints a decision, so {}",
            outcome(event)
        );
        in_code(cx, report, hook, code, &(0..0), message)
            .severity(Severity::Warning)
            .help(MEND);
    }
}

fn outcome(event: &Event) -> &'static str {
    match event.name {
        "PreToolUse" => "the call goes ahead",
        "Stop" | "SubagentStop" => "Claude stops all the same",
        _ => "the action goes ahead",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn a_verdict_is_told_from_a_failure_and_from_advice() {
        assert_findings(
            &RULE,
            &[
                (
                    "PreToolUse",
                    r#"#!/usr/bin/env python3
import sys
if bad:
    sys.exit("Blocked: no")"#,
                    "error: exit status 1",
                ),
                (
                    "PreToolUse",
                    r#"#!/usr/bin/env python3
import sys
def main():
    if bad:
        print("Use pnpm")
        return 1
    return 0
sys.exit(main())"#,
                    "exit status 1",
                ),
                (
                    "PreToolUse",
                    r#"#!/usr/bin/env node
if (/["]/.test(x)) {
  console.error("Denied")
}"#,
                    "exits 0",
                ),
                ("Stop", r#"make test || exit 1"#, "Claude stops"),
                ("PreToolUse", "! grep -q rm", "when this test fails"),
                (
                    "PreToolUse",
                    "#!/bin/bash\nset -eu\n[[ $(cat) != *rm* ]]\nexit 0",
                    "when this test fails",
                ),
                (
                    "PreToolUse",
                    "#!/bin/bash\nset -e\n(( calls++ ))\ngrep a || [ $? = 1 ]\n[ -f a ] && log",
                    "",
                ),
                (
                    "PreToolUse",
                    "#!/bin/sh\nset -e\nset +e\ngrep -q rm\nlog $?",
                    "",
                ),
                (
                    "PreToolUse",
                    r#""command": "grep -qv rm", "onFailure": "block""#,
                    "",
                ),
                (
                    "PreToolUse",
                    "#!/usr/bin/env python3\nassert safe, 'no rm'",
                    "exit status 1",
                ),
                (
                    "PreToolUse",
                    "#!/usr/bin/env python3\nassert isinstance(a, dict), 'odd'",
                    "",
                ),
                ("PreToolUse", "npm test", "when `npm test` fails"),
                ("PreToolUse", "grep -q rm && exit 255", "exit status 255"),
                (
                    "PreToolUse",
                    "#!/usr/bin/env node\nif (bad) throw new Error('Blocked')",
                    "exit status 1",
                ),
                (
                    "PreToolUse",
                    "#!/usr/bin/env python3\nSTOP = 1\nif bad: exit(STOP)",
                    "exit status 1",
                ),
                (
                    "PreToolUse",
                    "#!/bin/sh\nmain() { grep -q rm && echo Blocked >&2 && return 2; }\nmain",
                    "",
                ),
                (
                    "PreToolUse",
                    r#"#!/usr/bin/env python3
import sys
try:
    run()
except OSError:
    sys.exit(1)"#,
                    "",
                ),
                (
                    "PreToolUse",
                    r#"cd "$CLAUDE_PROJECT_DIR" || exit 1; audit-log"#,
                    "",
                ),
                (
                    "PreToolUse",
                    r#"grep -q rm && echo "Warning: this would be blocked in CI" >&2; exit 0"#,
                    "",
                ),
                (
                    "PreToolUse",
                    r#""command": "grep -q rm && exit 1; exit 0", "onFailure": "block""#,
                    "",
                ),
                (
                    "PreToolUse",
                    r#"#!/bin/sh
echo '{"decision": "block", "reason": "Blocked"}'
exit 1"#,
                    "",
                ),
            ],
        );
    }
}
