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
        "---\ndescription: Drafts the changelog.\n  Use before a release.\n---\n\
         List the commits.\n",
    )],
    check,
};

/// A usual way to get a line of YAML wrong.
struct Slip {
    cause: &'static str,
    mend: &'static str,
    /// The line as it should be.
    replacement: Option<String>,
}

fn slip(cause: &'static str, mend: &'static str) -> Slip {
    Slip {
        cause,
        mend,
        replacement: None,
    }
}

/// What the latest field has opened.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Nothing,
    Text,
    /// Text after `|` or `>`.
    Block,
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
        let (span, cause, mend, replacement) = match first_slip(subject) {
            Some((span, slip)) => (span, slip.cause, slip.mend, slip.replacement),
            None => {
                let span = *offset..lines::next_line_start(&subject.text, *offset);
                let mend = "put the value in double quotes, on one line";
                (span, problem.as_str(), mend, None)
            }
        };
        let fix =
            replacement.map(|text| Fix::replace(&span, text).waking_if(could_wake(&subject.text)));
        let message = format!(
            "the frontmatter is not valid YAML ({cause}), so {}",
            subject.fate_without_fields()
        );
        report.at(subject, &span, message).help(mend).fix(fix);
    }
}

fn first_slip(subject: Subject) -> Option<(Span, Slip)> {
    let yaml = &subject.text[..subject.frontmatter.yaml.end];
    let (spans, all): (Vec<Span>, Vec<&str>) = lines::with_spans(yaml).skip(1).unzip();
    let has_block = all.iter().any(|line| opened_by(line) == Some(Open::Block));
    let mut open = Open::Nothing;
    for (index, line) in all.iter().enumerate() {
        let found = if frontmatter::is_stray(line) {
            Some(in_stray_line(line, all[..index].last().copied(), open))
        } else if let Some((_, value)) = frontmatter::key_and_value(line) {
            open = opened_by(line).unwrap_or(open);
            in_field(line, value, all.get(index + 1).copied(), has_block)
        } else {
            in_continuation(line, open)
        };
        if let Some(slip) = found {
            return Some((spans[index].clone(), slip));
        }
    }
    None
}

fn opened_by(line: &str) -> Option<Open> {
    let (_, value) = frontmatter::key_and_value(line)?;
    Some(match value.chars().next() {
        None => Open::Nothing,
        Some('|' | '>') => Open::Block,
        Some(_) => Open::Text,
    })
}

fn in_stray_line(line: &str, previous: Option<&str>, open: Open) -> Slip {
    if previous.is_some_and(|line| line.trim().is_empty() || line.starts_with('#')) {
        return slip(
            "it runs on into prose, as if it was never closed",
            "end the fields with a `---` line, or indent this text",
        );
    }
    if line
        .split_once([':', '：'])
        .is_some_and(|(key, _)| !key.contains(' '))
    {
        return slip(
            "a key needs a plain colon and a space after it",
            "write `key: value`",
        );
    }
    if open == Open::Nothing {
        return slip(
            "this line is not `key: value`",
            "close the frontmatter above it with `---`",
        );
    }
    Slip {
        cause: "this line is neither a field nor indented",
        mend: "indent it, or close the frontmatter above it with `---`",
        replacement: Some(format!("  {line}")),
    }
}

fn in_continuation(line: &str, open: Open) -> Option<Slip> {
    if open == Open::Block {
        return None;
    }
    if let Some(item) = line.trim().strip_prefix("- ")
        && item.starts_with(['*', '@', '`', '%'])
    {
        return Some(Slip {
            cause: "a list item that starts with a special character needs quotes",
            mend: "put the item in double quotes",
            replacement: with_quotes(line, item),
        });
    }
    (open == Open::Text && line.contains(": ")).then(wrapped_colon)
}

fn in_field(line: &str, value: &str, next: Option<&str>, has_block: bool) -> Option<Slip> {
    if yaml::from_str::<Node>(line).is_ok() {
        return None;
    }
    let is_quoted = value.starts_with(['"', '\'']);
    let wraps = next.is_some_and(|next| next.starts_with([' ', '\t']) && !next.trim().is_empty());
    if wraps {
        return (!is_quoted).then(wrapped_colon);
    }
    if is_quoted {
        return Some(slip(
            "the quotes don't enclose the whole value, or it has a bad `\\` escape",
            "put one pair of quotes round the value, and escape those inside it",
        ));
    }
    let needs_quotes = has_block || (value.ends_with(':') && !value.contains(": "));
    needs_quotes.then(|| Slip {
        cause: "this value needs quotes",
        mend: "put the value in double quotes",
        replacement: with_quotes(line, value),
    })
}

fn wrapped_colon() -> Slip {
    slip(
        "a value that wraps holds `: `",
        "quote the value, or open it with `>`",
    )
}

/// The line with the value at its end in quotes.
fn with_quotes(line: &str, value: &str) -> Option<String> {
    let before = line.trim_end().strip_suffix(value)?;
    Some(format!(
        "{before}{}",
        frontmatter::render_value(&value.into())
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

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
            let text = format!("---\n{given}\n---\n");
            assert_finding(
                &RULE,
                &[(".claude/skills/changelog/SKILL.md", &text)],
                wanted,
            );
        }
    }
}
