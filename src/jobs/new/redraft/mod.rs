//! Having the person's own Claude Code fill the brief.
//!
//! Its answer is not trusted. It is held to the text like any brief, and may grant no more than
//! the offline draft does.

mod call;
mod grants;
mod question;
mod schema;

pub use call::{CallError, Claude, MAX_COST_USD};
pub use question::Question;
use serde_json::Value;

use super::given::{self, BriefError};
use super::{Draft, GenerateError, Request, Text};
use crate::brief::Brief;
use crate::change::plan::PreviewError;
use crate::claude::facts::{Kind, names};
use crate::claude::project::Setup;
use crate::format::secrets;
use crate::jobs::review::{Overruled, Refusal, Review};

const INSTRUCTIONS: &str = include_str!("instructions.md");

/// Why an answer was not taken.
#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("it was not given as structured output")]
    NoAnswer,
    #[error(transparent)]
    Brief(#[from] BriefError),
    #[error("kind: {0} is not among the `kinds`")]
    OtherKind(Kind),
    #[error("it would add the tool {tool}, which the text doesn't ask for")]
    AddsTool { tool: String },
    #[error("it would add a script, which the text doesn't ask for")]
    AddsScript,
    #[error("it would add an inline command or import in {line:?}, which the text doesn't ask for")]
    AddsExpansion { line: String },
    #[error(transparent)]
    Unwritable(#[from] GenerateError),
    #[error(transparent)]
    Unplanned(#[from] PreviewError),
    #[error("the files would be refused: {}", grounds(.0))]
    Unsound(Refusal),
}

/// Claude can only mend errors that it is told of.
fn grounds(refusal: &Refusal) -> String {
    let Refusal::Errors { errors } = refusal else {
        return refusal.to_string();
    };
    let messages: Vec<_> = errors.iter().map(|error| error.message.as_str()).collect();
    messages.join("; ")
}

#[derive(Debug, thiserror::Error)]
pub enum RedraftError {
    #[error(transparent)]
    Call(#[from] CallError),
    #[error("Claude's draft was turned down twice, the second time because {0}")]
    Rejected(Rejection),
}

#[derive(Debug)]
pub struct Accepted {
    pub request: Request,
    /// What the answer asked for and did not get.
    pub withheld: Vec<String>,
}

#[derive(Debug)]
pub struct Attempt {
    pub result: Result<Accepted, RedraftError>,
    pub calls: usize,
    pub cost_usd: f64,
}

/// Whether there is anything for Claude to word. A finished file and material stay as written.
pub fn is_possible(request: &Request) -> bool {
    let has_text = request.text.as_ref().is_some_and(|text| !text.is_file);
    has_text && request.material.is_none() && given::is_prose(request.kind)
}

/// `choices` are the same text as a request of each kind that Claude may pick.
pub fn redraft(
    claude: &Claude,
    mut question: Question,
    choices: &[Request],
    setup: &Setup,
) -> Attempt {
    let schema = schema::of_brief();
    let mut calls = 0;
    let mut cost_usd = 0.0;
    let result = loop {
        let reply = claude.ask(INSTRUCTIONS, &schema, &question.render());
        if !matches!(reply.answer, Err(CallError::NotStarted { .. })) {
            calls += 1;
        }
        cost_usd += reply.cost_usd;
        let answer = match reply.answer {
            Ok(answer) => answer,
            Err(error) => break Err(error.into()),
        };
        match accept(answer.clone(), choices, setup) {
            Ok(accepted) => break Ok(accepted),
            Err(rejection) if calls > 1 => break Err(RedraftError::Rejected(rejection)),
            Err(rejection) => question.ask_again(&answer, &rejection),
        }
    };
    Attempt {
        result,
        calls,
        cost_usd,
    }
}

fn accept(answer: Value, choices: &[Request], setup: &Setup) -> Result<Accepted, Rejection> {
    if answer.is_null() {
        return Err(Rejection::NoAnswer);
    }
    let mut brief = given::read(answer)?;
    let chosen = choices.iter().find(|request| request.kind == brief.kind);
    let mut offline = chosen.ok_or(Rejection::OtherKind(brief.kind))?.clone();
    offline.brief = None;
    if !given::is_prose(brief.kind) {
        // Only the kind is taken, so what a hook or a server runs is never Claude's word.
        return Ok(Accepted {
            request: offline,
            withheld: Vec::new(),
        });
    }
    // The answer can only be true to the text as it was sent.
    offline.text = Some(Text::read(offline.kind, secrets::mask(offline.said())));
    let own = super::brief(&offline, setup)?;
    let withheld = grants::hold_to(&mut brief, &own);
    if is_name_taken(&brief, &offline, setup) {
        brief.name = own.name.clone();
    }
    fill_gaps(&mut brief, own);
    let mut request = offline.clone();
    request.adopt_brief(brief, setup)?;
    let draft = super::draft(&request, setup)?;
    grants::require_no_wider(&draft, &request, &offline, setup)?;
    require_sound(&draft, setup)?;
    Ok(Accepted { request, withheld })
}

/// Claude's choice of name must not replace a file, or take over a built-in command.
fn is_name_taken(brief: &Brief, offline: &Request, setup: &Setup) -> bool {
    let name = brief.name.as_str();
    let scope = offline.scope.unwrap_or_default();
    let file = setup.places.file_of(brief.kind, name, scope);
    let has_file = brief.kind != Kind::Memory && file.is_ok_and(|it| setup.files.exists(&it));
    has_file || (brief.kind == Kind::Skill && names::BUILT_IN_COMMANDS.contains(&name))
}

/// What `new` would refuse is a fault of the answer, so that the offline draft still has its turn.
fn require_sound(draft: &Draft, setup: &Setup) -> Result<(), Rejection> {
    let preview = draft.plan.preview(&setup.places)?;
    let after = Setup::discover(&setup.places, preview.files());
    let review = Review::of_change(setup, &after, &preview, &[]);
    review
        .verdict(Overruled::default())
        .map_err(Rejection::Unsound)
}

fn fill_gaps(brief: &mut Brief, own: Brief) {
    // Prose can always keep the person's words, so no clause is excused as not understood.
    brief.not_understood = own.not_understood;
    if brief.description.trim().is_empty() {
        brief.description = own.description;
    }
    if brief.paths.is_empty() {
        brief.paths = own.paths;
    }
    if brief.should_trigger.is_empty() && brief.should_not_trigger.is_empty() {
        brief.should_trigger = own.should_trigger;
        brief.should_not_trigger = own.should_not_trigger;
    }
}
