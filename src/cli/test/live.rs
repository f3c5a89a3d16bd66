//! `claudegen test --live`, `--suggest` and `--improve`: the jobs that call Claude, and so ask
//! first.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::json;

use super::{Context, add, table};
use crate::change::plan::Plan;
use crate::claude::client::inert::{Inert, MANAGED_FOLDER};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::output::{self, BOLD, DIM, paint};
use crate::cli::prompt;
use crate::cli::session::Session;
use crate::cli::write::{self, WriteArgs, Written};
use crate::format::terminal::{self, count};
use crate::jobs::test::trigger::live::improve::{self, Improvement, ROUNDS, Trial};
use crate::jobs::test::trigger::live::{self, Client, Options};
use crate::jobs::test::trigger::{self, Subject, Suite};

#[derive(Debug, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Asking the real Claude")]
pub struct Args {
    /// Send each prompt to your own `claude -p`, and count how often it triggers
    #[arg(long)]
    pub live: bool,

    /// Have Claude propose realistic prompts and near misses for NAME
    #[arg(long, conflicts_with_all = ["improve", "since"])]
    pub suggest: bool,

    /// Have Claude rewrite NAME's description from its failures, judged on prompts held out
    #[arg(long, conflicts_with = "since")]
    pub improve: bool,

    /// Write what --suggest or --improve offers, without asking
    #[arg(long, requires = "calls")]
    write: bool,

    /// How often to send each prompt
    #[arg(long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=100))]
    runs: u8,

    /// How many calls to make at a time
    #[arg(long, value_name = "N", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=64))]
    jobs: u8,

    /// Start no more calls once this much is spent
    #[arg(long, value_name = "USD", default_value_t = 5.0, value_parser = dollars)]
    pub max_cost: f64,

    /// How long one call may take
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,

    /// The model to ask [default: the one your Claude Code uses]
    #[arg(long)]
    model: Option<String>,

    /// The Claude Code to run
    #[arg(long, value_name = "PATH", default_value = "claude")]
    claude: PathBuf,
}

impl Args {
    pub fn program(&self, session: &Session) -> PathBuf {
        let is_path = self.claude.components().nth(1).is_some();
        if is_path {
            session.absolute(&self.claude)
        } else {
            self.claude.clone()
        }
    }

    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.into())
    }
}

fn dollars(text: &str) -> Result<f64, &'static str> {
    let amount = text.trim_start_matches('$').parse().ok();
    amount
        .filter(|amount: &f64| amount.is_finite() && *amount > 0.0)
        .ok_or("give an amount above 0, such as 2.50")
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Spent {
    pub calls: usize,
    pub cost_usd: f64,
}

impl fmt::Display for Spent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} to Claude, which reported a cost of ${:.4}.",
            count(self.calls, "call"),
            self.cost_usd
        )
    }
}

pub fn run(
    context: &Context<'_>,
    subjects: &[&Subject<'_>],
    suites: &mut [Suite],
) -> Result<Spent, Failure> {
    let prompts = live::prompts(subjects, suites).len();
    let runs = usize::from(context.args.live.runs);
    let calls = format!(
        "{} to Claude ({}, {} each)",
        count(prompts * runs, "call"),
        count(prompts, "prompt"),
        count(runs, "run")
    );
    with_client(context, prompts * runs, &calls, |client| {
        live::run(client, subjects, suites)
    })
    .map(|((), spent)| spent)
}

pub fn suggest(context: &Context<'_>) -> Result<Outcome, Failure> {
    let (subject, entry) = context.only("--suggest")?;
    let known = subject.cases(context.setup)?;
    let ask = |client: &Client<'_>| live::suggest::suggest(client, context.listing, entry, &known);
    let (cases, spent) = with_client(context, 1, "1 call to Claude", ask)?;
    let cases = cases.inspect_err(|_| output::aside(spent))?;
    let plan = if cases.is_empty() {
        None
    } else {
        Some(subject.add(context.setup, &cases)?)
    };
    if !context.session.is_json() {
        let suite = match &plan {
            Some(plan) => add::suite_after(context, subject, plan)?,
            None => None,
        };
        let result = match &suite {
            Some(suite) => table::brief(suite),
            None => "Claude proposed nothing new.".to_owned(),
        };
        output::result(format!("{result}\n\n{spent}\n"));
    }
    let written = offer(context, plan)?;
    if context.session.is_json() {
        output::json(&json!({
            "suggestions": cases,
            "live": spent,
            "written": written.written,
            "files": written.files,
        }));
    }
    Ok(Outcome::Success)
}

pub fn improve(context: &Context<'_>) -> Result<Outcome, Failure> {
    let Context {
        args,
        setup,
        listing,
        ..
    } = context;
    let (subject, entry) = context.only("--improve")?;
    subject.cases(setup)?;
    let mut suites = trigger::suites(setup, listing, &[subject], args.strict);
    improve::admit(setup, entry, &suites[0])?;
    let pass = live::prompts(&[subject], &suites).len() * usize::from(args.live.runs);
    let most = pass + ROUNDS * (1 + pass);
    let calls = format!(
        "up to {most} calls to Claude \
         ({pass} for the description and for each of {ROUNDS} rewrites)"
    );
    let (improvement, spent) = with_client(context, most, &calls, |client| {
        live::run(client, &[subject], &mut suites);
        improve::improve(client, setup, listing, entry, &suites[0])
    })?;
    let improvement = improvement.inspect_err(|_| output::aside(spent))?;
    if let Some(reason) = &improvement.stopped {
        output::warning(&format!("stopped early: {reason}"));
    }
    if !context.session.is_json() {
        output::result(format!(
            "{}\n\n{}\n{spent}\n",
            table::brief(&suites[0]),
            trials(&improvement)
        ));
    }
    let Written { written, files } = offer(context, improvement.plan(setup, entry))?;
    if context.session.is_json() {
        output::json(&json!({
            "suites": suites,
            "improvement": improvement,
            "live": spent,
            "written": written,
            "files": files,
        }));
    }
    Ok(if improvement.best.is_some() || suites[0].passed() {
        Outcome::Success
    } else {
        Outcome::Findings
    })
}

fn trials(improvement: &Improvement) -> String {
    let row = |label: &str, trial: &Trial| {
        let shares = format!(
            "{label:<9}{:>8.0}%{:>9.0}%  ",
            trial.training * 100.0,
            trial.held_out * 100.0
        );
        let room = output::columns().saturating_sub(shares.len());
        shares + &terminal::excerpt(&trial.description, room)
    };
    let mut lines = vec![
        paint(DIM, "right on  training  held out  description"),
        row("now", &improvement.original),
    ];
    for (index, trial) in improvement.rewrites.iter().enumerate() {
        if improvement.best == Some(index) {
            lines.push(paint(BOLD, row("best", trial)));
        } else {
            lines.push(row("rewrite", trial));
        }
    }
    lines.push(match improvement.best {
        Some(_) => String::new(),
        None => "\nNo rewrite does better, so the description stays.".to_owned(),
    });
    lines.join("\n")
}

/// `--yes` agrees to the spending alone.
/// What Claude wrote goes in with `--write`, or once a person has seen it.
fn offer(context: &Context<'_>, plan: Option<Plan>) -> Result<Written, Failure> {
    let Some(plan) = plan else {
        return Ok(Written {
            written: false,
            files: Vec::new(),
        });
    };
    let args = context.write_args(context.args.live.write);
    let is_only_shown = !args.yes && !context.session.can_ask();
    let written = write::commit(
        &plan,
        WriteArgs {
            dry_run: args.dry_run || is_only_shown,
            ..args
        },
        context.session,
    )?;
    if is_only_shown {
        output::note("nothing was written; --write applies what is offered");
    }
    Ok(written)
}

/// States the calls, gets a yes, and does the job behind a progress bar.
fn with_client<T>(
    context: &Context<'_>,
    most: usize,
    calls: &str,
    job: impl FnOnce(&Client<'_>) -> T,
) -> Result<(T, Spent), Failure> {
    let args = &context.args.live;
    let session = context.session;
    let inert = Inert::of(context.setup, Path::new(MANAGED_FOLDER)).map_err(|reason| {
        Failure::refused(format!(
            "Claude was not called, because {reason}\n`claudegen test` alone estimates offline."
        ))
    })?;
    if most > 0 {
        let withheld: Vec<_> = inert.withheld_variables().collect();
        if !withheld.is_empty() {
            output::note(&format!(
                "the calls go without the project's {}; export any that you need",
                withheld.join(", ")
            ));
        }
        let statement = format!(
            "This makes {calls} on your account, and stops at ${}.",
            args.max_cost
        );
        output::aside(output::wrap(&statement, "", ""));
        match (context.args.yes, session.can_ask()) {
            (true, _) => {}
            (false, true) if prompt::confirm("Go ahead?", false)? => {}
            (false, true) => return Err(Failure::Cancelled),
            (false, false) => {
                return Err(Failure::misuse(
                    "there is no terminal to confirm in; pass --yes to make the calls",
                ));
            }
        }
    }
    let options = Options {
        program: args.program(session),
        model: args.model.clone(),
        runs: args.runs.into(),
        jobs: args.jobs.into(),
        timeout: args.timeout(),
        max_cost_usd: args.max_cost,
        inert,
    };
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} calls, {elapsed}")?;
    let bar = ProgressBar::new(most as u64).with_style(style);
    bar.enable_steady_tick(Duration::from_millis(500));
    let advance = || bar.inc(1);
    let client = Client::new(options, &context.setup.places, &advance);
    let result = job(&client);
    bar.finish_and_clear();
    let (calls, cost_usd) = client.spent();
    Ok((result, Spent { calls, cost_usd }))
}
