//! A guard whose refusal the client never hears.

use super::{dedicated_code, edit_code, hook, in_code, script};
use crate::check::programs::{Code, Language, Print, Stream, Tone};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::Hook;
use crate::claude::facts::{Event, Power};

pub const RULE: Rule = Rule {
    name: "hook-does-not-block",
    severity: Severity::Error,
    summary: "A guard exits 0 or 1 where it means to block, so the action goes ahead.",
    explanation: "\
Only exit status 2, or a JSON decision, blocks. Status 1 is a failure of the
hook, which lets the action through, and a message alone changes nothing. A
failed test, `set -e` and `assert` all end in status 1.

Shell, Python, Node, Ruby,
PHP and Perl scripts of up to 256 KiB are read, never run, and files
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
        if event.power() != Power::Blocks || event.blocks_on_any_failure() || hook.is_async() {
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
fn check_exits(cx: &Context, report: &mut Report, hook: Hook, event: Event, code: &Code) -> bool {
    let mut found = false;
    for exit in &code.exits {
        let Some(status) = exit.status.filter(|status| ![0, 2].contains(status)) else {
            continue;
        };
        let prints: Vec<_> = code.prints_before(exit).collect();
        let Some(severity) = severity_of(code, &prints, exit.is_on_error) else {
            continue;
        };
        let outcome = outcome(event);
        let message = format!("exit status {status} doesn't block, only 2 does, so {outcome}");
        let finding = in_code(cx, report, hook, code, &exit.span, message);
        finding.severity(severity).help(MEND);
        if code.text.get(exit.span.clone()) == Some(&status.to_string()) {
            finding.fix(edit_code(cx, code, &exit.span, "2"));
        }
        found = true;
    }
    found
}

/// How surely an exit was meant to block, going by what is printed before it. `None` if it wasn't.
fn severity_of(code: &Code, prints: &[&Print], is_on_error: bool) -> Option<Severity> {
    if prints
        .iter()
        .any(|print| print.is_json && print.stream == Stream::Out)
    {
        return None;
    }
    let tones = || prints.iter().map(|print| print.tone());
    let has_decision = code.mentions("ecision");
    match (tones().max().unwrap_or(Tone::Neutral), code.may_block()) {
        (Tone::Refuses, false) => Some(Severity::Error),
        (Tone::Refuses, true) if !has_decision => Some(Severity::Warning),
        _ if is_on_error || tones().any(|tone| tone == Tone::Lenient) => None,
        (Tone::Forbids | Tone::Neutral, false) => Some(Severity::Warning),
        (Tone::Forbids, true) if !has_decision => Some(Severity::Warning),
        _ => None,
    }
}

/// Reports code that has no means to block, and says or is named as if it had.
fn check_claims(
    cx: &Context,
    report: &mut Report,
    hook: Hook,
    event: Event,
    code: &Code,
    failure_blocks: bool,
) {
    let is_guard = event == Event::PreToolUse;
    let outcome = outcome(event);
    if let Some(print) = claim_to_block(code, is_guard) {
        let message = format!(
            "this says that it blocks, but the hook exits 0 with no decision, so {outcome}"
        );
        let is_sure = !failure_blocks
            && print.tone() == Tone::Refuses
            && print.is_conditional
            && print.stream != Stream::Elsewhere
            && code.exit_after(print).is_none_or(|it| it.status == Some(0));
        let severity = if is_sure {
            Severity::Error
        } else {
            Severity::Warning
        };
        in_code(cx, report, hook, code, &print.span, message)
            .severity(severity)
            .help(MEND);
        return;
    }
    if failure_blocks {
        return;
    }
    let is_lenient = code.prints.iter().any(|it| it.tone() == Tone::Lenient);
    if let Some((start, checker)) = bare_checker(code) {
        let span = start..start + checker.len();
        let message = format!("when `{checker}` fails, its status isn't 2, so {outcome}");
        let severity = if is_guard {
            Severity::Warning
        } else {
            Severity::Hint
        };
        in_code(cx, report, hook, code, &span, message)
            .severity(severity)
            .help("add `>&2 || exit 2` after it");
    } else if let Some(test) = &code.verdict {
        let message =
            format!("when this test fails the hook exits 1, and only 2 blocks, so {outcome}");
        in_code(cx, report, hook, code, test, message)
            .severity(Severity::Warning)
            .help("add `|| { echo REASON >&2; exit 2; }` after it");
    } else if is_guard && code.is_named_as_guard() && code.objects.is_empty() && !is_lenient {
        let message = format!(
            "this script is named as a guard, but it never exits 2 or prints a decision, \
             so {outcome}"
        );
        in_code(cx, report, hook, code, &(0..0), message)
            .severity(Severity::Warning)
            .help(MEND);
    }
}

/// The first text that says that something is blocked.
fn claim_to_block(code: &Code, is_guard: bool) -> Option<&Print> {
    let least = if code.is_named_as_guard() {
        Tone::Forbids
    } else {
        Tone::Refuses
    };
    // On other events, stdout is context for Claude and may speak of anything.
    let is_message = |print: &&Print| !print.is_json && (print.stream == Stream::Err || is_guard);
    let mut messages = code.prints.iter().filter(is_message);
    messages.find(|print| print.tone() >= least)
}

/// One of [`CHECKERS`] and where it starts, in a shell script that leaves the verdict to it.
fn bare_checker(code: &Code) -> Option<(usize, &'static str)> {
    if code.language != Language::Shell || code.mentions("|| true") || !code.prints.is_empty() {
        return None;
    }
    CHECKERS
        .iter()
        .find_map(|checker| Some((code.bare.find(checker)?, *checker)))
}

fn outcome(event: Event) -> &'static str {
    match event {
        Event::PreToolUse => "the call goes ahead",
        _ if event.is_stop() => "Claude stops all the same",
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
