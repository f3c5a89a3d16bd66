//! From a request to a plan: `claudegen new`.
//!
//! Each kind has a file here with the questions it asks and the decisions that make its files work.

pub mod blueprints;
mod briefing;
mod draft;
mod error;
pub mod fields;
mod flag;
pub mod given;
pub(super) mod hook;
mod job;

pub mod local;
pub mod mcp;
pub mod memory;
mod options;
mod pasted;
mod preferences;
mod prompts;
mod question;
pub mod redraft;
mod request;
mod rule;
mod skill;
mod style;
mod subagent;
mod text;
mod trial;
mod workflow;

pub use draft::{Choice, Draft, Next};
pub use error::GenerateError;
pub use flag::Flag;
use hook::Instructions;
use job::Job;
pub use options::{Opt, Options};
pub use prompts::{shown_triggers, trigger_sentence};
pub use question::{Form, Question, Target};
pub use request::Request;
pub use text::Text;

use crate::brief::Brief;
use crate::claude::facts::Kind;
use crate::claude::project::Setup;
use crate::format::name::Name;

/// What one kind adds to the steps that all kinds share.
struct Generator {
    /// Everything worth asking, answered or not, in order.
    questions: fn(&Job<'_>) -> Vec<Question>,
    write: fn(&Job<'_>, &mut Draft) -> Result<(), GenerateError>,
}

fn generator(kind: Kind) -> Generator {
    match kind {
        Kind::Skill => skill::GENERATOR,
        Kind::Subagent => subagent::GENERATOR,
        Kind::Mcp => mcp::GENERATOR,
        Kind::Memory => memory::GENERATOR,
        Kind::Rule => rule::GENERATOR,
        Kind::OutputStyle => style::GENERATOR,
        Kind::Hook => hook::GENERATOR,
        Kind::Workflow => workflow::GENERATOR,
    }
}

/// The brief that the request's files would be written from.
pub fn brief(request: &Request, setup: &Setup) -> Result<Brief, GenerateError> {
    let Instructions { requests, hooks } = Instructions::of(request, setup)?;
    let job = Job::new(&requests[0], setup)?;
    let mut draft = Draft::new(&job);
    draft.brief.hooks = hooks;
    if matches!(request.kind, Kind::Skill | Kind::Subagent) && !job.brief.user_only {
        prompts::settle(&job, &mut draft)?;
    }
    Ok(draft.brief)
}

/// The questions that the request leaves open, with answers filled in from its text.
pub fn questions(request: &Request, setup: &Setup) -> Result<Vec<Question>, GenerateError> {
    let instructions = Instructions::of(request, setup)?;
    let first = &instructions.requests[0];
    let left_over = instructions.left_over();
    if left_over.is_empty() || request.has(Opt::Remember.into()) && instructions.has_hook() {
        return Ok(open_questions(&Job::new(first, setup)?));
    }
    match request.options.hook.remember {
        None => Ok(vec![hook::ask_to_remember(left_over)]),
        Some(true) => Ok(Vec::new()),
        Some(false) => Ok(open_questions(&Job::new(first, setup)?)),
    }
}

fn open_questions(job: &Job<'_>) -> Vec<Question> {
    let mut questions = (generator(job.request.kind).questions)(job);
    questions.extend(job.blueprint.manifest.questions.iter().map(Question::from));
    let is_for_nothing =
        |question: &Question| question.target == Target::Text && job.blueprint.is_self_contained();
    questions.retain(|question| !question.is_answered(job.request) && !is_for_nothing(question));
    questions
}

/// The plan for a request, with every question it leaves open decided by default.
pub fn draft(request: &Request, setup: &Setup) -> Result<Draft, GenerateError> {
    let Instructions {
        mut requests,
        hooks,
    } = Instructions::of(request, setup)?.complete()?;
    let mut draft = draft_one(&requests[0], setup)?;
    if request.kind == Kind::Hook && draft.thing.kind == Kind::Memory && hooks.left_over.is_empty()
    {
        draft.decide(
            "It is no hook, since Claude Code has a setting for this.",
            "--event and --run",
        );
    }
    let mut names = vec![draft.thing.name.clone()];
    for request in &mut requests[1..] {
        let mut next = draft_one(request, setup)?;
        if names.contains(&next.thing.name) {
            request.name = Some(Name::numbered(&next.thing.name, names.len() + 1));
            next = draft_one(request, setup)?;
        }
        names.push(next.thing.name.clone());
        draft.absorb(next);
    }
    draft.brief.hooks = hooks;
    Ok(draft)
}

fn draft_one(request: &Request, setup: &Setup) -> Result<Draft, GenerateError> {
    let job = Job::new(request, setup)?;
    let missing: Vec<_> = open_questions(&job)
        .into_iter()
        .filter(|question| question.required)
        .collect();
    if !missing.is_empty() {
        return Err(GenerateError::Missing(missing));
    }
    let mut draft = Draft::new(&job);
    (generator(request.kind).write)(&job, &mut draft)?;
    draft.finish(&job)?;
    Ok(draft)
}
