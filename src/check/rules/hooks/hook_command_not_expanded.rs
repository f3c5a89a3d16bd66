//! A command with something in it that nothing expands.

use super::{at_field, hook};
use crate::check::programs::{Language, Program, Quoting};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::{self, Hook};
use crate::claude::client::settings;
use crate::claude::facts::names;
use crate::claude::handler::Launch;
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

const NO_SHELL: &str = "with `args` there is no shell";

struct Fault {
    message: String,
    mend: &'static str,
    severity: Severity,
}

fn fault(severity: Severity, message: impl Into<String>, mend: &'static str) -> Option<Fault> {
    Some(Fault {
        message: message.into(),
        mend,
        severity,
    })
}

fn check(cx: &Context, report: &mut Report) {
    for (hook, _, program) in cx.programs() {
        // claudegen fills in `{file}` itself.
        if hook.own_call().is_some() {
            continue;
        }
        let fault = match hook.launch() {
            Some(Launch::Exec {
                program: name,
                mut args,
            }) => {
                args.insert(0, name);
                args.iter()
                    .find_map(|word| in_any_form(hook, word))
                    .or_else(|| in_program_name(name))
                    .or_else(|| in_exec_words(&args, program))
            }
            Some(Launch::Shell(line)) => in_any_form(hook, line)
                .or_else(|| in_shell_form(line, program))
                .or_else(|| unset_root(cx, hook, line)),
            _ => None,
        };
        if let Some(fault) = fault {
            at_field(report, hook, "command", fault.message)
                .severity(fault.severity)
                .help(fault.mend);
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
    let has_fallback = text.contains("||");
    if !has_plugin_root && uses("CLAUDE_PLUGIN_ROOT") {
        let message = "`CLAUDE_PLUGIN_ROOT` is set only for a plugin's or a skill's hooks, \
                       so this one fails to start";
        let is_sure = text.contains("${CLAUDE_PLUGIN_ROOT}") || !has_fallback;
        let severity = if is_sure {
            Severity::Error
        } else {
            Severity::Hint
        };
        return fault(severity, message, "use `${CLAUDE_PROJECT_DIR}`");
    }
    if uses("CLAUDE_SKILL_DIR") {
        let message =
            "`CLAUDE_SKILL_DIR` is filled in only in a skill's body, so in a hook it is empty";
        let mend = "use `${CLAUDE_PROJECT_DIR}` or `${CLAUDE_PLUGIN_ROOT}`";
        let severity = if has_fallback {
            Severity::Hint
        } else {
            Severity::Error
        };
        return fault(severity, message, mend);
    }
    // `{file}` may be a jq object, a Python f-string or the end of a shell variable.
    if text.contains("jq ") || text.contains("python") {
        return None;
    }
    let starts_a_word = |mark: &str| {
        [" ", " \"", " '"]
            .iter()
            .any(|before| text.contains(&format!("{before}{mark}")))
    };
    let mark = TEMPLATES.iter().find(|mark| starts_a_word(mark))?;
    let message = format!("Claude Code has no templates, so `{mark}…` is never filled in");
    fault(Severity::Warning, message, FROM_STDIN)
}

fn in_program_name(name: &str) -> Option<Fault> {
    let has_arguments = name
        .split_once(' ')
        .is_some_and(|(first, _)| !first.contains(['/', '\\']));
    if !name.starts_with('"') && !has_arguments {
        return None;
    }
    let message =
        format!("{NO_SHELL}, so `command` is taken whole as a program's name and fails to start");
    let mend = "keep only the program in `command`, without quotes";
    fault(Severity::Error, message, mend)
}

fn in_exec_words(words: &[&str], program: &Program) -> Option<Fault> {
    // Code that is handed to an interpreter is the interpreter's to expand.
    if !program.snippets.is_empty() {
        return None;
    }
    let literal = words.iter().find_map(|word| shell_syntax(word))?;
    let is_path = program
        .starts
        .iter()
        .any(|start| start.word.starts_with(literal));
    let severity = if is_path {
        Severity::Error
    } else {
        Severity::Warning
    };
    let message = format!("{NO_SHELL}, so `{literal}` stays literal text");
    let mend = "write `${CLAUDE_PROJECT_DIR}` with its braces, or leave out `args` to get a shell";
    fault(severity, message, mend)
}

/// The start of a word, if only a shell would give it a meaning.
fn shell_syntax(word: &str) -> Option<&str> {
    if ["|", "&&", "||", ">", ">>"].contains(&word) {
        return Some(word);
    }
    if word.starts_with("~/") {
        return Some("~");
    }
    let variable = variables::find(word).next()?;
    let is_filled = matches!(variable.form, Form::Braced(_))
        && (variable.name.starts_with("CLAUDE_") || variable.name == "user_config");
    (variable.span.start == 0 && variable.is_deliberate() && !is_filled)
        .then(|| &word[variable.span])
}

/// A variable that stands for the root of the project or plugin, and that nothing sets.
fn unset_root(cx: &Context, hook: Hook, line: &str) -> Option<Fault> {
    let site = hook.group.source.site();
    let is_root = |it: &variables::Reference| {
        let rest = line[it.span.end..]
            .trim_start_matches('"')
            .replace('\\', "/");
        let Some(rest) = rest.strip_prefix('/') else {
            return false;
        };
        let path = rest.split([' ', '"', '\'', ';']).next().unwrap_or(rest);
        path.starts_with(".claude/")
            || (Language::of_file(path).is_some() && cx.exists(&site.root.join(path)))
    };
    let root = variables::find(line).find(|it| {
        is_root(it) && matches!(it.form, Form::Bare | Form::Braced("") | Form::Percent)
    })?;
    let is_set = names::FOLDER_VARIABLES.contains(&root.name)
        || line.contains(&format!("{}=", root.name))
        || line.contains(&format!("for {} ", root.name))
        || settings::effective(cx.setup, &["env", root.name]).is_some();
    let cause = if root.form == Form::Percent && !line.starts_with("cmd") {
        "a hook's shell doesn't expand"
    } else if !is_set {
        "Claude Code doesn't set"
    } else {
        return None;
    };
    let message = format!("{cause} `{}`, so this path names nothing", &line[root.span]);
    let mend = match site.layout {
        Layout::Plugin => "use \"${CLAUDE_PLUGIN_ROOT}\"",
        _ => "use \"$CLAUDE_PROJECT_DIR\"",
    };
    fault(Severity::Warning, message, mend)
}

fn in_shell_form(line: &str, program: &Program) -> Option<Fault> {
    if line.contains("${user_config.") {
        let message = "Claude Code refuses to run a shell command that holds `${user_config.…}`";
        let mend = "pass it in `args`, or read `$CLAUDE_PLUGIN_OPTION_KEY`";
        return fault(Severity::Error, message, mend);
    }
    program.starts.iter().find_map(|start| match start.quoting {
        Quoting::Literal => {
            let message = format!(
                "its quotes keep `{}` from being expanded, \
                                   so the script isn't found",
                start.word
            );
            fault(
                Severity::Error,
                message,
                "use double quotes, and `$HOME` for `~`",
            )
        }
        Quoting::Bare if start.path.to_string_lossy().contains(' ') => {
            let message = "the variable in this path is unquoted, \
                           so a space in it splits the path and the script isn't found";
            fault(Severity::Warning, message, "put the path in double quotes")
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
