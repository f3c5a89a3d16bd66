//! A hook that reads a field that its event does not have.

use heck::ToSnakeCase;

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

/// Other products, whose events have other fields, and which a script may serve as well.
#[rustfmt::skip]
const OTHER_CLIENTS: &[&str] = &[
    "Cursor", "CURSOR", "Codex", "CODEX", "Gemini", "GEMINI", "Copilot", "COPILOT",
];

fn check(cx: &Context, report: &mut Report) {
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
        } else if let Some(fault) = lesser_fault(cx, hook, event, code) {
            in_code(cx, report, hook, code, fault.span, fault.message)
                .severity(Severity::Warning)
                .help(fault.mend);
        }
    }
}

/// A read that gives nothing, in code that may have a reason for it.
fn lesser_fault<'a>(cx: &Context, hook: Hook, event: Event, code: &'a Code) -> Option<Fault<'a>> {
    if OTHER_CLIENTS.iter().any(|name| code.text.contains(name)) {
        return None;
    }
    let found = unknown_at_top(event, code).or_else(|| parents_transcript(event, code));
    if found.is_some() || cx.uses(code).len() > 1 {
        return found;
    }
    let tools = tools_of(hook).or_else(|| only_tool_named(code))?;
    unknown_key(code, &tools, "tool_response", Tool::response_keys)
        .or_else(|| unknown_key(code, &tools, "tool_input", Tool::parameters))
        .or_else(|| text_of_one_tool(code, &tools))
        .or_else(|| result_as_text(code, &tools))
}

/// The tool that code picks out by its name, where the matcher doesn't.
fn only_tool_named(code: &Code) -> Option<Vec<Tool>> {
    let is_named = |tool: &Tool| code.uses(tool.name()).next().is_some();
    let named: Vec<_> = Tool::ALL.iter().copied().filter(is_named).collect();
    (named.len() == 1 && code.mentions("tool_name") && !code.mentions("mcp")).then_some(named)
}

/// Whether one of the known keys is read in its stead: on the same line, or as its other spelling.
fn has_fallback(code: &Code, key: &str, span: &Span, is_known: impl Fn(&str) -> bool) -> bool {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let line = code.line_at(span.start);
    let value = if line.contains(key) {
        line.split_once('=').map_or(line, |(_, value)| value)
    } else {
        // A jq filter of several lines is placed at its first.
        code.bare[span.start..].split('\'').nth(1).unwrap_or(line)
    };
    let has_choice = ["//", "||", "??", " or "]
        .iter()
        .any(|it| value.contains(it))
        || value.matches(".get(").count() > 1;
    let other = key.to_snake_case();
    (has_choice && value.split(|c| !is_name(c)).any(&is_known))
        || (is_known(&other) && code.mentions(&other))
}

fn unknown_at_top(event: Event, code: &Code) -> Option<Fault<'_>> {
    code.fields.iter().find_map(|(path, span)| {
        let top = first_key(path);
        let is_mistaken = MISTAKEN
            .iter()
            .any(|(names, meant)| names.contains(&top) && event.has_input(first_key(meant)));
        let is_for_another =
            code.mentions("hook_event_name") && Event::ALL.iter().any(|it| it.has_input(top));
        // A switch that is off unless something sets it does no harm.
        let line = code.line_at(span.start);
        let is_optional_switch = line.contains("// false") || line.contains(", False)");
        if event.has_input(top)
            || is_optional_switch
            || is_mistaken
            || is_for_another
            || has_fallback(code, top, span, |key| event.has_input(key))
        {
            return None;
        }
        Some(Fault {
            span,
            message: format!("the {event} event has no `{top}`, so this is always empty"),
            mend: "save one event with `cat > event.json` to see its fields".to_owned(),
        })
    })
}

fn parents_transcript(event: Event, code: &Code) -> Option<Fault<'_>> {
    let own = "agent_transcript_path";
    if !event.has_input(own) || code.mentions(own) || code.mentions("agent_id") {
        return None;
    }
    let (_, span) = code.fields.iter().find(|(it, _)| it == "transcript_path")?;
    Some(Fault {
        span,
        message: "`transcript_path` is the main conversation's, without the subagent's work".into(),
        mend: format!("read `{own}` or `last_assistant_message`"),
    })
}

/// A key under `parent` that none of the tools has.
fn unknown_key<'a>(
    code: &'a Code,
    tools: &[Tool],
    parent: &str,
    keys_of: fn(Tool) -> Option<&'static [&'static str]>,
) -> Option<Fault<'a>> {
    let known: Vec<_> = tools.iter().map(|it| keys_of(*it)).collect::<Option<_>>()?;
    let known = known.concat();
    code.fields.iter().find_map(|(path, span)| {
        let key = first_key(path.strip_prefix(parent)?.strip_prefix('.')?);
        // A script may be ready for more tools than its matcher names, MultiEdit among them.
        let takes_it = |tool: &Tool| tool.parameters().is_some_and(|all| all.contains(&key));
        let is_spare = parent == "tool_input" && (key == "edits" || Tool::ALL.iter().any(takes_it));
        if known.contains(&key)
            || is_spare
            || has_fallback(code, key, span, |it| known.contains(&it))
        {
            return None;
        }
        let mend = match parent {
            "tool_input" => format!("read one of `{}`", known.join("`, `")),
            _ => format!(
                "read `{parent}.{}`; a call that fails goes to PostToolUseFailure",
                known[0]
            ),
        };
        let names = Tool::matcher(tools).replace('|', " or ");
        Some(Fault {
            span,
            message: format!("{names} has no `{parent}.{key}`, so this is always empty"),
            mend,
        })
    })
}

/// Python or Node that searches a tool's result as if it were a string.
fn result_as_text<'a>(code: &'a Code, tools: &[Tool]) -> Option<Fault<'a>> {
    let main = tools.first()?.response_keys()?.first()?;
    let mut reads = code
        .fields
        .iter()
        .filter(|(path, _)| path.starts_with("tool_response"));
    let (_, span) = reads.next()?;
    let converts = [
        "str(",
        "dumps(",
        "stringify(",
        "String(",
        "isinstance",
        "typeof",
        main,
    ];
    if reads.next().is_some() || converts.iter().any(|it| code.mentions(it)) {
        return None;
    }
    let (variable, _) = code.holder(span)?;
    let is_searched = code.uses(variable).any(|(start, rest)| {
        code.bare[..start].ends_with("\" in ")
            || [".includes(", ".lower(", ".match(", ".split"]
                .iter()
                .any(|it| rest.starts_with(it))
    });
    is_searched.then(|| Fault {
        span,
        message: "`tool_response` is an object, so searching it as text finds nothing".to_owned(),
        mend: format!("read `tool_response.{main}`"),
    })
}

/// Code that judges what Edit and Write put into a file, and reads it for only one of them.
fn text_of_one_tool<'a>(code: &'a Code, tools: &[Tool]) -> Option<Fault<'a>> {
    let texts = || tools.iter().filter_map(|it| Some((it, it.written_text()?)));
    let read = |key| {
        let mut fields = code.fields.iter();
        fields.find(|(path, _)| path.strip_prefix("tool_input.") == Some(key))
    };
    let (_, span) = texts().find_map(|(_, key)| read(key))?;
    let is_named = |key: &str| {
        let marks = [format!(".{key}"), format!("\"{key}\""), format!("'{key}'")];
        marks.iter().any(|mark| code.mentions(mark))
    };
    let (tool, key) = texts().find(|(_, key)| read(key).is_none() && !is_named(key))?;
    (!code.mentions("tool_name")).then(|| Fault {
        span,
        message: format!("{tool} has its text in `tool_input.{key}`, so for {tool} this is empty"),
        mend: format!("read `tool_input.{key}` too"),
    })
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
        if code.mentions("hook_event_name") {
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
