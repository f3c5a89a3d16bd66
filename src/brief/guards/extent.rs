//! Where a spelt thing starts and ends, if its mark took in words beside it or stops short.

use std::ops::Range;

use super::phrase::{concepts, is_name, is_program, is_subcommand};
use super::sentence::Sentence;
use crate::language::bans::{Banned, Mark, Part, Token};
use crate::language::lexicon::Concept;
use crate::language::phrases::guard::{Marker, Noun, Term, is_jargon};

/// The tokens that spell the marked thing out. `None` if it is described in words.
pub fn spelt(sentence: &Sentence<'_>, mark: &Mark) -> Option<Range<usize>> {
    let own = mark.tokens.clone();
    let is_spelt = |at: &usize| sentence.tokens[*at].is_spelt();
    let is_thing = mark
        .banned
        .is_some_and(|it| it == Banned::Add || it.is_on_files());
    let is_command = mark.banned == Some(Banned::Run) || mark.part == Part::Gate;
    let has_quote = sentence.tokens[own.clone()].iter().any(Token::is_quoted);
    if is_thing && (!mark.is_literal || has_quote) {
        // "Inline style={{ }}".
        return Some(own.clone().find(is_spelt)?..own.clone().rfind(is_spelt)? + 1);
    }
    if is_command && lacks_its_program(sentence, own.start) {
        return Some(own.start - 1..own.start + 1);
    }
    if !mark.is_literal || matches!(mark.part, Part::Chore | Part::Rest) {
        return None;
    }
    let mut tokens = own.clone();
    let is_ascii = |at: &usize| sentence.typed(*at).is_ascii();
    if let (Some(first), false) = (own.clone().find(is_ascii), mark.part == Part::In) {
        tokens = first..first + (first..own.end).take_while(is_ascii).count();
    }
    if mark.banned == Some(Banned::Add) {
        tokens = without_descriptions(sentence, tokens);
    } else if tokens.len() > 1 && ends_in_prose(sentence, &tokens) {
        tokens.end -= 1;
    } else if lacks_its_argument(sentence, &tokens) {
        tokens.end += 1;
    }
    Some(tokens)
}

/// The "push" of "docker push".
fn lacks_its_program(sentence: &Sentence<'_>, first: usize) -> bool {
    first > 0
        && !sentence.is_marked(first - 1)
        && sentence.tokens[first - 1].term.is_none()
        && is_program(sentence.typed(first - 1))
        && is_subcommand(sentence.typed(first))
}

/// Code without the words that say what it is: "TypeScript enums", "!! operator", ":latest image".
fn without_descriptions(sentence: &Sentence<'_>, mut tokens: Range<usize>) -> Range<usize> {
    let is_product = |at: usize| {
        matches!(sentence.tokens[at].term, Some(Term::FileType(_)))
            || concepts(&sentence.typed(at).to_lowercase()).has(Concept::Technology)
    };
    if tokens.len() > 1 && is_product(tokens.start) {
        let later = tokens
            .clone()
            .skip(1)
            .find(|it| sentence.tokens[*it].pause().is_none());
        tokens.start = later.unwrap_or(tokens.start);
    }
    let last = tokens.end - 1;
    let word = sentence.typed(last);
    let is_english = sentence.tokens[last].term.is_none() && is_name(word) && !is_jargon(word);
    let follows_code = tokens.len() == 2
        && sentence.tokens[tokens.start].is_spelt()
        && sentence.typed(tokens.start).len() > 2;
    if tokens.len() > 1
        && (sentence.tokens[last].is(Marker::CodeWord) || (follows_code && is_english))
    {
        tokens.end -= 1;
    }
    tokens
}

/// "npm commands", "gh release create emails everyone", "--mirror push my branches".
fn ends_in_prose(sentence: &Sentence<'_>, tokens: &Range<usize>) -> bool {
    let last = &sentence.tokens[tokens.end - 1];
    let word = sentence.typed(tokens.end - 1);
    let is_label = last.is_any(&[Marker::CodeWord, Marker::CommandWord, Marker::FolderWord]);
    let next = sentence.tokens.get(tokens.end);
    let goes_on =
        next.is_some_and(|it| it.pause().is_none() && !matches!(it.term, Some(Term::Marker(_))));
    let is_inflected =
        word.ends_with('s') && word.chars().all(char::is_lowercase) && !is_subcommand(word);
    let follows_lone_flag = tokens.len() == 2 && sentence.typed(tokens.start).starts_with("--");
    (is_inflected && (is_label || (tokens.len() > 2 && goes_on)))
        || (follows_lone_flag && last.verb().is_some())
}

/// "python -m unittest", "./deploy.sh production".
fn lacks_its_argument(sentence: &Sentence<'_>, tokens: &Range<usize>) -> bool {
    let last = sentence.typed(tokens.end - 1);
    let takes_one = last == "-m" || (tokens.len() == 1 && last.ends_with(".sh"));
    let Some(next) = sentence.tokens.get(tokens.end) else {
        return false;
    };
    let word = sentence.typed(tokens.end);
    let ends_phrase = |it: &Token| it.pause().is_some() || matches!(it.term, Some(Term::Marker(_)));
    takes_one
        && !sentence.tokens[tokens.end - 1].is_quoted()
        && !sentence.is_marked(tokens.end)
        && matches!(next.term, None | Some(Term::Noun(Noun::Production)))
        && is_name(word)
        && !word.ends_with('s')
        && sentence.tokens.get(tokens.end + 1).is_none_or(ends_phrase)
}
