//! A hook that reads a field that its event does not have.

use super::{dedicated_code, hook, in_code, script};
use crate::check::programs::Code;
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::{Hook, Matcher};
use crate::claude::facts::events::{Event, Subject};
use crate::format::Span;

pub const RULE: Rule = Rule {
    name: "hook-reads-missing-field",
    severity: Severity::Error,
    summary: "A hook reads a field that its event does not have.",
    explanation: "\
A missing field reads as null, so the test on it never matches. A tool's
parameters are under `tool_input`: `command` for Bash, `file_path` for Edit,
Write and Read, and `notebook_path` for NotebookEdit. The result is
`tool_response`, after the call only, and the user's text is `prompt`.",
    bad: &[
        hook!("PreToolUse", "Bash"),
        script!(
            r#"if jq -r .command | grep -q 'rm -rf'; then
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

/// Names that no event has, and the field that each is mistaken for.
#[rustfmt::skip]
const MISTAKEN: &[(&[&str], &str)] = &[
    (&["tool", "toolName"], "tool_name"),
    (&["toolInput", "input", "params", "parameters", "arguments", "args", "tool_args", "tool_params", "tool_parameters"],
        "tool_input"),
    (&["command"], "tool_input.command"),
    (&["file_path", "filePath", "path", "file"], "tool_input.file_path"),
    (&["tool_result", "tool_output", "toolResponse", "toolResult", "result", "output"], "tool_response"),
    (&["user_prompt", "userPrompt", "user_message", "user_input", "message"], "prompt"),
];

#[rustfmt::skip]
const PARAMETERS: &[(&str, &[&str])] = &[
    ("Bash", &["command", "description", "timeout", "run_in_background", "dangerouslyDisableSandbox", "allowed_domains"]),
    ("Edit", &["file_path", "old_string", "new_string", "replace_all"]),
    ("MultiEdit", &[]),
    ("Write", &["file_path", "content"]),
    ("Read", &["file_path", "offset", "limit", "pages", "allow_large"]),
    ("NotebookEdit", &["notebook_path", "new_source", "cell_id", "cell_type", "edit_mode"]),
    ("WebFetch", &["url", "prompt", "offset"]),
    ("WebSearch", &["query", "allowed_domains", "blocked_domains"]),
    ("Glob", &["pattern", "path"]),
    ("Skill", &["skill", "args"]),
];

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, _, code) in dedicated_code(cx) {
        let found = code
            .fields
            .iter()
            .find_map(|(path, span)| Some((at_top(event, code, path)?, span)));
        if let Some(((message, mend), span)) = found.or_else(|| in_tool_input(cx, hook, code)) {
            // Outside a guard, it may be no more than a detail of a log line.
            let is_vital = code.block().is_some() || code.fields.len() == 1;
            in_code(cx, report, hook, code, span, message)
                .severity(if is_vital {
                    Severity::Error
                } else {
                    Severity::Warning
                })
                .help(mend);
        }
    }
}

fn at_top(event: &Event, code: &Code, path: &str) -> Option<(String, String)> {
    let (top, name) = (path.split('.').next()?, event.name);
    let has = |field: &str| match field.split('.').next() {
        Some("tool_response") => name == "PostToolUse",
        Some("prompt") => name.starts_with("UserPrompt"),
        _ => event.subject == Subject::Tool || name == "PreSkillShellCommand",
    };
    let message = format!("the {name} event has no `{top}`, so this is always empty");
    if ["tool_name", "tool_input", "tool_response"].contains(&top) {
        let is_general = code.mentions("hook_event_name") || has(top);
        return (!is_general).then(|| {
            (
                message,
                "use the event that has it, such as PostToolUse".into(),
            )
        });
    }
    let (_, meant) = MISTAKEN
        .iter()
        .find(|(names, meant)| names.contains(&top) && has(meant))?;
    let reads_both = code
        .fields
        .iter()
        .any(|(other, _)| other.starts_with(meant))
        || (meant.contains('_') && code.mentions(meant.split('.').next()?));
    (!reads_both && name != "PreSkillShellCommand").then(|| (message, format!("read `{meant}`")))
}

/// A parameter that no matched tool has, where the code reads none that one has.
fn in_tool_input<'c>(
    cx: &Context,
    hook: Hook,
    code: &'c Code,
) -> Option<((String, String), &'c Span)> {
    let Matcher::Names(tools) = hook.group.matcher() else {
        return None;
    };
    let known = tools
        .iter()
        .map(|tool| Some(PARAMETERS.iter().find(|(name, _)| name == tool)?.1));
    let known = known.collect::<Option<Vec<_>>>()?.concat();
    let read = code.fields.iter().filter_map(|(path, span)| {
        Some((path.strip_prefix("tool_input.")?.split('.').next()?, span))
    });
    let read: Vec<_> = read.collect();
    let is_wrong = read.iter().all(|(name, _)| !known.contains(name))
        && !code.mentions(&format!("\"{}\"", known.first()?))
        && cx.uses(code).len() <= 1;
    let (name, span) = read.first().filter(|_| is_wrong)?;
    let message = format!(
        "{} has no `tool_input.{name}`, so this is always empty",
        tools.join(" or ")
    );
    Some((
        (
            message,
            format!(
                "read `tool_input.{}`, or change the matcher",
                known.first()?
            ),
        ),
        span,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn a_field_is_followed_through_each_language() {
        assert_findings(
            &RULE,
            &[
                (
                    "PreToolUse Edit|Write",
                    r#"#!/bin/bash
in=$(cat)
echo "$in" | jq -r .tool_input.path"#,
                    "no `tool_input.path`",
                ),
                (
                    "PreToolUse Bash",
                    r#"#!/usr/bin/env python3
d = json.load(sys.stdin)
c = d.get("command", "")"#,
                    "no `command`",
                ),
                (
                    "PreToolUse Edit",
                    r#"#!/usr/bin/env python3
t = json.load(sys.stdin)["tool_input"]
t["filePath"]"#,
                    "filePath",
                ),
                (
                    "PreToolUse",
                    r#"#!/usr/bin/env node
const { toolName } = JSON.parse(fs.readFileSync(0, "utf8"))"#,
                    "toolName",
                ),
                ("PreToolUse", r#"jq .tool_response"#, "no `tool_response`"),
                ("UserPromptSubmit", r#"jq -r .user_prompt"#, "user_prompt"),
                (
                    "PreToolUse Edit",
                    r#"jq '.tool_input.file_path // .tool_input.path // .path'"#,
                    "",
                ),
                ("PreToolUse Bash", r#"jq '.tool_input | .command'"#, ""),
                ("PreToolUse Bash", r#"jq .command package.json"#, ""),
            ],
        );
    }
}
