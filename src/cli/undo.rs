//! `claudegen undo`.

use serde::Serialize;
use serde_json::json;

use super::failure::{Failure, Outcome};
use super::output::{self, BOLD, DIM, paint};
use super::prompt;
use super::session::Session;
use super::write::{self, WriteArgs};
use crate::change::apply::{self, Journal, Purpose, Record};
use crate::change::plan::Plan;
use crate::change::undo::{self, Obstacle};
use crate::system::state::State;

/// Take back the last write in this project
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen undo")]
pub struct Args {
    /// List the steps, newest first
    #[arg(long, conflicts_with = "skip")]
    list: bool,

    /// Drop the last step and leave its files as they are
    #[arg(long)]
    skip: bool,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    let state = State::from_environment()?;
    let session = &Session {
        places: Journal::last_project(&state, &session.places),
        format: session.format,
    };
    let journal = Journal::of(&state, &session.places);
    if args.list {
        return list(&journal, session);
    }
    let Some(record) = journal.latest()? else {
        return Err(Failure::refused("there is nothing to undo in this project"));
    };
    if args.skip {
        return skip(&record, args.write, session);
    }
    let plan = match undo::plan(&record, &session.places, args.write.force) {
        Ok(plan) => plan,
        Err(obstacle) => return offer_to_skip(&record, &obstacle, args.write, session),
    };
    // Taking back our own write loses nothing, so it needs no confirmation.
    let confirmed = WriteArgs {
        yes: true,
        ..args.write
    };
    let written = write::commit_for(Purpose::Undo(&record), &plan, confirmed, session)?;
    if session.is_json() {
        output::json(&json!({
            "step": record.title,
            "written": written.written,
            "files": written.files,
        }));
    } else if !args.write.dry_run {
        output::result(format!("Undid {}.", paint(BOLD, &record.title)));
    }
    Ok(Outcome::Success)
}

fn offer_to_skip(
    record: &Record,
    obstacle: &Obstacle,
    write: WriteArgs,
    session: &Session,
) -> Result<Outcome, Failure> {
    let problem = format!("can't undo `{}`: {obstacle}", record.title);
    if !session.can_ask() || write.yes || write.dry_run {
        return Err(Failure::refused(format!(
            "{problem}\n\
             Nothing was changed. `claudegen undo --skip` drops this step and keeps its files."
        )));
    }
    output::warning(&problem);
    if !prompt::confirm("Skip this step and keep its files?", false)? {
        return Err(Failure::Cancelled);
    }
    skip(record, write, session)
}

fn skip(record: &Record, write: WriteArgs, session: &Session) -> Result<Outcome, Failure> {
    if !write.dry_run {
        apply::land(
            &Plan::default(),
            &session.places,
            Purpose::Skip(record),
            false,
        )?;
    }
    if session.is_json() {
        output::json(&json!({ "step": record.title, "written": false, "files": [] }));
    } else {
        let verb = if write.dry_run {
            "Would skip"
        } else {
            "Skipped"
        };
        output::result(format!("{verb} {}.", paint(BOLD, &record.title)));
    }
    Ok(Outcome::Success)
}

#[derive(Serialize)]
struct ListedStep {
    step: String,
    files: Vec<String>,
}

fn list(journal: &Journal, session: &Session) -> Result<Outcome, Failure> {
    let mut steps = Vec::new();
    for summary in journal.summaries()? {
        let paths = summary.changes.iter().map(|change| &change.path);
        let files = paths.map(|path| session.places.show(path)).collect();
        steps.push(ListedStep {
            step: summary.title,
            files,
        });
    }
    if session.is_json() {
        output::json(&json!({ "steps": steps }));
        return Ok(Outcome::Success);
    }
    if steps.is_empty() {
        output::result("There is nothing to undo in this project.");
    }
    for (number, ListedStep { step, files }) in (1..).zip(steps) {
        let files = output::wrap(&paint(DIM, files.join(", ")), "     ", "     ");
        output::result(format!("{number:>3}. {}\n{files}", paint(BOLD, step)));
    }
    Ok(Outcome::Success)
}
