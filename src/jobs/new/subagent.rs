//! Generating a subagent.

use super::{Draft, Form, GenerateError, Generator, Job, Question, Target, describe, prompts};
use crate::brief::Cue;
use crate::claude::facts::Kind;
use crate::jobs::blueprints::Library;

pub(super) const GENERATOR: Generator = Generator { questions, write };

fn questions(job: &Job<'_>) -> Vec<Question> {
    let mut questions = vec![
        job.ask_text("What should it do? Type or paste its task:"),
        job.ask_name(),
        job.ask_description(),
    ];
    if !job.request.answers.has("tools") {
        let library = Library::of(Kind::Subagent, job.setup);
        let default = library
            .usable()
            .position(|blueprint| blueprint.name == job.blueprint.name)
            .unwrap_or(0);
        let options = library
            .usable()
            .map(|it| (it.name.clone(), it.manifest.summary.clone()))
            .collect();
        questions.push(Question::new(
            Target::Blueprint,
            "What may it do?",
            Form::Choice { options, default },
        ));
    }
    questions.extend(prompts::questions(job));
    questions.push(job.ask_scope());
    questions
}

fn write(job: &Job<'_>, draft: &mut Draft) -> Result<(), GenerateError> {
    let task = describe::description(job);
    // A subagent has no `when_to_use`, so its description is all that can show the triggers.
    let stop = if task.ends_with(|c: char| c.is_alphanumeric()) {
        "."
    } else {
        ""
    };
    let description =
        prompts::shown(job).map_or_else(|| task.clone(), |shown| format!("{task}{stop} {shown}"));
    if description.contains("\\n") {
        draft.warn(
            "Claude Code shows `\\n` in a subagent's description as a line break, and offers no way to escape it",
        );
    }
    if job.has(Cue::NeedsHistory) {
        draft
            .warn("this work seems to need the conversation, and a subagent sees none of it; a skill would fit better");
    }
    let mut fields = job.fields();
    fields.insert("name".into(), job.name.as_str().into());
    fields.insert("description".into(), description.into());
    for key in ["tools", "disallowedTools"] {
        if let Some(tools) = fields.get_mut(key) {
            let names: Vec<_> = tools
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|tool| tool.as_str())
                .collect();
            *tools = names.join(", ").into();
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
