//! The flags of `new` that steer the generator rather than set a field of the file.

use crate::claude::facts::field::Field;
use crate::claude::facts::field::Type::{Bool, Strings, Text};
use crate::claude::facts::{Kind, fields};

const TRIGGER: Field = Field::new(
    "trigger",
    Strings,
    "A prompt that should start it; shown to Claude and tested",
);
const NOT_TRIGGER: Field = Field::new(
    "not-trigger",
    Strings,
    "A prompt that should not start it; tested",
);
const TEST_ONLY: Field = Field::new(
    "test-only",
    Strings,
    "A prompt that should start it; tested, and kept from Claude",
);
const EXPAND: Field = Field::new(
    "expand",
    Bool,
    "Let $1, !`command` and @path in the text take effect",
);

const SKILL: &[Field] = &[
    TRIGGER,
    NOT_TRIGGER,
    TEST_ONLY,
    EXPAND,
    Field::new("script", Text, "A script file to bundle with it"),
];
const SUBAGENT: &[Field] = &[TRIGGER, NOT_TRIGGER, TEST_ONLY];
const MCP: &[Field] = &[
    Field::new(
        "with-skill",
        Bool,
        "Also write a skill that says when to use the server",
    ),
    Field::new("description", Text, "What the server is for"),
    TRIGGER,
    NOT_TRIGGER,
    TEST_ONLY,
];
const MEMORY: &[Field] = &[
    Field::new("heading", Text, "The heading to put it under"),
    EXPAND,
];
const RULE: &[Field] = &[EXPAND];
const OUTPUT_STYLE: &[Field] = &[Field::new(
    "select",
    Bool,
    "Switch to the style, even from another",
)];
const WORKFLOW: &[Field] = &[Field::new(
    "description",
    Text,
    "What it does; Claude Code lists it by this",
)];

pub fn of(kind: Kind) -> &'static [Field] {
    match kind {
        Kind::Skill => SKILL,
        Kind::Subagent => SUBAGENT,
        Kind::Mcp => MCP,
        Kind::Memory => MEMORY,
        Kind::Rule => RULE,
        Kind::OutputStyle => OUTPUT_STYLE,
        Kind::Hook => super::hook::options::ALL,
        Kind::Workflow => WORKFLOW,
    }
}

/// Every flag that a kind takes: its options, then its fields. The name is an argument of its own.
pub fn flags(kind: Kind) -> impl Iterator<Item = &'static Field> {
    of(kind)
        .iter()
        .chain(fields::of(kind))
        .filter(|field| field.key != "name")
}
