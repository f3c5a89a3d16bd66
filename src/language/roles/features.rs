//! What the tagger sees of each token. Training and tagging both come through here.

use std::ops::Range;

use super::classes::{WordClass, word_classes};
use crate::language::lexicon::Concepts;
use crate::language::reading::{Reading, Shape};
use crate::language::table::Key;

/// The runs of neighbours that make a feature, as offsets from the token.
const WINDOWS: [Range<isize>; 13] = [
    0..1,
    -1..0,
    1..2,
    -2..-1,
    2..3,
    -1..1,
    0..2,
    -2..0,
    1..3,
    -1..2,
    0..3,
    -2..1,
    -3..0,
];
/// How many tokens to each side count as nearby, within a clause.
const REACH: usize = 6;

/// The feature for the class of the run before.
pub fn after(class: usize) -> Key {
    Key::EMPTY.text("after").byte(class as u8)
}

/// The features of each token.
pub fn of(reading: &Reading<'_>) -> Vec<Vec<Key>> {
    let clauses = clauses(reading);
    let classes = word_classes(reading);
    let mut features = Vec::with_capacity(reading.tokens.len());
    for (number, clause) in clauses.iter().enumerate() {
        let mut shared = of_clause(reading, &clauses, number);
        add_clause_classes(&classes[clause.clone()], &mut shared);
        for token in clause.clone() {
            let mut keys = shared.clone();
            add_spelling(reading, token, &mut keys);
            add_neighbours(reading, token, &mut keys);
            add_place(reading, token, clause, &mut keys);
            add_classes(reading, &classes, token, &mut keys);
            features.push(keys);
        }
    }
    features
}

/// The runs of tokens up to and including each mark of punctuation.
fn clauses(reading: &Reading<'_>) -> Vec<Range<usize>> {
    let mut start = 0;
    let runs = reading.tokens.split_inclusive(|token| token.is_break());
    runs.map(|run| {
        start += run.len();
        start - run.len()..start
    })
    .collect()
}

fn named(name: &str) -> Key {
    Key::EMPTY.text(name).byte(0)
}

/// The token's word, or only its sort where the spelling would teach nothing.
fn word<'r>(reading: &'r Reading<'_>, token: Option<usize>) -> &'r str {
    let Some(token) = token.filter(|token| *token < reading.tokens.len()) else {
        return "<edge>";
    };
    match reading.tokens[token].shape {
        Shape::Path => "<path>",
        Shape::Flag => "<flag>",
        Shape::Url => "<url>",
        Shape::Identifier => "<name>",
        Shape::Number => "<number>",
        _ => reading.word(token),
    }
}

/// The token's shape and capitals, as one number.
fn look(reading: &Reading<'_>, token: Option<usize>) -> u8 {
    let Some(token) = token.and_then(|token| reading.tokens.get(token)) else {
        return u8::MAX;
    };
    let typed = &reading.text[token.span.clone()];
    let starts_upper = typed.starts_with(char::is_uppercase);
    let goes_on_upper = typed.chars().skip(1).any(char::is_uppercase);
    token.shape as u8 * 8
        + u8::from(token.in_code) * 4
        + u8::from(starts_upper) * 2
        + u8::from(goes_on_upper)
}

fn add_concepts(name: &str, concepts: Concepts, keys: &mut Vec<Key>) {
    keys.extend(concepts.iter().map(|it| named(name).byte(it as u8)));
}

fn of_clause(reading: &Reading<'_>, clauses: &[Range<usize>], number: usize) -> Vec<Key> {
    let clause = &clauses[number];
    let at = |token: usize| word(reading, Some(token));
    let mark_before = word(reading, clause.start.checked_sub(1));
    let mark_after = at(clause.end - 1);
    let previous = number.checked_sub(1).map(|number| clauses[number].start);
    let from_end = clauses.len() - 1 - number;
    vec![
        named("bias"),
        named("first").text(at(clause.start)),
        named("first two")
            .text(at(clause.start))
            .byte(0)
            .text(at(clause.start + 1)),
        named("last").text(word(reading, clause.end.checked_sub(2))),
        named("marks").text(mark_before).byte(0).text(mark_after),
        named("previous first").text(word(reading, previous)),
        named("next first").text(at(clause.end)),
        named("clause")
            .byte(number.min(3) as u8)
            .byte(from_end.min(3) as u8),
        named("opening")
            .byte(number.min(2) as u8)
            .text(mark_after)
            .byte(clause.len().ilog2() as u8),
    ]
}

fn add_spelling(reading: &Reading<'_>, token: usize, keys: &mut Vec<Key>) {
    let spelt = reading.word(token);
    let shape = reading.tokens[token].shape as u8;
    let start = &spelt[..spelt.floor_char_boundary(4)];
    keys.push(named("start").byte(shape).text(start));
    for length in [1, 3] {
        let end = &spelt[spelt.ceil_char_boundary(spelt.len().saturating_sub(length))..];
        keys.push(named("end").byte(shape).text(end));
    }
    let has_digit = spelt.contains(|c: char| c.is_ascii_digit());
    keys.push(
        named("size")
            .byte(shape)
            .byte(spelt.len().min(8) as u8)
            .byte(has_digit.into()),
    );
    let gap = |token: usize| {
        let gap = reading.gap_before(token);
        &gap[..gap.floor_char_boundary(4)]
    };
    keys.push(named("gap before").byte(shape).text(gap(token)));
    keys.push(named("gap after").byte(shape).text(gap(token + 1)));
    keys.push(
        named("gaps")
            .text(gap(token))
            .text(word(reading, token.checked_sub(1)))
            .byte(0)
            .text(gap(token.saturating_sub(1))),
    );
}

fn add_neighbours(reading: &Reading<'_>, token: usize, keys: &mut Vec<Key>) {
    let at = |offset: isize| token.checked_add_signed(offset);
    for (number, window) in (0..).zip(WINDOWS) {
        let key = named("words").byte(number);
        keys.push(window.fold(key, |key, offset| {
            key.text(word(reading, at(offset))).byte(0)
        }));
    }
    for (number, window) in (0..).zip([0..1, -1..1, 0..2, -1..2, 1..3]) {
        let key = named("looks").byte(number);
        keys.push(window.fold(key, |key, offset| key.byte(look(reading, at(offset)))));
    }
    add_concepts("concept", reading.at(token), keys);
    add_concepts("concept after", reading.at(token + 1), keys);
    if let Some(before) = at(-1) {
        add_concepts("concept before", reading.at(before), keys);
    }
}

fn add_place(reading: &Reading<'_>, token: usize, clause: &Range<usize>, keys: &mut Vec<Key>) {
    let left = clause.start.max(token.saturating_sub(REACH))..token;
    let right = token + 1..clause.end.min(token + 1 + REACH);
    keys.push(
        named("place")
            .byte(left.len().min(4) as u8)
            .byte(right.len().min(4) as u8),
    );
    keys.push(named("from start").byte((token + 1).ilog2() as u8));
    for (side, nearby) in [("left", left), ("right", right)] {
        let mut concepts = Concepts::NONE;
        for other in nearby {
            keys.push(named(side).text(word(reading, Some(other))));
            concepts = concepts.union(reading.at(other));
        }
        add_concepts(side, concepts, keys);
    }
}

fn add_clause_classes(classes: &[WordClass], keys: &mut Vec<Key>) {
    let start = classes.iter().take(3);
    keys.push(start.fold(named("clause classes"), |key, class| key.byte(*class as u8)));
    keys.push(named("first class").byte(classes[0] as u8));
    for class in [
        WordClass::Me,
        WordClass::Claude,
        WordClass::Again,
        WordClass::Saying,
    ] {
        if classes.contains(&class) {
            keys.push(named("clause has").byte(class as u8));
        }
    }
    let is_technical = classes.iter().any(|class| class.is_technical());
    keys.push(
        named("technical")
            .byte(is_technical.into())
            .byte(classes[0] as u8),
    );
}

fn add_classes(reading: &Reading<'_>, classes: &[WordClass], token: usize, keys: &mut Vec<Key>) {
    let class = |offset: isize| {
        let other = token
            .checked_add_signed(offset)
            .and_then(|at| classes.get(at));
        other.map_or(u8::MAX, |class| *class as u8)
    };
    for (number, window) in (0..).zip(WINDOWS) {
        let key = named("classes").byte(number);
        keys.push(window.fold(key, |key, offset| key.byte(class(offset))));
    }
    let own = word(reading, Some(token));
    let before = word(reading, token.checked_sub(1));
    keys.push(named("class before").byte(class(-1)).text(own));
    keys.push(named("class after").byte(class(1)).text(own));
    keys.push(named("word before").byte(class(0)).text(before));
}
