//! Logistic regression over sparse features, for any number of classes.
//!
//! The same examples give the same weights on every platform.

use claudegen::internals::training::{Key, softmax};
use rustc_hash::FxHashMap;

use super::random::Random;

pub struct Settings {
    pub epochs: usize,
    /// The weights are the mean of this many last epochs, which evens out the shuffle.
    pub averaged: usize,
    pub learning_rate: f32,
    /// The share of an example's features that is hidden each time it is seen, so that no class
    /// rests on one feature.
    pub dropout: f32,
    /// How many features are kept.
    pub most_features: usize,
}

pub struct Example {
    pub features: Vec<(Key, f32)>,
    pub class: usize,
}

/// The weight of each kept feature for each class, the most useful feature first.
pub fn fit<'a, const CLASSES: usize>(
    examples: impl IntoIterator<Item = &'a Example>,
    settings: &Settings,
) -> Vec<(Key, [f32; CLASSES])> {
    let (keys, mut samples) = number_features(examples);
    let mut frequencies = vec![0.0_f32; keys.len()];
    for &(column, value) in samples.iter().flat_map(|sample| &sample.values) {
        frequencies[column] += value;
    }
    let weights = descend::<CLASSES>(&mut samples, keys.len(), settings);

    let usefulness =
        |column: usize| frequencies[column].sqrt() * sum_of_squares(&weights[column]).sqrt();
    let mut columns: Vec<usize> = (0..keys.len()).collect();
    columns.sort_by(|&left, &right| usefulness(right).total_cmp(&usefulness(left)));
    columns.truncate(settings.most_features);
    columns
        .into_iter()
        .map(|column| (keys[column], weights[column]))
        .collect()
}

/// An example with a column number in place of each key.
struct Sample {
    values: Vec<(usize, f32)>,
    class: usize,
}

/// The key of each column, and the samples.
fn number_features<'a>(examples: impl IntoIterator<Item = &'a Example>) -> (Vec<Key>, Vec<Sample>) {
    let mut columns = FxHashMap::default();
    let mut keys = Vec::new();
    let mut samples = Vec::new();
    for example in examples {
        let mut values = Vec::new();
        for &(key, value) in &example.features {
            let column = *columns.entry(key).or_insert(keys.len());
            if column == keys.len() {
                keys.push(key);
            }
            values.push((column, value));
        }
        samples.push(Sample {
            values,
            class: example.class,
        });
    }
    (keys, samples)
}

/// AdaGrad on the log loss, with dropout.
fn descend<const CLASSES: usize>(
    samples: &mut [Sample],
    columns: usize,
    settings: &Settings,
) -> Vec<[f32; CLASSES]> {
    let mut weights = vec![[0.0; CLASSES]; columns];
    let mut means = weights.clone();
    let mut squared_gradients = vec![0.05_f32; columns];
    let mut random = Random::seeded();
    let mut shown = Vec::new();
    for epoch in 0..settings.epochs {
        random.shuffle(samples);
        for sample in samples.iter() {
            shown.clear();
            for &(column, value) in &sample.values {
                if random.fraction() >= settings.dropout {
                    shown.push((column, value / (1.0 - settings.dropout)));
                }
            }

            let mut scores = [0.0; CLASSES];
            for &(column, value) in &shown {
                add_scaled(&mut scores, &weights[column], value);
            }
            let mut errors = softmax(scores);
            errors[sample.class] -= 1.0;

            let squared_error = sum_of_squares(&errors);
            for &(column, value) in &shown {
                squared_gradients[column] += squared_error * value * value;
                let rate = settings.learning_rate * value / squared_gradients[column].sqrt();
                add_scaled(&mut weights[column], &errors, -rate);
            }
        }
        if epoch >= settings.epochs - settings.averaged {
            let sums = means.as_flattened_mut();
            for (mean, weight) in sums.iter_mut().zip(weights.as_flattened()) {
                *mean += weight / settings.averaged as f32;
            }
        }
    }
    means
}

fn add_scaled(sums: &mut [f32], terms: &[f32], scale: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * scale;
    }
}

fn sum_of_squares(values: &[f32]) -> f32 {
    values.iter().map(|value| value * value).sum()
}
