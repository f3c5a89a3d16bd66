//! Telling what a text asks for from what it rules out.

use crate::format::Span;
use crate::language::clauses::ends_sentence;
use crate::language::negation::{self, Ban};
use crate::language::phrases::{Exclusion, Phrases};
use crate::language::words::is_sign;

const OPENING_QUOTES: [char; 4] = ['"', '“', '「', '\''];
/// What ends the part of a prompt that says what is not wanted.
const PAUSES: [char; 8] = ['.', ',', ';', '!', '?', '—', '。', '，'];

/// A description in two parts. Each sentence is judged alone, so their order doesn't matter.
#[derive(Debug, Default, PartialEq)]
pub struct Clauses<'t> {
    pub wanted: Vec<&'t str>,
    pub unwanted: Vec<&'t str>,
}

impl<'t> Clauses<'t> {
    pub fn of(description: &'t str) -> Self {
        let masked = without_quotations(description);
        let mut clauses = Self::default();
        let add = |pieces: &mut Vec<&'t str>, span: Span| {
            if let Some(piece) = description.get(span)
                && !piece.trim().is_empty()
            {
                pieces.push(piece);
            }
        };
        for sentence in sentences(&masked) {
            let unwanted = ruled_out(&masked[sentence.clone()]);
            let start = sentence.start + unwanted.start;
            let end = sentence.start + unwanted.end;
            add(&mut clauses.wanted, sentence.start..start);
            add(&mut clauses.unwanted, start..end);
            add(&mut clauses.wanted, end..sentence.end);
        }
        clauses
    }
}

/// The stretches of a prompt that say what it doesn't want, in order.
pub fn disclaimers(prompt: &str) -> Vec<Span> {
    let mut cues = negation::negations(prompt);
    cues.extend(Exclusion::InsteadOf.find(prompt));
    cues.sort_unstable_by_key(|cue| cue.start);
    let mut spans = Vec::<Span>::new();
    for cue in cues {
        if spans.last().is_none_or(|last| last.end <= cue.start) {
            let pause = prompt[cue.end..].find(PAUSES);
            spans.push(cue.start..pause.map_or(prompt.len(), |pause| cue.end + pause));
        }
    }
    spans
}

/// The text with each quotation blanked, byte for byte: a quoted "don't" refuses nothing.
fn without_quotations(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((start, open)) = rest.match_indices(OPENING_QUOTES).next() {
        let is_apostrophe = open == "'" && rest[..start].ends_with(char::is_alphanumeric);
        let (before, after) = rest.split_at(start + open.len());
        masked.push_str(before);
        rest = after;
        if !is_apostrophe && let Some(close) = closing_quote(open, after) {
            masked.push_str(&"x".repeat(close.start));
            masked.push_str(&after[close.clone()]);
            rest = &after[close.end..];
        }
    }
    masked + rest
}

fn closing_quote(open: &str, text: &str) -> Option<Span> {
    let close = match open {
        "“" => "”",
        "「" => "」",
        same => same,
    };
    let mut marks = text
        .match_indices(close)
        .map(|(at, _)| at..at + close.len());
    marks.find(|mark| close != "'" || !text[mark.end..].starts_with(char::is_alphanumeric))
}

fn sentences(text: &str) -> Vec<Span> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (offset, c) in text.char_indices() {
        let end = offset + c.len_utf8();
        // The listing joins `when_to_use` on with a dash.
        let is_joint = c == '-'
            && text[..offset].ends_with(' ')
            && text[end..]
                .strip_prefix(' ')
                .is_some_and(|it| it.starts_with(char::is_uppercase));
        if is_joint || ends_sentence(text, offset, c) {
            sentences.push(start..end);
            start = end;
        }
    }
    sentences.push(start..text.len());
    sentences
}

/// The part of a sentence that rules something out, which is empty in most.
fn ruled_out(sentence: &str) -> Span {
    let end = sentence.len();
    // Inside a sentence, a leading ban says how the work is done: "audit the code, never edit".
    let rules_out = |ban: &Ban| {
        !sentence[..ban.span.start].contains(char::is_alphanumeric)
            || sentence[ban.span.clone()].starts_with(is_sign)
    };
    let mut refusal = negation::bans(sentence)
        .find(rules_out)
        .map_or(end, |ban| ban.span.start);
    let mut redirect = sentence.find('→').unwrap_or(end);
    for (cue, list) in Exclusion::find_any(sentence) {
        refusal = refusal.min(refusal_start(sentence, &cue, list).unwrap_or(end));
        redirect = redirect.min(redirect_start(sentence, &cue, list).unwrap_or(end));
    }
    if redirect < refusal {
        return sentence[..redirect].rfind([';', '；']).unwrap_or(0)..end;
    }
    let (before, after) = sentence.split_at(refusal);
    let is_aside = after.starts_with('(') || before.rfind('(') > before.rfind(')');
    match after.find(')') {
        Some(length) if is_aside => refusal..refusal + length,
        _ => refusal..end,
    }
}

fn refusal_start(sentence: &str, cue: &Span, list: Exclusion) -> Option<usize> {
    if !matches!(
        list,
        Exclusion::Refusal | Exclusion::InsteadOf | Exclusion::Not
    ) {
        return None;
    }
    let before = &sentence[..cue.start];
    let written = &sentence[cue.clone()];
    if Exclusion::Not.starts(written) {
        let unspaced = before.strip_suffix(' ').unwrap_or(before);
        if let Some(kept) = unspaced.strip_suffix([',', ';', '(', '—']) {
            return Some(kept.len());
        }
        if before.trim_end().is_empty() {
            return Some(0);
        }
    }
    let stands_out = !written.contains(char::is_lowercase);
    (list != Exclusion::Not || stands_out).then_some(cue.start)
}

fn redirect_start(sentence: &str, cue: &Span, list: Exclusion) -> Option<usize> {
    let before = &sentence[..cue.start];
    match list {
        Exclusion::Redirect => Some(cue.start),
        Exclusion::Pointer if before.ends_with(", ") && Exclusion::Occasion.starts(before) => {
            Some(0)
        }
        Exclusion::Pointer | Exclusion::Preference => {
            names_a_skill(&sentence[cue.end..]).then_some(cue.start)
        }
        _ => None,
    }
}

/// Whether the next word, after any article, has a hyphen in it, as most names of skills do.
fn names_a_skill(text: &str) -> bool {
    let Some(text) = text.strip_prefix(' ') else {
        return false;
    };
    let name = Exclusion::Article.after(text).unwrap_or(text);
    let name = name.trim_start_matches(['`', '/']);
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let rest = name.trim_start_matches(is_in_word);
    rest.len() < name.len()
        && rest
            .strip_prefix('-')
            .is_some_and(|it| it.starts_with(is_in_word))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn finds_what_a_description_rules_out() {
        for (description, unwanted) in [
            (
                "Draws charts. Do not use for maps, e.g. roads. Use for plots.",
                "Do not use for maps, e.g. roads.",
            ),
            ("Draws charts (not maps) and plots.", "(not maps"),
            ("Draws charts. For maps, use atlas.", "For maps, use atlas."),
            (
                "Draws charts; maps go to atlas instead.",
                "; maps go to atlas instead.",
            ),
            (
                "Use when the user's saying \"it's odd. I don't get it\" or 'don't stop'.",
                "",
            ),
            ("Draws charts, not maps - Use for plots", ", not maps -"),
            (
                "Draws charts. Use the `map-maker` skill for maps.",
                "Use the `map-maker` skill for maps.",
            ),
            ("Draws charts instead of maps.", "instead of maps."),
            (
                "Draws charts that are not ugly. Not maps. Plots, but NOT plans.",
                "Not maps.NOT plans.",
            ),
            ("繪製圖表。切勿用於地圖。", "切勿用於地圖。"),
            ("Dibuja gráficos. Nunca para mapas.", "Nunca para mapas."),
            ("繪製圖表。不適用於地圖。", "不適用於地圖。"),
            ("グラフを描く。地図には使わない。", "地図には使わない。"),
        ] {
            assert_eq!(Clauses::of(description).unwanted.concat().trim(), unwanted);
        }
        assert_eq!(
            disclaimers("a plot, no maps, please"),
            std::slice::from_ref(&(8..15))
        );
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
