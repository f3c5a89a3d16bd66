//! `claudegen deploy`.

use std::path::PathBuf;

use serde_json::json;

use super::check;
use super::failure::{Failure, Outcome};
use super::output::{self, BOLD, paint};
use super::pack::{print_left_out, refusal};
use super::session::Session;
use super::write::{self, WriteArgs};
use crate::change::apply::Ledger;
use crate::check::Severity;
use crate::format::terminal;
use crate::jobs::deploy::{self, Deployment};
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
    let Deployment {
        plan,
        findings,
        conflicting_keys,
        left_out,
        stale,
    } = deploy::plan(&repository, args.keep, places, ledger.parts()).map_err(refusal)?;
    findings
        .iter()
        .for_each(|found| output::aside(check::render(found, places)));
    let diagnostics = check::entries(&findings, places);
    let refuse = |error: String| {
        if session.is_json() {
            output::json(&json!({ "error": error, "diagnostics": diagnostics }));
        }
        Failure::Refused(error)
    };
    if !args.despite_errors
        && findings
            .iter()
            .any(|found| found.severity == Severity::Error)
    {
        let advice =
            "`claudegen check DIR --fix` mends some, and --despite-errors deploys it as it is";
        return Err(refuse(format!(
            "Claude Code would not obey all of this, so nothing was written; {advice}"
        )));
    }
    let is_blocked = !args.write.force && plan.preview(places)?.needs_force();
    let written = write::commit(&plan, args.write, session).map_err(|failure| match failure {
        Failure::Refused(reason) if is_blocked => {
            let keys: String = conflicting_keys
                .iter()
                .map(|key| format!("`{key}` has another value in your settings\n"))
                .collect();
            refuse(format!(
                "{keys}{reason} --keep leaves yours and deploys the rest."
            ))
        }
        other => other,
    })?;
    if session.is_json() {
        output::json(&json!({
            "written": written.written, "files": written.files, "left_out": left_out, "stale": stale, "diagnostics": diagnostics,
        }));
        return Ok(Outcome::Success);
    }
    if !written.written && !args.write.dry_run {
        output::result("Nothing to do: it is all there already.");
    }
    print_left_out(&left_out);
    if !stale.is_empty() {
        output::result(format!(
            "\n{}",
            paint(BOLD, "No longer in the repository, and left in place")
        ));
        stale
            .iter()
            .for_each(|what| output::result(format!("  {}", terminal::clean(what))));
    }
    Ok(Outcome::Success)
}
