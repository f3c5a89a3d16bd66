//! A field says what Claude Code assumes anyway.

use crate::check::rules::prelude::*;
use crate::claude::facts::fields;

pub const RULE: Rule = Rule {
    name: "default-value",
    severity: Severity::Hint,
    summary: "A field says what Claude Code assumes anyway.",
    explanation: "\
A field that equals its default changes nothing, and makes the ones that matter
harder to see.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\nuser-invocable: true\n---\nList the commits.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\n---\nList the commits.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(Role::ALL) {
        for field in subject.fields() {
            let default =
                fields::find(subject.role.kind(), &field.key).and_then(|known| known.default);
            // An output style that says so has made the choice that another rule asks for.
            let is_a_choice = field.key == "keep-coding-instructions";
            if default.is_some_and(|default| subject.written(field) == default) && !is_a_choice {
                let is_alone = subject
                    .fields()
                    .iter()
                    .filter(|other| other.key == field.key)
                    .count()
                    == 1;
                report
                    .at(
                        subject,
                        &field.key_span,
                        format!("`{}: {}` is the default", field.key, subject.written(field)),
                    )
                    .help("remove it")
                    .fix(is_alone.then(|| Fix::replace(&subject.lines_of(field), "")));
            }
        }
    }
}
