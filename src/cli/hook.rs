//! `claudegen hook`: the runtime that generated hooks call.
//!
//! It answers in JSON and exits 0.
//! A fault exits 1, which `onFailure` can turn into a block, and is told to the person.
//! It never exits 2: Claude Code would take that for a decision, and block every call.

use std::io::{self, IsTerminal};
use std::panic;
use std::process::ExitCode;

use clap::Parser;
use clap::error::ErrorKind;

use super::{hook_check, output};
use crate::claude::client::hook_io::{HookInput, Reply};
use crate::format::{lines, terminal};
use crate::runtime::hook::{self, Occasion, PREFIX, Rehearsal};
use crate::system::disk;

/// Act as one of the hooks that `claudegen new hook` writes, on the event on stdin
#[derive(Debug, Parser)]
#[command(bin_name = "claudegen hook", max_term_width = 100)]
#[command(before_help = "Example:\n  claudegen hook before-stop --run \"cargo test\"")]
#[command(subcommand_value_name = "ACTION", subcommand_help_heading = "Actions")]
pub struct Args {
    #[command(subcommand)]
    action: Action,

    /// The name that `claudegen test` and `claudegen remove` know the hook by
    #[arg(long, global = true)]
    name: Option<String>,

    /// Start nothing, and act as if the command had ended so
    #[arg(long, value_enum, value_name = "ENDING")]
    rehearse: Option<Rehearsal>,
}

/// An action that needs a later layer than `hook` is a variant here.
#[derive(Debug, clap::Subcommand)]
enum Action {
    #[command(flatten)]
    Everyday(hook::Action),
    Check(hook_check::Args),
}

/// The whole of a run whose first argument is `hook`.
/// It looks for no project and builds no other command.
pub fn main() -> ExitCode {
    match Args::try_parse_from(std::env::args_os().skip(1)) {
        Ok(args) => run(&args),
        Err(error) if error.kind() == ErrorKind::DisplayHelp => {
            let _ = error.print();
            ExitCode::SUCCESS
        }
        Err(error) if io::stdin().is_terminal() => {
            let _ = error.print();
            ExitCode::FAILURE
        }
        Err(error) if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            fault("it names no action")
        }
        Err(error) => {
            let text = error.to_string();
            let problem = lines::flatten(
                text.trim_start_matches("error: ")
                    .split("\n\n")
                    .next()
                    .unwrap_or_default(),
            );
            fault(&format!(
                "{problem}. If a newer claudegen wrote it, upgrade this one ({})",
                env!("CARGO_PKG_VERSION")
            ))
        }
    }
}

fn run(args: &Args) -> ExitCode {
    if io::stdin().is_terminal() {
        output::error(
            "this command is for Claude Code, which sends it an event; \
             `claudegen test` tries a hook out",
        );
        return ExitCode::FAILURE;
    }
    // Release builds abort on a panic, which the client would pass over in silence.
    panic::set_hook(Box::new(|_| {
        fault("claudegen crashed");
        std::process::exit(1);
    }));
    match answer(args) {
        Ok(json) => {
            if let Some(json) = json {
                output::result(json);
            }
            ExitCode::SUCCESS
        }
        Err(error) => fault(
            &args
                .name
                .as_ref()
                .map_or_else(|| error.to_string(), |name| format!("{name}: {error}")),
        ),
    }
}

fn answer(args: &Args) -> Result<Option<String>, Box<dyn std::error::Error>> {
    let occasion = Occasion::new(
        HookInput::parse(&disk::read_stream(io::stdin())?)?,
        args.rehearse,
    );
    let reply = match &args.action {
        Action::Everyday(action) => action.answer(&occasion)?,
        Action::Check(_) => hook_check::answer(&occasion)?,
    };
    Ok(reply.render(occasion.input.event))
}

fn fault(problem: &str) -> ExitCode {
    let message = format!(
        "{PREFIX} a hook did not do its job: {}",
        terminal::clean(problem)
    );
    output::aside(&message);
    output::result(Reply::render_notice(&message));
    ExitCode::FAILURE
}
