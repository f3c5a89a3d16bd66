//! Finding the name that a misspelt one stands for.

/// The known word that `given` most looks like a slip for, ignoring case, hyphens and underscores.
pub fn nearest<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |word: &str| word.replace(['-', '_', ' '], "").to_lowercase();
    let given = fold(given);
    let allowed = (given.len() / 4).min(2);
    let near = known
        .into_iter()
        .filter(|word| word.len().abs_diff(given.len()) <= allowed + 4);
    let folded = near.map(|word| (fold(word), word));
    let length = given.chars().count();
    folded
        .filter(|(folded, _)| folded.chars().count().abs_diff(length) <= allowed)
        .map(|(folded, word)| (strsim::osa_distance(&given, &folded), word))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, word)| word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_finds_its_word_and_a_stranger_finds_none() {
        assert_eq!(
            nearest(
                "disableModelInvokation",
                ["model", "disable-model-invocation"]
            ),
            Some("disable-model-invocation")
        );
        assert_eq!(nearest("tags", ["paths", "name"]), None);
    }
}
