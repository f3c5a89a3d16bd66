//! A hook that looks for its event anywhere but on stdin.

use super::{hook, in_code};
use crate::check::programs::{Code, Language, Program};
use crate::check::rules::prelude::*;
use crate::claude::client::settings;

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

const FROM_STDIN: &str = "read the JSON on stdin, as in `jq -r .tool_input.command`";
const WITH_ENV_FILE: &[&str] = &["SessionStart", "Setup", "CwdChanged", "FileChanged"];

/// How the invented names for parts of an event start, after any `CLAUDE_`.
#[rustfmt::skip]
const EVENT_PARTS: &[&str] = &[
    "TOOL_INPUT", "TOOL_NAME", "TOOL_OUTPUT", "TOOL_RESULT", "TOOL_RESPONSE", "TOOL_ARG", "TOOL_PARAM", "TOOL_COMMAND",
    "TOOL_FILE", "TOOL_USE", "HOOK_INPUT", "HOOK_EVENT", "USER_PROMPT", "FILE_PATH", "EDITED_FILE",
];

/// Names that are invented only with `CLAUDE_` before them, or in a one-line command.
#[rustfmt::skip]
const SHORT_PARTS: &[&str] = &[
    "FILE", "FILES", "FILEPATH", "TOOL", "COMMAND", "BASH_COMMAND", "PROMPT", "INPUT", "ARGUMENTS", "NOTIFICATION",
    "MESSAGE", "SESSION_ID", "TRANSCRIPT_PATH", "MODEL",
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
        let command = hook.text("command").unwrap_or_default();
        let is_set = |name: &str| {
            command.contains(&format!("{name}="))
                || settings::effective(cx.setup, &["env", name]).is_some()
        };
        for code in program.codes() {
            // With a second source, the variable may be a fallback for another product.
            let has_other_source = if code.file.is_some() {
                code.reads_stdin || code.delegates
            } else {
                !code.fields.is_empty() || code.mentions("cat")
            };
            let unset = code
                .variables
                .iter()
                .filter(|it| is_invented(&it.name, code) && !(it.has_default && has_other_source));
            if let Some(variable) = unset
                .filter(|it| !is_set(&it.name))
                .min_by_key(|it| it.has_default)
            {
                let (name, is_root) = (
                    &variable.name,
                    INVENTED_ROOTS.contains(&variable.name.as_str()),
                );
                let has_fallback = variable.has_default || code.language != Language::Shell;
                let is_minor = has_fallback
                    && (is_root || name.ends_with("SESSION_ID") || name.ends_with("MODEL"));
                let severity = match has_other_source {
                    _ if is_minor => Severity::Hint,
                    true if code.file.is_some() => Severity::Hint,
                    false
                        if name.starts_with("CLAUDE_")
                            && !variable.has_default
                            && code.language == Language::Shell =>
                    {
                        Severity::Error
                    }
                    _ => Severity::Warning,
                };
                in_code(
                    cx,
                    report,
                    hook,
                    code,
                    &variable.span,
                    format!("Claude Code sets no `{name}` for a hook, so it is always empty"),
                )
                .severity(severity)
                .help(if is_root {
                    "use `CLAUDE_PROJECT_DIR`"
                } else {
                    FROM_STDIN
                });
            }
            let env_file = code
                .variables
                .iter()
                .find(|it| it.name == "CLAUDE_ENV_FILE");
            if let Some(variable) =
                env_file.filter(|_| !WITH_ENV_FILE.contains(&event.name) && !cx.is_shared(code))
            {
                in_code(
                    cx,
                    report,
                    hook,
                    code,
                    &variable.span,
                    format!(
                        "`CLAUDE_ENV_FILE` is not set on {}, so nothing is exported",
                        event.name
                    ),
                )
                .severity(Severity::Warning)
                .help("move this to a SessionStart hook");
            }
            if let Some(span) = code.argument.as_ref().filter(|_| {
                (!code.reads_stdin || code.file.is_none()) && !has_arguments(program, code)
            }) {
                in_code(
                    cx,
                    report,
                    hook,
                    code,
                    span,
                    "Claude Code passes a hook no arguments, so this one is always missing",
                )
                .severity(Severity::Warning)
                .help(FROM_STDIN);
            }
            if let Some(span) = &code.second_read {
                in_code(
                    cx,
                    report,
                    hook,
                    code,
                    span,
                    "stdin has already been read to its end, so this reads nothing",
                )
                .help("keep the event with `input=$(cat)`, and pipe `$input` to each reader");
            }
            if let Some(span) = &code.displaced_read {
                let message = "the here-document takes the place of stdin, so this code can't read the event there";
                in_code(cx, report, hook, code, span, message)
                    .severity(Severity::Warning)
                    .help("move the code to a file of its own, or pass it with `-c` or `-e`");
            }
            if let Some(start) = ["< /dev/tty", "</dev/tty"]
                .iter()
                .find_map(|read| code.bare.find(read))
            {
                in_code(
                    cx,
                    report,
                    hook,
                    code,
                    &(start..start + 1),
                    "a hook has no terminal, so it can't ask through /dev/tty",
                )
                .severity(Severity::Warning)
                .help("reply with the `permissionDecision` \"ask\"");
            }
        }
    }
}

fn is_invented(name: &str, code: &Code) -> bool {
    let (part, is_inline) = (name.strip_prefix("CLAUDE_"), code.file.is_none());
    let short = part
        .map(str::to_owned)
        .or_else(|| is_inline.then(|| name.to_ascii_uppercase()));
    let long = short.as_deref().unwrap_or(name);
    INVENTED_ROOTS.contains(&name)
        || EVENT_PARTS.iter().any(|start| long.starts_with(start))
        || short.is_some_and(|short| SHORT_PARTS.contains(&short.as_str()))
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
