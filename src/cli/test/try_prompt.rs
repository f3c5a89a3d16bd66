//! `claudegen test --try`: who would take one prompt.

use serde::Serialize;

use super::{Context, table};
use crate::claude::facts::Kind;
use crate::cli::failure::Outcome;
use crate::cli::output::{self, BOLD, DIM, paint};
use crate::trigger::{Estimate, Scorer, Verdict};

const CANDIDATES: usize = 5;

#[derive(Serialize)]
struct Candidate<'a> {
    name: &'a str,
    kind: Kind,
    #[serde(flatten)]
    estimate: Estimate,
}

pub fn run(context: &Context<'_>, prompt: &str) -> Outcome {
    let ranked = Scorer::new(context.listing)
        .rank(prompt, CANDIDATES)
        .into_iter();
    let candidates: Vec<_> = ranked
        .filter(|(_, estimate)| !estimate.matched.is_empty() || estimate.verdict == Verdict::Match)
        .map(|(entry, estimate)| Candidate {
            name: &entry.name,
            kind: entry.kind,
            estimate,
        })
        .collect();
    if context.session.is_json() {
        output::json(&serde_json::json!({ "query": prompt, "candidates": candidates }));
        return Outcome::Success;
    }
    for Candidate {
        name,
        kind,
        estimate,
    } in &candidates
    {
        output::result(format!(
            "{}  {kind} {}",
            table::verdict(estimate),
            paint(BOLD, name)
        ));
        // The order already says who wins.
        let reasons = table::reasons(&Estimate {
            rival: None,
            ..estimate.clone()
        });
        output::result(output::wrap(&paint(DIM, reasons), "    ", "    "));
    }
    if candidates
        .iter()
        .all(|candidate| candidate.estimate.verdict == Verdict::NoMatch)
    {
        output::result("No skill or subagent looks likely to take it.");
    }
    output::result(format!("\n{}", table::ESTIMATE_NOTICE));
    Outcome::Success
}
