//! A field is a slip for one that Claude Code reads.

use super::{consequence, rename, slip_for};
use crate::check::rules::prelude::*;
use crate::claude::facts::fields;

pub const RULE: Rule = Rule {
    name: "misspelt-field",
    severity: Severity::Error,
    summary: "A field is a slip for one that Claude Code reads.",
    explanation: "\
Claude Code ignores a key that it doesn't know, without a word. Skills use
kebab-case, except for `when_to_use`. Subagents use camelCase. No other spelling
works.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\ndisable_model_invocation: true\n---\n\
         List the commits.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\ndisable-model-invocation: true\n---\n\
         List the commits.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(Role::ALL) {
        for field in subject.fields() {
            let Some(meant) = slip_for(subject, &field.key) else {
                continue;
            };
            let is_default = fields::find(subject.role.kind(), meant)
                .is_some_and(|known| known.default == Some(subject.written(field)));
            let effect = if is_default {
                ""
            } else {
                consequence(subject, meant)
            };
            let message = format!(
                "Claude Code reads `{meant}` and ignores `{}`{effect}",
                field.key
            );
            let found = report.at(subject, &field.key_span, message);
            if subject.field(meant).is_some() {
                found.severity(Severity::Hint).help("remove it");
            } else {
                found.severity(if is_default {
                    Severity::Hint
                } else {
                    Severity::Error
                });
                found
                    .help(format!("rename it to `{meant}`"))
                    .fix(rename(subject, field, meant));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::findings;

    #[test]
    fn tells_a_slip_from_a_stranger() {
        for (given, wanted) in [
            ("Description", "`description`"),
            ("when-to-use", "`when_to_use`"),
            ("user-invokable", "`user-invocable`"),
            ("allowedTools", "`allowed-tools`"),
            ("version", ""),
            ("mode", ""),
            ("agents", ""),
            ("content", ""),
        ] {
            let found = findings(
                &RULE,
                &[(
                    ".claude/skills/changelog/SKILL.md",
                    &format!("---\n{given}: x\n---\n"),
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
