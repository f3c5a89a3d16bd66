//! Placeholders and inline commands that don't do what they seem to.

mod call_refused;
pub(super) mod calls;
mod dead_placeholder;
mod inline_command_refused;
mod positional_argument;
mod variable_not_filled;

use super::prelude::Group;

pub(super) const GROUP: Group = Group {
    title: "Skills' bodies",
    rules: &[
        positional_argument::RULE,
        dead_placeholder::RULE,
        variable_not_filled::RULE,
        inline_command_refused::RULE,
        call_refused::RULE,
    ],
};
