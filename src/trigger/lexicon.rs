//! Turning text into numbered terms. Each distinct word is stemmed and weighed once.

use rustc_hash::FxHashMap;

use super::merger::Merger;
use crate::language::background::{self, Background};
use crate::language::words;

/// Letters in a gram. Grams let `deployment` meet `redeploy`, and stand in for stemming outside
/// English.
const GRAM_CHARS: usize = 4;
/// Longer words are hashes and blobs, whose grams would only cost time.
const LONGEST_WORD_BYTES: usize = 64;
/// About what an English word has, to size a list of grams.
const GRAMS_PER_TERM: usize = 6;
const FIRST_HAN: char = '\u{3400}';
/// Greek, Cyrillic and every script after them.
const FIRST_NON_LATIN: char = '\u{370}';

pub type TermId = usize;
pub type GramId = usize;

#[derive(Clone, Debug)]
pub struct Term {
    stem: Box<str>,
    pub background: Background,
    grams: Option<Vec<GramId>>,
}

impl Term {
    pub fn is_latin(&self) -> bool {
        self.stem.starts_with(|c| c < FIRST_NON_LATIN)
    }
}

/// A term where it stands in a text.
#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    pub term: TermId,
    pub written: &'t str,
    pub offset: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Lexicon {
    terms: Vec<Term>,
    /// `None` for a stop word.
    by_word: FxHashMap<Box<str>, Option<TermId>>,
    by_stem: FxHashMap<Box<str>, TermId>,
    grams: FxHashMap<[char; GRAM_CHARS], GramId>,
    merger: Merger,
}

impl Lexicon {
    /// The terms that [`words::terms`] gives, each with its place.
    pub fn tokens<'t>(&mut self, text: &'t str) -> Vec<Token<'t>> {
        let spans = words::term_spans(text);
        let mut tokens = Vec::with_capacity(spans.len());
        for span in spans {
            let written = &text[span.clone()];
            if written.len() <= LONGEST_WORD_BYTES
                && let Some(term) = self.id_of(written)
            {
                tokens.push(Token {
                    term,
                    written,
                    offset: span.start,
                });
            }
        }
        tokens
    }

    pub fn term(&self, id: TermId) -> &Term {
        &self.terms[id]
    }

    pub fn weight(&self, id: TermId) -> f32 {
        self.terms[id].background.weight
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    /// Each term once, with the greatest of its weights, in order of first mention.
    pub fn distinct(
        &mut self,
        terms: impl ExactSizeIterator<Item = (TermId, f32)>,
    ) -> Vec<(TermId, f32)> {
        let mut distinct = Vec::with_capacity(terms.len());
        for term in terms {
            self.merger.add(&mut distinct, term, keep_greater);
        }
        distinct
    }

    /// The grams of weighted terms, each with the greatest weight among the terms that hold it.
    pub fn grams(
        &mut self,
        terms: impl ExactSizeIterator<Item = (TermId, f32)>,
    ) -> Vec<(GramId, f32)> {
        let mut weighted = Vec::with_capacity(terms.len() * GRAMS_PER_TERM);
        for (id, weight) in terms {
            let Term { stem, grams, .. } = &mut self.terms[id];
            let number = |gram| {
                let next = self.grams.len();
                *self.grams.entry(gram).or_insert(next)
            };
            let grams =
                grams.get_or_insert_with(|| grams_of(stem).into_iter().map(number).collect());
            for gram in grams {
                self.merger
                    .add(&mut weighted, (*gram, weight), keep_greater);
            }
        }
        weighted
    }

    fn id_of(&mut self, word: &str) -> Option<TermId> {
        self.by_word
            .get(word)
            .copied()
            .unwrap_or_else(|| self.learn(word))
    }

    fn learn(&mut self, word: &str) -> Option<TermId> {
        let id = words::term(word).map(|stem| {
            *self.by_stem.entry(stem.into()).or_insert_with_key(|stem| {
                self.terms.push(Term {
                    stem: stem.clone(),
                    background: background::of(stem),
                    grams: None,
                });
                self.terms.len() - 1
            })
        });
        self.by_word.insert(word.into(), id);
        id
    }
}

fn keep_greater(kept: &mut f32, other: f32) {
    *kept = kept.max(other);
}

/// A Han character carries meaning alone, so it is a gram by itself.
fn grams_of(stem: &str) -> Vec<[char; GRAM_CHARS]> {
    if stem.starts_with(words::is_unspaced) {
        return stem
            .chars()
            .filter(|c| *c >= FIRST_HAN)
            .map(|c| [c; GRAM_CHARS])
            .collect();
    }
    let mut padded: Vec<_> = [' '].into_iter().chain(stem.chars()).chain([' ']).collect();
    padded.resize(padded.len().max(GRAM_CHARS), ' ');
    padded.array_windows().copied().collect()
}
