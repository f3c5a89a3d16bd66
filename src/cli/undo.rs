//! `claudegen undo`.

use serde_json::json;

use super::failure::{Failure, Outcome};
use super::output::{self, BOLD, DIM, paint};
use super::prompt;
use super::session::Session;
use super::write::{self, WriteArgs};
use crate::change::apply::{self, Journal, Purpose, Record};
use crate::change::plan::{Plan, Status};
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
    let journal = Journal::of(&State::from_environment()?, &session.places);
    if args.list {
        return list(&journal, session);
    }
    let record = journal
        .latest()?
        .ok_or_else(|| Failure::refused("there is nothing to undo in this project"))?;
    let plan = record.reversal();
    if args.skip {
        return skip(&record, args.write, session);
    }
    if let Some(obstacle) = obstacle(&plan, session) {
        let problem = format!("can't undo `{}`: {obstacle}", record.title);
        if !session.can_ask() || args.write.yes || args.write.dry_run {
            return Err(Failure::refused(format!(
                "{problem}\nNothing was changed. `claudegen undo --skip` drops this step and keeps its files."
            )));
        }
        output::warning(&problem);
        return if prompt::confirm("Skip this step and keep its files?", false)? {
            skip(&record, args.write, session)
        } else {
            Err(Failure::Cancelled)
        };
    }
    // Taking back our own write loses nothing, so it needs no confirmation.
    let written = write::commit_for(
        Purpose::Undo(&record),
        &plan,
        WriteArgs {
            yes: true,
            ..args.write
        },
        session,
    )?;
    if session.is_json() {
        output::json(
            &json!({ "step": record.title, "written": written.written, "files": written.files }),
        );
    } else if !args.write.dry_run {
        output::result(format!("Undid {}.", paint(BOLD, &record.title)));
    }
    Ok(Outcome::Success)
}

/// Why the plan would lose somebody's later work, if it would.
fn obstacle(plan: &Plan, session: &Session) -> Option<String> {
    match plan.preview(&session.places) {
        Err(error) => Some(format!("{}: {}", error.file, error.source)),
        Ok(preview) => {
            let conflict = preview
                .changes
                .iter()
                .find(|change| change.status() == Status::Conflict)?;
            Some(format!(
                "{} holds something else now",
                session.places.show(&conflict.path)
            ))
        }
    }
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
        output::result(format!(
            "{} {}.",
            if write.dry_run {
                "Would skip"
            } else {
                "Skipped"
            },
            paint(BOLD, &record.title)
        ));
    }
    Ok(Outcome::Success)
}

fn list(journal: &Journal, session: &Session) -> Result<Outcome, Failure> {
    let mut steps = Vec::new();
    for record in journal.records() {
        let record = record?;
        steps.push((
            record.title,
            record
                .changes
                .iter()
                .map(|change| session.places.show(&change.path))
                .collect::<Vec<_>>(),
        ));
    }
    if session.is_json() {
        output::json(
            &json!({ "steps": steps.iter().map(|(title, files)| json!({ "step": title, "files": files })).collect::<Vec<_>>() }),
        );
    } else if steps.is_empty() {
        output::result("There is nothing to undo in this project.");
    } else {
        for (index, (title, files)) in steps.iter().enumerate() {
            output::result(format!(
                "{:>3}. {}\n{}",
                index + 1,
                paint(BOLD, title),
                output::wrap(&paint(DIM, files.join(", ")), "     ", "     ")
            ));
        }
    }
    Ok(Outcome::Success)
}
