//! What a text is about, read once. Its name, its description and its trigger prompts follow from
//! that.

mod name;
#[cfg(test)]
mod tests;

use super::outline::{Clauses, Outline};
use crate::claude::facts::Kind;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::TaskWord;
use crate::language::roles::Role;
use crate::language::tasks::{self, Frames, Gaps, Manner, Subject, Task, glossary};
use crate::language::writing::Tongue;

/// No more clauses of a text are searched for its topic.
const MOST_CLAUSES: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    pub(super) kind: Kind,
    pub(super) tongue: Tongue,
    /// Without the values that change each time.
    pub(super) task: Option<Task>,
    /// The task as it was typed, with its values.
    pub(super) example: Option<Task>,
    pub(super) occasion: Option<String>,
    pub(super) start_phrases: Vec<String>,
    pub(super) subject: Option<&'static Subject>,
    /// The ways of replying that an output style asks for.
    pub(super) manners: Vec<&'static Manner>,
    /// The first thing that the text asks for.
    pub(super) first_instruction: String,
    /// English words for the files that a rule is about.
    file_words: Vec<String>,
}

impl Topic {
    pub fn of(clauses: &Clauses, outline: &Outline, kind: Kind) -> Self {
        let instructions = typed(clauses, |role| !role.is_left_out());
        let phrases = outline.start_phrases.iter().map(|it| it.trim().to_owned());
        let mut topic = Self {
            kind,
            tongue: clauses.tongue,
            task: None,
            example: None,
            occasion: None,
            start_phrases: phrases.filter(|it| !it.is_empty()).collect(),
            subject: None,
            manners: Vec::new(),
            first_instruction: tasks::bare(instructions.first().unwrap_or(&"")),
            file_words: Vec::new(),
        };
        match kind {
            Kind::Skill | Kind::Subagent => topic.find_work(clauses, outline),
            Kind::OutputStyle => topic.find_manners(&instructions),
            Kind::Rule => topic.file_words = file_words(clauses, outline),
            _ => {}
        }
        topic
    }

    fn find_manners(&mut self, instructions: &[&str]) {
        let pieces = instructions
            .iter()
            .flat_map(|it| it.split([',', '，', '.', '。', ';']));
        for manner in pieces.take(MOST_CLAUSES).filter_map(Manner::of) {
            if !self.manners.contains(&manner) {
                self.manners.push(manner);
            }
        }
    }

    fn find_work(&mut self, clauses: &Clauses, outline: &Outline) {
        let occasion = clauses.typed_as(Role::Occasion).next().map(tasks::bare);
        self.occasion = occasion.filter(|it| !it.is_empty());
        if let Some(typed) = clauses.typed_as(Role::Task).next() {
            self.set_task(typed, outline);
        } else if let Some(occasion) = self.occasion.clone() {
            // "When adding a route" names a task, and "when CI is red" does not.
            let task = Task::read(&occasion, self.tongue);
            if task.is_order && !task.is_verb_implied && !self.is_trouble() {
                self.occasion = None;
                self.set_task(&occasion, outline);
            }
        }
        if self.subject.is_some() || (self.task.is_some() && self.occasion.is_none()) {
            return;
        }
        if let Some(occasion) = &self.occasion {
            let is_trouble = self.is_trouble();
            self.subject = Subject::named_in(occasion, |it| it.is_trouble() && is_trouble);
        } else if let Some(phrase) = self.start_phrases.first() {
            self.subject = Subject::of(&Task::read(phrase, self.tongue));
        } else {
            self.guess_work(clauses, outline);
        }
    }

    /// Without a task, a subagent's first step is its task. A skill's is only where it starts, so
    /// the complaint says more.
    fn guess_work(&mut self, clauses: &Clauses, outline: &Outline) {
        let steps = typed(clauses, |role| matches!(role, Role::Step | Role::Report));
        let first = steps
            .first()
            .map_or(self.first_instruction.clone(), |it| (*it).to_owned());
        if self.kind == Kind::Skill {
            let complaint = typed(clauses, Role::is_left_out).join("\n");
            self.subject = Subject::named_in(&complaint, |it| !it.is_for("review"))
                .or_else(|| Subject::run_in(&steps.join("\n")));
            if self.subject.is_some() {
                return;
            }
        }
        self.set_task(&first, outline);
    }

    fn set_task(&mut self, typed: &str, outline: &Outline) {
        let mut values = Vec::new();
        let mut example = typed.to_owned();
        let placeholders: Vec<_> = outline
            .arguments
            .iter()
            .map(|it| format!("<{}>", it.name))
            .collect();
        for (argument, placeholder) in outline.arguments.iter().zip(&placeholders) {
            values.push((
                argument.example.as_deref().unwrap_or(placeholder),
                argument.name.as_str(),
            ));
        }
        let general = tasks::generalised(typed, self.tongue, &values);
        if example.contains('<') {
            example.clone_from(&general);
        }
        let task = Task::read(&general, self.tongue);
        if task.phrase.is_empty() {
            return;
        }
        self.subject = Subject::of(&task);
        if self.subject.is_none() && task.action.is_none_or(|it| it == "run") {
            self.subject = Subject::run_in(typed);
        }
        self.example = Some(Task::read(&example, self.tongue));
        self.task = Some(task);
    }

    fn is_trouble(&self) -> bool {
        self.occasion
            .as_ref()
            .is_some_and(|it| TaskWord::Trouble.is_in(it))
    }

    /// The wordings that fit the occasion, and what fills them.
    pub(super) fn occasion_frames(&self) -> Option<(Frames, Gaps)> {
        let gaps = Gaps::default().with("occasion", self.occasion.as_ref()?);
        let frames = if self.is_trouble() {
            Frames::Trouble
        } else {
            Frames::Situation
        };
        Some((frames, gaps))
    }

    /// The wordings that fit the start phrases, and what fills them.
    pub(super) fn phrase_frames(&self) -> Option<(Frames, Gaps)> {
        let phrases = self.start_phrases.iter();
        let quoted: Vec<_> = phrases.map(|it| tasks::quoted(it, self.tongue)).collect();
        let gaps = Gaps::default()
            .with("phrase", self.start_phrases.first()?)
            .with("phrases", tasks::either(&quoted, self.tongue));
        Some((Frames::Phrase, gaps))
    }
}

/// The wordings that fit a task, and what fills them.
pub(super) fn task_frames(task: &Task, tongue: Tongue) -> (Frames, Gaps) {
    let frames = if task.is_order {
        Frames::Verb
    } else {
        Frames::Thing
    };
    (frames, Gaps::of(task, tongue))
}

fn typed(clauses: &Clauses, is_wanted: impl Fn(Role) -> bool) -> Vec<&str> {
    let indices = 0..clauses.list.len().min(MOST_CLAUSES);
    let wanted = indices.filter(|index| is_wanted(clauses.list[*index].role));
    wanted.map(|index| clauses.typed(index)).collect()
}

fn file_words(clauses: &Clauses, outline: &Outline) -> Vec<String> {
    let scopes = outline
        .files
        .iter()
        .chain(&outline.task)
        .chain(&outline.occasion);
    let mut named = scopes.map(|it| glossary::file_words(&tasks::bare(it), clauses.tongue));
    if let Some(words) = named.find(|words| !words.is_empty()) {
        return words;
    }
    let text = typed(clauses, |_| true).concat();
    let kind = glossary::named_file_kind(&text).unwrap_or_default();
    kind.split_whitespace().map(str::to_owned).collect()
}
