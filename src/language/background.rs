//! How much a term says about a subject, going by how common it is in public skills and prompts.

use super::phrases::{Grammar, Phrases};
use super::table::{Key, Table};
use super::words;

const FIRST_KATAKANA: char = '\u{30a0}';
/// Chosen for scripts that the table doesn't cover.
const UNKNOWN_USUALNESS: f32 = 0.3;

/// The build script makes it from `background.txt`.
static TABLE: Table<'static> =
    Table::new(include_bytes!(concat!(env!("OUT_DIR"), "/background.bin")));

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Background {
    /// Inverse document frequency, from 0 to 1.
    pub weight: f32,
    /// Near 1 for words that descriptions use, near 0 for a prompt's incidental names and details.
    pub usualness: f32,
}

pub fn of(term: &str) -> Background {
    let is_hiragana = |c: char| c < FIRST_KATAKANA;
    let (weight, usualness) = match counted(term) {
        Some(known) => return known,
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
    counted(term).is_some()
}

fn counted(term: &str) -> Option<Background> {
    let [weight, usualness, ..] = TABLE.get(Key::EMPTY.text(term))?;
    Some(Background {
        weight: f32::from(weight) / 100.0,
        usualness: f32::from(usualness) / 100.0,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_read_and_filler_weighs_less_than_subjects() {
        let lines = include_str!("background.txt").lines();
        for row in lines.filter(|line| !line.starts_with('#')) {
            let stem = row.split(' ').next().unwrap();
            let Background { weight, usualness } = counted(stem).unwrap();
            assert_eq!(
                format!("{stem} {:.0} {:.0}", weight * 100.0, usualness * 100.0),
                row
            );
        }
        for (filler, subject) in [("use", "chart"), ("幫我", "圖表"), ("して", "翻訳")] {
            assert!(of(filler).weight < of(subject).weight / 2.0, "{filler}");
        }
    }
}
