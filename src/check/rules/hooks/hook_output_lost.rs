//! Output that goes where nobody reads it.

use super::{dedicated_code, hook, in_code, script};
use crate::check::programs::{Code, Language, Print, Stream, Tone};
use crate::check::rules::prelude::*;
use crate::claude::facts::events::{Event, Power};
use crate::language::words;

pub const RULE: Rule = Rule {
    name: "hook-output-lost",
    severity: Severity::Warning,
    summary: "A hook prints to the wrong stream, or mixes text into its JSON, so the output is lost.",
    explanation: "\
A JSON reply must be alone on stdout. The reason for an exit 2 is read from
stderr. Plain stdout reaches Claude only on `SessionStart`, `UserPromptSubmit`
and `UserPromptExpansion`; elsewhere it goes to the debug log, and
`additionalContext` is the way.",
    bad: &[
        hook!("PreToolUse", "Bash"),
        script!(
            r#"if jq -r .tool_input.command | grep -q 'rm -rf'; then
  echo "Blocked: no recursive deletes"
  exit 2
fi"#
        ),
    ],
    good: &[
        hook!("PreToolUse", "Bash"),
        script!(
            r#"if jq -r .tool_input.command | grep -q 'rm -rf'; then
  echo "Blocked: no recursive deletes" >&2
  exit 2
fi"#
        ),
    ],
    check,
};

const CONTEXT_EVENTS: &[&str] = &["SessionStart", "UserPromptSubmit", "UserPromptExpansion"];

/// The events on which people most often expect Claude to read stdout.
const UNHEARD_EVENTS: &[&str] = &[
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
    "SubagentStop",
    "SubagentStart",
];

type Lost<'a> = (&'a Print, String, &'static str);

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, _, code) in dedicated_code(cx) {
        if let Some((print, message, mend)) = reply(code)
            .or_else(|| reason(code, event))
            .or_else(|| feedback(code, event))
            .or_else(|| advice(code, event))
        {
            in_code(cx, report, hook, code, &print.span, message).help(mend);
        }
        let lines = || {
            code.bare
                .lines()
                .map(str::trim)
                .filter(|line| !line.is_empty() && !line.starts_with("set ") && *line != "exit 0")
        };
        let only_exports = lines().all(|line| {
            (line.starts_with("export ") || line.starts_with("source "))
                && !line.contains([';', '&'])
        });
        if let Some(start) = code
            .bare
            .find("export ")
            .or(code.bare.find("/activate"))
            .filter(|_| only_exports)
        {
            in_code(
                cx,
                report,
                hook,
                code,
                &(start..start + 1),
                "a hook's variables end with it, so Claude's commands never get these",
            )
            .help("append the `export` lines to `$CLAUDE_ENV_FILE` in a SessionStart hook");
        }
    }
}

fn is_prose(print: &Print) -> bool {
    let is_template = print.text.starts_with(['$', '{', '"', '}']) || print.text.contains("\":");
    !print.is_json && !is_template && words::words(&print.text).nth(1).is_some()
}

/// A reply on stderr, or with prose beside it.
fn reply(code: &Code) -> Option<Lost<'_>> {
    let is_reply = |print: &&Print| {
        print.is_json && (code.block().is_some() || code.mentions("hookSpecificOutput"))
    };
    let mut replies = code.prints.iter().filter(is_reply).filter(|print| {
        code.exit_after(print)
            .is_none_or(|exit| exit.status != Some(2))
    });
    replies.find_map(|reply| {
        if reply.stream == Stream::Err
            && !code.may_exit_2()
            && code.prints.iter().all(|it| !it.is_json || it.stream != Stream::Out)
        {
            return Some((
                reply,
                "a JSON reply is read from stdout only, so this one is ignored".into(),
                "print it to stdout",
            ));
        }
        let runs_with =
            |it: &&Print| it.block == reply.block || (!it.is_conditional && it.span.start < reply.span.start);
        let mut beside =
            code.prints.iter().filter(|it| it.stream == Stream::Out && reply.stream == Stream::Out).filter(runs_with);
        let message = "this text shares stdout with the JSON reply, so Claude Code reads all of it as plain text";
        Some((beside.find(|it| is_prose(it))?, message.into(), "print it to stderr"))
    })
}

/// The reason for a block, on stdout.
fn reason<'a>(code: &'a Code, event: &Event) -> Option<Lost<'a>> {
    let is_silent = !code.mentions("stderr")
        && code.prints.iter().all(|print| print.stream != Stream::Err)
        && !code.mentions(">&2");
    let mut before = code
        .exits
        .iter()
        .filter(|exit| exit.status == Some(2))
        .flat_map(|exit| code.prints_before(exit));
    let print = before.find(|print| print.stream == Stream::Out && is_prose(print))?;
    let message = "on exit 2 Claude is shown stderr only, so it never sees this reason";
    (is_silent && matches!(event.power, Power::Blocks | Power::Comments))
        .then(|| (print, message.into(), "print it to stderr"))
}

/// A complaint about what a tool did, followed by the status that shows it to the user alone.
fn feedback<'a>(code: &'a Code, event: &Event) -> Option<Lost<'a>> {
    let failures = code
        .exits
        .iter()
        .filter(|exit| exit.status == Some(1) && !exit.is_on_error);
    let print = failures
        .flat_map(|exit| code.prints_before(exit))
        .find(|print| is_prose(print) && print.tone() != Tone::Lenient)?;
    let message = format!(
        "after exit 1 on {} only the user is told, so Claude never sees this",
        event.name
    );
    (event.power == Power::Comments && !code.may_block()).then_some((
        print,
        message,
        "print it to stderr and exit 2",
    ))
}

/// Code that does nothing but print a sentence that nobody is shown.
fn advice<'a>(code: &'a Code, event: &Event) -> Option<Lost<'a>> {
    let [print] = &code.prints[..] else {
        return None;
    };
    let is_heard = print.stream == Stream::Out && CONTEXT_EVENTS.contains(&event.name);
    let is_expected = UNHEARD_EVENTS.contains(&event.name) || CONTEXT_EVENTS.contains(&event.name);
    let is_whole_job = code.language == Language::Shell
        && code.bare.trim().lines().count() == 1
        && !code.bare.contains(['|', ';'])
        && !code.mentions("&&");
    // On stderr it is most likely meant for the debug log, unless stdout would have been heard.
    let is_whole_job =
        is_whole_job && (print.stream == Stream::Out || CONTEXT_EVENTS.contains(&event.name));
    let is_reminder = ["remember", "reminder", "don't forget", "make sure"]
        .iter()
        .any(|word| print.text.to_lowercase().contains(word));
    let is_lost = is_expected
        && !is_heard
        && print.stream != Stream::Elsewhere
        && !code.may_block()
        && code.exits.iter().all(|exit| exit.status == Some(0));
    let stream = if print.stream == Stream::Out {
        "stdout"
    } else {
        "stderr"
    };
    let message = format!(
        "on {}, the {stream} of a hook that exits 0 goes to the debug log, so nobody sees this",
        event.name
    );
    let mend = "reply with `hookSpecificOutput.additionalContext` for Claude, or `systemMessage` for the user";
    (is_lost
        && is_prose(print)
        && words::words(&print.text).nth(3).is_some()
        && (is_whole_job || is_reminder))
        .then_some((print, message, mend))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn each_stream_has_its_reader() {
        assert_findings(
            &RULE,
            &[
                (
                    "PreToolUse",
                    r#"echo '{"decision": "block"}' >&2"#,
                    "stdout only",
                ),
                (
                    "PreToolUse",
                    r#"echo Checking it; if grep -q rm; then echo '{"decision": "block"}'; fi"#,
                    "shares stdout",
                ),
                (
                    "PreToolUse",
                    r#"if grep -q rm; then echo '{"decision": "block"}'; else echo All clear; fi"#,
                    "",
                ),
                (
                    "PostToolUse",
                    r#"echo "Run the tests after each edit""#,
                    "debug log",
                ),
                (
                    "SessionStart",
                    r#"echo "Run the tests after each edit""#,
                    "",
                ),
                ("PostToolUse", r#"echo "Edited a file just now" >> log"#, ""),
            ],
        );
    }
}
