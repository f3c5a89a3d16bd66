//! Asking a person. Call these only when `Session::can_ask`.

use std::fmt::Display;

use inquire::validator::Validation;
use inquire::{Confirm, InquireError, Select, Text};

use super::failure::Failure;
use crate::format::terminal;

pub fn failure(error: InquireError) -> Failure {
    match error {
        InquireError::OperationCanceled | InquireError::OperationInterrupted => Failure::Cancelled,
        other => other.into(),
    }
}

pub fn confirm(question: &str, default: bool) -> Result<bool, Failure> {
    confirm_with_help(question, default, None)
}

pub fn confirm_with_help(
    question: &str,
    default: bool,
    help: Option<&str>,
) -> Result<bool, Failure> {
    let mut confirm = Confirm::new(question).with_default(default);
    confirm.help_message = help;
    confirm.prompt().map_err(failure)
}

/// The index of the chosen option.
pub fn choose(question: &str, options: Vec<impl Display>, start: usize) -> Result<usize, Failure> {
    let select = Select::new(question, options)
        .with_starting_cursor(start)
        .with_page_size(10)
        .without_filtering();
    // Of an option in columns, only the first is left on screen.
    let select = select.with_formatter(&|chosen| {
        chosen
            .value
            .to_string()
            .split("  ")
            .next()
            .unwrap_or_default()
            .to_owned()
    });
    Ok(select
        .with_help_message("↑↓ to move, Enter to choose, Esc to cancel")
        .raw_prompt()
        .map_err(failure)?
        .index)
}

/// One line, starting from `filled`, asked again until `check` finds no fault.
pub fn line(
    question: &str,
    filled: &str,
    help: Option<&str>,
    check: impl Fn(&str) -> Result<(), String> + Clone,
) -> Result<String, Failure> {
    let filled = terminal::clean(filled);
    let validator = move |answer: &str| {
        Ok(check(answer.trim()).map_or_else(
            |fault| Validation::Invalid(fault.into()),
            |()| Validation::Valid,
        ))
    };
    let mut text = Text::new(question)
        .with_initial_value(&filled)
        .with_validator(validator);
    text.help_message = help;
    Ok(text.prompt().map_err(failure)?.trim().to_owned())
}
