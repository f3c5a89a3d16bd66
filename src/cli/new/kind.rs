//! Settling the kind for a text, with a person or without one.

use clap::ValueEnum;

use crate::brief::{self, Candidate, Decision, Part};
use crate::claude::facts::Kind;
use crate::cli::classify::verdict;
use crate::cli::failure::Failure;
use crate::cli::{output, prompt};
use crate::format::terminal;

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
    let likeliest = decision.candidates.iter().take(3);
    Err(refusal(problem, likeliest.map(candidate).collect()))
}

fn refusal(problem: &str, options: Vec<String>) -> Failure {
    let advice = "To choose, name the kind: claudegen new KIND --from TEXT";
    Failure::refused(format!(
        "{problem}\n{}\nNothing was written. {advice}",
        options.join("\n")
    ))
}

/// The text's instructions, if it has several and the person wants them apart, or else the text.
pub fn instructions(whole: Part) -> Result<Vec<Part>, Failure> {
    let count = whole.decision.parts.len();
    let question = format!("That holds {count} instructions. Take them one at a time?");
    if count > 0 && prompt::confirm(&question, true)? {
        return Ok(whole.decision.parts);
    }
    Ok(vec![whole])
}

/// Shows the classifier's answer and lets the person overrule it.
pub fn confirm(decision: &Decision) -> Result<Kind, Failure> {
    let suggested = if decision.confident {
        decision.kind
    } else {
        separate(decision)?
    };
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
