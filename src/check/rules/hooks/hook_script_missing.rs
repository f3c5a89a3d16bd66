//! A command that starts a script that is not there.

use super::{at_field, hook, script};
use crate::check::programs::{self, Anchor, Language, Program, Start};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::{self, Hook};
use crate::claude::facts::{Event, Power};
use crate::claude::handler::Launch;
use crate::claude::project::{JsonFile, Layout};
use crate::format::spelling;

pub const RULE: Rule = Rule {
    name: "hook-script-missing",
    severity: Severity::Error,
    summary: "A hook or status line starts a script that does not exist.",
    explanation: "\
A hook that can't start lets the call through. Python is worse: it exits 2 for a
missing script, which blocks every matching call. A path outside the setup,
which may exist on another machine, is a warning. One that git ignores, or that
a project expects in each person's home folder, is a hint.",
    bad: &[hook!("PostToolUse", "Edit|Write")],
    good: &[hook!("PostToolUse", "Edit|Write"), script!(r#"make fmt"#)],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, program) in cx.programs() {
        check_bare_name(cx, report, hook);
        for (start, severity) in missing(cx, hook.group.source, program) {
            let shown = cx.show(&start.path);
            let effect = effect(hook, event, program, start);
            let message = format!("the script {shown} does not exist, so the hook fails {effect}");
            at_field(report, hook, "command", message)
                .severity(severity)
                .help(mend(cx, hook.group.source, start))
                .about_unwritten();
        }
    }
    for file in cx.settings_files() {
        check_setting(cx, report, file, "statusLine");
        check_setting(cx, report, file, "fileSuggestion");
    }
}

/// A script that is named without any folder, though it lies in the project.
fn check_bare_name(cx: &Context, report: &mut Report, hook: Hook) {
    let command = hook.text("command").unwrap_or_default();
    let name = command.split(' ').next().unwrap_or(command);
    if name.contains('/') || Language::of_file(name).is_none() {
        return;
    }
    let site = hook.group.source.site();
    let places = [
        site.root.join(name),
        site.setup_folder().join("hooks").join(name),
    ];
    if let Some(path) = places.iter().find(|path| cx.exists(path)) {
        let message =
            format!("a bare `{name}` is looked for on PATH only, so the hook fails to start");
        at_field(report, hook, "command", message)
            .severity(Severity::Warning)
            .help(format!("point it at {}", cx.show(path)));
    }
}

fn effect(hook: Hook, event: Event, program: &Program, start: &Start) -> &'static str {
    // Python exits 2 when it finds no script.
    let is_python = start
        .interpreter
        .as_deref()
        .is_some_and(|name| name.starts_with("py") || name == "uv");
    if event.power() != Power::Blocks {
        "every time"
    } else if is_python || hook.fails_closed() || program.blocks_on_failure() {
        "and blocks every time"
    } else {
        "and blocks nothing"
    }
}

/// A setting that holds a command, as a hook does.
fn check_setting(cx: &Context, report: &mut Report, file: &JsonFile, key: &str) {
    let Some(node) = file.at(&[key, "command"]) else {
        return;
    };
    let source = hooks::Source::Settings(file);
    let launch = Launch::Shell(node.as_str().unwrap_or_default());
    let program = Program::read(cx.setup, source, &launch, &mut Default::default());
    for (start, severity) in missing(cx, source, &program) {
        let shown = cx.show(&start.path);
        let message = format!("the script {shown} does not exist, so `{key}` shows nothing");
        report
            .at(file, &node.span, message)
            .severity(severity)
            .help(mend(cx, source, start))
            .about_unwritten();
    }
}

fn missing<'a>(
    cx: &Context,
    source: hooks::Source,
    program: &'a Program,
) -> impl Iterator<Item = (&'a Start, Severity)> {
    let is_shared = source.site().layout != Layout::Config;
    let absent = program
        .starts
        .iter()
        .filter(|start| !start.is_optional && !cx.setup.files.exists(&start.path));
    absent.filter_map(move |start| {
        let severity = match start.anchor {
            // A relative path outside a project is about whichever project is open.
            Anchor::Relative if source.site().layout != Layout::Project => return None,
            _ if programs::is_built(&start.word) => Severity::Hint,
            Anchor::Machine if is_shared && start.word.starts_with(['~', '$']) => Severity::Hint,
            Anchor::Machine => Severity::Warning,
            _ if is_shared && cx.is_left_out_of_checkout(&start.path) => Severity::Hint,
            Anchor::Own | Anchor::Relative => Severity::Error,
        };
        Some((start, severity))
    })
}

fn mend(cx: &Context, source: hooks::Source, start: &Start) -> String {
    let name = start.path.file_name().unwrap_or_default().to_string_lossy();
    for top in [start.path.parent(), source.path().parent()]
        .into_iter()
        .flatten()
    {
        for folder in ["", "hooks", "scripts"].map(|inner| top.join(inner)) {
            let entries = cx.setup.files.list(&folder);
            let names = entries
                .iter()
                .filter_map(|entry| entry.path.file_name()?.to_str());
            if let Some(meant) = spelling::nearest(&name, names) {
                return format!("point it at {}", cx.show(&folder.join(meant)));
            }
        }
    }
    "correct the path, or add the script".to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn only_a_script_that_is_surely_started_must_exist() {
        assert_findings(
            &RULE,
            &[
                (
                    "PreToolUse",
                    r#"uv run --quiet $CLAUDE_PROJECT_DIR/guard.py"#,
                    "blocks every time",
                ),
                (
                    "Stop",
                    r#""command": "node", "args": ["${CLAUDE_PROJECT_DIR}/a.js"]"#,
                    "does not exist",
                ),
                ("Stop", r#"cd "$CLAUDE_PROJECT_DIR" && ./hook"#, ""),
                ("Stop", r#"[ -x ./a.sh ] && ./a.sh"#, ""),
                ("Stop", r#"python3 -m tools.check src/a.py"#, ""),
                ("Stop", r#"npx prettier --write src/a.js"#, ""),
                ("Stop", r#""$TOOLS/a.sh""#, ""),
            ],
        );
    }
}
