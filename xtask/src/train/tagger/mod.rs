//! The model that gives each stretch of a text its role.

mod example;

pub mod markup;
mod mixing;
mod score;

use std::path::Path;

use anyhow::{Context, Result};
use claudegen::internals::Lexicon;
use claudegen::internals::Reading;
use claudegen::internals::roles::{self, Trait};
use rayon::prelude::*;
use serde::Deserialize;

use super::corpus::{self, Batch};
use super::network;
use example::{Example, Shown};
use markup::Annotated;
use mixing::Mixer;
use score::Score;

const EPOCHS: usize = 30;
/// The share of the texts that are mixed with others each time.
const MIXED: f32 = 0.7;

#[derive(Deserialize)]
pub struct Marked {
    pub label: String,
    pub lang: String,
    pub name: String,
    #[serde(default)]
    pub traits: Vec<Trait>,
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
            let reading = Reading::of(&annotated.text, lexicon);
            let example = Example::of(row, &annotated, &reading);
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
        let mixer = Mixer::new(&examples);
        let lessons: Vec<_> = examples.into_iter().map(Shown::whole).collect();
        network::fit(&lessons, EPOCHS, |&Shown { example, .. }, random| {
            if random.fraction() >= MIXED {
                return Shown::whole(example);
            }
            Shown {
                example,
                tokens: mixer.mix(example, random),
                is_whole: false,
            }
        })
    }

    /// Prints how the batches with these names fare on a model trained on the others.
    pub fn validate(&self, is_wanted: impl Fn(&str) -> bool, print_errors: bool) {
        println!("{:<28} {}", "batch left out", Score::HEADING);
        for batch in self.batches.iter().filter(|batch| is_wanted(&batch.name)) {
            let weights = self.train_without(&batch.name);
            let mut score = Score::default();
            for (annotated, example) in &batch.rows {
                let reading = Reading::of(&annotated.text, self.lexicon);
                let tagged = roles::Tagger::new(&weights).tag(&reading, &example.kind);
                let is_right = score.add(annotated, &example.tokens, &tagged);
                if print_errors && !is_right {
                    eprintln!("{}", score::shown(&annotated.text, &tagged));
                }
            }
            println!("{:<28} {score}", batch.name);
        }
    }
}
