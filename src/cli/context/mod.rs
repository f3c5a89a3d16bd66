//! `claudegen context`: what loads when, at what cost, and what applies to one file.

mod bars;
mod file;
mod json;
mod overview;

use std::path::PathBuf;

use super::failure::{Failure, Outcome};
use super::output;
use super::session::Session;
use crate::jobs::context::{self, Applicable, Load, Report, tokens};
use crate::system::disk;

/// Show what loads when and at what cost, or what applies to one file
#[derive(Debug, clap::Args)]
#[command(before_help = "Examples:
  claudegen context --budget 5000
  claudegen context src/api/users.ts")]
pub struct Args {
    /// A file or folder, which need not exist yet
    path: Option<PathBuf>,

    /// Fail if more estimated tokens than this always load; with PATH, what it brings in counts too
    #[arg(long, value_name = "TOKENS")]
    budget: Option<usize>,

    /// List every skill and subagent, not only the largest
    #[arg(long)]
    all: bool,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    let setup = session.setup();
    let places = &session.places;
    let spent = match target(args, session) {
        None => {
            let report = Report::of(&setup);
            if session.is_json() {
                output::json(&json::overview(&report, args.budget, places));
            } else {
                overview::print(&report, args.all, places);
            }
            report.tokens(Load::Always)
        }
        Some(path) => {
            let found = Applicable::to(&setup, &path);
            let spent = context::always(&setup) + found.tokens_brought_in();
            if session.is_json() {
                output::json(&json::file(&path, &found, spent, args.budget, places));
            } else {
                file::print(&path, &found, places);
            }
            spent
        }
    };
    let Some(budget) = args.budget.filter(|budget| spent > *budget) else {
        return Ok(Outcome::Success);
    };
    output::error(&format!(
        "about {} tokens load, which is over the budget of {}; \
         `claudegen split` finds text that can load later",
        tokens::show(spent),
        tokens::show(budget)
    ));
    Ok(Outcome::Findings)
}

/// The file to report on.
/// A folder stands for any file in it, and the project's root for the overview.
fn target(args: &Args, session: &Session) -> Option<PathBuf> {
    let given = args.path.as_ref()?;
    let root = &session.places.root;
    let path = session.absolute(given);
    // The project may have been named through a symlink.
    let path = if path.starts_with(root) {
        path
    } else {
        disk::real_path(&path).unwrap_or(path)
    };
    let is_folder = path.is_dir() || given.to_string_lossy().ends_with(std::path::is_separator);
    (path != *root).then(|| if is_folder { path.join("*") } else { path })
}
