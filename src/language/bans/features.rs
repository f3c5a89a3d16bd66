//! What the tagger sees of each token. Training and tagging both come through here.

use super::chunks::{Pause, Shape};
use super::grammar::Grammar;
use super::look::Look;
use super::tokens::Token;
use crate::language::fold::folded;
use crate::language::lexicon::Lexicon;
use crate::language::phrases::guard::{Marker, Term};
use crate::language::table::Key;

/// How many tokens to each side are searched for a verb or a ban, at most.
const REACH: usize = 30;

struct Sentence<'a> {
    text: &'a str,
    tokens: &'a [Token],
    grammar: &'a Grammar<'a>,
    /// The number of each token's clause.
    clauses: Vec<usize>,
}

/// The features of each token.
pub fn of(text: &str, tokens: &[Token], lexicon: Lexicon<'_>) -> Vec<Vec<Key>> {
    let looks = Look::of_each(text, tokens, lexicon);
    with_grammar(text, &Grammar::new(tokens, &looks))
}

pub(super) fn with_grammar(text: &str, grammar: &Grammar<'_>) -> Vec<Vec<Key>> {
    let numbered = grammar.clauses.iter().enumerate();
    let sentence = Sentence {
        text,
        tokens: grammar.tokens,
        grammar,
        clauses: Vec::from_iter(
            numbered.flat_map(|(number, it)| it.tokens.clone().map(move |_| number)),
        ),
    };

    let of_token = |at: usize| {
        let mut keys = sentence.own(at);
        if grammar.looks[at].may_name(&grammar.tokens[at]) {
            let clause = &grammar.clauses[sentence.clauses[at]];
            let kind = named("clause")
                .byte(clause.forbids.into())
                .byte(clause.allows.into());
            let bounds = named("bounds")
                .byte(clause.may_ban.into())
                .byte(grammar.has_outright_ban.into());
            keys.extend([kind, kind.byte(clause.asks.into()), bounds]);
            sentence.add_far_words(at, &mut keys);
        }
        keys
    };
    (0..grammar.tokens.len()).map(of_token).collect()
}

fn named(name: &str) -> Key {
    Key::EMPTY.text(name).byte(0)
}

fn with_term(key: Key, term: Option<Term>) -> Key {
    let (topic, list) = match term {
        None => (0, 0),
        Some(Term::Marker(it)) => (1, it as u8),
        Some(Term::Verb(it)) => (2, it as u8),
        Some(Term::Noun(it)) => (3, it as u8),
        Some(Term::Snippet(it)) => (4, it as u8),
        Some(Term::FileType(_)) => (5, 0),
    };
    key.byte(topic).byte(list)
}

impl Sentence<'_> {
    /// The token's spelling, its look and its meaning.
    fn own(&self, at: usize) -> Vec<Key> {
        let token = &self.tokens[at];
        let typed = &self.text[token.span.clone()];
        let word = folded(typed);
        let look = self.grammar.looks[at];
        let is_glued = at > 0 && self.tokens[at - 1].span.end == token.span.start;
        let meaning = with_term(named("meaning"), token.term);
        let mut keys = vec![
            named("word").text(&word),
            named("look").byte(look as u8),
            named("sort")
                .byte(look.sort(token) as u8)
                .byte(token.forbids().into()),
            meaning,
            meaning.byte(token.continues.into()),
            named("shape")
                .byte((token.shape == Shape::Quoted).into())
                .byte((token.shape == Shape::Sign).into())
                .byte(typed.starts_with(char::is_uppercase).into())
                .byte(is_glued.into()),
        ];
        if token.is_spelt() {
            let pieces = word
                .split(|c: char| !c.is_alphanumeric())
                .filter(|it| !it.is_empty());
            keys.extend(pieces.take(3).map(|piece| named("piece").text(piece)));
            keys.push(named("first mark").text(&word[..word.floor_char_boundary(1)]));
        } else if token.shape == Shape::Word {
            let ending = word.ceil_char_boundary(word.len().saturating_sub(3));
            keys.push(named("start").text(&word[..word.floor_char_boundary(4)]));
            keys.push(named("ending").text(&word[ending..]));
        } else if let Some(next) = self.tokens.get(at + 1).filter(|it| it.shape == Shape::Sign) {
            keys.push(
                named("pair")
                    .text(&word)
                    .text(&folded(&self.text[next.span.clone()])),
            );
        }
        keys
    }

    /// What a thing is there for often depends on a word far away: the verb before its list, or the
    /// "leave it alone" of the next sentence.
    fn add_far_words(&self, at: usize, keys: &mut Vec<Key>) {
        let before: Vec<_> = (at.saturating_sub(REACH)..at).rev().collect();
        let after: Vec<_> = (at + 1..self.tokens.len().min(at + 1 + REACH)).collect();
        let is_verb = |it: &usize| self.tokens[*it].verb().is_some();
        let is_spelt = |it: usize| self.grammar.is_spelt(it);
        let is_in_list = |it: &usize| {
            let token = &self.tokens[*it];
            is_spelt(*it)
                || token.is_any(&[Marker::And, Marker::Or, Marker::Filler, Marker::FolderWord])
                || matches!(
                    token.pause(),
                    Some(Pause::Comma | Pause::Open | Pause::Close)
                )
        };
        let term = |it: Option<usize>| it.and_then(|it| self.tokens[it].term);
        let distance = |it: usize| self.clauses[it].abs_diff(self.clauses[at]).min(2) as u8;
        for (side, others) in (0..).zip([before, after]) {
            let others = others.into_iter();
            let neighbour = others.clone().find(|it| !is_in_list(it));
            keys.push(with_term(
                named("beside its list").byte(side),
                term(neighbour),
            ));
            let verb = others.clone().find(is_verb).filter(|it| distance(*it) == 0);
            keys.push(with_term(named("verb").byte(side), term(verb)));
            let Some(ban) = others.clone().find(|it| self.tokens[*it].forbids()) else {
                continue;
            };
            let in_its_clause = |it: &usize| self.clauses[*it] == self.clauses[ban];
            let mut rest = (ban..self.tokens.len())
                .take(REACH)
                .take_while(in_its_clause);
            let has_object = self.grammar.clauses[self.clauses[ban]].has_object;
            let place = named("ban").byte(side).byte(distance(ban));
            keys.push(place.byte(has_object.into()));
            if distance(ban) == 0 || !has_object {
                keys.push(with_term(named("ban's word"), term(Some(ban))));
                keys.push(with_term(named("ban's verb"), term(rest.find(is_verb))));
            }
        }
    }
}
