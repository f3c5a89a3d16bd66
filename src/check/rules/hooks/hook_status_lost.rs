//! An exit 2 that never reaches the client.

use super::{at_field, dedicated_code, hook, in_code, script};
use crate::check::programs::{Code, Language, statuses};
use crate::check::rules::prelude::*;
use crate::claude::facts::Power;

pub const RULE: Rule = Rule {
    name: "hook-status-lost",
    severity: Severity::Warning,
    summary: "A guard exits 2, but something between it and the client swallows the status.",
    explanation: "\
`|| true`, a pipe or a closing `&` after a guard replaces its status. Inside a
script, `exit` in parentheses or in a piped loop ends only that subshell, and
Python's bare `except:` catches `sys.exit` too. A check's own failure is lost
behind `| tail`, and under `set -e` it ends the script before `$?` is read.",
    bad: &[
        hook!("PreToolUse", "Bash"),
        script!(
            r#"jq -r .tool_input.command | grep -q sudo && (echo "No sudo" >&2; exit 2)
exit 0"#
        ),
    ],
    good: &[
        hook!("PreToolUse", "Bash"),
        script!(
            r#"jq -r .tool_input.command | grep -q sudo && { echo "No sudo" >&2; exit 2; }
exit 0"#
        ),
    ],
    check,
};

const ENDINGS: &[&str] = &["|| true", "|| :", "|| exit 0", "; exit 0", "; true", " &"];

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, program, code) in dedicated_code(cx) {
        if code.block().is_some()
            && let Some(lost) = statuses::lost(code)
        {
            let message = format!("{}, so the hook doesn't block as it should", lost.problem);
            in_code(cx, report, hook, code, &code.span_of(lost.written), message).help(lost.mend);
        }
        if event.power() != Power::Blocks || program.blocks_on_failure() || code.mentions("ecision")
        {
            continue;
        }
        let Some(exit) = code.exit_2() else {
            continue;
        };
        let command = hook.text("command").unwrap_or_default();
        if let Some(ending) = discarding_ending(command, code) {
            let message = format!(
                "`{ending}` after the script throws away its exit status 2, so it never blocks"
            );
            at_field(report, hook, "command", message)
                .help("let the script be the last thing that the command runs");
        } else if let Some(trap) = exit.trap
            && is_always_trapped(code)
        {
            let message = format!("this exit gets no further than {trap}, so it never blocks");
            let mend = match code.language {
                Language::Shell => {
                    "group with `{ …; }`, and feed a loop with `<` rather than a pipe"
                }
                _ => "write `except Exception:`",
            };
            in_code(cx, report, hook, code, &exit.span, message).help(mend);
        }
    }
}

/// What follows the script in the command and takes the place of its exit status.
fn discarding_ending(command: &str, code: &Code) -> Option<&'static str> {
    let name = code.file.as_ref()?.file_name()?.to_str()?;
    let (_, after) = command.trim_end().rsplit_once(name)?;
    match ENDINGS.iter().find(|ending| after.ends_with(*ending)) {
        Some(ending) => Some(ending.trim()),
        None => after.contains(" | ").then_some("|"),
    }
}

/// A subshell's status still counts if it is the script's last, or if the script acts on it.
fn is_always_trapped(code: &Code) -> bool {
    let is_overwritten = code
        .exits
        .last()
        .is_some_and(|last| last.status == Some(0) && !last.is_conditional)
        && !code.mentions("set -e");
    code.exits
        .iter()
        .filter(|exit| matches!(exit.status, Some(2) | None))
        .all(|exit| exit.trap.is_some())
        && (code.language != Language::Shell || is_overwritten)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn a_failed_check_must_reach_the_test_of_it() {
        assert_findings(
            &RULE,
            &[
                ("Stop", "make test | tail -5 || exit 2", "last command"),
                ("Stop", "set -o pipefail; make test | tail -5 || exit 2", ""),
                (
                    "Stop",
                    "set -e; o=$(make test); [ $? = 0 ] || exit 2",
                    "`set -e`",
                ),
                ("Stop", "o=$(make test); [ $? = 0 ] || exit 2", ""),
                (
                    "Stop",
                    "o=$(make | head); if [ $? != 0 ]; then exit 2; fi",
                    "last command",
                ),
            ],
        );
    }

    #[test]
    fn a_status_counts_only_if_it_gets_out() {
        assert_findings(
            &RULE,
            &[
                (
                    "PreToolUse",
                    "#!/usr/bin/env python3\ntry:\n    exit(2)\nexcept:\n    pass",
                    "bare `except:`",
                ),
                (
                    "PreToolUse",
                    "#!/usr/bin/env python3\ntry:\n    exit(2)\nexcept Exception:\n    pass",
                    "",
                ),
                (
                    "PreToolUse",
                    "cat | while read l; do exit 2; done; exit 0",
                    "subshell",
                ),
                ("PreToolUse", "grep -qv rm || (exit 2)", ""),
            ],
        );
    }
}
