//! What the person keeps retyping in this project.

use super::proposal::{Proposal, QUOTED_COLUMNS, Work};
use crate::brief;
use crate::claude::facts::Scope;
use crate::claude::project::Setup;
use crate::format::terminal::{self, count};
use crate::jobs::mine::Candidate;
use crate::jobs::new::{self, Request, Text};

/// A repeat that nothing covers, if `new` can write it without a question.
pub(super) fn propose(candidate: &Candidate, setup: &Setup) -> Option<Proposal<'static>> {
    if candidate.existing.is_some() {
        return None;
    }
    let kind = candidate.kind?;
    let request = Request {
        classified: true,
        scope: Some(Scope::Project),
        text: Some(Text::classified(brief::classify(&candidate.instruction))),
        ..Request::new(kind)
    };
    let draft = new::draft(&request, setup).ok()?;
    let quoted = terminal::excerpt(&candidate.instruction, QUOTED_COLUMNS);
    Some(Proposal {
        name: draft.thing.name,
        kind,
        summary: format!("Write down \"{quoted}\""),
        evidence: vec![format!(
            "you typed it {} in {}",
            count(candidate.count, "time"),
            count(candidate.conversations, "conversation")
        )],
        doubt: Some("it comes from your own prompts, and your team would see it"),
        work: Work::New(Box::new(request)),
        cases: Vec::new(),
    })
}
