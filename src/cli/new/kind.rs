//! Settling the kind for a text, with a person or without one.

use clap::ValueEnum;

use crate::brief::{self, Decision};
use crate::claude::facts::Kind;
use crate::cli::classify::verdict;
use crate::cli::failure::Failure;
use crate::cli::{output, prompt};
use crate::format::terminal;

/// The card's answer, which with nobody to confirm it must be a confident one.
pub fn decide(text: &str) -> Result<Kind, Failure> {
    let decision = brief::classify(text);
    let (problem, options): (_, Vec<_>) = match decision.kind {
        _ if !decision.parts.is_empty() => {
            let part = |part: &brief::Part| {
                format!(
                    "{}: {}",
                    brief::label(part.decision.kind),
                    terminal::excerpt(&part.text, 60)
                )
            };
            (
                "this holds several instructions, which belong in different places; give them one at a time",
                decision.parts.iter().map(part).collect(),
            )
        }
        Some(kind) if decision.confident => return Ok(kind),
        kind => {
            let candidate = |candidate: &brief::Candidate| {
                format!(
                    "{:<12} {:>3.0}%",
                    brief::label(candidate.kind),
                    candidate.score * 100.0
                )
            };
            let problem = if kind.is_none() && decision.confident {
                "this belongs nowhere: it is a one-off, or advice whose breach costs nothing"
            } else {
                "it isn't clear where this belongs"
            };
            (
                problem,
                decision.candidates.iter().take(3).map(candidate).collect(),
            )
        }
    };
    Err(Failure::refused(format!(
        "{problem}\n{}\nNothing was written. To choose, name the kind: claudegen new KIND --from TEXT",
        options.join("\n")
    )))
}

/// The text's instructions, if it has several and the person wants them written apart, or else the text.
pub fn instructions(text: String) -> Result<Vec<String>, Failure> {
    let parts = brief::classify(&text).parts;
    let question = format!(
        "That holds {} instructions. Take them one at a time?",
        parts.len()
    );
    let is_apart = !parts.is_empty() && prompt::confirm(&question, true)?;
    Ok(if is_apart {
        parts.into_iter().map(|part| part.text).collect()
    } else {
        vec![text]
    })
}

/// Shows the card's answer and lets the person overrule it.
pub fn confirm(text: &str) -> Result<Kind, Failure> {
    let decision = brief::classify(text);
    let suggested = if decision.confident {
        decision.kind
    } else {
        separate(&decision)?
    };
    output::aside(format!("\n{}\n", verdict::explain(&decision, suggested)));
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
