//! Adding a line to CLAUDE.md.

mod destination;
mod heading;

use std::path::Path;

pub use destination::{Care, Destination};

use super::{Draft, GenerateError, Generator, Job, Question, preferences};
use crate::brief::Cue;
use crate::change::plan::{Edit, Part, Plan};
use crate::claude::client::memory::Memory;
use crate::claude::facts::Scope;
use crate::claude::project::{PlacesError, Setup};
use crate::format::markdown::{self, Entry, entry_text};
use crate::format::{lines, secrets, terminal};
use crate::language::words;

pub(super) const GENERATOR: Generator = Generator { questions, write };

/// From this share of common words, a line may restate or contradict the new one.
const SIMILAR: f32 = 0.5;
const SIMILAR_SHOWN: usize = 3;

fn questions(job: &Job<'_>) -> Vec<Question> {
    let mut questions =
        vec![job.ask_text("What should Claude always know? One checkable sentence works best:")];
    questions.extend(job.ask_expand());
    questions.push(job.ask_scope());
    questions
}

fn write(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let bullet = without_imports(job, &as_block(job.text()), draft);
    let line = job.blueprint.body(&job.values_with_body(bullet))?;
    let destination = add_line(
        &mut draft.plan,
        job.setup,
        job.scope,
        line.trim_end(),
        job.request.options.heading.as_deref(),
    )?;
    match destination.care {
        Care::None => {}
        Care::Imports(_) => draft.decide(
            "The new file imports AGENTS.md, which Claude Code would otherwise stop reading.",
            "delete that line",
        ),
        Care::AvoidsMemoryFile => draft.decide(
            "It is a rule that always loads, since a CLAUDE.md would switch off your \
             subfolders' AGENTS.md files.",
            "create a CLAUDE.md first",
        ),
    }
    preferences::add(job, job.scope, draft)?;
    warn_of_similar_lines(job, &destination.file, draft);
    if job.has(Cue::Personal) && job.request.scope.is_none() {
        draft.warn(
            "this reads like a personal preference; --scope user or --scope local keeps it \
             from your teammates",
        );
    }
    draft.then(
        "Claude reads it from your next session. To see it there, type",
        Some("/memory".to_owned()),
    );
    let scope = if job.scope == Scope::User {
        " --scope user"
    } else {
        ""
    };
    draft.then(
        "To take it out again",
        Some(format!("claudegen remove {}{scope}", job.name)),
    );
    Ok(())
}

/// The text as a bullet, unless it is a Markdown block already and one that ends.
pub fn as_block(text: &str) -> String {
    let is_block = ["# ", "## ", "### ", "|", "> ", "- ", "* ", "1. ", "```"]
        .iter()
        .any(|mark| text.starts_with(mark));
    if is_block && markdown::unclosed_block(text).is_none() {
        return text.to_owned();
    }
    format!("- {}", textwrap::indent(text, "  ").trim_start())
}

/// The text with no `@path` in it that would become an import, unless that was asked for.
pub(super) fn without_imports(job: &Job<'_>, text: &str, draft: &mut Draft) -> String {
    let inert = if job.request.options.expand == Some(true) {
        text.to_owned()
    } else {
        job.inert(text)
    };
    if inert != text && job.request.options.expand.is_none() {
        draft.decide(
            "The @path in the text is put in backticks, so it imports nothing.",
            "--expand",
        );
    }
    inert
}

/// Plans one entry for the scope's memory: under a fitting heading, never twice, and with
/// AGENTS.md kept on.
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
        heading: heading.map_or_else(fitting, |given| {
            lines::flatten(given.trim_start_matches('#'))
        }),
        preamble: destination.preamble(),
    };
    let reaches =
        |loaded: Scope| loaded == scope || (loaded, scope) == (Scope::Project, Scope::Local);
    if let Some(holder) = Memory::of(setup)
        .at_start()
        .find(|file| reaches(file.scope) && entry.add_to(&file.source).is_none())
    {
        destination = Destination {
            file: holder.path.clone(),
            care: Care::None,
        };
        entry.preamble.clear();
    }
    plan.push(&destination.file, Edit::AddEntry(entry));
    Ok(destination)
}

/// Whether another line goes by this one's name.
pub fn is_name_taken(draft: &Draft, recorded: &[Part]) -> bool {
    let is_own = |text: &str| {
        draft.plan.steps.iter().any(|step| match &step.edit {
            Edit::AddEntry(entry) => entry_text(&entry.text) == entry_text(text),
            _ => false,
        })
    };
    let is_other = |part: &Part| match &part.inverse {
        Some(Edit::RemoveEntry(entry)) => !is_own(&entry.text),
        _ => false,
    };
    recorded
        .iter()
        .any(|part| part.owner == draft.thing && is_other(part))
}

/// Shows lines from every loaded scope that may restate or contradict the new one.
fn warn_of_similar_lines(job: &Job<'_>, own_file: &Path, draft: &mut Draft) {
    let memory = Memory::of(job.setup);
    let wanted = entry_text(job.text());
    let overlap = words::overlap_with(job.text());
    let mut similar = Vec::new();
    for file in &memory.files {
        for (line, number) in file.source.lines().zip(1..) {
            let is_itself = file.path == own_file && entry_text(line) == wanted;
            let score = overlap(line);
            if score >= SIMILAR && !is_itself && !line.starts_with('#') {
                similar.push((score, (file, number, line)));
            }
        }
    }
    similar.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, (file, number, line)) in similar.into_iter().take(SIMILAR_SHOWN) {
        let line = terminal::excerpt(&secrets::mask(line), 100);
        draft.warn(format!(
            "{}:{number} says something like it: {line}",
            job.setup.places.show(&file.path)
        ));
    }
}
