//! `claudegen split`: move what doesn't belong in CLAUDE.md to where it does.

mod claude;
mod report;

use std::path::PathBuf;

use claude::ClaudeArgs;

use super::failure::{Failure, Outcome};
use super::picks::Picks;
use super::session::Session;
use super::write::{self, WriteArgs};
use super::{output, prompt};
use crate::claude::facts::Scope;
use crate::jobs::context::{self, Addition};
use crate::jobs::split::{self, Proposal, Source};

/// Move what only some tasks need out of CLAUDE.md, and offer guards for its bans
///
/// Tasks go to skills, guidance for some paths to rules, and reference to linked files. Each leaves
/// a line that says when to read it. It asks about each move. With --yes or --dry-run it takes the
/// confident ones and those named by --accept.
#[derive(Debug, clap::Args)]
#[command(before_help = "Examples:
  claudegen split
  claudegen split --yes --accept release-process")]
pub struct Args {
    /// One file that always loads, such as AGENTS.md or an import [default: the scope's CLAUDE.md]
    #[arg(conflicts_with = "scope")]
    file: Option<PathBuf>,

    #[command(flatten)]
    picks: Picks,

    /// Whose CLAUDE.md to split [default: project]
    #[arg(long)]
    scope: Option<Scope>,

    #[command(flatten)]
    write: WriteArgs,

    #[command(flatten)]
    claude: ClaudeArgs,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    // A plugin's CLAUDE.md is about working on it, so nothing may move into what it ships.
    let session = &session.as_project();
    let setup = session.setup();
    let places = &session.places;
    let sources = match &args.file {
        Some(file) => vec![Source::named(&setup, &session.absolute(file))?],
        None => Source::of_scope(&setup, args.scope.unwrap_or_default())?,
    };
    let asked = args.claude.ask(&sources, &setup, args.write, session);
    let proposals = match &asked {
        Some(asked) => split::propose_with(&setup, &sources, &asked.verdicts),
        None => split::propose(&setup, &sources),
    };
    let accepted = choose(&proposals, args, session)?;

    let taken: Vec<_> = proposals
        .iter()
        .zip(&accepted)
        .filter_map(|(proposal, is_taken)| is_taken.then_some(proposal))
        .collect();
    let plan = split::plan(&setup, &taken)?;
    let after = write::review(&plan, &setup, &[], write::SKIP_OR_FORCE, args.write)?;
    let before = context::always(&setup);
    let change = Addition::between(&setup, &after);
    let written = write::commit(&plan, args.write, session)?;
    let outcome = report::Outcome {
        proposals: &proposals,
        accepted: &accepted,
        before,
        change,
        written,
        asked,
    };
    if session.is_json() {
        output::json(&outcome.json(places))
    } else {
        outcome.print()
    }
    Ok(Outcome::Success)
}

/// For each proposal, whether it is taken: as a flag says, as the person answers, or if confident.
fn choose(
    proposals: &[Proposal<'_>],
    args: &Args,
    session: &Session,
) -> Result<Vec<bool>, Failure> {
    let is_known = |name: &str| proposals.iter().any(|it| it.name.as_str() == name);
    args.picks.require_known("split", is_known)?;
    let asks = session.can_ask() && !args.write.yes && !args.write.dry_run;
    let mut accepted = Vec::new();
    for proposal in proposals {
        let given = args.picks.takes(proposal.name.as_str());
        if asks && given.is_none() {
            output::aside(report::offer(proposal, &session.places));
            let question = report::question(proposal);
            accepted.push(prompt::confirm(question, proposal.is_confident())?);
            continue;
        }
        let is_taken = given.unwrap_or(proposal.is_confident());
        if !session.is_json() {
            output::result(report::entry(proposal, is_taken, &session.places));
        }
        accepted.push(is_taken);
    }
    if asks {
        output::aside("");
    }
    Ok(accepted)
}
