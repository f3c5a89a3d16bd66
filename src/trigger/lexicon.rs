//! Turning text into numbered terms. Each distinct word is stemmed and weighed once.

use rustc_hash::FxHashMap;

use super::background::{self, Background};
use crate::text::words;

/// Letters in a gram. Grams let `deployment` meet `redeploy`, and stand in for stemming outside English.
const GRAM_CHARS: usize = 4;
/// Longer words are hashes and blobs, whose grams would only cost time.
const LONGEST_WORD_BYTES: usize = 64;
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
}

impl Lexicon {
    /// The same terms as [`words::terms`] gives.
    pub fn tokens<'t>(&mut self, text: &'t str) -> Vec<Token<'t>> {
        let mut tokens = Vec::new();
        let mut push = |written, offset| tokens.extend(self.id_of(written).map(|term| Token { term, written, offset }));
        for word in words::words(text) {
            if word.unspaced {
                let pairs = words::bigrams(word.text).zip(word.text.char_indices());
                pairs.for_each(|(pair, (start, _))| push(pair, word.span.start + start));
            } else if word.text.len() <= LONGEST_WORD_BYTES {
                push(word.text, word.span.start);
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

    /// The grams of weighted terms, each with the greatest weight among the terms that hold it.
    pub fn grams(&mut self, terms: impl ExactSizeIterator<Item = (TermId, f32)>) -> Vec<(GramId, f32)> {
        let mut weighted = Vec::with_capacity(terms.len() * GRAM_CHARS);
        for (id, weight) in terms {
            let Term { stem, grams, .. } = &mut self.terms[id];
            let number = |gram| {
                let next = self.grams.len();
                *self.grams.entry(gram).or_insert(next)
            };
            let grams = grams.get_or_insert_with(|| grams_of(stem).into_iter().map(number).collect());
            weighted.extend(grams.iter().map(|gram| (*gram, weight)));
        }
        weighted.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        weighted.dedup_by_key(|(gram, _)| *gram);
        weighted
    }

    fn id_of(&mut self, word: &str) -> Option<TermId> {
        if let Some(known) = self.by_word.get(word) {
            return *known;
        }
        let id = words::terms(word).pop().map(|stem| {
            *self.by_stem.entry(stem.into()).or_insert_with_key(|stem| {
                self.terms.push(Term { stem: stem.clone(), background: background::of(stem), grams: None });
                self.terms.len() - 1
            })
        });
        self.by_word.insert(word.into(), id);
        id
    }
}

/// A Han character carries meaning alone, so it is a gram by itself.
fn grams_of(stem: &str) -> Vec<[char; GRAM_CHARS]> {
    if stem.starts_with(words::is_unspaced) {
        return stem.chars().filter(|c| *c >= FIRST_HAN).map(|c| [c; GRAM_CHARS]).collect();
    }
    let padded: Vec<_> = format!(" {stem:<2} ").chars().collect();
    padded.array_windows().copied().collect()
}
