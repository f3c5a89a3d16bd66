//! A comparison with a value that the event never holds.

use super::{hook, in_code, script};
use crate::check::programs::{Code, Language};
use crate::check::rules::prelude::*;
use crate::claude::facts::Tool;
use crate::format::{Span, lines};

pub const RULE: Rule = Rule {
    name: "hook-test-never-true",
    severity: Severity::Warning,
    summary: "A hook compares a path or a tool name with a value that it can never have.",
    explanation: "\
`file_path` always arrives absolute, so it never equals or starts with a
relative path. Tool names are case-sensitive, and without `-r` jq prints a
string with its quotes.",
    bad: &[
        hook!("PreToolUse", "Read"),
        script!(
            r#"file=$(jq -r .tool_input.file_path)
if [[ "$file" == secrets/* ]]; then exit 2; fi"#
        ),
    ],
    good: &[
        hook!("PreToolUse", "Read"),
        script!(
            r#"file=$(jq -r .tool_input.file_path)
if [[ "$file" == */secrets/* ]]; then exit 2; fi"#
        ),
    ],
    check,
};

/// What may follow a variable that is tested from its start against a literal.
const SHELL_TESTS: &[&str] = &[" == ", " = ", " =~ ^", " in"];
const OTHER_TESTS: &[&str] = &[
    " === ",
    " == ",
    " !== ",
    " != ",
    ".startswith(",
    ".startsWith(",
    " in ",
];
/// What closes the look-up of a key.
const KEY_ENDINGS: &[&str] = &["]", ")", ", \"\")", ", '')"];

/// Signs that an assignment does more than copy the field.
const CONVERSIONS: &[&str] = &[
    "rel", "name(", "basename", ".name", "replace", "sed ", "trimstr", "sub(", "split", "ower",
    "case", "| tr",
];

fn check(cx: &Context, report: &mut Report) {
    for (hook, _, program) in cx.programs() {
        for code in program.codes() {
            for (field, read) in &code.fields {
                if let Some((span, problem, mend)) = diagnose(code, field, read) {
                    let message = format!("{problem}, so this never matches");
                    in_code(cx, report, hook, code, &span, message).help(mend);
                }
            }
        }
    }
}

/// The first test of a field that is read at `read`, why it can't match, and the mend.
fn diagnose(code: &Code, field: &str, read: &Span) -> Option<(Span, String, String)> {
    if field != "tool_name" && !field.ends_with("_path") {
        return None;
    }
    let (variable, assignment, tests) = match test_in_place(code, read) {
        Some(test) => (field.rsplit('.').next()?, "", vec![test]),
        None => {
            let (variable, assignment) = holder(code, read)?;
            (variable, assignment, tests_of(code, variable))
        }
    };
    let (literal, span) = tests.first()?.clone();
    if keeps_quotes(code, assignment, &span) {
        let problem = "without `-r`, jq keeps the quotes around a string";
        return Some((span, problem.into(), "use `jq -r`".into()));
    }
    if field == "tool_name" {
        let tool = Tool::names().find(|tool| tool.eq_ignore_ascii_case(literal))?;
        if tests.iter().any(|(other, _)| *other == tool) {
            return None;
        }
        let problem = format!("the tool is called `{tool}`, not `{literal}`");
        return Some((span, problem, format!("write `{tool}`")));
    }
    let are_relative = tests.iter().all(|(literal, _)| is_relative(literal));
    if !are_relative || is_tested_otherwise(code, variable, literal) {
        return None;
    }
    let problem =
        format!("the path arrives absolute, and is tested against the relative `{literal}`");
    let mend = "test how the path ends, or make it relative to `$CLAUDE_PROJECT_DIR` first";
    Some((span, problem, mend.into()))
}

/// Whether a shell variable holds jq's JSON, quotes included, when it is used at `test`.
fn keeps_quotes(code: &Code, assignment: &str, test: &Span) -> bool {
    if code.language != Language::Shell {
        return false;
    }
    let is_raw_flag = |word: &str| word.starts_with('-') && word.contains(['r', 'j']);
    let is_unquoted = assignment.split(' ').any(is_raw_flag) || assignment.contains("xargs");
    let after = code.bare[test.end..].trim_start_matches(['"', '}']);
    !is_unquoted && !after.starts_with(" | ")
}

fn is_relative(literal: &str) -> bool {
    literal.starts_with(|c: char| c.is_alphanumeric() || c == '.') && !literal.starts_with(".*")
}

/// The variable that is assigned the field as it is, and nothing else; and that assignment.
fn holder<'a>(code: &'a Code, read: &Span) -> Option<(&'a str, &'a str)> {
    let line = code.bare.get(
        lines::line_start(&code.text, read.start)..lines::next_line_start(&code.text, read.start),
    )?;
    let (left, value) = line.split_once('=')?;
    let variable = left
        .split_whitespace()
        .next_back()
        .filter(|name| name.chars().all(|c| c.is_alphanumeric() || c == '_'))?;
    let is_assigned =
        |rest: &str| rest.trim_start().starts_with('=') && !rest.trim_start().starts_with("==");
    let assignments = code
        .uses(variable)
        .filter(|(start, rest)| is_assigned(rest) && !code.bare[..*start].ends_with('$'))
        .count();
    let value = value.split(';').next()?;
    (assignments == 1 && !CONVERSIONS.iter().any(|mark| value.contains(mark)))
        .then_some((variable, value))
}

/// The literal that a value is tested against from its start, given the text that follows the
/// value.
fn tested_against(language: Language, rest: &str) -> Option<&str> {
    let rest = rest.trim_start_matches(['"', '}']);
    let is_shell = language == Language::Shell;
    let operators = if is_shell { SHELL_TESTS } else { OTHER_TESTS };
    let operand = match operators.iter().find_map(|test| rest.strip_prefix(test)) {
        Some(operand) => operand.trim_start(),
        None if is_shell => return anchored_grep(rest),
        None => return None,
    };
    let operand = operand.trim_start_matches(|c| c == '(' || (!is_shell && "[{".contains(c)));
    let literal = operand
        .trim_start_matches(['"', '\''])
        .split(ends_literal)
        .next()?;
    ((is_shell || operand.starts_with(['"', '\''])) && !["", "null", "None"].contains(&literal))
        .then_some(literal)
}

/// The `secrets/` of `| grep -q '^secrets/'`.
fn anchored_grep(rest: &str) -> Option<&str> {
    let pattern = rest
        .strip_prefix(" | grep ")?
        .split(' ')
        .find(|word| !word.starts_with('-'))?;
    let anchored = pattern
        .trim_start_matches(['"', '\''])
        .strip_prefix('^')
        .filter(|it| !it.contains('|'))?;
    anchored.trim_start_matches('\\').split(ends_literal).next()
}

fn ends_literal(c: char) -> bool {
    c.is_whitespace() || "\"')|;".contains(c)
}

fn tests_of<'a>(code: &'a Code, variable: &'a str) -> Vec<(&'a str, Span)> {
    let is_read =
        |start: usize| code.language != Language::Shell || code.bare[..start].ends_with(['$', '{']);
    let test = |(start, rest)| {
        Some((
            tested_against(code.language, rest)?,
            start..start + variable.len(),
        ))
    };
    code.uses(variable)
        .filter(|(start, _)| is_read(*start))
        .filter_map(test)
        .collect()
}

/// A test of the field right where Python or Node reads it, as in `event["tool_name"] == "bash"`.
fn test_in_place<'a>(code: &'a Code, read: &Span) -> Option<(&'a str, Span)> {
    if code.language == Language::Shell {
        return None;
    }
    let rest = code.bare.get(read.end..)?;
    let is_key = code.bare[read.clone()].ends_with(['"', '\'']);
    let rest = if is_key {
        KEY_ENDINGS
            .iter()
            .find_map(|ending| rest.strip_prefix(ending))?
    } else {
        rest
    };
    Some((tested_against(code.language, rest)?, read.clone()))
}

/// Whether a second test, which can match, is about the same name.
fn is_tested_otherwise(code: &Code, variable: &str, literal: &str) -> bool {
    let name = literal
        .trim_start_matches("./")
        .trim_end_matches(['*', '/']);
    code.mentions(&format!("/{name}")) && !literal.starts_with("./")
        || code.mentions(&format!("{variable}.ends")) && literal.starts_with('.')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::hooks::tests::assert_findings;

    #[test]
    fn a_field_is_followed_to_its_tests() {
        assert_findings(
            &RULE,
            &[
                (
                    "PreToolUse",
                    "#!/usr/bin/env python3\np = \
                        json.load(sys.stdin)['tool_input']['file_path']\n\
                     if p.startswith('db/'): exit(2)",
                    "arrives absolute",
                ),
                (
                    "PreToolUse",
                    "#!/usr/bin/env python3\nif json.load(sys.stdin)['tool_name'] == 'bash': go()",
                    "`Bash`",
                ),
                (
                    "PreToolUse",
                    "#!/bin/sh\nf=$(jq -r .tool_input.file_path)\necho $f | grep -q '^db/'",
                    "absolute",
                ),
                (
                    "PreToolUse",
                    "#!/bin/sh\nf=$(jq -r .tool_input.file_path)\necho $f | grep -qE '^db|x'",
                    "",
                ),
                (
                    "PreToolUse",
                    "#!/bin/sh\nt=$(jq .tool_name)\n[ \"$t\" = Bash ] && exit 2",
                    "keeps the quotes",
                ),
                (
                    "PreToolUse",
                    "#!/bin/sh\nt=$(jq -r .tool_name)\n[ \"$t\" = bash ] && exit 2",
                    "is called `Bash`",
                ),
                (
                    "PreToolUse",
                    "#!/bin/sh\nf=$(jq -r .tool_input.file_path)\ncase \"$f\" in db/*|*/db/*) \
                     exit 2;; esac",
                    "",
                ),
                (
                    "PreToolUse",
                    "#!/bin/sh\nf=$(jq -r .tool_input.file_path)\nf=${f#$PWD/}\ncase \"$f\" in \
                     db/*) exit 2;; esac",
                    "",
                ),
            ],
        );
    }
}
