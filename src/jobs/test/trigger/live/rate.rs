//! How often the runs of one prompt triggered one skill or subagent.

use serde::Serialize;

use super::LiveError;
use super::transcript::{Call, Transcript};
use crate::trigger::Verdict;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rate {
    /// The share of answered runs that triggered it. `None` if there were none.
    pub score: Option<f32>,
    pub verdict: Verdict,
    pub triggered: usize,
    pub answered: usize,
    /// Runs that gave no answer, and the first one's reason.
    pub errors: usize,
    pub error: Option<String>,
    /// The other skills and subagents that Claude called.
    pub others: Vec<String>,
}

impl Rate {
    pub(super) fn of(runs: &[Transcript], is_subject: impl Fn(&Call) -> bool) -> Self {
        let (triggered, rest): (Vec<_>, Vec<_>) = runs
            .iter()
            .partition(|run| run.calls.iter().any(&is_subject));
        // A trigger counts however its run ended.
        // Only a run that came to its end shows that there was none.
        let errors: Vec<_> = rest.iter().filter_map(|run| run.error.as_ref()).collect();
        let answered = runs.len() - errors.len();
        let calls = runs
            .iter()
            .flat_map(|run| &run.calls)
            .filter(|call| !is_subject(call));
        let mut others: Vec<_> = calls.map(|call| call.name.clone()).collect();
        others.sort();
        others.dedup();
        Self {
            score: (answered > 0).then(|| triggered.len() as f32 / answered as f32),
            verdict: match answered {
                0 => Verdict::Error,
                _ if triggered.len() * 2 >= answered => Verdict::Match,
                _ => Verdict::NoMatch,
            },
            triggered: triggered.len(),
            answered,
            errors: errors.len(),
            error: errors.first().map(ToString::to_string),
            others,
        }
    }

    /// For a case that needs no call.
    pub(super) fn certain(fires: bool) -> Self {
        let verdict = if fires {
            Verdict::Match
        } else {
            Verdict::NoMatch
        };
        Self {
            score: Some(f32::from(fires)),
            verdict,
            ..Self::of(&[], |_| false)
        }
    }

    pub(super) fn failed(error: &LiveError) -> Self {
        Self {
            error: Some(error.to_string()),
            ..Self::of(&[], |_| false)
        }
    }
}
