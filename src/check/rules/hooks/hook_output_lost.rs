//! Output that goes where nobody reads it.

use super::{dedicated_code, hook, in_code, script};
use crate::check::programs::{Code, Language, Print, Stream, Tone};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::Hook;
use crate::claude::facts::{Event, Power};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Call;
use crate::language::words;

pub const RULE: Rule = Rule {
    name: "hook-output-lost",
    severity: Severity::Warning,
    summary: "A hook prints to the wrong stream, or mixes text into its JSON, \
              so the output is lost.",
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

/// The events on which people most often expect, wrongly, that Claude reads stdout.
const UNHEARD_EVENTS: &[Event] = &[
    Event::PreToolUse,
    Event::PostToolUse,
    Event::PostToolUseFailure,
    Event::Stop,
    Event::SubagentStop,
    Event::SubagentStart,
    Event::PostCompact,
    Event::Setup,
    Event::SessionEnd,
];

/// What is printed, why it is lost, and the mend.
type Lost<'a> = (&'a Print, String, &'static str);

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, _, code) in dedicated_code(cx) {
        let lost = reply(code)
            .or_else(|| reason(code, event))
            .or_else(|| feedback(code, event))
            .or_else(|| advice(code, event))
            .or_else(|| finding(code, event))
            .or_else(|| context(hook, code, event));
        if let Some((print, message, mend)) = lost {
            in_code(cx, report, hook, code, &print.span, message).help(mend);
        }
        if let Some(span) = &code.report
            && let Some(message) = lost_report(code, event)
        {
            in_code(cx, report, hook, code, span, message).help("add `>&2` after the command");
        }
        if let Some(exit) = code.exit_2()
            && event.power() == Power::Comments
            && hook.is_async()
            && !hook.wakes_claude()
        {
            let message = "the exit status of an async hook is dropped, so Claude isn't told";
            in_code(cx, report, hook, code, &exit.span, message)
                .help("write `asyncRewake`, or remove `async`");
        }
        if let Some((message, mend)) = whole_output(code, event) {
            in_code(cx, report, hook, code, &(0..0), message).help(mend);
        }
        if let Some(start) = first_export(code) {
            let message = "a hook's variables end with it, so Claude's commands never get these";
            in_code(cx, report, hook, code, &(start..start + 1), message)
                .help("append the `export` lines to `$CLAUDE_ENV_FILE` in a SessionStart hook");
        }
    }
}

/// What becomes of the report that a command writes to stdout.
fn lost_report(code: &Code, event: Event) -> Option<&'static str> {
    if code.exit_2().is_none() {
        let has_reply = code.block().is_some() || code.mentions("hookSpecificOutput");
        return has_reply
            .then_some("this command's output shares stdout with the JSON reply, which voids it");
    }
    let is_heard = matches!(event.power(), Power::Blocks | Power::Comments);
    (is_heard && !code.mentions(">&2") && !code.mentions("stderr"))
        .then_some("on exit 2 Claude is shown stderr only, so it never sees this command's report")
}

/// Code whose whole output is at odds with what its event does with stdout.
fn whole_output(code: &Code, event: Event) -> Option<(String, &'static str)> {
    let commands = code.script.simple_commands();
    if let [only] = commands[..]
        && let [program, _, ..] = &only.words[..]
        && program.source == "cat"
        && only.redirects.iter().all(|it| it.descriptor == Some(2))
        && !code.mentions(".json")
        && UNHEARD_EVENTS.contains(&event)
    {
        let message = format!("on {event}, stdout goes to the debug log, so nobody sees this file");
        return Some((message, "reply with `hookSpecificOutput.additionalContext`"));
    }
    if let [only] = commands[..]
        && only.words.first().is_some_and(|it| it.source == "cd")
    {
        let message = "a hook's `cd` ends with it, so Claude stays where it was";
        return Some((message.into(), "start Claude Code in that folder"));
    }
    let makes_folder = [
        "worktree add",
        "clone",
        "checkout",
        "mkdir",
        "workspace add",
        "pwd",
    ];
    let is_mute = code.prints.iter().all(|it| it.stream != Stream::Out) && !code.delegates;
    let names_path = makes_folder.iter().any(|it| code.mentions(it)) || code.mentions("jq ");
    let is_script = code.file.is_some() || code.mentions("cp ") || code.mentions(" install");
    if event == Event::WorktreeCreate && is_mute && is_script && !names_path {
        let message = "a WorktreeCreate hook replaces git's own work, and this one prints no path, \
                       so no worktree can be made";
        return Some((message.into(), "make the worktree, and print its path last"));
    }
    None
}

/// Plain text for Claude, from a hook that is async or that fails after it.
fn context<'a>(hook: Hook, code: &'a Code, event: Event) -> Option<Lost<'a>> {
    if !event.takes_plain_context() || code.prints.iter().any(|print| print.is_json) {
        return None;
    }
    let mut prose = code
        .prints
        .iter()
        .filter(|print| print.stream == Stream::Out && is_prose(print));
    if hook.is_async() && !hook.wakes_claude() {
        let print = prose.find(|print| !print.is_conditional && print.tone() != Tone::Lenient)?;
        let is_whole_job = code.script.simple_commands().len() == code.prints.len();
        let message = "the plain stdout of an async hook is dropped, so Claude never sees this";
        return is_whole_job.then(|| (print, message.into(), "remove `async`"));
    }
    let fails = |print: &&Print| {
        code.exit_after(print)
            .is_some_and(|it| it.status == Some(1))
    };
    let print = prose.find(fails)?;
    let message = "stdout counts only after exit 0, so Claude never sees this";
    event
        .is_at_start()
        .then(|| (print, message.into(), "exit 0"))
}

/// Where code that does nothing but set variables sets the first.
fn first_export(code: &Code) -> Option<usize> {
    for line in code.bare.lines().map(str::trim) {
        let is_filler = line.is_empty()
            || line == "exit 0"
            || ["set ", "cd "].iter().any(|it| line.starts_with(it));
        let is_notice = line.starts_with("echo ") && !line.contains('$');
        let is_export = line.starts_with("export ") || line.starts_with("source ");
        if !(is_filler || is_notice || is_export) || line.contains([';', '&', '|', '>']) {
            return None;
        }
    }
    code.bare.find("export ").or(code.bare.find("/activate"))
}

fn is_prose(print: &Print) -> bool {
    let is_template = print.text.starts_with(['$', '{', '"', '}']) || print.text.contains("\":");
    !print.is_json && !is_template && words::words(&print.text).nth(1).is_some()
}

/// A reply on stderr, or with prose beside it.
fn reply(code: &Code) -> Option<Lost<'_>> {
    if code.block().is_none() && !code.mentions("hookSpecificOutput") {
        return None;
    }
    let on_stdout = || code.prints.iter().filter(|it| it.stream == Stream::Out);
    for reply in code.prints.iter().filter(|print| print.is_json) {
        if code
            .exit_after(reply)
            .is_some_and(|it| it.status == Some(2))
        {
            continue;
        }
        if reply.stream == Stream::Err && !code.may_exit_2() && !on_stdout().any(|it| it.is_json) {
            let message = "a JSON reply is read from stdout only, so this one is ignored";
            return Some((reply, message.into(), "print it to stdout"));
        }
        let runs_with_it = |it: &Print| {
            it.block == reply.block || (!it.is_conditional && it.span.start < reply.span.start)
        };
        let is_second = |it: &&Print| {
            it.is_json
                && it.block == reply.block
                && it.span.start > reply.span.start
                && it.text.contains("\":")
                && code
                    .exit_after(reply)
                    .is_none_or(|exit| exit.span.start > it.span.start)
        };
        if code.language == Language::Shell
            && reply.stream == Stream::Out
            && reply.text.trim_end().ends_with('}')
            && let Some(second) = on_stdout().find(is_second)
        {
            let message = "this is a second JSON object on stdout, so neither counts as a reply";
            return Some((second, message.into(), "print one object with all the keys"));
        }
        if reply.stream == Stream::Out
            && let Some(prose) = on_stdout().find(|it| runs_with_it(it) && is_prose(it))
        {
            let message = "this text shares stdout with the JSON reply, \
                           so Claude Code reads all of it as plain text";
            return Some((prose, message.into(), "print it to stderr"));
        }
    }
    None
}

/// The reason for a block, on stdout.
fn reason(code: &Code, event: Event) -> Option<Lost<'_>> {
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
    (is_silent && matches!(event.power(), Power::Blocks | Power::Comments))
        .then(|| (print, message.into(), "print it to stderr"))
}

/// A complaint about what a tool did, followed by the status that shows it to the user alone.
fn feedback(code: &Code, event: Event) -> Option<Lost<'_>> {
    let failures = code
        .exits
        .iter()
        .filter(|exit| exit.status == Some(1) && !exit.is_on_error);
    let print = failures
        .flat_map(|exit| code.prints_before(exit))
        .find(|print| is_prose(print) && print.tone() != Tone::Lenient)?;
    if event.power() != Power::Comments || code.may_block() {
        return None;
    }
    let message =
        format!("after exit 1 on {event} only the user is told, so Claude never sees this");
    Some((print, message, "print it to stderr and exit 2"))
}

/// Advice on a tool call, from code that has no way to be heard.
fn finding(code: &Code, event: Event) -> Option<Lost<'_>> {
    let is_heard = code.may_block()
        || code.prints.iter().any(|it| it.is_json)
        || code.exits.iter().any(|it| it.status != Some(0));
    if is_heard || !event.has_tool_call() || code.fields.is_empty() {
        return None;
    }
    let print = code.prints.iter().find(|it| {
        it.is_conditional
            && it.stream != Stream::Elsewhere
            && is_prose(it)
            && (Call::Advice.is_in(&it.text) || Call::Reminder.is_in(&it.text))
            && !Call::Trouble.is_in(&it.text)
// A function may print a command line for its caller.
&& !it.text.starts_with(char::is_lowercase)
    })?;
    let message = format!(
        "on {event}, what a hook that exits 0 prints goes to the debug log, \
                           so nobody sees this"
    );
    Some((
        print,
        message,
        "reply with `hookSpecificOutput.additionalContext`",
    ))
}

/// Code that does nothing but print a sentence that nobody is shown.
fn advice(code: &Code, event: Event) -> Option<Lost<'_>> {
    let [print] = &code.prints[..] else {
        return None;
    };
    let stream = match print.stream {
        Stream::Out if UNHEARD_EVENTS.contains(&event) => "stdout",
        Stream::Err if UNHEARD_EVENTS.contains(&event) || event.takes_plain_context() => "stderr",
        _ => return None,
    };
    if code.may_block() || code.exits.iter().any(|exit| exit.status != Some(0)) {
        return None;
    }
    if !is_prose(print) || words::words(&print.text).nth(3).is_none() {
        return None;
    }
    let is_one_command = code.language == Language::Shell
        && code.bare.trim().lines().count() == 1
        && !code.bare.contains(['|', ';'])
        && !code.mentions("&&");
    // On stderr it is most likely meant for the debug log, unless stdout would have been heard.
    let is_whole_job =
        is_one_command && (print.stream == Stream::Out || event.takes_plain_context());
    if !is_whole_job && !Call::Reminder.is_in(&print.text) {
        return None;
    }
    let message = format!(
        "on {event}, the {stream} of a hook that exits 0 goes to the debug log, so nobody sees this"
    );
    let mend = "reply with `hookSpecificOutput.additionalContext` for Claude, \
                or `systemMessage` for the user";
    Some((print, message, mend))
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
                ("SubagentStart", "cat rules.md", "sees this file"),
                (
                    "PostToolUse",
                    "jq .tool_input | grep -q a && echo Please fix it",
                    "debug log",
                ),
                ("Stop", "npm test || exit 2", "report"),
                ("Stop", "npm test >&2 || exit 2", ""),
                ("SessionStart", "cat rules.md", ""),
                (
                    "SessionStart",
                    "echo Docker is down; exit 1",
                    "after exit 0",
                ),
                (
                    "SessionStart",
                    r#""command": "echo Use pnpm", "async": true"#,
                    "async",
                ),
                (
                    "SessionStart",
                    "#!/bin/sh\nexport A=1\nexport -p >> $CLAUDE_ENV_FILE",
                    "",
                ),
                ("WorktreeCreate", "cp .env ..", "no path"),
                ("PostToolUse", r#"echo "Edited a file just now" >> log"#, ""),
            ],
        );
    }
}
