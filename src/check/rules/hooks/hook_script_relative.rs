//! A hook script named by a relative path.

use super::{at_field, hook, rewrite, script};
use crate::check::programs::Anchor;
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::Launch;
use crate::claude::project::Layout;
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "hook-script-relative",
    severity: Severity::Error,
    summary: "A hook names its script by a relative path, which stops working after a `cd`.",
    explanation: "\
Hooks run in Claude's current folder. Once Claude has run `cd`, a relative path
names nothing, and a guard lets everything through. In a plugin or in user
settings it never names the script that was meant.",
    bad: &[
        hook!(
            "PostToolUse",
            "Edit|Write",
            r#""type": "command", "command": ".claude/hooks/guard.sh""#
        ),
        script!("make fmt"),
    ],
    good: &[hook!("PostToolUse", "Edit|Write"), script!(r#"make fmt"#)],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, program) in cx.programs() {
        let source = hook.group.source;
        for start in program
            .starts
            .iter()
            .filter(|it| it.anchor == Anchor::Relative && cx.setup.files.exists(&it.path))
        {
            let (base, effect, severity) = match source.site().layout {
                // These events come before Claude can have changed folder.
                Layout::Project if ["SessionStart", "Setup"].contains(&event.name) => (
                    "${CLAUDE_PROJECT_DIR}",
                    "in any other folder",
                    Severity::Hint,
                ),
                Layout::Project => (
                    "${CLAUDE_PROJECT_DIR}",
                    "once Claude has run `cd`",
                    Severity::Warning,
                ),
                Layout::Plugin => (
                    "${CLAUDE_PLUGIN_ROOT}",
                    "outside the plugin's own folder",
                    Severity::Error,
                ),
                Layout::Config => ("$HOME/.claude", "in any project", Severity::Warning),
            };
            let (word, command) = (&start.word, hook.text("command").unwrap_or_default());
            let inner = disk::slashed(
                start
                    .path
                    .strip_prefix(&source.site().root)
                    .unwrap_or(&start.path),
            );
            let path = format!("{base}/{inner}");
            let is_plain = matches!(hook.launch(), Some(Launch::Shell(_)))
                && !command.contains(['"', '\''])
                && !command.contains("cd ");
            let mended = is_plain.then(|| command.replacen(word, &format!("\"{path}\""), 1));
            at_field(
                report,
                hook,
                "command",
                format!("`{word}` is relative to where Claude works, so the hook can't find its script {effect}"),
            )
            .severity(severity)
            .help(format!("write \"{path}\""))
            .fix(mended.and_then(|mended| rewrite(source, &hook.node.get("command")?.span, command, &mended)));
        }
    }
}
