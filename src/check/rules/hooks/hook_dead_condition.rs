//! An `if` that no call can meet.

use super::{at_field, hook};
use crate::check::rules::permissions::{is_seldom_exact, pattern_flaw};
use crate::check::rules::prelude::*;
use crate::check::rules::tool_names;
use crate::claude::client::hook_io::Decision;
use crate::claude::client::hooks::Hook;
use crate::claude::client::permissions;
use crate::claude::facts::{Event, Tool, tools};

pub const RULE: Rule = Rule {
    name: "hook-dead-condition",
    severity: Severity::Error,
    summary: "A handler's `if` can't be met, so it never runs.",
    explanation: "\
`if` holds exactly one permission rule, and is tested only on tool events. It
goes by the tool's own name, so `Edit(*.ts)` doesn't fire for `Write`. For
several conditions, repeat the handler.",
    bad: &[hook!(
        "PreToolUse",
        "Bash",
        r#""type": "command", "command": "make lint", "if": "git commit""#
    )],
    good: &[hook!(
        "PreToolUse",
        "Bash",
        r#""type": "command", "command": "make lint", "if": "Bash(git commit *)""#
    )],
    check,
};

const ONE_RULE: &str =
    "write one rule, such as `Bash(git commit *)`, and repeat the handler for each further one";

fn check(cx: &Context, report: &mut Report) {
    for (hook, event) in cx.hooks() {
        let Some(text) = hook.condition().filter(|text| !text.is_empty()) else {
            continue;
        };
        if let Some((problem, mend, severity)) = diagnose(cx, hook, event, text) {
            let message = format!("{problem}, so this hook never runs");
            at_field(report, hook, "if", message)
                .severity(severity)
                .help(mend);
        } else if let Some(command) = exact_command(text) {
            let message =
                format!("without a `*`, this hook doesn't run for `{command}` with any argument");
            at_field(report, hook, "if", message)
                .severity(Severity::Warning)
                .help(format!("write `Bash({command} *)`"));
        } else if let Some((missed, specifier)) = missed_tool(cx, hook, text) {
            let message = format!(
                "an `if` goes by the tool's own name, so this hook doesn't run for {missed}"
            );
            at_field(report, hook, "if", message)
                .severity(Severity::Warning)
                .help(format!("repeat the handler with `{missed}({specifier})`"));
        }
    }
}

fn diagnose(
    cx: &Context,
    hook: Hook,
    event: Event,
    text: &str,
) -> Option<(String, String, Severity)> {
    let error = |problem: String, mend: &str| Some((problem, mend.to_owned(), Severity::Error));
    if !event.has_tool_call() {
        let problem = format!("`if` is met only on tool events, and {event} is none");
        return error(problem, "remove the `if`");
    }
    let rule = match permissions::Rule::parse(text) {
        Ok(rule) if !rule.tool.contains(['|', ',', ' ']) && rule.tool != "*" => rule,
        _ => {
            let problem = format!("`if` takes one permission rule, which `{text}` is not");
            return error(problem, ONE_RULE);
        }
    };
    if let Some(unknown) = tool_names::judge(cx, rule.tool) {
        let mend = match unknown.meant {
            Some(meant) => format!("write `{meant}`"),
            None => ONE_RULE.to_owned(),
        };
        return Some((unknown.problem, mend, unknown.severity));
    }
    if let Some((flaw, severity)) = pattern_flaw(rule, Decision::Deny) {
        let problem = format!("in this `if`, {}", flaw.problem);
        let mend = flaw.mend.replace("rule for", "handler for");
        return Some((problem, mend, severity));
    }
    if rule.built_in() == Some(Tool::Bash)
        && let Some(command) = rule.specifier
        && [" | ", " && "].iter().any(|it| command.contains(it))
    {
        let problem =
            "each command of a line is tested on its own, and none holds an operator".to_owned();
        return Some((problem, ONE_RULE.to_owned(), Severity::Warning));
    }
    let matcher = hook.group.matcher();
    let matched: Vec<_> = Tool::names()
        .filter(|tool| matcher.matches_tool(tool))
        .collect();
    let is_left_out = !matched.is_empty() && !matched.iter().any(|tool| rule.names_tool(tool));
    if rule.built_in().is_some() && is_left_out {
        let problem = format!("`if` is about {}, which the matcher leaves out", rule.tool);
        return error(problem, "make the two name the same tool");
    }
    None
}

fn exact_command(text: &str) -> Option<&str> {
    let rule = permissions::Rule::parse(text).ok()?;
    let command = rule.specifier?;
    (rule.built_in()? == Tool::Bash && !command.contains('*') && is_seldom_exact(command))
        .then_some(command)
}

/// The one of Edit and Write that the matcher names, and that no `if` of the same command is about.
fn missed_tool<'a>(cx: &Context, hook: Hook, text: &'a str) -> Option<(&'static str, &'a str)> {
    let rule = permissions::Rule::parse(text).ok()?;
    let other = match rule.built_in()? {
        Tool::Edit => Tool::Write.name(),
        Tool::Write => Tool::Edit.name(),
        _ => return None,
    };
    let is_twin = |it: Hook| {
        it.launch() == hook.launch()
            && it
                .condition()
                .is_none_or(|text| tools::name_of(text) == other)
    };
    let is_missed =
        hook.group.matcher_text().contains(other) && !cx.hooks().any(|(it, _)| is_twin(it));
    is_missed.then_some((other, rule.specifier?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn a_condition_is_one_rule_on_a_matched_tool() {
        assert_findings(
            &RULE,
            &[
                (
                    "Stop",
                    r#""command": "a", "if": "Bash(git *)""#,
                    "only on tool events",
                ),
                (
                    "PostToolUse Edit|Write",
                    r#""command": "a", "if": "Edit(*.ts)|Write(*.ts)""#,
                    "several rules",
                ),
                (
                    "PostToolUse Write",
                    r#""command": "a", "if": "Write(*.{ts,js})""#,
                    "braces",
                ),
                (
                    "PreToolUse Edit",
                    r#""command": "a", "if": "Bash(git *)""#,
                    "leaves out",
                ),
                (
                    "PostToolUse Edit|Write",
                    r#""command": "a", "if": "Edit(*.ts)""#,
                    "for Write",
                ),
                (
                    "PostToolUse Write",
                    r#""command": "a", "if": "Write(./*.ts)""#,
                    "",
                ),
                (
                    "PreToolUse",
                    r#""command": "a", "if": "Bash(git commit:*)""#,
                    "",
                ),
            ],
        );
    }
}
