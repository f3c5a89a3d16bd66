//! `cargo xtask`: builds the committed files that are derived from others.

mod derived;
mod docs;
mod train;

use std::path::Path;

use anyhow::Result;
use clap::Parser;

use derived::Mode;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Write the book's reference pages
    Docs(Mode),
    /// Compile the lexicon and train the embedded models
    Train {
        #[command(flatten)]
        mode: Mode,
        /// Train one model, and leave the others as they are
        #[arg(long, conflicts_with = "validate", value_name = "MODEL")]
        only: Option<train::Model>,
        /// Write nothing; score each batch, or those whose names start so, on models trained
        /// without it
        #[arg(long, conflicts_with = "check", value_name = "BATCH")]
        #[arg(num_args = 0..=1, default_missing_value = "")]
        validate: Option<String>,
        /// Also print each example that validation got wrong
        #[arg(long, requires = "validate")]
        errors: bool,
    },
}

fn main() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    match Task::parse() {
        Task::Docs(mode) => mode.apply(&root, &docs::build(&root)?, "docs"),
        Task::Train {
            validate: Some(prefix),
            errors,
            ..
        } => train::validate(&root, &prefix, errors),
        Task::Train { mode, only, .. } => mode.apply(&root, &train::build(&root, only)?, "train"),
    }
}
