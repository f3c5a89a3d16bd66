//! What no reading of a sentence may do, however likely the tagger finds it.

use super::sentence::Sentence;
use crate::language::bans::{Banned, Mark, Part, Pause, Token};
use crate::language::phrases::guard::{Marker, Noun, Term, Verb};

const FAULTS: [fn(&Sentence<'_>) -> bool; 13] = [
    has_half_a_gate,
    has_only_limits,
    bans_what_it_offers,
    bans_an_example,
    bans_the_only_way,
    widens_to_the_server,
    hides_a_ban,
    bans_its_subject,
    ignores_only,
    ignores_a_path,
    ignores_the_server,
    requires_what_it_bans,
    splits_a_list,
];

pub fn hold_for(sentence: &Sentence<'_>) -> bool {
    // Punctuation alone has no clause for a mark to be in.
    let has_clause = !sentence.clauses.is_empty() || sentence.marks.is_empty();
    has_clause && !FAULTS.iter().any(|is_faulty| is_faulty(sentence))
}

/// Whether the marks would make a guard.
pub fn has_guard(sentence: &Sentence<'_>) -> bool {
    let parts = [Part::Ban, Part::Server, Part::Only, Part::Need];
    parts.into_iter().any(|it| sentence.has(it))
}

/// Whether each ban is an order in known words. "No overeager exports" and "(don't add it)" say
/// more than their marks.
pub fn is_outright(sentence: &Sentence<'_>) -> bool {
    sentence.marked(Part::Ban).all(|ban| {
        let clause = sentence.clauses[sentence.clause_of(ban)].tokens.clone();
        let before = &sentence.tokens[..clause.start];
        let is_aside = before
            .last()
            .is_some_and(|it| it.pause() == Some(Pause::Open));
        let is_unknown = |at: usize| {
            let token = &sentence.tokens[at];
            !sentence.is_marked(at) && token.term.is_none() && token.pause().is_none()
        };
        !is_aside && !clause.into_iter().any(is_unknown)
    })
}

fn has_half_a_gate(sentence: &Sentence<'_>) -> bool {
    sentence.has(Part::Check) != sentence.has(Part::Gate)
}

fn has_only_limits(sentence: &Sentence<'_>) -> bool {
    let has_order = [Part::Gate, Part::Chore, Part::Rest]
        .into_iter()
        .any(|it| sentence.has(it));
    !sentence.marks.is_empty() && !has_guard(sentence) && !has_order
}

fn bans_what_it_offers(sentence: &Sentence<'_>) -> bool {
    let spelt = |part| {
        let marks = sentence.marked(part).filter(|it| it.is_literal);
        marks.map(|it| &sentence.text[it.span(sentence.tokens)])
    };
    spelt(Part::Ban).any(|ban| spelt(Part::Offer).any(|offer| offer == ban))
}

/// "Commits must be signed off (git commit -s)".
fn bans_an_example(sentence: &Sentence<'_>) -> bool {
    sentence.has(Part::Need)
        && sentence.has(Part::Ban)
        && !sentence.tokens.iter().any(Token::forbids)
}

/// "npm only. No yarn."
fn bans_the_only_way(sentence: &Sentence<'_>) -> bool {
    sentence
        .marked(Part::Ban)
        .any(|ban| match &sentence.tokens[ban.tokens.end..] {
            [next, rest @ ..] => {
                next.is(Marker::Only) && rest.first().is_none_or(|it| it.pause().is_some())
            }
            [] => false,
        })
}

/// "Don't delete anything through the server" is less than all of it.
fn widens_to_the_server(sentence: &Sentence<'_>) -> bool {
    let from_ban = sentence.tokens.iter().skip_while(|it| !it.forbids());
    let mut verbs = from_ban
        .take_while(|it| it.pause().is_none())
        .filter_map(Token::verb);
    sentence.has(Part::Server)
        && !sentence.has(Part::Ban)
        && verbs.any(|it| !matches!(it, Verb::Use | Verb::Run | Verb::Access))
}

/// "Run the tests before a commit and never use --force" is an order and a ban.
fn hides_a_ban(sentence: &Sentence<'_>) -> bool {
    (0..sentence.tokens.len()).any(|at| {
        let [joint, ban, later @ ..] = &sentence.tokens[at..] else {
            return false;
        };
        let words = later
            .split(|it| it.pause().is_some())
            .next()
            .unwrap_or_default();
        let mut marks = sentence.marks_in(at..at + 2 + words.len());
        joint.is(Marker::And)
            && ban.is(Marker::Not)
            && words.iter().any(Token::is_spelt)
            && !sentence.has(Part::Ban)
            && !marks.any(|it| matches!(it.part, Part::Gate | Part::Rest))
    })
}

/// In "keep Claude out of secrets/" the name is no text to look for, as it is in a commit message.
fn bans_its_subject(sentence: &Sentence<'_>) -> bool {
    let is_filler = |it: &Mark| {
        sentence.tokens[it.tokens.clone()]
            .iter()
            .all(|it| it.is_any(&[Marker::Filler, Marker::Not]))
    };
    let is_message = |it: &Token| {
        matches!(
            it.term,
            Some(Term::Noun(Noun::Message | Noun::PullRequest) | Term::Verb(Verb::Commit))
        )
    };
    let is_name = |it: &Mark| {
        sentence
            .typed(it.tokens.start)
            .starts_with(char::is_uppercase)
    };
    sentence
        .marked(Part::Ban)
        .any(|it| is_filler(it) && is_name(it))
        && !sentence.tokens.iter().any(is_message)
}

/// The unmarked tokens of each clause that has a ban.
fn unread<'s>(sentence: &'s Sentence<'_>) -> impl Iterator<Item = usize> + 's {
    let clauses = sentence.marked(Part::Ban).map(|it| sentence.clause_of(it));
    let tokens = clauses.flat_map(|it| sentence.clauses[it].tokens.clone());
    tokens.filter(|it| !sentence.is_marked(*it))
}

/// "It may only be read in src/config.ts" leaves something open.
fn ignores_only(sentence: &Sentence<'_>) -> bool {
    let leaves_open = [
        Part::Except,
        Part::Offer,
        Part::Ask,
        Part::Without,
        Part::Existing,
        Part::Rest,
        Part::Outside,
    ];
    !sentence.tokens.iter().any(Token::forbids)
        && unread(sentence).any(|it| sentence.tokens[it].is(Marker::Only))
        && !leaves_open.into_iter().any(|it| sentence.has(it))
}

/// A path after "in" or "under" says where the ban holds, or where it doesn't.
fn ignores_a_path(sentence: &Sentence<'_>) -> bool {
    let is_place = |at: usize| {
        at > 0 && sentence.tokens[at - 1].is(Marker::In) && sentence.typed(at).contains('/')
    };
    let forbids_there = |at: usize| {
        let clause = sentence
            .clauses
            .iter()
            .position(|it| it.tokens.contains(&at));
        let is_order = |it: &Token| it.forbids() || it.is(Marker::Only);
        clause.is_some_and(|it| sentence.tokens_of(it).iter().any(is_order))
    };
    unread(sentence).any(|it| is_place(it) && forbids_there(it))
}

/// "Skip the GitHub MCP and use the CLI" is about a server.
fn ignores_the_server(sentence: &Sentence<'_>) -> bool {
    let is_about_tools = sentence.has(Part::Server)
        || sentence
            .marks
            .iter()
            .any(|it| it.banned == Some(Banned::Call));
    !is_about_tools && unread(sentence).any(|it| sentence.tokens[it].is(Marker::Server))
}

/// "Reject messages that start with WIP" doesn't ask for one that does.
fn requires_what_it_bans(sentence: &Sentence<'_>) -> bool {
    let turns_round = [
        Marker::Without,
        Marker::Unless,
        Marker::Else,
        Marker::Must,
        Marker::Report,
        Marker::Negation,
    ];
    sentence
        .marked(Part::Need)
        .filter(|it| it.is_literal)
        .any(|need| {
            let tokens = sentence.tokens_of(sentence.clause_of(need));
            let negations = tokens
                .iter()
                .filter(|it| it.is(Marker::Not) && !it.continues);
            negations.count() == 1 && !tokens.iter().any(|it| it.is_any(&turns_round))
        })
}

/// The files of one list are banned in one way.
fn splits_a_list(sentence: &Sentence<'_>) -> bool {
    let is_file = |it: &Mark| it.is_literal && it.banned.is_some_and(Banned::is_on_files);
    let is_joint =
        |it: &Token| it.is_any(&[Marker::And, Marker::Or]) || it.pause() == Some(Pause::Comma);
    sentence.marks.array_windows().any(|[first, second]| {
        let between = &sentence.tokens[first.tokens.end..second.tokens.start];
        is_file(first)
            && is_file(second)
            && first.banned != second.banned
            && between.iter().all(is_joint)
    })
}
