//! Claude Code reads only the start of a value.

use crate::check::rules::prelude::*;
use crate::check::subject::could_wake;
use crate::format::frontmatter::{self, State};
use crate::format::terminal;
use crate::format::tree::Member;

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
            report_fence(report, subject);
        }
        for field in subject.fields() {
            if PROSE.contains(&field.key.as_str()) {
                check_comment(report, subject, field);
            }
        }
    }
}

fn report_fence(report: &mut Report, subject: Subject) {
    let fate = match subject.frontmatter.state {
        State::Broken { .. } => subject.fate_without_fields(),
        _ => "the rest of the value and every later field are lost",
    };
    let (before, rest) = subject.text.split_at(subject.frontmatter.yaml.end);
    let hyphens = rest.bytes().take_while(|byte| *byte == b'-').count();
    let span = before.len()..before.len() + hyphens;
    let message = format!("Claude Code ends the frontmatter at this `---`, so {fate}");
    let found = report
        .at(subject, &span, message)
        .help("write a dash or two hyphens instead");
    if before.ends_with(' ') && hyphens == 3 {
        found.fix(Fix::replace(&span, "--").waking_if(could_wake(&subject.text)));
    }
}

fn check_comment(report: &mut Report, subject: Subject, field: &Member) {
    let key = field.key.as_str();
    let written = subject.written(field);
    let read = field.node.as_str().unwrap_or_default();
    let lost = written.strip_prefix(read).unwrap_or_default().trim_start();
    let is_plain = !written.starts_with(['"', '\'', '|', '>', '[']);
    if !is_plain || !lost.starts_with('#') {
        return;
    }
    // People write a comment with a space after the `#`, following a whole sentence or a name.
    let is_sentence = matches!(key, "description" | "when_to_use");
    let is_comment = lost.starts_with("# ") && (!is_sentence || read.ends_with(['.', '。']));
    if is_comment || lost.contains("claudegen:") {
        return;
    }
    let span = &field.node.span;
    let message = format!(
        "YAML reads ` #` as a comment, so `{key}` is cut off before \"{}\"",
        terminal::excerpt(lost, 30)
    );
    let found = report
        .at(subject, &(span.end - lost.len()..span.end), message)
        .help("put the value in double quotes");
    if !written.contains('\n') {
        found.fix(Fix::replace(
            span,
            frontmatter::render_value(&written.into()),
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::assert_finding;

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
            let text = format!("---\n{given}\n---\n");
            assert_finding(
                &RULE,
                &[(".claude/skills/changelog/SKILL.md", &text)],
                wanted,
            );
        }
    }
}
