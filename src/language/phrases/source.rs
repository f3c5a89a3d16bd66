//! The format that the lexicon and the phrase lists are written in.

use crate::format::braces;

const MOST_ALTERNATIVES: usize = 1000;

/// A line of phrases.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// What stands between the brackets of the heading above: names, parted by spaces.
    pub heading: &'a str,
    text: &'a str,
}

impl<'a> Line<'a> {
    pub fn is_under(&self, name: &str) -> bool {
        self.heading.split(' ').any(|own| own == name)
    }

    pub fn phrases(self) -> impl Iterator<Item = String> + use<'a> {
        self.text.split(", ").flat_map(expanded)
    }
}

/// A pattern's phrases, with its braces expanded. One that can't be expanded keeps its braces.
fn expanded(pattern: &str) -> Vec<String> {
    braces::expand(pattern, MOST_ALTERNATIVES).unwrap_or_else(|| vec![pattern.to_owned()])
}

/// The phrases under every heading that has this name.
pub fn phrases_under(source: &str, name: &str) -> Vec<String> {
    let lines = lines(source).filter(|line| line.is_under(name));
    lines.flat_map(Line::phrases).collect()
}

/// The lines of a file that hold phrases.
pub fn lines(source: &str) -> impl Iterator<Item = Line<'_>> {
    let mut heading = "";
    source.lines().filter_map(move |text| {
        if text.is_empty() || text.starts_with('#') {
            return None;
        }
        if let Some(names) = text.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            heading = names;
            return None;
        }
        Some(Line { heading, text })
    })
}
