//! What plain grammar says of each clause. The tagger sees it, and is held to it where it is sure.

use std::ops::Range;

use super::chunks::Pause;
use super::look::{Look, Sort};
use super::tokens::Token;
use super::{BANNED, Banned, PARTS, Part, UNMARKED};
use crate::language::learnt::chain::Row;
use crate::language::phrases::guard::{Marker, Noun, Term, Verb};

/// What a marking loses for going against the grammar, and for being only unusual.
const WRONG: f32 = 6.0;
const UNUSUAL: f32 = 2.0;

const MOMENTS: &[Marker] = &[
    Marker::Before,
    Marker::Outcome,
    Marker::Gate,
    Marker::Unless,
    Marker::Without,
    Marker::After,
    Marker::Must,
    Marker::And,
    Marker::When,
    Marker::Then,
];

#[derive(Clone, Debug, Default)]
pub struct Clause {
    pub tokens: Range<usize>,
    pub forbids: bool,
    /// It permits something, and sets no bounds to that.
    pub allows: bool,
    pub asks: bool,
    /// It names a thing or a command of its own, and not by a pronoun.
    pub has_object: bool,
    /// It may imply a ban: it finds fault, sets bounds or spells out the clause before.
    pub may_ban: bool,
}

pub struct Grammar<'a> {
    pub tokens: &'a [Token],
    pub looks: &'a [Look],
    pub clauses: Vec<Clause>,
    has_ban: bool,
    /// Whether some clause forbids something that it names itself.
    pub has_outright_ban: bool,
    /// Whether some word could make one thing wait for another.
    has_moment: bool,
}

impl<'a> Grammar<'a> {
    pub fn new(tokens: &'a [Token], looks: &'a [Look]) -> Self {
        let mut grammar = Self {
            tokens,
            looks,
            clauses: Vec::new(),
            has_ban: tokens.iter().any(Token::forbids),
            has_outright_ban: false,
            has_moment: tokens.iter().any(|it| it.is_any(MOMENTS)),
        };
        let mut ranges: Vec<Range<usize>> = Vec::new();
        let mut start = 0;
        for end in 1..=tokens.len() {
            if end < tokens.len() && !grammar.is_boundary(end) {
                continue;
            }
            match ranges.last_mut() {
                Some(last) if grammar.goes_on(last, start..end) => last.end = end,
                _ => ranges.push(start..end),
            }
            start = end;
        }
        grammar.clauses = ranges.into_iter().map(|it| grammar.clause(it)).collect();
        grammar.has_outright_ban = grammar.clauses.iter().any(|it| it.forbids && it.has_object);
        grammar
    }

    pub fn is_spelt(&self, at: usize) -> bool {
        self.looks[at].sort(&self.tokens[at]).is_spelt()
    }

    fn is_boundary(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        let follows_pause = self.tokens[at - 1]
            .pause()
            .is_some_and(|it| it != Pause::Item);
        let opens_ban =
            token.is(Marker::And) && self.tokens.get(at + 1).is_some_and(Token::forbids);
        let opens = token.is_any(&[Marker::But, Marker::Because, Marker::InsteadOf]) || opens_ban;
        follows_pause || (opens && !token.continues)
    }

    /// Whether a piece is more of the clause before: the rest of a list, or the verb of one.
    fn goes_on(&self, before: &Range<usize>, piece: Range<usize>) -> bool {
        let is_item = |at: usize| {
            let token = &self.tokens[at];
            self.is_spelt(at)
                || token.pause().is_some()
                || self.looks[at].sort(token) == Sort::Thing
                || token.is_any(&[Marker::And, Marker::Or, Marker::Filler, Marker::FolderWord])
        };
        let first = &self.tokens[piece.start];
        let is_listed = self.is_spelt(piece.start) || first.is_any(&[Marker::And, Marker::Or]);
        match self.tokens[before.end - 1].pause() {
            Some(Pause::Open) => piece.clone().all(is_item),
            Some(Pause::Close) => true,
            Some(Pause::Comma)
                if is_listed && before.len() > 1 && self.is_spelt(before.end - 2) =>
            {
                let has_joint = piece
                    .clone()
                    .any(|it| self.tokens[it].is_any(&[Marker::And, Marker::Or]));
                has_joint || piece.clone().all(is_item) || before.clone().all(is_item)
            }
            _ => false,
        }
    }

    fn clause(&self, range: Range<usize>) -> Clause {
        let tokens = &self.tokens[range.clone()];
        let has = |markers: &[Marker]| tokens.iter().any(|it| it.is_any(markers));
        let forbids = tokens.iter().any(Token::forbids);
        let bounds = has(&[
            Marker::Only,
            Marker::Except,
            Marker::Unless,
            Marker::Outside,
            Marker::Else,
        ]);
        let is_doubted = has(&[
            Marker::Fault,
            Marker::Report,
            Marker::Example,
            Marker::Must,
            Marker::When,
        ]);
        let pause = range
            .start
            .checked_sub(1)
            .and_then(|it| self.tokens[it].pause());
        let is_command = |it: &Token| {
            matches!(
                it.verb(),
                Some(Verb::Commit | Verb::Push | Verb::ForcePush | Verb::Rebase)
            )
        };
        Clause {
            forbids,
            allows: has(&[Marker::Allow])
                && !forbids
                && !bounds
                && !is_doubted
                && !has(&[Marker::Before, Marker::Without]),
            asks: has(&[Marker::Ask]),
            has_object: range.clone().any(|it| self.is_spelt(it)) || tokens.iter().any(is_command),
            may_ban: forbids
                || bounds
                || is_doubted
                || has(&[Marker::Also])
                || matches!(pause, Some(Pause::Colon | Pause::Open)),
            tokens: range,
        }
    }

    /// The verb that a token of a ban is the object of: the last one since the word that forbids,
    /// or else the first one after it.
    fn verb_of(&self, clause: &Clause, at: usize) -> Option<Verb> {
        let ban = clause
            .tokens
            .clone()
            .find(|it| self.tokens[*it].forbids())?;
        let verb = |it: usize| self.tokens[it].verb();
        if at < ban
            && let Some(own) = verb(clause.tokens.start)
        {
            // "Deleting them is not allowed".
            return Some(own);
        }
        let first = (ban..clause.tokens.end).find_map(verb)?;
        let mut listed = (ban..at).filter_map(verb);
        listed.all(|it| it == first).then_some(first)
    }

    /// Whether the token plainly says where a ban holds: "at the root", "tests must not".
    fn is_limit(&self, at: usize) -> bool {
        let lead = self.tokens[..at].iter().rfind(|it| !it.is(Marker::Filler));
        let follows_preposition =
            lead.is_some_and(|it| it.is_any(&[Marker::In, Marker::To, Marker::From]));
        let next = self.tokens.get(at + 1);
        let is_subject =
            lead.is_none() && next.is_some_and(|it| it.is_any(&[Marker::Must, Marker::Not]));
        match self.tokens[at].term {
            Some(Term::Noun(Noun::Root | Noun::Trunk)) => follows_preposition,
            Some(Term::Noun(Noun::Tests | Noun::Migrations) | Term::FileType(_)) => is_subject,
            _ => false,
        }
    }

    /// Whether it is what "don't use" is said of.
    fn follows_ban(&self, at: usize) -> bool {
        let is_slight = |it: &&Token| it.is(Marker::Filler) || it.verb() == Some(Verb::Use);
        let lead = self.tokens[..at].iter().rfind(|it| !is_slight(it));
        lead.is_some_and(|it| it.is(Marker::Not))
    }

    /// Lowers the scores of what the grammar speaks against.
    pub fn constrain(&self, scores: &mut [Row]) {
        for clause in &self.clauses {
            let unfit = self.unfit_parts(clause);
            for at in clause.tokens.clone() {
                for (part, cost) in &unfit {
                    scores[at][PARTS.member_column(*part as usize)] -= cost;
                }
                self.constrain_token(clause, at, &mut scores[at]);
            }
        }
    }

    /// The parts that no token of the clause is likely to be, and what each would cost.
    fn unfit_parts(&self, clause: &Clause) -> Vec<(Part, f32)> {
        let tokens = &self.tokens[clause.tokens.clone()];
        let mut unfit = Vec::new();
        let mut lower = |parts: &[Part], cost| unfit.extend(parts.iter().map(|it| (*it, cost)));
        if clause.allows && self.has_ban {
            lower(
                &[
                    Part::Ban,
                    Part::In,
                    Part::On,
                    Part::With,
                    Part::Check,
                    Part::Gate,
                ],
                WRONG,
            );
        } else if self.has_outright_ban && !clause.may_ban {
            lower(&[Part::Ban], UNUSUAL);
        }
        if clause.asks || !self.has_moment {
            lower(&[Part::Check, Part::Gate], UNUSUAL);
        }
        // "… and don't use --force" is no part of the order before it.
        if tokens[0].is(Marker::And) && clause.forbids && clause.has_object {
            lower(&[Part::Chore], WRONG);
        }
        // "When you're done, don't push" bans every push.
        let is_slight =
            |it: &Token| it.is_any(&[Marker::When, Marker::Done]) || it.pause().is_some();
        if tokens.iter().all(is_slight) && self.has_outright_ban {
            lower(&[Part::Chore, Part::Rest], WRONG);
        }
        unfit
    }

    fn constrain_token(&self, clause: &Clause, at: usize, row: &mut Row) {
        let token = &self.tokens[at];
        let mut lower = |parts: &[Part]| {
            for part in parts {
                row[PARTS.member_column(*part as usize)] -= WRONG;
            }
        };
        if self.is_spelt(at) || token.is(Marker::Except) {
            lower(&[Part::Ask, Part::ByHand, Part::Bare]);
        }
        // The "Claude" of "keep Claude out of".
        if token.is(Marker::KeepOut) && token.continues {
            lower(&[Part::Ban]);
        }
        if matches!(token.pause(), Some(Pause::Open | Pause::Close)) {
            lower(&[Part::Ban, Part::In, Part::Except]);
        }
        if token.is_spelt()
            && self.tokens[clause.tokens.start].is(Marker::And)
            && self.follows_ban(at)
        {
            lower(&[Part::With, Part::Without, Part::Offer, Part::Check]);
        }
        if clause.forbids && token.is_spelt() {
            row[PARTS.member_column(UNMARKED)] -= UNUSUAL;
        }
        if clause.forbids && self.is_limit(at) {
            row[PARTS.member_column(UNMARKED)] -= WRONG;
        }
        if self.looks[at].sort(token) == Sort::Path
            && let Some(banned) = self.verb_of(clause, at).and_then(Banned::by)
        {
            row[BANNED.start + banned as usize] += UNUSUAL;
        }
    }
}
