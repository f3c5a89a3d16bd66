//! A pattern in `paths` can never match.

use super::patterns;
use crate::check::rules::prelude::*;
use crate::claude::facts::limits;
use crate::format::glob::{self, Case, PathPattern};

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

fn check(cx: &Context, report: &mut Report) {
    for (subject, field, patterns) in patterns(cx) {
        let mut budget = limits::BRACE_EXPANSIONS;
        for pattern in &patterns {
            let (cause, mend, better) = match glob::expand_braces(pattern, budget) {
                Err(error) => (
                    error.to_string(),
                    "use `*` in place of some braces".to_owned(),
                    None,
                ),
                Ok(expanded) => {
                    budget -= if expanded.len() > 1 {
                        expanded.len()
                    } else {
                        0
                    };
                    let Some((cause, mend, better)) = fault(subject, pattern) else {
                        continue;
                    };
                    (
                        cause.to_owned(),
                        better
                            .as_ref()
                            .map_or(mend.to_owned(), |better| format!("write `{better}`")),
                        better,
                    )
                }
            };
            let span = subject.span_of(field, pattern);
            let effect = if pattern.starts_with('!') {
                "has no effect"
            } else {
                "never matches what it names"
            };
            // How a backslash or a leading star is written depends on the quotes round it.
            let is_quoted = subject.text[..span.start].ends_with(['"', '\'']);
            let fix = better.filter(|better| {
                span != field.key_span
                    && !better.contains('\\')
                    && (is_quoted || !better.starts_with('*'))
            });
            report
                .at(subject, &span, format!("`{pattern}` {effect}: {cause}"))
                .help(mend)
                .fix(fix.map(|better| {
                    Fix::replace(&span, better).waking_if(
                        subject.role == Role::Skill
                            && crate::check::subject::could_wake(&subject.text),
                    )
                }));
        }
    }
}

/// The cause, and the mend in words or as a pattern.
pub(super) fn fault(
    subject: Subject,
    pattern: &str,
) -> Option<(&'static str, &'static str, Option<String>)> {
    let has = |marks: &[&str]| marks.iter().any(|mark| pattern.contains(mark));
    let starts = |marks: &[&str]| marks.iter().any(|mark| pattern.starts_with(mark));
    let root = crate::system::disk::slashed(&subject.site.root);
    Some(match pattern {
        _ if starts(&["!"]) => (
            "Claude Code doesn't apply exclusions",
            "name only the paths to include",
            None,
        ),
        _ if starts(&["./"]) => {
            let rest = &pattern[2..];
            let anchor = if rest.trim_end_matches('/').contains('/') {
                ""
            } else {
                "/"
            };
            (
                "a pattern can't start with `./`",
                "",
                Some(format!("{anchor}{rest}")),
            )
        }
        _ if starts(&["../", "~/", "/Users/", "/home/", "$", &format!("{root}/")])
            || pattern
                .get(1..3)
                .is_some_and(|it| [":/", ":\\"].contains(&it)) =>
        {
            (
                "patterns are matched against paths from the project's root",
                "write it from the root",
                None,
            )
        }
        _ if starts(&["^"])
            || pattern.ends_with('$')
            || has(&["|", "@(", "+(", "!(", "?(", ".*\\."]) =>
        {
            (
                "it is read as a gitignore pattern, with no regular expressions or `|`",
                "use `*`, `**` and `{a,b}`",
                None,
            )
        }
        _ if has(&["\\*"])
            || pattern
                .as_bytes()
                .windows(2)
                .any(|pair| pair[0] == b'\\' && pair[1].is_ascii_alphanumeric()) =>
        {
            (
                "folders are separated by `/` on every system",
                "",
                Some(pattern.replace('\\', "/")),
            )
        }
        _ if pattern.matches('{').count() != pattern.matches('}').count() => {
            ("its braces don't pair up", "close the `{`", None)
        }
        _ if has(&["["]) && PathPattern::new(pattern, Case::Ignored).is_err() => (
            "its `[` opens a character class that never closes",
            "escape it as `\\[`",
            None,
        ),
        _ if is_route(pattern) => (
            "`[…]` is a character class, not part of a folder's name",
            "",
            Some(pattern.replace('[', "\\[").replace(']', "\\]")),
        ),
        _ if has(&[";"])
            || pattern
                .split_whitespace()
                .filter(|part| part.contains('*'))
                .count()
                > 1
                && !has(&["{"]) =>
        {
            (
                "only commas separate patterns",
                "write them as a list",
                None,
            )
        }
        _ => return None,
    })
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
    use crate::check::rules::testing::findings;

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
            let found = findings(
                &RULE,
                &[(
                    ".claude/rules/api.md",
                    &format!("---\npaths: '{given}'\n---\n"),
                )],
            )
            .concat();
            assert!(
                found.contains(wanted) && found.is_empty() == wanted.is_empty(),
                "{given}: {found}"
            );
        }
    }
}
