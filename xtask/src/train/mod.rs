//! Builds the tables that the binary embeds.

mod bans;
mod classifier;
mod corpus;
mod network;
mod random;
mod regression;
mod tagger;

use std::path::Path;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use claudegen::internals::training::compile_lexicon;
use rayon::prelude::*;

use crate::derived::Derived;
use bans::Bans;
use classifier::Classifier;
use tagger::Tagger;

/// The most that the embedded tables may add to the binary.
const MOST_BYTES: usize = 8_000_000;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Model {
    Bans,
    Roles,
    Kind,
}

impl Model {
    fn train(self, root: &Path, lexicon: &[u8]) -> Result<Derived> {
        let (path, bytes) = match self {
            Self::Bans => (
                "src/language/bans/weights.bin",
                Bans::load(root, lexicon)?.train(),
            ),
            Self::Roles => (
                "src/language/roles/weights.bin",
                Tagger::load(root, lexicon)?.train(),
            ),
            Self::Kind => (
                "src/brief/classifier/weights.bin",
                Classifier::load(root, lexicon)?.train(),
            ),
        };
        Ok(Derived { path, bytes })
    }
}

/// The lexicon, and the weights of one model or of all.
pub fn build(root: &Path, only: Option<Model>) -> Result<Vec<Derived>> {
    let lexicon = lexicon(root)?;
    let models = only
        .as_ref()
        .map_or(Model::value_variants(), std::slice::from_ref);
    let trained = models.par_iter().map(|model| model.train(root, &lexicon));
    let mut files = trained.collect::<Result<Vec<_>>>()?;
    files.push(Derived {
        path: "src/language/lexicon/lexicon.bin",
        bytes: lexicon,
    });
    let size: usize = files.iter().map(|file| file.bytes.len()).sum();
    ensure!(
        size <= MOST_BYTES,
        "the tables take {size} bytes, and the limit is {MOST_BYTES}"
    );
    Ok(files)
}

/// Scores each batch whose name starts with `prefix` on models trained without it.
pub fn validate(root: &Path, prefix: &str, print_errors: bool) -> Result<()> {
    let lexicon = lexicon(root)?;
    let is_wanted = |name: &str| name.starts_with(prefix);
    Classifier::load(root, &lexicon)?.validate(is_wanted, print_errors);
    Tagger::load(root, &lexicon)?.validate(is_wanted, print_errors);
    Bans::load(root, &lexicon)?.validate(is_wanted, print_errors);
    Ok(())
}

fn lexicon(root: &Path) -> Result<Vec<u8>> {
    let files = corpus::read_all(&root.join("src/language/lexicon"), "txt")?;
    let texts: Vec<String> = files.into_iter().map(|(_, text)| text).collect();
    Ok(compile_lexicon(&texts.join("\n"))?)
}
