//! Choosing among a sentence's markings by what each would make of it.
//!
//! Many markings give the same hooks, so their chances add up. A sentence is taken to mean what
//! most of the probability agrees on, and is handed back where no meaning is likely enough.

use super::sentence::Sentence;
use super::{Guard, Hooks, Project, account, laws};
use crate::brief::decision::Origin;
use crate::brief::policy::Policy;
use crate::brief::{Moment, Slots};
use crate::format::lines;
use crate::language::bans::{self, MARKER, Part, Token};
use crate::language::lexicon::LEXICON;

/// A marking with a smaller chance than this can't change the choice.
const NEGLIGIBLE: f32 = 0.01;
/// Nor can any, once a meaning has this much.
const DECIDED: f32 = 0.85;
/// Where the lawful markings have less of the probability than this, none is to be trusted.
const LEAST_LAWFUL: f32 = 0.1;
/// A stray mark makes a refusal far more often than another guard, so a refusal counts for less.
const REFUSAL_WEIGHT: f32 = 0.5;
/// A longer sentence than this, in tokens, is handed back unread.
const MOST_TOKENS: usize = 400;

struct Meaning {
    hooks: Hooks,
    chance: f32,
}

pub fn of(text: &str, origin: Origin, project: &Project<'_>) -> Hooks {
    let tokens = bans::tokens(text);
    let forbids = tokens.iter().any(Token::forbids);
    // "Run prettier after each edit" has a moment, and no word for a ban.
    let moment = if forbids {
        None
    } else {
        Slots::of(text).moment
    };
    let is_possible = |sentence: &Sentence<'_>| match moment {
        Some(Moment::BeforeCommand) => !sentence.has(Part::Ban),
        Some(_) => !laws::has_guard(sentence),
        // Whoever asks for a hook with a word that forbids does ban something.
        None => !(origin == Origin::Typed && forbids && sentence.marks.is_empty()),
    };
    let least_chance = match origin {
        Origin::Typed => 0.45,
        // Nobody asked for a hook from a document's sentence.
        Origin::MemoryFile => DECIDED,
    };
    let meanings = meanings(text, &tokens, origin, is_possible, project);
    let likeliest = meanings
        .into_iter()
        .max_by(|a, b| a.weight().total_cmp(&b.weight()));
    let mut hooks = Hooks::default();
    match likeliest {
        Some(it) if it.chance >= least_chance && it.hooks.has_hook() => return it.hooks,
        _ if moment.is_some() => hooks.chores.push(text.to_owned()),
        Some(it) if !it.hooks.has_hook() && (!forbids || !it.hooks.is_empty()) => return it.hooks,
        _ => hooks.left_over.push(lines::flatten(text)),
    }
    hooks
}

/// What the possible markings come to, each with the sum of their chances.
fn meanings(
    text: &str,
    tokens: &[Token],
    origin: Origin,
    is_possible: impl Fn(&Sentence<'_>) -> bool,
    project: &Project<'_>,
) -> Vec<Meaning> {
    let mut meanings: Vec<Meaning> = Vec::new();
    if tokens.len() > MOST_TOKENS {
        return meanings;
    }
    let markings = MARKER.markings(text, tokens, LEXICON);
    let mut lawful: Vec<_> = markings
        .iter()
        .map(|it| (Sentence::new(text, tokens, &it.marks), it.chance))
        .collect();
    lawful.retain(|(sentence, _)| laws::hold_for(sentence) && is_possible(sentence));
    let total: f32 = lawful.iter().map(|(_, chance)| chance).sum();
    for (sentence, chance) in lawful {
        let chance = chance / total.max(LEAST_LAWFUL);
        if meanings
            .first()
            .is_some_and(|it| it.chance >= DECIDED || chance < NEGLIGIBLE)
        {
            break;
        }
        let mut hooks = account::of(&sentence, project);
        if origin == Origin::MemoryFile && !laws::is_outright(&sentence) {
            hooks = Hooks::default();
        }
        match meanings.iter_mut().find(|it| it.has_effect_of(&hooks)) {
            Some(meaning) => meaning.chance += chance,
            None => meanings.push(Meaning { hooks, chance }),
        }
    }
    meanings
}

impl Meaning {
    fn weight(&self) -> f32 {
        if self.hooks.left_over.is_empty() {
            self.chance
        } else {
            self.chance * REFUSAL_WEIGHT
        }
    }

    fn has_effect_of(&self, other: &Hooks) -> bool {
        let effect = |guard: &Guard| Policy {
            name: None,
            reason: None,
            ..guard.policy.clone()
        };
        let own = &self.hooks;
        own.chores == other.chores
            && own.left_over.is_empty() == other.left_over.is_empty()
            && own
                .guards
                .iter()
                .map(effect)
                .eq(other.guards.iter().map(effect))
    }
}
