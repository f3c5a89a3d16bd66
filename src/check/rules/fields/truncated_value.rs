//! Claude Code reads only the start of a value.

use crate::check::rules::prelude::*;
use crate::check::subject::could_wake;
use crate::format::frontmatter::{self, State};
use crate::format::terminal;

pub const RULE: Rule = Rule {
    name: "truncated-value",
    severity: Severity::Error,
    summary: "Claude Code reads only the start of a value.",
    explanation: "\
In YAML, ` #` starts a comment unless the value is quoted. And Claude Code ends
the frontmatter at the first `---` that it finds, even in the middle of a line
or inside quotes, so the rest of that value and every later field are lost.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the #releases post.\n---\nList the commits.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: \"Drafts the #releases post.\"\n---\nList the commits.\n",
    )],
    check,
};

const PROSE: &[&str] = &[
    "description",
    "when_to_use",
    "argument-hint",
    "name",
    "initialPrompt",
];

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(Role::ALL) {
        if subject.is_cut_by_fence() {
            let at = subject.frontmatter.yaml.end;
            let is_broken = matches!(subject.frontmatter.state, State::Broken { .. });
            let fate = if is_broken {
                subject.fate_without_fields()
            } else {
                "the rest of the value and every later field are lost"
            };
            let length = subject.text[at..]
                .bytes()
                .take_while(|byte| *byte == b'-')
                .count();
            let is_prose = subject.text[..at].ends_with(' ') && length == 3;
            report
                .at(
                    subject,
                    &(at..at + length),
                    format!("Claude Code ends the frontmatter at this `---`, so {fate}"),
                )
                .help("write a dash or two hyphens instead")
                .fix(is_prose.then(|| {
                    Fix::replace(&(at..at + length), "--").waking_if(could_wake(&subject.text))
                }));
        }
        for field in subject
            .fields()
            .iter()
            .filter(|field| PROSE.contains(&&*field.key))
        {
            let written = subject.written(field);
            let (read, is_plain) = (
                field.node.as_str().unwrap_or_default(),
                !written.starts_with(['"', '\'', '|', '>', '[']),
            );
            let Some(lost) = written
                .strip_prefix(read)
                .map(str::trim_start)
                .filter(|lost| is_plain && lost.starts_with('#'))
            else {
                continue;
            };
            // A space after the `#`, following a whole sentence or a name, is how people write a comment.
            let is_comment = lost.starts_with("# ")
                && (field.key != "description" && field.key != "when_to_use"
                    || read.ends_with(['.', '。']));
            if is_comment || lost.contains("claudegen:") {
                continue;
            }
            let (key, span) = (&field.key, &field.node.span);
            let message = format!(
                "YAML reads ` #` as a comment, so `{key}` is cut off before \"{}\"",
                terminal::excerpt(lost, 30)
            );
            report
                .at(subject, &(span.end - lost.len()..span.end), message)
                .help("put the value in double quotes")
                .fix(
                    (!written.contains('\n'))
                        .then(|| Fix::replace(span, frontmatter::render_value(&written.into()))),
                );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::findings;

    #[test]
    fn tells_a_cut_from_a_comment() {
        for (given, wanted) in [
            ("description: One --- two", "every later field"),
            ("description: \"One --- two\"", "drops every field"),
            ("description: Fix issue #12", "cut off"),
            ("description: Fixes it. # by the team", ""),
            ("description: Writes C# code", ""),
            ("description: Use when: issue #12", ""),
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
