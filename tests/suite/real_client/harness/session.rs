//! Setting up one `claude -p` session.

use std::ffi::OsStr;
use std::process::Command;
use std::time::Duration;

use claudegen::internals::process::{self, Ending};
use serde_json::json;

use super::{Answer, Client, Model, Observed};
use crate::support::Sandbox;

const DEADLINE: Duration = Duration::from_secs(300);

/// By default the prompt is "go" and the mode is `bypassPermissions`, so that only the setup can
/// stop a call.
pub struct Session<'a> {
    sandbox: &'a Sandbox,
    command: Command,
    prompt: &'a str,
    mode: Option<&'a str>,
}

impl<'a> Session<'a> {
    pub(super) fn new(client: &Client, sandbox: &'a Sandbox) -> Self {
        let mut command = sandbox.program(&client.path);
        command.env("TMPDIR", sandbox.outside(""));
        Self {
            sandbox,
            command,
            prompt: "go",
            mode: Some("bypassPermissions"),
        }
    }

    pub fn prompt(self, prompt: &'a str) -> Self {
        Self { prompt, ..self }
    }

    pub fn mode(self, mode: &'a str) -> Self {
        Self {
            mode: Some(mode),
            ..self
        }
    }

    /// Passes no mode, so that the settings decide it.
    pub fn mode_from_settings(self) -> Self {
        Self { mode: None, ..self }
    }

    /// Starts in this folder of the project.
    pub fn start_in(mut self, folder: &str) -> Self {
        self.command.current_dir(self.sandbox.path(folder));
        self
    }

    /// More arguments for the client, such as `--plugin-dir`.
    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Accepts the trust dialog first. Until then the client drops the project's allow rules.
    pub fn trusted(self) -> Self {
        let file = "~/.claude.json";
        let mut state = if self.sandbox.has(file) {
            self.sandbox.read_json(file)
        } else {
            json!({})
        };
        state["projects"][self.sandbox.root.to_str().unwrap()]["hasTrustDialogAccepted"] =
            true.into();
        self.sandbox.write(file, state.to_string());
        self
    }

    /// Runs it with a model that gives these answers, one a turn.
    #[track_caller]
    pub fn run(self, answers: impl IntoIterator<Item = Answer>) -> Observed {
        self.run_against(&Model::scripted(answers))
    }

    #[track_caller]
    pub fn run_against(mut self, model: &Model) -> Observed {
        model.connect(&mut self.command).args([
            "-p",
            "--output-format",
            "stream-json",
            "--verbose",
        ]);
        self.command.arg("--include-hook-events");
        if let Some(mode) = self.mode {
            self.command.args(["--permission-mode", mode]);
        }
        let finished = process::run(&mut self.command, self.prompt.as_bytes(), DEADLINE).unwrap();
        assert!(
            matches!(finished.ending, Ending::Exited(_)) && !finished.stdout.is_empty(),
            "{finished:#?}"
        );
        Observed::new(&finished.stdout, model.requests())
    }
}
