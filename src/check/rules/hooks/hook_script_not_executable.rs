//! A hook script that is run directly and lacks the right to be.

use super::{at_field, hook, script};
use crate::change::plan::Edit;
use crate::check::rules::prelude::*;
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "hook-script-not-executable",
    severity: Severity::Error,
    summary: "A hook script is run directly, but is not executable.",
    explanation: "\
The shell refuses to start it. That counts as a failure, not as a block, so a
guard lets everything through. A script given to an interpreter, as in `bash
guard.sh`, needs no execute bit.",
    bad: &[
        hook!("PostToolUse", "Edit|Write"),
        file(".claude/hooks/guard.sh", "#!/bin/bash\nmake fmt\n"),
    ],
    good: &[hook!("PostToolUse", "Edit|Write"), script!(r#"make fmt"#)],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    // Without permission bits, no file lacks them.
    if !cfg!(unix) {
        return;
    }
    for (hook, _, program) in cx.programs() {
        if hook.text("command").is_some_and(|it| it.contains("chmod ")) {
            continue;
        }
        for start in program.starts.iter().filter(|it| it.interpreter.is_none()) {
            let path = &start.path;
            if !path.is_file() || cx.setup.files.is_planned(path) || disk::is_executable(path) {
                continue;
            }
            let shown = cx.show(path);
            let message =
                format!("{shown} is not executable, so the hook fails to start and blocks nothing");
            let finding = at_field(report, hook, "command", message);
            finding.help(format!("run `chmod +x {shown}`"));
            if cx.reports(path) {
                finding.fix(Fix::edit(path, Edit::SetExecutable(true)).waking());
            }
        }
    }
}
