//! Telling what a text asks for from what it rules out.

use super::cues::{Cues, is_in_word};
use crate::format::Span;

const QUOTES: [(&str, &str); 4] = [("\"", "\""), ("“", "”"), ("「", "」"), ("'", "'")];
static OPENING_QUOTES: Cues = Cues::new(&[QUOTES[0].0, QUOTES[1].0, QUOTES[2].0, QUOTES[3].0]);
static STOPS: Cues = Cues::new(&[".", "!", "?", "。", "\n", "-"]);

/// These open a clause on what a description is not for. A bare `not` does so only where it stands out.
#[rustfmt::skip]
static REFUSALS: Cues = Cues::new(&[
    "do not", "don't", "does not", "doesn't", "should not", "not for", "not when", "not to be", "not intended",
    "not meant", "not use", "not trigger", "not", "never use", "never for", "skip for", "skip when", "skip if",
    "exclude", "excludes", "except", "avoid using", "rather than", "instead of", "不要", "不用于", "不用於", "不适用", "不適用",
]);
/// These may mark a whole clause that sends the reader elsewhere, or that ends in a refusal, as Japanese ones do.
static REDIRECTS: Cues = Cues::new(&[
    "instead",
    "belong to",
    "belongs to",
    "use",
    "see",
    "prefer",
    "→",
    "使わない",
    "使用しない",
    "対象外",
]);
/// These open the part of a prompt that says what is not wanted.
#[rustfmt::skip]
static DISCLAIMERS: Cues = Cues::new(&[
    "not", "don't", "dont", "no", "without", "never", "instead of", "rather than", "不要", "不用", "別", "别",
]);
static PAUSES: Cues = Cues::new(&[".", ",", ";", "!", "?", "—", "。", "，"]);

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
            let piece = |span: Span| {
                description
                    .get(span)
                    .filter(|piece| !piece.trim().is_empty())
            };
            clauses.wanted.extend(
                piece(sentence.start..start)
                    .into_iter()
                    .chain(piece(end..sentence.end)),
            );
            clauses.unwanted.extend(piece(start..end));
        }
        clauses
    }
}

/// The stretches of a prompt that say what it doesn't want, in order.
pub fn disclaimers(prompt: &str) -> Vec<Span> {
    let mut spans = Vec::<Span>::new();
    for cue in DISCLAIMERS.find_in(prompt) {
        if spans.last().is_none_or(|last| last.end <= cue.start) {
            let pause = PAUSES.find_in(&prompt[cue.end..]).next();
            spans.push(cue.start..pause.map_or(prompt.len(), |pause| cue.end + pause.start));
        }
    }
    spans
}

/// The text with the inside of each quotation blanked, byte for byte: a quoted "don't" refuses nothing.
fn without_quotations(text: &str) -> String {
    let (mut masked, mut rest) = (String::with_capacity(text.len()), text);
    let opening = |text: &str| {
        let mark = OPENING_QUOTES.find_in(text).next()?;
        Some((
            mark.start,
            *QUOTES
                .iter()
                .find(|(open, _)| *open == &text[mark.clone()])?,
        ))
    };
    while let Some((start, (open, close))) = opening(rest) {
        let (before, after) = rest.split_at(start + open.len());
        let is_apostrophe = open == "'" && rest[..start].ends_with(char::is_alphanumeric);
        let is_closing = |(end, _): &(usize, &str)| {
            close != "'" || !after[end + 1..].starts_with(char::is_alphanumeric)
        };
        let closing = if is_apostrophe {
            None
        } else {
            after.match_indices(close).find(is_closing)
        };
        masked.push_str(before);
        rest = closing.map_or(after, |(end, mark)| {
            masked.push_str(&"x".repeat(end));
            masked.push_str(mark);
            &after[end + mark.len()..]
        });
    }
    masked + rest
}

fn sentences(text: &str) -> impl Iterator<Item = Span> {
    let is_end = |stop: &Span| {
        let (before, after) = (&text[..stop.start], &text[stop.end..]);
        match &text[stop.clone()] {
            "。" | "\n" => true,
            // The listing joins `when_to_use` on with a dash.
            "-" => {
                before.ends_with(' ')
                    && after
                        .strip_prefix(' ')
                        .is_some_and(|it| it.starts_with(char::is_uppercase))
            }
            _ => {
                after.starts_with(' ')
                    && !["e.g", "i.e"].iter().any(|short| before.ends_with(short))
            }
        }
    };
    let ends = STOPS.find_in(text).filter(is_end).map(|stop| stop.end);
    ends.chain([text.len()])
        .scan(0, |start, end| Some(std::mem::replace(start, end)..end))
}

/// The part of a sentence that rules something out, which is empty in most.
fn ruled_out(sentence: &str) -> Span {
    let end = sentence.len();
    let refusal = REFUSALS
        .find_in(sentence)
        .find_map(|cue| refusal_start(sentence, cue))
        .unwrap_or(end);
    let redirect = REDIRECTS
        .find_in(sentence)
        .filter_map(|cue| redirect_start(sentence, cue))
        .min();
    if let Some(redirect) = redirect.filter(|redirect| *redirect < refusal) {
        return sentence[..redirect].rfind([';', '；']).unwrap_or(0)..end;
    }
    let (before, after) = sentence.split_at(refusal);
    let is_aside = after.starts_with('(') || before.rfind('(') > before.rfind(')');
    refusal
        ..after
            .find(')')
            .filter(|_| is_aside)
            .map_or(end, |length| refusal + length)
}

fn refusal_start(sentence: &str, cue: Span) -> Option<usize> {
    let (before, written) = (&sentence[..cue.start], &sentence[cue.clone()]);
    let before_pause = before
        .strip_suffix(' ')
        .unwrap_or(before)
        .strip_suffix([',', ';', '(', '—']);
    match before_pause {
        Some(kept) if written.starts_with("not") => Some(kept.len()),
        _ if written.starts_with("Not") && before.trim_end().is_empty() => Some(0),
        _ => (written == "NOT" || !written.eq_ignore_ascii_case("not")).then_some(cue.start),
    }
}

fn redirect_start(sentence: &str, cue: Span) -> Option<usize> {
    let (before, after) = (&sentence[..cue.start], &sentence[cue.end..]);
    let is = |word: &str| sentence[cue.clone()].eq_ignore_ascii_case(word);
    let opens_with_for = || {
        before
            .trim_start()
            .get(..4)
            .is_some_and(|first| first.eq_ignore_ascii_case("for "))
    };
    if (is("use") || is("see")) && before.ends_with(", ") && opens_with_for() {
        Some(0)
    } else if is("use") || is("see") || is("prefer") {
        names_a_skill(after).then_some(cue.start)
    } else {
        // What follows "instead of" is the part that is ruled out, as after any refusal.
        (!is("instead")
            || !after
                .get(..3)
                .is_some_and(|next| next.eq_ignore_ascii_case(" of")))
        .then_some(cue.start)
    }
}

/// Whether the next word, after any "the", has a hyphen in it, as most names of skills do.
fn names_a_skill(text: &str) -> bool {
    let Some(name) = text
        .strip_prefix(" the ")
        .or_else(|| text.strip_prefix(' '))
    else {
        return false;
    };
    let name = name.trim_start_matches(['`', '/']).as_bytes();
    let length = name.iter().take_while(|byte| is_in_word(byte)).count();
    length > 0 && matches!(&name[length..], [b'-', next, ..] if is_in_word(next))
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
