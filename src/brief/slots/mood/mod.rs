//! Whether a text orders a command, or bans it, keeps it for the person or only mentions it.
//!
//! A hook runs what is ordered, so any doubt gives another mood.

mod judge;
mod words;

use serde::Serialize;

use super::Moment;
use super::clauses::Clause;
use crate::format::Span;
use crate::language::reading::Reading;
use judge::Judge;
use words::Words;

/// What a text wants of a command or other work. Of two mentions, the later variant counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mood {
    /// It is reported, permitted, wanted only sometimes, or part of the moment.
    Mentioned,
    /// Its own clause plainly orders it.
    Ordered,
    /// It is left to the person, or waits for their word.
    Reserved,
    /// It is turned down at the text's moment: "don't run the tests before a commit".
    Declined,
    /// It is forbidden outright.
    Banned,
}

/// The mood of each part of a text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moods(Vec<Mention>);

#[derive(Clone, Debug, PartialEq)]
struct Mention {
    span: Span,
    command: Option<String>,
    /// Whether it is a command, or a word for a check.
    is_work: bool,
    mood: Mood,
}

impl Moods {
    pub(super) fn read(
        reading: &Reading<'_>,
        clauses: &[Clause<'_, '_>],
        moment: Option<(Moment, Option<&str>)>,
    ) -> Self {
        let words = Words::of(reading, moment);
        let judge = Judge::new(&words, clauses);
        let mut mentions = Vec::new();
        for (index, clause) in clauses.iter().enumerate() {
            let context = judge.context(index);
            for (at, item) in clause.items.iter().enumerate() {
                mentions.push(Mention {
                    span: reading.span(&item.tokens),
                    command: item.command().map(str::to_owned),
                    is_work: words.is_work(item),
                    mood: judge.mood(&context, at),
                });
            }
        }
        Self(mentions)
    }

    /// The mood of one of the slots' commands, over all the places where the text names it.
    pub fn of_command(&self, command: &str) -> Mood {
        let mentions = self.0.iter();
        let own = mentions.filter(|mention| mention.command.as_deref() == Some(command));
        own.map(|mention| mention.mood)
            .max()
            .unwrap_or(Mood::Mentioned)
    }

    /// The mood of the word at an offset of the composed text. A common word has that of the next
    /// word, or at the end that of the last.
    pub fn at(&self, offset: usize) -> Mood {
        let next = self.0.partition_point(|mention| mention.span.end <= offset);
        let mention = self.0.get(next).or(self.0.last());
        mention.map_or(Mood::Mentioned, |mention| mention.mood)
    }

    /// Whether any command or check is ordered.
    pub fn orders_work(&self) -> bool {
        let mut work = self.0.iter().filter(|mention| mention.is_work);
        work.any(|mention| mention.mood == Mood::Ordered)
    }
}
