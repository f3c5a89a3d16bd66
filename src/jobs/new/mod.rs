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
use job::Job;
pub use options::{HookOptions, Opt, Options, Prompts};
pub use prompts::trigger_sentence;
pub use question::{Form, Question, Target};
pub use request::Request;
pub use text::Text;

use crate::brief::Brief;
use crate::claude::facts::Kind;
use crate::claude::project::Setup;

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
    let job = Job::new(request, setup)?;
    let mut draft = Draft::new(&job);
    if matches!(request.kind, Kind::Skill | Kind::Subagent) && !job.brief.user_only {
        prompts::settle(&job, &mut draft)?;
    }
    Ok(draft.brief)
}

/// The questions that the request leaves open, with answers filled in from its text.
pub fn questions(request: &Request, setup: &Setup) -> Result<Vec<Question>, GenerateError> {
    Ok(open_questions(&Job::new(request, setup)?))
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
