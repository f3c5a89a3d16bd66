//! What is estimated for one prompt and one entry, with the words behind it.

use serde::Serialize;

use super::lexicon::{Lexicon, Token};
use super::profile::{self, Place, Profile, Prompt};
use crate::text::{Span, words};

/// Between these scores the estimate is too often wrong to give a verdict.
const NO_MATCH_UP_TO: f32 = 0.2;
const MATCH_FROM: f32 = 0.78;
/// The weight of shared words from which a description has played a part. `help` or `task` alone falls short.
const EVIDENCE: f32 = 0.6;
/// The share of a prompt in another script from which a lack of shared words says nothing.
const FOREIGN: f32 = 0.35;
/// Lighter words are left out of the list of missing ones.
const WORTH_NAMING: f32 = 0.5;
const WORDS_NAMED: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Match,
    NoMatch,
    Unsure,
    /// A live run that gave no answer.
    Error,
}

/// What an estimate rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// Telling words that the prompt shares with the description.
    Description,
    /// The description holds the whole prompt, so the case proves nothing.
    Quoted,
    /// The prompt opens with `/name`, which leaves the model no choice.
    Command,
    /// The name or filler words, or nothing.
    Thin,
    /// The prompt is in another script than the description.
    OtherScript,
    /// The model isn't shown the entry for this prompt.
    Hidden,
}

/// A sibling that is at least about as close to the prompt.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rival {
    pub name: String,
    pub tied: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// From 0 to 1.
    pub score: f32,
    pub verdict: Verdict,
    pub basis: Basis,
    /// Words of the prompt that the entry has, lacks, and has only where it says what it is not for.
    pub matched: Vec<String>,
    pub missing: Vec<String>,
    pub excluded: Vec<String>,
    pub rival: Option<Rival>,
}

impl Estimate {
    /// An outcome that doesn't depend on words.
    pub fn certain(fires: bool, basis: Basis) -> Self {
        let (score, verdict) = if fires { (1.0, Verdict::Match) } else { (0.0, Verdict::NoMatch) };
        Self { score, verdict, basis, matched: Vec::new(), missing: Vec::new(), excluded: Vec::new(), rival: None }
    }

    pub(super) fn new(
        lexicon: &Lexicon,
        prompt: &Prompt<'_>,
        profile: &Profile,
        probability: f32,
        rival: Option<Rival>,
    ) -> Self {
        let has_every_term = prompt.terms.keys().all(|term| profile.place(*term).is_some());
        let spelling = (has_every_term && !prompt.terms.is_empty()).then(|| profile::spelling(prompt.text));
        let holds = |part: &str| spelling.as_ref().is_some_and(|spelling| part.contains(spelling));
        let described = prompt.terms.iter().filter(|(term, _)| profile.place(**term) == Some(Place::Description));
        let is_foreign = profile.is_latin && prompt.non_latin > FOREIGN;
        let (basis, score) = match (holds(&profile.wanted), holds(&profile.unwanted)) {
            (true, _) if rival.is_some() => (Basis::Quoted, probability),
            (true, _) => (Basis::Quoted, probability.max(MATCH_FROM)),
            (_, true) => (Basis::Quoted, probability.min(NO_MATCH_UP_TO)),
            _ if described.map(|(_, weight)| weight).sum::<f32>() >= EVIDENCE => (Basis::Description, probability),
            _ if is_foreign => (Basis::OtherScript, probability),
            _ => (Basis::Thin, probability),
        };
        let verdict = match score {
            MATCH_FROM.. => Verdict::Match,
            ..=NO_MATCH_UP_TO if !is_foreign => Verdict::NoMatch,
            _ => Verdict::Unsure,
        };
        let named = |is_wanted: &dyn Fn(Option<Place>, f32) -> bool| {
            name_words(prompt, |token| is_wanted(profile.place(token.term), lexicon.weight(token.term)))
        };
        Self {
            score: (score * 10_000.0).round() / 10_000.0,
            verdict,
            basis,
            matched: named(&|place, _| matches!(place, Some(Place::Description | Place::Name))),
            missing: named(&|place, weight| place.is_none() && weight >= WORTH_NAMING),
            excluded: named(&|place, weight| place == Some(Place::RuledOut) && weight >= WORTH_NAMING),
            rival,
        }
    }

    /// Whether the prompt gets to the entry by more than its name.
    pub fn reaches(&self) -> bool {
        self.verdict != Verdict::NoMatch && matches!(self.basis, Basis::Description | Basis::Quoted | Basis::Command)
    }
}

/// The first few chosen words as they were typed, with overlapping Chinese or Japanese pairs joined up again.
fn name_words(prompt: &Prompt<'_>, is_chosen: impl Fn(&Token<'_>) -> bool) -> Vec<String> {
    let (mut spans, mut seen) = (Vec::<Span>::new(), Vec::new());
    for token in prompt.tokens.iter().filter(|token| is_chosen(token)) {
        let (end, is_full) = (token.offset + token.written.len(), spans.len() == WORDS_NAMED);
        match spans.last_mut() {
            Some(last) if token.offset < last.end && token.written.starts_with(words::is_unspaced) => last.end = end,
            _ if is_full => break,
            _ if seen.contains(&token.term) || token.written.parse::<u64>().is_ok() => {}
            _ => {
                seen.push(token.term);
                spans.push(token.offset..end);
            }
        }
    }
    spans.into_iter().map(|span| prompt.text[span].to_owned()).collect()
}
