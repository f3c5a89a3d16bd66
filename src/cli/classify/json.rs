//! A decision as JSON.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use serde::Serialize;

use super::verdict;
use crate::brief::{self, Action, Brief, Cue, Decision, Moment, Policy};
use crate::claude::facts::Scope;
use crate::format::name::Name;

/// The answer for one text, which a batch gives without the brief.
#[derive(Serialize)]
pub struct Reading<'a> {
    #[serde(flatten)]
    pub answer: Answer<'a>,
    pub brief: Option<Brief>,
}

#[derive(Serialize)]
pub struct Answer<'a> {
    kind: &'static str,
    confident: bool,
    candidates: Vec<Candidate>,
    reasons: &'a [String],
    /// Substrings of the text, as are the commands.
    paths: IndexSet<&'a str>,
    commands: IndexSet<&'a str>,
    globs: &'a [String],
    policies: &'a [Policy],
    moment: Option<Moment>,
    gated_command: Option<&'a str>,
    service: Option<&'a str>,
    steps: &'a [String],
    reason: Option<&'a str>,
    name: Option<&'a Name>,
    cues: &'a BTreeSet<Cue>,
    loaded: &'static str,
    enforced: &'static str,
    scope: Scope,
    pairings: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    question: Option<Question>,
    command: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<Part<'a>>,
}

#[derive(Serialize)]
struct Candidate {
    kind: &'static str,
    score: f64,
}

#[derive(Serialize)]
struct Question {
    text: &'static str,
    yes: &'static str,
    no: &'static str,
}

#[derive(Serialize)]
struct Part<'a> {
    text: &'a str,
    #[serde(flatten)]
    answer: Answer<'a>,
}

impl<'a> Answer<'a> {
    pub fn of(decision: &'a Decision) -> Self {
        let text = &decision.text;
        let slots = &decision.slots;
        let facts = brief::facts(decision.kind);
        let question = decision.question();
        let typed = |own: &'a [String], are_commands: bool| {
            let policies = slots
                .policies
                .iter()
                .filter(|policy| (policy.action == Action::Run) == are_commands);
            let all = own
                .iter()
                .chain(policies.flat_map(|policy| &policy.targets));
            all.filter_map(|target| as_typed(text, target)).collect()
        };
        let candidate = |candidate: &brief::Candidate| Candidate {
            kind: brief::label(candidate.kind),
            score: (f64::from(candidate.score) * 1000.0).round() / 1000.0,
        };
        let part = |part: &'a brief::Part| Part {
            text: &part.text,
            answer: Self::of(&part.decision),
        };
        let is_whole = decision.parts.is_empty();
        Self {
            kind: brief::label(decision.kind),
            confident: decision.confident,
            candidates: decision.candidates.iter().map(candidate).collect(),
            reasons: &decision.reasons,
            paths: typed(&slots.paths, false),
            commands: typed(&slots.commands, true),
            globs: &slots.globs,
            policies: &slots.policies,
            moment: slots.moment,
            gated_command: slots.gated_command.as_deref(),
            service: slots.service.as_deref(),
            steps: &slots.steps,
            reason: slots.reason.as_deref(),
            name: slots.name.as_ref(),
            cues: &slots.cues,
            loaded: facts.loaded,
            enforced: facts.enforced,
            scope: decision.scope(),
            pairings: decision.pairings(),
            question: (is_whole && !decision.confident).then(|| Question {
                text: question.text,
                yes: brief::label(question.yes),
                no: brief::label(question.no),
            }),
            command: match decision.kind {
                Some(kind) if is_whole => Some(verdict::command(text, kind, decision)),
                _ => None,
            },
            parts: decision.parts.iter().map(part).collect(),
        }
    }
}

/// As much of a target as the text spells out: `git push` of `git push main` in "never git push to
/// main".
fn as_typed<'a>(text: &str, target: &'a str) -> Option<&'a str> {
    let shorter = target
        .rsplit_once(' ')
        .map(|(start, _)| start)
        .filter(|start| start.contains(' '));
    [target]
        .into_iter()
        .chain(shorter)
        .chain(
            target
                .strip_prefix('*')
                .filter(|rest| rest.starts_with('.')),
        )
        .find(|part| text.contains(part))
}
