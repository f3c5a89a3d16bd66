//! A field has a value that Claude Code doesn't take.

use crate::check::rules::loading::is_documentation;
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
            if let Some(known) = fields::find(subject.role.kind(), &field.key)
                && subject.is_in_force(field)
                && !fits(subject, field, known.value_type)
            {
                describe(report, subject, field, known.value_type);
            }
        }
    }
}

fn describe(report: &mut Report, subject: Subject, field: &Member, value_type: Type) {
    let key = field.key.as_str();
    let text = subject.frontmatter.text(key);
    let given = match &text {
        Some(text) => format!("`{}`", terminal::excerpt(text, 40)),
        None => field.node.type_name().to_owned(),
    };
    let meant = text.and_then(|text| nearest_choice(&text, value_type));
    let is_model = value_type == Type::Model;
    let effect = match key {
        _ if is_model && meant.is_some() => "is not a Claude model, so its requests fail",
        _ if is_model => "is not a Claude model, so its requests fail unless a gateway serves it",
        "color" => "is not a colour that Claude Code has, so it is ignored",
        "description" => "is not text, so Claude is shown the body's first line instead",
        "tools" => "names no tool, so the subagent gets none",
        "mcpServers" => "is not a list, so Claude Code ignores it",
        _ => "is not a value it takes, so Claude Code ignores it",
    };
    let message = format!("`{key}` is {given}, which {effect}");
    let found = report.at(subject, &field.node.span, message);
    let is_template = subject.role == Role::Agent && is_documentation(&subject.path);
    // Other tools list background reading under this key.
    let is_foreign = key == "context" && (field.node.is_list() || field.node.is_map());
    if key == "color" || is_template || is_foreign {
        found.severity(Severity::Hint);
    } else if is_model && meant.is_none() {
        found.severity(Severity::Warning);
    }
    if let Some(meant) = meant {
        let wakes = ["permissionMode", "memory"].contains(&key);
        found
            .help(format!("write `{meant}`"))
            .fix(Fix::replace(&field.node.span, meant).waking_if(wakes));
    } else if key == "mcpServers" {
        found.help("it must be a list of names, or of `- name: {definition}`");
    } else {
        found.help(format!("it must be {}", value_type.describe()));
    }
}

fn nearest_choice(text: &str, value_type: Type) -> Option<&'static str> {
    let choices = match value_type {
        Type::Choice(choices) | Type::ChoiceOrInteger(choices) => choices,
        Type::Model => names::MODEL_ALIASES,
        Type::Bool => &["true", "false"],
        _ => return None,
    };
    if text.starts_with("fork") && choices.contains(&"fork") {
        return Some("fork");
    }
    spelling::nearest(text, choices.iter().copied())
}

fn fits(subject: Subject, field: &Member, value_type: Type) -> bool {
    let node = &field.node;
    let text = subject.frontmatter.text(&field.key);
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
