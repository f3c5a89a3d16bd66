//! An `allow` that approves more than its author meant, or nothing.

use super::{dedicated_code, hook, in_code, script, tools_of, verdicts};
use crate::check::programs::Code;
use crate::check::rules::prelude::*;
use crate::claude::client::hook_io::Decision;
use crate::claude::client::hooks::Hook;
use crate::claude::client::permissions::{self, Entry};
use crate::claude::facts::{Event, Tool};
use crate::format::Span;

pub const RULE: Rule = Rule {
    name: "hook-approves-wrongly",
    severity: Severity::Warning,
    summary: "A hook's `allow` approves more than was meant, or is overruled.",
    explanation: "\
`allow` doesn't mean \"no objection\": it skips the permission prompt for the
whole call, with every command chained to it. To leave the decision to Claude
Code, print no decision. An ask or deny rule applies whatever a hook answers.",
    bad: &[
        hook!("PreToolUse", "Bash"),
        script!(
            r#"if jq -r .tool_input.command | grep -q sudo; then exit 2; fi
echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'"#
        ),
    ],
    good: &[
        hook!("PreToolUse", "Bash"),
        script!(r#"if jq -r .tool_input.command | grep -q sudo; then exit 2; fi"#),
    ],
    check,
};

const SAY_NOTHING: &str = "leave the decision out, and Claude Code decides as usual";

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, _, code) in dedicated_code(cx) {
        let approvals = verdicts::approvals(code);
        let Some(first) = approvals.first() else {
            continue;
        };
        let is_before_rules = event == Event::PreToolUse;
        if is_before_rules && let Some(start) = last_resort(code, &approvals) {
            let message = "this approves every call that the guard doesn't refuse, \
                           which switches off the permission prompt";
            in_code(cx, report, hook, code, &(start..start + 1), message).help(SAY_NOTHING);
        } else if is_before_rules && let Some(entry) = overruling(cx, hook, code) {
            let message = format!(
                "the rule `{}` applies whatever a hook answers, \
                 so this `allow` has no effect there",
                entry.text
            );
            in_code(cx, report, hook, code, first, message)
                .help("narrow the rule, or answer the prompt from a PermissionRequest hook");
        } else if is_before_rules && only_comments(code) {
            let message =
                "`allow` also skips the permission prompt for the call that this comments on";
            in_code(cx, report, hook, code, first, message).help(SAY_NOTHING);
        } else if event.has_tool_call()
            && verdicts::refusals(code).is_empty()
            && let Some(span) = verdicts::test_of_start(code)
            && !code.line_at(span.start).contains("$'")
            && !code.line_at(span.start).contains("$\"")
        {
            let message = "this approves a line by how it starts, and so whatever follows `&&` too";
            in_code(cx, report, hook, code, &span, message)
                .help("use an allow rule, which tests each command of the line");
        }
    }
}

/// An approval that comes straight after a refusal, with no test of its own.
fn last_resort(code: &Code, approvals: &[Span]) -> Option<usize> {
    if let Some(pair) = verdicts::either_way(code) {
        return Some(pair.span.start);
    }
    let refusals = verdicts::sites(code, &verdicts::refusals(code));
    let approval = *verdicts::sites(code, approvals).last()?;
    let refusal = refusals.into_iter().rfind(|it| *it < approval)?;
    let mut between = code.bare[refusal..approval].lines().skip(1);
    let has_own_test = [" if ", " unless "]
        .iter()
        .any(|it| code.line_at(approval).contains(it));
    (!has_own_test && !between.any(verdicts::is_condition) && !code.mentions("updatedInput"))
        .then_some(approval)
}

/// Whether every approval comes with advice for Claude, which is then the point of the reply.
fn only_comments(code: &Code) -> bool {
    let mut approvals = code
        .objects
        .iter()
        .filter(|it| it.pairs.iter().any(|pair| pair.approves()));
    code.pairs().any(|it| it.approves())
        && approvals
            .all(|it| it.get("additionalContext").is_some() && it.get("updatedInput").is_none())
}

/// An ask or deny rule on the very calls that code which only approves is about.
fn overruling<'a>(cx: &'a Context, hook: Hook, code: &Code) -> Option<Entry<'a>> {
    if !verdicts::refusals(code).is_empty() || code.mentions("updatedInput") {
        return None;
    }
    let tools = tools_of(hook)?;
    let condition = hook
        .condition()
        .and_then(|it| permissions::Rule::parse(it).ok()?.specifier);
    let covers = |entry: &Entry| {
        let Ok(rule) = entry.rule() else { return false };
        if !tools.iter().all(|tool| rule.names_tool(tool.name())) {
            return false;
        }
        let Some(pattern) = rule.specifier else {
            return true;
        };
        if let Some(condition) = condition {
            return rule.covers_command(&condition.replace(":*", " *"));
        }
        let command = pattern.trim_end_matches([' ', ':', '*']);
        let is_approved = |(start, _): (usize, &str)| {
            let next_exit = code.exits.iter().find(|exit| exit.span.start > start);
            let approval = code
                .pairs()
                .find(|it| it.approves() && it.span.start > start);
            approval.is_some_and(|it| next_exit.is_none_or(|exit| exit.span.start > it.span.start))
        };
        tools == [Tool::Bash] && !command.is_empty() && code.uses(command).any(is_approved)
    };
    cx.settings_files()
        .flat_map(permissions::entries)
        .filter(|entry| entry.decision != Decision::Allow)
        .find(covers)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;
    use crate::check::rules::testing::assert_finding;

    const ALLOW: &str = r#"echo '{"hookSpecificOutput": {"permissionDecision": "allow"}}'"#;

    #[test]
    fn an_approval_needs_a_test_of_its_own() {
        let script = |body: &str| {
            format!(
                "#!/bin/bash\nc=$(jq -r .tool_input.command)\n{}",
                body.replace("ALLOW", ALLOW)
            )
        };
        assert_findings(
            &RULE,
            &[
                (
                    "PreToolUse",
                    &script("if a; then\nexit 2\nelse\nALLOW\nfi"),
                    "every call",
                ),
                (
                    "PreToolUse",
                    &script("ok() {\nALLOW\n}\nif a; then exit 2; fi\nok"),
                    "every call",
                ),
                (
                    "PreToolUse",
                    &script("if a; then exit 2; fi\nif b; then\nALLOW\nfi"),
                    "",
                ),
                (
                    "PreToolUse",
                    &script("if [[ $c =~ ^ls ]]; then\nALLOW\nfi"),
                    "how it starts",
                ),
            ],
        );
    }

    #[test]
    fn a_rule_overrules_only_the_calls_that_it_covers() {
        for (rule, words) in [("Bash(make *)", "no effect"), ("Bash(make clean *)", "")] {
            let handler =
                serde_json::json!({"type": "command", "command": ALLOW, "if": "Bash(make *)"});
            let hooks = serde_json::json!({"PreToolUse": [{"hooks": [handler]}]});
            let settings = serde_json::json!({"permissions": {"ask": [rule]}, "hooks": hooks});
            assert_finding(
                &RULE,
                &[(".claude/settings.json", &settings.to_string())],
                words,
            );
        }
    }
}
