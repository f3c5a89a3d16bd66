//! One call to the person's Claude Code, with no tools, for an answer that fits a schema.
//!
//! It starts in an empty folder, so nothing of the project is loaded, sent or run.

use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use serde::Deserialize;
use serde_json::Value;

use crate::claude::client::inert::{self, Inert};
use crate::format::{secrets, terminal};
use crate::system::process::{self, Ending, Finished};

/// The client ends a call that has cost this much.
pub const MAX_COST_USD: f64 = 0.5;
const MESSAGE_COLUMNS: usize = 200;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CallError {
    #[error("{program} can't be started: {reason}; install Claude Code, or pass --claude PATH")]
    NotStarted { program: String, reason: String },
    #[error("Claude Code took over {} seconds; --claude-timeout allows more", .0.as_secs())]
    TimedOut(Duration),
    #[error("Claude Code failed: {0}")]
    Failed(String),
}

#[derive(Clone, Debug)]
pub struct Claude {
    pub program: PathBuf,
    pub timeout: Duration,
    pub inert: Inert,
}

pub struct Reply {
    /// Null if the model gave no structured answer.
    pub answer: Result<Value, CallError>,
    pub cost_usd: f64,
}

/// The object that ends a run.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Summary {
    is_error: bool,
    result: String,
    errors: Vec<String>,
    structured_output: Value,
    total_cost_usd: f64,
}

impl Claude {
    pub fn ask(&self, instructions: &str, schema: &Value, question: &str) -> Reply {
        let failed = |error| Reply {
            answer: Err(error),
            cost_usd: 0.0,
        };
        match self.run(instructions, schema, question) {
            Ok(done) if done.ending == Ending::TimedOut => {
                failed(CallError::TimedOut(self.timeout))
            }
            Ok(done) => Reply::read(&done),
            Err(error) => failed(CallError::NotStarted {
                program: self.program.display().to_string(),
                reason: error.to_string(),
            }),
        }
    }

    fn run(&self, instructions: &str, schema: &Value, question: &str) -> io::Result<Finished> {
        let folder = tempfile::tempdir()?;
        let settings = tempfile::NamedTempFile::with_suffix(".json")?;
        fs::write(&settings, self.inert.render_for_no_tools())?;
        let mut command = inert::command(&self.program, settings.path());
        command.current_dir(&folder);
        command.env("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1");
        // Otherwise the model is offered a placeholder for tools that load later.
        command.env("ENABLE_TOOL_SEARCH", "false");
        command.args(["--output-format", "json", "--tools", ""]);
        command.args(["--setting-sources", "user"]);
        command.args(["--max-budget-usd", &MAX_COST_USD.to_string()]);
        command.args(["--system-prompt", instructions]);
        command.args(["--json-schema", &schema.to_string()]);
        process::run(&mut command, question.as_bytes(), self.timeout)
    }
}

impl Reply {
    fn read(done: &Finished) -> Self {
        // With `verbose` in their settings, the client prints a list of all its events.
        let last = match serde_json::from_str(&done.stdout) {
            Ok(Value::Array(mut events)) => events.pop(),
            other => other.ok(),
        };
        let summary = last.and_then(|last| Summary::deserialize(last).ok());
        let is_answered = summary.as_ref().is_some_and(|it| !it.is_error);
        let summary = summary.unwrap_or_default();
        let answer = if is_answered {
            Ok(summary.structured_output)
        } else {
            let errors = summary.errors.join("; ");
            let messages = [summary.result.trim(), &errors, done.stderr.trim()];
            let message = messages.into_iter().find(|it| !it.is_empty());
            let message = secrets::mask(message.unwrap_or("it ended without a result"));
            Err(CallError::Failed(terminal::excerpt(
                &message,
                MESSAGE_COLUMNS,
            )))
        };
        Self {
            answer,
            cost_usd: summary.total_cost_usd,
        }
    }
}
