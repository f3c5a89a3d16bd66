//! `claudegen new`, which is also what plain `claudegen` runs.

mod flags;
mod interview;
pub mod kind;
mod replay;
mod report;
mod review;

use std::io;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use review::Review;

use super::failure::{Failure, Outcome};
use super::output::{self, BOLD, paint};
use super::paste;
use super::session::Session;
use super::write::{self, WriteArgs};
use crate::brief::{self, Part};
use crate::change::apply::Ledger;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::lines;
use crate::format::name::Name;
use crate::jobs::new::fields::{ARGS, COMMAND};
use crate::jobs::new::{self, Draft, GenerateError, Request, Text};
use crate::jobs::remove;
use crate::system::disk;
use crate::system::state::State;

/// Write a skill, hook, subagent, server, memory line, rule, output style or workflow
///
/// With no kind, claudegen works out where the text belongs. It asks for whatever the flags leave
/// open.
#[derive(Debug, Default, clap::Args)]
#[command(before_help = "Examples:
  claudegen new --from \"never edit data/*.json\" --yes
  claudegen new skill release --from-file checklist.txt")]
pub struct Args {
    kind: Option<Kind>,

    /// What to call it; derived from the text if left out
    name: Option<Name>,

    /// The same as NAME
    #[arg(
        long = "name",
        value_name = "NAME",
        conflicts_with = "name",
        hide_short_help = true
    )]
    name_flag: Option<Name>,

    /// The text that you keep retyping; `-` reads standard input
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    from: Option<String>,

    /// A file with that text, or with the material that --from names
    #[arg(long, value_name = "FILE")]
    from_file: Option<PathBuf>,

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
    #[arg(last = true, value_name = "COMMAND", hide_short_help = true)]
    command_line: Vec<String>,

    #[command(flatten)]
    write: WriteArgs,

    #[command(flatten)]
    fields: flags::FieldFlags,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    let (text, material) = args.texts(session)?;
    let typed = args.typed_flags()?;
    let create = |kind, text| {
        let mut request = Request {
            classified: args.kind.is_none(),
            name: args.name.clone().or_else(|| args.name_flag.clone()),
            scope: args.scope,
            blueprint: args.blueprint.clone(),
            text,
            material: material.clone().map(|material| Text::read(kind, material)),
            ..Request::new(kind)
        };
        for (name, values) in &typed {
            request.set_named(name, values.clone()).map_err(refusal)?;
        }
        generate(request, args.write, session)
    };
    if let Some(kind) = args.kind {
        return create(kind, text.map(|text| Text::read(kind, text)));
    }
    let is_interview = is_interview(args.write, session);
    let text = match text {
        Some(text) => text,
        None if is_interview => paste::ask("What do you keep retyping?")?,
        None => {
            return Err(Failure::misuse(
                "there is nobody to ask what you keep retyping; pass --from TEXT or --from-file \
                 FILE, and --yes",
            ));
        }
    };
    let (decision, clauses) = brief::classify_and_cut(&text);
    if !is_interview {
        return create(kind::decide(&decision)?, Some(Text::of(decision, clauses)));
    }
    let whole = Part { text, decision };
    let is_one_thing = args.name_flag.is_some() || material.is_some() || session.is_json();
    let instructions = if is_one_thing {
        vec![whole]
    } else {
        kind::instructions(whole)?
    };
    let count = instructions.len();
    for (Part { text, decision }, number) in instructions.into_iter().zip(1..) {
        if count > 1 {
            let heading = format!("{number} of {count}: {text}");
            output::aside(format!("\n{}", paint(BOLD, heading)));
        }
        create(kind::confirm(&decision)?, Some(Text::classified(decision)))?;
    }
    Ok(Outcome::Success)
}

impl Args {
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
pub fn generate(
    mut request: Request,
    write: WriteArgs,
    session: &Session,
) -> Result<Outcome, Failure> {
    let setup = session.setup();
    let is_interview = is_interview(write, session);
    request.digest_text();
    if is_interview {
        interview::complete(&mut request, &setup)?;
    }
    let result = land(&request, &setup, write, session);
    if is_interview && !session.is_json() {
        match result {
            Ok(()) => output::result(replay::under("To do the same from a script", &request)),
            Err(Failure::Cancelled) => {}
            Err(_) => output::aside(
                replay::under("Your answers, to change and run again", &request) + "\n",
            ),
        }
    }
    result.map(|()| Outcome::Success)
}

fn land(
    request: &Request,
    setup: &Setup,
    write: WriteArgs,
    session: &Session,
) -> Result<(), Failure> {
    let is_interview = is_interview(write, session);
    let draft = draft(request, setup).map_err(|error| match error {
        GenerateError::Missing(_) if !write.yes && !write.dry_run => Failure::misuse(format!(
            "{error}\n--yes  (There is no terminal to confirm in)"
        )),
        error => refusal(error),
    })?;
    review::refuse_unseen_powers(&draft, request.blueprint.is_some(), write)?;
    let review = Review::of(&draft, setup, write.force)?;
    for warning in &review.warnings {
        output::warning(warning);
    }
    if is_interview && !session.is_json() {
        report::print_choices(&draft);
        output::aside("");
    }
    let written = write::commit(&draft.plan, write, session).map_err(|failure| match failure {
        Failure::Refused(reason) if review.clashes => Failure::Refused(format!(
            "{reason} To keep both, name this one: claudegen new {} NAME …",
            request.kind
        )),
        failure => failure,
    })?;
    if session.is_json() {
        output::json(&report::Report::new(&draft, &review, &written));
    } else if !written.written && !write.dry_run && !written.files.is_empty() {
        output::result("Nothing to do: it is all there already.");
    } else {
        if !is_interview {
            report::print_choices(&draft);
        }
        report::print_review(&review);
        if !write.dry_run || written.files.is_empty() {
            report::print_next(&draft);
        }
    }
    Ok(())
}

/// A memory line has no file to clash with, so one whose derived name is taken is numbered.
/// Otherwise `remove` would take out both.
fn draft(request: &Request, setup: &Setup) -> Result<Draft, GenerateError> {
    let mut draft = new::draft(request, setup)?;
    let has_derived_name = request.kind == Kind::Memory && request.name.is_none();
    if !has_derived_name && draft.replaced.steps.is_empty() {
        return Ok(draft);
    }
    // Landing reports a ledger that can't be read.
    let ledger = State::from_environment()
        .ok()
        .and_then(|state| Ledger::read(&state, &setup.places).ok());
    let recorded = ledger.as_ref().map_or(&[][..], Ledger::parts);
    if !has_derived_name {
        remove::spare_unrecorded_rules(&mut draft.plan, recorded);
        return Ok(draft);
    }
    let derived = draft.thing.name.clone();
    let mut number = 1;
    while new::memory::is_name_taken(&draft, recorded) {
        number += 1;
        let name = Some(Name::numbered(&derived, number));
        draft = new::draft(
            &Request {
                name,
                ..request.clone()
            },
            setup,
        )?;
    }
    Ok(draft)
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
