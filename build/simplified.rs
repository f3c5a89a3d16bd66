//! The table that folds Chinese and Japanese characters.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use hanconv::Dictionary;

pub static SIMPLIFIED: LazyLock<Vec<(char, char)>> =
    LazyLock::new(|| Vec::from_iter(simplified_forms()));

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
