//! `claudegen new`, which is also what plain `claudegen` runs.

mod flags;
mod interview;
pub mod kind;
mod replay;
mod report;
mod review;

use std::io;
use std::path::{Path, PathBuf};

use review::Review;

use super::failure::{Failure, Outcome};
use super::output::{self, BOLD, TYPED, paint};
use super::paste;
use super::session::Session;
use super::write::{self, WriteArgs};
use crate::generate::{self, GenerateError, Request};
use crate::spec::{Kind, Scope};
use crate::system::disk;
use crate::text::lines;
use crate::text::name::Name;

/// Write a skill, hook, subagent, server, memory line, rule, output style or workflow
///
/// With no kind, claudegen works out where the text belongs. It asks for whatever the flags leave open.
#[derive(Debug, Default, clap::Args)]
#[command(before_help = "Examples:
  claudegen new --from \"never edit data/*.json\" --yes
  claudegen new skill release --from-file checklist.txt")]
pub struct Args {
    kind: Option<Kind>,

    /// What to call it; derived from the text if left out
    name: Option<Name>,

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

    #[command(flatten)]
    write: WriteArgs,

    #[command(flatten)]
    fields: flags::FieldFlags,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    let from = args
        .from
        .as_deref()
        .map(|text| if text == "-" { read(Path::new(text), session) } else { Ok(lines::tidy(text)) })
        .transpose()?;
    let from_file = args.from_file.as_deref().map(|file| read(file, session)).transpose()?;
    if [&from, &from_file].into_iter().flatten().any(String::is_empty) {
        return Err(Failure::misuse("the text is empty; say what you keep retyping with --from or --from-file"));
    }
    let (text, material) = if from.is_some() { (from, from_file) } else { (from_file, None) };
    let mut answers = args.fields.0.clone();
    for pair in &args.set {
        let (key, value) =
            pair.split_once('=').ok_or_else(|| Failure::misuse(format!("--set takes KEY=VALUE, not {pair:?}")))?;
        answers.add(key, value);
    }
    let request = |kind, text| Request {
        kind,
        classified: args.kind.is_none(),
        is_personal: false,
        name: args.name.clone(),
        scope: args.scope,
        blueprint: args.blueprint.clone(),
        text,
        material,
        answers,
    };
    let request = match (args.kind, text) {
        (Some(kind), text) => request(kind, text),
        (None, Some(text)) if is_interview(args.write, session) => request(kind::confirm(&text)?, Some(text)),
        (None, Some(text)) => request(kind::decide(&text)?, Some(text)),
        (None, None) if is_interview(args.write, session) => {
            let text = paste::ask("What do you keep retyping?")?;
            request(kind::confirm(&text)?, Some(text))
        }
        (None, None) => {
            return Err(Failure::misuse(
                "there is nobody to ask what you keep retyping; pass --from TEXT or --from-file FILE, and --yes",
            ));
        }
    };
    generate(request, args.write, session)
}

fn is_interview(write: WriteArgs, session: &Session) -> bool {
    session.can_ask() && !write.yes
}

/// Asks what the request leaves open, if a person is there, and writes it.
pub fn generate(mut request: Request, write: WriteArgs, session: &Session) -> Result<Outcome, Failure> {
    let (setup, is_interview) = (session.setup(), is_interview(write, session));
    if is_interview {
        interview::complete(&mut request, &setup)?;
    }
    let draft = generate::draft(&request, &setup).map_err(|error| match error {
        GenerateError::Missing(_) if !write.yes && !write.dry_run => {
            Failure::misuse(format!("{error}\n--yes  (There is no terminal to confirm in)"))
        }
        error => refusal(error),
    })?;
    review::refuse_unseen_powers(&draft, request.blueprint.is_some(), write)?;
    let review = Review::of(&draft, &setup, write.force)?;
    review.warnings.iter().for_each(|warning| output::warning(warning));
    if is_interview && !session.is_json() {
        report::print_choices(&draft);
        output::aside("");
    }
    let written = write::commit(&draft.plan, write, session)?;
    if session.is_json() {
        output::json(&report::Report::new(&draft, &review, &written));
        return Ok(Outcome::Success);
    }
    if !written.written && !write.dry_run && !written.files.is_empty() {
        output::result("Nothing to do: it is all there already.");
        return Ok(Outcome::Success);
    }
    if !is_interview {
        report::print_choices(&draft);
    }
    report::print_review(&review);
    if !write.dry_run || written.files.is_empty() {
        report::print_next(&draft);
    }
    if is_interview {
        output::result(format!(
            "\n{}\n  {}",
            paint(BOLD, "To do the same from a script"),
            paint(TYPED, replay::command_line(&request))
        ));
    }
    Ok(Outcome::Success)
}

fn refusal(error: GenerateError) -> Failure {
    if error.is_misuse() { Failure::misuse(error) } else { error.into() }
}

fn read(file: &Path, session: &Session) -> Result<String, Failure> {
    let text =
        if file == "-" { disk::read_stream(io::stdin()).map(Some) } else { disk::read_text(&session.absolute(file)) };
    let unreadable =
        |problem: &dyn std::fmt::Display| Failure::misuse(format!("can't read {}: {problem}", file.display()));
    Ok(lines::tidy(&text.map_err(|error| unreadable(&error))?.ok_or_else(|| unreadable(&"there is no such file"))?))
}
