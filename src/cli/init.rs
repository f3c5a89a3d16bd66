//! `claudegen init`: propose a setup from what the repository says about itself.

use serde::Serialize;

use super::failure::{Failure, Outcome};
use super::output::{self, BOLD, DIM, DOUBT, GOOD, TYPED, paint};
use super::picks::Picks;
use super::prompt;
use super::session::Session;
use super::write::{self, WriteArgs, Written};
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::terminal;
use crate::jobs::init::{self, Proposal};
use crate::jobs::mine::{self, Candidate, Sources};
use crate::jobs::split::Source;
use crate::runtime::hook;

const INDENT: &str = "      ";
const MOST_ROWS: usize = 15;
const MOST_REPEATS: usize = 5;

/// Propose a setup from the repository's own files: guards, formatters and a short CLAUDE.md
///
/// It runs nothing from the repository. You tick a list; with --yes or --dry-run it takes the
/// confident proposals and those named by --accept.
#[derive(Debug, clap::Args)]
#[command(before_help = "Examples:
  claudegen init
  claudegen init --yes --accept default-branch")]
pub struct Args {
    #[command(flatten)]
    picks: Picks,

    #[command(flatten)]
    write: WriteArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    proposals: Vec<Row<'a>>,
    #[serde(flatten)]
    written: Written,
}

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    kind: Kind,
    summary: &'a str,
    evidence: String,
    confident: bool,
    doubt: Option<&'a str>,
    accepted: bool,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    // In a plugin's repository the setup is for working on it, and must not ship with it.
    let session = &session.as_project();
    let places = &session.places;
    if places.home.as_ref() == Some(&places.root) {
        return Err(Failure::misuse(
            "this is your home folder; run `claudegen init` in a project",
        ));
    }
    let setup = session.setup();
    // Without a CLAUDE.md there is nothing to split.
    let sources = Source::of_scope(&setup, Scope::Project).unwrap_or_default();
    let proposals = init::propose(&setup, &sources, &repeats(&setup));
    let accepted = choose(&proposals, args, session)?;

    let mut taken = Vec::new();
    let mut rows = Vec::new();
    for (proposal, is_taken) in proposals.iter().zip(accepted) {
        rows.push(row(proposal, is_taken));
        if is_taken {
            taken.push(proposal);
        }
    }
    let plan = init::plan(&setup, &taken)?;
    write::review(&plan, &setup, &[], write::SKIP_OR_FORCE, args.write)?;
    let written = write::commit(&plan, args.write, session)?;
    if written.written
        && taken.iter().any(|proposal| proposal.kind == Kind::Hook)
        && let Some(warning) = hook::path_warning()
    {
        output::warning(warning);
    }
    let report = Report {
        proposals: rows,
        written,
    };
    if session.is_json() {
        output::json(&report);
    } else {
        print_next(&report);
    }
    Ok(Outcome::Success)
}

fn repeats(setup: &Setup) -> Vec<Candidate> {
    let Some(config) = &setup.places.config else {
        return Vec::new();
    };
    let history = Sources::find(config, Some(&setup.places.root)).read(&|_| {});
    if history.prompts.is_empty() {
        return Vec::new();
    }
    mine::candidates(&history, setup, MOST_REPEATS)
}

/// For each proposal, whether it is taken: as a flag says, as the person ticks, or if confident.
fn choose(
    proposals: &[Proposal<'_>],
    args: &Args,
    session: &Session,
) -> Result<Vec<bool>, Failure> {
    args.picks.require_known("init", |name| {
        // What an earlier run accepted is no longer proposed.
        proposals.iter().any(|it| it.name == name) || init::is_written(name, &session.setup())
    })?;
    let is_taken = |it: &Proposal<'_>| args.picks.takes(&it.name).unwrap_or(it.is_confident());
    let accepted: Vec<_> = proposals.iter().map(is_taken).collect();
    let asks = session.can_ask() && !args.write.yes && !args.write.dry_run;
    for (proposal, is_taken) in proposals.iter().zip(&accepted) {
        if asks {
            output::aside(entry(proposal, *is_taken));
        } else if !session.is_json() {
            output::result(entry(proposal, *is_taken));
        }
    }
    if !asks || proposals.is_empty() {
        return Ok(accepted);
    }
    let names = proposals.iter().map(|it| it.name.as_str()).collect();
    tick(names, &accepted)
}

/// Which names the person leaves ticked.
fn tick(names: Vec<&str>, ticked: &[bool]) -> Result<Vec<bool>, Failure> {
    let start: Vec<_> = (0..ticked.len()).filter(|at| ticked[*at]).collect();
    let chosen = inquire::MultiSelect::new("Which should be written?", names)
        .with_default(&start)
        .with_page_size(ticked.len().min(MOST_ROWS))
        .raw_prompt()
        .map_err(prompt::failure)?;
    let is_chosen = |at| chosen.iter().any(|option| option.index == at);
    Ok((0..ticked.len()).map(is_chosen).collect())
}

fn entry(proposal: &Proposal<'_>, is_taken: bool) -> String {
    let verdict = match (is_taken, proposal.doubt) {
        (true, _) => paint(GOOD, "add  "),
        (false, None) => paint(DIM, "skip "),
        (false, Some(_)) => paint(DOUBT, "maybe"),
    };
    let wrap = |text: &str| output::wrap(&terminal::clean(text), INDENT, INDENT);
    let mut lines = vec![
        format!("{verdict} {}", paint(BOLD, &proposal.name)),
        wrap(&proposal.summary),
        paint(DIM, wrap(&proposal.evidence.join("; "))),
    ];
    if !is_taken && let Some(doubt) = proposal.doubt {
        lines.push(paint(DOUBT, wrap(&format!("In doubt: {doubt}."))));
    }
    lines.join("\n") + "\n"
}

fn row<'a>(proposal: &'a Proposal<'_>, accepted: bool) -> Row<'a> {
    Row {
        name: &proposal.name,
        kind: proposal.kind,
        summary: &proposal.summary,
        evidence: proposal.evidence.join("; "),
        confident: proposal.is_confident(),
        doubt: proposal.doubt,
        accepted,
    }
}

fn print_next(report: &Report<'_>) {
    let step = |what: &str, typed: &str| output::result(format!("{what}: {}", paint(TYPED, typed)));
    if report.proposals.is_empty() {
        output::result("This repository calls for nothing that its setup lacks.");
        step("To add something", "claudegen new");
    }
    if report.written.written {
        output::result("");
        step("To replay the tests", "claudegen test");
        step("To take it all back", "claudegen undo");
    }
    if let Some(left) = report.proposals.iter().find(|row| !row.accepted) {
        let typed = format!("claudegen init --accept {}", left.name);
        step("To take one that was left out", &typed);
    }
}
