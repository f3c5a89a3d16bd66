//! All that is read from a text: its kind, its slots and its parts.

use super::classifier::features::{self, Feature};
use super::classifier::{Row, VERDICTS, Weights, familiarity, softmax, total};
use super::{Slots, parts, reasons};
use crate::claude::facts::Kind;
use crate::language::fold::composed;
use crate::language::lexicon::Lexicon;
use crate::language::reading::{Reading, Shape};

/// The probability from which a verdict is confident.
const CONFIDENT: f32 = 0.77;
/// Scores are scaled down for a text longer than this, where a telling word is more often only
/// mentioned.
const SHORT_TOKENS: usize = 14;
const LONG_TEXT_SCALE: f32 = 0.75;

/// Where a text comes from, which says what to expect of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Typed,
    /// A CLAUDE.md, where most of what stands is where it belongs.
    MemoryFile,
}

impl Origin {
    /// What is added to a verdict's score before the text is read.
    fn prior(self, kind: Option<Kind>) -> f32 {
        match (self, kind) {
            (Self::MemoryFile, Some(Kind::Memory)) => 1.5,
            _ => 0.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// The text as it was read: composed (NFC), and otherwise as typed.
    pub text: String,
    /// The best candidate. `None` means that the text belongs nowhere.
    pub kind: Option<Kind>,
    pub confident: bool,
    /// Whether enough of the text is in a language that the classifier knows.
    pub is_understood: bool,
    /// All eight verdicts, best first.
    pub candidates: Vec<Candidate>,
    /// The words that decided it, and why the runner-up lost.
    pub reasons: Vec<String>,
    pub slots: Slots,
    /// The instructions of a text that has several, of different kinds. Otherwise empty.
    pub parts: Vec<Part>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub kind: Option<Kind>,
    /// The probability, from 0 to 1.
    pub score: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub text: String,
    pub decision: Decision,
}

impl Decision {
    pub(super) fn of(
        text: &str,
        origin: Origin,
        lexicon: Lexicon<'_>,
        weights: Weights<'_>,
    ) -> Self {
        let text = composed(text);
        Self::read(&text, &Reading::of(&text, lexicon), origin, weights)
    }

    pub(super) fn read(
        text: &str,
        reading: &Reading<'_>,
        origin: Origin,
        weights: Weights<'_>,
    ) -> Self {
        let mut decision = Self::whole(reading, origin, weights);
        // The reading stops at a limit, and the text goes on.
        decision.text.push_str(&text[reading.text.len()..]);
        decision.parts = parts::find(reading, &decision, |part| {
            Self::whole(&Reading::of(part, reading.lexicon), origin, weights)
        });
        decision.confident &= decision.parts.is_empty();
        decision
    }

    pub(super) fn whole(reading: &Reading<'_>, origin: Origin, weights: Weights<'_>) -> Self {
        let slots = Slots::read(reading);
        let features: Vec<Feature> = features::of(reading, &slots);
        let votes = weights.votes(&features);
        let scores = total(votes.iter().copied());
        let is_long = reading
            .tokens
            .iter()
            .filter(|token| token.shape != Shape::Sign && !token.is_break())
            .count()
            > SHORT_TOKENS;
        let scale = if is_long { LONG_TEXT_SCALE } else { 1.0 };
        let shares: Row = softmax(std::array::from_fn(|at| {
            scores[at] * scale + origin.prior(VERDICTS[at])
        }));
        let mut ranked: [usize; VERDICTS.len()] = std::array::from_fn(|at| at);
        ranked.sort_by(|&left, &right| shares[right].total_cmp(&shares[left]));
        let [best, second, ..] = ranked;
        let is_understood = familiarity::is_known(reading, weights);
        let reasons = if is_understood {
            let leads = features.iter().zip(&votes).map(|(feature, vote)| {
                (
                    feature,
                    vote[best] - (vote[second] + vote.iter().sum::<f32>() / 8.0) / 2.0,
                )
            });
            reasons::explain(reading, &slots, leads, VERDICTS[best], VERDICTS[second])
        } else {
            vec![reasons::unknown_language()]
        };
        Self {
            text: reading.text.to_owned(),
            kind: VERDICTS[best],
            confident: is_understood && shares[best] >= CONFIDENT,
            is_understood,
            candidates: ranked
                .map(|at| Candidate {
                    kind: VERDICTS[at],
                    score: shares[at],
                })
                .to_vec(),
            reasons,
            slots,
            parts: Vec::new(),
        }
    }

    /// The second-best candidate.
    pub fn runner_up(&self) -> Option<Kind> {
        self.candidates.get(1).and_then(|candidate| candidate.kind)
    }
}
