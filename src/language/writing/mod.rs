//! Writing in the person's language: our own stock lines, and tidying the words that they typed.

#[macro_use]
mod lines;

pub mod english;
mod opening;
mod pointer;
mod rewrite;
mod stock;
mod tongue;
mod value;

pub use lines::Lines;
pub use opening::Opening;
pub use pointer::Pointer;
pub use rewrite::Rewrite;
pub use stock::Stock;
pub use tongue::Tongue;
pub use value::Value;

use super::lexicon::{Concept, LEXICON};
use super::words::is_unspaced;

/// The text with a capital, unless it starts with code or with a name such as `iOS`.
pub fn capitalised(text: &str) -> String {
    let first_word = text.split([' ', ',', ':']).next().unwrap_or_default();
    let is_plain = |c: char| c.is_lowercase() || matches!(c, '\'' | '’' | '-');
    let mut letters = text.chars();
    match letters.next() {
        Some(first) if first_word.chars().all(is_plain) && !is_program(first_word) => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => text.to_owned(),
    }
}

fn is_program(word: &str) -> bool {
    let family = word.split('-').next().unwrap_or(word);
    LEXICON.word(family).has(Concept::Program) && english::leading_verb(family).is_none()
}

/// The text without the capital that it has for starting a sentence.
pub fn uncapitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter();
    if letters.as_str().starts_with(char::is_uppercase) {
        return text.to_owned();
    }
    first.flat_map(char::to_lowercase).chain(letters).collect()
}

/// The text as a sentence: with a capital and a full stop.
pub fn sentence(text: &str, tongue: Tongue) -> String {
    let text = without_closing_marks(text);
    let mut sentence = if tongue.is_unspaced() {
        text.to_owned()
    } else {
        capitalised(text)
    };
    let ends_a_quotation = ["!\"", ".\"", "?\"", "。」", "。”"]
        .iter()
        .any(|end| sentence.ends_with(end));
    if !ends_a_quotation && !sentence.ends_with(['?', '？']) {
        sentence.push(tongue.full_stop());
    }
    sentence
}

/// The text without the spaces and punctuation that part it from what follows.
pub fn without_closing_marks(text: &str) -> &str {
    let is_closing = |c: char| c.is_whitespace() || ",.;:!，。；：、！—–→…".contains(c);
    let trimmed = text.trim_end_matches(is_closing);
    // Go's name for every package below a folder.
    if trimmed.ends_with('/') && text[trimmed.len()..].starts_with("...") {
        return text[..trimmed.len() + "...".len()].trim_start();
    }
    let dashed = [" -", " --", " ->", " =>", " =", " |", " /", " &", " +"];
    match dashed.iter().find_map(|dash| trimmed.strip_suffix(dash)) {
        Some(rest) => without_closing_marks(rest),
        None => trimmed.trim_start(),
    }
}

/// The two texts in a row, with a space unless both sides are written without spaces.
pub fn joined(left: &str, right: &str) -> String {
    let is_wide = |c: char| is_unspaced(c) || "，。；：、！？（）「」".contains(c);
    let is_tight = left.is_empty()
        || right.is_empty()
        || (left.ends_with(is_wide) && right.starts_with(is_wide))
        || left.ends_with(['，', '。', '；', '：', '、']);
    let space = if is_tight { "" } else { " " };
    format!("{left}{space}{right}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_gets_a_capital_and_one_full_stop() {
        for (text, tongue, written) in [
            ("use tabs, ", Tongue::English, "Use tabs."),
            ("no emoji!!! - ", Tongue::English, "No emoji."),
            ("iOS only", Tongue::English, "iOS only."),
            ("`git add .`", Tongue::English, "`git add .`."),
            ("is it used?", Tongue::English, "Is it used?"),
            ("不要用别名，", Tongue::SimplifiedChinese, "不要用别名。"),
        ] {
            assert_eq!(sentence(text, tongue), written);
        }
    }
}
