//! Builds the tables that the binary embeds.
//!
//! A model is a module here that turns its corpus into examples for [`regression`], and a line
//! in [`build`].

mod classifier;
mod corpus;
mod regression;

use std::path::Path;

use anyhow::{Result, ensure};
use claudegen::brief::training::compile_lexicon;

use crate::derived::Derived;
use classifier::Classifier;

/// The most that the embedded tables may add to the binary.
const MOST_BYTES: usize = 2_000_000;

pub fn build(root: &Path) -> Result<Vec<Derived>> {
    let lexicon = lexicon(root)?;
    let weights = Classifier::load(root, &lexicon)?.train();
    let files = vec![
        Derived {
            path: "src/language/lexicon/lexicon.bin",
            bytes: lexicon,
        },
        Derived {
            path: "src/brief/classifier/weights.bin",
            bytes: weights,
        },
    ];
    let size: usize = files.iter().map(|file| file.bytes.len()).sum();
    ensure!(
        size <= MOST_BYTES,
        "the tables take {size} bytes, and the limit is {MOST_BYTES}"
    );
    Ok(files)
}

pub fn validate(root: &Path, print_errors: bool) -> Result<()> {
    Classifier::load(root, &lexicon(root)?)?.validate(print_errors);
    Ok(())
}

fn lexicon(root: &Path) -> Result<Vec<u8>> {
    let files = corpus::read_all(&root.join("src/language/lexicon"), "txt")?;
    let texts: Vec<String> = files.into_iter().map(|(_, text)| text).collect();
    Ok(compile_lexicon(&texts.join("\n"))?)
}
