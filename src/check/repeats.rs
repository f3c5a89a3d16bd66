//! Saying one thing once: findings that differ only in their particulars become one.

use rustc_hash::FxHashMap;

use super::Diagnostic;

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
            let kind = (it.rule, it.severity, wording(&it.message));
            kinds.entry(kind).or_default().push(index);
        }
        let mut groups: Vec<&[usize]> = Vec::new();
        for indices in kinds.values() {
            // Two files may be the two sides of one fault, such as a name that both claim.
            if let [one, other] = indices[..]
                && found[one].path != found[other].path
            {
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

/// The plain words of a message, without the names, paths and numbers of one finding.
fn wording(message: &str) -> String {
    let is_plain = |word: &&str| word.chars().all(|c| c.is_lowercase() || "'-".contains(c));
    let text = without_quotations(message);
    text.split([' ', ',', ':']).filter(is_plain).collect()
}
