//! Variables that are written to `CLAUDE_ENV_FILE` and don't arrive where they are wanted.

use super::{hook, in_code};
use crate::check::programs::{Code, Language, Print, Stream};
use crate::check::rules::prelude::*;
use crate::claude::client::settings;
use crate::format::variables;

pub const RULE: Rule = Rule {
    name: "hook-env-file-misused",
    severity: Severity::Warning,
    summary: "A variable in `CLAUDE_ENV_FILE` lacks `export`, or another hook expects it.",
    explanation: "\
The file is a shell script that runs before each of Claude's Bash commands, and
nowhere else. Without `export`, the programs that a command starts don't get the
variable. Other hooks never do: give them theirs under `env` in settings.",
    bad: &[hook!(
        "SessionStart",
        "",
        r#""type": "command", "command": "echo STAGE=test >> \"$CLAUDE_ENV_FILE\"""#
    )],
    good: &[hook!(
        "SessionStart",
        "",
        r#""type": "command", "command": "echo export STAGE=test >> \"$CLAUDE_ENV_FILE\"""#
    )],
    check,
};

const ENV_FILE: &str = "CLAUDE_ENV_FILE";

fn check(cx: &Context, report: &mut Report) {
    let mut exported = Vec::new();
    for (hook, event, program) in cx.programs() {
        let writers = program
            .codes()
            .filter(|code| event.has_env_file() && code.mentions(ENV_FILE));
        for code in writers {
            exported.extend(exports(code));
            if let Some((print, message, mend)) = miswritten(code) {
                in_code(cx, report, hook, code, &print.span, message).help(mend);
            }
            if let Some((print, name)) = unexported(code) {
                let message =
                    format!("without `export`, no program that Claude runs gets `{name}`");
                in_code(cx, report, hook, code, &print.span, message)
                    .help("write `export` before it");
            }
        }
    }
    exported.retain(|name| settings::effective(cx.setup, &["env", name]).is_none());
    if exported.is_empty() {
        return;
    }
    for file in cx.server_files() {
        if let Some(variable) = variables::find(&file.text).find(|it| exported.contains(&it.name)) {
            let message = format!(
                "`{ENV_FILE}` reaches Claude's commands but no server, so `{}` isn't set here",
                variable.name
            );
            report
                .at(file, &variable.span, message)
                .help("set it before Claude Code starts");
        }
    }
    for (hook, _, program) in cx.programs() {
        for code in program
            .codes()
            .filter(|code| !code.mentions(ENV_FILE) && !code.mentions("source "))
        {
            let mut variables = code.variables.iter();
            if let Some(variable) = variables.find(|it| exported.contains(&it.name.as_str())) {
                let message = format!(
                    "`{ENV_FILE}` reaches Claude's commands but no hook, so `{}` isn't set here",
                    variable.name
                );
                in_code(cx, report, hook, code, &variable.span, message)
                    .help("set it under `env` in settings, or keep the value in a file");
            }
        }
    }
}

/// The name that the text starts by assigning, unless a hook has that variable anyway.
fn assigned(text: &str) -> Option<&str> {
    let (name, value) = text.split_once('=')?;
    let is_name = !name.is_empty()
        && name
            .chars()
            .all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    let is_inherited = value.lines().next()?.contains(name) && name.contains("PATH")
        || ["PATH", "HOME", "CLAUDE_PROJECT_DIR"].contains(&name)
        || name.starts_with("CLAUDE_PLUGIN_")
        || name.starts_with("CLAUDE_CODE_");
    (is_name && !is_inherited).then_some(name)
}

fn exports(code: &Code) -> Vec<&str> {
    let written = code
        .prints
        .iter()
        .filter(|it| it.stream == Stream::Elsewhere);
    let texts: Vec<&str> = match code.language {
        Language::Shell => written.map(|print| print.text.as_str()).collect(),
        _ => vec![&code.bare],
    };
    let statements = texts
        .into_iter()
        .flat_map(|text| text.split("export ").skip(1));
    statements.filter_map(assigned).collect()
}

/// A line that the file loses, or that the shell reads otherwise than it was meant.
fn miswritten(code: &Code) -> Option<(&Print, &'static str, &'static str)> {
    let writes = || {
        code.prints
            .iter()
            .filter(|it| code.line_at(it.span.start).contains(ENV_FILE))
    };
    let replaces = |print: &&Print| code.line_at(print.span.start).contains(" > ");
    let first = writes().next()?;
    if let Some(print) = writes()
        .skip(1)
        .find(|it| replaces(it) && it.block == first.block)
    {
        return Some((
            print,
            "`>` replaces the line that was written before",
            "append with `>>`",
        ));
    }
    let print = writes().find(|print| {
        let value = print
            .text
            .strip_prefix("export ")
            .and_then(|it| it.split_once('='));
        value.is_some_and(|(_, it)| {
            it.contains(' ') && it.chars().all(|c| c.is_alphanumeric() || c == ' ')
        })
    })?;
    Some((
        print,
        "this value is written without quotes, so it ends at its first space",
        "quote it",
    ))
}

fn unexported(code: &Code) -> Option<(&Print, &str)> {
    if code.mentions("set -a") || code.prints.iter().any(|it| it.text.contains("export")) {
        return None;
    }
    code.prints
        .iter()
        .filter(|it| {
            it.stream == Stream::Elsewhere && code.line_at(it.span.start).contains(ENV_FILE)
        })
        .find_map(|print| Some((print, assigned(&print.text)?)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn another_hook_never_gets_an_export() {
        for (name, words) in [("STAGE", "no hook"), ("PATH", "")] {
            let group =
                |command| serde_json::json!([{"hooks": [{"type": "command", "command": command}]}]);
            let settings = serde_json::json!({"hooks": {
                "SessionStart": group(format!("echo 'export {name}=a' >> $CLAUDE_ENV_FILE")),
                "Stop": group(format!("notify ${name}")),
            }});
            assert_finding(
                &RULE,
                &[(".claude/settings.json", &settings.to_string())],
                words,
            );
        }
    }
}
