//! Frontmatter isn't where Claude Code looks for it.

use super::{is_documentation, stray_fields};
use crate::check::rules::prelude::*;
use crate::check::subject::could_wake;
use crate::format::{Span, lines};

pub const RULE: Rule = Rule {
    name: "misplaced-frontmatter",
    severity: Severity::Error,
    summary: "Frontmatter isn't where Claude Code looks for it.",
    explanation: "\
Frontmatter counts only when `---` is the very first line and another `---`
closes it. After a blank line, a comment or a heading, inside a code fence, or
with no closing line, it is ordinary text: a skill loses every field, a subagent
is skipped, and a rule loads in every session.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "\
<!-- Owned by the platform team. -->
---
description: Drafts the changelog.
---
List the commits.
",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "\
---
description: Drafts the changelog.
---
<!-- Owned by the platform team. -->
List the commits.
",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for subject in cx
        .subjects(Role::ALL)
        .filter(|subject| !is_documentation(&subject.path))
    {
        let Some(field) = stray_fields(subject) else {
            continue;
        };
        let text = &subject.text;
        let is_rule_line = |line: &str| {
            line.trim().chars().count() > 1 && line.trim().chars().all(|c| "-—–+=".contains(c))
        };
        let opening = lines::with_spans(&text[..field.start])
            .filter(|(_, line)| is_rule_line(line))
            .last();
        let (span, cause, mend, fix) = match opening {
            None => (
                field,
                "these fields have no `---` line above them",
                "make `---` the first line, and end the fields with another",
                None,
            ),
            Some((span, line)) if line.trim() == "+++" => (
                span,
                "frontmatter is YAML between `---` lines, not TOML",
                "write `---` and `key: value`",
                None,
            ),
            Some((span, line)) if line.trim() != "---" => (
                span,
                "frontmatter opens with exactly three hyphens",
                "write `---`",
                None,
            ),
            Some((span, line))
                if span.start == lines::content_start(text) && line.starts_with('-') =>
            {
                (
                    span,
                    "the frontmatter is never closed",
                    "end the fields with a `---` line",
                    None,
                )
            }
            Some((span, _)) => {
                let fix = hoist(text, &span).map(|fix| fix.waking_if(could_wake(text)));
                (
                    span,
                    "the frontmatter doesn't start on the first line",
                    "make this `---` the very start of the file",
                    fix,
                )
            }
        };
        report
            .at(
                subject,
                &span,
                format!("{cause}, so {}", subject.fate_without_fields()),
            )
            .help(mend)
            .fix(fix);
    }
}

/// Moves what stands above the frontmatter to below it.
fn hoist(text: &str, opening: &Span) -> Option<Fix> {
    let top = lines::content_start(text);
    let (closing, _) = lines::with_spans(text)
        .find(|(span, line)| span.start > opening.end && line.trim_end() == "---")?;
    let above = text[top..opening.start].trim();
    let fenced = text[opening.start..closing.end].trim_start();
    let gap = if above.is_empty() {
        ""
    } else {
        lines::ending(text)
    };
    (!above.contains("```"))
        .then(|| Fix::replace(&(top..closing.end), [fenced, gap, above].concat()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

    #[test]
    fn names_the_cause() {
        for (given, wanted) in [
            ("\n---\nname: a\n---\n", "first line"),
            ("---\nname: a\n\nText\n", "never closed"),
            ("name: a\ndescription: b\n---\n", "no `---` line"),
            ("----\nname: a\n----\n", "three hyphens"),
            ("```yaml\n---\nname: a\n---\n```\n", "first line"),
            ("# A\n\nWrite this:\n\n```yaml\nname: a\n```\n", ""),
        ] {
            assert_finding(
                &RULE,
                &[(".claude/skills/changelog/SKILL.md", given)],
                wanted,
            );
        }
    }
}
