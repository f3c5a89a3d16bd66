//! Saying one thing once: findings that differ only in their particulars become one.

use rustc_hash::FxHashMap;

use super::Diagnostic;

/// Fewer findings than this are each worth showing, such as the two files that claim one name.
const FOLDED_FROM: usize = 3;

/// A finding, and the later ones that say the same of other places.
#[derive(Debug)]
pub struct Repeated<'a> {
    pub first: &'a Diagnostic,
    pub others: Vec<&'a Diagnostic>,
}

impl<'a> Repeated<'a> {
    pub fn alone(first: &'a Diagnostic) -> Self {
        Self {
            first,
            others: Vec::new(),
        }
    }

    /// The findings in their order, with each repeat moved under the first of its kind.
    pub fn among(found: &'a [Diagnostic]) -> Vec<Self> {
        let mut kinds: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (index, it) in found.iter().enumerate() {
            let help = without_values(it.help.as_deref().unwrap_or_default());
            let message = without_values(&without_quotations(&it.message));
            let kind = (it.rule, it.severity, message, help);
            kinds.entry(kind).or_default().push(index);
        }
        let mut groups: Vec<&[usize]> = Vec::new();
        for indices in kinds.values() {
            if indices.len() < FOLDED_FROM {
                groups.extend(indices.chunks(1));
            } else {
                groups.push(indices);
            }
        }
        groups.sort_unstable();
        let repeated = |indices: &[usize]| Self {
            first: &found[indices[0]],
            others: indices[1..].iter().map(|index| &found[*index]).collect(),
        };
        groups.into_iter().map(repeated).collect()
    }
}

/// The text without what stands in backticks, quotes or parentheses.
fn without_quotations(text: &str) -> String {
    let mut kept = String::new();
    let mut closer = None;
    for c in text.chars() {
        match (closer, c) {
            (None, '`' | '"') => closer = Some(c),
            (None, '(') => closer = Some(')'),
            (None, _) => kept.push(c),
            (Some(end), _) if c == end => closer = None,
            (Some(_), _) => {}
        }
    }
    kept
}

/// The text without its paths and numbers.
fn without_values(text: &str) -> String {
    let is_value = |word: &str| word.contains(|c: char| "/.".contains(c) || c.is_ascii_digit());
    text.split(' ').filter(|word| !is_value(word)).collect()
}
