//! Trigger prompts that a person really typed.

use indexmap::IndexSet;

use crate::claude::client::listing::Entry;
use crate::jobs::mine::{Start, Starter};
use crate::language::words;
use crate::trigger::cases::Case;

/// Of the prompts that worked, and of those that didn't.
const MOST_OF_EACH: usize = 8;

/// The prompts after which the entry was started: Claude's misses first, and then its hits.
pub fn from_history(entry: &Entry<'_>, starts: &[Start]) -> Vec<Case> {
    let described = words::terms(&format!("{} {}", entry.short_name(), entry.text));
    let mut misses = IndexSet::new();
    let mut hits = IndexSet::new();
    for start in starts {
        if start.kind != entry.kind || !entry.answers_to(&start.name) {
            continue;
        }
        let is_about_it = || {
            words::terms(&start.prompt)
                .iter()
                .any(|it| described.contains(it))
        };
        match start.by {
            Starter::Claude => hits.insert(&start.prompt),
            // Once Claude has done other work, `/name` is more often the next job than a retry.
            Starter::PersonAfterWork if !is_about_it() => continue,
            Starter::Person | Starter::PersonAfterWork => misses.insert(&start.prompt),
        };
    }
    let kept = misses
        .iter()
        .take(MOST_OF_EACH)
        .chain(hits.iter().take(MOST_OF_EACH));
    let distinct: IndexSet<_> = kept.collect();
    let case = |query: &&String| Case {
        query: (*query).clone(),
        should_trigger: true,
    };
    distinct.into_iter().map(case).collect()
}
