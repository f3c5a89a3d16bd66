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
        "---\nname: reviewer\ndescription: Reviews a diff.\ntools: Read\ntools: Grep\n---\n\
         Review the diff.\n",
    )],
    good: &[file(
        ".claude/agents/reviewer.md",
        "---\nname: reviewer\ndescription: Reviews a diff.\ntools: Read, Grep\n---\n\
         Review the diff.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(Role::ALL) {
        for field in subject.fields() {
            let key = &field.key;
            if subject.is_in_force(field) || fields::find(subject.role.kind(), key).is_none() {
                continue;
            }
            let message = format!("`{key}` is given again below, so Claude Code drops this one");
            let found = report
                .at(subject, &field.key_span, message)
                .help("keep one");
            let value = field.node.to_json();
            if subject
                .field(key)
                .is_some_and(|last| last.node.to_json() == value)
            {
                found
                    .severity(Severity::Hint)
                    .fix(Fix::replace(&subject.lines_of(field), ""));
            }
        }
    }
}
