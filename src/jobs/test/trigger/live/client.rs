//! Starting `claude -p` so that nothing in the project can run, several at a time and within a spending cap.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use indexmap::IndexSet;
use serde_json::json;

use super::transcript::Transcript;
use crate::claude::project::{Layout, Places};
use crate::system::process;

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

    /// The runs of each prompt. Every prompt has its first run before any has a second, in case the cap is reached.
    pub(super) fn put(&self, stage: &Stage, prompts: &IndexSet<String>) -> Vec<Vec<Transcript>> {
        let (next, total) = (AtomicUsize::new(0), prompts.len() * self.options.runs);
        let answers = Mutex::new(vec![Vec::new(); prompts.len()]);
        let work = || {
            let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for index in turns
                .take_while(|turn| *turn < total)
                .map(|turn| turn % prompts.len())
            {
                let transcript = self.call(stage, &prompts[index], &["--max-turns", TURNS]);
                answers.lock().unwrap_or_else(PoisonError::into_inner)[index].push(transcript);
            }
        };
        thread::scope(|scope| {
            (0..self.options.jobs.min(total)).for_each(|_| drop(scope.spawn(work)))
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
        let transcript = self
            .allowance()
            .map_or_else(Transcript::failed, |allowance| {
                let mut command = self.command(stage);
                command
                    .args(["--max-budget-usd", &allowance.to_string()])
                    .args(arguments);
                // Behind a space, the client takes `/clear` or the like as text and not as its own command.
                let input = if prompt.starts_with('/') {
                    format!(" {prompt}")
                } else {
                    prompt.to_owned()
                };
                let transcript =
                    match process::run(&mut command, input.as_bytes(), self.options.timeout) {
                        Ok(done) => Transcript::read(&done),
                        Err(error) => Transcript::failed(LiveError::NotStarted {
                            program: self.options.program.display().to_string(),
                            reason: error.to_string(),
                        }),
                    };
                self.record(&transcript);
                transcript
            });
        (self.on_progress)();
        transcript
    }

    fn command(&self, stage: &Stage) -> Command {
        let denied = Vec::from_iter(
            stage
                .hidden_agent
                .as_ref()
                .map(|name| format!("Agent({name})")),
        );
        // With every tool set to ask and nobody to ask, each call is refused, yet the model is offered all as usual.
        let mut settings = json!({
            "disableAllHooks": true,
            "disableSkillShellExecution": true,
            "permissions": {"ask": ["*"], "deny": denied},
        });
        if let Some(name) = &stage.hidden_skill {
            settings["skillOverrides"] = json!({ name: "off" });
        }
        let own_plugin = (self.places.layout == Layout::Plugin).then_some(&self.places.root);
        let optional = [
            ("--model", self.options.model.as_ref().map(OsString::from)),
            (
                "--plugin-dir",
                stage.plugin.as_ref().or(own_plugin).map(OsString::from),
            ),
            ("--add-dir", stage.added.as_ref().map(OsString::from)),
        ];
        let mut command = Command::new(&self.options.program);
        command
            .current_dir(&self.places.root)
            // Set when Claude Code itself runs us; some versions then refuse to start.
            .env_remove("CLAUDECODE")
            .args([
                "-p",
                "--output-format",
                "stream-json",
                "--verbose",
                "--no-session-persistence",
            ])
            .args([
                "--permission-mode",
                "dontAsk",
                "--strict-mcp-config",
                "--settings",
                &settings.to_string(),
            ])
            .args(
                optional
                    .into_iter()
                    .filter_map(|(flag, value)| Some([flag.into(), value?]))
                    .flatten(),
            );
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
        account.calls += usize::from(!matches!(
            transcript.error,
            Some(LiveError::NotStarted { .. })
        ));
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
