//! Generating a subagent.

use super::fields::{DESCRIPTION, DISALLOWED_TOOLS, Fields, MODEL, NAME, TOOLS};
use super::{Draft, GenerateError, Generator, Job, Question, Request, prompts};
use crate::brief::reach::{Needs, Work};
use crate::brief::{Ability, Cue, Slots};
use crate::claude::facts::field::Field;
use crate::claude::facts::server::SERVERS_KEY;
use crate::claude::facts::{Kind, Tool};
use crate::jobs::blueprints::Origin;
use crate::language::{clauses, negation, phrases};

pub(super) const GENERATOR: Generator = Generator { questions, write };

const READING_TOOLS: [Tool; 3] = [Tool::Read, Tool::Grep, Tool::Glob];

/// The tools for each ability, and what they let it do.
const ABILITIES: [(Ability, &[Tool], &str); 3] = [
    (Ability::Edit, &[Tool::Edit, Tool::Write], "edit files"),
    (Ability::Shell, &[Tool::Bash], "run commands"),
    (
        Ability::Web,
        &[Tool::WebFetch, Tool::WebSearch],
        "use the web",
    ),
];

fn needs(request: &Request) -> Option<Needs> {
    let text = request.material.as_ref().or(request.text.as_ref())?;
    Some(Needs::of(text.clauses()))
}

/// Sets the one cue that picks the blueprint for its work.
pub(super) fn settle_cues(request: &Request, slots: &mut Slots) {
    let Some(needs) = needs(request) else { return };
    for cue in [Cue::ReadOnly, Cue::Noisy, Cue::Research] {
        slots.cues.remove(&cue);
    }
    slots.cues.extend(match needs.work {
        Work::Editing => None,
        Work::Research => Some(Cue::Research),
        Work::Running => Some(Cue::Noisy),
        Work::Reading => Some(Cue::ReadOnly),
    });
}

/// Whether the task, and not the blueprint, decides this field.
pub(super) fn overrules(job: &Job<'_>, field: &Field) -> bool {
    let request = job.request;
    let is_ours = request.kind == Kind::Subagent && job.blueprint.origin == Origin::BuiltIn;
    if !is_ours || request.fields.has(field) {
        return false;
    }
    let is_named = request.blueprint.is_some();
    if field.key == MODEL.key {
        // A cheap model that misses a finding reports that all is well.
        let is_cheap = |needs: Needs| needs.is_routine || (is_named && !needs.takes_judgement);
        return !needs(request).is_some_and(is_cheap) || is_file(request);
    }
    field.key == TOOLS.key && !is_named
}

fn is_file(request: &Request) -> bool {
    request.text.as_ref().is_some_and(|text| text.is_file)
}

/// Gives it the tools for the brief's abilities, and those of each server that the text names.
fn grant_tools(job: &Job<'_>, fields: &mut Fields, draft: &mut Draft) {
    let mut tools = READING_TOOLS.map(|tool| tool.to_string()).to_vec();
    let mut deeds = vec!["read the project".to_owned()];
    for (ability, granted, deed) in ABILITIES {
        if job.brief.abilities.contains(&ability) {
            tools.extend(granted.iter().map(ToString::to_string));
            deeds.push(deed.to_owned());
        }
    }
    for server in named_servers(job) {
        tools.push(format!("mcp__{server}"));
        deeds.push(format!("use the server {server}"));
    }
    fields.set(TOOLS, tools.join(", "));
    let decision = format!("It can {}, and nothing else.", deeds.join(" and "));
    draft.decide(decision, "--tools");
}

/// The configured MCP servers that the task speaks of, other than to forbid them.
fn named_servers(job: &Job<'_>) -> Vec<String> {
    let task = job.text();
    let mut named = Vec::new();
    for file in job.setup.servers() {
        let servers = file.at(&[SERVERS_KEY]).map(|node| node.to_json());
        let names = servers.iter().filter_map(|it| it.as_object());
        for name in names.flat_map(|servers| servers.keys()) {
            let mut sentences = clauses::sentences(task).map(|span| &task[span]);
            let is_used = |it: &str| phrases::holds(it, name) && !negation::has_negation(it);
            if sentences.any(is_used) && !named.contains(name) {
                named.push(name.clone());
            }
        }
    }
    named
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
    prompts::settle(job, draft)?;
    let task = draft.brief.description.clone();
    // A subagent has no `when_to_use`, so its description is all that can show the triggers.
    let description = match prompts::shown(job) {
        Some(shown) if task.ends_with(char::is_alphanumeric) => format!("{task}. {shown}"),
        Some(shown) => format!("{task} {shown}"),
        None => task,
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
    for field in [TOOLS, MODEL] {
        if overrules(job, field) {
            fields.remove(field);
        }
    }
    if overrules(job, TOOLS) && !is_file(job.request) {
        grant_tools(job, &mut fields, draft);
    }
    draft.add_document(job, &fields, &job.values_with_body(job.text().to_owned()))?;
    prompts::add_tests(job, draft)?;
    draft.then(
        "Claude rarely picks a subagent unprompted, so name it",
        Some(format!("Use the {} subagent", job.command_name())),
    );
    Ok(())
}
