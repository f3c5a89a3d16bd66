//! Finding the part of a task that varies from one time to the next.

use indexmap::IndexSet;
use serde::Serialize;

use crate::brief::outline::{Clauses, Outline};
use crate::claude::facts::Kind;
use crate::format::{Span, lines, secrets};
use crate::language::words::{self, is_unspaced};
use crate::language::writing::{Lines, Tongue, Value};

/// Two plain words in one place may be a rewording, so it takes this many.
const FEWEST_PLAIN_VALUES: usize = 3;
/// A longer wording is material, in which a difference is an edit.
const MOST_WORDS: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Argument {
    pub name: String,
    /// What was typed in its place.
    pub values: Vec<String>,
}

/// The first wording that has a value, with `<name>` in the value's place.
pub fn find(wordings: &[String]) -> Option<(String, Argument)> {
    let cut: Vec<_> = wordings.iter().map(|text| Wording::of(text)).collect();
    let short = cut.iter().filter(|it| it.tokens.len() <= MOST_WORDS);
    for wording in short {
        for index in 1..wording.tokens.len() {
            let values = wording.values_at(index, &cut);
            let fewest = if is_literal(wording.word(index)) {
                2
            } else {
                FEWEST_PLAIN_VALUES
            };
            if values.len() >= fewest {
                let name = wording.name_at(index);
                let span = wording.tokens[index].clone();
                let general = lines::splice(wording.text, span, &format!("<{name}>"));
                let values = values.into_iter().map(str::to_owned).collect();
                return Some((general, Argument { name, values }));
            }
        }
    }
    None
}

struct Wording<'a> {
    text: &'a str,
    tokens: Vec<Span>,
}

impl<'a> Wording<'a> {
    /// Paths, versions and URLs stay whole.
    fn of(text: &'a str) -> Self {
        let mut tokens: Vec<Span> = Vec::new();
        for word in words::words(text) {
            let continues = |last: &Span| {
                !word.unspaced
                    && !text[last.clone()].ends_with(is_unspaced)
                    && !text[last.end..word.span.start].contains(char::is_whitespace)
            };
            match tokens.last_mut() {
                Some(last) if continues(last) => last.end = word.span.end,
                _ => tokens.push(word.span),
            }
        }
        Self { text, tokens }
    }

    fn word(&self, index: usize) -> &'a str {
        let span = self.tokens.get(index);
        span.map_or("", |span| &self.text[span.clone()])
    }

    fn words(&self) -> impl Iterator<Item = &'a str> {
        (0..self.tokens.len()).map(|index| self.word(index))
    }

    /// The distinct values that the wordings have where this one has its word.
    fn values_at(&self, index: usize, all: &[Self]) -> IndexSet<&'a str> {
        let own = self.word(index);
        let mut values = IndexSet::from([own]);
        if words::is_stop_word(own) || secrets::MASK.contains(own) {
            return values;
        }
        for other in all.iter().filter(|it| it.words().all(|word| word != own)) {
            if is_literal(own) {
                let is_new = |word: &&str| self.words().all(|known| known != *word);
                values.extend(other.words().filter(is_new).find(|it| is_alike(it, own)));
            } else if self.is_same_around(index, other) {
                values.insert(other.word(index));
            }
        }
        values
    }

    fn is_same_around(&self, index: usize, other: &Self) -> bool {
        let is_same = |at| at == index || self.word(at).eq_ignore_ascii_case(other.word(at));
        self.tokens.len() == other.tokens.len() && (0..self.tokens.len()).all(is_same)
    }

    /// What `new` would call the value, or else the noun beside it.
    fn name_at(&self, index: usize) -> String {
        let value = self.word(index);
        let known = Outline::of(&Clauses::of(self.text), Kind::Skill).arguments;
        let mut named = known.into_iter();
        if let Some(argument) = named.find(|it| it.example.as_deref() == Some(value)) {
            return argument.name;
        }
        let is_noun = |word: &str| {
            !word.is_empty()
                && word.chars().all(|c| c.is_ascii_alphabetic())
                && !words::is_stop_word(&word.to_lowercase())
        };
        // The first word is the verb.
        if index > 1 && is_noun(self.word(index - 1)) {
            self.word(index - 1).to_lowercase()
        } else if is_noun(self.word(index + 1)) {
            self.word(index + 1).to_lowercase()
        } else {
            Value::Target.say(Tongue::of(self.text), &[])
        }
    }
}

fn has_digit(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}

fn is_path(word: &str) -> bool {
    word.contains(['/', '.', '_'])
}

fn is_literal(word: &str) -> bool {
    has_digit(word) || is_path(word)
}

fn is_alike(word: &str, other: &str) -> bool {
    is_literal(word) && is_path(word) == is_path(other)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn general(wordings: &str) -> Option<String> {
        let wordings: Vec<_> = wordings.split('|').map(str::to_owned).collect();
        find(&wordings).map(|(text, _)| text)
    }

    #[test]
    fn what_varies_is_the_argument_and_a_rewording_is_not() {
        for (wordings, expected) in [
            (
                "triage issue 9733|please triage #9801",
                Some("triage issue <issue>"),
            ),
            (
                "explain src/a.rs to me|explain lib/b.rs",
                Some("explain <target> to me"),
            ),
            (
                "profile the auth service|profile the billing service|profile the mail service",
                Some("profile the <service> service"),
            ),
            ("address the review comments|address the PR comments", None),
            ("update CHANGELOG.md|please update CHANGELOG.md", None),
        ] {
            assert_eq!(general(wordings).as_deref(), expected);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_first_value_restores_a_wording(
            wordings in prop::collection::vec("(fix|畫|a/b|12|34|#|，| ){1,8}", 2..4)
        ) {
            if let Some((text, argument)) = find(&wordings) {
                let restored = text.replace(&format!("<{}>", argument.name), &argument.values[0]);
                prop_assert!(wordings.contains(&restored));
            }
        }
    }
}
