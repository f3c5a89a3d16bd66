//! `claudegen new`, which is also what plain `claudegen` runs.

mod batch;
mod change;
pub mod claude;
pub mod editor;
pub mod flags;
pub mod help;
mod interview;
pub mod kind;
mod order;
mod replay;
mod report;
mod review;
mod revise;

use std::io;
use std::path::{Path, PathBuf};

use batch::{Batch, Item};
use claude::ClaudeArgs;
use indexmap::IndexMap;
use order::Order;
use revise::Revision;

use super::failure::{Failure, Outcome};
use super::session::Session;
use super::write::WriteArgs;
use crate::brief::Brief;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::name::Name;
use crate::format::{json, lines, secrets};
use crate::jobs::new::fields::{ARGS, COMMAND};
use crate::jobs::new::{GenerateError, Request, Text, given};
use crate::system::disk;

/// Write a skill, hook, subagent, server, memory line, rule, output style or workflow
///
/// With no kind, claudegen works out where the text belongs. In a terminal it shows the draft, and
/// lets you change it.
#[derive(Debug, Default, clap::Args)]
#[command(before_help = "Examples:
  claudegen new --from \"never edit data/*.json\" --yes
  claudegen new skill release --from-file checklist.txt")]
pub struct Args {
    /// What to write; worked out from the text if left out
    kind: Option<Kind>,

    /// What to call it; derived from the text if left out
    name: Option<Name>,

    /// The same as NAME
    #[arg(long = "name", value_name = "NAME", conflicts_with = "name")]
    name_flag: Option<Name>,

    /// The text that you keep retyping; `-` reads standard input
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    from: Option<String>,

    /// A file with that text, or with the material that --from names
    #[arg(long, value_name = "FILE")]
    from_file: Option<PathBuf>,

    /// Write from a brief, as `classify --format json` shows one; `-` reads standard input
    #[arg(long, value_name = "FILE")]
    brief: Option<PathBuf>,

    /// The blueprint to use; chosen from the text if left out
    #[arg(long, value_name = "NAME")]
    blueprint: Option<String>,

    /// Answer one of the blueprint's own questions
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,

    /// Who it is for [default: project]
    #[arg(long)]
    scope: Option<Scope>,

    /// For a server or a hook, the command to run, as --command and --args would give it
    #[arg(last = true, value_name = "COMMAND")]
    command_line: Vec<String>,

    #[command(flatten)]
    write: WriteArgs,

    #[command(flatten)]
    claude: ClaudeArgs,

    #[command(flatten)]
    fields: flags::FieldFlags,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    let setup = session.setup();
    let brief = args.brief(session)?;
    let (text, material) = args.texts(session)?;
    let order = Order {
        args,
        session,
        setup: &setup,
        material,
    };
    let items = match (brief, args.kind) {
        (Some(brief), _) => vec![order.with_brief(brief, text)?],
        (None, Some(kind)) => vec![order.item(kind, text.map(|text| Text::read(kind, text)))?],
        (None, None) => order.classified(text)?,
    };
    finish(items, args.write, &args.claude, &setup, session)
}

impl Args {
    fn brief(&self, session: &Session) -> Result<Option<Brief>, Failure> {
        let Some(file) = &self.brief else {
            return Ok(None);
        };
        let reads_text =
            self.from.as_deref() == Some("-") || self.from_file.as_deref() == Some(Path::new("-"));
        if file == "-" && reads_text {
            return Err(Failure::misuse(
                "the brief and the text can't both come from standard input",
            ));
        }
        let json = json::parse(&read(file, session)?).map_err(|error| bad_brief(&error))?;
        let brief = given::read(json.to_json()).map_err(|error| bad_brief(&error))?;
        Ok(Some(brief))
    }

    /// What is retyped, and the material that it names if both were given.
    fn texts(&self, session: &Session) -> Result<(Option<String>, Option<String>), Failure> {
        let from = match self.from.as_deref() {
            Some("-") => Some(read(Path::new("-"), session)?),
            text => text.map(lines::tidy),
        };
        let from_file = self
            .from_file
            .as_deref()
            .map(|file| read(file, session))
            .transpose()?;
        if [&from, &from_file]
            .into_iter()
            .flatten()
            .any(String::is_empty)
        {
            return Err(Failure::misuse(
                "the text is empty; say what you keep retyping with --from or --from-file",
            ));
        }
        Ok(if from.is_some() {
            (from, from_file)
        } else {
            (from_file, None)
        })
    }

    /// What was typed for each flag, and for each of the blueprint's own questions.
    fn typed_flags(&self) -> Result<IndexMap<String, Vec<String>>, Failure> {
        let mut typed = self.fields.0.clone();
        let mut add = |name: &str, value: &str| {
            typed
                .entry(name.to_owned())
                .or_default()
                .push(value.to_owned());
        };
        for pair in &self.set {
            let malformed = || Failure::misuse(format!("--set takes KEY=VALUE, not {pair:?}"));
            let (key, value) = pair.split_once('=').ok_or_else(malformed)?;
            add(key, value);
        }
        if let [program, arguments @ ..] = self.command_line.as_slice() {
            add(COMMAND.key, program);
            for argument in arguments {
                add(ARGS.key, argument);
            }
        }
        Ok(typed)
    }
}

fn is_interview(write: WriteArgs, session: &Session) -> bool {
    session.can_ask() && !write.yes
}

/// Asks what the request leaves open, if a person is there, and writes it.
pub fn generate(request: Request, write: WriteArgs, session: &Session) -> Result<Outcome, Failure> {
    let items = vec![Item::new(request)];
    finish(
        items,
        write,
        &ClaudeArgs::default(),
        &session.setup(),
        session,
    )
}

/// Writes the items as one undo step.
fn finish(
    mut items: Vec<Item>,
    write: WriteArgs,
    claude: &ClaudeArgs,
    setup: &Setup,
    session: &Session,
) -> Result<Outcome, Failure> {
    let is_interview = is_interview(write, session);
    for item in &mut items {
        if is_interview {
            interview::ask_what_is_open(item, setup)?;
        }
        if claude.calls(write, session) && item.redrafted.is_none() {
            claude::redraft(item, &[], claude, setup);
        }
    }
    if !is_interview || session.is_json() {
        Batch::of(&items, setup, write)?.land(write, session)?;
        return Ok(Outcome::Success);
    }
    let result = if write.dry_run {
        Batch::of(&items, setup, write).and_then(|batch| batch.land(write, session))
    } else {
        let revision = Revision {
            setup,
            session,
            write,
            claude,
        };
        revision.run(&mut items)
    };
    replay::print(&items, &result);
    result.map(|()| Outcome::Success)
}

fn bad_brief(problem: &dyn std::error::Error) -> Failure {
    Failure::misuse(secrets::mask(&format!(
        "the brief can't be used: {problem}"
    )))
}

fn refusal(error: GenerateError) -> Failure {
    if error.is_misuse() {
        Failure::misuse(error)
    } else {
        error.into()
    }
}

fn read(file: &Path, session: &Session) -> Result<String, Failure> {
    let text = if file == "-" {
        disk::read_stream(io::stdin()).map(Some)
    } else {
        disk::read_text(&session.absolute(file))
    };
    let unreadable = |problem: &dyn std::fmt::Display| {
        Failure::misuse(format!("can't read {}: {problem}", file.display()))
    };
    let text = text
        .map_err(|error| unreadable(&error))?
        .ok_or_else(|| unreadable(&"there is no such file"))?;
    if text.contains('\0') {
        let problem = "it holds NUL bytes, as UTF-16 without a byte order mark does; \
                       save it as UTF-8";
        return Err(unreadable(&problem));
    }
    Ok(lines::tidy(&text))
}
