//! Cutting tokens into clauses, and the part that each plays.

use super::chunks::Pause;
use super::object::Object;
use super::tokens::{Item, Token};
use crate::format::Span;
use crate::language::phrases::guard::{Marker, Noun, Verb};

#[derive(Clone, Debug)]
pub struct Clause {
    /// Never empty.
    pub tokens: Vec<Token>,
    /// What parts it from the clause before, if anything.
    pub pause: Option<Pause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Ban,
    Ask,
    /// It bans something until a check passes, which is a hook that runs the check.
    Gate,
    Allow,
    Only,
    /// It says what is so.
    Statement,
    /// It says what to do.
    Order,
}

/// The markers that make a clause a ban.
pub const FORBIDDING: &[Marker] = &[
    Marker::Not,
    Marker::Protect,
    Marker::OffLimits,
    Marker::AppendOnly,
    Marker::KeepOut,
    Marker::OutOf,
    Marker::OutOfGit,
    Marker::Reserved,
    Marker::InsteadOf,
];

/// The markers that may stand before a clause's first real word.
const LEADING: &[Marker] = &[Marker::Filler, Marker::And, Marker::But, Marker::Also];

impl Clause {
    pub fn span(&self) -> Span {
        self.tokens[0].span.start..self.tokens[self.tokens.len() - 1].span.end
    }

    pub fn has(&self, marker: Marker) -> bool {
        has(&self.tokens, &[marker])
    }

    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.tokens.iter().filter_map(Token::object)
    }

    pub fn opens_with(&self, markers: &[Marker]) -> bool {
        first(&self.tokens).is_some_and(|token| token.is_any(markers))
    }

    /// Whether it starts with what it speaks of, as a reason does.
    pub fn has_subject(&self) -> bool {
        self.opens_with(&[Marker::Subject, Marker::Because])
            || first(&self.tokens).and_then(Token::object) == Some(&Object::Pronoun)
    }

    /// The objects that it opens with.
    pub fn subjects(&self) -> Vec<Object> {
        let is_in_subject = |it: &&Token| {
            matches!(it.item, Item::Object(_) | Item::Word(_))
                || it.is_any(&[
                    Marker::And,
                    Marker::Or,
                    Marker::Of,
                    Marker::FolderWord,
                    Marker::CommandWord,
                    Marker::In,
                ])
        };
        let start = self.tokens.iter().skip_while(|it| it.is_any(LEADING));
        start
            .take_while(is_in_subject)
            .filter_map(Token::object)
            .cloned()
            .collect()
    }

    pub fn role(&self) -> Role {
        let forbids = has(&self.tokens, FORBIDDING);
        if self.has(Marker::Needless) {
            Role::Order
        } else if self.has(Marker::Ask) && !self.has(Marker::Report) {
            Role::Ask
        } else if self.has(Marker::Gate) || (forbids && self.waits_for_check()) {
            Role::Gate
        } else if forbids {
            Role::Ban
        } else if self.opens_with(&[Marker::Because]) {
            Role::Statement
        } else if self.has(Marker::Only) && !self.has_subject() {
            Role::Only
        } else if self.has(Marker::Allow) || self.opens_with(&[Marker::Except]) {
            Role::Allow
        } else if self.has_subject()
            || self.has(Marker::Report)
            || self.has(Marker::Fault)
            || self.is_description()
        {
            Role::Statement
        } else {
            Role::Order
        }
    }

    fn is_description(&self) -> bool {
        self.has(Marker::Copula) && !self.has(Marker::Must) && !self.opens_with(&[Marker::When])
    }

    fn waits_for_check(&self) -> bool {
        let is_outward = |token: &Token| match &token.item {
            Item::Verb(verb) => {
                matches!(verb, Verb::Commit | Verb::Push | Verb::Merge | Verb::Deploy)
            }
            Item::Object(Object::Command(command)) => command.starts_with("git "),
            Item::Marker(marker) => *marker == Marker::Done,
            _ => false,
        };
        let waits = [Marker::Without, Marker::Unless, Marker::Before];
        let condition = self.tokens.iter().position(|token| token.is_any(&waits));
        let is_check = |token: &Token| {
            token.verb() == Some(Verb::Run) || matches!(token.object(), Some(Object::Command(_)))
        };
        // What is banned must be the commit. "Don't run the tests before a commit" bans the check.
        let banned = self.tokens.iter().skip_while(|it| !it.is(Marker::Not));
        let mut named = banned
            .filter(|it| it.object().is_some() || it.verb().is_some_and(|it| it != Verb::Run));
        if named.next().is_some_and(|it| {
            !is_outward(it)
                && it.object() != Some(&Object::Pronoun)
                && !it.object().is_some_and(|it| it.is(Noun::Code))
        }) {
            return false;
        }
        let names_check = condition.is_some_and(|at| self.tokens[at..].iter().any(is_check));
        (self.has(Marker::Outcome) || names_check) && self.tokens.iter().any(is_outward)
    }
}

fn has(tokens: &[Token], markers: &[Marker]) -> bool {
    tokens.iter().any(|token| token.is_any(markers))
}

fn first(tokens: &[Token]) -> Option<&Token> {
    tokens.iter().find(|token| !token.is_any(LEADING))
}

fn has_verb(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.verb().is_some())
}

fn has_object(tokens: &[Token]) -> bool {
    tokens
        .iter()
        .any(|it| matches!(it.item, Item::Object(_) | Item::Word(_)))
}

pub fn of(tokens: Vec<Token>) -> Vec<Clause> {
    let pieces = pieces(tokens);
    let mut clauses: Vec<Clause> = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        let Some(last) = clauses.last_mut() else {
            clauses.push(piece.clone());
            continue;
        };
        let Some(joint) = joint(last, piece, &pieces[at + 1..]) else {
            clauses.push(piece.clone());
            continue;
        };
        let start = piece.span().start;
        last.tokens.push(Token {
            span: start..start,
            item: joint,
        });
        last.tokens.extend(piece.tokens.iter().cloned());
    }
    clauses
}

/// The stretches between punctuation, cut again where a new clause starts without any.
fn pieces(tokens: Vec<Token>) -> Vec<Clause> {
    let mut pieces = Vec::new();
    let mut pause = None;
    for run in tokens.split_inclusive(|token| matches!(token.item, Item::Pause(_))) {
        let (words, closing) = match run.split_last() {
            Some((
                Token {
                    item: Item::Pause(pause),
                    ..
                },
                words,
            )) => (words, Some(*pause)),
            _ => (run, None),
        };
        let mut start = 0;
        for end in 1..=words.len() {
            if end == words.len() || starts_clause(&words[start..end], &words[end..]) {
                let tokens = words[start..end].to_vec();
                if !tokens.iter().all(|token| token.is_any(LEADING)) {
                    pieces.push(Clause {
                        tokens,
                        pause: pause.take(),
                    });
                }
                start = end;
            }
        }
        // Of two marks in a row, the one that ends a sentence or opens a list counts.
        if !matches!(pause, Some(Pause::Stop | Pause::Colon)) {
            pause = closing;
        }
    }
    pieces
}

fn starts_clause(before: &[Token], rest: &[Token]) -> bool {
    let next = &rest[0];
    let is_ban = has(before, FORBIDDING) || has(before, &[Marker::Ask]);
    let is_complete = has_verb(before) && has_object(before);
    let is_offer = has(before, &[Marker::Only, Marker::Allow]) && has_verb(before);
    let is_condition = first(before).is_some_and(|it| it.is(Marker::When))
        || has(
            before,
            &[Marker::Then, Marker::Outcome, Marker::Before, Marker::Ask],
        );
    let follows_object = before.last().is_some_and(|token| token.object().is_some());
    match next.item {
        Item::Marker(Marker::Because | Marker::InsteadOf) => true,
        // "Everything but the tests" names an exception.
        Item::Marker(Marker::But) => {
            has_verb(rest) || has(rest, FORBIDDING) || has(rest, &[Marker::Allow])
        }
        Item::Marker(Marker::Instead) => is_ban && has_object(before) && has_object(rest),
        Item::Marker(Marker::Subject) if before[before.len() - 1].is(Marker::When) => false,
        Item::Marker(Marker::Subject) => {
            is_ban
                && before[before.len() - 1]
                    .object()
                    .is_some_and(|it| it.text().is_some())
        }
        Item::Marker(Marker::And) => {
            let openers = [
                Marker::Not,
                Marker::Must,
                Marker::Ask,
                Marker::Only,
                Marker::Instead,
                Marker::KeepOut,
            ];
            let opener = first(rest);
            let has_moment =
                has(rest, &[Marker::Before, Marker::After]) && !has(rest, &[Marker::Ask]);
            opener.is_some_and(|token| token.is_any(&openers))
                || (is_ban && has_moment && opener.and_then(Token::verb).is_some())
                || (is_ban
                    && has_object(before)
                    && has(rest, &[Marker::Protect, Marker::Allow])
                    && !has(before, &[Marker::Protect]))
        }
        Item::Marker(Marker::Not) if before[before.len() - 1].is(Marker::Copula) => false,
        Item::Marker(Marker::Not) => {
            let offers =
                (is_complete && !is_condition) || has(before, &[Marker::Subject]) && follows_object;
            let repeats = is_ban && has_object(before) && !has(before, &[Marker::Ask]);
            (offers || repeats) && has_object(rest) || (is_offer && !is_ban)
        }
        Item::Verb(Verb::Use) => {
            is_ban
                && follows_object
                && (is_complete || before[0].is_any(FORBIDDING))
                && has_object(rest)
        }
        _ => false,
    }
}

/// What joins a piece to the clause before it, if it belongs there.
fn joint(last: &Clause, piece: &Clause, later: &[Clause]) -> Option<Item> {
    let pause = piece.pause?;
    let tokens = &piece.tokens;
    let is_ban = matches!(last.role(), Role::Ban | Role::Ask);
    let comma = Item::Pause(Pause::Comma);
    if is_ban && piece.opens_with(&[Marker::Example]) && !has(tokens, &[Marker::Allow]) {
        return Some(Item::Marker(Marker::Or));
    }
    if pause == Pause::Stop {
        return None;
    }
    let sets_scene = last.opens_with(&[
        Marker::In,
        Marker::For,
        Marker::When,
        Marker::Outside,
        Marker::Except,
        Marker::Unless,
        Marker::Before,
        Marker::Without,
    ]) || last
        .tokens
        .last()
        .is_some_and(|it| it.is_any(&[Marker::Within, Marker::Then, Marker::Before]));
    let is_bare_ask = piece.role() == Role::Ask && !has_object(tokens) && !has_verb(tokens);
    let is_offer = last.opens_with(&[Marker::When]) && is_bare_ask && last.pause.is_some();
    let outcome = last.tokens.iter().position(|it| it.is(Marker::Outcome));
    let has_own_order = outcome.is_some_and(|at| has_verb(&last.tokens[at..]));
    let is_scene = sets_scene
        && !has_own_order
        && !has(&last.tokens, FORBIDDING)
        && last.pause.is_none_or(|it| it == Pause::Stop);
    if is_scene
        && !is_offer
        && matches!(
            piece.role(),
            Role::Ban | Role::Ask | Role::Gate | Role::Only
        )
    {
        return Some(comma);
    }
    let narrows = piece.opens_with(&[Marker::Except, Marker::Unless, Marker::Even]);
    if is_ban && narrows {
        return Some(comma);
    }
    let markers = [
        Marker::Copula,
        Marker::Allow,
        Marker::Only,
        Marker::Instead,
        Marker::Must,
        Marker::Subject,
        Marker::Because,
        Marker::Report,
        Marker::Ask,
        Marker::When,
    ];
    let is_plain = |tokens: &[Token]| !has(tokens, &markers) && !has(tokens, FORBIDDING);
    let is_items = |tokens: &[Token]| is_plain(tokens) && !has_verb(tokens) && !piece.has_subject();
    let run = later.iter().take_while(|it| it.pause == Some(Pause::Comma));
    let words = tokens
        .iter()
        .filter(|it| matches!(it.item, Item::Word(_)))
        .count();
    let names_something = piece.objects().next().is_some() && words <= 1;
    match pause {
        Pause::Comma
            if is_ban
                && is_plain(tokens)
                && !last.tokens[last.tokens.len() - 1]
                    .is_any(&[Marker::Protect, Marker::OffLimits]) =>
        {
            let mut list = [piece]
                .into_iter()
                .chain(run)
                .take_while(|it| is_plain(&it.tokens));
            let is_list = if has_verb(tokens) {
                list.any(|it| lists_verbs(&it.tokens))
            } else {
                let is_closed = list.any(|it| has(&it.tokens, &[Marker::Or, Marker::And]));
                let is_spelt = first(tokens)
                    .and_then(Token::object)
                    .is_some_and(|it| it.text().is_some());
                let is_short = words == 0 && (is_spelt || tokens.len() <= 2);
                ((names_something && is_short) || (is_closed && words <= 1)) && !piece.has_subject()
            };
            is_list.then_some(Item::Marker(Marker::Or))
        }
        // The subjects of "a, b and c are read-only".
        Pause::Comma if is_items(&last.tokens) && last.objects().next().is_some() => {
            let starts_with_object = first(tokens).is_some_and(|it| it.object().is_some());
            (starts_with_object || piece.opens_with(&[Marker::Or]))
                .then_some(Item::Marker(Marker::Or))
        }
        Pause::Comma if last.role() == Role::Only && is_items(tokens) && names_something => {
            Some(Item::Marker(Marker::Or))
        }
        Pause::Colon | Pause::Parenthesis | Pause::Dash
            if is_ban && is_items(tokens) && names_something =>
        {
            Some(Item::Pause(pause))
        }
        Pause::Colon if is_ban && !has_object(&last.tokens) && !has_verb(&last.tokens) => {
            Some(comma)
        }
        Pause::Dash
            if last
                .tokens
                .iter()
                .any(|it| it.item == Item::Pause(Pause::Parenthesis))
                && piece.opens_with(&[
                    Marker::In,
                    Marker::To,
                    Marker::Or,
                    Marker::Directly,
                    Marker::Without,
                ]) =>
        {
            Some(comma)
        }
        _ => None,
    }
}

/// Whether it ends a list of things to do: "…, push or merge".
fn lists_verbs(tokens: &[Token]) -> bool {
    let is_last_item = |pair: &[Token]| pair[0].is(Marker::Or) && pair[1].verb().is_some();
    tokens.windows(2).any(is_last_item) || tokens[0].is(Marker::Or)
}
