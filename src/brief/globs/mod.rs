//! The globs of a rule: the files that a text is about, as the project spells them.

mod folders;
mod phrase;
#[cfg(test)]
mod tests;
mod types;

use indexmap::IndexSet;

use super::outline::Clauses;
use crate::language::negation;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::{Area, Wording};
use crate::language::roles::Role;
use crate::language::words::words;
use crate::language::writing::without_closing_marks;
use phrase::{Phrase, Trust};

/// A subject is at most this many words.
const SUBJECT_WORDS: usize = 5;

#[derive(Debug, Default, PartialEq)]
pub struct Scope {
    /// Empty if the text names no files that can be told from the rest.
    pub globs: Vec<String>,
    /// The person's words for the files, where the globs don't say all of that.
    pub unsaid: Option<String>,
}

/// The scope of the text in a project with these files.
pub fn of(clauses: &Clauses, files: &[String]) -> Scope {
    let named = named_files(clauses);
    let phrase = Phrase::read(&named, files, Trust::Named);
    let globs = phrase.globs(files);
    let is_exact = !globs.is_empty() && (phrase.is_exact || ends_a_complaint(clauses));
    let unsaid = (!is_exact && !named.is_empty()).then_some(named);
    if !globs.is_empty() {
        return Scope { globs, unsaid };
    }
    let mut found = hints(clauses).into_iter();
    let globs = found.find_map(|(words, trust)| {
        let globs = Phrase::read(words, files, trust).globs(files);
        (!globs.is_empty()).then_some(globs)
    });
    Scope {
        globs: globs.unwrap_or_default(),
        unsaid,
    }
}

/// The globs for some words, if they say all that the words do and match some of the files.
pub fn exactly(words: &str, files: &[String]) -> Option<Vec<String>> {
    let phrase = Phrase::read(words, files, Trust::Named);
    Some(phrase.globs(files)).filter(|globs| phrase.is_exact && types::matches_any(globs, files))
}

/// The words that lead up to the conventions and say which files they are for.
fn named_files(clauses: &Clauses) -> String {
    let is_scope = |role: Role| matches!(role, Role::Files | Role::Task);
    let leading = clauses
        .list
        .iter()
        .take_while(|it| it.role.is_left_out() || is_scope(it.role));
    let mut named: IndexSet<_> = leading
        .filter(|it| is_scope(it.role))
        .map(|it| without_closing_marks(&clauses.text[it.span.clone()]))
        .collect();
    if named.is_empty() {
        named.extend(clauses.typed_as(Role::Files));
    }
    Vec::from_iter(named).join(", ")
}

/// Whether the files are named by the last words of a complaint: "it keeps writing sloppy SQL."
fn ends_a_complaint(clauses: &Clauses) -> bool {
    let Some(first) = clauses.list.iter().position(|it| !it.role.is_left_out()) else {
        return false;
    };
    let has_frame = clauses.list[..first]
        .iter()
        .any(|it| it.role == Role::Frame);
    has_frame && clauses.runs_on(first - 1) && clauses.ends_sentence(first)
}

/// Other words that may say which files are meant, the likeliest first.
fn hints(clauses: &Clauses) -> Vec<(&str, Trust)> {
    let mut hints = Vec::new();
    for role in [Role::Files, Role::Occasion, Role::Condition] {
        hints.extend(clauses.typed_as(role).map(|it| (it, Trust::Named)));
    }
    let kept = clauses.list.iter().filter(|it| !it.role.is_left_out());
    let kept: Vec<_> = kept.map(|it| &clauses.text[it.span.clone()]).collect();
    hints.extend(
        kept.first()
            .and_then(|it| subject(it))
            .map(|it| (it, Trust::Named)),
    );
    hints.extend(
        kept.iter()
            .filter_map(|it| place(it))
            .map(|it| (it, Trust::Mentioned)),
    );
    for role in [Role::Frame, Role::Aside] {
        hints.extend(clauses.typed_as(role).map(|it| (it, Trust::Complaint)));
    }
    let first = kept.first().filter(|it| !Area::Elsewhere.is_in(it));
    let first = first.filter(|it| !negation::starts_with_negation(it));
    hints.extend(first.map(|it| (*it, Trust::Mentioned)));
    hints
}

/// The "tests" of "tests should be table driven".
fn subject(clause: &str) -> Option<&str> {
    let subject = &clause[..Wording::Predicate.find(clause).next()?.start];
    (words(subject).count() <= SUBJECT_WORDS).then_some(subject)
}

/// The "in src/api" of "use zod in src/api", unless things are only put or found there.
fn place(clause: &str) -> Option<&str> {
    let (before, place) = clause.split_at(Area::Inside.find(clause).next()?.start);
    let is_output = Area::Placing.is_in(before);
    let end = Area::Elsewhere.find(place).next();
    (!is_output).then(|| &place[..end.map_or(place.len(), |it| it.start)])
}
