//! A command that starts a script that is not there.

use super::{at_field, hook, script};
use crate::check::programs::{self, Anchor, Language, Program, Start};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::{self, Launch};
use crate::claude::facts::Power;
use crate::claude::project::Layout;
use crate::format::spelling;

pub const RULE: Rule = Rule {
    name: "hook-script-missing",
    severity: Severity::Error,
    summary: "A hook or status line starts a script that does not exist.",
    explanation: "\
A hook that can't start lets the call through. Python is worse: it exits 2 for a
missing script, which blocks every matching call. A path outside the setup,
which may exist on another machine, is a warning.",
    bad: &[hook!("PostToolUse", "Edit|Write")],
    good: &[hook!("PostToolUse", "Edit|Write"), script!(r#"make fmt"#)],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, program) in cx.programs() {
        let first = hook
            .text("command")
            .and_then(|command| command.split(' ').next())
            .unwrap_or_default();
        let site = hook.group.source.site();
        let mut beside = [
            site.root.join(first),
            site.setup_folder().join("hooks").join(first),
        ]
        .into_iter();
        if !first.contains('/')
            && Language::of_file(first).is_some()
            && let Some(path) = beside.find(|path| cx.exists(path))
        {
            at_field(
                report,
                hook,
                "command",
                format!("a bare `{first}` is looked for on PATH only, so the hook fails to start"),
            )
            .severity(Severity::Warning)
            .help(format!("point it at {}", cx.show(&path)));
        }
        for (start, severity) in missing(cx, hook.group.source, program) {
            let is_python = start
                .interpreter
                .as_deref()
                .is_some_and(|name| name.starts_with("py") || name == "uv");
            let effect = match event.power() {
                Power::Blocks
                    if is_python || hook.fails_closed() || program.blocks_on_failure() =>
                {
                    "and blocks every time"
                }
                Power::Blocks => "and blocks nothing",
                _ => "every time",
            };
            at_field(
                report,
                hook,
                "command",
                format!(
                    "the script {} does not exist, so the hook fails {effect}",
                    cx.show(&start.path)
                ),
            )
            .severity(severity)
            .help(mend(cx, hook.group.source, start))
            .about_unwritten();
        }
    }
    for (file, key) in cx
        .settings_files()
        .flat_map(|file| ["statusLine", "fileSuggestion"].map(|key| (file, key)))
    {
        let (source, Some(node)) = (hooks::Source::Settings(file), file.at(&[key, "command"]))
        else {
            continue;
        };
        let program = Program::read(
            cx.setup,
            source,
            &Launch::Shell(node.as_str().unwrap_or_default()),
            &mut Default::default(),
        );
        for (start, severity) in missing(cx, source, &program) {
            let message = format!(
                "the script {} does not exist, so `{key}` shows nothing",
                cx.show(&start.path)
            );
            report
                .at(file, &node.span, message)
                .severity(severity)
                .help(mend(cx, source, start))
                .about_unwritten();
        }
    }
}

fn missing<'a>(
    cx: &Context,
    source: hooks::Source,
    program: &'a Program,
) -> impl Iterator<Item = (&'a Start, Severity)> {
    let absent = program
        .starts
        .iter()
        .filter(|start| !start.is_optional && !cx.setup.files.exists(&start.path));
    absent.filter_map(move |start| {
        let severity = match start.anchor {
            // A relative path outside a project is about whichever project is open.
            Anchor::Relative if source.site().layout != Layout::Project => return None,
            _ if programs::is_built(&start.word) => Severity::Hint,
            Anchor::Machine => Severity::Warning,
            Anchor::Own | Anchor::Relative => Severity::Error,
        };
        Some((start, severity))
    })
}

fn mend(cx: &Context, source: hooks::Source, start: &Start) -> String {
    let name = start.path.file_name().unwrap_or_default().to_string_lossy();
    let folders = [start.path.parent(), source.path().parent()]
        .into_iter()
        .flatten();
    let mut near = folders
        .flat_map(|folder| ["", "hooks", "scripts"].map(|inner| folder.join(inner)))
        .filter_map(|folder| {
            let entries = cx.setup.files.list(&folder);
            let names = entries
                .iter()
                .filter_map(|entry| entry.path.file_name()?.to_str());
            Some(folder.join(spelling::nearest(&name, names)?))
        });
    near.next()
        .map_or("correct the path, or add the script".into(), |path| {
            format!("point it at {}", cx.show(&path))
        })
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
