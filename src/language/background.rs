//! How much a term says about a subject, going by how common it is in public skills and prompts.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::phrases::{Grammar, Phrases};
use super::words;

const FIRST_KATAKANA: char = '\u{30a0}';
/// Chosen for scripts that the table doesn't cover.
const UNKNOWN_USUALNESS: f32 = 0.3;

static TABLE: LazyLock<FxHashMap<&str, Background>> =
    LazyLock::new(|| rows().filter_map(row).collect());

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Background {
    /// Inverse document frequency, from 0 to 1.
    pub weight: f32,
    /// Near 1 for words that descriptions use, near 0 for a prompt's incidental names and details.
    pub usualness: f32,
}

pub fn of(term: &str) -> Background {
    let is_hiragana = |c: char| c < FIRST_KATAKANA;
    let (weight, usualness) = match TABLE.get(term) {
        Some(known) => return *known,
        None if term.bytes().all(|byte| byte.is_ascii_digit()) => (0.4, 0.0),
        None if term.is_ascii() => (0.97, 0.05),
        None if !term.starts_with(words::is_unspaced) => (0.97, UNKNOWN_USUALNESS),
        None if term.chars().all(is_hiragana) || Grammar::Boilerplate.matches(term) => {
            (0.15, UNKNOWN_USUALNESS)
        }
        None if term.contains(is_hiragana) || Grammar::Particle.is_in(term) => {
            (0.3, UNKNOWN_USUALNESS)
        }
        None => (0.65, UNKNOWN_USUALNESS),
    };
    Background { weight, usualness }
}

/// Whether the stem is common enough to have been counted.
pub fn knows(term: &str) -> bool {
    TABLE.contains_key(term)
}

fn rows() -> impl Iterator<Item = &'static str> {
    include_str!("background.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
}

fn row(line: &str) -> Option<(&str, Background)> {
    let mut columns = line.split(' ');
    let stem = columns.next()?;
    let mut share = || Some(f32::from(columns.next()?.parse::<u8>().ok()?) / 100.0);
    Some((
        stem,
        Background {
            weight: share()?,
            usualness: share()?,
        },
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_read_and_filler_weighs_less_than_subjects() {
        assert_eq!(TABLE.len(), rows().count());
        for (filler, subject) in [("use", "chart"), ("幫我", "圖表"), ("して", "翻訳")] {
            assert!(of(filler).weight < of(subject).weight / 2.0, "{filler}");
        }
    }
}
