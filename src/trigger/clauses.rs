//! Telling what a text asks for from what it rules out.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::Span;

const QUOTES: [(char, char); 4] = [('"', '"'), ('“', '”'), ('「', '」'), ('\'', '\'')];

/// Opens a clause on what a description is not for.
static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?-u:(?i:\b(?:do not|don't|does not|doesn't|should not|not (?:for|when|to be|intended|meant|use|trigger)",
        r"|never (?:use|for)|skip (?:for|when|if)|excludes?|except|avoid using|rather than|instead of)\b)",
        r"|\bNOT\b|^\s*Not\b)|[,;(—] ?not(?-u:\b)|不要|不[适適]?用[于於]|不[适適]用",
    ))
});
/// Marks a whole clause that sends the reader to another skill, or that ends in a refusal, as Japanese ones do.
static REDIRECT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u:\binstead(?: *$|[!-/:-@]| [a-np-z])|^\s*for [ -~]*, (?:use|see)\b|\bbelongs? to\b",
        r"|\b(?:use|see|prefer) (?:the )?`?/?\w+-\w)|→|使わない|使用しない|対象外",
    ))
});
/// The part of a prompt that says what is not wanted.
static DISCLAIMER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:(?i-u:\b(?:not|don'?t|no|without|never|instead of|rather than)\b)|不要|不用|別|别)[^.,;!?—。，]*")
});

#[expect(clippy::expect_used, reason = "the patterns are fixed, and the tests compile each")]
fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// A description in two parts. Each sentence is judged alone, so their order doesn't matter.
#[derive(Debug, Default, PartialEq)]
pub struct Clauses<'t> {
    pub wanted: Vec<&'t str>,
    pub unwanted: Vec<&'t str>,
}

impl<'t> Clauses<'t> {
    pub fn of(description: &'t str) -> Self {
        let (masked, mut clauses) = (without_quotations(description), Self::default());
        for sentence in sentences(&masked) {
            let Span { start, end } = ruled_out(&masked[sentence.clone()]);
            let (start, end) = (sentence.start + start, sentence.start + end);
            let piece = |span: Span| description.get(span).filter(|piece| !piece.trim().is_empty());
            clauses.wanted.extend(piece(sentence.start..start).into_iter().chain(piece(end..sentence.end)));
            clauses.unwanted.extend(piece(start..end));
        }
        clauses
    }
}

/// The stretches of a prompt that say what it doesn't want, in order.
pub fn disclaimers(prompt: &str) -> Vec<Span> {
    DISCLAIMER.find_iter(prompt).map(|found| found.range()).collect()
}

/// The text with the inside of each quotation blanked, byte for byte: a quoted "don't" refuses nothing.
fn without_quotations(text: &str) -> String {
    let (mut masked, mut rest) = (String::with_capacity(text.len()), text);
    let opening = |(start, c): (usize, char)| Some((start, QUOTES.iter().find(|(open, _)| *open == c)?));
    while let Some((start, &(open, close))) = rest.char_indices().find_map(opening) {
        let (before, after) = rest.split_at(start + open.len_utf8());
        let is_apostrophe = open == '\'' && rest[..start].ends_with(char::is_alphanumeric);
        let is_closing =
            |(end, _): &(usize, &str)| close != '\'' || !after[end + 1..].starts_with(char::is_alphanumeric);
        let closing = if is_apostrophe { None } else { after.match_indices(close).find(is_closing) };
        masked.push_str(before);
        rest = closing.map_or(after, |(end, mark)| {
            masked.extend(std::iter::repeat_n("x", end).chain([mark]));
            &after[end + mark.len()..]
        });
    }
    masked + rest
}

fn sentences(text: &str) -> impl Iterator<Item = Span> {
    let is_end = |(offset, mark): &(usize, &str)| match *mark {
        "。" | "\n" => true,
        // The listing joins `when_to_use` on with a dash.
        "-" => {
            text[..*offset].ends_with(' ')
                && text[offset + 1..].strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_uppercase))
        }
        _ => {
            text[offset + 1..].starts_with(' ') && !["e.g", "i.e"].iter().any(|short| text[..*offset].ends_with(short))
        }
    };
    let ends =
        text.match_indices(['.', '!', '?', '。', '\n', '-']).filter(is_end).map(|(offset, mark)| offset + mark.len());
    ends.chain([text.len()]).scan(0, |start, end| Some(std::mem::replace(start, end)..end))
}

/// The part of a sentence that rules something out, which is empty in most.
fn ruled_out(sentence: &str) -> Span {
    let end = sentence.len();
    let refusal = REFUSAL.find(sentence).map_or(end, |found| found.start());
    if let Some(redirect) = REDIRECT.find(sentence).filter(|found| found.start() < refusal) {
        return sentence[..redirect.start()].rfind([';', '；']).unwrap_or(0)..end;
    }
    let (before, after) = sentence.split_at(refusal);
    let is_aside = after.starts_with('(') || before.rfind('(') > before.rfind(')');
    refusal..after.find(')').filter(|_| is_aside).map_or(end, |length| refusal + length)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn finds_what_a_description_rules_out() {
        for (description, unwanted) in [
            ("Draws charts. Do not use for maps, e.g. roads. Use for plots.", "Do not use for maps, e.g. roads."),
            ("Draws charts (not maps) and plots.", "(not maps"),
            ("Draws charts. For maps, use atlas.", "For maps, use atlas."),
            ("Draws charts; maps go to atlas instead.", "; maps go to atlas instead."),
            ("Use when the user's saying \"it's odd. I don't get it\" or 'don't stop'.", ""),
            ("Draws charts, not maps - Use for plots", ", not maps -"),
            ("繪製圖表。不適用於地圖。", "不適用於地圖。"),
            ("グラフを描く。地図には使わない。", "地図には使わない。"),
        ] {
            assert_eq!(Clauses::of(description).unwanted.concat().trim(), unwanted);
        }
        assert_eq!(disclaimers("a plot, no maps, please"), std::slice::from_ref(&(8..15)));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn no_character_is_lost_or_repeated(text in "(not for|→|[a畫。；;.'\"“”「」() \n-]){0,20}") {
            let Clauses { wanted, unwanted } = Clauses::of(&text);
            let size = |text: &str| text.replace(char::is_whitespace, "").len();
            prop_assert_eq!(size(&wanted.concat()) + size(&unwanted.concat()), size(&text));
        }
    }
}
