//! Frontmatter fields and values that the client passes over.

mod agent_tool_pattern;
mod borrowed_field;
mod default_value;
mod field_without_effect;
mod invalid_value;
mod misspelt_field;
mod newer_than_client;
mod repeated_field;
mod stripped_tool;
mod truncated_value;
mod unknown_field;
mod unknown_tool;
mod unportable_skill;

use super::prelude::{Fix, Group, Role, Subject};
use crate::check::subject::could_wake;
use crate::claude::facts::fields;
use crate::format::spelling;
use crate::format::tree::Member;

pub(super) const GROUP: Group = Group {
    title: "Ignored fields",
    rules: &[
        misspelt_field::RULE,
        borrowed_field::RULE,
        field_without_effect::RULE,
        invalid_value::RULE,
        truncated_value::RULE,
        repeated_field::RULE,
        unknown_tool::RULE,
        stripped_tool::RULE,
        agent_tool_pattern::RULE,
        unknown_field::RULE,
        default_value::RULE,
        unportable_skill::RULE,
        newer_than_client::RULE,
    ],
};

/// Words that are a letter away from a field and yet mean something else.
const NO_SLIPS: &[&str] = &[
    "mode", "models", "agents", "content", "contexts", "names", "licence", "role", "goals", "hook",
];

/// A key in lower case, without separators.
fn fold(key: &str) -> String {
    key.replace(['-', '_', ' '], "").to_lowercase()
}

/// The field that an unknown key is a slip for.
fn slip_for(subject: Subject, key: &str) -> Option<&'static str> {
    let known = fields::of(subject.role.kind())
        .iter()
        .map(|field| field.key);
    if known.clone().any(|known| known == key)
        || NO_SLIPS.contains(&key)
        || (subject.role == Role::Agent && fold(key) == "allowedtools")
    {
        return None;
    }
    spelling::nearest(key, known)
        .filter(|meant| !["license", "metadata", "compatibility"].contains(meant))
}

/// What follows from the lack of a field, as the end of a sentence.
fn consequence(subject: Subject, lacking: &str) -> &'static str {
    match (subject.role, lacking) {
        _ if subject.field(lacking).is_some() => "",
        (Role::Agent, "tools") => ", so it gets every tool",
        (_, "disallowedTools" | "disallowed-tools") => ", so no tool is taken away",
        (Role::Rule, "paths") => ", so it loads in every session",
        (_, "disable-model-invocation") => ", so Claude can start it unasked",
        (_, "user-invocable") => ", so it stays in the `/` menu",
        (_, "when_to_use" | "description") => ", so Claude never sees this text",
        _ => "",
    }
}

fn rename(subject: Subject, field: &Member, key: &str) -> Fix {
    // A subagent that gets its name or description loads for the first time.
    let is_loading = subject.role == Role::Agent && ["name", "description"].contains(&key);
    let wakes = [
        "allowed-tools",
        "hooks",
        "mcpServers",
        "permissionMode",
        "memory",
    ]
    .contains(&key);
    Fix::replace(&field.key_span, key).waking_if(wakes || (is_loading && could_wake(&subject.text)))
}
