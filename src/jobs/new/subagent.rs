//! Generating a subagent.

use super::fields::{DESCRIPTION, DISALLOWED_TOOLS, NAME, TOOLS};
use super::{Draft, GenerateError, Generator, Job, Question, Request, describe, prompts};
use crate::brief::{Cue, Slots};
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Signal;

pub(super) const GENERATOR: Generator = Generator { questions, write };

/// Its role says whether it may change things, and so does a command that it is told to run.
pub(super) fn settle_reach(request: &Request, slots: &mut Slots) {
    let name = request.name.as_ref().or(slots.name.as_ref());
    if name.is_some_and(|name| Signal::Reviewer.ends(name.as_str())) && slots.orders_no_change {
        slots.cues.insert(Cue::ReadOnly);
    }
    let clauses = request.said().split(['.', ',', ';', ':', '\n']);
    let mut orders = clauses.filter_map(|clause| Signal::Running.after(clause.trim()));
    let is_command = |order: &str| {
        let order = order.trim_start_matches('`');
        slots
            .commands
            .iter()
            .any(|command| order.starts_with(command))
    };
    // An auditor has no shell. A runner has one, and no editing tools either.
    if orders.any(is_command) && slots.cues.remove(&Cue::ReadOnly) {
        slots.cues.insert(Cue::Noisy);
    }
}

fn questions(job: &Job<'_>) -> Vec<Question> {
    let mut questions = vec![
        job.ask_text("What should it do? Type or paste its task:"),
        job.ask_name(),
        job.ask_description(),
    ];
    if !job.request.fields.has(TOOLS) {
        questions.push(job.ask_blueprint("What may it do?"));
    }
    questions.extend(prompts::questions(job));
    questions.push(job.ask_scope());
    questions
}

fn write(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let task = describe::description(job);
    // A subagent has no `when_to_use`, so its description is all that can show the triggers.
    let description = match prompts::shown(job) {
        Some(shown) if task.ends_with(char::is_alphanumeric) => format!("{task}. {shown}"),
        Some(shown) => format!("{task} {shown}"),
        None => task.clone(),
    };
    if description.contains("\\n") {
        draft.warn(
            "Claude Code shows `\\n` in a subagent's description as a line break, and offers no \
             way to escape it",
        );
    }
    if job.has(Cue::NeedsHistory) {
        draft.warn(
            "this work seems to need the conversation, and a subagent sees none of it; a skill \
             would fit better",
        );
    }
    let mut fields = job.fields.clone();
    fields.set(NAME, job.name.as_str());
    fields.set(DESCRIPTION, description);
    for field in [TOOLS, DISALLOWED_TOOLS] {
        if fields.has(field) {
            fields.set(field, job.fields.list(field).join(", "));
        }
    }
    draft.add_document(job, &fields, &job.template_values([]))?;
    prompts::add_tests(job, &task, draft)?;
    draft.then(
        "Claude rarely picks a subagent unprompted, so name it",
        Some(format!("Use the {} subagent", job.command_name())),
    );
    Ok(())
}
