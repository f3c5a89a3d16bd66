//! Finding any of a few fixed phrases. A regex would take longer to compile than a small project takes to test.

use crate::format::Span;

/// Up to 64 phrases in lower case. They match in any ASCII case, and never inside an ASCII word.
pub struct Cues {
    phrases: &'static [&'static str],
    /// For each byte, a bit for each phrase that can start with it.
    starting_with: [u64; 256],
}

impl Cues {
    pub const fn new(phrases: &'static [&'static str]) -> Self {
        let (mut starting_with, mut index) = ([0; 256], 0);
        while index < phrases.len() {
            let first = phrases[index].as_bytes()[0];
            starting_with[first as usize] |= 1 << index;
            starting_with[first.to_ascii_uppercase() as usize] |= 1 << index;
            index += 1;
        }
        Self {
            phrases,
            starting_with,
        }
    }

    /// Every place where a phrase starts, with the earliest phrase of the list that does.
    pub fn find_in(&self, text: &str) -> impl Iterator<Item = Span> {
        let bytes = text.as_bytes();
        let can_start = move |start: &usize| {
            self.starting_with[usize::from(bytes[*start])] != 0 && is_edge(bytes, *start)
        };
        (0..bytes.len())
            .filter(can_start)
            .filter_map(move |start| self.at(bytes, start))
    }

    fn at(&self, bytes: &[u8], start: usize) -> Option<Span> {
        let mut untried = self.starting_with[usize::from(bytes[start])];
        while untried != 0 {
            let phrase = self.phrases[untried.trailing_zeros() as usize].as_bytes();
            let end = start + phrase.len();
            if bytes
                .get(start..end)
                .is_some_and(|found| found.eq_ignore_ascii_case(phrase))
                && is_edge(bytes, end)
            {
                return Some(start..end);
            }
            untried &= untried - 1;
        }
        None
    }
}

pub fn is_in_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

fn is_edge(bytes: &[u8], offset: usize) -> bool {
    !(bytes[..offset].last().is_some_and(is_in_word) && bytes.get(offset).is_some_and(is_in_word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_whole_phrases_in_any_case_and_script() {
        let text = "Knot notes NOT For 圖不要not";
        let cues = Cues::new(&["not for", "not", "不要"]);
        assert_eq!(
            cues.find_in(text)
                .map(|span| &text[span])
                .collect::<Vec<_>>(),
            ["NOT For", "不要", "not"]
        );
    }
}
