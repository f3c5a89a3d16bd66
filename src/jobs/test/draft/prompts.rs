//! Trigger prompts from a description and those of its siblings.

use rustc_hash::FxHashSet;

use super::uses::{Use, Uses};
use crate::claude::client::listing::{Entry, Listing, Standing};
use crate::format::secrets;
use crate::language::words;
use crate::trigger::cases::Case;
use crate::trigger::{Basis, Scorer, Verdict};

const MOST_REQUESTS: usize = 5;
/// Below this many, a use is worded a second time.
const FEWEST_REQUESTS: usize = 2;
const MOST_REWORDINGS: usize = 2;
const MOST_REFUSED: usize = 2;
const MOST_SIBLINGS: usize = 2;
const SIBLINGS_READ: usize = 6;
/// An order that lacks the words of the name needs this many terms to mean something by itself.
const TERMS_TO_STAND_ALONE: usize = 3;
/// In characters.
const LONGEST: usize = 160;

pub struct Drafter<'a> {
    scorer: Scorer<'a>,
    listed: Vec<(&'a Entry<'a>, FxHashSet<String>)>,
}

impl<'a> Drafter<'a> {
    /// The listing with every description in sight, since the prompts are about the description
    /// and not about the budget.
    pub fn in_full<'s>(listing: &Listing<'s>) -> Listing<'s> {
        let mut listing = listing.clone();
        for entry in &mut listing.skills {
            if entry.standing == Standing::OverBudget {
                entry.standing = Standing::Listed;
            }
        }
        listing
    }

    pub fn new(listing: &'a Listing<'a>) -> Self {
        let listed = listing
            .entries()
            .filter(|it| it.standing == Standing::Listed);
        let with_terms =
            |entry: &'a Entry<'a>| (entry, FxHashSet::from_iter(words::terms(&entry.text)));
        Self {
            scorer: Scorer::new(listing),
            listed: listed.map(with_terms).collect(),
        }
    }

    /// Empty if no request can be made that is a fair test.
    pub fn cases(&mut self, entry: &Entry<'_>) -> Vec<Case> {
        let mut uses = Uses::of(&secrets::mask(&entry.text));
        let mut requests = self.requests(entry, &uses);
        if requests.is_empty() {
            uses.wanted = Uses::of_name(entry.short_name()).wanted;
            requests = self.requests(entry, &uses);
        }
        if requests.is_empty() {
            return Vec::new();
        }
        let mut near_misses = Vec::new();
        for refused in uses.refused.iter().take(MOST_REFUSED) {
            near_misses.extend(self.first_miss(entry, refused.requests()));
        }
        near_misses.extend(self.sibling_requests(entry));
        let about_it = uses.wanted.iter().flat_map(Use::near_misses).collect();
        near_misses.extend(self.first_miss(entry, about_it));

        let mut cases: Vec<Case> = Vec::new();
        for (queries, should_trigger) in [(requests, true), (near_misses, false)] {
            for query in queries {
                if cases.iter().all(|case| case.query != query) {
                    cases.push(Case {
                        query,
                        should_trigger,
                    });
                }
            }
        }
        cases
    }

    /// Whether a prompt only repeats the description, and so proves nothing.
    pub fn is_quoted(&mut self, entry: &Entry<'_>, prompt: &str) -> bool {
        self.scorer.estimate(entry, prompt).basis == Basis::Quoted
    }

    /// One request for each use, each in another frame.
    fn requests(&mut self, entry: &Entry<'_>, uses: &Uses) -> Vec<String> {
        let name = words::terms(&entry.short_name().replace(['-', '_', ':'], " "));
        let has_name = |text: &str| words::terms(text).iter().any(|term| name.contains(term));
        let mut chosen = Vec::new();
        for (number, it) in uses.wanted.iter().enumerate() {
            let stands_alone =
                it.is_order() && words::terms(it.words()).len() >= TERMS_TO_STAND_ALONE;
            if number == 0 || it.is_quotation() || stands_alone || has_name(it.words()) {
                chosen.push(it);
            }
        }
        chosen.sort_by_key(|it| !has_name(it.words()));

        let mut requests = Vec::new();
        for (number, it) in chosen.iter().chain(chosen.first()).enumerate() {
            let is_again = number == chosen.len();
            if is_again && requests.len() >= FEWEST_REQUESTS {
                break;
            }
            let mut wordings = it.requests();
            let turn = number % wordings.len().max(1);
            wordings.rotate_left(turn);
            wordings.retain(|wording| !requests.contains(wording));
            requests.extend(wordings.into_iter().find(|it| self.is_fair(entry, it)));
        }
        requests.truncate(MOST_REQUESTS);
        // A common job's wordings suit only a skill that is named for nothing more.
        let has_all = |text: &str| name.iter().all(|term| words::terms(text).contains(term));
        let mut rewordings = uses.wanted.first().map(Use::rewordings).unwrap_or_default();
        rewordings.retain(|it| has_all(it) && self.is_fair(entry, it));
        requests.extend(rewordings.into_iter().take(MOST_REWORDINGS));
        requests
    }

    /// Whether the prompt reaches the entry, without quoting it or suiting a sibling as well.
    fn is_fair(&mut self, entry: &Entry<'_>, prompt: &str) -> bool {
        if prompt.chars().count() > LONGEST || prompt.contains(secrets::MASK) {
            return false;
        }
        let estimate = self.scorer.estimate(entry, prompt);
        estimate.reaches() && estimate.basis != Basis::Quoted && estimate.rival.is_none()
    }

    fn first_miss(&mut self, entry: &Entry<'_>, prompts: Vec<String>) -> Option<String> {
        prompts.into_iter().find(|prompt| {
            let estimate = self.scorer.estimate(entry, prompt);
            prompt.chars().count() <= LONGEST
                && estimate.verdict != Verdict::Match
                && estimate.basis != Basis::Quoted
        })
    }

    /// The main request of each of the closest siblings, where it is clearly theirs.
    fn sibling_requests(&mut self, entry: &Entry<'_>) -> Vec<String> {
        let own = FxHashSet::from_iter(words::terms(&entry.text));
        let mut siblings = Vec::new();
        for (sibling, terms) in &self.listed {
            let shared = own.intersection(terms).count() as f32;
            if shared > 0.0 && sibling.document.path != entry.document.path {
                siblings.push((shared / (own.len() + terms.len()) as f32, *sibling));
            }
        }
        siblings.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut requests = Vec::new();
        for (_, sibling) in siblings.into_iter().take(SIBLINGS_READ) {
            let uses = Uses::of(&secrets::mask(&sibling.text));
            let mut theirs = self.requests(sibling, &uses);
            theirs.truncate(1);
            requests.extend(self.first_miss(entry, theirs));
            if requests.len() == MOST_SIBLINGS {
                break;
            }
        }
        requests
    }
}
