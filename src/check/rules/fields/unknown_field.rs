//! A field is one that claudegen doesn't know.

use super::{borrowed_field, slip_for};
use crate::check::rules::prelude::*;
use crate::claude::facts::{Version, fields};

pub const RULE: Rule = Rule {
    name: "unknown-field",
    severity: Severity::Hint,
    summary: "A field is one that claudegen doesn't know.",
    explanation: "\
Claude Code ignores unknown keys. This one may be for another tool, or newer
than claudegen. Plain labels such as `version`, `author` and `tags` are passed
over.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\nrun-on-save: true\n---\nList the commits.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\n---\nList the commits.\n",
    )],
    check,
};

/// Keys that only label a file, and that nobody expects the client to act on.
const LABELS: &[&str] = &[
    "author",
    "authors",
    "category",
    "created",
    "date",
    "description",
    "homepage",
    "id",
    "keywords",
    "license",
    "metadata",
    "name",
    "origin",
    "owner",
    "source",
    "tags",
    "title",
    "type",
    "updated",
    "version",
];

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(Role::ALL) {
        let is_unknown = |key: &str| {
            fields::find(subject.role.kind(), key).is_none()
                && !LABELS.contains(&key)
                && slip_for(subject, key).is_none()
                && !borrowed_field::is_borrowed(subject.role, key)
        };
        let unknown: Vec<_> = subject
            .fields()
            .iter()
            .filter(|field| is_unknown(&field.key))
            .collect();
        if let Some(first) = unknown.first() {
            let keys = unknown
                .iter()
                .map(|field| field.key.as_str())
                .collect::<Vec<_>>()
                .join("`, `");
            let message = format!(
                "Claude Code {} doesn't read `{keys}` in this {}",
                Version::PROBED,
                subject.role
            );
            report
                .at(subject, &first.key_span, message)
                .help("remove it, unless it is for another tool or a later release");
        }
    }
}
