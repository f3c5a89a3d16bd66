//! `$1` isn't what its author takes it for.

use super::calls;
use crate::check::rules::prelude::*;
use crate::claude::client::placeholders;
use crate::format::{Span, lines, markdown};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Skill;

pub const RULE: Rule = Rule {
    name: "positional-argument",
    severity: Severity::Warning,
    summary: "`$1` isn't what its author takes it for.",
    explanation: "\
Arguments count from zero: `$0` is the first and `$1` the second. And Claude
Code fills them in everywhere, so a `$1` in shell, awk or a price is replaced
before Claude sees it, unless it is in a plain `'{print $1}'` or like `$1.50`.
Write `\\$1` to keep one. In what looks like a sample, it is only a hint.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\nargument-hint: <version>\n---\n\
         Draft the entry for $1.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\nargument-hint: <version>\n---\n\
         Draft the entry for $0.\n",
    )],
    check,
};

/// On a line with one of these, `$1` belongs to SQL or a regular expression.
const OTHER_USERS: &[&str] = &[
    "print", "WHERE", "VALUES", "LIMIT", "OFFSET", " = ", "replace(", "perl ",
];

/// How far before a `$1` the awk command or the function that it belongs to is looked for.
const REACH: usize = 400;

/// Bytes of a code block that is a command or two. A longer one is more often a sample.
const SHORT_BLOCK: usize = 240;

/// Bytes of a skill whose code is what it runs. A longer one holds samples too.
const SHORT_BODY: usize = 1_500;

const KEEP_IT: &str = "put a backslash before it, or move the code to a script";

/// Whose `$1` it is, by the text around it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Skill,
    Awk,
    /// A shell function's.
    Function,
    /// SQL's, a regular expression's, or a script's that assigns it.
    Code,
    Money,
}

fn check(cx: &Context, report: &mut Report) {
    for skill in cx.subjects(Role::INVOCABLE) {
        let body = skill.body();
        if let Some(span) = index_from_one(skill) {
            let message = "`$ARGUMENTS[1]` is the second argument, and nothing here uses the first";
            report
                .at(skill, &skill.in_body(span), message)
                .help("count from `$ARGUMENTS[0]`");
        }
        let uses: Vec<_> = placeholders::positional(body)
            .take(MOST_PLACES)
            .map(|at| (at, owner(body, at)))
            .collect();
        if uses.is_empty() {
            continue;
        }
        if let Some((at, message, mend)) = off_by_one(skill, &uses).or_else(|| taken(skill, &uses))
        {
            let found = report
                .at(skill, &skill.in_body(at..at + 2), message)
                .help(mend);
            if is_in_sample(skill, at) {
                found.severity(Severity::Hint);
            }
        }
    }
}

/// Whether the place is in a code block that Claude is more likely shown than told to run.
fn is_in_sample(skill: Subject, at: usize) -> bool {
    let body = skill.body();
    if body.len() < SHORT_BODY {
        return false;
    }
    let Some(block) = calls::open_block(body, at) else {
        return false;
    };
    let is_comment = calls::line_around(body, at).trim_start().starts_with('#');
    let is_script = block.contains("#!/") || block.contains("sh -c");
    let is_first_argument = body[at..].starts_with("$1") && owner(body, at) != Owner::Awk;
    let is_announced = skill.field("argument-hint").is_some() || block.lines().count() <= 2;
    is_comment || is_script || !is_first_argument || !is_announced
}

fn takes_arguments(skill: Subject) -> bool {
    skill.field("argument-hint").is_some() || skill.role == Role::Command
}

fn index_from_one(skill: Subject) -> Option<Span> {
    let body = skill.body();
    let second = "$ARGUMENTS[1]";
    let start = memchr::memmem::find(body.as_bytes(), second.as_bytes())?;
    let has_first =
        body.contains("$ARGUMENTS[0]") || body.contains("$0") || skill.field("arguments").is_some();
    (!has_first).then_some(start..start + second.len())
}

/// A `$1` that is meant as the first argument.
fn off_by_one(skill: Subject, uses: &[(usize, Owner)]) -> Option<(usize, String, &'static str)> {
    let body = skill.body();
    let takes_all = body.contains("$ARGUMENTS");
    let is_own = |at, owner| {
        owner == Owner::Skill
            || (owner == Owner::Code
                && !takes_all
                && !calls::line_around(body, at).contains("local "))
    };
    let places = |mark: &'static str| {
        let own = uses
            .iter()
            .filter(move |(at, owner)| is_own(*at, *owner) && body[*at..].starts_with(mark));
        own.map(|(at, _)| *at)
            .filter(|at| !is_in_other_language(body, *at))
    };
    let first = places("$1").next()?;
    let has_first = places("$0").next().is_some()
        || body.contains("$ARGUMENTS[0]")
        || skill.field("arguments").is_some();
    let code = markdown::code_spans(body);
    let in_prose = places("$1").find(|at| !markdown::is_within(&code, *at));
    let has_prices = body.match_indices('$').any(|(at, _)| {
        let digits = body[at + 1..]
            .bytes()
            .take_while(|it| it.is_ascii_digit() || *it == b'.');
        digits.filter(u8::is_ascii_digit).count() > 1
    });
    if has_prices && !takes_arguments(skill) {
        return None;
    }
    let is_inline = || placeholders::inline_commands(body).any(|span| span.contains(&first));
    if has_first || (in_prose.is_none() && (takes_all || !takes_arguments(skill)) && !is_inline()) {
        return None;
    }
    Some((
        in_prose.unwrap_or(first),
        "`$1` is the second argument, and nothing here uses the first".to_owned(),
        "count from `$0`, or name the arguments in `arguments`",
    ))
}

/// A `$` and digit that is not meant as an argument. Claude may pass arguments to any skill.
fn taken(skill: Subject, uses: &[(usize, Owner)]) -> Option<(usize, String, &'static str)> {
    let body = skill.body();
    let expects_arguments = body.contains("$ARGUMENTS") || skill.field("argument-hint").is_some();
    let (at, owner) = uses.iter().find(|(at, owner)| match owner {
        Owner::Awk => true,
        Owner::Function => block_length(body, *at) < SHORT_BLOCK,
        Owner::Code => expects_arguments && block_length(body, *at) < SHORT_BLOCK,
        Owner::Money => expects_arguments,
        Owner::Skill => false,
    })?;
    if *owner == Owner::Money {
        let message = "Claude Code replaces this amount with one of the skill's arguments";
        return Some((*at, message.to_owned(), "put a backslash before it"));
    }
    let message = "Claude Code replaces this with one of the skill's arguments, even in code";
    Some((*at, message.to_owned(), KEEP_IT))
}

fn block_length(body: &str, at: usize) -> usize {
    let before = body[..at].rsplit("```").next().unwrap_or_default();
    let after = body[at..].split("```").next().unwrap_or_default();
    before.len() + after.len()
}

fn is_in_other_language(body: &str, at: usize) -> bool {
    let line = &body[lines::line_start(body, at)..at];
    OTHER_USERS.iter().any(|word| line.contains(word))
}

fn owner(body: &str, at: usize) -> Owner {
    let near = &body[body.floor_char_boundary(at.saturating_sub(REACH))..at];
    let block = near.rsplit("```").next().unwrap_or(near);
    let line = block.rsplit('\n').next().unwrap_or(block);
    let after = &body[at + 2..];
    let is_range = after.starts_with(" / $")
        || after
            .trim_start_matches(['-', '–', '$', '/'])
            .starts_with(|c: char| c.is_ascii_digit());
    let has_unit = after.starts_with([' ', '/'])
        && Skill::Amount
            .opening(after.lines().next().unwrap_or(after))
            .is_some_and(|unit| unit.start == 1);
    let is_in_awk = block
        .rsplit_once("awk ")
        .is_some_and(|(_, it)| it.matches('\'').count() % 2 == 1);
    let is_in_function = block
        .rsplit_once("() {")
        .is_some_and(|(_, it)| !it.contains("\n}") && !it.contains("; }"));
    if is_in_awk {
        Owner::Awk
    } else if is_in_function {
        Owner::Function
    } else if is_range || has_unit {
        Owner::Money
    } else if line.trim_end_matches('"').ends_with('=') || is_in_other_language(body, at) {
        Owner::Code
    } else {
        Owner::Skill
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn a_sample_in_a_long_skill_is_only_a_hint() {
        let prose = "Explain each step.\n".repeat(100);
        for (code, wanted) in [
            ("gh pr view $1", "warning"),
            ("#!/bin/sh\nOWNER=\"$1\"", "hint"),
            ("du | awk '{ n += $1 }'", "hint"),
        ] {
            let text = format!("{prose}```sh\n{code}\n```\n");
            assert_finding(&RULE, &[(".claude/commands/a.md", &text)], wanted);
        }
    }

    #[test]
    fn tells_arguments_from_money_and_awk() {
        for (given, wanted) in [
            ("Fix issue $1.", "second argument"),
            ("`awk '{ n += $2 }'`", "even in code"),
            ("```sh\nget() {\n  curl \"$1\"\n}\n```", "even in code"),
            ("Plan $ARGUMENTS at $2 per seat.", "amount"),
            ("Plan at $2 per seat.", ""),
            ("Move $0 to $1.", ""),
            ("Fix $ARGUMENTS[1].", "second argument"),
            ("It costs $1.50, or $10.", ""),
            ("```sh\nawk '{ print $1 }'\n```", ""),
            ("Use $ARGUMENTS.\n```sh\nname=\"$1\"\n```", "even in code"),
        ] {
            assert_finding(
                &RULE,
                &[(".claude/skills/changelog/SKILL.md", given)],
                wanted,
            );
        }
    }
}
