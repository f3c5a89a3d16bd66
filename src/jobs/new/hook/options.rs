//! The flags of `new hook` that are no field of a handler.

use crate::claude::facts::field::Field;
use crate::claude::facts::field::Type::{Bool, Globs, Strings, Text};

pub const ALL: &[Field] = &[
    Field::new(
        "no-edit",
        Strings,
        "A path or glob that Claude must never change",
    ),
    Field::new(
        "no-read",
        Strings,
        "A path or glob that Claude must never read",
    ),
    Field::new("no-run", Strings, "A command that Claude must never run"),
    Field::new(
        "ask-edit",
        Strings,
        "A path or glob that Claude must ask to change",
    ),
    Field::new(
        "ask-read",
        Strings,
        "A path or glob that Claude must ask to read",
    ),
    Field::new("ask-run", Strings, "A command that Claude must ask to run"),
    Field::new(
        "except",
        Strings,
        "A command that the guard lets through, such as the migration",
    ),
    Field::new("reason", Text, "Why, or what to do instead; Claude is told"),
    Field::new(
        "strict",
        Bool,
        "Block when the hook itself fails; needs Claude Code 2.1.295",
    ),
    Field::new(
        "allow",
        Strings,
        "A command that may run without a question",
    ),
    Field::new(
        "run",
        Strings,
        "The command that the hook runs; {file} is the edited file",
    ),
    Field::new(
        "whole-project",
        Bool,
        "Don't add the edited file to the command",
    ),
    Field::new(
        "before",
        Strings,
        "A command that waits until --run has passed",
    ),
    Field::new("paths", Globs, "The files that it is about"),
    Field::new(
        "say",
        Strings,
        "Text to tell Claude at start-up or with each prompt",
    ),
    Field::new(
        "file",
        Strings,
        "A file to show Claude at start-up or with each prompt",
    ),
    Field::new(
        "event",
        Text,
        "The event for a handler of your own, such as PreToolUse",
    ),
    Field::new(
        "matcher",
        Text,
        "What the event must be about, such as Edit|Write",
    ),
    Field::new(
        "blocks",
        Strings,
        "A command, file or prompt that your handler must block; tested",
    ),
    Field::new(
        "passes",
        Strings,
        "A command, file or prompt that it must let through; tested",
    ),
];
