//! Telling a task that recurs from a correction that recurs.
//!
//! The classifier reads one text, and takes most tasks for one-off requests. That they recur is
//! only known here.

use crate::language::clauses::{clauses, sentences};
use crate::language::negation;
use crate::language::phrases::{Correcting, Phrases};
use crate::language::tasks::Task;
use crate::language::writing::Tongue;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intent {
    /// It asks for a piece of work.
    Task,
    /// It says how all work is to be done.
    Correction,
}

impl Intent {
    /// That of most of the wordings which show one.
    pub fn of_most<'a>(wordings: impl Iterator<Item = &'a str>) -> Option<Self> {
        let intents: Vec<_> = wordings.map(Self::of).collect();
        let count = |intent| intents.iter().filter(|it| **it == Some(intent)).count();
        let tasks = count(Self::Task);
        let corrections = count(Self::Correction);
        if tasks > corrections && tasks * 2 >= intents.len() {
            Some(Self::Task)
        } else if corrections > tasks && corrections * 2 >= intents.len() {
            Some(Self::Correction)
        } else {
            None
        }
    }

    /// The opening decides: a task may go on to say what it must not do.
    fn of(text: &str) -> Option<Self> {
        let sentence = &text[sentences(text).next()?];
        let mut pieces = clauses(sentence).map(|span| sentence[span].trim());
        let first = pieces.next()?;
        let is_ban =
            negation::starts_with_negation(first) || negation::bans(first).any(|ban| !ban.leads);
        let is_correction = is_ban
            || Correcting::Standing.is_in(first)
            || Correcting::Moment.is_in(first)
            || Correcting::Manner.starts(first)
            || Correcting::Closing.ends(first)
            || pieces
                .next()
                .is_some_and(|it| Correcting::Contrast.starts(it));
        if is_correction {
            return Some(Self::Correction);
        }
        let task = Task::read(first, Tongue::of(first));
        if Correcting::Manner.starts(&task.phrase) {
            return Some(Self::Correction);
        }
        let is_order = task.is_order && !task.is_verb_implied;
        (is_order || Correcting::Request.starts(first)).then_some(Self::Task)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_opening_tells_a_task_from_a_correction() {
        for (text, intent) in [
            ("address the review comments on my PR", Intent::Task),
            ("can you triage issue 9733, don't close it", Intent::Task),
            ("fix the tests that don't pass", Intent::Task),
            ("幫我看一下 PR 123", Intent::Task),
            (
                "write the tests with pytest, not unittest",
                Intent::Correction,
            ),
            ("please use pnpm", Intent::Correction),
            ("run the tests before you commit", Intent::Correction),
            ("don't touch the migrations", Intent::Correction),
        ] {
            assert_eq!(Intent::of(text), Some(intent), "{text}");
        }
    }
}
