//! Settling the kind for a text, with a person or without one.

use clap::ValueEnum;

use crate::brief::{self, Candidate, Decision, Part};
use crate::claude::facts::Kind;
use crate::cli::classify::verdict;
use crate::cli::failure::Failure;
use crate::cli::{output, prompt};
use crate::format::terminal;

const LIKELIEST: usize = 3;

/// The classifier's answer, which with nobody to confirm it must be a confident one.
pub fn decide(decision: &Decision) -> Result<Kind, Failure> {
    if !decision.parts.is_empty() {
        let problem = "this holds several instructions, which belong in different places; give \
            them one at a time";
        let part = |part: &Part| {
            let kind = brief::label(part.decision.kind);
            format!("{kind}: {}", terminal::excerpt(&part.text, 60))
        };
        return Err(refusal(problem, decision.parts.iter().map(part).collect()));
    }
    let problem = match decision.kind {
        _ if !decision.confident => "it isn't clear where this belongs",
        Some(kind) => return Ok(kind),
        None => "this belongs nowhere: it is a one-off, or advice whose breach costs nothing",
    };
    let candidate = |candidate: &Candidate| {
        let kind = brief::label(candidate.kind);
        format!("{kind:<12} {:>3.0}%", candidate.score * 100.0)
    };
    let likeliest = decision.candidates.iter().take(LIKELIEST);
    Err(refusal(problem, likeliest.map(candidate).collect()))
}

fn refusal(problem: &str, options: Vec<String>) -> Failure {
    let advice = "To choose, name the kind: claudegen new KIND --from TEXT";
    Failure::refused(format!(
        "{problem}\n{}\nNothing was written. {advice}",
        options.join("\n")
    ))
}

/// The likeliest kinds, if the classifier can't choose among them.
pub fn in_doubt(decision: &Decision) -> Vec<Kind> {
    if decision.confident || !decision.parts.is_empty() {
        return Vec::new();
    }
    let likeliest = decision.candidates.iter().take(LIKELIEST);
    likeliest.filter_map(|candidate| candidate.kind).collect()
}

/// The classifier's answer, or where it is in doubt, the person's.
pub fn settle(decision: &Decision) -> Result<Option<Kind>, Failure> {
    if decision.confident {
        return Ok(decision.kind);
    }
    separate(decision)
}

/// Like [`settle`]. If the text belongs nowhere, it says why and lets the person overrule that.
pub fn confirm(decision: &Decision) -> Result<Kind, Failure> {
    match settle(decision)? {
        Some(kind) => Ok(kind),
        None => choose(decision, None),
    }
}

/// Explains the suggested kind, and offers them all.
pub fn choose(decision: &Decision, suggested: Option<Kind>) -> Result<Kind, Failure> {
    output::aside(format!("\n{}\n", verdict::explain(decision, suggested)));
    let kinds: Vec<_> = decision
        .candidates
        .iter()
        .map(|candidate| candidate.kind)
        .collect();
    let label = |kind: &Option<Kind>| {
        let help = kind.and_then(|kind| Some(kind.to_possible_value()?.get_help()?.to_string()));
        format!(
            "{:<14}{}",
            brief::label(*kind),
            help.as_deref().unwrap_or("Write nothing")
        )
    };
    let start = kinds
        .iter()
        .position(|kind| *kind == suggested)
        .unwrap_or(0);
    kinds[prompt::choose(
        "What should it become?",
        kinds.iter().map(label).collect(),
        start,
    )?]
    .ok_or(Failure::Cancelled)
}

/// Asks the one question that separates the two likeliest kinds.
fn separate(decision: &Decision) -> Result<Option<Kind>, Failure> {
    let question = decision.question();
    Ok(
        if prompt::confirm(question.text, question.yes == decision.kind)? {
            question.yes
        } else {
            question.no
        },
    )
}
