//! Finding paths.

use std::ops::Range;

use crate::language::endings::singular;
use crate::language::lexicon::{Concept, Concepts};
use crate::language::phrases::{FileWord, Phrases};
use crate::language::reading::{Reading, Shape};

const MOST_HYPHENS: usize = 8;

/// The path that the token is or starts, as typed.
pub fn at<'a>(reading: &Reading<'a>, index: usize) -> Option<(&'a str, Range<usize>)> {
    let token = &reading.tokens[index];
    if !matches!(token.shape, Shape::Path | Shape::Word | Shape::Identifier) {
        return None;
    }
    let joined = (index + 1..reading.tokens.len())
        .take(MOST_HYPHENS)
        .take_while(|&next| reading.gap_before(next) == "-")
        .count();
    let tokens = index..index + 1 + joined;
    let typed = reading.typed(&tokens);
    let own = reading.at(index);
    let is_word = own.has(Concept::Plain) || own.meets(Concepts::GRAMMAR);
    let before = index
        .checked_sub(1)
        .map_or(Concepts::NONE, |before| reading.at(before));
    let after = reading.at(tokens.end);
    let is_object = follows_verb(reading, index);
    let ends_phrase = reading
        .tokens
        .get(tokens.end)
        .is_none_or(|next| next.is_break() || next.shape == Shape::Sign)
        || after.meets(Concepts::GRAMMAR)
        || after.has(Concept::Plain);
    let is_path = match token.shape {
        Shape::Path => !is_slash_command(typed) || is_object,
        _ if is_word && joined == 0 => false,
        _ if after.has(Concept::FolderWord) => {
            own.has(Concept::Folder)
                || !FileWord::NoFolderName.matches(reading.word(tokens.end - 1))
        }
        _ if before.has(Concept::FolderWord)
            && singular(reading.word(index - 1)).is_none()
            && reading.tokens[index - 1].shape == Shape::Word =>
        {
            ends_phrase
        }
        _ if own.has(Concept::FileName) => {
            is_object || typed.contains(|c: char| c.is_uppercase() || c == '_')
        }
        Shape::Identifier => {
            is_object
                && !own.has(Concept::Technology)
                && (token.in_code || typed.contains('.'))
                && !typed.contains(['=', '@', ':', '#'])
        }
        _ => {
            is_object
                && ends_phrase
                && (token.in_code
                    || (own.has(Concept::Folder)
                        && !before.has(Concept::Not)
                        && !FileWord::Protected.matches(reading.word(index - 1))
                        && !own.has_any(&[Concept::Secret, Concept::Danger, Concept::Check])))
        }
    };
    is_path.then(|| (typed.strip_prefix('@').unwrap_or(typed), tokens))
}

/// Whether a verb of editing or reading stands before the token, with only common words between.
fn follows_verb(reading: &Reading<'_>, index: usize) -> bool {
    let is_filler = |at: &usize| {
        reading
            .at(*at)
            .has_any(&[Concept::Plain, Concept::FileWord])
            && !reading.at(*at).meets(Concepts::GRAMMAR)
    };
    let verb = (index.saturating_sub(5)..index)
        .rev()
        .find(|at| !is_filler(at));
    verb.is_some_and(|verb| reading.at(verb).has_any(&[Concept::Edit, Concept::Read]))
}

fn is_slash_command(path: &str) -> bool {
    let system = [
        "etc", "usr", "var", "tmp", "opt", "home", "mnt", "srv", "data", "dist", "src", "vendor",
        "build", "docs",
    ];
    path.strip_prefix('/')
        .is_some_and(|name| !name.contains(['/', '.', '*']) && !system.contains(&name))
}
