//! A guard on files that watches only some of the tools that change them.

use std::cell::LazyCell;

use super::{at, dedicated_code, hook, script};
use crate::check::rules::prelude::*;
use crate::claude::client::hook_io::Decision;
use crate::claude::client::hooks::Hook;
use crate::claude::client::permissions;
use crate::claude::facts::{Event, Tool};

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

/// Signs of a guard on what is written, or on creating a file, which is rightly about one tool.
const CONTENT_MARKS: &[&str] = &[
    "content", "creat", "Creat", "_string", "exists", "-e ", "-f ",
];

fn check(cx: &Context, report: &mut Report) {
    let is_shell_covered = LazyCell::new(|| {
        rules(cx, Decision::Deny, Tool::Edit).next().is_some()
            || guards(cx, Tool::Bash).any(Hook::can_block)
    });
    for (hook, event, _, code) in dedicated_code(cx) {
        let guards_paths = event == Event::PreToolUse
            && code.block().is_some()
            && code.mentions("file_path")
            && !CONTENT_MARKS.iter().any(|mark| code.mentions(mark));
        if !guards_paths || hook.condition().is_some() {
            continue;
        }
        let Some(node) = hook.group.node.get("matcher") else {
            continue;
        };
        let matcher = hook.group.matcher();
        let file_tools = [Tool::Edit, Tool::Write];
        if !file_tools.iter().any(|tool| matcher.matches(tool.name())) {
            continue;
        }
        let is_watched = |tool: Tool| {
            matcher.matches(tool.name())
                || guards(cx, tool).any(|other| other.launch() == hook.launch())
        };
        let source = hook.group.source;
        let names_notebooks = hook.group.matcher_text().contains("NotebookEdit");
        if let Some(missed) = file_tools.into_iter().find(|tool| !is_watched(*tool)) {
            let message = format!(
                "this guard doesn't watch {missed}, which can change the same files unchecked"
            );
            at(report, source, node, message).help("write the matcher `Edit|Write`");
        } else if names_notebooks && !code.mentions("notebook_path") {
            let message = "this guard never reads `notebook_path`, so NotebookEdit gets past it";
            at(report, source, node, message)
                .help("read `notebook_path` where `file_path` is missing");
        } else if !*is_shell_covered {
            let is_open = rules(cx, Decision::Allow, Tool::Bash)
                .any(|rule| WRITERS.iter().any(|command| rule.covers_command(command)));
            let severity = if is_open {
                Severity::Warning
            } else {
                Severity::Hint
            };
            let message = "this guard doesn't watch the shell, \
                           so `sed -i` or `>` can change the same files unchecked";
            let mend = "add an `Edit(path)` deny rule, \
                        or replace the hook with one from `claudegen new hook`";
            at(report, source, node, message)
                .severity(severity)
                .help(mend);
        }
    }
}

/// The permission rules on a tool in the list for `decision`.
fn rules<'a>(
    cx: &'a Context,
    decision: Decision,
    tool: Tool,
) -> impl Iterator<Item = permissions::Rule<'a>> {
    cx.settings_files()
        .flat_map(permissions::entries)
        .filter(move |entry| entry.decision == decision)
        .filter_map(|entry| entry.rule().ok())
        .filter(move |rule| rule.built_in() == Some(tool))
}

/// The hooks that run before a call of the tool.
fn guards<'a>(cx: &'a Context, tool: Tool) -> impl Iterator<Item = Hook<'a>> {
    cx.hooks()
        .filter(|(_, event)| *event == Event::PreToolUse)
        .map(|(hook, _)| hook)
        .filter(move |hook| hook.group.matcher().matches_tool(tool.name()))
}
