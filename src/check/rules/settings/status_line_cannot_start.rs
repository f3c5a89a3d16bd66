//! A status line whose script is there, and can't be started.

use crate::check::programs::Program;
use crate::check::rules::prelude::*;
use crate::claude::client::hooks;
use crate::claude::facts::names::PLUGIN_ROOT;
use crate::claude::handler::Launch;
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "status-line-cannot-start",
    severity: Severity::Warning,
    summary: "The status line's command can't start, so the line stays empty.",
    explanation: "\
A script that is run directly must be executable. Settings belong to no plugin,
so `${CLAUDE_PLUGIN_ROOT}` is empty there.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"statusLine": {"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/line.sh"}}"#,
    )],
    good: &[file(
        ".claude/settings.json",
        r#"{"statusLine": {"type": "command", "command": "git branch --show-current"}}"#,
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for file in cx.settings_files() {
        let Some(node) = file.at(&["statusLine", "command"]) else {
            continue;
        };
        let line = node.as_str().unwrap_or_default();
        if line.contains(&format!("{PLUGIN_ROOT}}}/")) {
            let message =
                format!("`{PLUGIN_ROOT}` is not set in settings, so the line stays empty");
            report
                .at(file, &node.span, message)
                .help("write the script's own path");
        }
        let source = hooks::Source::Settings(file);
        let program = Program::read(
            cx.setup,
            source,
            &Launch::Shell(line),
            &mut Default::default(),
        );
        for start in program.starts.iter().filter(|it| it.interpreter.is_none()) {
            let path = &start.path;
            if cfg!(unix) && path.is_file() && !disk::is_executable(path) {
                let shown = cx.show(path);
                let message = format!("{shown} is not executable, so the line stays empty");
                report
                    .at(file, &node.span, message)
                    .help(format!("run `chmod +x {shown}`"));
            }
        }
    }
}
