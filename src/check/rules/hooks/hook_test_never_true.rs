//! A comparison with a value that the event never holds.

use super::{fired, hook, in_code, script, tools_of};
use crate::check::programs::{Code, Comparisons, Language, patterns};
use crate::check::rules::plugins::own_entry;
use crate::check::rules::prelude::*;
use crate::claude::client::hooks::Hook;
use crate::claude::facts::{Event, Tool};
use crate::format::Span;

pub const RULE: Rule = Rule {
    name: "hook-test-never-true",
    severity: Severity::Warning,
    summary: "A hook tests for a value that its event never has, or with a dead pattern.",
    explanation: "\
`file_path` always arrives absolute, so it never equals or starts with a
relative path. Tool names are case-sensitive, `Task` arrives as `Agent`, a
subagent's `Stop` as `SubagentStop`, and a plugin's names with its prefix.
Without `-r` jq prints a string with its quotes, and grep, `[` and `=~` each
take only their own kind of pattern.",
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

struct Fault {
    span: Span,
    problem: String,
    mend: String,
}

fn check(cx: &Context, report: &mut Report) {
    for (hook, event, program) in cx.programs() {
        for code in program.codes() {
            let of_fields = code
                .fields
                .iter()
                .filter_map(|(field, read)| diagnose(cx, hook, event, code, field, read));
            let of_patterns = patterns::dead(code).into_iter().map(|dead| Fault {
                span: code.span_of(dead.written),
                problem: dead.problem.to_owned(),
                mend: dead.mend.to_owned(),
            });
            for fault in of_fields.chain(of_patterns).chain(backspace(code)) {
                let message = format!("{}, so this never matches", fault.problem);
                in_code(cx, report, hook, code, &fault.span, message).help(fault.mend);
            }
        }
    }
}

/// The first test of a field that is read at `read`, if it can't match.
fn diagnose(
    cx: &Context,
    hook: Hook,
    event: Event,
    code: &Code,
    field: &str,
    read: &Span,
) -> Option<Fault> {
    if let Some(fault) = wrong_type(code, field, read) {
        return Some(fault);
    }
    let found = code.comparisons(field, read)?;
    let (literal, span) = found.tests.first()?.clone();
    let is_text =
        field.ends_with("_name") || field.ends_with("_path") || field.ends_with("command");
    let keeps_quotes = found
        .assignment
        .is_some_and(|assignment| is_text && keeps_quotes(code, assignment, &span));
    let (problem, mend) = if keeps_quotes {
        let problem = "without `-r`, jq keeps the quotes around a string";
        (problem.to_owned(), "use `jq -r`".to_owned())
    } else if field.ends_with("_path") {
        relative_path(code, &found, literal)?
    } else {
        let values = values_of(cx, hook, event, code, field, literal)?;
        let is_tested = |value: &String| code.uses(value).next().is_some();
        if literal.contains(['$', '*', '(', '[']) || values.iter().any(is_tested) {
            return None;
        }
        let listed = values.join("` or `");
        let problem = format!("`{field}` is `{listed}` here, not `{literal}`");
        (problem, format!("test for `{listed}`"))
    };
    Some(Fault {
        span,
        problem,
        mend,
    })
}

/// A test that takes a field which is missing, or a boolean, for something else.
fn wrong_type(code: &Code, field: &str, read: &Span) -> Option<Fault> {
    let rest = code.bare[read.end..].lines().next()?;
    let (problem, mend) = match field {
        "stop_hook_active" if rest.starts_with(" // true") => {
            ("jq's `//` replaces `false` too", "write `// false`")
        }
        "stop_hook_active"
            if code.language != Language::Shell
                && rest.contains("== \"true\"")
                && !code.line_at(read.start).contains("str") =>
        {
            (
                "`stop_hook_active` is a boolean and no string",
                "test it as it is",
            )
        }
        "agent_id" | "agent_type"
            if code.language == Language::Shell
                && !rest.contains("//")
                && !code.mentions("null")
                && code.line_at(read.start).contains("jq") =>
        {
            let (variable, _) = code.holder(read)?;
            let tests = [format!("-n \"${variable}\""), format!("-z \"${variable}\"")];
            tests.iter().find(|it| code.mentions(it))?;
            (
                "jq prints a missing field as `null`, which is not empty",
                "add `// empty`",
            )
        }
        _ => return None,
    };
    Some(Fault {
        span: read.clone(),
        problem: problem.to_owned(),
        mend: mend.to_owned(),
    })
}

/// What the field holds where the author expects the literal, if that is known.
fn values_of(
    cx: &Context,
    hook: Hook,
    event: Event,
    code: &Code,
    field: &str,
    literal: &str,
) -> Option<Vec<String>> {
    let own_name = |entries| own_entry(entries, hook.group.source.site(), literal);
    let values = match field {
        "tool_name" => match Tool::names().find(|it| it.eq_ignore_ascii_case(literal)) {
            Some(name) if Tool::find(name)?.name() != literal => vec![Tool::find(name)?.name()],
            Some(_) if cx.uses(code).len() <= 1 => {
                tools_of(hook)?.into_iter().map(Tool::name).collect()
            }
            _ => return None,
        },
        _ if cx.is_shared(code) => return None,
        "hook_event_name" => vec![fired(hook, event).name()],
        "agent_type" | "tool_input.subagent_type" => vec![&*own_name(&cx.listing().agents)?.name],
        "command_name" | "tool_input.skill" => vec![&*own_name(&cx.listing().skills)?.name],
        "stop_hook_active" if code.language == Language::Shell && literal == "True" => {
            let is_from_jq = code.mentions("jq ") && !code.mentions("python");
            is_from_jq.then(|| vec!["true"])?
        }
        _ => event.values_of(field)?.to_vec(),
    };
    Some(values.into_iter().map(str::to_owned).collect())
}

/// A Python pattern in which `\b` is a backspace, since its string is not raw.
fn backspace(code: &Code) -> Option<Fault> {
    let calls = ["re.search(\"", "re.match(\"", "re.compile(\""];
    let start = calls.iter().find_map(|call| {
        let mut starts = code
            .bare
            .match_indices(call)
            .map(|(start, _)| start + call.len());
        starts.find(|start| {
            let pattern = code.bare[*start..].split('"').next().unwrap_or_default();
            pattern.contains("\\b") && !pattern.contains("\\\\b")
        })
    })?;
    Some(Fault {
        span: start..start + 1,
        problem: "in a string that is not raw, `\\b` is a backspace".to_owned(),
        mend: "put an `r` before the string".to_owned(),
    })
}

fn relative_path(code: &Code, found: &Comparisons, literal: &str) -> Option<(String, String)> {
    let are_relative = found.tests.iter().all(|(literal, _)| is_relative(literal));
    if !are_relative || is_tested_otherwise(code, found.variable, literal) {
        return None;
    }
    let problem =
        format!("the path arrives absolute, and is tested against the relative `{literal}`");
    let mend = "test how the path ends, or make it relative to `$CLAUDE_PROJECT_DIR` first";
    Some((problem, mend.into()))
}

/// Whether a shell variable holds jq's JSON, quotes included, when it is used at `test`.
fn keeps_quotes(code: &Code, assignment: &str, test: &Span) -> bool {
    if code.language != Language::Shell || !assignment.contains("jq") {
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
    fn a_value_is_held_against_the_event() {
        let test = |field: &str, value: &str| {
            format!("#!/bin/sh\nv=$(jq -r .{field})\n[ \"$v\" != {value} ] && exit 0")
        };
        assert_findings(
            &RULE,
            &[
                ("PreToolUse Task", &test("tool_name", "Task"), "`Agent`"),
                ("PreToolUse Bash", &test("tool_name", "Edit"), "`Bash`"),
                ("PreToolUse", &test("tool_name", "Edit"), ""),
                ("SessionStart", &test("source", "start"), "`startup`"),
                ("SessionStart", &test("source", "clear"), ""),
                ("Stop", &test("hook_event_name", "stop"), "`Stop`"),
                ("Stop", &test("permission_mode", "manual"), "`default`"),
            ],
        );
    }

    #[test]
    fn each_tester_has_its_own_kind_of_pattern() {
        assert_findings(
            &RULE,
            &[
                ("Stop", "grep -q 'rm -rf|sudo'", "without `-E`"),
                ("Stop", "grep -qE 'rm -rf|sudo'", ""),
                ("Stop", "jq '.stop_hook_active // true'", "replaces"),
                (
                    "Stop",
                    "#!/bin/sh\na=$(jq -r .agent_id)\n[ -z \"$a\" ]",
                    "`null`",
                ),
                (
                    "Stop",
                    "#!/usr/bin/env python3\nre.search(\"\\brm\", a)",
                    "backspace",
                ),
                ("Stop", "grep -q 'curl.*|.*sh'", ""),
                ("Stop", "grep -qE 'push(?! -n)'", "Perl"),
                ("Stop", "grep -qP 'push(?! -n)'", ""),
                ("Stop", "grep -q '--no-verify'", "an option"),
                ("Stop", "grep -q -- '--no-verify'", ""),
                ("Stop", "[[ $a =~ \"^rm .*\" ]]", "plain text"),
                ("Stop", "[ \"$a\" = *rm* ]", "wildcards"),
                ("Stop", "[[ $a == *rm* ]]", ""),
            ],
        );
    }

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
                    "is `Bash`",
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
