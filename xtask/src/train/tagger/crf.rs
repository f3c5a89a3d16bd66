//! Fitting a linear-chain conditional random field, for all of the tagger's chains at once.

use claudegen::internals::Key;
use claudegen::internals::roles::chain::{Chain, Row, ZERO};
use claudegen::internals::roles::{Role, features};
use rustc_hash::FxHashMap;

use crate::train::random::Random;

const EPOCHS: usize = 24;
/// The weights are the mean of this many last epochs, which evens out the shuffle.
const AVERAGED: usize = 16;
const LEARNING_RATE: f32 = 0.12;
/// The share of a token's features that is hidden each time it is seen.
const DROPOUT: f32 = 0.5;
/// A feature of fewer tokens than this is left out.
const LEAST_SEEN: usize = 3;

pub const CHAINS: [Chain; 3] = [Chain::ROLES, Chain::CODE, Chain::VALUES];

/// The right answer for one token in one chain.
#[derive(Clone, Copy)]
pub struct Label {
    pub class: usize,
    pub starts_run: bool,
}

pub struct Example {
    /// For each token.
    pub features: Vec<Vec<Key>>,
    /// For each of [`CHAINS`], a label for each token.
    pub labels: [Vec<Label>; 3],
}

/// A row of weights for each feature. The first rows are the links between classes.
struct Model {
    weights: Vec<Row>,
    squared_gradients: Vec<Row>,
}

pub fn fit(examples: &[&Example]) -> Vec<(Key, Row)> {
    let keys = frequent_keys(examples);
    let rows: FxHashMap<Key, usize> = keys.iter().copied().zip(0..).collect();
    let numbered = |keys: &Vec<Key>| {
        keys.iter()
            .filter_map(|key| rows.get(key))
            .copied()
            .collect()
    };
    let mut samples: Vec<(Vec<Vec<usize>>, &Example)> = examples
        .iter()
        .map(|example| (example.features.iter().map(numbered).collect(), *example))
        .collect();

    let mut model = Model {
        weights: vec![ZERO; keys.len()],
        squared_gradients: vec![ZERO.map(|_| 0.1); keys.len()],
    };
    let mut means = model.weights.clone();
    let mut random = Random::seeded();
    for epoch in 0..EPOCHS {
        random.shuffle(&mut samples);
        for (tokens, example) in &samples {
            let mut shown = tokens.clone();
            for features in &mut shown {
                features.retain(|_| random.fraction() >= DROPOUT);
            }
            model.learn(&shown, &example.labels);
        }
        if epoch >= EPOCHS - AVERAGED {
            let sums = means.as_flattened_mut();
            for (mean, weight) in sums.iter_mut().zip(model.weights.as_flattened()) {
                *mean += weight / AVERAGED as f32;
            }
        }
    }
    keys.into_iter().zip(means).collect()
}

fn frequent_keys(examples: &[&Example]) -> Vec<Key> {
    let mut keys: Vec<Key> = (0..Role::ALL.len()).map(features::after).collect();
    let mut counts = FxHashMap::<Key, usize>::default();
    for &key in examples.iter().flat_map(|it| it.features.iter().flatten()) {
        let count = counts.entry(key).or_default();
        *count += 1;
        if *count == LEAST_SEEN {
            keys.push(key);
        }
    }
    keys
}

impl Model {
    /// One step of AdaGrad on one text.
    fn learn(&mut self, tokens: &[Vec<usize>], labels: &[Vec<Label>; 3]) {
        let mut odds = Vec::with_capacity(tokens.len());
        for features in tokens {
            let mut scores = ZERO;
            for &feature in features {
                for (score, weight) in scores.iter_mut().zip(&self.weights[feature]) {
                    *score += weight;
                }
            }
            odds.push(scores.map(|score| exp(score / (1.0 - DROPOUT))));
        }
        let links: Vec<Odds> = self.weights[..Role::ALL.len()]
            .iter()
            .map(|row| row.map(exp))
            .collect();

        let mut gradient = Gradient {
            tokens: vec![ZERO; tokens.len()],
            links: vec![ZERO; links.len()],
        };
        for (chain, labels) in CHAINS.into_iter().zip(labels) {
            gradient.add_expected(chain, &odds, &links);
            gradient.subtract_right(chain, labels);
        }
        for (features, errors) in tokens.iter().zip(&gradient.tokens) {
            for &feature in features {
                self.descend(feature, errors);
            }
        }
        for (link, errors) in gradient.links.iter().enumerate() {
            self.descend(link, errors);
        }
    }

    fn descend(&mut self, feature: usize, errors: &Row) {
        let weights = &mut self.weights[feature];
        let squares = &mut self.squared_gradients[feature];
        for column in 0..errors.len() {
            squares[column] += errors[column] * errors[column];
            weights[column] -= LEARNING_RATE * errors[column] / squares[column].sqrt();
        }
    }
}

/// The exponential of each score of a [`Row`].
type Odds = [f64; ZERO.len()];

/// Near enough to `f64::exp`, which differs between platforms and would make training differ too.
fn exp(score: f32) -> f64 {
    (0..16).fold(1.0 + f64::from(score) / 65_536.0, |power, _| power * power)
}

/// How often the model expects each column to count, less how often it really does.
struct Gradient {
    tokens: Vec<Row>,
    links: Vec<Row>,
}

impl Gradient {
    /// The forward-backward algorithm.
    fn add_expected(&mut self, chain: Chain, odds: &[Odds], links: &[Odds]) {
        let (forward, scales) = forward(chain, odds, links);
        let mut backward = vec![1.0; chain.classes];
        for token in (0..odds.len()).rev() {
            let mut earlier = vec![0.0; chain.classes];
            for class in 0..chain.classes {
                let member = chain.member_column(class);
                let start = chain.start_column(class);
                let is_member = (forward[token][class] * backward[class]) as f32;
                self.tokens[token][member] += is_member;
                if token == 0 {
                    self.tokens[token][start] += is_member;
                    continue;
                }
                let onward = odds[token][member] * backward[class] / scales[token];
                earlier[class] += onward;
                for from in 0..chain.classes {
                    let step = links[from][start] * odds[token][start] * onward;
                    earlier[from] += step;
                    let is_link = (forward[token - 1][from] * step) as f32;
                    self.tokens[token][start] += is_link;
                    self.links[from][start] += is_link;
                }
            }
            backward = earlier;
        }
    }

    fn subtract_right(&mut self, chain: Chain, labels: &[Label]) {
        for (token, label) in labels.iter().enumerate() {
            self.tokens[token][chain.member_column(label.class)] -= 1.0;
            if !label.starts_run {
                continue;
            }
            let start = chain.start_column(label.class);
            self.tokens[token][start] -= 1.0;
            if token > 0 {
                self.links[labels[token - 1].class][start] -= 1.0;
            }
        }
    }
}

/// For each token, the share of each class given the tokens so far, and what they summed to.
fn forward(chain: Chain, odds: &[Odds], links: &[Odds]) -> (Vec<Vec<f64>>, Vec<f64>) {
    let mut shares: Vec<Vec<f64>> = Vec::with_capacity(odds.len());
    let mut scales = Vec::with_capacity(odds.len());
    for row in odds {
        let reach = |class: usize| {
            let start = chain.start_column(class);
            let paths = shares.last().map_or(row[start], |before| {
                let linked: f64 = before
                    .iter()
                    .zip(links)
                    .map(|(it, to)| it * to[start])
                    .sum();
                before[class] + linked * row[start]
            });
            paths * row[chain.member_column(class)]
        };
        let totals: Vec<f64> = (0..chain.classes).map(reach).collect();
        let scale: f64 = totals.iter().sum();
        shares.push(totals.iter().map(|total| total / scale).collect());
        scales.push(scale);
    }
    (shares, scales)
}
