//! A hook that looks for its event anywhere but on stdin.

use super::{at_field, hook, in_code};
use crate::check::programs::{Code, Language, Program};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::{self, Hook};
use crate::claude::client::settings;
use crate::claude::facts::Event;
use crate::claude::project::Layout;
use crate::format::{Span, variables};

pub const RULE: Rule = Rule {
    name: "hook-reads-wrong-place",
    severity: Severity::Error,
    summary: "A hook looks for its event in a variable or an argument, or reads stdin twice.",
    explanation: "\
The event comes once, as JSON on stdin. The client passes no arguments and sets
no variable such as `CLAUDE_TOOL_INPUT` or `CLAUDE_FILE_PATHS`, so a test on one
never matches. `CLAUDE_ENV_FILE` is set only on `SessionStart`, `Setup`,
`CwdChanged` and `FileChanged`, and a hook has no terminal.",
    bad: &[hook!(
        "PostToolUse",
        "Edit|Write",
        r#""type": "command", "command": "prettier --write \"$CLAUDE_FILE_PATH\"""#
    )],
    good: &[hook!(
        "PostToolUse",
        "Edit|Write",
        r#""type": "command", "command": "prettier --write \"$(jq -r .tool_input.file_path)\"""#
    )],
    check,
};

const ENV_FILE: &str = "CLAUDE_ENV_FILE";
const FROM_STDIN: &str = "read the JSON on stdin, as in `jq -r .tool_input.command`";

/// How the invented names for parts of an event start, after any `CLAUDE_`.
#[rustfmt::skip]
const EVENT_PARTS: &[&str] = &[
    "TOOL_INPUT", "TOOL_NAME", "TOOL_OUTPUT", "TOOL_RESULT", "TOOL_RESPONSE", "TOOL_ARG",
    "TOOL_PARAM", "TOOL_COMMAND", "TOOL_FILE", "TOOL_USE", "HOOK_INPUT", "HOOK_EVENT",
    "USER_PROMPT", "FILE_PATH", "EDITED_FILE",
];

/// Names that are invented only with `CLAUDE_` before them, or in a one-line command.
#[rustfmt::skip]
const SHORT_PARTS: &[&str] = &[
    "FILE", "FILES", "FILEPATH", "TOOL", "COMMAND", "BASH_COMMAND", "PROMPT", "INPUT", "ARGUMENTS",
    "NOTIFICATION", "MESSAGE", "SESSION_ID", "TRANSCRIPT_PATH", "MODEL", "AGENT_NAME",
    "SUBAGENT_TYPE", "SUBAGENT_NAME", "SKILL_NAME", "EXIT_CODE", "HOOK_TYPE",
];

const INVENTED_ROOTS: &[&str] = &[
    "CLAUDE_PROJECT_ROOT",
    "CLAUDE_PROJECT_PATH",
    "CLAUDE_WORKING_DIR",
    "CLAUDE_CWD",
    "CLAUDE_WORKSPACE",
];

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, program) in cx.programs() {
        let prompt = hook.text("prompt").unwrap_or_default();
        if let Some(variable) = variables::find(prompt)
            .find(|it| EVENT_PARTS.iter().any(|part| it.name.starts_with(part)))
        {
            let message = format!(
                "`${}` is not filled in, since a prompt has only `$ARGUMENTS`",
                variable.name
            );
            at_field(report, hook, "prompt", message)
                .severity(Severity::Warning)
                .help("write `$ARGUMENTS`, which is the whole event");
        }
        for code in program.codes() {
            check_variables(cx, report, hook, code);
            if !event.has_env_file()
                && !cx.is_shared(code)
                && let Some(variable) = code.variables.iter().find(|it| it.name == ENV_FILE)
            {
                let message = format!("`{ENV_FILE}` is not set on {event}, so nothing is exported");
                in_code(cx, report, hook, code, &variable.span, message)
                    .severity(Severity::Warning)
                    .help("move this to a SessionStart hook");
            }
            if let Some(span) = &code.argument
                && (!code.reads_stdin || code.file.is_none())
                && !has_arguments(program, code)
                && !is_manual_mode(code, span)
            {
                let message =
                    "Claude Code passes a hook no arguments, so this one is always missing";
                in_code(cx, report, hook, code, span, message)
                    .severity(Severity::Warning)
                    .help(FROM_STDIN);
            }
            check_reads(cx, report, hook, code);
            check_folders(cx, report, hook, code);
            check_unset(cx, report, hook, code);
        }
    }
}

/// Reports the first variable that the code expects from the client, and that nothing sets.
fn check_variables(cx: &Context, report: &mut Report, hook: Hook, code: &Code) {
    let command = hook.text("command").unwrap_or_default();
    let is_set = |name: &str| {
        command.contains(&format!("{name}="))
            || settings::effective(cx.setup, &["env", name]).is_some()
    };
    // With a second source, the variable may be a fallback for another product.
    let has_other_source = if code.file.is_some() {
        code.reads_stdin || code.delegates
    } else {
        !code.fields.is_empty() || code.mentions("cat")
    };
    let unset = code.variables.iter().filter(|it| {
        is_invented(&it.name, code) && !(it.has_default && has_other_source) && !is_set(&it.name)
    });
    let Some(variable) = unset.min_by_key(|it| it.has_default) else {
        return;
    };
    let name = variable.name.as_str();
    let is_root = INVENTED_ROOTS.contains(&name);
    let has_fallback = variable.has_default || code.language != Language::Shell;
    let is_minor =
        has_fallback && (is_root || name.ends_with("SESSION_ID") || name.ends_with("MODEL"));
    let severity = if is_minor || (has_other_source && code.file.is_some()) {
        Severity::Hint
    } else if !has_other_source && !has_fallback && name.starts_with("CLAUDE_") {
        Severity::Error
    } else {
        Severity::Warning
    };
    let message = format!("Claude Code sets no `{name}` for a hook, so it is always empty");
    let mend = if is_root {
        "use `CLAUDE_PROJECT_DIR`"
    } else {
        FROM_STDIN
    };
    in_code(cx, report, hook, code, &variable.span, message)
        .severity(severity)
        .help(mend);
}

/// Reports a script that needs a folder's variable which its kind of hook doesn't get.
fn check_folders(cx: &Context, report: &mut Report, hook: Hook, code: &Code) {
    let source = hook.group.source;
    let has_plugin_root = source.site().layout == Layout::Plugin
        || matches!(source, hooks::Source::Skill(_))
        || cx.exists(&source.site().root.join(".claude-plugin"));
    let is_unset = |name: &str| match name {
        "CLAUDE_PLUGIN_ROOT" | "CLAUDE_PLUGIN_DATA" => !has_plugin_root,
        name => name == "CLAUDE_SKILL_DIR",
    };
    let is_needed = |name: &str| {
        let marks = ["}/", "/", "\"/", "\"]", "']"];
        code.uses(name)
            .all(|(_, rest)| marks.iter().any(|mark| rest.starts_with(mark)))
    };
    let mut variables = code.variables.iter();
    if code.file.is_some()
        && let Some(variable) = variables.find(|it| is_unset(&it.name) && is_needed(&it.name))
    {
        let message = format!(
            "`{}` is not set for this hook, so it is empty",
            variable.name
        );
        in_code(cx, report, hook, code, &variable.span, message)
            .severity(Severity::Warning)
            .help("start from `CLAUDE_PROJECT_DIR`, or from the script's own folder");
    }
}

/// Reports each read of an input that holds nothing.
fn check_reads(cx: &Context, report: &mut Report, hook: Hook, code: &Code) {
    if let Some(span) = &code.second_read {
        let message = "stdin has already been read to its end, so this reads nothing";
        in_code(cx, report, hook, code, span, message)
            .help("keep the event with `input=$(cat)`, and pipe `$input` to each reader");
    }
    if let Some(span) = &code.displaced_read {
        let message =
            "the here-document takes the place of stdin, so this code can't read the event there";
        in_code(cx, report, hook, code, span, message)
            .severity(Severity::Warning)
            .help("move the code to a file of its own, or pass it with `-c` or `-e`");
    }
    if let Some(span) = mangling(code) {
        let message = "this takes the backslashes in the event for its own, \
                       so a command with a quote or of several lines is no longer JSON";
        in_code(cx, report, hook, code, &span, message)
            .severity(Severity::Warning)
            .help("keep the event with `input=$(cat)`, and pass it on with `printf %s \"$input\"`");
    }
    let terminal = ["< /dev/tty", "</dev/tty"];
    if let Some(start) = terminal.iter().find_map(|read| code.bare.find(read)) {
        let message = "a hook has no terminal, so it can't ask through /dev/tty";
        in_code(cx, report, hook, code, &(start..start + 1), message)
            .severity(Severity::Warning)
            .help("reply with the `permissionDecision` \"ask\"");
    } else if let Some(start) = ["> /dev/tty", ">/dev/tty"]
        .iter()
        .find_map(|it| code.bare.find(it))
        && !code.mentions("terminalSequence")
        && code.bare.matches("/dev/tty").count() == code.prints.len()
    {
        let message = "a hook has no terminal, so nothing that it writes to /dev/tty shows";
        in_code(cx, report, hook, code, &(start..start + 1), message)
            .severity(Severity::Warning)
            .help("reply with `systemMessage` or `terminalSequence`");
    }
}

/// Where a guard passes the event through `read` without `-r`, or the `echo` of `/bin/sh`.
fn mangling(code: &Code) -> Option<Span> {
    if code.block().is_none() || !code.mentions("jq ") {
        return None;
    }
    let mut lines = code.bare.lines();
    if let Some(line) = lines.find(|it| it.starts_with("read ") && it.split(' ').count() == 2) {
        return Some(code.span_of(line));
    }
    let is_sh = code.language == Language::Shell
        && (code.file.is_none() || code.shebang() == Some("/bin/sh"));
    if !is_sh {
        return None;
    }
    let (before, _) = code.bare.split_once("=$(cat)")?;
    let name = before.rsplit([' ', '\n', ';']).next()?;
    let echo = format!("echo \"${name}\" | jq");
    code.mentions(&echo).then(|| code.span_of(&echo))
}

/// Whether the argument is only tested for a flag, or is a group of a regular expression.
fn is_manual_mode(code: &Code, argument: &Span) -> bool {
    let line = code.line_at(argument.start);
    ["\"--", "'--", "= --", "replace("]
        .iter()
        .any(|mark| line.contains(mark))
}

/// Reports a variable that ends a script under `set -u` unless the person happens to have it.
fn check_unset(cx: &Context, report: &mut Report, hook: Hook, code: &Code) {
    let is_strict = ["set -u", "set -eu", "nounset"]
        .iter()
        .any(|it| code.mentions(it));
    if !is_strict || code.delegates || code.block().is_none() {
        return;
    }
    let is_switch = |name: &str| {
        let always_bare = code
            .uses(name)
            .all(|(start, rest)| code.bare[..start].ends_with("\"$") && rest.starts_with('"'));
        let is_tested = code
            .uses(name)
            .all(|(start, _)| code.line_at(start).contains("[ "));
        always_bare
            && is_tested
            && name.contains('_')
            && !name.starts_with("CLAUDE_")
            && !name.starts_with("BASH")
            && settings::effective(cx.setup, &["env", name]).is_none()
            && !hook.text("command").is_some_and(|it| it.contains(name))
    };
    if let Some(variable) = code.variables.iter().find(|it| is_switch(&it.name)) {
        let name = &variable.name;
        let message =
            format!("unless `{name}` is set, `set -u` ends the script here, and it blocks nothing");
        in_code(cx, report, hook, code, &variable.span, message)
            .severity(Severity::Warning)
            .help(format!("write `${{{name}:-}}`"));
    }
}

fn is_invented(name: &str, code: &Code) -> bool {
    let is_event_part = |part: &str| EVENT_PARTS.iter().any(|start| part.starts_with(start));
    let part = match name.strip_prefix("CLAUDE_") {
        Some(part) => part.to_owned(),
        None if code.file.is_none() => name.to_ascii_uppercase(),
        None => return is_event_part(name),
    };
    let field = part.to_ascii_lowercase();
    let is_field = name.starts_with("CLAUDE_")
        && field.contains('_')
        && Event::ALL.iter().any(|event| event.has_input(&field));
    is_field
        || INVENTED_ROOTS.contains(&name)
        || is_event_part(&part)
        || SHORT_PARTS.contains(&part.as_str())
}

/// A snippet may be given arguments by `xargs`, so it counts as having them.
fn has_arguments(program: &Program, code: &Code) -> bool {
    match &code.file {
        Some(path) => program
            .starts
            .iter()
            .any(|start| start.path == *path && start.has_arguments),
        None => !program
            .line
            .as_ref()
            .is_some_and(|line| std::ptr::eq(line, code)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn the_event_comes_once_on_stdin() {
        assert_findings(
            &RULE,
            &[
                (
                    "PreToolUse",
                    r#"#!/bin/bash
case "$1" in *.env) exit 2;; esac"#,
                    "no arguments",
                ),
                (
                    "PreToolUse",
                    r#"#!/bin/bash
a=$(jq -r .tool_name)
b=$(jq -r .cwd)"#,
                    "already been read",
                ),
                (
                    "PreToolUse",
                    r#"#!/usr/bin/env python3
import os
os.environ.get("CLAUDE_TOOL_INPUT", "")"#,
                    "sets no",
                ),
                (
                    "PreToolUse",
                    r#"#!/usr/bin/env node
const path = process.argv[2]"#,
                    "no arguments",
                ),
                ("PostToolUse", r#"black $FILE"#, "sets no `FILE`"),
                (
                    "PostToolUse",
                    r#"jq -r .tool_input.file_path | { read FILE; black "$FILE"; }"#,
                    "",
                ),
                (
                    "PreToolUse",
                    r#"#!/bin/bash
say() { echo "$1"; }
TOOL_INPUT=$(cat)
echo "$TOOL_INPUT" | jq .a
jq .b <<< "$TOOL_INPUT""#,
                    "",
                ),
            ],
        );
    }
}
