//! `$1` isn't what its author takes it for.

use crate::check::rules::prelude::*;
use crate::format::{lines, markdown};
use crate::language::phrases::Phrases;
use crate::language::phrases::document::Skill;

pub const RULE: Rule = Rule {
    name: "positional-argument",
    severity: Severity::Warning,
    summary: "`$1` isn't what its author takes it for.",
    explanation: "\
Arguments count from zero: `$0` is the first and `$1` the second. And Claude
Code fills them in everywhere, so a `$1` in a shell snippet is replaced before
the shell sees it. Write `\\$1` to keep one.",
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

/// On a line with one of these, `$1` belongs to awk, SQL or a regular expression.
const OTHER_USERS: &[&str] = &["awk", "print", "WHERE", "VALUES", "replace("];

fn check(cx: &Context, report: &mut Report) {
    for skill in cx
        .subjects(Role::INVOCABLE)
        .filter(|skill| skill.body_has(b"$"))
    {
        let body = skill.body();
        let uses = |mark: &'static str| {
            memchr::memmem::find_iter(body.as_bytes(), mark)
                .take(MOST_PLACES)
                .filter(|at| is_argument(body, *at))
        };
        let Some(first) = uses("$1").next() else {
            continue;
        };
        let code = markdown::code_spans(body);
        let in_prose = uses("$1").find(|at| !markdown::is_within(&code, *at));
        let takes_all = body.contains("$ARGUMENTS");
        let has_first = uses("$0").next().is_some()
            || body.contains("$ARGUMENTS[0]")
            || skill.field("arguments").is_some();
        let takes_arguments = skill.field("argument-hint").is_some() || skill.role == Role::Command;
        let is_shell_own = |at: &usize| {
            let line = &body[lines::line_start(body, *at)..*at];
            line.trim_end_matches('"').ends_with('=')
                || line.contains("() {")
                || line.starts_with("  ") && body[..*at].contains("() {")
        };
        let (at, message, mend) = match (in_prose, uses("$1").find(is_shell_own)) {
            (None, Some(at)) if takes_all || takes_arguments && has_first => (
                at,
                "Claude Code replaces this `$1` with the second argument, even in code",
                "write `\\$1`, or move the code to a script",
            ),
            _ if has_first || (in_prose.is_none() && (takes_all || !takes_arguments)) => continue,
            _ => (
                in_prose.unwrap_or(first),
                "`$1` is the second argument, and nothing here uses the first",
                "count from `$0`, or name the arguments in `arguments`",
            ),
        };
        report
            .at(skill, &skill.in_body(at..at + 2), message)
            .help(mend);
    }
}

/// Whether the `$` and digit at `at` stand for an argument, and not for money or another's
/// variable.
fn is_argument(body: &str, at: usize) -> bool {
    let before = &body[lines::line_start(body, at)..at];
    let after = &body[at + 2..];
    let has_more_digits = after
        .trim_start_matches(['.', ',', '-', '–', '$'])
        .starts_with(|c: char| c.is_ascii_digit());
    let has_unit = after.starts_with([' ', '/'])
        && Skill::Amount
            .opening(after)
            .is_some_and(|unit| unit.start == 1);
    let is_money = has_more_digits || has_unit || after.starts_with(char::is_alphanumeric);
    !is_money && !before.ends_with('\\') && !OTHER_USERS.iter().any(|word| before.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn tells_arguments_from_money_and_awk() {
        for (given, wanted) in [
            ("Fix issue $1.", "second argument"),
            ("Move $0 to $1.", ""),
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
