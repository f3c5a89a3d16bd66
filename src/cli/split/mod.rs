//! `claudegen split`: move what doesn't belong in CLAUDE.md to where it does.

mod report;

use std::path::PathBuf;

use super::failure::{Failure, Outcome};
use super::session::Session;
use super::write::{self, WriteArgs};
use super::{output, prompt};
use crate::claude::facts::Scope;
use crate::claude::project::{Layout, Places, Setup};
use crate::jobs::context::{self, Addition};
use crate::jobs::review::{Overruled, Review};
use crate::jobs::split::{self, Proposal, Source};

/// Move procedures to skills and path-specific guidance to rules, and offer guards for bans
///
/// It asks about each move. With --yes or --dry-run it takes the confident ones and those named by --accept.
#[derive(Debug, clap::Args)]
#[command(
    before_help = "Examples:\n  claudegen split\n  claudegen split --yes --accept release-process"
)]
pub struct Args {
    /// One file that always loads, such as AGENTS.md or an import [default: the scope's CLAUDE.md]
    #[arg(conflicts_with = "scope")]
    file: Option<PathBuf>,

    /// Take this proposal, even if it is in doubt; repeatable
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    accept: Vec<String>,

    /// Leave this proposal out; repeatable
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    skip: Vec<String>,

    /// Whose CLAUDE.md to split [default: project]
    #[arg(long)]
    scope: Option<Scope>,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    // A plugin's CLAUDE.md is about working on it, so nothing may move into what the plugin ships.
    let session = &Session {
        places: Places {
            layout: Layout::Project,
            ..session.places.clone()
        },
        ..*session
    };
    let (setup, places) = (session.setup(), &session.places);
    let sources = match &args.file {
        Some(file) => vec![Source::named(&setup, &session.absolute(file))?],
        None => Source::of_scope(&setup, args.scope.unwrap_or_default())?,
    };
    let proposals = split::propose(&setup, &sources);
    let accepted = choose(&proposals, args, session)?;

    let plan = split::plan(&setup, &accepted)?;
    let preview = plan.preview(places)?;
    let after = Setup::discover(places, preview.files());
    let review = Review::of_change(&setup, &after, &preview, &[]);
    let advice = "--skip the proposal that brings this error, or pass --force";
    write::pass(
        &review,
        Overruled::by_force(args.write.force),
        advice,
        places,
    )?;
    let before = context::always(&setup);
    let change = Addition::between(&setup, &after);
    let written = write::commit(&plan, args.write, session)?;
    let outcome = report::Outcome {
        proposals: &proposals,
        accepted: &accepted,
        before,
        change,
        written,
    };
    if session.is_json() {
        output::json(&outcome.json(places))
    } else {
        outcome.print()
    }
    Ok(Outcome::Success)
}

fn choose<'p, 'a>(
    proposals: &'p [Proposal<'a>],
    args: &Args,
    session: &Session,
) -> Result<Vec<&'p Proposal<'a>>, Failure> {
    let names: Vec<_> = proposals
        .iter()
        .map(|proposal| proposal.name.as_str())
        .collect();
    if let Some(unknown) = args
        .accept
        .iter()
        .chain(&args.skip)
        .find(|name| !names.contains(&name.as_str()))
    {
        return Err(Failure::misuse(format!(
            "no proposal is called `{unknown}`; `claudegen split --dry-run` lists them"
        )));
    }
    let asks = session.can_ask() && !args.write.yes && !args.write.dry_run;
    let mut accepted = Vec::new();
    for (proposal, name) in proposals.iter().zip(names) {
        let is_in = |list: &[String]| list.iter().any(|given| given == name);
        let given = if is_in(&args.skip) {
            Some(false)
        } else {
            is_in(&args.accept).then_some(true)
        };
        let is_taken = if asks && given.is_none() {
            output::aside(report::offer(proposal, &session.places));
            prompt::confirm(report::question(proposal), proposal.is_confident())?
        } else {
            let is_taken = given.unwrap_or(proposal.is_confident());
            if !session.is_json() {
                output::result(report::entry(proposal, is_taken, &session.places));
            }
            is_taken
        };
        accepted.extend(is_taken.then_some(proposal));
    }
    if asks {
        output::aside("");
    }
    Ok(accepted)
}
