//! A Stop hook that blocks without asking whether it has already.

use super::{dedicated_code, hook, in_code, script};
use crate::check::programs::Code;
use crate::check::rules::prelude::*;
use crate::claude::facts::Event;
use crate::format::Span;
use crate::program::shell::Simple;

pub const RULE: Rule = Rule {
    name: "hook-stop-loops",
    severity: Severity::Warning,
    summary: "A Stop hook blocks without checking `stop_hook_active`.",
    explanation: "\
A blocked stop makes Claude go on, and then the hook runs again. Unless it lets
go when `stop_hook_active` is true, it loops until the client overrides it,
after eight rounds. That is a warning if it blocks every time, and otherwise a
hint. A hook that starts `claude -p` is run by that session too.",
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
    for (hook, event, _, code) in dedicated_code(cx) {
        if let Some(span) = starts_itself(code, event) {
            let message =
                format!("the session that this starts runs the same {event} hook, without end");
            in_code(cx, report, hook, code, &span, message).help(
                "pass `--settings '{\"disableAllHooks\": true}'`, \
                 or leave when a variable of yours is set",
            );
        }
        if !event.is_stop() || hook.is_async() || hook.node.get("once").is_some() {
            continue;
        }
        if code.mentions("stop_hook_active") || code.delegates {
            continue;
        }
        let Some(span) = code.block() else {
            continue;
        };
        let finding = if has_condition(code) {
            let message = "this blocks a stop without checking `stop_hook_active`, \
                           so Claude may loop up to eight times";
            in_code(cx, report, hook, code, span, message).severity(Severity::Hint)
        } else {
            let message =
                "this blocks every stop, so Claude loops until it is overridden after eight rounds";
            in_code(cx, report, hook, code, span, message)
        };
        finding.help("exit 0 when the input's `stop_hook_active` is true");
    }
}

/// A `claude -p` that runs every time, on an event that its own session has too.
fn starts_itself(code: &Code, event: Event) -> Option<Span> {
    let always = [
        Event::Stop,
        Event::SessionStart,
        Event::SessionEnd,
        Event::UserPromptSubmit,
    ];
    let ways_out = [
        "--bare",
        "--settings",
        "--setting-sources",
        "--safe-mode",
        "cd ",
        "export ",
        "env ",
    ];
    let is_start = |it: &&Simple| {
        let words = it.arguments();
        it.assignments.is_empty()
            && words.first().is_some_and(|it| it == "claude")
            && words.iter().any(|it| it == "-p" || it == "--print")
    };
    if !always.contains(&event)
        || !code.mentions("claude ")
        || ways_out.iter().any(|it| code.mentions(it))
    {
        return None;
    }
    code.script.simple_commands().into_iter().find(is_start)?;
    let may_leave = code.exits.iter().any(|exit| exit.is_conditional)
        && (code.mentions("-f ") || code.mentions("lock"));
    (!may_leave).then(|| code.span_of("claude "))
}

fn has_condition(code: &Code) -> bool {
    let marks = ["return", "select(", "set -e", "if ", "unless "];
    code.exits.iter().any(|exit| exit.is_conditional)
        || code.prints.iter().any(|print| print.is_conditional)
        || marks.iter().any(|mark| code.mentions(mark))
}
