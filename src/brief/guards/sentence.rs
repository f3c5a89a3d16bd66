//! A marked sentence, cut into clauses.

use std::ops::Range;

use super::extent;
use super::phrase::{self, Phrase};
use crate::format::lines;
use crate::language::bans::{Mark, Part, Pause, Token};
use crate::language::phrases::guard::{Marker, Noun, Term};

const QUOTES: [char; 7] = ['`', '"', '\'', '“', '”', '「', '」'];

pub struct Sentence<'t> {
    pub text: &'t str,
    pub tokens: &'t [Token],
    pub marks: &'t [Mark],
    pub clauses: Vec<Clause>,
}

pub struct Clause {
    /// Never empty, and without the pauses around it.
    pub tokens: Range<usize>,
    /// How many full stops there are before it.
    pub stops: usize,
}

impl<'t> Sentence<'t> {
    pub fn new(text: &'t str, tokens: &'t [Token], marks: &'t [Mark]) -> Self {
        let mut sentence = Self {
            text,
            tokens,
            marks,
            clauses: Vec::new(),
        };
        let mut stops = 0;
        let mut is_open = false;
        for (at, token) in tokens.iter().enumerate() {
            let pause = token.pause().filter(|it| *it != Pause::Item);
            let is_inside = sentence.is_inside_mark_or_list(at);
            if let (Some(pause), false) = (pause, is_inside) {
                stops += usize::from(pause == Pause::Stop);
                is_open = false;
            } else if is_open && (is_inside || !sentence.starts_clause(at)) {
                let last = sentence.clauses.len() - 1;
                sentence.clauses[last].tokens.end = at + 1;
            } else {
                let tokens = at..at + 1;
                sentence.clauses.push(Clause { tokens, stops });
                is_open = true;
            }
        }
        sentence
    }

    /// Whether the token goes on with a mark, or stands between two items of a list.
    fn is_inside_mark_or_list(&self, at: usize) -> bool {
        let next = self.marks.partition_point(|it| it.tokens.start < at);
        let Some(before) = next.checked_sub(1).map(|it| &self.marks[it]) else {
            return false;
        };
        let is_joint = |token: &Token| {
            token.is_any(&[Marker::And, Marker::Or, Marker::Filler, Marker::Any])
                || token.is_any(&[Marker::CodeWord, Marker::FolderWord, Marker::CommandWord])
                || token.term == Some(Term::Noun(Noun::Files))
                || matches!(token.pause(), Some(Pause::Comma | Pause::Open))
        };
        let is_next_item = |after: &Mark| {
            let between = &self.tokens[before.tokens.end..after.tokens.start];
            let is_order = matches!(after.part, Part::Chore | Part::Rest);
            after.part == before.part && !is_order && between.iter().all(is_joint)
        };
        at < before.tokens.end || self.marks.get(next).is_some_and(is_next_item)
    }

    /// Whether a new clause starts at the token, with no punctuation to show it.
    fn starts_clause(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        let start = self.clauses.last().map_or(0, |it| it.tokens.start);
        let rest = self.tokens[at..].iter();
        let end = at + rest.take_while(|it| it.pause().is_none()).count();
        let earlier: Vec<_> = self.marks_in(start..at).map(|it| it.part).collect();
        let later: Vec<_> = self.marks_in(at..end).collect();
        let opens_order = |it: &Token| it.forbids() || it.is_any(&[Marker::Must, Marker::Only]);
        let is_instruction = |part: &Part| {
            matches!(
                part,
                Part::Ban | Part::Offer | Part::Chore | Part::Gate | Part::Need
            )
        };
        let has_instruction = earlier.iter().any(is_instruction);
        let has_later_ban = later.iter().any(|it| it.part == Part::Ban);
        if token.continues {
            false
        } else if token.is_any(&[Marker::Because, Marker::InsteadOf]) {
            true
        } else if token.is_any(&[Marker::And, Marker::But]) {
            let is_rest = later
                .first()
                .is_some_and(|it| matches!(it.part, Part::Rest | Part::Chore));
            has_instruction && (is_rest || self.tokens.get(at + 1).is_some_and(opens_order))
        } else if token.is_any(&[Marker::Not, Marker::Negation]) {
            has_instruction && has_later_ban
        } else {
            // In "no print in app/ or alert in web/" each ban has its own place.
            let starts_ban = later.first().is_some_and(|it| it.tokens.start == at);
            starts_ban
                && self.tokens[start..at]
                    .iter()
                    .any(|it| it.is_any(&[Marker::And, Marker::Or]))
                && !self.tokens[at - 1].is(Marker::With)
                && later[0].part == Part::Ban
                && matches!(
                    earlier[..],
                    [.., Part::Ban, Part::In | Part::On | Part::With]
                )
        }
    }

    pub fn marked(&self, part: Part) -> impl Iterator<Item = &'t Mark> {
        self.marks.iter().filter(move |it| it.part == part)
    }

    pub fn has(&self, part: Part) -> bool {
        self.marked(part).next().is_some()
    }

    pub fn is_unmarked(&self, clause: usize) -> bool {
        self.marks_in(self.clauses[clause].tokens.clone())
            .next()
            .is_none()
    }

    pub fn marks_in(&self, tokens: Range<usize>) -> impl Iterator<Item = &'t Mark> {
        let marks = self.marks.iter();
        marks.filter(move |it| tokens.contains(&it.tokens.start))
    }

    /// The number of the clause that a mark starts in.
    pub fn clause_of(&self, mark: &Mark) -> usize {
        let later = self
            .clauses
            .partition_point(|it| it.tokens.start <= mark.tokens.start);
        later.saturating_sub(1)
    }

    pub fn tokens_of(&self, clause: usize) -> &'t [Token] {
        &self.tokens[self.clauses[clause].tokens.clone()]
    }

    /// What the clause's unmarked words mean.
    pub fn terms_around(&self, clause: usize) -> Vec<Term> {
        let unmarked = self.clauses[clause]
            .tokens
            .clone()
            .filter(|it| !self.is_marked(*it));
        let mut terms = Vec::new();
        for at in unmarked {
            let typed = self.typed(at);
            // "Hand-edit" says two things.
            let prefix = typed
                .split_once('-')
                .and_then(|(prefix, _)| Term::of(prefix));
            terms.extend(prefix.filter(|it| *it == Term::Marker(Marker::Directly)));
            terms.extend(phrase::terms(&self.tokens[at..=at]));
        }
        terms
    }

    /// The same for a ban, whose verbs may come later: "It is private. Don't read or edit it."
    pub fn terms_about(&self, clause: usize) -> Vec<Term> {
        let forbids = |it: &usize| self.tokens_of(*it).iter().any(Token::forbids);
        let is_unmarked = |it: &usize| self.is_unmarked(*it);
        let mut terms = self.terms_around(clause);
        let ban = (clause..self.clauses.len()).find(forbids);
        if let Some(ban) = ban.filter(is_unmarked) {
            let goes_on = |it: &usize| {
                is_unmarked(it) && self.tokens_of(*it).iter().any(|it| it.is(Marker::Or))
            };
            let rest = (ban + 1..self.clauses.len()).take_while(goes_on);
            terms.extend(
                [ban]
                    .into_iter()
                    .chain(rest)
                    .flat_map(|it| self.terms_around(it)),
            );
        }
        terms
    }

    /// The last word before a mark in its clause that is no filler.
    pub fn lead_of(&self, mark: &Mark) -> Option<Term> {
        let start = self.clauses[self.clause_of(mark)].tokens.start;
        phrase::terms(&self.tokens[start.min(mark.tokens.start)..mark.tokens.start]).pop()
    }

    pub fn phrase(&self, mark: &Mark) -> Phrase<'t> {
        let spelt = extent::spelt(self, mark);
        let next = self.tokens.get(mark.tokens.end);
        let names_folder =
            mark.tokens.len() == 1 && next.is_some_and(|it| it.is(Marker::FolderWord));
        let is_literal = mark.is_literal || spelt.is_some() || names_folder;
        let typed = match spelt.unwrap_or(mark.tokens.clone()) {
            tokens if tokens.len() == 1 => self.typed(tokens.start),
            tokens => self.with_quotes(tokens),
        };
        Phrase::new(typed, is_literal)
    }

    /// What the words mean that a mark took in after the thing that it spells.
    pub fn terms_trimmed(&self, mark: &Mark) -> Vec<Term> {
        let end = extent::spelt(self, mark).map_or(mark.tokens.end, |it| it.end);
        phrase::terms(&self.tokens[end.min(mark.tokens.end)..mark.tokens.end])
    }

    /// One token, without its quotes.
    pub fn typed(&self, at: usize) -> &'t str {
        &self.text[self.tokens[at].span.clone()]
    }

    pub fn is_marked(&self, at: usize) -> bool {
        self.marks.iter().any(|it| it.tokens.contains(&at))
    }

    /// The tokens as typed, with the quotes of the first and the last.
    pub fn with_quotes(&self, tokens: Range<usize>) -> &'t str {
        let first = &self.tokens[tokens.start];
        let last = &self.tokens[tokens.end - 1];
        let before = &self.text[..first.span.start];
        let after = &self.text[last.span.end..];
        let start = before.strip_suffix(QUOTES).unwrap_or(before).len();
        let end = self.text.len() - after.strip_prefix(QUOTES).unwrap_or(after).len();
        &self.text[start..end]
    }

    /// The clauses as typed, less the word that joins them to what went before.
    pub fn quote(&self, clauses: Range<usize>) -> String {
        let first = self.clauses[clauses.start].tokens.clone();
        let joints = [Marker::And, Marker::But, Marker::Also, Marker::Because];
        let opening = first.clone().find(|it| !self.tokens[*it].is_any(&joints));
        let end = self.clauses[clauses.end - 1].tokens.end;
        let typed = lines::flatten(self.with_quotes(opening.unwrap_or(first.start)..end));
        let is_open = typed.matches('(').count() > typed.matches(')').count();
        if is_open { typed + ")" } else { typed }
    }

    /// Each run of the wanted clauses, as typed.
    pub fn quote_runs(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<String> {
        let wanted: Vec<_> = (0..self.clauses.len())
            .filter(|it| is_wanted(*it))
            .collect();
        let runs = wanted.chunk_by(|left, right| left + 1 == *right);
        runs.map(|run| self.quote(run[0]..run[0] + run.len()))
            .collect()
    }
}
