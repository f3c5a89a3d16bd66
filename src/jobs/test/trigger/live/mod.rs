//! Putting prompts to the user's own Claude Code, in their project, with everything that could act
//! switched off.
//!
//! A run that gives no answer is an error and never a miss.

mod client;
pub mod improve;
mod rate;
mod stage;
pub mod suggest;
mod transcript;

use client::Stage;
pub use client::{Client, LiveError, Options};
use indexmap::IndexSet;
pub use rate::Rate;
pub use transcript::Call;

use super::{CaseResult, Problem, Subject, Suite};
use crate::claude::client::listing::{Entry, Standing};
use crate::trigger::Basis;

/// The distinct prompts that the suites would send.
/// One call answers for every suite that has the prompt.
pub fn prompts(subjects: &[&Subject<'_>], suites: &[Suite]) -> IndexSet<String> {
    let cases = subjects.iter().zip(suites).flat_map(|(subject, suite)| {
        suite
            .cases
            .iter()
            .filter(|result| settled(subject.entry, result).is_none())
    });
    cases.map(|result| result.case.query.clone()).collect()
}

/// Gives every case of the suites its live rate.
pub fn run(client: &Client<'_>, subjects: &[&Subject<'_>], suites: &mut [Suite]) {
    let prompts = prompts(subjects, suites);
    let answers = client.put(&Stage::default(), &prompts);
    for (subject, suite) in subjects.iter().zip(suites) {
        for result in &mut suite.cases {
            let measured = || {
                let entry = subject.entry?;
                let index = prompts.get_index_of(&result.case.query)?;
                Some(Rate::of(&answers[index], |call| {
                    call.kind == entry.kind && entry.answers_to(&call.name)
                }))
            };
            result.live = settled(subject.entry, result).or_else(measured);
        }
        // Which descriptions fall off depends on this person's use of them, and the rates have just
        // measured that.
        if subject
            .entry
            .is_some_and(|entry| entry.standing == Standing::OverBudget)
        {
            suite.hindrances.extend(
                suite
                    .faults
                    .extract_if(.., |fault| matches!(fault, Problem::Unseen { .. })),
            );
        }
    }
}

/// The result of a case that a call could add nothing to.
fn settled(entry: Option<&Entry<'_>>, result: &CaseResult) -> Option<Rate> {
    match entry.map(|entry| &entry.standing) {
        _ if result.estimate.basis == Basis::Command => {
            Some(Rate::certain(result.estimate.reaches()))
        }
        Some(Standing::Listed | Standing::OverBudget | Standing::NameOnly) => None,
        Some(Standing::Waiting { .. }) if result.case.should_trigger => {
            Some(Rate::failed(&LiveError::NeedsFile))
        }
        _ => Some(Rate::certain(false)),
    }
}
