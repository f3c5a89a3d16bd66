//! What the tagger sees of each token. Training and tagging both come through here.

use rustc_hash::FxHashMap;

use crate::language::phrases::Phrases;
use crate::language::phrases::request::PartOfSpeech;
use crate::language::reading::Reading;
use crate::language::table::Key;
use crate::language::writing::english;

/// The feature for a folded word.
pub fn word(spelling: &str) -> Key {
    named("word").text(spelling)
}

/// The feature that each token has in a text that is for a file of this kind.
pub fn kind(label: &str) -> Key {
    named("kind").text(label)
}

/// The other features of each token.
pub fn of(reading: &Reading<'_>) -> Vec<Vec<Key>> {
    let mut stems = FxHashMap::<Key, u8>::default();
    for token in 0..reading.tokens.len() {
        let count = stems.entry(stem(reading, token)).or_default();
        *count = (*count + 1).min(3);
    }
    let mut features = Vec::with_capacity(reading.tokens.len());
    for token in 0..reading.tokens.len() {
        let mut keys = vec![
            named("times")
                .byte(stems[&stem(reading, token)])
                .byte(reading.tokens[token].shape as u8),
        ];
        add_spelling(reading, token, &mut keys);
        add_neighbours(reading, token, &mut keys);
        let concepts = reading.at(token).iter();
        keys.extend(concepts.map(|it| named("concept").byte(it as u8)));
        if let Some(verb) = english::leading_verb(reading.word(token)) {
            keys.push(named("verb").byte(verb.form as u8));
        }
        features.push(keys);
    }
    for (span, part) in PartOfSpeech::find_any(reading.text) {
        for token in reading.tokens_in(&span) {
            features[token].push(named("part of speech").byte(part as u8));
        }
    }
    features
}

fn named(name: &str) -> Key {
    Key::EMPTY.text(name).byte(0)
}

/// Enough of a word to tell that the text comes back to it.
fn stem(reading: &Reading<'_>, token: usize) -> Key {
    let spelt = reading.word(token);
    Key::EMPTY.text(&spelt[..spelt.floor_char_boundary(5)])
}

fn add_spelling(reading: &Reading<'_>, index: usize, keys: &mut Vec<Key>) {
    let token = &reading.tokens[index];
    let spelt = reading.word(index);
    let shaped = |name: &str| named(name).byte(token.shape as u8);
    keys.push(word(spelt));

    let typed = &reading.text[token.span.clone()];
    let starts_upper = typed.starts_with(char::is_uppercase);
    let goes_on_upper = typed.chars().skip(1).any(char::is_uppercase);
    let look = [token.in_code, starts_upper, goes_on_upper].map(u8::from);
    keys.push(look.into_iter().fold(shaped("look"), Key::byte));

    let length = spelt.chars().count();
    let has_digit = spelt.contains(|c: char| c.is_ascii_digit());
    let size = [length.min(8) as u8, has_digit.into()];
    keys.push(size.into_iter().fold(shaped("size"), Key::byte));
    if length > 1 {
        keys.push(shaped("start").text(&spelt[..spelt.floor_char_boundary(4)]));
        for bytes in [1, 3] {
            let end = &spelt[spelt.floor_char_boundary(spelt.len().saturating_sub(bytes))..];
            keys.push(shaped("end").byte(bytes as u8).text(end));
        }
    }
}

fn add_neighbours(reading: &Reading<'_>, token: usize, keys: &mut Vec<Key>) {
    let shape = reading.tokens[token].shape as u8;
    for (name, next) in [("gap before", token), ("gap after", token + 1)] {
        let gap = reading.gap_before(next);
        let start = &gap[..gap.floor_char_boundary(4)];
        keys.push(named(name).byte(shape).text(start));
    }
    let pair = |name: &str, first: usize| {
        let key = named(name).text(reading.word(first)).byte(0);
        key.text(reading.word(first + 1))
    };
    if token > 0 {
        keys.push(pair("with the word before", token - 1));
    }
    if token + 1 < reading.tokens.len() {
        keys.push(pair("with the word after", token));
    }
}
