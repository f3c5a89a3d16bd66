//! A guard on commands that sees only the first of a line.

use super::{dedicated_code, hook, in_code, script, verdicts};
use crate::check::programs::Code;
use crate::check::rules::prelude::*;
use crate::claude::facts::Event;
use crate::format::Span;

pub const RULE: Rule = Rule {
    name: "hook-guard-anchored",
    severity: Severity::Warning,
    summary: "A guard tests only how a command line starts.",
    explanation: "\
A hook gets the whole line that Claude wrote, which often starts with `cd dir &&`
or a variable. A pattern that is tied to the start misses the command there. A
deny rule, and a guard from `claudegen new hook`, test each command of the line.",
    bad: &[
        hook!("PreToolUse", "Bash"),
        script!(r#"if jq -r .tool_input.command | grep -q '^git push'; then exit 2; fi"#),
    ],
    good: &[
        hook!("PreToolUse", "Bash"),
        script!(
            r#"if jq -r .tool_input.command | grep -qE '(^|[;&|] *)git push'; then exit 2; fi"#
        ),
    ],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, _, code) in dedicated_code(cx) {
        if event == Event::PreToolUse
            && code.block().is_some()
            && let Some(span) = verdicts::test_of_start(code)
            && !is_exemption(code, &span)
        {
            let message = "this tests only how the line starts, \
                           so the same command after `cd dir &&` gets through";
            in_code(cx, report, hook, code, &span, message)
                .help("let the pattern start at `(^|[;&|] *)`, or use a deny rule");
        }
    }
}

/// Whether a match lets the command through.
fn is_exemption(code: &Code, test: &Span) -> bool {
    let line = code.line_at(test.start);
    let is_negated = ["! ", "(!", "not ", "||", "!="]
        .iter()
        .any(|mark| line.contains(mark));
    let rest = &code.bare[test.end..];
    let is_arm = line.trim_end().ends_with(" in");
    let outcome = rest
        .lines()
        .take(2 + usize::from(is_arm))
        .collect::<String>();
    let passes = ["exit 0", "exit(0)", "continue", "allow"]
        .iter()
        .any(|it| outcome.contains(it));
    passes && !is_negated && !outcome.contains('2')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn a_test_of_the_start_is_found_in_each_language() {
        let shell = |test: &str| format!("#!/bin/bash\nc=$(jq -r .tool_input.command)\n{test}");
        let python = |test: &str| {
            format!(
                "#!/usr/bin/env python3\nc = json.load(sys.stdin)['tool_input']['command']\n\
                 if {test}:\n    sys.exit(2)"
            )
        };
        assert_findings(
            &RULE,
            &[
                ("PreToolUse", &shell("[[ $c =~ ^rm ]] && exit 2"), "starts"),
                ("PreToolUse", &shell("[[ $c == rm* ]] && exit 2"), "starts"),
                ("PreToolUse", &shell("[[ $c == *rm* ]] && exit 2"), ""),
                (
                    "PreToolUse",
                    &shell("[[ $c =~ ^ls ]] && exit 0\n\nexit 2"),
                    "",
                ),
                ("PreToolUse", &python("c.startswith('git push')"), "starts"),
                ("PreToolUse", &python("re.match(r'git push', c)"), "starts"),
                ("PreToolUse", &python("'git push' in c"), ""),
            ],
        );
    }
}
