//! `split --with-claude`: saying what is sent, making the call, and saying how it went.

use std::path::Path;

use serde::Serialize;

use crate::claude::client::inert::{Inert, MANAGED_FOLDER, NotInert};
use crate::claude::project::Setup;
use crate::cli::new::claude::{ClientArgs, say_cost, say_what_is_sent, spinner};
use crate::cli::output;
use crate::cli::session::Session;
use crate::cli::write::WriteArgs;
use crate::format::secrets;
use crate::format::terminal::count;
use crate::jobs::split::Source;
use crate::jobs::split::ask::{AskError, Question, Verdicts};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Asking your own Claude")]
pub struct ClaudeArgs {
    /// Have your Claude Code judge the sections, in one call on your account with no tools
    #[arg(long)]
    with_claude: bool,

    #[command(flatten)]
    client: ClientArgs,
}

/// How asking Claude went.
#[derive(Debug, Default, Serialize)]
pub struct Asked {
    /// Whether the proposals follow its answer.
    used: bool,
    calls: usize,
    cost_usd: f64,
    /// Why they don't.
    reason: Option<String>,
    #[serde(skip)]
    pub verdicts: Verdicts,
}

/// Why there are no verdicts.
#[derive(Debug, thiserror::Error)]
enum NoVerdicts {
    #[error("Claude was not called, because {0}")]
    NotInert(#[from] NotInert),
    #[error(transparent)]
    Ask(#[from] AskError),
}

impl ClaudeArgs {
    /// `None` unless Claude is wanted. No call is spent on a run that could never write.
    pub fn ask(
        &self,
        sources: &[Source],
        setup: &Setup,
        write: WriteArgs,
        session: &Session,
    ) -> Option<Asked> {
        if !self.with_claude || !(write.yes || write.dry_run || session.can_ask()) {
            return None;
        }
        let mut asked = Asked::default();
        match self.verdicts(sources, setup, &mut asked) {
            Ok(verdicts) => {
                asked.verdicts = verdicts;
                asked.used = true;
            }
            Err(reason) => {
                let reason = secrets::mask(&reason.to_string());
                output::warning(&format!("the sections are judged offline: {reason}"));
                asked.reason = Some(reason);
            }
        }
        Some(asked)
    }

    fn verdicts(
        &self,
        sources: &[Source],
        setup: &Setup,
        spent: &mut Asked,
    ) -> Result<Verdicts, NoVerdicts> {
        let question = Question::about(sources)?;
        let inert = Inert::of(setup, Path::new(MANAGED_FOLDER))?;
        let sections = count(question.section_count(), "section");
        say_what_is_sent(&format!("the heading and first lines of {sections}"));
        let spinner = spinner();
        let attempt = question.ask(&self.client.claude(inert, setup));
        spinner.finish_and_clear();

        spent.calls = attempt.calls;
        spent.cost_usd = attempt.cost_usd;
        say_cost(attempt.calls, attempt.cost_usd);
        Ok(attempt.result?)
    }
}
