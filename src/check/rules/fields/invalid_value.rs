//! A field has a value that Claude Code doesn't take.

use crate::check::rules::prelude::*;
use crate::claude::facts::field::Type;
use crate::claude::facts::{fields, names};
use crate::format::spelling;
use crate::format::tree::{Member, Value};
use crate::format::{frontmatter, terminal};

pub const RULE: Rule = Rule {
    name: "invalid-value",
    severity: Severity::Error,
    summary: "A field has a value that Claude Code doesn't take.",
    explanation: "\
The file still loads, and the field is dropped without a word. Choices are
case-sensitive. A model that is neither an alias nor a Claude id is sent to the
API as it stands, which only a gateway may accept.",
    bad: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\ncontext: forked\n---\nList the commits.\n",
    )],
    good: &[file(
        ".claude/skills/changelog/SKILL.md",
        "---\ndescription: Drafts the changelog.\ncontext: fork\n---\nList the commits.\n",
    )],
    check,
};

fn check(cx: &Context, report: &mut Report) {
    for subject in cx.subjects(Role::ALL) {
        for field in subject.fields() {
            let Some(known) = fields::find(subject.role.kind(), &field.key) else {
                continue;
            };
            let is_last = subject
                .field(&field.key)
                .is_some_and(|last| std::ptr::eq(last, field));
            if !is_last || fits(subject, field, known.value_type) {
                continue;
            }
            let (key, text) = (&field.key, subject.frontmatter.text(&field.key));
            let given = text
                .as_ref()
                .map_or(field.node.type_name().to_owned(), |text| {
                    format!("`{}`", terminal::excerpt(text, 40))
                });
            let choices = match known.value_type {
                Type::Choice(choices) | Type::ChoiceOrInteger(choices) => choices,
                Type::Model => names::MODEL_ALIASES,
                Type::Bool => &["true", "false"],
                _ => &[],
            };
            let meant = text.as_deref().and_then(|text| {
                spelling::nearest(text, choices.iter().copied()).or(choices
                    .iter()
                    .copied()
                    .find(|choice| text.starts_with(choice) && *choice == "fork"))
            });
            let (severity, effect) = match (known.value_type, key.as_str()) {
                (Type::Model, _) if meant.is_none() => (
                    Severity::Warning,
                    "is not a Claude model, so its requests fail unless a gateway serves it",
                ),
                (Type::Model, _) => (
                    Severity::Error,
                    "is not a Claude model, so its requests fail",
                ),
                (_, "color") => (
                    Severity::Warning,
                    "is not a colour that Claude Code has, so it is ignored",
                ),
                (_, "description") => (
                    Severity::Error,
                    "is not text, so Claude is shown the body's first line instead",
                ),
                (_, "tools") => (Severity::Error, "names no tool, so the subagent gets none"),
                (_, "mcpServers") => (Severity::Error, "is not a list, so Claude Code ignores it"),
                _ => (
                    Severity::Error,
                    "is not a value it takes, so Claude Code ignores it",
                ),
            };
            let wanted = if key == "mcpServers" {
                "a list of names, or of `- name: {definition}`".to_owned()
            } else {
                known.value_type.describe()
            };
            let wakes = ["permissionMode", "memory"].contains(&key.as_str());
            report
                .at(
                    subject,
                    &field.node.span,
                    format!("`{key}` is {given}, which {effect}"),
                )
                .severity(severity)
                .help(meant.map_or_else(
                    || format!("it must be {wanted}"),
                    |meant| format!("write `{meant}`"),
                ))
                .fix(meant.map(|meant| Fix::replace(&field.node.span, meant).waking_if(wakes)));
        }
    }
}

fn fits(subject: Subject, field: &Member, value_type: Type) -> bool {
    let (node, text) = (&field.node, subject.frontmatter.text(&field.key));
    let is = |test: &dyn Fn(&str) -> bool| {
        text.as_deref()
            .is_some_and(|text| text.is_empty() || test(text))
    };
    match (value_type, field.key.as_str()) {
        _ if node.value == Value::Null => true,
        // These are free in form, or have rules of their own.
        (Type::Tree | Type::Pairs, _)
        | (_, "argument-hint" | "compatibility" | "license" | "when_to_use" | "arguments") => true,
        (_, "name" | "description") if subject.role == Role::Agent => true,
        (_, "mcpServers") => node.is_list(),
        (_, "context") if text.as_deref() == Some("inline") => true,
        (Type::Text, _) => text.is_some(),
        (Type::Bool, _) => is(&|text| frontmatter::parse_bool(text).is_some()),
        (Type::Integer { min }, _) => {
            is(&|text| text.parse().is_ok_and(|number: u64| number >= min))
        }
        (Type::Choice(choices), "effort") | (Type::ChoiceOrInteger(choices), _) => {
            is(&|text| choices.contains(&&*text.to_lowercase()) || text.parse::<u64>().is_ok())
        }
        (Type::Choice(choices), _) => is(&|text| choices.contains(&text)),
        (Type::Model, _) => is(&|text| names::is_model(&text.to_lowercase())),
        (Type::Names | Type::Strings | Type::Tools | Type::Globs, _) => {
            node.as_str().is_some() || node.is_list()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::rules::testing::findings;

    #[test]
    fn takes_what_the_client_takes() {
        for (given, wanted) in [
            ("model: Sonnet\nmaxTurns: \"5\"\nbackground: yes", ""),
            ("model: gpt-4o", "warning"),
            ("permissionMode: accept-edits", "error"),
            ("memory: true", "error"),
            ("tools:\n  read: true", "gets none"),
            ("maxTurns: 0", "error"),
        ] {
            let found = findings(
                &RULE,
                &[(
                    ".claude/agents/reviewer.md",
                    &format!("---\nname: a\ndescription: b\n{given}\n---\n"),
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
