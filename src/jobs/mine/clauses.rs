//! Cutting a prompt where one instruction may end and another begin.

/// A longer prompt is a paste, and only its two ends are cut up.
const MOST: usize = 8;

const JOINTS: &[&str] = &[
    " and ",
    " but ",
    " also ",
    " btw",
    " oh and",
    " plus ",
    " - ",
    " -- ",
    " then ",
    " remember",
    " as always",
    " ps ",
];

/// The sentences of a text, and the two sides of each likely joint in them.
pub fn of(text: &str) -> Vec<&str> {
    let mut sentences = sentences(text);
    if sentences.len() > MOST {
        sentences.drain(MOST / 2..sentences.len() - MOST / 2);
        return sentences;
    }
    let mut clauses = sentences.clone();
    // An instruction is tacked on at one end, so only the first and the last sentence are cut further.
    sentences.drain(
        1.min(sentences.len())
            ..sentences
                .len()
                .saturating_sub(1)
                .max(1.min(sentences.len())),
    );
    for sentence in sentences {
        let joints = sentence.char_indices().filter(|&(offset, c)| {
            matches!(c, ',' | '，' | '、' | ':' | '：')
                || (c == ' '
                    && JOINTS
                        .iter()
                        .any(|joint| sentence[offset..].starts_with(joint)))
        });
        let mut offsets: Vec<_> = joints.map(|(offset, _)| offset).collect();
        offsets.dedup_by(|next, kept| *next <= *kept + 1);
        for offset in offsets.into_iter().take(2) {
            clauses.extend([&sentence[..offset], &sentence[offset..]].map(trim));
        }
    }
    let whole = trim(text);
    clauses.retain(|clause| !clause.is_empty() && *clause != whole);
    clauses
}

fn sentences(text: &str) -> Vec<&str> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for (offset, mark) in text.match_indices([
        '.', '!', '?', ';', '\n', '。', '！', '？', '；', '(', '（', '—',
    ]) {
        let end = offset + mark.len();
        let is_inside_word = match mark {
            "." | "!" | "?" | ";" => !text[end..].starts_with(char::is_whitespace),
            "(" => !text[..offset].ends_with(' '),
            _ => false,
        };
        if !is_inside_word {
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
        clause = clause.trim_start_matches(|c: char| c.is_whitespace() || ",，、:：".contains(c));
        let leads = [
            "and ", "but ", "also ", "also,", "btw ", "btw,", "oh ", "plus ", "- ", "-- ", "then ",
        ];
        match leads.iter().find(|lead| {
            clause
                .get(..lead.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(lead))
        }) {
            Some(lead) => clause = &clause[lead.len()..],
            None => return clause,
        }
    }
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
            prop_assert!(of(&text).len() <= 2 * MOST && of(&text).iter().all(|clause| text.contains(clause)));
        }
    }
}
