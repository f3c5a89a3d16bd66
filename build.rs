//! Writes the table that folds Chinese and Japanese characters, so that no command has to build it.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use hanconv::Dictionary;

fn main() -> Result<(), Box<dyn Error>> {
    // include_dir notices edits to the files it has, but not new ones.
    println!("cargo::rerun-if-changed=blueprints");

    let pairs = Vec::from_iter(simplified_forms());
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    fs::write(folder.join("simplified.rs"), format!("&{pairs:?}"))?;
    Ok(())
}

/// The Simplified form of each Traditional character, and of its Taiwanese and Japanese variants.
fn simplified_forms() -> BTreeMap<char, char> {
    let simplified = characters(Dictionary::STCharacters);
    let mut forms = characters(Dictionary::TSCharacters);
    for dictionary in [Dictionary::TWVariantsRev, Dictionary::JPVariantsRev] {
        for (variant, traditional) in characters(dictionary) {
            if !simplified.contains_key(&variant) {
                let form = *forms.get(&traditional).unwrap_or(&traditional);
                let own = forms.entry(variant).or_insert(form);
                if *own == variant {
                    *own = form;
                }
            }
        }
    }
    forms.retain(|character, form| character != form);
    forms
}

fn characters(dictionary: Dictionary) -> BTreeMap<char, char> {
    let pairs = dictionary.iter();
    pairs
        .filter_map(|(from, to)| Some((from.parse().ok()?, to.parse().ok()?)))
        .collect()
}
