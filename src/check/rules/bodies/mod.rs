//! Placeholders and inline commands that don't do what they seem to.

mod dead_placeholder;
mod inline_command_refused;
mod positional_argument;

use super::prelude::Group;

pub(super) const GROUP: Group = Group {
    title: "Skills' bodies",
    rules: &[
        positional_argument::RULE,
        dead_placeholder::RULE,
        inline_command_refused::RULE,
    ],
};
