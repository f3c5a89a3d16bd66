//! Whether a skill or subagent says of itself that it changes nothing.

use crate::check::report::MOST_PLACES;
use crate::check::subject::Subject;
use crate::format::Span;
use crate::language::clauses::{SENTENCE_REACH, sentence_before};
use crate::language::negation;
use crate::language::phrases::document::Limit;
use crate::language::phrases::{Joint, Phrases};
use crate::language::words::words;

pub(super) struct Claim {
    pub words: String,
    pub is_in_description: bool,
}

pub(super) fn claim(subject: Subject) -> Option<Claim> {
    in_prose(subject, |text, is_description| {
        let mut labels = Limit::ReadOnly.find(text).take(MOST_PLACES);
        labels
            .find(|span| is_about_itself(text, span, is_description))
            .or_else(|| first_denial(text, is_description))
    })
}

/// A statement that only the listed tools can be used.
pub(super) fn tool_limit(subject: Subject) -> Option<Claim> {
    in_prose(subject, |text, _| Limit::OnlyTheseTools.find(text).next())
}

fn in_prose(subject: Subject, find: impl Fn(&str, bool) -> Option<Span>) -> Option<Claim> {
    let description = subject.frontmatter.text("description").unwrap_or_default();
    for (text, is_in_description) in [(&*description, true), (subject.body(), false)] {
        if let Some(span) = find(text, is_in_description) {
            return Some(Claim {
                words: text[span].to_owned(),
                is_in_description,
            });
        }
    }
    None
}

/// Whether "read-only" is said of the file's own job.
fn is_about_itself(text: &str, span: &Span, is_description: bool) -> bool {
    let before = sentence_before(text, span.start);
    let after = text[span.end..].trim_start_matches([' ', '*', ',']);
    let is_label = words(before).next().is_none()
        || before.ends_with('(')
        || !text[span.clone()].is_ascii()
        || (after.starts_with(char::is_alphabetic) && Limit::SelfAfter.starts(after));
    (Limit::SelfBefore.ends(before) || (is_description && is_label))
        && !negation::is_negated(text, span.start)
}

fn first_denial(text: &str, is_description: bool) -> Option<Span> {
    let bans = negation::bans(text).map(|ban| ban.span);
    let others = Limit::find_any(text).filter_map(|(span, list)| {
        let denies = list == Limit::Inability || (is_description && list == Limit::Without);
        denies.then_some(span)
    });
    let mut starts: Vec<_> = bans.take(MOST_PLACES).collect();
    starts.extend(others.take(MOST_PLACES));
    starts.sort_by_key(|span| span.start);
    starts.iter().find_map(|start| denial(text, start))
}

/// The whole of "never modify or create any files", unless a condition narrows it.
fn denial(text: &str, start: &Span) -> Option<Span> {
    let rest = &text[start.end..text.floor_char_boundary(start.end + SENTENCE_REACH)];
    let denied = rest.split(['.', '\n', ';', '!', '—', ':']).next()?;
    let all: Vec<_> = words(denied).map(|word| word.text).collect();
    let [verb, between @ .., object] = all.as_slice() else {
        return None;
    };
    let is_whole = Limit::Change.is(verb)
        && between
            .iter()
            .all(|word| Limit::Change.is(word) || Limit::Filler.is(word))
        && Limit::Everything.is(object)
        && !Limit::OneFile.ends(denied)
        && !(Limit::Writing.is_in(denied) && Limit::Code.is(object));
    let before = sentence_before(text, start.start);
    if !is_whole || Joint::Condition.starts(before) || Limit::Narrowing.starts(before) {
        return None;
    }
    Some(start.start..start.end + denied.trim_end_matches(['*', ' ', ')']).len())
}
