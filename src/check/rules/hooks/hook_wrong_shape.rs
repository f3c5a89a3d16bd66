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

const SHAPE: &str = r#"write "hooks": {"EVENT": [{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]}"#;

fn check(cx: &Context, report: &mut Report) {
    for source in cx.hook_sources() {
        let faults = match source {
            hooks::Source::Settings(file) if !declared::is_manifest(file) => {
                file.root.iter().flat_map(hook_shape::of_file).collect()
            }
            _ => source.node().map(hook_shape::of_events).unwrap_or_default(),
        };
        let is_no_object = source.node().is_some_and(|hooks| !hooks.is_map());
        if let Some(list) = source
            .node()
            .filter(|hooks| hooks.is_list() && hooks.items().is_empty())
            && matches!(source, hooks::Source::Agent(_))
        {
            at_span(
                report,
                source,
                &list.span,
                "`hooks` is a list, not an object, so Claude Code skips this subagent",
            )
            .help("remove the field");
        }
        for fault in faults {
            let effect = match source {
                hooks::Source::Agent(_) if fault.is_fatal || is_no_object => {
                    "so Claude Code skips this subagent"
                }
                _ if !fault.is_fatal => "so it never runs",
                hooks::Source::Settings(file) if file.site.layout != Layout::Plugin => WHOLE_FILE,
                _ => "which switches off every hook in this file",
            };
            let is_json = matches!(source, hooks::Source::Settings(_));
            at_span(
                report,
                source,
                &fault.span,
                format!("{}, {effect}", fault.problem),
            )
            .help(
                fault
                    .meant
                    .as_ref()
                    .map_or(SHAPE.into(), |meant| format!("write {meant}")),
            )
            .fix(
                fault
                    .meant
                    .filter(|_| is_json)
                    .map(|meant| Fix::replace(&fault.span, meant).waking()),
            );
        }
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
