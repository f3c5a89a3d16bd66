//! New texts out of old ones: a stretch is swapped for one of the same role from another text.

use claudegen::internals::Key;
use claudegen::internals::roles::Role;
use rustc_hash::FxHashMap;

use super::example::{Example, Token};
use crate::train::random::Random;

/// The share of a mixed text's stretches that are swapped.
const SWAPPED: f32 = 0.35;

/// What two stretches must share for one to take the other's place.
#[derive(PartialEq, Eq, Hash)]
struct Place<'a> {
    language: &'a str,
    /// Chatter is much the same for every kind.
    kind: Option<&'a str>,
    role: usize,
    is_first: bool,
    is_last: bool,
    closing_mark: Option<Key>,
}

pub struct Mixer<'a>(FxHashMap<Place<'a>, Vec<&'a [Token]>>);

impl<'a> Mixer<'a> {
    pub fn new(examples: &[&'a Example]) -> Self {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for (place, stretch) in examples.iter().flat_map(|it| stretches(it)) {
            all.entry(place).or_default().push(stretch);
        }
        Self(all)
    }

    pub fn mix(&self, example: &'a Example, random: &mut Random) -> Vec<&'a Token> {
        let mut tokens = Vec::new();
        for (place, mut stretch) in stretches(example) {
            // Such words are worded to fit the stretch that they lead into.
            let leads_in =
                stretch[0].role().is_left_out() && place.closing_mark.is_none() && !place.is_last;
            if !leads_in && stretch[0].role() != Role::Joiner && random.fraction() < SWAPPED {
                let others = &self.0[&place];
                stretch = others[random.below(others.len())];
            }
            tokens.extend(stretch);
        }
        tokens
    }
}

fn stretches(example: &Example) -> impl Iterator<Item = (Place<'_>, &[Token])> {
    let stretches = example.tokens.chunk_by(|_, next| !next.starts_stretch());
    let mut end = 0;
    stretches.map(move |stretch| {
        let role = stretch[0].role();
        end += stretch.len();
        let place = Place {
            language: &example.language,
            kind: (!role.is_chatter()).then_some(&example.kind),
            role: role as usize,
            is_first: end == stretch.len(),
            is_last: end == example.tokens.len(),
            closing_mark: stretch.last().filter(|it| it.is_break).map(|it| it.word),
        };
        (place, stretch)
    })
}
