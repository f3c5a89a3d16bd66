//! A command with something in it that nothing expands.

use super::{at_field, hook};
use crate::check::programs::{Language, Program, Quoting};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::{self, Hook, Launch};
use crate::claude::client::settings;
use crate::claude::project::Layout;
use crate::format::variables::{self, Form};

pub const RULE: Rule = Rule {
    name: "hook-command-not-expanded",
    severity: Severity::Error,
    summary: "A hook's command holds a variable, placeholder or shell syntax that nothing expands.",
    explanation: "\
With `args` there is no shell: `command` is one program, and only
`${CLAUDE_PROJECT_DIR}` and the plugin variables are filled in. Without `args`,
the shell's quoting applies. `${CLAUDE_PLUGIN_ROOT}` exists only in a plugin or
a skill, and there are no templates such as `{{file}}`: the event comes on
stdin.",
    bad: &[hook!(
        "Stop",
        "",
        r#""type": "command", "command": "make test", "args": []"#
    )],
    good: &[hook!(
        "Stop",
        "",
        r#""type": "command", "command": "make", "args": ["test"]"#
    )],
    check,
};

const FROM_STDIN: &str = "read it from the JSON on stdin, as in `jq -r .tool_input.file_path`";
const TEMPLATES: &[&str] = &[
    "{{file",
    "{{ file",
    "{{tool",
    "{{ tool",
    "{{path",
    "{{command",
    "{file}",
    "{file_path}",
    "${tool_input",
];

type Fault = (String, &'static str, Severity);

fn check(cx: &Context, report: &mut Report) {
    for (hook, _, program) in cx.programs() {
        let fault = match hook.launch() {
            // claudegen fills in `{file}` itself.
            Some(launch) if launch.claudegen_arguments().is_some() => None,
            Some(Launch::Exec {
                program: name,
                args,
            }) => {
                let words = || [name].into_iter().chain(args.iter().copied());
                words()
                    .find_map(|word| in_any_form(hook, word))
                    .or_else(|| in_exec_form(name, &args, program))
            }
            Some(Launch::Shell(line)) => in_any_form(hook, line)
                .or_else(|| in_shell_form(line, program))
                .or_else(|| unset_root(cx, hook, line)),
            _ => None,
        };
        if let Some((message, mend, severity)) = fault {
            at_field(report, hook, "command", message)
                .severity(severity)
                .help(mend);
        }
    }
}

fn in_any_form(hook: Hook, text: &str) -> Option<Fault> {
    let source = hook.group.source;
    let has_plugin_root =
        source.site().layout == Layout::Plugin || matches!(source, hooks::Source::Skill(_));
    let uses = |name| {
        variables::find(text)
            .any(|it| it.name == name && matches!(it.form, Form::Bare | Form::Braced("")))
    };
    // `{file}` may be the end of a shell variable, a jq object or a Python f-string.
    let is_template = |mark: &&&str| {
        text.contains(&format!(" {mark}"))
            || text.contains(&format!(" \"{mark}"))
            || text.contains(&format!(" '{mark}"))
    };
    if !has_plugin_root && uses("CLAUDE_PLUGIN_ROOT") {
        let message = "`CLAUDE_PLUGIN_ROOT` is set only for a plugin's or a skill's hooks, so this one fails to start";
        let is_sure = text.contains("${CLAUDE_PLUGIN_ROOT}") || !text.contains("||");
        Some((
            message.into(),
            "use `${CLAUDE_PROJECT_DIR}`",
            if is_sure {
                Severity::Error
            } else {
                Severity::Hint
            },
        ))
    } else if uses("CLAUDE_SKILL_DIR") {
        let message =
            "`CLAUDE_SKILL_DIR` is filled in only in a skill's body, so in a hook it is empty";
        Some((
            message.into(),
            "use `${CLAUDE_PROJECT_DIR}` or `${CLAUDE_PLUGIN_ROOT}`",
            if text.contains("||") {
                Severity::Hint
            } else {
                Severity::Error
            },
        ))
    } else {
        let mark = TEMPLATES
            .iter()
            .filter(|_| !text.contains("jq ") && !text.contains("python"))
            .find(is_template)?;
        Some((
            format!("Claude Code has no templates, so `{mark}…` is never filled in"),
            FROM_STDIN,
            Severity::Warning,
        ))
    }
}

fn in_exec_form(name: &str, args: &[&str], program: &Program) -> Option<Fault> {
    const FORM: &str = "with `args` there is no shell";
    if name.starts_with('"')
        || (name
            .split(' ')
            .next()
            .is_some_and(|first| first != name && !first.contains(['/', '\\'])))
    {
        let message =
            format!("{FORM}, so `command` is taken whole as a program's name and fails to start");
        return Some((
            message,
            "keep only the program in `command`, without quotes",
            Severity::Error,
        ));
    }
    // Code that is handed to an interpreter is the interpreter's to expand.
    let words = || {
        [name]
            .into_iter()
            .chain(args.iter().copied())
            .filter(|_| program.snippets.is_empty())
    };
    let is_filled = |it: &variables::Reference| {
        matches!(it.form, Form::Braced(_))
            && (it.name.starts_with("CLAUDE_") || it.name == "user_config")
    };
    let literal = words().find_map(|word| match variables::find(word).next() {
        _ if ["|", "&&", "||", ">", ">>"].contains(&word) || word.starts_with("~/") => {
            word.split('/').next()
        }
        found => found
            .filter(|it| it.span.start == 0 && it.is_deliberate() && !is_filled(it))
            .map(|it| &word[it.span]),
    })?;
    let is_path = program
        .starts
        .iter()
        .any(|start| start.word.starts_with(literal));
    let mend = "write `${CLAUDE_PROJECT_DIR}` with its braces, or leave out `args` to get a shell";
    Some((
        format!("{FORM}, so `{literal}` stays literal text"),
        mend,
        if is_path {
            Severity::Error
        } else {
            Severity::Warning
        },
    ))
}

/// A variable that stands for the root of the project or plugin, and that nothing sets.
fn unset_root(cx: &Context, hook: Hook, line: &str) -> Option<Fault> {
    let site = hook.group.source.site();
    let is_root = |it: &variables::Reference| {
        let rest = line[it.span.end..]
            .trim_start_matches('"')
            .replace('\\', "/");
        let path = rest
            .strip_prefix('/')
            .and_then(|path| path.split([' ', '"', '\'', ';']).next());
        path.is_some_and(|path| {
            path.starts_with(".claude/")
                || (Language::of_file(path).is_some() && cx.exists(&site.root.join(path)))
        })
    };
    let root = variables::find(line).find(|it| {
        is_root(it) && matches!(it.form, Form::Bare | Form::Braced("") | Form::Percent)
    })?;
    let is_set = [
        "CLAUDE_PROJECT_DIR",
        "CLAUDE_PLUGIN_ROOT",
        "CLAUDE_PLUGIN_DATA",
        "HOME",
        "PWD",
        "USERPROFILE",
    ]
    .contains(&root.name)
        || line.contains(&format!("{}=", root.name))
        || line.contains(&format!("for {} ", root.name))
        || settings::effective(cx.setup, &["env", root.name]).is_some();
    let cause = match root.form {
        Form::Percent if !line.starts_with("cmd") => "a hook's shell doesn't expand",
        _ if !is_set => "Claude Code doesn't set",
        _ => return None,
    };
    Some((
        format!("{cause} `{}`, so this path names nothing", &line[root.span]),
        if site.layout == Layout::Plugin {
            "use \"${CLAUDE_PLUGIN_ROOT}\""
        } else {
            "use \"$CLAUDE_PROJECT_DIR\""
        },
        Severity::Warning,
    ))
}

fn in_shell_form(line: &str, program: &Program) -> Option<Fault> {
    if line.contains("${user_config.") {
        let message = "Claude Code refuses to run a shell command that holds `${user_config.…}`";
        return Some((
            message.into(),
            "pass it in `args`, or read `$CLAUDE_PLUGIN_OPTION_KEY`",
            Severity::Error,
        ));
    }
    program.starts.iter().find_map(|start| match start.quoting {
        Quoting::Literal => {
            let message = format!("its quotes keep `{}` from being expanded, so the script isn't found", start.word);
            Some((message, "use double quotes, and `$HOME` for `~`", Severity::Error))
        }
        Quoting::Bare if start.path.to_string_lossy().contains(' ') => {
            let message =
                "the variable in this path is unquoted, so a space in it splits the path and the script isn't found";
            Some((message.into(), "put the path in double quotes", Severity::Warning))
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn each_form_expands_only_its_own() {
        assert_findings(
            &RULE,
            &[
                (
                    "Stop",
                    r#""command": "$CLAUDE_PROJECT_DIR/hook", "args": []"#,
                    "stays literal",
                ),
                (
                    "Stop",
                    r#""command": "${CLAUDE_PROJECT_DIR}/hook", "args": ["a b"]"#,
                    "",
                ),
                (
                    "Stop",
                    r#""command": "sh", "args": ["-c", "$HOME/a | b"]"#,
                    "",
                ),
                ("Stop", r#"'$CLAUDE_PROJECT_DIR/hook'"#, "its quotes"),
                ("Stop", r#"${CLAUDE_PLUGIN_ROOT}/hook"#, "only for a plugin"),
                (
                    "PostToolUse",
                    r#"prettier --write {{file}}"#,
                    "no templates",
                ),
            ],
        );
    }
}
