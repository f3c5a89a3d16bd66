//! The model that gives each stretch of a text its role.

mod crf;
pub mod markup;
mod score;

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use claudegen::internals::Lexicon;
use claudegen::internals::Reading;
use claudegen::internals::roles::chain::Chain;
use claudegen::internals::roles::{self, features};
use rayon::prelude::*;
use serde::Deserialize;

use super::corpus::{self, Batch};
use crf::{Example, Label};
use markup::Annotated;
use score::Score;

#[derive(Deserialize)]
pub struct Marked {
    pub label: String,
    pub marked: String,
}

pub fn batches(root: &Path) -> Result<Vec<Batch<Marked>>> {
    corpus::batches(&root.join("tests/corpus/roles"))
}

pub struct Tagger<'a> {
    lexicon: Lexicon<'a>,
    batches: Vec<Batch<(Annotated, Example)>>,
}

impl<'a> Tagger<'a> {
    pub fn load(root: &Path, lexicon: &'a [u8]) -> Result<Self> {
        let lexicon = Lexicon::new(lexicon);
        let read = |row: &Marked| {
            let annotated = markup::parse(&row.marked).with_context(|| row.marked.clone())?;
            let example = example(&annotated, &Reading::of(&annotated.text, lexicon));
            Ok((annotated, example))
        };
        let mut loaded = Vec::new();
        for batch in batches(root)? {
            loaded.push(Batch {
                rows: batch.rows.par_iter().map(read).collect::<Result<_>>()?,
                name: batch.name,
            });
        }
        Ok(Self {
            lexicon,
            batches: loaded,
        })
    }

    /// The table of weights learnt from the whole corpus.
    pub fn train(&self) -> Vec<u8> {
        self.train_without("")
    }

    fn train_without(&self, left_out: &str) -> Vec<u8> {
        let used = self.batches.iter().filter(|batch| batch.name != left_out);
        let rows = used.flat_map(|batch| &batch.rows);
        let examples: Vec<_> = rows.map(|(_, example)| example).collect();
        roles::weight_table(&crf::fit(&examples))
    }

    /// Prints how the batches with these names fare on a model trained on the others.
    pub fn validate(&self, is_wanted: impl Fn(&str) -> bool, print_errors: bool) {
        println!("{:<28} {}", "batch left out", Score::HEADING);
        for batch in self.batches.iter().filter(|batch| is_wanted(&batch.name)) {
            let weights = self.train_without(&batch.name);
            let mut score = Score::default();
            for (annotated, example) in &batch.rows {
                let reading = Reading::of(&annotated.text, self.lexicon);
                let tagged = roles::Tagger::new(&weights).tag(&reading);
                let is_right = score.add(annotated, &example.labels[0], &tagged);
                if print_errors && !is_right {
                    eprintln!("{}", score::shown(&annotated.text, &tagged));
                }
            }
            println!("{:<28} {score}", batch.name);
        }
    }
}

fn example(annotated: &Annotated, reading: &Reading<'_>) -> Example {
    let roles = labels(reading, |token| {
        let stretches = &annotated.stretches;
        let run = stretches.partition_point(|(start, _)| *start <= token.start) - 1;
        (run, stretches[run].1 as usize)
    });
    let marked = |spans: &[Range<usize>]| {
        labels(reading, |token| {
            let overlaps = |span: &Range<usize>| span.start < token.end && token.start < span.end;
            let run = spans.iter().position(overlaps);
            run.map_or((usize::MAX, 0), |run| (run, Chain::MARKED))
        })
    };
    Example {
        features: features::of(reading),
        labels: [roles, marked(&annotated.code), marked(&annotated.values)],
    }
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
