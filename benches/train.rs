//! Trains the decision card's model from tests/corpus/card and src/language/lexicon.
//!
//! ```text
//! cargo bench --profile quick --bench train                 write the model
//! cargo bench --profile quick --bench train -- --validate   score each batch on a model that has not seen it
//! ```
//!
//! With `--errors`, validation also prints what it got wrong.

use std::error::Error;
use std::fs;
use std::path::Path;

use claudegen::brief::label;
use claudegen::brief::train::{Batch, Sources};

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let has_flag = |flag: &str| std::env::args().any(|argument| argument == flag);
    let sources = Sources::load(root)?;
    if has_flag("--validate") {
        println!(
            "{:<28} examples  top-1  top-2  confident  right then",
            "batch left out"
        );
        sources
            .batches
            .iter()
            .for_each(|batch| validate(&sources, batch, has_flag("--errors")));
    } else if has_flag("--bench") {
        let model = root.join("src/brief/model");
        fs::write(model.join("weights.bin"), sources.train(|_| true))?;
        fs::write(
            root.join("src/language/lexicon/lexicon.bin"),
            &sources.lexicon,
        )?;
        fs::write(model.join("fingerprint.txt"), sources.fingerprint())?;
    }
    Ok(())
}

fn validate(sources: &Sources, batch: &Batch, print_errors: bool) {
    let weights = sources.train(|other| other.name != batch.name);
    let (mut first, mut second, mut confident, mut right_then) = (0, 0, 0, 0);
    for example in &batch.examples {
        let decision = sources.classify(&weights, &example.text);
        let is_right = label(decision.kind) == example.label;
        first += usize::from(is_right);
        second += usize::from(label(decision.runner_up()) == example.label);
        confident += usize::from(decision.confident);
        right_then += usize::from(decision.confident && is_right);
        if print_errors && !is_right {
            eprintln!(
                "{} taken for {}: {:?}",
                example.label,
                label(decision.kind),
                example.text
            );
        }
    }
    let all = batch.examples.len();
    let percent = |part: usize, whole: usize| (1000 * part / whole.max(1)) as f32 / 10.0;
    println!(
        "{:<28} {all:>8} {:>6.1} {:>6.1} {:>10.1} {:>11.1}",
        batch.name,
        percent(first, all),
        percent(first + second, all),
        percent(confident, all),
        percent(right_then, confident),
    );
}
