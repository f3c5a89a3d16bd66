//! Hooks that are not in the shape that the client demands.

use super::{at_span, hook};
use crate::check::declared;
use crate::check::rules::prelude::*;
use crate::check::rules::settings::WHOLE_FILE;
use crate::claude::client::hook_shape;
use crate::claude::client::hooks;
use crate::claude::project::Layout;

pub const RULE: Rule = Rule {
    name: "hook-wrong-shape",
    severity: Severity::Error,
    summary: "Hooks are in the wrong shape, which for a guard switches off the whole file.",
    explanation: "\
The shape is `hooks.EVENT[] = {\"matcher\": \"…\", \"hooks\": [handler]}`, and each
handler has a `type`. A fault under `PreToolUse` or `PermissionRequest` switches
off the whole settings file, and makes the client skip a subagent. Under another
event only that entry is dropped.",
    bad: &[file(
        ".claude/settings.json",
        r#"{"hooks": {"PreToolUse": [
  {"matcher": "Bash", "type": "command", "command": "audit-log"}
]}}"#,
    )],
    good: &[hook!(
        "PreToolUse",
        "Bash",
        r#""type": "command", "command": "audit-log""#
    )],
    check,
};

const SHAPE: &str = concat!(
    r#"write "hooks": {"EVENT": [{"matcher": "…", "#,
    r#""hooks": [{"type": "command", "command": "…"}]}]}"#
);

fn check(cx: &Context, report: &mut Report) {
    for source in cx.hook_sources() {
        // The client never looks at these, which `field-without-effect` says.
        if matches!(source, hooks::Source::Agent(_)) && source.site().layout == Layout::Plugin {
            continue;
        }
        if matches!(source, hooks::Source::Agent(_))
            && let Some(list) = source.node()
            && list.is_list()
            && list.items().is_empty()
        {
            let message = "`hooks` is a list, not an object, so Claude Code skips this subagent";
            at_span(report, source, &list.span, message).help("remove the field");
        }
        let faults = match source {
            hooks::Source::Settings(file) if !declared::is_manifest(file) => {
                file.root.iter().flat_map(hook_shape::of_file).collect()
            }
            _ => source.node().map(hook_shape::of_events).unwrap_or_default(),
        };
        for fault in faults {
            let message = format!("{}, {}", fault.problem, effect(source, fault.is_fatal));
            let finding = at_span(report, source, &fault.span, message);
            let Some(meant) = fault.meant else {
                finding.help(SHAPE);
                continue;
            };
            finding.help(format!("write {meant}"));
            if matches!(source, hooks::Source::Settings(_)) {
                finding.fix(Fix::replace(&fault.span, meant).waking());
            }
        }
    }
}

fn effect(source: hooks::Source, is_fatal: bool) -> &'static str {
    let is_no_object = source.node().is_some_and(|hooks| !hooks.is_map());
    match source {
        hooks::Source::Agent(_) if is_fatal || is_no_object => "so Claude Code skips this subagent",
        _ if !is_fatal => "so it never runs",
        hooks::Source::Settings(file) if file.site.layout != Layout::Plugin => WHOLE_FILE,
        _ => "which switches off every hook in this file",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn a_bad_guard_costs_the_file_and_another_hook_only_itself() {
        assert_findings(
            &RULE,
            &[
                (
                    "PreToolUse",
                    r#""command": "a", "timeout": "5""#,
                    "whole file",
                ),
                ("Stop", r#""command": "a", "timeout": "5""#, "never runs"),
                (
                    "PreToolUse",
                    r#""command": "a", "onFailure": "deny""#,
                    "whole file",
                ),
                ("PreToolUse", r#""script": "a""#, "needs `command`"),
                (
                    "PreToolUse",
                    r#""command": "a", "timeout": 0.5, "url": 3"#,
                    "",
                ),
            ],
        );
    }
}
