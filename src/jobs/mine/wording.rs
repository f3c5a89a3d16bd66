//! Each prompt and each of its clauses, as a vector that can be compared.

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::clauses;
use super::group::Vector;
use super::read::Prompt;
use super::terms::{Term, Terms};

/// One word is no instruction.
const FEWEST_TERMS: usize = 2;
/// A word that nothing else has can't be matched, so it counts for less against a match.
const LONE_TERM_SHARE: f32 = 0.6;

/// Everything that was typed with one set of terms.
pub struct Wording<'a> {
    /// As it was first typed, preferring a whole prompt.
    pub text: &'a str,
    pub is_whole_prompt: bool,
    /// Whether any prompt starts with it.
    pub opens_prompt: bool,
    /// The prompts that hold it, by index. The first is where `text` is from.
    pub prompts: Vec<usize>,
    pub vector: Vector,
}

pub fn collect<'a>(prompts: &'a [Prompt], terms: &mut Terms) -> Vec<Wording<'a>> {
    let mut wordings = IndexMap::<Vec<Term>, Wording<'a>, FxBuildHasher>::default();
    let mut prompts_with = Vec::<u32>::new();
    let mut number = |own: Vec<Term>, text, is_whole_prompt| {
        if own.len() < FEWEST_TERMS {
            return None;
        }
        let entry = wordings.entry(own);
        let number = entry.index();
        entry.or_insert_with(|| Wording {
            text,
            is_whole_prompt,
            opens_prompt: is_whole_prompt,
            prompts: Vec::new(),
            vector: Vector::default(),
        });
        Some(number)
    };
    let mut uses = Vec::new();
    for (index, prompt) in prompts.iter().enumerate() {
        let own = terms.of(&prompt.text);
        prompts_with.resize(terms.count(), 0);
        for term in &own {
            prompts_with[*term as usize] += 1;
        }
        if let Some(wording) = number(own, prompt.text.as_str(), true) {
            uses.push((wording, index));
        }
    }
    let cut: Vec<_> = prompts
        .par_iter()
        .map(|prompt| clauses::of(&prompt.text))
        .collect();
    let mut seen = FxHashMap::default();
    for (index, clauses) in cut.into_iter().enumerate() {
        for clause in clauses {
            let wording = seen
                .entry(clause)
                .or_insert_with(|| number(terms.of(clause), clause, false));
            if let Some(wording) = *wording {
                uses.push((wording, index));
            }
        }
    }
    for (wording, index) in uses {
        let opens = prompts[index].text.starts_with(wordings[wording].text);
        wordings[wording].opens_prompt |= opens;
        let holders = &mut wordings[wording].prompts;
        if holders.last() != Some(&index) {
            holders.push(index);
        }
    }

    let weights = weights(terms, &prompts_with, prompts.len());
    let mut finished = Vec::new();
    for (own, mut wording) in wordings {
        let weighted = own.iter().map(|term| (*term, weights[*term as usize]));
        wording.vector = Vector::new(weighted.collect());
        wording.vector.is_negated = own.iter().any(|term| terms.is_negation(*term));
        finished.push(wording);
    }
    finished
}

/// Each term's weight, given how many of the prompts have it. The most retyped words must stay
/// telling, so rarity in the history only tempers a term's general weight.
fn weights(terms: &Terms, prompts_with: &[u32], prompts: usize) -> Vec<f32> {
    let total = prompts as f32 + 20.0;
    let weight = |term: Term| {
        let share = match prompts_with.get(term as usize) {
            None | Some(0 | 1) => LONE_TERM_SHARE,
            Some(&count) => ((total / count as f32).ln() / total.ln()).sqrt(),
        };
        terms.weight(term) * share
    };
    (0..terms.count() as Term).map(weight).collect()
}
