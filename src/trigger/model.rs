//! The logistic blend that turns shared words into a probability. Every feature depends on the
//! description.
//!
//! The weights were fitted on public skills and their authors' labels; the book's measurements page
//! has the method.

use super::lexicon::{Lexicon, TermId};
use super::profile::{Place, Profile, Prompt, Shared};

const BIAS: f32 = -1.14;
/// Stands in for the best sibling where none is closer: Claude can always answer unaided.
const UNAIDED: f32 = 0.39;
/// The number of siblings at which beating them all counts half.
const HALF_CROWD: f32 = 8.0;
/// The lead over which a loss shades into a win.
const CLOSE_CALL: f32 = 0.1;

/// How close a prompt is to one entry, beside the others that the model sees.
#[derive(Clone, Copy, Debug)]
pub struct Contest {
    pub own: f32,
    pub best_sibling: f32,
    pub siblings: usize,
}

pub fn probability(
    lexicon: &Lexicon,
    prompt: &Prompt<'_>,
    profile: &Profile,
    shared: &[Shared],
    contest: Contest,
) -> f32 {
    let lead = contest.own - contest.best_sibling;
    let siblings = contest.siblings as f32;
    let is_wanted = |term| {
        profile
            .place(term)
            .is_some_and(|place| place != Place::RuledOut)
    };
    let ruled_out: f32 = shared
        .iter()
        .filter(|it| it.place == Place::RuledOut)
        .map(|it| it.weight * it.weight)
        .sum();
    let best_phrase = profile
        .phrases
        .iter()
        .map(|phrase| phrase_fit(lexicon, shared, phrase))
        .fold(0.0, f32::max);
    let features = [
        // Shared terms and grams, with less regard to the prompt's length than a cosine has.
        (0.94, contest.own * prompt.lengths.terms.sqrt()),
        // The margin over the best alternative, which counts nearly double when a sibling is ahead.
        (2.19, contest.own - contest.best_sibling.max(UNAIDED)),
        (2.07, lead.min(0.0)),
        // Coming first says more in a larger field.
        (
            1.88,
            siblings / (siblings + HALF_CROWD) * (lead / CLOSE_CALL + 0.5).clamp(0.0, 1.0),
        ),
        (-1.22, (ruled_out / prompt.lengths.terms).sqrt()),
        (0.81, best_phrase.sqrt()),
        // A prompt's first word is mostly its verb.
        (
            0.18,
            f32::from(
                prompt
                    .tokens
                    .first()
                    .is_some_and(|token| is_wanted(token.term)),
            ),
        ),
    ];
    let odds = BIAS
        + features
            .iter()
            .map(|(weight, value)| weight * value)
            .sum::<f32>();
    1.0 / (1.0 + (-odds).exp())
}

/// High when the prompt holds most of a telling phrase.
fn phrase_fit(lexicon: &Lexicon, shared: &[Shared], phrase: &[TermId]) -> f32 {
    let weight = |term: &TermId| lexicon.weight(*term);
    let shared: f32 = shared
        .iter()
        .map(|it| &it.term)
        .filter(|term| phrase.binary_search(term).is_ok())
        .map(weight)
        .sum();
    shared * shared / (phrase.iter().map(weight).sum::<f32>() + 0.5)
}
