//! Asking a person. Call these only when `Session::can_ask`.

use std::fmt::Display;

use inquire::validator::Validation;
use inquire::{Confirm, InquireError, Select, Text};

use super::failure::Failure;
use crate::format::terminal;

const QUOTED_COLUMNS: usize = 60;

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
        .with_page_size(12)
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

/// A line to change in place. `None` if it was emptied.
pub fn revised_line(question: &str, old: &str) -> Result<Option<String>, Failure> {
    // A prompt holds one line, so anything longer can only be kept or removed.
    if old.contains('\n') {
        let question = format!(
            "{question} keep \"{}\"?",
            terminal::excerpt(old, QUOTED_COLUMNS)
        );
        return Ok(confirm(&question, true)?.then(|| old.to_owned()));
    }
    let help = "Enter keeps it; empty it to remove it";
    let new = line(question, old, Some(help), |_| Ok(()))?;
    Ok((!new.is_empty()).then_some(new))
}

/// Each line of a list to change in place, and then any new ones.
pub fn revised_lines(label: &str, old: &[String]) -> Result<Vec<String>, Failure> {
    let question = |kept: &[String]| format!("{label} {}:", kept.len() + 1);
    let mut kept = Vec::new();
    for line in old {
        kept.extend(revised_line(&question(&kept), line)?);
    }
    loop {
        let help = "Add one, or leave it empty to go on";
        let added = line(&question(&kept), "", Some(help), |_| Ok(()))?;
        if added.is_empty() {
            return Ok(kept);
        }
        kept.push(added);
    }
}
