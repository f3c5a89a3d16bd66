//! Cutting a prompt where one instruction may end and another begin.

use crate::language::clauses::{ends_sentence, is_pause};
use crate::language::phrases::{Joint, Phrases};

/// A prompt with more sentences is a paste, and only its two ends are kept.
const MOST: usize = 8;
/// At how many joints a sentence is cut.
const MOST_JOINTS: usize = 2;
const DASHES: [&str; 2] = ["- ", "-- "];

/// The sentences of a text, and the two sides of each likely joint in them.
pub fn of(text: &str) -> Vec<&str> {
    let mut clauses = sentences(text);
    if clauses.len() > MOST {
        clauses.drain(MOST / 2..clauses.len() - MOST / 2);
        return clauses;
    }
    // An instruction is tacked on at one end, so only the outer sentences are cut further.
    let outer = match clauses[..] {
        [first, .., last] => vec![first, last],
        _ => clauses.clone(),
    };
    for sentence in outer {
        for offset in joints(sentence) {
            clauses.extend([&sentence[..offset], &sentence[offset..]].map(trim));
        }
    }
    let whole = trim(text);
    clauses.retain(|clause| !clause.is_empty() && *clause != whole);
    clauses
}

/// The offsets of a sentence's first pauses, and of the spaces before a dash or a joining word.
fn joints(sentence: &str) -> Vec<usize> {
    let mut offsets = Vec::new();
    for (offset, mark) in sentence.match_indices(|c| is_pause(c) || c == '-') {
        if mark != "-" {
            offsets.push(offset);
        } else if sentence[..offset].ends_with(' ') && after_dash(&sentence[offset..]).is_some() {
            offsets.push(offset - 1);
        }
    }
    for word in Joint::Afterthought.find(sentence) {
        if sentence[..word.start].ends_with(' ') && !sentence[word.end..].starts_with('-') {
            offsets.push(word.start - 1);
        }
    }
    offsets.sort_unstable();
    offsets.dedup_by(|next, kept| *next <= *kept + 1);
    offsets.truncate(MOST_JOINTS);
    offsets
}

/// An aside in brackets, and what follows a dash or a semicolon, count as sentences here.
fn sentences(text: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (offset, c) in text.char_indices() {
        let end = offset + c.len_utf8();
        let is_end = match c {
            '；' | '（' | '—' => true,
            ';' => text[end..].starts_with(char::is_whitespace),
            '(' => text[..offset].ends_with(' '),
            _ => ends_sentence(text, offset, c),
        };
        if is_end {
            sentences.push(trim(&text[start..offset]));
            start = end;
        }
    }
    sentences.push(trim(&text[start..]));
    sentences.retain(|sentence| sentence.contains(char::is_alphabetic));
    sentences
}

/// The clause without the marks and the joining word at its edges.
fn trim(clause: &str) -> &str {
    let mut clause =
        clause.trim_end_matches(|c: char| c.is_whitespace() || ".!?。！？)）".contains(c));
    loop {
        clause = clause.trim_start_matches(|c: char| c.is_whitespace() || is_pause(c));
        match after_dash(clause).or_else(|| Joint::Filler.after(clause)) {
            Some(rest) => clause = rest,
            None => return clause,
        }
    }
}

fn after_dash(text: &str) -> Option<&str> {
    DASHES.iter().find_map(|dash| text.strip_prefix(dash))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_instruction_is_found_on_the_end_of_a_request() {
        for text in [
            "Fix a.ts. Also, use pnpm",
            "fix a.ts, and use pnpm.",
            "fix run() (use pnpm)",
            "修好登入，use pnpm",
        ] {
            assert!(of(text).contains(&"use pnpm"), "{text}: {:?}", of(text));
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn clauses_are_few_and_part_of_the_text(text in "( and |\\. |，|。|\\(|\n|a|畫| ){0,60}") {
            let clauses = of(&text);
            prop_assert!(clauses.len() <= 2 * MOST);
            prop_assert!(clauses.iter().all(|clause| text.contains(clause)));
        }
    }
}
