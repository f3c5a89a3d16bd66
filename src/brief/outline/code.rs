//! Which parts of a text are code.

use super::Clause;
use crate::format::Span;
use crate::language::lexicon::Concept;
use crate::language::negation;
use crate::language::phrases::request::{PartOfSpeech, Wording};
use crate::language::phrases::{Joint, Phrases};
use crate::language::reading::{Reading, Shape};
use crate::language::roles::Role;
use crate::language::tasks;
use crate::language::writing::english::leading_verb;
use crate::language::writing::{Rewrite, without_closing_marks};

/// What the person put in backticks, what the tagger found, and each path and flag besides.
pub fn spans(reading: &Reading<'_>, tagged: Vec<Span>, clauses: &[Clause]) -> Vec<Span> {
    let text = reading.text;
    let mut spans = backticked(text);
    let marks: Vec<_> = named_marks(text)
        .filter(|it| !spans.iter().any(|code| code.contains(&it.start)))
        .collect();
    spans.extend(marks);
    let tagged = tagged
        .into_iter()
        .map(|span| before_prose(text, span))
        .filter(|span| !is_order(reading, &text[span.clone()]));
    let within_clauses = tagged.flat_map(|span| {
        let pieces = clauses
            .iter()
            .map(move |clause| span.start.max(clause.span.start)..span.end.min(clause.span.end));
        pieces.filter(|piece| !piece.is_empty())
    });
    let literals = reading.tokens.iter().filter(|token| match token.shape {
        // Only the tagger can tell `assets/icons` from "yes/no".
        Shape::Path => !text[token.span.clone()].split('/').all(is_word),
        Shape::Flag => true,
        Shape::Identifier => text[token.span.clone()].contains(['_', '=']),
        _ => false,
    });
    let whole: Vec<_> = calls(text)
        .chain(braces(text))
        .chain(templated(text))
        .collect();
    let literals = literals.map(|token| token.span.clone());
    let commands = clauses
        .iter()
        .filter(|clause| is_command(reading, clause))
        .map(|clause| clause.span.clone());
    for span in commands
        .chain(within_clauses)
        .chain(literals)
        .chain(whole.clone())
    {
        let mut span = trimmed(text, span);
        span.start += abbreviation_length(&text[span.clone()]);
        for unit in &whole {
            if unit.start < span.end && span.start < unit.end {
                span = span.start.min(unit.start)..span.end.max(unit.end);
            }
        }
        span.end += last_argument(text, &span);
        let overlaps = |other: &Span| other.start < span.end && span.start < other.end;
        // One plain word is as often prose as a program.
        let is_prose = text[span.clone()].chars().all(|c| c.is_lowercase())
            && clauses.iter().all(|clause| clause.span.start != span.start);

        let is_usable = !span.is_empty() && !is_prose && !text[span.clone()].contains(['`', '\n']);
        if is_usable && !spans.iter().any(overlaps) {
            spans.push(span);
        }
    }
    spans.sort_by_key(|span| span.start);
    // A flag or a path that follows a command belongs to it.
    spans.dedup_by(|next, kept| {
        let is_bare = !text[kept.clone()].starts_with('`');
        let is_adjacent = next.start == kept.end + 1 && text[kept.end..].starts_with(' ');
        let is_command = text[kept.clone()].contains(' ') || sets_variable(&text[kept.clone()]);
        let is_in_one_clause = clauses.iter().all(|clause| clause.span.start != next.start);
        let is_argument = text[next.clone()].starts_with('-')
            || (is_command && !text[next.clone()].starts_with('`'));
        let goes_on = is_bare && is_adjacent && is_in_one_clause && is_argument;
        if goes_on {
            kept.end = next.end;
        }
        goes_on
    });
    spans
}

pub fn sets_variable(word: &str) -> bool {
    let name = word.split_once('=').map_or("", |(name, _)| name);
    !name.is_empty() && name.chars().all(|c| c.is_ascii_uppercase() || c == '_')
}

/// A command ends before an article: "`pnpm patch` the package".
fn before_prose(text: &str, span: Span) -> Span {
    let unquoted = text[span.clone()]
        .split(['"', '\'', '`'])
        .next()
        .unwrap_or_default();
    let is_word =
        |it: &Span| unquoted[..it.start].ends_with(' ') && unquoted[it.end..].starts_with(' ');
    let article = PartOfSpeech::Article
        .find(unquoted)
        .filter(is_word)
        .find(|it| !Wording::Particle.is(&unquoted[it.clone()]));
    span.start..article.map_or(span.end, |it| span.start + it.start - 1)
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(char::is_alphabetic)
}

/// Whether what looks like a command is plain words that start with a verb: "audit src".
fn is_order(reading: &Reading<'_>, typed: &str) -> bool {
    let first = typed.split(' ').next().unwrap_or_default();
    let programs = [Concept::Program, Concept::WordProgram, Concept::Multitool];
    typed.split(' ').all(is_word)
        && typed.starts_with(char::is_lowercase)
        && tasks::is_verb(first)
        && !reading.lexicon.word(first).has_any(&programs)
}

/// Whether a whole step is a program and its arguments: "nix flake update".
fn is_command(reading: &Reading<'_>, clause: &Clause) -> bool {
    let typed = reading.text.get(clause.span.clone()).unwrap_or_default();
    let typed = without_closing_marks(typed);
    let Some((program, arguments)) = typed.split_once(' ') else {
        return false;
    };
    let programs = [Concept::Program, Concept::Multitool];
    let is_program = reading.lexicon.word(program).has_any(&programs)
        && program.starts_with(char::is_lowercase)
        && leading_verb(program).is_none();
    let is_prose = |word: &str| PartOfSpeech::find_any(word).any(|(it, _)| it.len() == word.len());
    let has_arguments =
        typed.is_ascii() && !typed.contains(',') && !arguments.split(' ').any(is_prose);
    (program == "cd" && !arguments.contains(' '))
        || (clause.role == Role::Step && is_program && has_arguments)
}

/// What stands in backticks, quotes, braces or a call's brackets.
pub fn enclosed(text: &str) -> Vec<Span> {
    let mut spans = backticked(text);
    for (open, close) in [('"', '"'), ('“', '”'), ('「', '」'), ('{', '}'), ('<', '>')] {
        spans.extend(between(text, open, close));
    }
    spans.extend(calls(text));
    spans
}

/// From each opening mark to the next closing one in its line.
fn between(text: &str, open: char, close: char) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut from = 0;
    while let Some(start) = text[from..].find(open).map(|at| from + at) {
        from = start + open.len_utf8();
        let line = text[from..].lines().next().unwrap_or_default();
        if let Some(length) = line
            .find(close)
            .filter(|_| !line.starts_with(' ') || open == '{')
        {
            from += length + close.len_utf8();
            spans.push(start..from);
        }
    }
    spans
}

/// The length of a "w/" or an "e.g." at the start, which looks like code, with the space after it.
fn abbreviation_length(code: &str) -> usize {
    if let Some((first, rest)) = code.split_once(". ")
        && Joint::Abbreviation.matches(first)
    {
        return code.len() - rest.len();
    }
    match Rewrite::Spelling.at_start(code) {
        Some((length, _)) if code[..length].contains('/') => {
            code.len() - code[length..].trim_start().len()
        }
        _ => 0,
    }
}

/// Each path with a placeholder in it: `pkg/<name>/main.go`.
fn templated(text: &str) -> impl Iterator<Item = Span> {
    let mut start = 0;
    text.split_inclusive(char::is_whitespace)
        .filter_map(move |chunk| {
            let path = without_closing_marks(chunk);
            let span = start..start + path.len();
            start += chunk.len();
            let is_templated = path.contains("/<") || path.contains(">/");
            (is_templated && path.is_ascii()).then_some(span)
        })
}

/// The length of an argument that has no token: `.`, `./...`, or the message of `-m`.
fn last_argument(text: &str, span: &Span) -> usize {
    let after = &text[span.end..];
    // The mark of a macro, since no sentence goes on with a comma after an exclamation.
    if after.starts_with("!,") {
        return 1;
    }
    let is_folder = |end: &&str| *end != " ." || text[span.clone()].contains(' ');
    let mut ends = [" ./...", " .", "::"].into_iter().filter(is_folder);
    let is_whole = |rest: &str| !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '/');
    if let Some(end) = ends.find(|end| after.strip_prefix(end).is_some_and(is_whole)) {
        return end.len();
    }
    let last_word = text[span.clone()].rsplit(' ').next().unwrap_or_default();
    let rest = text[span.end..].lines().next().unwrap_or_default();
    match rest.strip_prefix(" \"").and_then(|quoted| quoted.find('"')) {
        Some(length) if last_word.starts_with('-') => length + " \"\"".len(),
        _ => 0,
    }
}

/// Punctuation that a sentence speaks of: "don't use !!".
fn named_marks(text: &str) -> impl Iterator<Item = Span> {
    text.match_indices(' ').filter_map(|(space, _)| {
        let start = space + 1;
        let end = text.len() - text[start..].trim_start_matches(['!', '?', ';']).len();
        if end == start
            || text[end..].starts_with(|c: char| c.is_ascii_graphic() && !",.".contains(c))
        {
            return None;
        }
        let before = text[..space].rsplit([' ', '，']).next()?;
        (Wording::Dangling.ends(before) || negation::has_negation(before)).then_some(start..end)
    })
}

/// Each `{…}`, with the sign that makes it a variable.
fn braces(text: &str) -> impl Iterator<Item = Span> {
    let all = between(text, '{', '}').into_iter();
    all.map(|span| {
        let start = text[..span.start].trim_end_matches(['$', '#', '%']).len();
        start..text.len() - text[span.end..].trim_start_matches('}').len()
    })
}

/// Each `name(…)`.
fn calls(text: &str) -> impl Iterator<Item = Span> {
    between(text, '(', ')').into_iter().filter_map(|brackets| {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.:$".contains(c);
        let before = &text[..brackets.start];
        let start = before.trim_end_matches(is_in_name).len();
        let is_call = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '$')
            && text[brackets.clone()].is_ascii()
            && &text[brackets.clone()] != "(s)";
        is_call.then_some(start..brackets.end)
    })
}

/// The code spans and fenced blocks, with their backticks.
fn backticked(text: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut from = 0;
    while let Some(start) = text[from..].find('`').map(|at| from + at) {
        let inside = text[start..].trim_start_matches('`');
        from = text.len() - inside.len();
        let fence = &text[start..from];
        if let Some(length) = inside.find(fence) {
            from += length + fence.len();
            spans.push(start..from);
        }
    }
    spans
}

/// The span without the sentence's punctuation. A dot by itself is an argument.
fn trimmed(text: &str, span: Span) -> Span {
    let typed = &text[span.clone()];
    if text[span.end..].starts_with(" *")
        && !text[span.end + 2..].starts_with(char::is_alphanumeric)
    {
        return span.start..span.end + 2;
    }
    if typed.ends_with(" .") {
        return span;
    }
    let start = span.end - typed.trim_start().len();
    start..start + without_closing_marks(typed).len()
}
