//! English noun phrases: their articles, number and capitals.

use super::sheet::is_plural;
use crate::language::background;
use crate::language::fold::folded;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::TaskWord;
use crate::language::words::term;
use crate::language::writing::english::leading_verb;
use crate::language::writing::uncapitalised;

/// A word that is rarer than this may be a name.
const RARE: f32 = 0.95;

/// The text without its first capital, unless its first word may be a name.
pub fn without_sentence_capital(text: &str) -> String {
    let first = folded(text.split(' ').next().unwrap_or_default());
    let is_common = term(&first).is_none_or(|term| background::of(&term).weight < RARE);
    let is_english = is_common && !TaskWord::ProperName.matches(&first);
    if is_english || leading_verb(&first).is_some() || first.ends_with("ly") {
        uncapitalised(text)
    } else {
        text.to_owned()
    }
}

/// "The diff" for "my diff".
pub fn impersonal(phrase: &str) -> String {
    let words = phrase.split(' ').map(|word| match word {
        _ if is(TaskWord::Possessive, word) => "the",
        "this" => "the",
        "me" | "I" | "i" => "the user",
        _ => word,
    });
    words.collect::<Vec<_>>().join(" ")
}

/// An object without its determiners: "endpoint" for "a new endpoint".
pub fn noun(object: &str) -> String {
    let words = object.split(' ');
    let rest = words.skip_while(|it| is_determiner(it) || is(TaskWord::New, it) || *it == "of");
    rest.collect::<Vec<_>>().join(" ")
}

/// "a new job" for "new job".
pub fn with_article(thing: &str) -> String {
    let mut words = thing
        .split(' ')
        .take_while(|it| !is(TaskWord::Preposition, it));
    let is_new = words.next().is_some_and(|it| is(TaskWord::New, it));
    if is_new && !words.any(is_plural) {
        format!("{} {thing}", article(thing))
    } else {
        thing.to_owned()
    }
}

/// "query" for "queries". A word that is mostly plural stays.
pub fn singular(word: &str) -> String {
    if !is_plural(word) || word.len() < 5 || word.ends_with("ics") || word == "series" {
        return word.to_owned();
    }
    if let Some(stem) = word.strip_suffix("ies") {
        return format!("{stem}y");
    }
    let hisses = ["sses", "shes", "ches", "xes"]
        .iter()
        .any(|end| word.ends_with(end));
    word[..word.len() - if hisses { 2 } else { 1 }].to_owned()
}

pub fn article(next: &str) -> &'static str {
    let is_spelt = next.len() > 1 && next.chars().take(2).all(|c| c.is_ascii_uppercase());
    let vowels = if is_spelt { "AEFHILMNORSX" } else { "aeioAEIO" };
    let starts_un =
        next.starts_with('u') && !["us", "uni", "ut"].iter().any(|it| next.starts_with(it));
    if starts_un || next.starts_with(|c| vowels.contains(c)) {
        "an"
    } else {
        "a"
    }
}

pub fn is_determiner(word: &str) -> bool {
    is(TaskWord::Definite, word) || is(TaskWord::Indefinite, word)
}

pub fn is(list: TaskWord, word: &str) -> bool {
    list.matches(&folded(word.trim_end_matches([',', ':'])))
}
