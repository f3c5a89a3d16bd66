//! Finding the deeds that would ban more than was said, if they were taken by themselves.

use super::deed::Deed;
use super::sentence::Sentence;
use crate::language::bans::{Banned, Part, Pause, Token};
use crate::language::phrases::guard::Marker;

/// "Never git add with a wildcard, like git add *".
pub fn is_narrowed_by_next(sentence: &Sentence<'_>, deed: &Deed<'_>, deeds: &[Deed<'_>]) -> bool {
    let longer = format!("{} ", deed.what.typed);
    let is_example = |it: &Deed<'_>| it.clause == deed.clause && it.what.typed.starts_with(&longer);
    let next = sentence.tokens[deed.end..].iter().find_map(Token::pause);
    let is_in_parentheses =
        |it: &Deed<'_>| it.start > deed.start && it.what.typed.starts_with(&longer);
    (deed.says(Marker::Example) && deeds.iter().any(is_example))
        || (next == Some(Pause::Open) && deeds.iter().any(is_in_parentheses))
}

/// "No rm with a wildcard" and "no push on Fridays" are less than a ban on the command, even
/// where the tagger marked no limit.
pub fn has_unread_limit(sentence: &Sentence<'_>, deed: &Deed<'_>) -> bool {
    let rest = &sentence.tokens[deed.end..sentence.clauses[deed.clause].tokens.end.max(deed.end)];
    let unmarked = sentence.marks.iter().find(|it| it.tokens.start >= deed.end);
    let unmarked = unmarked.map_or(rest.len(), |it| rest.len().min(it.tokens.start - deed.end));
    let Some((first, later)) = rest[..unmarked].split_first() else {
        return false;
    };
    let is_unknown = |it: &Token| it.term.is_none();
    let is_command = deed.banned == Banned::Run;
    if first.is_any(&[Marker::With, Marker::Without, Marker::When, Marker::Unless]) {
        later
            .iter()
            .find(|it| !it.is(Marker::Filler))
            .is_some_and(is_unknown)
    } else if first.is(Marker::In) {
        is_command && later.first().is_some_and(is_unknown)
    } else {
        is_command && first.is(Marker::Before) && !deed.has(Part::Ask)
    }
}

/// Whether the words only say in general what a later ban spells out: "no barrel files: never
/// create an index.ts". After an "or" that would be one more ban.
pub fn is_spelt_out(sentence: &Sentence<'_>, deed: &Deed<'_>, deeds: &[Deed<'_>]) -> bool {
    let stops = |it: &Deed<'_>| sentence.clauses[it.clause].stops;
    let Some(next) = deeds.iter().find(|it| it.start >= deed.end) else {
        return false;
    };
    let mut between = sentence.tokens[deed.end..next.start].iter();
    let is_added = between.any(|it| it.is_any(&[Marker::And, Marker::Or, Marker::Also]));
    !deed.what.is_literal && next.what.is_literal && stops(next) == stops(deed) && !is_added
}
