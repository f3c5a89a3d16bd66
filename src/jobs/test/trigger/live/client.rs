//! Starting `claude -p` so that nothing can run, several at a time and within a spending cap.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use indexmap::IndexSet;
use tempfile::NamedTempFile;

use super::transcript::Transcript;
use crate::claude::client::inert::{self, Inert};
use crate::claude::project::{Layout, Places};
use crate::system::process::{self, Finished};

/// Enough to catch a trigger that follows other tool calls.
const TURNS: &str = "3";
/// After this many failures in a row, the rest would fail as well.
const FAILURES_TO_GIVE_UP: usize = 8;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LiveError {
    #[error("can't start {program}: {reason}; install Claude Code, or pass --claude PATH")]
    NotStarted { program: String, reason: String },
    #[error("Claude Code is not logged in; run `claude` and use /login")]
    LoggedOut,
    #[error("the account's rate limit was reached; try later, or lower --jobs")]
    RateLimited,
    #[error("Claude Code took too long; raise --timeout")]
    TimedOut,
    #[error("the spending cap was reached; raise --max-cost")]
    CapReached,
    #[error("`paths` hides it until a file is read, and a live test lets no tool run")]
    NeedsFile,
    #[error("Claude Code failed: {0}")]
    Failed(String),
}

#[derive(Clone, Debug)]
pub struct Options {
    pub program: PathBuf,
    pub model: Option<String>,
    /// How often each prompt is sent.
    pub runs: usize,
    pub jobs: usize,
    pub timeout: Duration,
    pub max_cost_usd: f64,
    pub inert: Inert,
}

/// What a run sees other than the project as it stands.
#[derive(Debug, Default)]
pub(super) struct Stage {
    /// A copy to load in place of the plugin that we are in.
    pub plugin: Option<PathBuf>,
    pub added: Option<PathBuf>,
    pub hidden_skill: Option<String>,
    pub hidden_agent: Option<String>,
}

#[derive(Debug, Default)]
struct Account {
    calls: usize,
    cost_usd: f64,
    failures_in_a_row: usize,
    /// Once set, no further call starts.
    halted: Option<LiveError>,
}

pub struct Client<'a> {
    options: Options,
    places: &'a Places,
    account: Mutex<Account>,
    on_progress: &'a (dyn Fn() + Sync),
}

impl<'a> Client<'a> {
    /// `on_progress` is called as each call ends or is given up.
    pub fn new(options: Options, places: &'a Places, on_progress: &'a (dyn Fn() + Sync)) -> Self {
        Self {
            options,
            places,
            account: Mutex::default(),
            on_progress,
        }
    }

    /// The calls made so far, and what the client says that they cost.
    pub fn spent(&self) -> (usize, f64) {
        let account = self.account();
        (account.calls, account.cost_usd)
    }

    /// The runs of each prompt.
    /// Every prompt has its first run before any has a second, in case the cap is reached.
    pub(super) fn put(&self, stage: &Stage, prompts: &IndexSet<String>) -> Vec<Vec<Transcript>> {
        let next = AtomicUsize::new(0);
        let total = prompts.len() * self.options.runs;
        let answers = Mutex::new(vec![Vec::new(); prompts.len()]);
        let work = || loop {
            let turn = next.fetch_add(1, Ordering::Relaxed);
            if turn >= total {
                break;
            }
            let index = turn % prompts.len();
            let transcript = self.call(stage, &prompts[index], &["--max-turns", TURNS]);
            answers.lock().unwrap_or_else(PoisonError::into_inner)[index].push(transcript);
        };
        thread::scope(|scope| {
            for _ in 0..self.options.jobs.min(total) {
                scope.spawn(work);
            }
        });
        answers.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Claude's reply to a question, with no tools on offer.
    pub(super) fn ask(&self, question: &str) -> Result<String, LiveError> {
        let transcript = self.call(
            &Stage::default(),
            question,
            &["--max-turns", "1", "--tools", ""],
        );
        transcript.error.map_or(Ok(transcript.reply), Err)
    }

    fn call(&self, stage: &Stage, prompt: &str, arguments: &[&str]) -> Transcript {
        let transcript = match self.allowance() {
            Ok(allowance) => {
                let transcript = match self.run(stage, prompt, arguments, allowance) {
                    Ok(finished) => Transcript::read(&finished),
                    Err(error) => Transcript::failed(LiveError::NotStarted {
                        program: self.options.program.display().to_string(),
                        reason: error.to_string(),
                    }),
                };
                self.record(&transcript);
                transcript
            }
            Err(reason) => Transcript::failed(reason),
        };
        (self.on_progress)();
        transcript
    }

    fn run(
        &self,
        stage: &Stage,
        prompt: &str,
        arguments: &[&str],
        allowance: f64,
    ) -> io::Result<Finished> {
        let mut settings = NamedTempFile::with_suffix(".json")?;
        let text = self
            .options
            .inert
            .render(stage.hidden_skill.as_deref(), stage.hidden_agent.as_deref());
        settings.write_all(text.as_bytes())?;
        let mut command = self.command(stage, settings.path());
        command.args(["--max-budget-usd", &allowance.to_string()]);
        command.args(arguments);
        // Behind a space, the client takes `/clear` or the like as text and not as its own command.
        let input = if prompt.starts_with('/') {
            format!(" {prompt}")
        } else {
            prompt.to_owned()
        };
        process::run(&mut command, input.as_bytes(), self.options.timeout)
    }

    fn command(&self, stage: &Stage, settings: &Path) -> Command {
        let mut command = inert::command(&self.options.program, settings);
        command.current_dir(&self.places.root);
        command.args(["--output-format", "stream-json", "--verbose"]);
        if let Some(model) = &self.options.model {
            command.arg("--model").arg(model);
        }
        if let Some(plugin) = &stage.plugin {
            command.arg("--plugin-dir").arg(plugin);
        } else if self.places.layout == Layout::Plugin {
            command.arg("--plugin-dir").arg(&self.places.root);
        }
        if let Some(folder) = &stage.added {
            command.arg("--add-dir").arg(folder);
        }
        command
    }

    /// What the next call may spend.
    fn allowance(&self) -> Result<f64, LiveError> {
        let account = self.account();
        let left = self.options.max_cost_usd - account.cost_usd;
        match &account.halted {
            Some(reason) => Err(reason.clone()),
            None if left > 0.0 => Ok(left),
            None => Err(LiveError::CapReached),
        }
    }

    fn record(&self, transcript: &Transcript) {
        let mut account = self.account();
        if !matches!(transcript.error, Some(LiveError::NotStarted { .. })) {
            account.calls += 1;
        }
        account.cost_usd += transcript.cost_usd;
        account.failures_in_a_row = if transcript.error.is_some() {
            account.failures_in_a_row + 1
        } else {
            0
        };
        let is_hopeless = matches!(
            transcript.error,
            Some(LiveError::NotStarted { .. } | LiveError::LoggedOut)
        );
        if is_hopeless || account.failures_in_a_row >= FAILURES_TO_GIVE_UP {
            account.halted.clone_from(&transcript.error);
        }
    }

    fn account(&self) -> MutexGuard<'_, Account> {
        self.account.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
