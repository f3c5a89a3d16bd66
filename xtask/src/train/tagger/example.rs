//! A text as training sees it: the features and the right labels of each token.

use std::ops::Range;

use claudegen::internals::learnt::chain::{Chances, Row};
use claudegen::internals::roles::{Role, Trait, Traits, columns, features};
use claudegen::internals::{Key, Reading, Tongue, glosses};

use super::Marked;
use super::markup::Annotated;
use crate::train::network::{self, Label, Lesson};

/// Two English words that start with this many same letters count as one: "review", "reviewer".
const STEM: usize = 5;
/// How many tokens a text's trait counts for.
const TRAIT_WEIGHT: f32 = 3.0;

pub struct Example {
    pub kind: String,
    pub language: String,
    pub tokens: Vec<Token>,
    /// Whether it has each trait that its kind can have.
    pub traits: Vec<(Trait, bool)>,
}

pub struct Token {
    pub word: Key,
    pub is_break: bool,
    pub features: Vec<Key>,
    /// For each of [`columns::ALL`].
    pub labels: [Label; 4],
}

/// An example as the network is shown it, perhaps with stretches of others.
pub struct Shown<'a> {
    pub example: &'a Example,
    pub tokens: Vec<&'a Token>,
    /// Whether its stretches are all its own, so that its traits hold.
    pub is_whole: bool,
}

impl<'a> Shown<'a> {
    pub fn whole(example: &'a Example) -> Self {
        Self {
            example,
            tokens: Vec::from_iter(&example.tokens),
            is_whole: true,
        }
    }
}

impl Lesson for Shown<'_> {
    fn features(&self) -> impl Iterator<Item = Vec<Key>> {
        let kind = [features::kind(&self.example.kind)];
        self.tokens
            .iter()
            .map(move |it| [&it.features[..], &kind].concat())
    }

    fn errors(&self, scores: &[Row], links: &[Row]) -> Chances {
        let mut errors = Chances::of(&columns::ALL, scores, links);
        for (number, chain) in columns::ALL.into_iter().enumerate() {
            let labels = self.tokens.iter().map(|it| it.labels[number]);
            network::subtract_right(&mut errors, chain, labels);
        }
        if !self.is_whole {
            return errors;
        }
        let found = Traits::of(scores);
        for &(it, is_shown) in &self.example.traits {
            let score = |token: &usize| scores[*token][it.column()];
            if let Some(token) = (0..scores.len()).max_by(|a, b| score(a).total_cmp(&score(b))) {
                let error = found.chance(it) - f32::from(is_shown);
                errors.tokens[token][it.column()] = TRAIT_WEIGHT * error;
            }
        }
        errors
    }
}

impl Token {
    pub fn role(&self) -> Role {
        Role::ALL[self.labels[0].class]
    }

    pub fn starts_stretch(&self) -> bool {
        self.labels[0].starts_run
    }
}

impl Example {
    pub fn of(row: &Marked, annotated: &Annotated, reading: &Reading<'_>) -> Self {
        let roles = labels(reading, |token| {
            let stretches = &annotated.stretches;
            let run = stretches.partition_point(|(start, _)| *start <= token.start) - 1;
            (run, stretches[run].1 as usize)
        });
        let marked = |spans: &[Range<usize>]| {
            labels(reading, |token| {
                let overlaps = |it: &Range<usize>| it.start < token.end && token.start < it.end;
                let run = spans.iter().position(overlaps);
                run.map_or((usize::MAX, 0), |run| (run, columns::MARKED))
            })
        };
        let chains = [
            roles,
            marked(&annotated.code),
            marked(&annotated.values),
            marked(&naming_words(reading.text, &row.name)),
        ];
        let token = |(index, features)| Token {
            word: features::word(reading.word(index)),
            is_break: reading.tokens[index].is_break(),
            features,
            labels: chains.each_ref().map(|labels| labels[index]),
        };
        let possible: &[Trait] = match row.label.as_str() {
            "skill" => &[Trait::Sends, Trait::Arg],
            "subagent" => &[Trait::Shell, Trait::Web, Trait::Edit],
            _ => &[],
        };
        let features = features::of(reading);
        Self {
            kind: row.label.clone(),
            language: row.lang.clone(),
            tokens: features.into_iter().enumerate().map(token).collect(),
            traits: Vec::from_iter(possible.iter().map(|it| (*it, row.traits.contains(it)))),
        }
    }
}

/// Where the words stand that are in the name, or whose English is.
fn naming_words(text: &str, name: &str) -> Vec<Range<usize>> {
    let is_in_name = |word: &str| {
        name.split('-').any(|own| {
            let shared = own.bytes().zip(word.bytes()).take_while(|(a, b)| a == b);
            let shorter = own.len().min(word.len());
            own == word || (shorter > 2 && shared.count() >= shorter.min(STEM))
        })
    };
    let mut glosses = glosses(text, Tongue::of(text));
    glosses.retain(|gloss| gloss.english.split(' ').any(is_in_name));
    glosses.into_iter().map(|gloss| gloss.span).collect()
}

/// A label for each token, from the number and the class of the run that its span lies in.
fn labels(reading: &Reading<'_>, locate: impl Fn(&Range<usize>) -> (usize, usize)) -> Vec<Label> {
    let mut previous = None;
    let mut labels = Vec::new();
    for token in &reading.tokens {
        let (run, class) = locate(&token.span);
        labels.push(Label {
            class,
            starts_run: previous != Some(run),
        });
        previous = Some(run);
    }
    labels
}
