//! A hook script that its interpreter cannot read.

use super::{edit_code, hook, in_code, script};
use crate::check::programs::{Code, Language, Start};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::Launch;
use crate::format::lines;

pub const RULE: Rule = Rule {
    name: "hook-script-cannot-start",
    severity: Severity::Error,
    summary: "A hook script has CRLF line ends, a bad first line, the wrong interpreter or a syntax error.",
    explanation: "\
A carriage return after `#!` names an interpreter that doesn't exist, and a
shell reads one as part of every line. A script without `#!` is given to
`/bin/sh`, whatever its language. A shell exits 2 on a syntax error, which
blocks every matching call.",
    bad: &[
        hook!("PostToolUse", "Edit|Write"),
        file(".claude/hooks/guard.sh", "#!/bin/bash\r\nmake fmt\r\n").executable(),
    ],
    good: &[hook!("PostToolUse", "Edit|Write"), script!(r#"make fmt"#)],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for (hook, _, program) in cx.programs() {
        let is_exec = matches!(hook.launch(), Some(Launch::Exec { .. }));
        for (start, code) in program
            .starts
            .iter()
            .filter_map(|start| Some((start, start.code.as_deref()?)))
        {
            if let Some((message, mend, mended)) = diagnose(start, code, is_exec) {
                let first_line = 0..code.text.find(['\r', '\n']).unwrap_or(code.text.len());
                in_code(cx, report, hook, code, &first_line, message)
                    .help(mend)
                    .fix(mended.and_then(|text| edit_code(cx, code, &(0..code.text.len()), text)));
            }
        }
        for code in program
            .codes()
            .filter(|code| code.shebang().is_none_or(|line| !line.contains("zsh")))
        {
            if let Some((problem, span)) = &code.syntax_error {
                let message = format!(
                    "this is not valid shell ({problem}), so it exits 2 and does nothing else"
                );
                in_code(cx, report, hook, code, span, message)
                    .severity(Severity::Warning)
                    .help("check it with `bash -n`");
            }
        }
    }
}

/// The message, the mend, and the mended script.
fn diagnose(
    start: &Start,
    code: &Code,
    is_exec: bool,
) -> Option<(String, &'static str, Option<String>)> {
    let (text, is_direct) = (&code.text, start.interpreter.is_none());
    let is_shell = code.language == Language::Shell;
    let has_crlf = lines::ending(text) == "\r\n" && !cfg!(windows);
    // `env -S` splits at the carriage return, and an argument after the interpreter takes it instead.
    let is_plain_shebang = code.shebang().is_some_and(|line| !line.contains(" -"));
    if has_crlf && (is_shell || (is_direct && is_plain_shebang)) {
        let effect = if is_direct {
            "the carriage return in its first line keeps it from starting"
        } else {
            "the shell misreads every line"
        };
        return Some((
            format!("this script has CRLF line ends, so {effect}"),
            "save it with LF line ends",
            Some(text.replace("\r\n", "\n")),
        ));
    }
    let given = start
        .interpreter
        .as_deref()
        .and_then(Language::of_interpreter);
    if given.is_some_and(|given| {
        let is_read = matches!(
            given,
            Language::Shell | Language::Python | Language::JavaScript
        );
        is_read && given != code.language && code.language != Language::Other
    }) && Language::of_file(&start.word) == Some(code.language)
    {
        let message = format!(
            "this script is given to `{}`, which can't read its language",
            start.interpreter.as_deref()?
        );
        return Some((message, "start it with its own interpreter", None));
    }
    let needs_shebang = is_direct && !text.starts_with("#!") && !cfg!(windows);
    let outcome = if is_exec {
        "it fails to start"
    } else {
        "/bin/sh runs it and fails"
    };
    match code.shebang() {
        _ if !needs_shebang => None,
        Some(_) if is_exec || !is_shell || code.bashism.is_some() => Some((
            format!("`#!` counts only as the very first bytes of a script, so {outcome}"),
            "remove the blank line or byte order mark before it",
            Some(lines::without_bom(text).trim_start().to_owned()),
        )),
        None if is_exec || matches!(code.language, Language::Python | Language::JavaScript) => {
            Some((
                format!("this script has no `#!` line, so {outcome}"),
                "add one, such as `#!/usr/bin/env python3`",
                None,
            ))
        }
        _ => None,
    }
}
