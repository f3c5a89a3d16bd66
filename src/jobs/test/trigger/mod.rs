//! Trigger suites: one file of prompts, estimated offline or put to the real client.

pub mod live;
mod since;
mod subject;
mod suite;

use rayon::prelude::*;
pub use since::{compare, setup_at};
pub use subject::{Subject, TestFileError};
pub use suite::{CaseResult, Problem, Suite};

use crate::claude::client::listing::Listing;
use crate::claude::facts::Kind;
use crate::claude::project::Setup;
use crate::trigger::{Scorer, rivals};

/// Fewer suites than this aren't worth a thread.
const SMALLEST_BATCH: usize = 50;

/// The offline suites of these subjects, in order.
pub fn suites(
    setup: &Setup,
    listing: &Listing<'_>,
    subjects: &[&Subject<'_>],
    strict: bool,
) -> Vec<Suite> {
    let scorer = Scorer::new(listing);
    let run = |batch: &[&Subject<'_>]| {
        let mut scorer = scorer.clone();
        batch
            .iter()
            .map(|subject| Suite::estimate(setup, subject, &mut scorer, strict))
            .collect::<Vec<_>>()
    };
    if subjects.len() <= SMALLEST_BATCH {
        return run(subjects);
    }
    // One batch a thread, since each has to stem its words anew.
    let size = subjects
        .len()
        .div_ceil(rayon::current_num_threads())
        .max(SMALLEST_BATCH);
    subjects.par_chunks(size).flat_map_iter(run).collect()
}

/// The offline suite of one skill or subagent. `None` if it has no tests.
pub fn suite_of(setup: &Setup, listing: &Listing<'_>, kind: Kind, name: &str) -> Option<Suite> {
    let subject = newest(setup, listing, kind, name).filter(Subject::has_tests)?;
    suites(setup, listing, &[&subject], false).pop()
}

/// A warning for each description that covers the same ground as this one's.
pub fn rivals_of(setup: &Setup, listing: &Listing<'_>, kind: Kind, name: &str) -> Vec<String> {
    let entry = newest(setup, listing, kind, name).and_then(|subject| subject.entry);
    let warning = |rivals::Rivalry {
                       first,
                       second,
                       shared,
                       ..
                   }| {
        format!(
            "{} covers the same ground as the {} {} ({}), so Claude may pick either; \
             narrow one, or merge them",
            first.name,
            second.kind,
            second.name,
            shared.join(", ")
        )
    };
    entry
        .into_iter()
        .flat_map(|entry| rivals::of(listing, entry))
        .map(warning)
        .collect()
}

/// Where several files claim the name, the one that a plan is about to write.
fn newest<'a>(
    setup: &Setup,
    listing: &'a Listing<'a>,
    kind: Kind,
    name: &str,
) -> Option<Subject<'a>> {
    let named = listing
        .entries()
        .filter(|entry| entry.kind == kind && entry.answers_to(name));
    let entry =
        named.max_by_key(|entry| (setup.files.is_planned(&entry.document.path), entry.loads()))?;
    Some(Subject::of(setup, entry))
}
