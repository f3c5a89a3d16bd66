//! `claudegen deploy`.

use std::path::PathBuf;

use serde_json::json;

use super::check;
use super::failure::{Failure, Outcome};
use super::output::{self, BOLD, paint};
use super::pack::{print_left_out, refusal};
use super::session::Session;
use super::write::{self, WriteArgs, Written};
use crate::change::apply::{self, Ledger, Purpose};
use crate::format::terminal;
use crate::jobs::deploy::{self, Deployment, Options};
use crate::jobs::review::Overruled;
use crate::system::state::State;

/// Merge a repository that mirrors ~/.claude into user scope, deleting nothing
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen deploy ~/dotfiles/claude --dry-run")]
pub struct Args {
    /// The folder with CLAUDE.md, settings.json, rules/, skills/ and agents/
    #[arg(value_name = "DIR")]
    repository: PathBuf,

    /// Keep each file and setting of yours that differs, and deploy the rest
    #[arg(long, conflicts_with = "force")]
    keep: bool,

    /// Put back what you took out after an earlier deploy
    #[arg(long)]
    restore: bool,

    /// Deploy although `check` finds errors
    #[arg(long)]
    despite_errors: bool,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    let places = &session.places;
    let repository = dunce::canonicalize(session.absolute(&args.repository)).map_err(|error| {
        Failure::misuse(format!("can't read {}: {error}", args.repository.display()))
    })?;
    let ledger = Ledger::read(&State::from_environment()?, places)?;
    let options = Options {
        keep: args.keep,
        restore: args.restore,
    };
    let deployment = deploy::plan(&repository, options, places, ledger.parts()).map_err(refusal)?;
    let written = commit(&deployment, args, session);
    if session.is_json() {
        let diagnostics = check::entries(&deployment.review.findings, places);
        match &written {
            Ok(written) => output::json(&json!({
                "written": written.written,
                "files": written.files,
                "left_out": deployment.left_out,
                "stale": deployment.stale,
                "diagnostics": diagnostics,
            })),
            Err(Failure::Refused(error)) => {
                output::json(&json!({ "error": error, "diagnostics": diagnostics }));
            }
            Err(_) => {}
        }
        return written.map(|_| Outcome::Success);
    }
    if !written?.written && !args.write.dry_run {
        output::result("Nothing to do: it is all there already.");
    }
    print_left_out(&deployment.left_out);
    if !deployment.stale.is_empty() {
        let heading = paint(BOLD, "No longer in the repository, and left in place");
        output::result(format!("\n{heading}"));
    }
    for what in &deployment.stale {
        output::result(format!("  {}", terminal::clean(what)));
    }
    Ok(Outcome::Success)
}

fn commit(deployment: &Deployment, args: &Args, session: &Session) -> Result<Written, Failure> {
    let Deployment {
        plan,
        review,
        conflicting_keys,
        ..
    } = deployment;
    let places = &session.places;
    let overruled = Overruled {
        errors: args.despite_errors,
        secrets: false,
    };
    let advice = "`claudegen check DIR --fix` mends some, and --despite-errors deploys it as it is";
    write::pass(review, overruled, advice, places)?;

    let is_blocked = !args.write.force && plan.preview(places)?.needs_force();
    match write::commit(plan, args.write, session) {
        Err(Failure::Refused(reason)) if is_blocked => {
            let keys: String = conflicting_keys
                .iter()
                .map(|key| format!("`{key}` has another value in your settings\n"))
                .collect();
            let advice = "--keep leaves yours and deploys the rest.";
            Err(Failure::refused(format!("{keys}{reason} {advice}")))
        }
        // The ledger still has to learn what was found, or its removal would go unnoticed.
        Ok(written) if !written.written && !args.write.dry_run => {
            apply::land(plan, places, Purpose::Write, false)?;
            Ok(written)
        }
        other => other,
    }
}
