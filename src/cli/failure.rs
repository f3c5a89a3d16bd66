//! The one mapping from how a command ended to its exit code.

use std::fmt::Display;
use std::process::ExitCode;

use super::output;
use super::session::Format;

/// How a command that ran to its end went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Success,
    /// Findings or failed tests, which the command has already printed.
    Findings,
}

#[derive(Debug)]
pub enum Failure {
    /// The command line can't be carried out as given.
    Misuse(String),
    /// The command was understood and not done. Any library error converts to this.
    Refused(String),
    /// The person pressed Esc or Ctrl-C, or said no.
    Cancelled,
}

impl Failure {
    pub fn misuse(reason: impl Display) -> Self {
        Self::Misuse(reason.to_string())
    }

    pub fn refused(reason: impl Display) -> Self {
        Self::Refused(reason.to_string())
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::refused(error)
    }
}

pub fn exit_code(result: Result<Outcome, Failure>, format: Format) -> ExitCode {
    let (code, message) = match result {
        Ok(Outcome::Success) => return ExitCode::SUCCESS,
        Ok(Outcome::Findings) => return ExitCode::FAILURE,
        Err(Failure::Cancelled) => {
            output::aside("Cancelled. Nothing was written.");
            return ExitCode::FAILURE;
        }
        Err(Failure::Refused(message)) => (1, message),
        Err(Failure::Misuse(message)) => (2, message),
    };
    output::error(&message);
    if format == Format::Json && !output::has_printed_json() {
        output::json(&serde_json::json!({ "error": message }));
    }
    ExitCode::from(code)
}
