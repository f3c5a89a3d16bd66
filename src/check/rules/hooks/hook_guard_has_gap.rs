//! A guard on files that watches only some of the tools that change them.

use std::cell::LazyCell;

use super::{at, dedicated_code, hook, script};
use crate::check::rules::prelude::*;
use crate::claude::client::hook_io::Decision;

use crate::claude::client::permissions;

pub const RULE: Rule = Rule {
    name: "hook-guard-has-gap",
    severity: Severity::Warning,
    summary: "A guard on files watches Edit or Write, but not every way to change them.",
    explanation: "\
A file can be changed by Edit, Write, NotebookEdit and any shell command. A
guard on only one of Edit and Write is a warning. One that leaves out the shell
is a hint, or a warning where settings let shell commands run unasked. One
`Edit(path)` deny rule covers all the tools and the common shell commands.",
    bad: &[
        hook!("PreToolUse", "Edit"),
        script!(
            r#"if jq -r .tool_input.file_path | grep -q /migrations/; then
  echo "Migrations are generated" >&2
  exit 2
fi"#
        ),
    ],
    good: &[file(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Edit(migrations/**)"]}}"#,
    )],
    check,
};

/// Commands that write files. Allowing one opens the way round a guard on Edit.
const WRITERS: &[&str] = &["sed -i s/a/b/ file", "tee file", "cp a b", "mv a b"];

fn check(cx: &Context, report: &mut Report) {
    let rules = || {
        cx.settings_files()
            .flat_map(permissions::entries)
            .filter_map(|entry| Some((entry.decision, entry.rule().ok()?)))
    };
    let guards = |tool| {
        cx.hooks().filter(move |(hook, on)| {
            on.name == "PreToolUse" && hook.group.matcher().matches_tool(tool)
        })
    };
    let is_shell_covered = LazyCell::new(|| {
        rules().any(|(decision, rule)| decision == Decision::Deny && rule.tool == "Edit")
            || guards("Bash").any(|(hook, _)| hook.can_block())
    });
    for (hook, event, _, code) in dedicated_code(cx) {
        // A guard on what is written, or on creating a file, is rightly about one tool.
        let judges_content = [
            "content", "creat", "Creat", "_string", "exists", "-e ", "-f ",
        ]
        .iter()
        .any(|mark| code.mentions(mark));
        if event.name != "PreToolUse"
            || code.block().is_none()
            || !code.mentions("file_path")
            || judges_content
            || hook.condition().is_some()
        {
            continue;
        }
        let (matcher, Some(node)) = (hook.group.matcher(), hook.group.node.get("matcher")) else {
            continue;
        };
        let missed = match ["Edit", "Write"].map(|tool| {
            matcher.matches(tool) || guards(tool).any(|(other, _)| other.launch() == hook.launch())
        }) {
            _ if !matcher.matches("Edit") && !matcher.matches("Write") => continue,
            [true, false] => Some("Write"),
            [false, true] => Some("Edit"),
            _ => None,
        };
        if let Some(missed) = missed {
            at(
                report,
                hook.group.source,
                node,
                format!(
                    "this guard doesn't watch {missed}, which can change the same files unchecked"
                ),
            )
            .help("write the matcher `Edit|Write`");
        } else if hook.group.matcher_text().contains("NotebookEdit")
            && !code.mentions("notebook_path")
        {
            let message = "this guard never reads `notebook_path`, so NotebookEdit gets past it";
            at(report, hook.group.source, node, message)
                .help("read `notebook_path` where `file_path` is missing");
        } else if !*is_shell_covered {
            let opens = |rule: permissions::Rule| {
                rule.tool == "Bash" && WRITERS.iter().any(|command| rule.covers_command(command))
            };
            let is_open =
                rules().any(|(decision, rule)| decision == Decision::Allow && opens(rule));
            at(
                report,
                hook.group.source,
                node,
                "this guard doesn't watch the shell, so `sed -i` or `>` can change the same files unchecked",
            )
            .severity(if is_open { Severity::Warning } else { Severity::Hint })
            .help("add an `Edit(path)` deny rule, or replace the hook with one from `claudegen new hook`");
        }
    }
}
