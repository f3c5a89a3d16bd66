//! What the ending of a folded English word shows.

/// Whether it may be an adverb, such as "directly".
pub fn is_adverb(word: &str) -> bool {
    word.ends_with("ly")
}

/// Whether it may name an activity, such as "deploying".
pub fn is_gerund(word: &str) -> bool {
    word.ends_with("ing")
}

/// The word without its plural ending, if it may have one.
pub fn singular(word: &str) -> Option<&str> {
    word.strip_suffix('s')
}
