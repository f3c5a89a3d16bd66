//! Finding the work that a skill or subagent is for.

use super::{MOST_CLAUSES, Topic, typed};
use crate::brief::outline::{Clauses, Outline};
use crate::claude::facts::Kind;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::{TaskWord, Wording};
use crate::language::roles::Role;
use crate::language::tasks::{self, Subject, Task};
use crate::language::writing::{Tongue, joined};

impl Topic {
    pub(super) fn find_work(&mut self, clauses: &Clauses, outline: &Outline) {
        let mut occasions = clauses.typed_as(Role::Occasion);
        self.occasion = occasions.find_map(|it| tasks::situation(it, self.tongue));
        self.take_first(clauses, outline, |role, _| role == Role::Task);
        // "Before an upgrade" is no clause that could follow "when", and a start phrase says when.
        let mut lead_ins = clauses.typed_as(Role::Joiner);
        let is_beside = self.task.is_some() && lead_ins.any(|it| Wording::Beside.is(it));
        if is_beside || (self.kind == Kind::Skill && !self.start_phrases.is_empty()) {
            self.occasion = None;
        }
        // "Pull the log" is only how a red build is looked into.
        let is_looking = self.task.as_ref().is_some_and(|it| !it.is_change());
        if (self.subject.is_none() || (is_looking && self.is_trouble()))
            && let Some(occasion) = &self.occasion
        {
            let is_trouble = self.is_trouble();
            let is_response = |it: &Subject| {
                if is_trouble {
                    it.is_trouble()
                } else {
                    it.is_reply()
                }
            };
            self.subject = Subject::named_in(occasion, is_response).or(self.subject);
        }
        if self.task.is_none()
            && self.subject.is_none()
            && !self.is_trouble()
            && let Some(typed) = clauses.typed_as(Role::Occasion).next()
            && tasks::is_task_itself(typed, self.tongue)
        {
            // "When adding a route" names a task, and "when CI is red" does not.
            self.occasion = None;
            self.take_task(typed, outline);
        }
        if self.kind == Kind::Subagent
            && self.task.is_none()
            && self.subject.is_none()
            && !self.is_trouble()
            && let Some(occasion) = &self.occasion
            && let Some(within) = tasks::task_within(occasion, self.tongue)
            && self.take_task(&within, outline)
        {
            self.occasion = None;
        }
        // A subagent is delegated to for what it does, whatever starts it.
        let is_named = self.occasion.is_some() && (self.kind == Kind::Skill || self.is_trouble());
        if self.task.is_some() || self.subject.is_some() || is_named {
            return;
        }
        match self.start_phrases.first().cloned() {
            Some(phrase) if self.kind == Kind::Skill => {
                self.gist = tasks::gist(&typed(clauses, is_step).join("\n"), self.tongue);
                self.read_start_phrase(&phrase);
            }
            _ => self.guess_work(clauses, outline),
        }
    }

    /// Takes the task from the first wanted clause that has one.
    fn take_first(
        &mut self,
        clauses: &Clauses,
        outline: &Outline,
        is_wanted: impl Fn(Role, &str) -> bool,
    ) -> bool {
        for (at, clause) in clauses.list.iter().enumerate().take(MOST_CLAUSES) {
            let typed = clauses.typed(at);
            if !is_wanted(clause.role, typed) {
                continue;
            }
            if self.take_task(&self.continued(clauses, at), outline)
                || self.take_task(typed, outline)
            {
                if self.kind == Kind::Subagent {
                    self.add_purpose(clauses, outline, at);
                }
                return true;
            }
        }
        false
    }

    /// "Push the docs" says what is done, and "ship it" does not.
    fn read_start_phrase(&mut self, phrase: &str) {
        let task = Task::read(phrase, self.tongue);
        self.subject = Subject::of(&task);
        if self.subject.is_none() && task.starts_with_verb && task.object.is_some() {
            self.task = Some(task);
        }
    }

    /// Without a task, a subagent's first step is its task. A skill's first step is only where it
    /// starts, so the complaint says more.
    fn guess_work(&mut self, clauses: &Clauses, outline: &Outline) {
        let steps = typed(clauses, is_step);
        let tongue = self.tongue;
        let is_ordered = |role: Role, typed: &str| is_step(role) && is_order(typed, tongue);
        if self.kind == Kind::Subagent && self.take_first(clauses, outline, is_ordered) {
            return;
        }
        let is_talk = |role: Role| role.is_left_out() || matches!(role, Role::Task | Role::Fact);
        let talk = typed(clauses, is_talk).concat();
        if let Some(phrase) = tasks::task_within(&talk, self.tongue) {
            self.take_task(&phrase, outline);
            return;
        }
        let is_made = |it: &Subject| !it.is_for("review");
        self.subject =
            Subject::named_in(&talk, is_made).or_else(|| Subject::run_in(&steps.join("\n")));
        if self.subject.is_some() {
            return;
        }
        let words = self.likeliest_words(2);
        let words = words
            .iter()
            .fold(String::new(), |all, it| joined(&all, &it.typed));
        // Our glossary knows too few words of other languages to say a task with.
        let task = clauses.typed_as(Role::Task).next();
        let last_resort = match task {
            Some(task) if tongue != Tongue::English => task,
            _ if words.is_empty() => &self.first_instruction,
            _ => &words,
        };
        self.task = Some(Task::read(last_resort, self.tongue)).filter(|it| !it.phrase.is_empty());
    }

    /// Takes the words as the task, if they or a part of them are one.
    pub(super) fn take_task(&mut self, typed: &str, outline: &Outline) -> bool {
        let mut typed = typed.to_owned();
        if !Task::read(&typed, self.tongue).is_clear {
            match tasks::task_within(&typed, self.tongue) {
                Some(part) => typed = part,
                None => return false,
            }
        }
        if self.kind == Kind::Subagent
            && let Some(acting) = tasks::acting_as(&typed, self.tongue)
        {
            typed = acting;
        }
        let mut values = Vec::new();
        for argument in &outline.arguments {
            let placeholder = format!("<{}>", argument.name);
            let value = argument.example.clone().unwrap_or(placeholder);
            values.push((value, argument.name.as_str()));
        }
        let general = tasks::generalised(&typed, self.tongue, &values);
        let task = Task::read(&general, self.tongue);
        // "Split them up" and "tell me why" name nothing.
        let first_of_target = task.target.as_deref().and_then(|it| it.split(' ').next());
        if task.phrase.is_empty() || first_of_target.is_some_and(|it| TaskWord::Pronoun.matches(it))
        {
            return false;
        }
        self.subject = Subject::of(&task);
        if self.subject.is_none() && task.action.is_none_or(|it| it == "run") {
            self.subject = Subject::run_in(&typed);
        }
        let example = Task::read(&typed, self.tongue);
        let is_placeholder = |(value, _): &(String, &str)| value.len() == 1;
        let is_sayable = !typed.contains('<')
            && !values.iter().any(is_placeholder)
            && example.is_order == task.is_order;
        self.example = Some(if is_sayable { example } else { task.clone() });
        self.task = Some(task);
        true
    }
}

fn is_order(typed: &str, tongue: Tongue) -> bool {
    let task = Task::read(typed, tongue);
    task.is_order && !task.is_verb_implied
}

pub(super) fn is_step(role: Role) -> bool {
    matches!(role, Role::Step | Role::Report)
}
