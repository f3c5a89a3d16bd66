//! What the person keeps retyping in this project.

use super::proposal::{Proposal, QUOTED_COLUMNS, Work};
use crate::brief;
use crate::claude::facts::Scope;
use crate::claude::project::Setup;
use crate::format::terminal::{self, count};
use crate::jobs::mine::Candidate;
use crate::jobs::new;

/// A repeat that nothing covers, if `new` can write it without a question.
pub(super) fn propose(candidate: &Candidate, setup: &Setup) -> Option<Proposal<'static>> {
    if candidate.existing.is_some() {
        return None;
    }
    let kind = candidate.kind?;
    let mut request = candidate.request(kind, brief::classify(&candidate.instruction));
    request.scope = Some(Scope::Project);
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
