//! A listing entry and a prompt, each as weighted terms and grams.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::clauses::{self, Clauses};
use super::lexicon::{GramId, Lexicon, TermId, Token};
use crate::language::fold::{composed, push_folded};
use crate::language::words;

/// What one mention counts for in the name, and in a clause that rules it out. Elsewhere it is 1.
const IN_NAME: f32 = 1.5;
const RULED_OUT: f32 = 0.2;
/// BM25's k1: how slowly repeating a word stops helping.
const SATURATION: f32 = 3.0;
/// What a word counts for in a prompt that says it is not wanted.
const DISCLAIMED: f32 = 0.3;
/// Added under each length's root, so that a very short text isn't close to all that it touches.
const ENTRY_PADDING: Lengths = Lengths {
    terms: 10.0,
    grams: 50.0,
};
const PROMPT_PADDING: Lengths = Lengths {
    terms: 1.0,
    grams: 4.0,
};
/// How much a word that no description would hold still adds to a prompt's length.
const INCIDENTAL: f32 = 0.1;
const PHRASE_BREAKS: [char; 15] = [
    ',', ';', ':', '—', '(', ')', '，', '、', '；', '：', '"', '“', '”', '「', '」',
];

#[derive(Clone, Copy, Debug)]
pub struct Lengths {
    pub terms: f32,
    pub grams: f32,
}

/// The strongest place in which an entry has a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Description,
    Name,
    RuledOut,
}

#[derive(Debug)]
pub struct Profile {
    pub terms: FxHashMap<TermId, (Place, f32)>,
    pub grams: Vec<(GramId, f32)>,
    pub lengths: Lengths,
    /// The distinct terms of each listed item and each quotation, sorted.
    pub phrases: Vec<Vec<TermId>>,
    /// The terms of its name, whether or not the description repeats them.
    pub name: Vec<TermId>,
    /// How much of the description's weight is in other scripts than Latin, from 0 to 1.
    pub non_latin: f32,
    description: String,
    spellings: OnceLock<[String; 2]>,
}

impl Profile {
    pub fn new(lexicon: &mut Lexicon, name: &str, description: &str) -> Self {
        let description = description.replace("&lt;", "<").replace("&gt;", ">");
        let Clauses { wanted, unwanted } = Clauses::of(&description);
        let mut ids = |text: &str| -> Vec<_> {
            lexicon
                .tokens(text)
                .iter()
                .map(|token| token.term)
                .collect()
        };
        let mut phrases: Vec<_> = wanted
            .iter()
            .flat_map(|clause| clause.split(PHRASE_BREAKS))
            .map(&mut ids)
            .collect();
        let name = ids(name);

        let mut terms = FxHashMap::default();
        terms.reserve(phrases.iter().map(Vec::len).sum());
        for term in phrases.iter().flatten() {
            terms.entry(*term).or_insert((Place::Description, 0.0)).1 += 1.0;
        }
        for term in &name {
            terms.entry(*term).or_insert((Place::Name, 0.0)).1 += IN_NAME;
        }
        for term in ids(&unwanted.join(" ")) {
            terms.entry(term).or_insert((Place::RuledOut, RULED_OUT));
        }
        for (term, (_, count)) in &mut terms {
            *count = lexicon.weight(*term) * *count * (SATURATION + 1.0) / (*count + SATURATION);
        }
        for phrase in &mut phrases {
            phrase.sort_unstable();
            phrase.dedup();
        }
        let grams = lexicon.grams(terms.iter().map(|(term, (_, weight))| (*term, *weight)));
        let described = terms
            .iter()
            .filter(|(_, (place, _))| *place == Place::Description);
        Self {
            lengths: Lengths {
                terms: length(
                    terms.values().map(|(_, weight)| *weight),
                    ENTRY_PADDING.terms,
                ),
                grams: length(grams.iter().map(|(_, weight)| *weight), ENTRY_PADDING.grams),
            },
            non_latin: non_latin(
                lexicon,
                described.map(|(term, (_, weight))| (*term, *weight)),
            ),
            description,
            spellings: OnceLock::new(),
            terms,
            grams,
            phrases,
            name,
        }
    }

    /// What the description asks for and what it rules out, as [`spelling`] gives them. Few prompts
    /// need these.
    pub fn spellings(&self) -> &[String; 2] {
        self.spellings.get_or_init(|| {
            let Clauses { wanted, unwanted } = Clauses::of(&self.description);
            [wanted, unwanted].map(|clauses| spelling(&clauses.join(" ")))
        })
    }

    pub fn place(&self, term: TermId) -> Option<Place> {
        self.terms.get(&term).map(|(place, _)| *place)
    }

    pub fn shared_with(&self, prompt: &Prompt<'_>) -> Vec<Shared> {
        let shared = |&(term, weight): &(TermId, f32)| {
            Some(Shared {
                term,
                weight,
                place: self.place(term)?,
            })
        };
        prompt.terms.iter().filter_map(shared).collect()
    }
}

#[derive(Debug)]
pub struct Prompt<'t> {
    pub text: &'t str,
    pub tokens: Vec<Token<'t>>,
    /// In order of first mention, so that no sum depends on what the lexicon has seen before.
    pub terms: Vec<(TermId, f32)>,
    pub grams: Vec<(GramId, f32)>,
    pub lengths: Lengths,
    /// How much of its weight is in other scripts than Latin, from 0 to 1.
    pub non_latin: f32,
}

impl<'t> Prompt<'t> {
    pub fn new(lexicon: &mut Lexicon, text: &'t str) -> Self {
        let tokens = lexicon.tokens(text);
        let disclaimers = clauses::disclaimers(text);
        let weighed = |Token { term, offset, .. }: &Token<'_>| {
            let next = disclaimers.get(disclaimers.partition_point(|span| span.end <= *offset));
            let share = if next.is_some_and(|span| span.contains(offset)) {
                DISCLAIMED
            } else {
                1.0
            };
            (*term, lexicon.weight(*term) * share)
        };
        let mentions: Vec<_> = tokens.iter().map(weighed).collect();
        let terms = lexicon.distinct(mentions.into_iter());
        let grams = lexicon.grams(terms.iter().copied());

        let usualness =
            |term| INCIDENTAL + (1.0 - INCIDENTAL) * lexicon.term(term).background.usualness;
        let telling = length(
            terms
                .iter()
                .map(|(term, weight)| weight * usualness(*term).sqrt()),
            PROMPT_PADDING.terms,
        );
        let discount = telling
            / length(
                terms.iter().map(|(_, weight)| *weight),
                PROMPT_PADDING.terms,
            );
        let gram_length = length(
            grams.iter().map(|(_, weight)| *weight),
            PROMPT_PADDING.grams,
        );
        Self {
            lengths: Lengths {
                terms: telling,
                grams: gram_length * discount,
            },
            non_latin: non_latin(lexicon, terms.iter().copied()),
            text,
            tokens,
            terms,
            grams,
        }
    }
}

/// A term that a prompt and an entry both have, with its weight in the prompt.
#[derive(Clone, Copy, Debug)]
pub struct Shared {
    pub term: TermId,
    pub weight: f32,
    pub place: Place,
}

fn non_latin(lexicon: &Lexicon, terms: impl Iterator<Item = (TermId, f32)>) -> f32 {
    let mut part = 0.0;
    let mut whole = 0.5;
    for (term, weight) in terms {
        whole += weight;
        if !lexicon.term(term).is_latin() {
            part += weight;
        }
    }
    part / whole
}

fn length(weights: impl Iterator<Item = f32>, padding: f32) -> f32 {
    (weights.map(|weight| weight * weight).sum::<f32>() + padding).sqrt()
}

/// The words in their one spelling with a space on both sides of each, so that one text can be
/// sought in another.
pub fn spelling(text: &str) -> String {
    let mut spelling = String::with_capacity(text.len() + 2);
    spelling.push(' ');
    for word in words::words(&composed(text)) {
        for piece in word.text.split_inclusive(|_| word.unspaced) {
            push_folded(&mut spelling, piece);
            spelling.push(' ');
        }
    }
    spelling
}
