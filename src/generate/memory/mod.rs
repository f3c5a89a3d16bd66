//! Adding a line to CLAUDE.md.

mod destination;
mod heading;

use std::path::PathBuf;

pub use destination::{Care, Destination};

use super::{Draft, GenerateError, Generator, Job, Question};
use crate::card::Cue;
use crate::plan::{Edit, Plan};
use crate::project::{PlacesError, Setup};
use crate::spec::{Kind, Scope};
use crate::text::markdown::{Entry, entry_text};
use crate::text::{inert, lines, secrets, terminal, words};

pub(super) const GENERATOR: Generator = Generator { questions, write };

/// From this share of common words, a line may restate or contradict the new one.
const SIMILAR: f32 = 0.5;
const SIMILAR_SHOWN: usize = 3;

fn questions(job: &Job<'_>) -> Vec<Question> {
    let mut questions = vec![job.ask_text("What should Claude always know? One checkable sentence works best:")];
    questions.extend(job.ask_expand());
    questions.push(job.ask_scope());
    questions
}

fn write(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let text = inert_text(job, draft);
    let is_marked =
        text.starts_with(['#', '|', '>']) || ["- ", "* ", "1. ", "```"].iter().any(|mark| text.starts_with(mark));
    let bullet = if is_marked {
        text
    } else {
        format!(
            "- {}",
            text.lines()
                .map(|line| if line.is_empty() { String::new() } else { format!("  {line}") })
                .collect::<Vec<_>>()
                .join("\n")
                .trim_start()
        )
    };
    let line = job.blueprint.body(&job.template_values([("text", bullet.into())]))?;
    let destination =
        add_line(&mut draft.plan, job.setup, job.scope, line.trim_end(), job.request.answers.last("heading"))?;
    match destination.care {
        Care::None => {}
        Care::Imports(_) => draft.decide("The new file imports AGENTS.md, which Claude Code would otherwise stop reading.", "delete that line"),
        Care::AvoidsMemoryFile => draft.decide("It is a rule that always loads, since a CLAUDE.md would switch off the AGENTS.md files in your subfolders.", "create a CLAUDE.md first"),
    }
    warn_of_similar_lines(job, draft);
    if job.has(Cue::Personal) && job.request.scope.is_none() {
        draft.warn("this reads like a personal preference; --scope user or --scope local keeps it from your teammates");
    }
    draft.then("Claude reads it from your next session. To see it there, type", Some("/memory".to_owned()));
    Ok(())
}

/// The text with no `@path` in it that would become an import, unless that was asked for.
pub(super) fn inert_text(job: &Job<'_>, draft: &mut Draft) -> String {
    let text = if job.is_on("expand") { job.text().to_owned() } else { inert::for_memory(job.text()) };
    if text != job.text() && !job.request.answers.has("expand") {
        draft.decide("The @path in the text is put in backticks, so it imports nothing.", "--expand");
    }
    text
}

/// Plans one entry for the scope's memory: under a fitting heading, never twice, and with AGENTS.md kept on.
pub fn add_line(
    plan: &mut Plan,
    setup: &Setup,
    scope: Scope,
    text: &str,
    heading: Option<&str>,
) -> Result<Destination, PlacesError> {
    let mut destination = Destination::of(setup, scope)?;
    let fitting = || heading::fitting(&destination::read(setup, &destination.file), text);
    let mut entry = Entry {
        text: text.to_owned(),
        heading: heading.map_or_else(fitting, |given| lines::flatten(given.trim_start_matches('#'))),
        preamble: destination.preamble(),
    };
    let reaches = |loaded: Scope| loaded == scope || (loaded, scope) == (Scope::Project, Scope::Local);
    if let Some((_, file, _)) =
        loaded(setup).into_iter().find(|(loaded, _, held)| reaches(*loaded) && entry.add_to(held).is_none())
    {
        (destination, entry.preamble) = (Destination { file, care: Care::None }, String::new());
    }
    plan.push(&destination.file, Edit::AddEntry(entry));
    Ok(destination)
}

/// The memory that every session starts with.
fn loaded(setup: &Setup) -> Vec<(Scope, PathBuf, String)> {
    let files = [Scope::User, Scope::Project, Scope::Local]
        .into_iter()
        .filter_map(|scope| Some((scope, setup.places.file_of(Kind::Memory, "", scope).ok()?)));
    files
        .chain([(Scope::Project, setup.places.root.join("AGENTS.md"))])
        .map(|(scope, path)| (scope, path.clone(), destination::read(setup, &path)))
        .collect()
}

fn warn_of_similar_lines(job: &Job<'_>, draft: &mut Draft) {
    let own = draft.plan.steps.last().map(|step| step.path.clone());
    let wanted = entry_text(job.text());
    let mut similar = Vec::new();
    for (_, path, text) in loaded(job.setup) {
        let is_itself = |line: &str| Some(&path) == own.as_ref() && entry_text(line) == wanted;
        let scored = text
            .lines()
            .enumerate()
            .filter(|(_, line)| !line.starts_with('#') && !is_itself(line))
            .map(|(index, line)| (words::overlap(line, job.text()), index + 1, line));
        let shown = |(score, number, line)| {
            (
                score,
                format!(
                    "{}:{number} says something like it: {}",
                    job.setup.places.show(&path),
                    terminal::excerpt(&secrets::mask(line), 100)
                ),
            )
        };
        similar.extend(scored.filter(|(score, ..)| *score >= SIMILAR).map(shown));
    }
    similar.sort_by(|a, b| b.0.total_cmp(&a.0));
    draft.warnings.extend(similar.into_iter().take(SIMILAR_SHOWN).map(|(_, warning)| warning));
}
