//! Private keys in PEM and PGP armour.

use super::{Found, leading, runs};

const HEADER: &str = "-----BEGIN";
const FOOTER: &str = "-----END";
const DASHES: &str = "-----";
/// A block without this much base64 in a row only shows the format.
const SHORTEST_LINE: usize = 40;

pub fn find(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    if !text.contains(DASHES) {
        return found;
    }
    let mut next = 0;
    while let Some(offset) = text[next..].find(HEADER) {
        let start = next + offset;
        next = start + HEADER.len();
        let label = leading(&text[next..], |c| c.is_ascii_alphanumeric() || c == ' ');
        if !label.contains("PRIVATE KEY") {
            continue;
        }
        let block = &text[start..start + block_length(&text[start..])];
        next = start + block.len();
        let mut lines = runs(block, |c| c.is_ascii_alphanumeric() || "+/".contains(c));
        let is_stock = !lines.any(|line| line.len() >= SHORTEST_LINE);
        found.push(Found {
            span: start..next,
            is_stock,
        });
    }
    found
}

/// Up to the end of the footer. A key that lacks one may reach to the end of the text.
fn block_length(text: &str) -> usize {
    let Some(footer) = text.find(FOOTER) else {
        return text.len();
    };
    let label = footer + FOOTER.len();
    text[label..]
        .find(DASHES)
        .map_or(text.len(), |length| label + length + DASHES.len())
}
