//! A pattern in `paths` can never match.

use std::path::Path;

use super::patterns;
use crate::check::rules::prelude::*;
use crate::check::subject::could_wake;
use crate::claude::facts::limits;
use crate::format::glob::{self, Case, PathPattern};
use crate::format::tree::Member;
use crate::system::disk;

pub const RULE: Rule = Rule {
    name: "dead-glob",
    severity: Severity::Error,
    summary: "A pattern in `paths` can never match.",
    explanation: "\
Patterns follow gitignore, with braces. `./src` never matches, though it does in
permission rules. Nor do an absolute path, backslashes, a regular expression, an
unclosed `[`, or braces that expand to over 1,000 patterns. `[id]` is a
character class, and `!` excludes nothing.",
    bad: &[file(
        ".claude/rules/api.md",
        "---\npaths: [\"./src/api/**\"]\n---\nValidate every request.\n",
    )],
    good: &[file(
        ".claude/rules/api.md",
        "---\npaths: [\"src/api/**\"]\n---\nValidate every request.\n",
    )],
    check,
};

/// Why a pattern can't match.
pub(super) struct Fault {
    cause: String,
    mend: Mend,
}

enum Mend {
    Advice(&'static str),
    /// The pattern that was meant.
    Write(String),
}

fn check(cx: &Context, report: &mut Report) {
    for (subject, field, patterns) in patterns(cx) {
        let mut budget = limits::BRACE_EXPANSIONS;
        for pattern in &patterns {
            let found = match glob::expand_braces(pattern, budget) {
                Ok(expanded) => {
                    if expanded.len() > 1 {
                        budget -= expanded.len();
                    }
                    fault(subject, pattern)
                }
                Err(error) => Some(Fault {
                    cause: error.to_string(),
                    mend: Mend::Advice("use `*` in place of some braces"),
                }),
            };
            if let Some(fault) = found {
                describe(report, subject, field, pattern, fault);
            }
        }
    }
}

fn describe(report: &mut Report, subject: Subject, field: &Member, pattern: &str, fault: Fault) {
    let span = subject.span_of(field, pattern);
    let effect = if pattern.starts_with('!') {
        "has no effect"
    } else {
        "never matches what it names"
    };
    let found = report.at(
        subject,
        &span,
        format!("`{pattern}` {effect}: {}", fault.cause),
    );
    let better = match fault.mend {
        Mend::Write(better) => better,
        Mend::Advice(advice) => {
            found.help(advice);
            return;
        }
    };
    found.help(format!("write `{better}`"));
    // How a backslash or a leading star is written depends on the quotes round it.
    let is_quoted = subject.text[..span.start].ends_with(['"', '\'']);
    if span != field.key_span && !better.contains('\\') && (is_quoted || !better.starts_with('*')) {
        let wakes = subject.role == Role::Skill && could_wake(&subject.text);
        found.fix(Fix::replace(&span, better).waking_if(wakes));
    }
}

pub(super) fn fault(subject: Subject, pattern: &str) -> Option<Fault> {
    let advice = |cause: &str, advice| {
        Some(Fault {
            cause: cause.to_owned(),
            mend: Mend::Advice(advice),
        })
    };
    let write = |cause: &str, better| {
        Some(Fault {
            cause: cause.to_owned(),
            mend: Mend::Write(better),
        })
    };
    if pattern.starts_with('!') {
        return advice(
            "Claude Code doesn't apply exclusions",
            "name only the paths to include",
        );
    }
    if let Some(rest) = pattern.strip_prefix("./") {
        let is_anchored = rest.trim_end_matches('/').contains('/');
        let anchor = if is_anchored { "" } else { "/" };
        return write("a pattern can't start with `./`", format!("{anchor}{rest}"));
    }
    if starts_outside(pattern, &subject.site.root) {
        let cause = "patterns are matched against paths from the project's root";
        return advice(cause, "write it from the root");
    }
    if is_regular_expression(pattern) {
        let cause = "it is read as a gitignore pattern, with no regular expressions or `|`";
        return advice(cause, "use `*`, `**` and `{a,b}`");
    }
    if has_windows_separator(pattern) {
        let cause = "folders are separated by `/` on every system";
        return write(cause, pattern.replace('\\', "/"));
    }
    if pattern.matches('{').count() != pattern.matches('}').count() {
        return advice("its braces don't pair up", "close the `{`");
    }
    if pattern.contains('[') && PathPattern::new(pattern, Case::Ignored).is_err() {
        let cause = "its `[` opens a character class that never closes";
        return advice(cause, "escape it as `\\[`");
    }
    if is_route(pattern) {
        let cause = "`[…]` is a character class, not part of a folder's name";
        return write(cause, pattern.replace('[', "\\[").replace(']', "\\]"));
    }
    if is_several(pattern) {
        return advice("only commas separate patterns", "write them as a list");
    }
    None
}

fn starts_outside(pattern: &str, root: &Path) -> bool {
    let root = format!("{}/", disk::slashed(root));
    let starts = ["../", "~/", "/Users/", "/home/", "$", &root];
    let has_drive = matches!(pattern.get(1..3), Some(":/" | ":\\"));
    has_drive || starts.iter().any(|start| pattern.starts_with(start))
}

fn is_regular_expression(pattern: &str) -> bool {
    let marks = ["|", "@(", "+(", "!(", "?(", ".*\\."];
    pattern.starts_with('^')
        || pattern.ends_with('$')
        || marks.iter().any(|mark| pattern.contains(mark))
}

fn has_windows_separator(pattern: &str) -> bool {
    let mut after_backslashes = pattern.split('\\').skip(1);
    after_backslashes.any(|rest| rest.starts_with(|c: char| c == '*' || c.is_ascii_alphanumeric()))
}

fn is_several(pattern: &str) -> bool {
    let globs = pattern.split_whitespace().filter(|part| part.contains('*'));
    pattern.contains(';') || (globs.count() > 1 && !pattern.contains('{'))
}

/// Whether a part of the pattern is a word in brackets, as web frameworks name their route folders.
fn is_route(pattern: &str) -> bool {
    let mut names = pattern
        .split('/')
        .filter_map(|part| part.strip_prefix('[')?.split_once(']'));
    names.any(|(name, rest)| {
        let name = name.trim_start_matches(['[', '.']);
        name.len() > 1
            && name.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
            && (rest.is_empty() || rest.starts_with(['.', ']']))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn names_why_it_cannot_match() {
        for (given, wanted) in [
            ("app/[id]/**", "character class"),
            ("a [b/**", "never closes"),
            ("!dist/**", "no effect"),
            ("src\\**\\*.ts", "separated by `/`"),
            ("**/*.@(ts|js)", "regular"),
            ("src/** lib/**", "commas"),
            (
                "{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}",
                "more than 1000",
            ),
            (
                "app/\\[id\\]/**, *.[ch], [Tt]est/**, my docs/*.md, /src/**/*.{ts, tsx}",
                "",
            ),
        ] {
            assert_finding(
                &RULE,
                &[(
                    ".claude/rules/api.md",
                    &format!("---\npaths: '{given}'\n---\n"),
                )],
                wanted,
            );
        }
    }
}
