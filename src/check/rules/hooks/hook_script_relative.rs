//! A hook script named by a relative path.

use super::{at_field, hook, rewrite, script};
use crate::check::programs::Anchor;
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::Hook;
use crate::claude::handler::Launch;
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
        let site = hook.group.source.site();
        let base = match site.layout {
            Layout::Project => "${CLAUDE_PROJECT_DIR}",
            Layout::Plugin => "${CLAUDE_PLUGIN_ROOT}",
            Layout::Config => "$HOME/.claude",
        };
        let (place, severity) = match site.layout {
            Layout::Project if event.is_at_start() => ("in any other folder", Severity::Hint),
            Layout::Project => ("once Claude has run `cd`", Severity::Warning),
            Layout::Plugin => ("outside the plugin's own folder", Severity::Error),
            Layout::Config => ("in any project", Severity::Warning),
        };
        for start in &program.starts {
            if start.anchor != Anchor::Relative || !cx.setup.files.exists(&start.path) {
                continue;
            }
            let word = &start.word;
            let inner = start.path.strip_prefix(&site.root).unwrap_or(&start.path);
            let anchored = format!("\"{base}/{}\"", disk::slashed(inner));
            let message = format!(
                "`{word}` is relative to where Claude works, \
                 so the hook can't find its script {place}"
            );
            at_field(report, hook, "command", message)
                .severity(severity)
                .help(format!("write {anchored}"))
                .fix(replace_word(hook, word, &anchored));
        }
    }
}

/// Only a shell line without quotes or a `cd` is safe to edit.
fn replace_word(hook: Hook, old: &str, new: &str) -> Option<Fix> {
    let Launch::Shell(line) = hook.launch()? else {
        return None;
    };
    if line.contains(['"', '\'']) || line.contains("cd ") {
        return None;
    }
    let span = &hook.node.get("command")?.span;
    rewrite(hook.group.source, span, line, &line.replacen(old, new, 1))
}
