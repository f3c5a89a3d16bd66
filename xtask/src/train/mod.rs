//! Builds the tables that the binary embeds.

mod classifier;
mod corpus;
mod random;
mod regression;
mod tagger;

use std::path::Path;

use anyhow::{Result, ensure};
use claudegen::internals::training::compile_lexicon;

use crate::derived::Derived;
use classifier::Classifier;
use tagger::Tagger;

/// The most that the embedded tables may add to the binary.
const MOST_BYTES: usize = 6_000_000;

pub fn build(root: &Path) -> Result<Vec<Derived>> {
    let lexicon = lexicon(root)?;
    let classifier = Classifier::load(root, &lexicon)?;
    let tagger = Tagger::load(root, &lexicon)?;
    let (weights, role_weights) = rayon::join(|| classifier.train(), || tagger.train());
    let files = vec![
        Derived {
            path: "src/language/lexicon/lexicon.bin",
            bytes: lexicon,
        },
        Derived {
            path: "src/brief/classifier/weights.bin",
            bytes: weights,
        },
        Derived {
            path: "src/language/roles/weights.bin",
            bytes: role_weights,
        },
    ];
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
    Ok(())
}

fn lexicon(root: &Path) -> Result<Vec<u8>> {
    let files = corpus::read_all(&root.join("src/language/lexicon"), "txt")?;
    let texts: Vec<String> = files.into_iter().map(|(_, text)| text).collect();
    Ok(compile_lexicon(&texts.join("\n"))?)
}
