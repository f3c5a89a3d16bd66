//! `claudegen list`.

use super::failure::{Failure, Outcome};
use super::output::{self, BOLD, DIM, paint};
use super::session::Session;
use crate::change::apply::Ledger;
use crate::claude::facts::{Kind, Scope};
use crate::format::terminal;
use crate::jobs::list::{Item, Report, Usage};
use crate::system::state::State;

const HEADINGS: [&str; 5] = ["Name", "Kind", "Tokens", "Tests", "Last used"];
const NARROWEST_SUMMARY: usize = 30;
/// A longer name shifts its own row, and leaves the others their room.
const WIDEST_COLUMN: usize = 32;
const DATE_CHARS: usize = "2027-01-04".len();

/// Show what exists in every scope: what it does and costs, its tests, and its last use
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen list --kind skill")]
pub struct Args {
    /// Only things of this kind
    #[arg(long, hide_possible_values = true)]
    kind: Option<Kind>,

    /// Only things in this scope
    #[arg(long)]
    scope: Option<Scope>,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    let ledger = Ledger::read(&State::from_environment()?, &session.places)?;
    let mut report = Report::of(&session.setup(), ledger.parts());
    report.items.retain(|item| {
        args.kind.is_none_or(|kind| item.kind == kind)
            && args.scope.is_none_or(|scope| item.scope == scope)
    });
    if session.is_json() {
        output::json(&report);
    } else if report.items.is_empty() {
        output::result("Nothing is set up here yet. `claudegen new` writes the first thing.");
    } else {
        print(&report);
    }
    Ok(Outcome::Success)
}

fn print(report: &Report) {
    let headings = HEADINGS.map(str::to_owned);
    let mut widths = HEADINGS.map(terminal::width);
    for item in &report.items {
        for (width, cell) in widths.iter_mut().zip(cells(item)) {
            *width = terminal::width(&cell).min(WIDEST_COLUMN).max(*width);
        }
    }
    let taken = terminal::width(&row(&headings, widths));
    let room = output::columns().saturating_sub(taken);
    for items in report.items.chunk_by(|a, b| heading(a) == heading(b)) {
        output::result(paint(BOLD, heading(&items[0])));
        output::result(paint(DIM, row(&headings, widths) + "What it does"));
        for item in items {
            let summary = match &item.inactive {
                Some(reason) => format!("(not loaded: {reason}) {}", item.summary),
                None => item.summary.clone(),
            };
            let summary = terminal::excerpt(&summary, room.max(NARROWEST_SUMMARY));
            output::result((row(&cells(item), widths) + &summary).trim_end());
        }
        output::result("");
    }
    let mut legend = "Tokens are estimates: in every session + when used.".to_owned();
    if !report.history_complete {
        legend += " Only the newest transcripts were read.";
    }
    legend += " `claudegen edit NAME` changes one thing.";
    output::result(paint(DIM, output::wrap(&legend, "", "")));
}

fn heading(item: &Item) -> String {
    match &item.plugin {
        Some(plugin) => format!(
            "From the plugin {}, in {} scope",
            terminal::clean(plugin),
            item.scope
        ),
        None => format!("In {} scope", item.scope),
    }
}

fn cells(item: &Item) -> [String; 5] {
    let tokens = match item.tokens {
        Some(cost) if cost.on_use == 0 => cost.always.to_string(),
        Some(cost) => format!("{} + {}", cost.always, cost.on_use),
        None => "-".to_owned(),
    };
    let tests = match item.tests {
        Some(0) => "none".to_owned(),
        Some(cases) => cases.to_string(),
        None => "-".to_owned(),
    };
    let last_used = match &item.last_used {
        Some(time) => time.chars().take(DATE_CHARS).collect(),
        None if Usage::shows(item.kind) => "not seen".to_owned(),
        None => "-".to_owned(),
    };
    let cells = [&item.name, item.form, &tokens, &tests, &last_used];
    cells.map(|cell| terminal::clean(cell).into_owned())
}

fn row(cells: &[String; 5], widths: [usize; 5]) -> String {
    let mut row = "  ".to_owned();
    for (cell, width) in cells.iter().zip(widths) {
        row += cell;
        row += &" ".repeat(width.saturating_sub(terminal::width(cell)) + 2);
    }
    row
}
