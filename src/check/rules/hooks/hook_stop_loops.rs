//! A Stop hook that blocks without asking whether it has already.

use super::{dedicated_code, hook, in_code, script};
use crate::check::rules::prelude::*;

pub const RULE: Rule = Rule {
    name: "hook-stop-loops",
    severity: Severity::Warning,
    summary: "A Stop hook blocks without checking `stop_hook_active`.",
    explanation: "\
A blocked stop makes Claude go on, and then the hook runs again. Unless it lets
go when `stop_hook_active` is true, it loops until the client overrides it,
after eight rounds. That is a warning if it blocks every time, and otherwise a
hint.",
    bad: &[
        hook!("Stop", ""),
        script!(
            r#"echo "Review your changes" >&2
exit 2"#
        ),
    ],
    good: &[
        hook!("Stop", ""),
        script!(
            r#"if jq -e .stop_hook_active > /dev/null; then exit 0; fi
echo "Review your changes" >&2
exit 2"#
        ),
    ],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for (hook, _, _, code) in dedicated_code(cx)
        .filter(|(hook, event, ..)| event.name.ends_with("Stop") && !hook.is_async())
    {
        let is_once = hook.node.get("once").is_some();
        let Some(span) = code
            .block()
            .filter(|_| !code.mentions("stop_hook_active") && !code.delegates && !is_once)
        else {
            continue;
        };
        let has_way_out = code.exits.iter().any(|exit| exit.is_conditional)
            || code.mentions("return")
            || code.mentions("select(");
        let is_certain = !has_way_out
            && code.prints.iter().all(|print| !print.is_conditional)
            && !code.mentions("set -e")
            && !code.mentions("if ");
        let (message, severity) = match is_certain {
            true => (
                "this blocks every stop, so Claude loops until it is overridden after eight rounds",
                Severity::Warning,
            ),
            false => (
                "this blocks a stop without checking `stop_hook_active`, so Claude may loop up to eight times",
                Severity::Hint,
            ),
        };
        in_code(cx, report, hook, code, span, message)
            .severity(severity)
            .help("exit 0 when the input's `stop_hook_active` is true");
    }
}
