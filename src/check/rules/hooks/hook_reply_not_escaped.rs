//! A JSON reply that is pasted together from text which can break it.

use super::{hook, in_code, script};
use crate::check::programs::{Code, Language, Print, Stream};
use crate::check::rules::prelude::*;
use crate::claude::facts::payload::FREE_TEXT;
use crate::program::shell::{Assignment, Part, Word};

pub const RULE: Rule = Rule {
    name: "hook-reply-not-escaped",
    severity: Severity::Warning,
    summary: "A hook pastes text into its JSON reply without escaping it.",
    explanation: "\
A command, a prompt, a file or a program's output can hold a quote or a line
break. Pasted into JSON, that makes the reply plain text, so a refusal lets the
call through. `printf`, `echo -e` and the `echo` of `/bin/sh` do the same to a
`\\n`. Have `jq -n --arg`, `json.dumps` or `JSON.stringify` write the reply.",
    bad: &[
        hook!("UserPromptSubmit", ""),
        script!(
            r#"text=$(jq -r .prompt)
echo "{\"decision\": \"block\", \"reason\": \"Not now: $text\"}""#
        ),
    ],
    good: &[
        hook!("UserPromptSubmit", ""),
        script!(r#"jq '{decision: "block", reason: ("Not now: " + .prompt)}'"#),
    ],
    check,
};

const MEND: &str = "have `jq -n --arg`, `json.dumps` or `JSON.stringify` write the reply";

/// Programs whose output has many lines.
const LISTINGS: &[&str] = &["git status", "git log", "git diff", "cat "];

fn check(cx: &Context, report: &mut Report) {
    for (hook, _, program) in cx.programs() {
        for code in program.codes() {
            let mut replies = code
                .prints
                .iter()
                .filter(|it| is_pasted_reply(code, it))
                .peekable();
            if replies.peek().is_none() {
                continue;
            }
            let raw = raw_variables(code);
            let found = replies.find_map(|print| Some((print, flaw(code, print, &raw)?)));
            if let Some((print, message)) = found {
                in_code(cx, report, hook, code, &print.span, message).help(MEND);
            }
        }
    }
}

fn is_pasted_reply(code: &Code, print: &Print) -> bool {
    let source = &code.bare[print.span.clone()];
    print.stream == Stream::Out
        && print.is_json
        && print.text.contains("\":")
        && !["dump", "stringify"].iter().any(|it| source.contains(it))
        && code.exit_after(print).is_none_or(|it| it.status != Some(2))
}

fn flaw(code: &Code, print: &Print, raw: &[String]) -> Option<String> {
    let is_pasted = |name: &&String| {
        let marked = match code.language {
            Language::Shell => format!("${name}"),
            _ => format!("{{{name}}}"),
        };
        print.text.match_indices(&marked).any(|(start, _)| {
            let before = &print.text[..start];
            let is_whole = !print.text[start + marked.len()..]
                .starts_with(|c: char| c.is_alphanumeric() || c == '_');
            is_whole
                && before
                    .rfind("$(")
                    .is_none_or(|open| before[open..].contains(')'))
        })
    };
    if let Some(name) = raw.iter().find(is_pasted) {
        return Some(format!(
            "`{name}` is pasted into the JSON as it is, \
             so a quote or a line break in it voids the reply"
        ));
    }
    let source = &code.bare[print.span.clone()];
    let is_sh = code.file.is_none()
        || code
            .shebang()
            .is_some_and(|it| it.ends_with("/sh") || it.ends_with(" sh"));
    let expands = source.starts_with("echo -e '")
        || source.starts_with("printf '{")
        || (is_sh && source.starts_with("echo '"));
    let breaks_string = print.text.match_indices("\\n").any(|(start, _)| {
        let before = &print.text[..start];
        !before.ends_with('\\') && before.replace("\\\"", "").matches('"').count() % 2 == 1
    });
    (code.language == Language::Shell && expands && breaks_string)
        .then(|| "the shell turns this `\\n` into a line break, which voids the reply".to_owned())
}

/// The variables that hold text with any character in it.
fn raw_variables(code: &Code) -> Vec<String> {
    let free = code
        .fields
        .iter()
        .filter(|(path, _)| FREE_TEXT.contains(&path.as_str()));
    let holders = free.filter_map(|(_, read)| code.holder(read));
    let is_copy = |value: &str| {
        code.language != Language::Shell
            || (value.contains("jq -r")
                && !value.contains('@')
                && value
                    .rsplit('|')
                    .next()
                    .is_some_and(|it| it.contains("jq -r")))
    };
    let mut raw: Vec<_> = holders
        .filter(|(_, value)| is_copy(value))
        .map(|(name, _)| name.to_owned())
        .collect();
    for command in code.script.simple_commands() {
        let declared: Vec<_> = command
            .words
            .iter()
            .skip(1)
            .filter_map(Word::assignment)
            .collect();
        for Assignment { name, value, .. } in command.assignments.iter().chain(&declared) {
            if value.parts.iter().any(|part| is_raw(part, &raw)) {
                raw.push(name.clone());
            } else if value.source.contains(&format!("${name}"))
                || value.source.contains(&format!("${{{name}"))
            {
                raw.retain(|it| it != name);
            }
        }
    }
    raw
}

fn is_raw(part: &Part, raw: &[String]) -> bool {
    match part {
        Part::Parameter {
            name, operator: "", ..
        } => raw.contains(name),
        Part::Substitution { source, .. } if !source.contains('|') => {
            let command = source.trim_start_matches(['$', '(', '`']);
            let is_short = ["-1", "-n 1", "--format", "VERSION", "count", "/tmp"]
                .iter()
                .any(|it| command.contains(it));
            let is_document = !command.starts_with("cat ") || command.contains(".md");
            let is_listing = LISTINGS.iter().any(|it| command.starts_with(it)) && is_document;
            (is_listing && !is_short) || command.ends_with("2>&1)")
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn only_text_that_can_hold_anything_counts() {
        let script =
            |first: &str| format!("#!/bin/bash\n{first}\necho \"{{\\\"reason\\\": \\\"$a\\\"}}\"");
        assert_findings(
            &RULE,
            &[
                (
                    "PreToolUse",
                    &script("c=$(jq -r .tool_input.command)\na=\"No $c\""),
                    "`a`",
                ),
                ("PreToolUse", &script("a=$(jq -r .tool_name)"), ""),
                ("Stop", &script("a=$(make test 2>&1)"), "`a`"),
                (
                    "Stop",
                    &script("a=$(make test 2>&1)\na=$(escape \"$a\")"),
                    "",
                ),
                ("SessionStart", &script("a=$(cat notes.md)"), "`a`"),
                ("Stop", r#"echo '{"reason": "a\nb"}'"#, "line break"),
                ("Stop", r#"printf '{"reason": "a"}\n'"#, ""),
                (
                    "UserPromptSubmit",
                    "#!/usr/bin/env python3\np = json.load(sys.stdin)['prompt']\n\
                     print(f'{{\"reason\": \"{p}\"}}')",
                    "`p`",
                ),
            ],
        );
    }
}
