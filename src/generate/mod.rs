//! From a request to a plan: `new` and `remove`.
//!
//! Each kind has a file here with the questions it asks and the decisions that make its files work.

mod answers;
mod describe;
mod draft;
mod error;
mod hook;
mod job;
pub mod local;
mod mcp;
pub mod memory;
pub mod options;
mod prompts;
mod question;
pub mod remove;
mod rule;
mod skill;
mod style;
mod subagent;

pub use answers::Answers;
pub use draft::{Choice, Draft, Next};
pub use error::GenerateError;
use job::Job;
pub use question::{Form, Question, Target};

use crate::project::Setup;
use crate::spec::{Kind, Scope};
use crate::text::name::Name;

/// All that a person has said about the thing they want.
#[derive(Clone, Debug)]
pub struct Request {
    pub kind: Kind,
    /// Whether the card chose the kind, in which case the text may only name its material.
    pub classified: bool,
    pub name: Option<Name>,
    pub scope: Option<Scope>,
    pub blueprint: Option<String>,
    /// What they keep retyping.
    pub text: Option<String>,
    /// The body, where `text` only names it.
    pub material: Option<String>,
    pub answers: Answers,
}

impl Request {
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            classified: false,
            name: None,
            scope: None,
            blueprint: None,
            text: None,
            material: None,
            answers: Answers::default(),
        }
    }
}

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
        Kind::Workflow => rule::GENERATOR,
    }
}

/// The questions that the request leaves open, with answers filled in from its text.
pub fn questions(request: &Request, setup: &Setup) -> Result<Vec<Question>, GenerateError> {
    let job = Job::new(request, setup)?;
    let mut questions = (generator(request.kind).questions)(&job);
    questions.extend(job.blueprint.manifest.questions.iter().map(Question::from));
    questions.retain(|question| !question.is_answered(request));
    Ok(questions)
}

/// The plan for a request, with every question it leaves open decided by default.
pub fn draft(request: &Request, setup: &Setup) -> Result<Draft, GenerateError> {
    let job = Job::new(request, setup)?;
    let generator = generator(request.kind);
    let blueprint_questions = job.blueprint.manifest.questions.iter().map(Question::from);
    let open = (generator.questions)(&job).into_iter().chain(blueprint_questions);
    let missing: Vec<_> = open.filter(|question| question.required && !question.is_answered(request)).collect();
    if !missing.is_empty() {
        return Err(GenerateError::Missing(missing));
    }
    let mut draft = Draft::new(&job);
    (generator.write)(&job, &mut draft)?;
    draft.finish(&job)?;
    Ok(draft)
}
