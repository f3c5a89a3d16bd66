//! The work that a text names, each piece with what the text wants of it.

use crate::brief::{Mood, Slots};
use crate::format::Span;

use crate::language::phrases::Phrases;

/// Commands, files, chores or facts that a text names.
pub(super) struct Work<T>(Vec<(T, Mood)>);

impl Work<String> {
    pub fn commands(slots: &Slots) -> Self {
        let with_mood = |command: &String| (command.clone(), slots.moods.of_command(command));
        Self(slots.commands.iter().map(with_mood).collect())
    }

    pub fn files(text: &str, slots: &Slots) -> Self {
        let with_mood = |path: &String| {
            let moods = text.match_indices(path).map(|(at, _)| slots.moods.at(at));
            (path.clone(), moods.max().unwrap_or(Mood::Mentioned))
        };
        Self(slots.paths.iter().map(with_mood).collect())
    }
}

impl<T: Phrases> Work<T> {
    /// The lists of a topic whose words the text has, outside the command that has to wait.
    pub fn in_words(text: &str, slots: &Slots) -> Self {
        let mut waiting: Vec<Span> = Vec::new();
        if let Some(gated) = &slots.gated_command {
            waiting.extend(
                text.match_indices(gated)
                    .map(|(at, _)| at..at + gated.len()),
            );
        }
        let mut work = Vec::new();
        for &list in T::ALL {
            let starts = list.find(text).map(|span| span.start);
            let own = starts.filter(|start| !waiting.iter().any(|span| span.contains(start)));
            if let Some(mood) = own.map(|start| slots.moods.at(start)).max() {
                work.push((list, mood));
            }
        }
        Self(work)
    }
}

impl<T: Clone> Work<T> {
    /// What the text doesn't turn down. The rest is not even offered.
    pub fn open(&self) -> Vec<T> {
        let open = self.0.iter().filter(|(_, mood)| !is_turned_down(*mood));
        open.map(|(piece, _)| piece.clone()).collect()
    }

    /// Whether the text plainly orders all that it leaves open.
    pub fn is_ordered(&self) -> bool {
        self.0.iter().all(|(_, mood)| *mood != Mood::Mentioned)
    }

    pub fn turned_down(&self) -> Vec<T> {
        let refused = self.0.iter().filter(|(_, mood)| is_turned_down(*mood));
        refused.map(|(piece, _)| piece.clone()).collect()
    }
}

pub(super) fn is_turned_down(mood: Mood) -> bool {
    matches!(mood, Mood::Reserved | Mood::Declined | Mood::Banned)
}
