//! A field is given twice.

use crate::check::rules::prelude::*;
use crate::claude::facts::fields;

pub const RULE: Rule = Rule {
    name: "repeated-field",
    severity: Severity::Error,
    summary: "A field is given twice.",
    explanation: "\
The last value wins and the earlier one is dropped. Two `tools` lines don't add
up.",
    bad: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff.\ntools: Read\ntools: Grep\n---\nReview the diff.\n",
    )],
    good: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff.\ntools: Read, Grep\n---\nReview the diff.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(Role::ALL) {
        for field in subject
            .fields()
            .iter()
            .filter(|field| fields::find(subject.role.kind(), &field.key).is_some())
        {
            let Some(last) = subject
                .field(&field.key)
                .filter(|last| !std::ptr::eq(*last, field))
            else {
                continue;
            };
            let is_same = last.node.to_json() == field.node.to_json();
            report
                .at(
                    subject,
                    &field.key_span,
                    format!(
                        "`{}` is given again below, so Claude Code drops this one",
                        field.key
                    ),
                )
                .severity(if is_same {
                    Severity::Hint
                } else {
                    Severity::Error
                })
                .help("keep one")
                .fix(is_same.then(|| Fix::replace(&subject.lines_of(field), "")));
        }
    }
}
