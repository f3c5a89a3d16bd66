//! What is estimated for one prompt and one entry, with the words behind it.

use serde::Serialize;

use super::lexicon::{Lexicon, TermId, Token};
use super::profile::{self, Place, Profile, Prompt, Shared};
use crate::format::Span;

/// Between these scores the estimate is too often wrong to give a verdict.
const NO_MATCH_UP_TO: f32 = 0.2;
const MATCH_FROM: f32 = 0.78;
/// The weight of shared words from which a description has played a part. `help` or `task` alone
/// falls short.
const EVIDENCE: f32 = 0.6;
/// The share of a prompt in another script from which a lack of shared words says nothing.
const FOREIGN: f32 = 0.35;
/// A description with less than this share in other scripts has only a few words of them, such as a
/// quoted trigger.
const FLUENT: f32 = 0.5;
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
    /// The description has a few words in the prompt's script, too few to say anything by lacking
    /// these.
    PartlyOtherScript,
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
    /// Words of the prompt that the entry has, lacks, and has only where it says what it is not
    /// for.
    pub matched: Vec<String>,
    pub missing: Vec<String>,
    pub excluded: Vec<String>,
    pub rival: Option<Rival>,
    /// The weight of the shared words that the description adds to the name.
    #[serde(skip)]
    pub beyond_name: f32,
}

impl Estimate {
    /// An outcome that doesn't depend on words.
    pub fn certain(fires: bool, basis: Basis) -> Self {
        let (score, verdict) = if fires {
            (1.0, Verdict::Match)
        } else {
            (0.0, Verdict::NoMatch)
        };
        Self {
            score,
            verdict,
            basis,
            matched: Vec::new(),
            missing: Vec::new(),
            excluded: Vec::new(),
            rival: None,
            beyond_name: 0.0,
        }
    }

    pub(super) fn new(
        lexicon: &Lexicon,
        prompt: &Prompt<'_>,
        profile: &Profile,
        shared: &[Shared],
        probability: f32,
        rival: Option<Rival>,
    ) -> Self {
        let has_every_term = shared.len() == prompt.terms.len();
        let spelling =
            (has_every_term && !prompt.terms.is_empty()).then(|| profile::spelling(prompt.text));
        let quoted_in = spelling.map(|it| {
            profile
                .spellings()
                .each_ref()
                .map(|part| part.contains(&it))
        });
        let described = shared.iter().filter(|it| it.place == Place::Description);
        let is_foreign = profile.non_latin < FLUENT && prompt.non_latin > FOREIGN;
        let (basis, score) = match quoted_in.unwrap_or_default() {
            [true, _] if rival.is_some() => (Basis::Quoted, probability),
            [true, _] => (Basis::Quoted, probability.max(MATCH_FROM)),
            [_, true] => (Basis::Quoted, probability.min(NO_MATCH_UP_TO)),
            _ if described.clone().map(|it| it.weight).sum::<f32>() >= EVIDENCE => {
                (Basis::Description, probability)
            }
            _ if is_foreign && profile.non_latin > 0.0 => (Basis::PartlyOtherScript, probability),
            _ if is_foreign => (Basis::OtherScript, probability),
            _ => (Basis::Thin, probability),
        };
        let verdict = match score {
            MATCH_FROM.. => Verdict::Match,
            ..=NO_MATCH_UP_TO if !is_foreign => Verdict::NoMatch,
            _ => Verdict::Unsure,
        };
        let mut matched = Named::default();
        let mut missing = Named::default();
        let mut excluded = Named::default();
        for token in &prompt.tokens {
            match profile.place(token.term) {
                Some(Place::Description | Place::Name) => matched.add(token),
                _ if lexicon.weight(token.term) < WORTH_NAMING => {}
                Some(Place::RuledOut) => excluded.add(token),
                None => missing.add(token),
            }
        }
        Self {
            score: (score * 10_000.0).round() / 10_000.0,
            verdict,
            basis,
            matched: matched.words(prompt),
            missing: missing.words(prompt),
            excluded: excluded.words(prompt),
            beyond_name: described
                .filter(|it| !profile.name.contains(&it.term))
                .map(|it| it.weight)
                .sum(),
            rival,
        }
    }

    /// Whether the prompt gets to the entry by more than its name.
    pub fn reaches(&self) -> bool {
        self.verdict != Verdict::NoMatch
            && matches!(
                self.basis,
                Basis::Description | Basis::Quoted | Basis::Command
            )
    }
}

/// The first few distinct words of a kind, with overlapping Chinese or Japanese pairs joined up
/// again.
#[derive(Default)]
struct Named(Vec<(TermId, Span)>);

impl Named {
    fn add(
        &mut self,
        &Token {
            term,
            written,
            offset,
        }: &Token<'_>,
    ) {
        let end = offset + written.len();
        if let Some((_, last)) = self.0.last_mut().filter(|(_, last)| offset < last.end) {
            last.end = end;
        } else if self.0.len() < WORDS_NAMED
            && self.0.iter().all(|(named, _)| *named != term)
            && !written.bytes().all(|byte| byte.is_ascii_digit())
        {
            self.0.push((term, offset..end));
        }
    }

    /// As they were typed.
    fn words(self, prompt: &Prompt<'_>) -> Vec<String> {
        self.0
            .into_iter()
            .map(|(_, span)| prompt.text[span].to_owned())
            .collect()
    }
}
