//! A hook script that its interpreter cannot read.

use std::path::Path;

use super::{edit_code, hook, in_code, script};
use crate::check::programs::{Code, Language, Start};
use crate::check::rules::prelude::*;
use crate::claude::handler::Launch;
use crate::format::lines;

pub const RULE: Rule = Rule {
    name: "hook-script-cannot-start",
    severity: Severity::Error,
    summary: "A hook script has CRLF line ends, a bad first line, \
              the wrong interpreter or a syntax error.",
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

struct Fault {
    message: String,
    mend: &'static str,
    /// The whole script, mended.
    mended: Option<String>,
    severity: Severity,
}

fn check(cx: &Context, report: &mut Report) {
    for (hook, _, program) in cx.programs() {
        let is_exec = matches!(hook.launch(), Some(Launch::Exec { .. }));
        for start in &program.starts {
            let Some(code) = start.code.as_deref() else {
                continue;
            };
            let fault = wrong_line_ends(start, code)
                .or_else(|| wrong_interpreter(start, code))
                .or_else(|| wrong_shebang(start, code))
                .or_else(|| lacking_shebang(start, code, is_exec));
            if let Some(fault) = fault {
                let whole = 0..code.text.len();
                let first_line = 0..code.text.find(['\r', '\n']).unwrap_or(whole.end);
                let fix = fault.mended.and_then(|it| edit_code(cx, code, &whole, it));
                in_code(cx, report, hook, code, &first_line, fault.message)
                    .severity(fault.severity)
                    .help(fault.mend)
                    .fix(fix);
            }
        }
        for code in program.codes() {
            let is_zsh = code.shebang().is_some_and(|line| line.contains("zsh"));
            if !is_zsh && let Some((problem, span)) = &code.syntax_error {
                let (language, status, checker) = match code.language {
                    Language::Python => ("Python", 1, "python3 -m py_compile"),
                    Language::JavaScript => ("JavaScript", 1, "node --check"),
                    _ => ("shell", 2, "bash -n"),
                };
                let message = format!(
                    "this is not valid {language} ({problem}), \
                     so it exits {status} and does nothing else"
                );
                in_code(cx, report, hook, code, span, message)
                    .severity(Severity::Warning)
                    .help(format!("check it with `{checker}`"));
            } else if let Some(span) = &code.undefined {
                let name = &code.text[span.clone()];
                let message =
                    format!("`{name}` is never defined or imported, so Python fails here");
                in_code(cx, report, hook, code, span, message)
                    .severity(Severity::Warning)
                    .help("import the module, or write `True`, `False` or `None`");
            }
        }
    }
}

fn wrong_line_ends(start: &Start, code: &Code) -> Option<Fault> {
    if cfg!(windows) || lines::ending(&code.text) != "\r\n" {
        return None;
    }
    let is_direct = start.interpreter.is_none();
    // `env -S` splits at the carriage return, and an argument after the interpreter takes it
    // instead.
    let is_plain_shebang = code.shebang().is_some_and(|line| !line.contains(" -"));
    let is_hurt = code.language == Language::Shell || (is_direct && is_plain_shebang);
    if !is_hurt {
        return None;
    }
    let effect = if is_direct {
        "the carriage return in its first line keeps it from starting"
    } else {
        "the shell misreads every line"
    };
    Some(Fault {
        message: format!("this script has CRLF line ends, so {effect}"),
        mend: "save it with LF line ends",
        mended: Some(code.text.replace("\r\n", "\n")),
        severity: Severity::Error,
    })
}

fn wrong_interpreter(start: &Start, code: &Code) -> Option<Fault> {
    let interpreter = start.interpreter.as_deref()?;
    let given = Language::of_interpreter(interpreter)?;
    let is_read = matches!(
        given,
        Language::Shell | Language::Python | Language::JavaScript
    );
    let is_sure = is_read
        && code.language != Language::Other
        && Language::of_file(&start.word) == Some(code.language);
    (is_sure && given != code.language).then(|| Fault {
        message: format!("this script is given to `{interpreter}`, which can't read its language"),
        mend: "start it with its own interpreter",
        mended: None,
        severity: Severity::Error,
    })
}

fn wrong_shebang(start: &Start, code: &Code) -> Option<Fault> {
    let line = code.shebang().filter(|_| start.interpreter.is_none())?;
    let words: Vec<_> = line.split_whitespace().collect();
    let message = match words[..] {
        // Other systems split the line into words, and may have such a folder.
        [env, program, _, ..] if env.ends_with("/env") && !program.starts_with('-') => {
            if !cfg!(target_os = "linux") {
                return None;
            }
            "Linux takes all that follows `env` as one program's name, so this fails to start"
        }
        [path, ..]
            if ["/Users/", "/home/", "/opt/"]
                .iter()
                .any(|it| path.starts_with(it))
                && !Path::new(path).exists() =>
        {
            "the interpreter after `#!` is not on this machine, so this fails to start"
        }
        [path, ..] if path.contains('/') && !path.starts_with(['/', '.']) => {
            "the path after `#!` lacks its first `/`, so this fails to start"
        }
        _ => return None,
    };
    Some(Fault {
        message: message.to_owned(),
        mend: "write `#!/usr/bin/env PROGRAM`, or `#!/usr/bin/env -S PROGRAM ARGUMENTS`",
        mended: None,
        severity: Severity::Warning,
    })
}

fn lacking_shebang(start: &Start, code: &Code, is_exec: bool) -> Option<Fault> {
    if cfg!(windows) || start.interpreter.is_some() || code.text.starts_with("#!") {
        return None;
    }
    let outcome = if is_exec {
        "it fails to start"
    } else {
        "/bin/sh runs it and fails"
    };
    let is_posix = code.language == Language::Shell && code.bashism.is_none();
    match code.shebang() {
        Some(_) if is_exec || !is_posix => Some(Fault {
            message: format!("`#!` counts only as the very first bytes of a script, so {outcome}"),
            mend: "remove the blank line or byte order mark before it",
            mended: Some(lines::without_bom(&code.text).trim_start().to_owned()),
            severity: Severity::Error,
        }),
        None if is_exec || matches!(code.language, Language::Python | Language::JavaScript) => {
            Some(Fault {
                message: format!("this script has no `#!` line, so {outcome}"),
                mend: "add one, such as `#!/usr/bin/env python3`",
                mended: None,
                severity: Severity::Error,
            })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn python_and_node_must_parse() {
        let python = |body: &str| format!("#!/usr/bin/env python3\n{body}\n");
        assert_findings(
            &RULE,
            &[
                ("Stop", &python("print((1)"), "bracket"),
                ("Stop", &python("if a == 1\n    pass"), "colon"),
                ("Stop", &python("if a:\npass"), "indented"),
                ("Stop", &python("def a():\n    \"\"\"Doc.\"\"\"\nb = 1"), ""),
                ("Stop", &python("if (a ==\n  1): pass"), ""),
                ("Stop", &python("a = 'b\nc = 1"), "quote"),
                (
                    "Stop",
                    &python("import json\njson.load(sys.stdin)"),
                    "`sys`",
                ),
                (
                    "Stop",
                    &python("import json, sys\njson.load(sys.stdin)"),
                    "",
                ),
                ("Stop", &python("a = {'continue': false}"), "`false`"),
                ("Stop", "#!/usr/bin/env node\n<<<<<<< HEAD\na()\n", "merge"),
                (
                    "Stop",
                    "#!/usr/bin/env node\nif (/[(]/.test(a)) { b() }\n",
                    "",
                ),
            ],
        );
    }
}
