//! A hook that prints more, or takes longer, than the client lets it.

use std::path::PathBuf;

use super::{at_field, hook, in_code};
use crate::check::programs::{Code, Language, Program, Stream};
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::Hook;
use crate::claude::client::settings;
use crate::claude::facts::{Event, limits};
use crate::claude::project::Layout;
use crate::format::Span;
use crate::program::shell::{Command, Simple};
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "hook-cut-off",
    severity: Severity::Warning,
    summary: "A hook prints more than reaches Claude, or runs longer than it may.",
    explanation: "\
Output over 10,000 characters is replaced by a short preview and a file's path.
A hook that reaches its `timeout` is ended, and decides nothing. `SessionEnd`
hooks get 1.5 seconds, which only a `timeout` in a settings file raises.",
    bad: &[
        hook!(
            "SessionStart",
            "",
            r#""type": "command", "command": "cat \"$CLAUDE_PROJECT_DIR\"/notes.md""#
        ),
        file("notes.md", "Each service logs as JSON.\n").repeated(400),
    ],
    good: &[
        file("CLAUDE.md", "@notes.md\n"),
        file("notes.md", "Each service logs as JSON.\n"),
    ],
    check,
};

/// Signs that code passes on only a part of what it reads.
#[rustfmt::skip]
const SHORTENING: &[&str] = &[
    "head ", "tail ", "sed ", "awk ", "grep ", "cut ", "wc ", ":0:", "[:", "slice(", "substring(",
    "split", "match(", "search(", "findall(", "readlines",
];

/// Commands that take longer than a SessionEnd hook gets.
#[rustfmt::skip]
const SLOW: &[&[&str]] = &[
    &["claude", "-p"], &["claude", "--print"], &["npm", "test"], &["npm", "run"], &["pytest"],
    &["git", "push"], &["docker", "compose"], &["cargo", "test"],
];

/// A longer `timeout` shows that the work is expected to be slow, and is no mere precaution.
const PLUGIN_WISH_SECONDS: f64 = 15.0;

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, program) in cx.programs() {
        for code in program.codes() {
            if let Some((span, what, length)) = long_output(cx, hook, event, code) {
                let message = format!(
                    "{what} has {length} characters, and past {} Claude gets only a preview",
                    limits::HOOK_OUTPUT_CHARS
                );
                in_code(cx, report, hook, code, &span, message)
                    .help("shorten it, or import it from CLAUDE.md");
            }
        }
        let limit = time_limit(cx, hook, event);
        let asked = hook.node.get("timeout").and_then(|it| it.as_f64());
        if let Some((limit, asked)) = limit.zip(asked)
            && asked > limit.max(PLUGIN_WISH_SECONDS)
        {
            let message =
                format!("a plugin's `timeout` doesn't raise the {limit} seconds of {event}");
            at_field(report, hook, "timeout", message).help("start long work in the background");
        } else if let Some(seconds) = limit
            && let Some(command) = slow_command(program, event, seconds)
        {
            let message =
                format!("this hook is ended after {seconds} seconds, before `{command}` is done");
            at_field(report, hook, "command", message)
                .help("raise `timeout` in a settings file, or start the work in the background");
        }
    }
}

/// Text for Claude that is over the cap: where it is named, what it is, and its length.
fn long_output(
    cx: &Context,
    hook: Hook,
    event: Event,
    code: &Code,
) -> Option<(Span, String, usize)> {
    if !event.takes_plain_context() && !code.mentions("additionalContext") {
        return None;
    }
    for print in code
        .prints
        .iter()
        .filter(|print| print.stream == Stream::Out)
    {
        let length = print.text.chars().count();
        if length > limits::HOOK_OUTPUT_CHARS {
            return Some((print.span.clone(), "this text".to_owned(), length));
        }
    }
    let reads = [
        "cat ",
        "--rawfile",
        "jq -Rs",
        "$(<",
        "read_text(",
        ".read()",
        "readFile",
    ];
    if SHORTENING.iter().any(|it| code.mentions(it)) || !reads.iter().any(|it| code.mentions(it)) {
        return None;
    }
    let mut total = 0;
    let mut seen = Vec::new();
    for (span, path) in documents(cx, hook, code) {
        if seen.contains(&path) {
            continue;
        }
        let length = cx.text(&path).chars().count();
        total += length;
        if length > limits::HOOK_OUTPUT_CHARS {
            return Some((span, cx.show(&path), length));
        }
        if total > limits::HOOK_OUTPUT_CHARS && code.file.is_none() {
            return Some((span, "what this prints".to_owned(), total));
        }
        seen.push(path);
    }
    None
}

/// The text files of the project or plugin that the code names, other than in a message or a test.
fn documents(cx: &Context, hook: Hook, code: &Code) -> Vec<(Span, PathBuf)> {
    let root = &hook.group.source.site().root;
    let own_folder = code.file.as_deref().and_then(|file| file.parent());
    let mut found = Vec::new();
    let endings = code
        .bare
        .match_indices(".md")
        .chain(code.bare.match_indices(".txt"));
    for (dot, ending) in endings.take(MOST_PLACES) {
        let is_path = |c: char| c.is_alphanumeric() || "._-/".contains(c);
        let start = code.bare[..dot].trim_end_matches(is_path).len();
        let span = start..dot + ending.len();
        let mut written = &code.bare[span.clone()];
        if code.bare[..start].ends_with('$') {
            written = written.split_once('/').map_or(written, |(_, rest)| rest);
        }
        let line = code.line_at(start);
        let is_read = ["cat ", "--rawfile", "<", "open(", "read"]
            .iter()
            .any(|it| line.contains(it));
        let is_path_alone =
            line.contains('=') && (code.language != Language::Shell || !line.trim().contains(' '));
        let is_sent_away = code.language == Language::Shell && line.replace("2>", "").contains('>');
        if is_sent_away || !(is_read || is_path_alone) {
            continue;
        }
        let written = &joined(code, line, written);
        let folders = own_folder.into_iter().chain([&**root]);
        let mut paths =
            folders.map(|it| disk::normalise(&it.join(written.trim_start_matches('/'))));
        // A plugin's hook may mean a file of the same name in the user's project.
        let is_own = hook.group.source.site().layout == Layout::Project
            || written.contains('/') && !line.contains("PROJECT");
        if is_own && let Some(path) = paths.find(|path| path.starts_with(root) && cx.exists(path)) {
            found.push((span, path));
        }
    }
    found
}

/// The path with the strings before it on its line, from which Python and Node often join one.
fn joined(code: &Code, line: &str, last: &str) -> String {
    if code.language == Language::Shell {
        return last.to_owned();
    }
    let strings = line.split(['"', '\'']).skip(1).step_by(2);
    let folders = strings.take_while(|it| !it.contains(last));
    let mut parts: Vec<_> = folders.filter(|it| !it.starts_with("CLAUDE_")).collect();
    parts.push(last);
    parts.join("/")
}

fn time_limit(cx: &Context, hook: Hook, event: Event) -> Option<f64> {
    let own = hook.node.get("timeout").and_then(|it| it.as_f64());
    if event != Event::SessionEnd {
        return own.or((event == Event::UserPromptSubmit).then_some(limits::PROMPT_HOOK_SECONDS));
    }
    let raises = |(other, on): (Hook, Event)| {
        on == event
            && other.node.get("timeout").is_some()
            && other.group.source.site().layout != Layout::Plugin
    };
    let is_set = settings::effective(
        cx.setup,
        &["env", "CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS"],
    )
    .is_some();
    if is_set || hook.is_async() {
        None
    } else if cx.hooks().any(raises) {
        own
    } else {
        Some(limits::SESSION_END_DEFAULT_SECONDS)
    }
}

/// A command that the hook always waits for, and that outlasts the limit.
fn slow_command(program: &Program, event: Event, seconds: f64) -> Option<String> {
    let is_short = event == Event::SessionEnd && seconds <= limits::SESSION_END_DEFAULT_SECONDS;
    let outlasts = |simple: &Simple| {
        let words = simple.arguments();
        if let [program, duration] = &words[..]
            && program == "sleep"
        {
            return (duration.parse::<f64>().ok()? >= seconds).then(|| words.join(" "));
        }
        let is_start = |slow: &&&[&str]| {
            slow.len() <= words.len() && slow.iter().zip(&words).all(|(a, b)| a == b)
        };
        let slow = SLOW.iter().find(is_start)?;
        is_short.then(|| slow.join(" "))
    };
    let steps = || program.codes().flat_map(|code| &code.script.steps);
    if steps().any(|step| step.background) {
        return None;
    }
    steps()
        .flat_map(|step| &step.pipeline)
        .find_map(|command| match command {
            Command::Simple(simple) => outlasts(simple),
            _ => None,
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn a_hook_has_only_so_long() {
        assert_findings(
            &RULE,
            &[
                ("SessionEnd", "claude -p Summarise", "1.5 seconds"),
                ("SessionEnd", "claude -p Summarise &", ""),
                ("SessionEnd", r#""command": "git push", "timeout": 30"#, ""),
                (
                    "Stop",
                    r#""command": "sleep 9; a", "timeout": 5"#,
                    "`sleep 9`",
                ),
                ("Stop", "sleep 9; a", ""),
            ],
        );
    }
}
