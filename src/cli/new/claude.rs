//! `new --with-claude`: saying what is sent, making the call, and saying how it went.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fmt};

use indicatif::ProgressBar;
use serde::Serialize;

use super::batch::Item;
use crate::claude::client::inert::{Inert, MANAGED_FOLDER, NotInert};
use crate::claude::project::Setup;
use crate::cli::output;
use crate::cli::session::Session;
use crate::cli::write::WriteArgs;
use crate::format::secrets;
use crate::format::terminal::count;
use crate::jobs::new::Request;
use crate::jobs::new::redraft::{self, Claude, MAX_COST_USD, Question, RedraftError};

const PROGRAM: &str = "claude";
const TIMEOUT_SECONDS: u32 = 90;

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Asking your own Claude")]
pub struct ClaudeArgs {
    /// Have your Claude Code word it, in one call on your account with no tools
    #[arg(long, conflicts_with = "brief")]
    with_claude: bool,

    #[command(flatten)]
    client: ClientArgs,
}

/// How to start the person's Claude Code.
#[derive(Debug, Default, clap::Args)]
pub struct ClientArgs {
    /// The Claude Code to run [default: claude]
    #[arg(long, value_name = "PATH")]
    claude: Option<PathBuf>,

    /// How long the call may take [default: 90]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    claude_timeout: Option<u32>,
}

/// How asking Claude went.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Redrafted {
    /// Whether the files are written from its answer.
    pub used: bool,
    calls: usize,
    cost_usd: f64,
    /// Why they are not.
    reason: Option<String>,
}

impl fmt::Display for Redrafted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.reason {
            Some(reason) => write!(f, "This is not Claude's draft: {reason}"),
            None => write!(f, "Claude drafted this, for ${:.4}.", self.cost_usd),
        }
    }
}

impl ClaudeArgs {
    /// Whether Claude drafts unasked. No call is spent on a run that could never write.
    pub fn calls(&self, write: WriteArgs, session: &Session) -> bool {
        self.with_claude && (write.yes || write.dry_run || session.can_ask())
    }

    pub fn is_installed(&self) -> bool {
        let file = format!("{PROGRAM}{}", env::consts::EXE_SUFFIX);
        let path = env::var_os("PATH").unwrap_or_default();
        self.client.claude.is_some() || env::split_paths(&path).any(|it| it.join(&file).is_file())
    }
}

impl ClientArgs {
    pub fn claude(&self, inert: Inert, setup: &Setup) -> Claude {
        let program = match &self.claude {
            Some(path) if path.components().nth(1).is_some() => setup.places.cwd.join(path),
            Some(name) => name.clone(),
            None => PROGRAM.into(),
        };
        let seconds = self.claude_timeout.unwrap_or(TIMEOUT_SECONDS);
        Claude {
            program,
            timeout: Duration::from_secs(seconds.into()),
            inert,
        }
    }
}

pub fn can_redraft(item: &Item) -> bool {
    item.edited.is_none() && redraft::is_possible(&item.request)
}

/// Puts Claude's draft in the item, or leaves the item as it is and says why.
/// `others` are the same text as the other kinds that it may be.
pub fn redraft(item: &mut Item, others: &[Request], args: &ClaudeArgs, setup: &Setup) {
    let choices = [std::slice::from_ref(&item.request), others].concat();
    let mut redrafted = Redrafted::default();
    match ask(&choices, args, setup, &mut redrafted) {
        Ok(request) => {
            item.request = request;
            redrafted.used = true;
        }
        Err(reason) => {
            let reason = secrets::mask(&reason.to_string());
            let kept = match item.request.brief {
                Some(_) => "the draft stays as it was",
                None => "the offline draft is used",
            };
            output::warning(&format!("{kept}: {reason}"));
            redrafted.reason = Some(reason);
        }
    }
    item.redrafted = Some(redrafted);
}

/// Why there is no draft from Claude.
#[derive(Debug, thiserror::Error)]
enum NoDraft {
    #[error(
        "Claude was not called, because it only words a typed text as a skill, subagent, \
         memory line, rule or output style"
    )]
    OtherKind,
    #[error("Claude was not called, because {0}")]
    NotInert(#[from] NotInert),
    #[error(transparent)]
    Redraft(#[from] RedraftError),
}

fn ask(
    choices: &[Request],
    args: &ClaudeArgs,
    setup: &Setup,
    spent: &mut Redrafted,
) -> Result<Request, NoDraft> {
    if !choices.iter().any(redraft::is_possible) {
        return Err(NoDraft::OtherKind);
    }
    let inert = Inert::of(setup, Path::new(MANAGED_FOLDER))?;
    let question = Question::about(choices, setup);
    say_what_is_sent(&question.contents());
    let has_masked_text = question.has_masked_text;

    let spinner = spinner();
    let attempt = redraft::redraft(&args.client.claude(inert, setup), question, choices, setup);
    spinner.finish_and_clear();

    spent.calls = attempt.calls;
    spent.cost_usd = attempt.cost_usd;
    say_cost(attempt.calls, attempt.cost_usd);
    let accepted = attempt.result?;
    for grant in &accepted.withheld {
        output::note(&format!(
            "Claude's draft asked for {grant}, and didn't get it"
        ));
    }
    if has_masked_text {
        output::warning(&format!(
            "the text holds a secret, for which Claude's draft has {}",
            secrets::MASK
        ));
    }
    Ok(accepted.request)
}

pub fn say_what_is_sent(contents: &str) {
    let statement = format!(
        "Sending Claude {contents}, with secrets masked. This is one call on your account, or two \
         if the answer is turned down. Each stops at ${MAX_COST_USD:.2}."
    );
    output::aside(output::wrap(&statement, "", ""));
}

pub fn spinner() -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message("Waiting for Claude");
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}

pub fn say_cost(calls: usize, cost_usd: f64) {
    if calls > 0 {
        let calls = count(calls, "call");
        output::aside(format!(
            "{calls} to Claude, which reported a cost of ${cost_usd:.4}."
        ));
    }
}
