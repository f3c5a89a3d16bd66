//! Bash syntax in code that `/bin/sh` runs.

use super::{hook, in_code};
use crate::check::programs::Start;
use crate::check::rules::prelude::*;
use crate::program::shell;

pub const RULE: Rule = Rule {
    name: "hook-needs-bash",
    severity: Severity::Warning,
    summary: "A hook uses bash syntax, but is run by `/bin/sh`.",
    explanation: "\
Off Windows a hook's command is run by `/bin/sh`, even with `\"shell\": \"bash\"`.
On Debian and Ubuntu that is dash, where `[[` is a missing command and `<<<` a
syntax error.",
    bad: &[hook!(
        "Stop",
        "",
        r#""type": "command", "command": "[[ -f Makefile ]] && make test""#
    )],
    good: &[hook!(
        "Stop",
        "",
        r#""type": "command", "command": "[ -f Makefile ] && make test""#
    )],
    check,
};

/// Code with one of these is for macOS, where /bin/sh is bash.
const MACOS_ONLY: &[&str] = &["afplay", "osascript", "terminal-notifier"];

fn check(cx: &Context, report: &mut Report) {
    for (hook, _, program) in cx.programs() {
        let scripts = program
            .starts
            .iter()
            .filter(|start| is_run_by_sh(start))
            .filter_map(|start| start.code.as_deref());
        for code in program.line.iter().chain(scripts) {
            let Some((what, span)) = &code.bashism else {
                continue;
            };
            let mend = match code.file {
                Some(_) => "start the script with `#!/usr/bin/env bash`, and don't hand it to `sh`",
                None => {
                    "write it in POSIX shell, or move it to a script that starts with \
                     `#!/usr/bin/env bash`"
                }
            };
            let message = format!(
                "{what} needs bash, but /bin/sh runs this, so it fails where that is dash, \
                 as on Debian and Ubuntu"
            );
            let found = in_code(cx, report, hook, code, span, message).help(mend);
            if MACOS_ONLY.iter().any(|name| code.mentions(name)) {
                found.severity(Severity::Hint);
            }
        }
    }
}

fn is_run_by_sh(start: &Start) -> bool {
    let shebang = start
        .code
        .as_ref()
        .and_then(|code| code.shebang())
        .and_then(|line| line.split(' ').next_back());
    start
        .interpreter
        .as_deref()
        .or(shebang)
        .is_none_or(|program| shell::program_name(program) == "sh")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn only_code_that_sh_runs_counts() {
        assert_findings(
            &RULE,
            &[
                (
                    "Stop",
                    r#"#!/bin/sh
grep a <<< b"#,
                    "`<<<`",
                ),
                (
                    "Stop",
                    r#"#!/usr/bin/env bash
grep a <<< b"#,
                    "",
                ),
                ("Stop", r#"bash -c '[[ -f a ]]'"#, ""),
                ("Stop", r#"grep '[[:alpha:]]' a"#, ""),
            ],
        );
    }
}
