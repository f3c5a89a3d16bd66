//! Arguments, prompts and printing, one file a command.

mod bare;
mod blueprints;
mod check;
mod classify;
mod context;
mod deploy;
mod diff;
mod edit;
mod failure;
mod guard;
mod hook;
mod hook_check;
mod init;
mod list;
mod manual;
mod mine;
mod new;
mod output;
mod pack;
mod paste;
mod picks;
mod prompt;
mod remove;
mod session;
mod split;
mod test;
mod undo;
mod write;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use failure::{Failure, Outcome};
use session::{Format, Session};

/// Say it once: turn what you keep retyping to Claude Code into files that it obeys
#[derive(Debug, Parser)]
#[command(
    name = "claudegen",
    bin_name = "claudegen",
    version,
    max_term_width = 100
)]
#[command(before_help = "Example:\n  claudegen new --from \"never edit data/*.json\" --yes")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    /// Work as if started in DIR
    #[arg(
        short = 'C',
        value_name = "DIR",
        global = true,
        help_heading = "Global options"
    )]
    directory: Option<PathBuf>,

    /// How to print results: text or json; for `check` also sarif or github, and for `test` junit
    #[arg(
        long,
        value_enum,
        default_value_t,
        hide_possible_values = true,
        global = true,
        help_heading = "Global options"
    )]
    format: Format,
}

#[derive(Debug, Subcommand)]
enum Command {
    Init(init::Args),
    New(Box<new::Args>),
    List(list::Args),
    Edit(Box<edit::Args>),
    Classify(classify::Args),
    Test(test::Args),
    Check(check::Args),
    Mine(mine::Args),
    Split(split::Args),
    Context(context::Args),
    Pack(pack::Args),
    Deploy(deploy::Args),
    Blueprints(blueprints::Args),
    Undo(undo::Args),
    Remove(remove::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
    Guard(guard::Args),
    Hook(hook::Args),
}

impl Command {
    fn prints(&self, format: Format) -> bool {
        match format {
            Format::Text | Format::Json => true,
            Format::Sarif | Format::Github => matches!(self, Self::Check(_)),
            Format::Junit => matches!(self, Self::Test(_)),
        }
    }
}

/// The whole tree of commands, for completions and reference pages.
pub fn command() -> clap::Command {
    Cli::command()
}

pub fn main() -> ExitCode {
    match std::env::args_os().nth(1) {
        Some(first) if first == "guard" => return guard::main(),
        Some(first) if first == "hook" => return hook::main(),
        Some(_) => {}
        None => {
            if let Some(event) = bare::StrayEvent::read() {
                event.answer();
                return ExitCode::SUCCESS;
            }
        }
    }
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.kind() == ErrorKind::DisplayHelp => {
            let narrowed = new::help::narrowed(command()).try_get_matches();
            narrowed.err().unwrap_or(error).exit()
        }
        Err(error) => error.exit(),
    };
    let format = cli.format;
    failure::exit_code(run(cli), format)
}

fn run(cli: Cli) -> Result<Outcome, Failure> {
    let command = cli.command.unwrap_or_else(|| Command::New(Box::default()));
    if !command.prints(cli.format) {
        return Err(Failure::misuse(
            "this command has no such format; use --format text or --format json",
        ));
    }
    let session = Session::start(cli.directory.as_deref(), cli.format)?;
    match command {
        Command::Init(args) => init::run(&args, &session),
        Command::New(args) => new::run(&args, &session),
        Command::List(args) => list::run(&args, &session),
        Command::Edit(args) => edit::run(&args, &session),
        Command::Remove(args) => remove::run(&args, &session),
        Command::Test(args) => test::run(&args, &session),
        Command::Classify(args) => classify::run(&args, &session),
        Command::Check(args) => check::run(&args, &session),
        Command::Split(args) => split::run(&args, &session),
        Command::Context(args) => context::run(&args, &session),
        Command::Pack(args) => pack::run(&args, &session),
        Command::Deploy(args) => deploy::run(&args, &session),
        Command::Blueprints(args) => blueprints::run(&args, &session),
        Command::Mine(args) => mine::run(&args, &session),
        Command::Completions(args) => manual::completions(&args),
        Command::Man(_) => manual::man(),
        Command::Undo(args) => undo::run(&args, &session),
        Command::Guard(_) | Command::Hook(_) => {
            Err(Failure::refused("this command takes no global options"))
        }
    }
}
