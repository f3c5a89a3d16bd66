//! Training: logistic regression over the corpus. `cargo bench --profile quick --bench train` runs it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use xxhash_rust::xxh3::Xxh3;

use super::features::{self, Feature};
use super::{Row, STEP, VERDICTS, Weights, softmax, total};
use crate::brief::{Decision, Origin, Slots, label};
use crate::language::lexicon::{self, BadEntry, Lexicon};
use crate::language::reading::Reading;
use crate::language::table::{self, Key};

const EPOCHS: usize = 48;
/// The weights are the mean of this many last epochs, which evens out the luck of the shuffle.
const AVERAGED: usize = 36;
const LEARNING_RATE: f32 = 0.5;
/// The share of an example's features that is hidden each time it is seen, so that no verdict rests on one word.
const DROPOUT: f32 = 0.55;
/// How many features are kept, which holds the model under 2 MB.
const MOST_FEATURES: usize = 85_000;
/// One example in this many has its features in the fingerprint.
const FINGERPRINT_SAMPLE: usize = 40;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("{}:{line}: each line needs a `text`, a `lang` and one of the eight labels", path.display())]
    Example { path: PathBuf, line: usize },
    #[error(transparent)]
    Lexicon(#[from] BadEntry),
}

#[derive(Debug, Deserialize)]
pub struct Example {
    pub text: String,
    pub label: String,
    pub lang: String,
}

/// One file of the corpus. Each was written without sight of the others.
#[derive(Debug)]
pub struct Batch {
    pub name: String,
    pub examples: Vec<Example>,
}

/// What a model is made from.
#[derive(Debug)]
pub struct Sources {
    pub batches: Vec<Batch>,
    /// The compiled lexicon.
    pub lexicon: Vec<u8>,
}

impl Sources {
    /// Reads the corpus and the lexicon of the checkout at `root`.
    pub fn load(root: &Path) -> Result<Self, Error> {
        let phrases: Vec<_> = read_all(&root.join("src/language/lexicon"), "txt")?
            .into_iter()
            .map(|(_, text)| text)
            .collect();
        let batches = read_all(&root.join("tests/corpus/card"), "jsonl")?
            .into_iter()
            .map(|(path, text)| batch(&path, &text));
        Ok(Self {
            batches: batches.collect::<Result<_, _>>()?,
            lexicon: lexicon::compile(&phrases.join("\n"))?,
        })
    }

    fn examples(&self) -> impl Iterator<Item = &Example> {
        self.batches.iter().flat_map(|batch| &batch.examples)
    }

    fn features(&self, text: &str) -> Vec<Feature> {
        let reading = Reading::of(text, Lexicon::new(&self.lexicon));
        features::of(&reading, &Slots::read(&reading))
    }

    /// Changes with the corpus, the lexicon, the features and the settings, so it shows when weights are stale.
    pub fn fingerprint(&self) -> String {
        let mut hash = Xxh3::new();
        hash.update(&self.lexicon);
        hash.update(
            format!("{EPOCHS} {AVERAGED} {LEARNING_RATE} {DROPOUT} {MOST_FEATURES} {STEP}")
                .as_bytes(),
        );
        self.examples().for_each(|example| {
            hash.update(
                [&example.text, &example.label]
                    .map(String::as_str)
                    .concat()
                    .as_bytes(),
            )
        });
        for feature in self
            .examples()
            .step_by(FINGERPRINT_SAMPLE)
            .flat_map(|example| self.features(&example.text))
        {
            hash.update(&feature.key.to_bytes());
            hash.update(&feature.value.to_le_bytes());
        }
        format!("{:016x}\n", hash.digest())
    }

    /// The table of weights learnt from the batches that `is_used` picks.
    pub fn train(&self, is_used: impl Fn(&Batch) -> bool) -> Vec<u8> {
        let mut columns = FxHashMap::<Key, usize>::default();
        let mut keys = Vec::new();
        let mut samples = Vec::new();
        for example in self
            .batches
            .iter()
            .filter(|batch| is_used(batch))
            .flat_map(|batch| &batch.examples)
        {
            let mut column = |key| {
                *columns
                    .entry(key)
                    .or_insert_with(|| (keys.len(), keys.push(key)).0)
            };
            let values = self
                .features(&example.text)
                .iter()
                .map(|feature| (column(feature.key), feature.value))
                .collect();
            samples.extend(verdict(&example.label).map(|verdict| Sample { values, verdict }));
        }
        let mut worth = vec![0.0; keys.len()];
        samples
            .iter()
            .flat_map(|sample| &sample.values)
            .for_each(|&(column, value)| worth[column] += value);
        let weights = descend(&mut samples, keys.len());
        let mut ranked: Vec<_> = (0..keys.len())
            .map(|column| (worth[column].sqrt() * spread(weights[column]), column))
            .collect();
        ranked.sort_by(|left, right| right.0.total_cmp(&left.0));
        let stored = |row: Row| row.map(|weight| ((weight / STEP).round() as i8).cast_unsigned());
        table::build(
            &ranked
                .iter()
                .take(MOST_FEATURES)
                .map(|&(_, column)| (keys[column], stored(weights[column])))
                .collect::<Vec<_>>(),
        )
    }

    /// What the card would say of a text with these weights.
    pub fn classify(&self, weights: &[u8], text: &str) -> Decision {
        Decision::of(
            text,
            Origin::Typed,
            Lexicon::new(&self.lexicon),
            Weights::new(weights),
        )
    }
}

struct Sample {
    values: Vec<(usize, f32)>,
    verdict: usize,
}

/// AdaGrad on the log loss, with dropout.
fn descend(samples: &mut [Sample], columns: usize) -> Vec<Row> {
    let (mut weights, mut squares) = (vec![Row::default(); columns], vec![0.05_f32; columns]);
    let mut random = Random(2027);
    let mut shown = Vec::new();
    let mut means = weights.clone();
    for epoch in 0..EPOCHS {
        for index in 1..samples.len() {
            samples.swap(index, (random.fraction() * index as f32) as usize);
        }
        for sample in samples.iter() {
            shown.clear();
            shown.extend(
                sample
                    .values
                    .iter()
                    .filter(|_| random.fraction() >= DROPOUT)
                    .map(|&(column, value)| (column, value / (1.0 - DROPOUT))),
            );
            let mut errors =
                softmax(total(shown.iter().map(|&(column, value)| {
                    weights[column].map(|weight| weight * value)
                })));
            errors[sample.verdict] -= 1.0;
            let size: f32 = errors.iter().map(|error| error * error).sum();
            for &(column, value) in &shown {
                squares[column] += size * value * value;
                let rate = LEARNING_RATE * value / squares[column].sqrt();
                weights[column]
                    .iter_mut()
                    .zip(errors)
                    .for_each(|(weight, error)| *weight -= rate * error);
            }
        }
        if epoch >= EPOCHS - AVERAGED {
            let pairs = means
                .as_flattened_mut()
                .iter_mut()
                .zip(weights.as_flattened());
            pairs.for_each(|(mean, weight)| *mean += weight / AVERAGED as f32);
        }
    }
    means
}

fn spread(row: Row) -> f32 {
    row.iter().map(|weight| weight * weight).sum::<f32>().sqrt()
}

/// A linear congruential generator, so that every run is the same.
struct Random(u64);

impl Random {
    fn fraction(&mut self) -> f32 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }
}

fn verdict(name: &str) -> Option<usize> {
    VERDICTS.into_iter().position(|kind| label(kind) == name)
}

fn batch(path: &Path, text: &str) -> Result<Batch, Error> {
    let example = |(number, line)| {
        let example = serde_json::from_str::<Example>(line)
            .ok()
            .filter(|example| verdict(&example.label).is_some());
        example.ok_or_else(|| Error::Example {
            path: path.to_owned(),
            line: number,
        })
    };
    let name = path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    Ok(Batch {
        name,
        examples: (1..)
            .zip(text.lines())
            .map(example)
            .collect::<Result<_, _>>()?,
    })
}

/// The folder's files with this extension, in order of name.
fn read_all(folder: &Path, extension: &str) -> Result<Vec<(PathBuf, String)>, Error> {
    let entries = fs::read_dir(folder).map_err(|source| Error::File {
        path: folder.to_owned(),
        source,
    })?;
    let mut paths: Vec<_> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .collect();
    paths.sort();
    let read = |path: PathBuf| match fs::read_to_string(&path) {
        Ok(text) => Ok((path, text)),
        Err(source) => Err(Error::File { path, source }),
    };
    paths.into_iter().map(read).collect()
}
