//! The model that picks a text's kind.

use std::path::Path;

use anyhow::{Context, Result};
use claudegen::internals::label;
use claudegen::internals::training::{self, VERDICTS};
use rayon::prelude::*;
use serde::Deserialize;

use super::corpus::{self, Batch, percent};
use super::regression::{self, Example, Settings};
use super::tagger::{self, Marked, markup};

const SETTINGS: Settings = Settings {
    epochs: 48,
    averaged: 36,
    learning_rate: 0.5,
    dropout: 0.55,
    most_features: 85_000,
};

#[derive(Deserialize)]
struct Labelled {
    text: String,
    label: String,
}

pub struct Classifier<'a> {
    lexicon: &'a [u8],
    batches: Vec<Batch<Labelled>>,
    /// The examples of each batch.
    examples: Vec<Vec<Example>>,
}

/// How many of a batch's examples a model got right, in each sense.
#[derive(Default)]
struct Tally {
    first: usize,
    second: usize,
    confident: usize,
    confident_and_right: usize,
}

impl<'a> Classifier<'a> {
    pub fn load(root: &Path, lexicon: &'a [u8]) -> Result<Self> {
        let mut batches = corpus::batches(&root.join("tests/corpus/card"))?;
        for batch in tagger::batches(root)? {
            batches.push(Batch {
                name: batch.name,
                rows: batch
                    .rows
                    .into_iter()
                    .map(unmarked)
                    .collect::<Result<_>>()?,
            });
        }
        let mut examples = Vec::new();
        for batch in &batches {
            let rows = batch.rows.par_iter();
            let read: Result<_> = rows.map(|row| example(row, lexicon)).collect();
            examples.push(read.with_context(|| batch.name.clone())?);
        }
        Ok(Self {
            lexicon,
            batches,
            examples,
        })
    }

    /// The table of weights learnt from the whole corpus.
    pub fn train(&self) -> Vec<u8> {
        weights(self.examples.iter().flatten())
    }

    /// Prints how each wanted batch fares on a model trained on the others.
    pub fn validate(&self, is_wanted: impl Fn(&str) -> bool, print_errors: bool) {
        println!("batch left out               examples  top-1  top-2  confident  right then");
        for (left_out, batch) in self.batches.iter().enumerate() {
            if !is_wanted(&batch.name) {
                continue;
            }
            let before = &self.examples[..left_out];
            let after = &self.examples[left_out + 1..];
            let weights = weights(before.iter().chain(after).flatten());
            let tally = self.score(batch, &weights, print_errors);
            let all = batch.rows.len();
            println!(
                "{:<28} {all:>8} {:>6.1} {:>6.1} {:>10.1} {:>11.1}",
                batch.name,
                percent(tally.first, all),
                percent(tally.first + tally.second, all),
                percent(tally.confident, all),
                percent(tally.confident_and_right, tally.confident),
            );
        }
    }

    fn score(&self, batch: &Batch<Labelled>, weights: &[u8], print_errors: bool) -> Tally {
        let mut tally = Tally::default();
        for row in &batch.rows {
            let decision = training::classify(&row.text, self.lexicon, weights);
            let verdict = label(decision.kind);
            let is_right = verdict == row.label;
            tally.first += usize::from(is_right);
            tally.second += usize::from(label(decision.runner_up()) == row.label);
            tally.confident += usize::from(decision.confident);
            tally.confident_and_right += usize::from(decision.confident && is_right);
            if print_errors && !is_right {
                eprintln!("{} taken for {verdict}: {:?}", row.label, row.text);
            }
        }
        tally
    }
}

fn unmarked(row: Marked) -> Result<Labelled> {
    Ok(Labelled {
        text: markup::parse(&row.marked)?.text,
        label: row.label,
    })
}

fn example(row: &Labelled, lexicon: &[u8]) -> Result<Example> {
    let class = VERDICTS
        .into_iter()
        .position(|kind| label(kind) == row.label)
        .with_context(|| format!("`{}` is not a label", row.label))?;
    Ok(Example {
        features: training::features(&row.text, lexicon),
        class,
    })
}

fn weights<'a>(examples: impl IntoIterator<Item = &'a Example>) -> Vec<u8> {
    training::weight_table(&regression::fit(examples, &SETTINGS))
}
