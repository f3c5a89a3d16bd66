//! What work is for, where the task clause gives only its means, or breaks off early.

use super::work::is_step;
use super::{MOST_CLAUSES, Topic};
use crate::brief::outline::{Clauses, Outline};
use crate::language::phrases::Phrases;
use crate::language::phrases::request::TaskWord;
use crate::language::roles::Role;
use crate::language::tasks::{self, Subject, Task};

impl Topic {
    /// "Go through the components" says little without "and list the long ones". Where the task is
    /// only a means, the purpose takes its place.
    pub(super) fn add_purpose(&mut self, clauses: &Clauses, outline: &Outline, at: usize) {
        let Some(means) = self.task.clone() else {
            return;
        };
        let is_command = has_command(clauses, at);
        if is_command && let Some(subject) = Subject::run_in(clauses.typed(at)) {
            // The subject says what the program is run for.
            self.subject = Some(subject);
            self.task = None;
            self.example = None;
            return;
        }
        let is_looking = matches!(means.action, Some("read" | "review" | "run" | "other"));
        if !(is_command || is_looking) || !means.sought_words.is_empty() {
            return;
        }
        let Some(typed) = self.purpose_after(clauses, at, &means) else {
            return;
        };
        let purpose = Task::read(typed, self.tongue);
        let is_anywhere = means
            .object_words
            .iter()
            .all(|it| TaskWord::Everywhere.matches(it));
        let is_sought_likelier = self.chance_of(&purpose.object_words.join(" "))
            >= self.chance_of(&means.object_words.join(" "));
        let is_replaced = if is_command {
            self.subject.is_none()
        } else {
            purpose.is_change() && (is_anywhere || self.subject.is_none())
        };
        if is_replaced && !purpose.object_words.is_empty() {
            self.take_task(typed, outline);
        }
        if let Some(task) = &mut self.task {
            task.does = means.followed_by(&purpose, self.tongue);
            task.has_purpose = task.does != means.does;
            if !is_replaced && purpose.action == Some("find") && is_sought_likelier {
                task.sought_words = purpose.object_words;
            }
        }
    }

    /// The first later step that says what is sought or changed, or else one joined to the task.
    fn purpose_after<'a>(&self, clauses: &'a Clauses, at: usize, task: &Task) -> Option<&'a str> {
        let later = at + 1..clauses.list.len().min(MOST_CLAUSES);
        let steps = later
            .filter(|it| is_step(clauses.list[*it].role) || clauses.list[*it].role == Role::Task);
        let mut in_prose = steps.filter(|it| !has_command(clauses, *it));
        let is_joined = |index: usize| {
            let joiner = &clauses.list[index - 1];
            index == at + 2 && joiner.role == Role::Joiner && !joiner.is_marker
        };
        let found = in_prose.find(|index| {
            let typed = clauses.typed(*index);
            let is_new = !task.phrase.contains(&tasks::bare(typed));
            let completes = is_joined(*index) && task.other_words.is_empty();
            let is_own_clause = clauses.list[index - 1].role == Role::Joiner
                || !clauses.marks_after(index - 1).trim().is_empty();
            is_new && is_own_clause && (completes || tasks::is_purpose(typed, self.tongue))
        });
        found.map(|index| clauses.typed(index))
    }

    /// The clause with those after it that go on with its sentence: "go over the views" and "for
    /// accessibility".
    pub(super) fn continued(&self, clauses: &Clauses, at: usize) -> String {
        let mut text = clauses.typed(at).to_owned();
        for next in at + 1..clauses.list.len().min(MOST_CLAUSES) {
            let rest = clauses.typed(next);
            let role = clauses.list[next].role;
            let gap = clauses.marks_after(next - 1);
            let is_parted = gap.contains(|c: char| c != ' ' && c != '、');
            let is_content = is_step(role) || matches!(role, Role::Files | Role::Convention);
            if is_parted || !is_content || has_command(clauses, next) {
                break;
            }
            let is_under_way = next > at + 1 && !self.tongue.is_unspaced();
            if !is_under_way && !tasks::continues(&text, rest, self.tongue) {
                break;
            }
            let span = clauses.list[at].span.start..clauses.list[next].span.end;
            text = clauses.text[span].to_owned();
        }
        tasks::first_sentence(&text).to_owned()
    }
}

fn has_command(clauses: &Clauses, index: usize) -> bool {
    let clause = &clauses.list[index].span;
    let mut inside = clauses.code.iter().filter(|it| clause.contains(&it.start));
    inside.any(|span| clauses.text[span.clone()].contains(' '))
}
