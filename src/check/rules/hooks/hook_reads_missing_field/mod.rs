//! A hook that reads a field that its event does not have.

mod lesser;

use super::{dedicated_code, fired, hook, in_code, script, tools_of};
use crate::check::programs::Code;
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::Hook;
use crate::claude::facts::{Event, Tool};
use crate::format::Span;

pub const RULE: Rule = Rule {
    name: "hook-reads-missing-field",
    severity: Severity::Error,
    summary: "A hook reads a field that its event does not have.",
    explanation: "\
A missing field reads as null, so the test on it never matches. A tool's
parameters are under `tool_input`: `command` for Bash, `file_path` for Edit,
Write and Read, and `notebook_path` for NotebookEdit. The result is
`tool_response`, after the call only, and for Bash it has `stdout` and `stderr`
but no exit code. The user's text is `prompt`.",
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
    (&["toolInput", "input", "params", "parameters", "arguments", "args", "tool_args",
        "tool_params", "tool_parameters"], "tool_input"),
    (&["command"], "tool_input.command"),
    (&["file_path", "filePath", "path", "file"], "tool_input.file_path"),
    (&["tool_result", "tool_output", "toolResponse", "toolResult", "result", "output"],
        "tool_response"),
    (&["user_prompt", "userPrompt", "user_message", "user_input", "message"], "prompt"),
];

struct Fault<'a> {
    span: &'a Span,
    message: String,
    mend: String,
}

fn check(cx: &Context, report: &mut Report) {
    for (hook, _, program) in cx.programs() {
        let shared = program.codes().filter(|code| cx.is_shared(code));
        for (code, fault) in shared.filter_map(|code| Some((code, lesser::in_no_event(code)?))) {
            in_code(cx, report, hook, code, fault.span, fault.message)
                .severity(Severity::Warning)
                .help(fault.mend);
        }
    }
    for (hook, event, _, code) in dedicated_code(cx) {
        let event = fired(hook, event);
        let mut fields = code.fields.iter();
        let at_top = fields.find_map(|(path, span)| at_top(event, code, path, span));
        if let Some(fault) = at_top.or_else(|| in_tool_input(cx, hook, code)) {
            // Outside a guard, it may be no more than a detail of a log line.
            let is_vital = code.block().is_some() || code.fields.len() == 1;
            let severity = if is_vital {
                Severity::Error
            } else {
                Severity::Warning
            };
            in_code(cx, report, hook, code, fault.span, fault.message)
                .severity(severity)
                .help(fault.mend);
        } else if let Some(fault) = lesser::fault(cx, hook, event, code) {
            in_code(cx, report, hook, code, fault.span, fault.message)
                .severity(Severity::Warning)
                .help(fault.mend);
        }
    }
}

fn first_key(path: &str) -> &str {
    path.split('.').next().unwrap_or(path)
}

/// A top-level field that belongs to another event, or to none.
fn at_top<'a>(event: Event, code: &Code, path: &str, span: &'a Span) -> Option<Fault<'a>> {
    let top = first_key(path);
    if event.has_input(top) {
        return None;
    }
    let mend = if ["tool_name", "tool_input", "tool_response"].contains(&top) {
        // A script that speaks of a tool's event as well tells the two apart by this field.
        let serves_both = code.text.contains(event.name())
            && Event::ALL
                .iter()
                .any(|other| other.has_input(top) && code.text.contains(other.name()));
        if serves_both || code.mentions("hook_event_name") {
            return None;
        }
        "use the event that has it, such as PostToolUse".to_owned()
    } else {
        format!("read `{}`", mistaken_for(event, code, top)?)
    };
    let message = format!("the {event} event has no `{top}`, so this is always empty");
    Some(Fault {
        span,
        message,
        mend,
    })
}

/// The field that an invented name was meant to be, unless the code reads that one too.
fn mistaken_for(event: Event, code: &Code, name: &str) -> Option<&'static str> {
    let (_, meant) = MISTAKEN.iter().find(|(names, _)| names.contains(&name))?;
    if !event.has_input(first_key(meant)) || event == Event::PreSkillShellCommand {
        return None;
    }
    let reads_both = code.fields.iter().any(|(it, _)| it.starts_with(meant))
        || (meant.contains('_') && code.mentions(first_key(meant)));
    (!reads_both).then_some(meant)
}

/// A parameter that no matched tool has, where the code reads none that one has.
fn in_tool_input<'a>(cx: &Context, hook: Hook, code: &'a Code) -> Option<Fault<'a>> {
    let tools = tools_of(hook)?;
    let mut known = Vec::new();
    for tool in &tools {
        known.extend_from_slice(tool.parameters()?);
    }
    let main = known.first()?;
    let read: Vec<_> = code
        .fields
        .iter()
        .filter_map(|(path, span)| Some((first_key(path.strip_prefix("tool_input.")?), span)))
        .collect();
    let reads_a_known_one =
        read.iter().any(|(name, _)| known.contains(name)) || code.mentions(&format!("\"{main}\""));
    if reads_a_known_one || cx.uses(code).len() > 1 {
        return None;
    }
    let (name, span) = read.first()?;
    let tools = Tool::matcher(&tools).replace('|', " or ");
    Some(Fault {
        span,
        message: format!("{tools} has no `tool_input.{name}`, so this is always empty"),
        mend: format!("read `tool_input.{main}`, or change the matcher"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn other_languages_are_read_too() {
        let script = |program: &str, body: &str| format!("#!/usr/bin/env {program}\n{body}");
        assert_findings(
            &RULE,
            &[
                (
                    "UserPromptSubmit",
                    &script(
                        "ruby",
                        "e = JSON.parse($stdin.read)\ne.fetch('message', '')",
                    ),
                    "no `message`",
                ),
                (
                    "PreToolUse Bash",
                    &script(
                        "ruby",
                        "JSON.parse(STDIN.read).dig('tool_input', 'command')",
                    ),
                    "",
                ),
                (
                    "PreToolUse Edit",
                    &script(
                        "php",
                        "$e = json_decode(fgets(STDIN));\n$e['tool_input']['content'];",
                    ),
                    "content",
                ),
                (
                    "PreToolUse Bash",
                    &script(
                        "perl",
                        "my $e = decode_json(<STDIN>);\n$e->{tool_input}{cmd};",
                    ),
                    "cmd",
                ),
                (
                    "PreToolUse",
                    &script(
                        "bun",
                        "const e: Input = await Bun.stdin.json();\ne.toolName",
                    ),
                    "toolName",
                ),
                (
                    "Stop",
                    &script(
                        "python3",
                        "e: dict[str, Any] = json.load(sys.stdin)\ne['text']",
                    ),
                    "`text`",
                ),
                (
                    "PostToolUse",
                    &script(
                        "node",
                        "const { tool_output = {} } = JSON.parse(readFileSync(0))",
                    ),
                    "tool_output",
                ),
            ],
        );
    }

    #[test]
    fn every_event_and_tool_has_its_own_keys() {
        assert_findings(
            &RULE,
            &[
                ("Stop", "jq .stop_reason", "no `stop_reason`"),
                ("Stop", "jq '.sessionId // .session_id'", ""),
                ("SubagentStop", "jq .subagent_type", "no `subagent_type`"),
                ("SubagentStop", "jq .transcript_path", "main conversation"),
                (
                    "PostToolUse Bash",
                    "jq .tool_response.exit_code",
                    "exit_code",
                ),
                ("PostToolUse Bash", "jq .tool_response.stdout", ""),
                ("PostToolUse mcp__a__b", "jq .tool_response.ok", ""),
                (
                    "PreToolUse Edit|Write",
                    "jq .tool_input.content",
                    "for Edit",
                ),
                (
                    "Stop",
                    "#!/bin/sh\npython3 -c 'import json, sys; json.load(sys.stdin)[\"text\"]'",
                    "no `text`",
                ),
            ],
        );
    }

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
