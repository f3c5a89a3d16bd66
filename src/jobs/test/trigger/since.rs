//! Comparing a suite with how its prompts fared at an earlier git revision.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{CaseResult, Problem, Suite};
use crate::claude::client::listing::{Entry, Listing};
use crate::claude::facts::files::SETTINGS_FILE;
use crate::claude::project::{Files, Setup};
use crate::system::disk;
use crate::system::git::{HistoryError, Repository};
use crate::trigger::{Estimate, Scorer, Verdict};

/// The change in the mean score that counts.
/// Reordering a description's sentences moves it by next to nothing.
const WORSE_BY: f32 = 0.1;
/// The same, for one prompt that used to match.
const LOST_BY: f32 = 0.3;
/// The share of its prompts' words below which a description is hollow.
/// The name alone can keep the scores up.
const WORDS_KEPT: f32 = 0.25;
/// The weight of shared words, for the average prompt, that it must have had for that to count.
const WORDS_HAD: f32 = 0.3;

#[derive(Debug, thiserror::Error)]
pub enum SinceError {
    #[error("--since needs a git repository, and this project is in none")]
    NoRepository,
    #[error(transparent)]
    Git(#[from] HistoryError),
}

/// The setup as it was at a revision.
/// What git doesn't track, such as user scope, stays as it is now.
pub fn setup_at(now: &Setup, revision: &str) -> Result<Setup, SinceError> {
    let top = now
        .places
        .git_root
        .as_deref()
        .ok_or(SinceError::NoRepository)?;
    let repository = Repository::at(top);
    let history = repository.history();
    let commit = history.commit(revision)?;
    // A skill's folder is often a symlink to another place in the repository, which is where git
    // has it.
    let documents = [now.skills(), now.commands(), now.agents()]
        .into_iter()
        .flatten();
    let mut seen_at: FxHashMap<PathBuf, Vec<&Path>> = FxHashMap::default();
    for document in documents {
        seen_at
            .entry(disk::real_path(&document.path).unwrap_or_default())
            .or_default()
            .push(&document.path);
    }
    let folders = now.sites.iter().flat_map(|site| {
        ["skills", "commands", "agents", SETTINGS_FILE].map(|name| site.setup_folder().join(name))
    });
    let folders: Vec<_> = folders.collect();
    let places_of = |name: &str| {
        let path = top.join(name);
        let linked = seen_at
            .get(&path)
            .map(|paths| paths.iter().map(|path| path.to_path_buf()).collect());
        linked.unwrap_or_else(|| {
            Vec::from_iter(
                folders
                    .iter()
                    .any(|folder| path.starts_with(folder))
                    .then_some(path),
            )
        })
    };

    let mut overlay = Vec::new();
    for change in history.changes(&commit, &["*.md", "*settings.json"])? {
        for place in places_of(&change.name) {
            let bytes = if change.existed {
                Some(history.text(&commit, &change.name)?.into_bytes())
            } else {
                None
            };
            overlay.push((place, bytes));
        }
    }
    Ok(Setup::of_sites(
        &now.places,
        Files::overlaid(overlay),
        now.sites.clone(),
    ))
}

/// Scores today's prompts against the earlier listing too, and fails each suite that has lost
/// ground.
pub fn compare(suites: &mut [Suite], now: &Listing<'_>, then: &Listing<'_>, revision: &str) {
    let mut scorer = Scorer::new(then);
    let earlier: FxHashMap<_, _> = then
        .entries()
        .filter(|it| it.loads())
        .map(|it| ((it.kind, it.short_name()), it))
        .collect();
    let is_changed = |entry: &&Entry<'_>| {
        earlier
            .get(&(entry.kind, entry.short_name()))
            .is_none_or(|old| old.text != entry.text || old.standing != entry.standing)
    };
    let changed: FxHashSet<_> = now
        .entries()
        .filter(|it| it.loads())
        .filter(is_changed)
        .flat_map(|it| [&it.name, it.short_name()])
        .collect();
    for suite in suites {
        let Some(old) = earlier.get(&(suite.kind, suite.name.as_str())) else {
            continue;
        };
        let pairs: Vec<_> = suite
            .cases
            .iter()
            .map(|now| (scorer.estimate(old, &now.case.query), now))
            .collect();
        let worse = changed
            .contains(suite.name.as_str())
            .then(|| how_worse(&pairs))
            .flatten();
        let mut thieves = BTreeMap::<&str, usize>::new();
        for (then, now) in pairs.iter().filter(|(_, now)| now.case.should_trigger) {
            let was_ours = then.rival.is_none() && then.verdict != Verdict::NoMatch;
            if let Some(rival) = now
                .estimate
                .rival
                .as_ref()
                .filter(|rival| was_ours && changed.contains(&*rival.name))
            {
                *thieves.entry(&rival.name).or_default() += 1;
            }
        }
        let revision = || revision.to_owned();
        let stolen = thieves.iter().map(|(name, prompts)| Problem::Stolen {
            revision: revision(),
            sibling: (*name).to_owned(),
            prompts: *prompts,
        });
        let found: Vec<_> = worse
            .map(|how| Problem::Worse {
                revision: revision(),
                how,
            })
            .into_iter()
            .chain(stolen)
            .collect();
        suite.faults.extend(found);
    }
}

fn how_worse(pairs: &[(Estimate, &CaseResult)]) -> Option<String> {
    let side = |label| {
        pairs
            .iter()
            .filter(move |(_, now)| now.case.should_trigger == label)
    };
    let means = |label| {
        let (then, now) = side(label).fold((0.0, 0.0), |sums, (then, now)| {
            (sums.0 + then.score, sums.1 + now.estimate.score)
        });
        let cases = side(label).count().max(1) as f32;
        (then / cases, now / cases)
    };
    let (was_wanted, wanted) = means(true);
    let (was_unwanted, unwanted) = means(false);
    if was_wanted - wanted >= WORSE_BY {
        return Some(format!(
            "its should-trigger prompts scored {was_wanted:.2} on average, and now {wanted:.2}"
        ));
    }
    if (unwanted - was_unwanted) - (wanted - was_wanted).max(0.0) >= WORSE_BY {
        return Some(format!(
            "its should-not prompts scored {was_unwanted:.2} on average, and now {unwanted:.2}"
        ));
    }
    let had: f32 = side(true).map(|(then, _)| then.beyond_name).sum();
    let has: f32 = side(true).map(|(_, now)| now.estimate.beyond_name).sum();
    if had > WORDS_HAD * side(true).count() as f32 && has < had * WORDS_KEPT {
        let lost = (1.0 - has / had) * 100.0;
        return Some(format!(
            "its name aside, it has lost {lost:.0}% of the words that it shared with its prompts"
        ));
    }
    let (then, now) = side(true).find(|(then, now)| {
        then.verdict == Verdict::Match && then.score - now.estimate.score >= LOST_BY
    })?;
    Some(format!(
        "\"{}\" scored {:.2}, and now {:.2}",
        now.case.query, then.score, now.estimate.score
    ))
}
