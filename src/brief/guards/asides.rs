//! Telling the clauses that stand beside a ban from those that order something more.

use super::sentence::Sentence;
use crate::language::bans::{Mark, Part};
use crate::language::phrases::guard::Marker;

/// Whether the clause says what to do in place of the ban before it: "…, return an error".
pub fn is_advice(sentence: &Sentence<'_>, clause: usize) -> bool {
    let own = &sentence.clauses[clause];
    let is_ban_before = |mark: &Mark| {
        let its = sentence.clause_of(mark);
        mark.part == Part::Ban && its < clause && sentence.clauses[its].stops == own.stops
    };
    let tokens = sentence.tokens_of(clause);
    let adds = [
        Marker::And,
        Marker::Also,
        Marker::But,
        Marker::When,
        Marker::Unless,
        Marker::Except,
        Marker::Only,
    ];
    sentence.marks.iter().any(is_ban_before)
        && sentence
            .marks_in(own.tokens.clone())
            .all(|it| !matches!(it.part, Part::Ban | Part::Check | Part::Gate))
        && !tokens[0].is_any(&adds)
        && !tokens
            .iter()
            .any(|it| it.forbids() || it.is_any(&[Marker::Also, Marker::Then]))
}

/// "If you need it changed, run the generator" names none.
pub fn names_moment(sentence: &Sentence<'_>, clause: usize) -> bool {
    let moments = [
        Marker::Before,
        Marker::After,
        Marker::Done,
        Marker::Then,
        Marker::And,
    ];
    let tokens = sentence.tokens_of(clause);
    let is_condition = tokens[0].is(Marker::When) && tokens.iter().any(|it| it.is(Marker::Must));
    !is_condition || tokens.iter().any(|it| it.is_any(&moments))
}

/// Whether the clause opens like one more instruction.
pub fn is_added(sentence: &Sentence<'_>, clause: usize) -> bool {
    let opens_sentence =
        clause > 0 && sentence.clauses[clause - 1].stops < sentence.clauses[clause].stops;
    match sentence.tokens_of(clause) {
        [first, second, _, ..] => {
            first.is(Marker::Also)
                || (first.is(Marker::And) && (opens_sentence || second.is(Marker::Must)))
        }
        _ => false,
    }
}
