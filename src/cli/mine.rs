//! `claudegen mine`.

use std::num::NonZeroUsize;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::failure::{Failure, Outcome};
use super::output::{self, BOLD, DIM, DOUBT, TYPED, paint};
use super::session::Session;
use super::write::WriteArgs;
use super::{new, prompt};
use crate::brief;
use crate::claude::facts::{Kind, Scope};
use crate::format::terminal::{self, count};
use crate::jobs::mine::{self, Candidate, Existing, History, Sources};

/// Less than this is read before a bar could be seen.
const BAR_FROM_BYTES: u64 = 32 * 1024 * 1024;
const EXAMPLES_SHOWN: usize = 2;

/// Find what you keep retyping in your own prompt history
///
/// The history is only read, nothing leaves this machine, and secrets are masked.
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen mine --all")]
pub struct Args {
    /// Look at every project, not only this one
    #[arg(long)]
    all: bool,

    /// How many candidates to show
    #[arg(long, value_name = "N", default_value = "15")]
    limit: NonZeroUsize,

    /// Create the candidate with this number
    #[arg(long, value_name = "N")]
    pick: Option<NonZeroUsize>,

    /// Who the picked one is for [default: project]
    #[arg(long)]
    scope: Option<Scope>,

    #[command(flatten)]
    write: WriteArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    candidates: &'a [Candidate],
    /// How many were typed, repeats included.
    prompts: usize,
    skipped_lines: usize,
}

pub fn run(args: &Args, session: &Session) -> Result<Outcome, Failure> {
    let places = &session.places;
    let config = places.boundary(Scope::User).map_err(Failure::misuse)?;
    let project = if args.all {
        None
    } else {
        Some(places.root.as_path())
    };
    let history = read(&Sources::find(config, project))?;
    let candidates = mine::candidates(&history, &session.setup(), args.limit.get());
    if let Some(number) = args.pick {
        let Some(candidate) = candidates.get(number.get() - 1) else {
            return Err(Failure::misuse(format!(
                "there is no candidate {number}; `claudegen mine` lists {}",
                candidates.len()
            )));
        };
        return create(candidate, args, session);
    }
    let report = Report {
        candidates: &candidates,
        prompts: history.prompts.iter().map(|it| it.times.len()).sum(),
        skipped_lines: history.skipped_lines,
    };
    if session.is_json() {
        output::json(&report);
        return Ok(Outcome::Success);
    }
    print(&report, args);
    if candidates.is_empty() {
        return Ok(Outcome::Success);
    }
    if !session.can_ask() || args.write.yes {
        let all = if args.all { " --all" } else { "" };
        let typed = paint(TYPED, format!("claudegen mine{all} --pick N"));
        output::result(format!("To write one down: {typed}"));
        return Ok(Outcome::Success);
    }
    match ask_for_one(&candidates)? {
        Some(candidate) => create(candidate, args, session),
        None => Ok(Outcome::Success),
    }
}

fn print(report: &Report<'_>, args: &Args) {
    for (number, candidate) in (1..).zip(report.candidates) {
        output::result(describe(number, candidate));
    }
    let place = if args.all {
        "all projects"
    } else {
        "this project (--all reads every project)"
    };
    let summary = format!(
        "{} in {} from {place}.",
        count(report.candidates.len(), "repeat"),
        count(report.prompts, "prompt")
    );
    output::result(output::wrap(&summary, "", ""));
    if report.skipped_lines > 0 {
        let lines = count(report.skipped_lines, "line");
        output::note(&format!("skipped {lines} that could not be read"));
    }
}

fn ask_for_one(candidates: &[Candidate]) -> Result<Option<&Candidate>, Failure> {
    let mut labels = Vec::new();
    for (number, candidate) in (1..).zip(candidates) {
        let start = terminal::excerpt(&candidate.instruction, output::columns() - 10);
        labels.push(format!("{number}. {start}"));
    }
    labels.push("Not now".to_owned());
    let chosen = prompt::choose("Write one down?", labels, 0)?;
    Ok(candidates.get(chosen))
}

fn read(sources: &Sources) -> Result<History, Failure> {
    let bytes = sources.bytes();
    let bar = if bytes < BAR_FROM_BYTES {
        ProgressBar::hidden()
    } else {
        ProgressBar::new(bytes)
    };
    bar.set_style(ProgressStyle::with_template(
        "Reading {wide_bar} {bytes}/{total_bytes}",
    )?);
    let history = sources.read(&|read| bar.inc(read));
    bar.finish_and_clear();
    Ok(history)
}

fn describe(number: usize, candidate: &Candidate) -> String {
    const INDENT: &str = "    ";
    let line = |text: &str| terminal::excerpt(text, output::columns() - INDENT.len() - 2);
    let Candidate {
        count: times,
        conversations,
        projects,
        ..
    } = *candidate;
    let mut lines = vec![
        format!("{number:>2}. {}", paint(BOLD, line(&candidate.instruction))),
        format!(
            "{INDENT}{}, typed {} in {}",
            paint(TYPED, brief::label(candidate.kind)),
            count(times, "time"),
            count(conversations, "conversation")
        ),
    ];
    let others = candidate
        .examples
        .iter()
        .filter(|example| **example != candidate.instruction)
        .take(EXAMPLES_SHOWN);
    lines.extend(
        others.map(|example| format!("{INDENT}{}", paint(DIM, format!("> {}", line(example))))),
    );
    if projects > 1 {
        lines.push(format!(
            "{INDENT}Seen in {projects} projects, so user scope may suit it."
        ));
    }
    if let Some(existing) = &candidate.existing {
        let text = format!(
            "{} exists, but you still retype it. {}",
            existing.file,
            advice(existing)
        );
        lines.push(output::wrap(&paint(DOUBT, text), INDENT, INDENT));
    }
    lines.join("\n") + "\n"
}

fn advice(existing: &Existing) -> &'static str {
    match existing.kind {
        Kind::Skill | Kind::Subagent => {
            "Its description may lack your words: `claudegen test --try` shows."
        }
        Kind::Hook => "It may not be working: `claudegen check` and `claudegen test` show.",
        Kind::OutputStyle => "It may not be selected: `claudegen check` shows.",
        _ => "A line is only advice: make it checkable, or enforce it with a hook.",
    }
}

/// Enters the interview with the candidate filled in. Its real wordings become the trigger tests.
fn create(candidate: &Candidate, args: &Args, session: &Session) -> Result<Outcome, Failure> {
    let mut text = candidate.instruction.clone();
    let is_interview = session.can_ask() && !args.write.yes;
    // What was typed in passing may need tidying before it is kept.
    if is_interview && !text.contains('\n') {
        text = prompt::line("How should it read?", &text, None, |answer| {
            if answer.is_empty() {
                Err("it is empty".to_owned())
            } else {
                Ok(())
            }
        })?;
    }
    let decision = brief::classify(&text);
    let kind = match candidate.kind {
        _ if is_interview => new::kind::confirm(&decision)?,
        Some(kind) => kind,
        None => new::kind::decide(&decision)?,
    };
    let mut request = candidate.request(kind, decision);
    request.scope = args.scope;
    new::generate(request, args.write, session)
}
