//! Frontmatter is not YAML, even after Claude Code's repair.

use crate::check::rules::prelude::*;
use crate::check::subject::could_wake;
use crate::format::frontmatter::{self, State};
use crate::format::tree::Node;
use crate::format::{Span, lines, yaml};

pub const RULE: Rule = Rule {
    name: "broken-frontmatter",
    severity: Severity::Error,
    summary: "Frontmatter is not YAML, even after Claude Code's repair.",
    explanation: "\
Claude Code mends one-line values that hold `: ` or start with a special
character. It can't mend a value that wraps, an open quote, a stray line or an
unquoted `- **/*.ts`, and its repair breaks any `|` or `>` block in the same
file.

A skill then loads with every field dropped, so even `disable-model-invocation`
is lost. A subagent is skipped, and a rule loads in every session.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\nUse before a release.\n---\nList the commits.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\n  Use before a release.\n---\nList the commits.\n",
    )],
    check,
};

struct Diagnosis {
    span: Span,
    cause: String,
    mend: &'static str,
    replacement: Option<String>,
}

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(Role::ALL) {
        let State::Broken { offset, problem } = &subject.frontmatter.state else {
            continue;
        };
        // A `---` inside a value is the cause, and has a rule of its own.
        if subject.is_cut_by_fence() {
            continue;
        }
        let Diagnosis {
            span,
            cause,
            mend,
            replacement,
        } = diagnose(subject).unwrap_or_else(|| Diagnosis {
            span: *offset..lines::next_line_start(&subject.text, *offset),
            cause: problem.clone(),
            mend: "put the value in double quotes, on one line",
            replacement: None,
        });
        let fix =
            replacement.map(|text| Fix::replace(&span, text).waking_if(could_wake(&subject.text)));
        let message = format!(
            "the frontmatter is not valid YAML ({cause}), so {}",
            subject.fate_without_fields()
        );
        report.at(subject, &span, message).help(mend).fix(fix);
    }
}

/// The first of the usual slips that the YAML has.
fn diagnose(subject: Subject) -> Option<Diagnosis> {
    let yaml = &subject.frontmatter.yaml;
    let all: Vec<_> = lines::with_spans(&subject.text[..yaml.end])
        .skip(1)
        .collect();
    let opens_block = |line: &str| {
        frontmatter::key_and_value(line).is_some_and(|(_, value)| value.starts_with(['|', '>']))
    };
    let has_block = all.iter().any(|(_, line)| opens_block(line));
    let (mut is_in_block, mut is_in_text) = (false, false);
    all.iter().enumerate().find_map(|(index, (span, line))| {
        let found = |cause: &str, mend, replacement| {
            Some(Diagnosis {
                span: span.clone(),
                cause: cause.to_owned(),
                mend,
                replacement,
            })
        };
        let quoted = |value: &str| {
            Some(
                line.trim_end().strip_suffix(value)?.to_owned()
                    + &frontmatter::render_value(&value.into()),
            )
        };
        if frontmatter::is_stray(line) {
            let key = line
                .split([':', '：'])
                .next()
                .filter(|key| key.len() < line.len() && !key.contains(' '));
            let follows_gap = index > 0
                && (all[index - 1].1.trim().is_empty() || all[index - 1].1.starts_with('#'));
            return match key {
                _ if follows_gap => found(
                    "it runs on into prose, as if it was never closed",
                    "end the fields with a `---` line, or indent this text",
                    None,
                ),
                Some(_) => found(
                    "a key needs a plain colon and a space after it",
                    "write `key: value`",
                    None,
                ),
                None if is_in_text || is_in_block => {
                    let indented = Some(format!("  {line}"));
                    found(
                        "this line is neither a field nor indented",
                        "indent it, or close the frontmatter above it with `---`",
                        indented,
                    )
                }
                None => found(
                    "this line is not `key: value`",
                    "close the frontmatter above it with `---`",
                    None,
                ),
            };
        }
        let Some((_, value)) = frontmatter::key_and_value(line) else {
            let item = line
                .trim()
                .strip_prefix("- ")
                .filter(|item| item.starts_with(['*', '@', '`', '%']));
            return match item {
                _ if is_in_block => None,
                Some(item) => found(
                    "a list item that starts with a special character needs quotes",
                    "put the item in double quotes",
                    quoted(item),
                ),
                None if is_in_text && line.contains(": ") => found(
                    "a value that wraps holds `: `",
                    "quote the value, or open it with `>`",
                    None,
                ),
                None => None,
            };
        };
        (is_in_block, is_in_text) = (opens_block(line), !value.is_empty());
        let wraps = all
            .get(index + 1)
            .is_some_and(|(_, next)| next.starts_with([' ', '\t']) && !next.trim().is_empty());
        match (
            value.starts_with(['"', '\'']),
            yaml::from_str::<Node>(line).is_ok(),
        ) {
            (_, true) => None,
            (true, _) if wraps => None,
            (true, _) => found(
                "the quotes don't enclose the whole value, or it has a bad `\\` escape",
                "put one pair of quotes round the value, and escape those inside it",
                None,
            ),
            _ if wraps => found(
                "a value that wraps holds `: `",
                "quote the value, or open it with `>`",
                None,
            ),
            _ if has_block || !value.contains(": ") && value.ends_with(':') => found(
                "this value needs quotes",
                "put the value in double quotes",
                quoted(value),
            ),
            _ => None,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::findings;

    #[test]
    fn names_the_slip() {
        for (given, wanted) in [
            ("description: Use when: asked\n  and more", "wraps"),
            ("description: \"Deploy\" the app", "quotes don't enclose"),
            ("description:Drafts", "a space after"),
            ("paths:\n  - **/*.ts", "list item"),
            (
                "description: >\n  Folded\nargument-hint: [a] [b]",
                "needs quotes",
            ),
            ("description: Use when: asked", ""),
        ] {
            let found = findings(
                &RULE,
                &[(
                    ".claude/skills/changelog/SKILL.md",
                    &format!("---\n{given}\n---\n"),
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
