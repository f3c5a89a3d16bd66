//! What a text is about, read once. Its name, its description and its trigger prompts follow from
//! that.

mod key_words;
mod name;
mod purpose;
#[cfg(test)]
pub(super) mod tests;
mod work;

use super::outline::{Clauses, Outline};
use crate::claude::facts::Kind;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::TaskWord;
use crate::language::roles::Role;
use crate::language::tasks::{self, Frames, Gaps, Manner, Subject, Task, glossary};
use crate::language::writing::Tongue;
use key_words::KeyWord;

/// No more clauses of a text are searched for its topic.
const MOST_CLAUSES: usize = 40;
/// Nobody types longer code into a question.
const LONGEST_CODE: usize = 36;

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
    /// What the steps come down to, if only a start phrase names them.
    gist: String,
    /// Short commands of the text, and its files.
    pub(super) commands: Vec<String>,
    pub(super) paths: Vec<String>,
    /// The words that the tagger would name it by, the likeliest first.
    pub(super) key_words: Vec<KeyWord>,
    /// A common task that one of its steps is, or speaks of.
    pub(super) neighbour: Option<&'static Subject>,
    /// English words of the whole text, for when nothing else gives a name.
    spare_words: Vec<String>,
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
            gist: String::new(),
            commands: Vec::new(),
            paths: Vec::new(),
            key_words: key_words::of(clauses),
            neighbour: None,
            spare_words: glossary::english_words(&instructions.concat(), clauses.tongue),
            file_words: Vec::new(),
        };
        topic.find_code(clauses);
        match kind {
            Kind::Skill | Kind::Subagent => {
                topic.find_work(clauses, outline);
                let steps = typed(clauses, |role| role == Role::Step).concat();
                topic.neighbour = Subject::named_in(&steps, |it| Some(it) != topic.subject);
            }
            Kind::OutputStyle => {
                topic.find_manners(&typed(clauses, |_| true).concat(), &instructions)
            }
            Kind::Rule => topic.file_words = file_words(clauses, outline),
            _ => {}
        }
        topic
    }

    fn find_code(&mut self, clauses: &Clauses) {
        for span in clauses.code.iter().take(MOST_CLAUSES) {
            let code = clauses.text[span.clone()].trim_matches('`');
            let is_plain = |c: char| c.is_ascii_alphanumeric() || " ./_-:".contains(c);
            let has_value = clauses
                .values
                .iter()
                .any(|it| it.start < span.end && span.start < it.end);
            if has_value || code.len() > LONGEST_CODE || !code.chars().all(is_plain) {
                continue;
            }
            if code.contains(' ') && code.starts_with(|c: char| c.is_ascii_lowercase()) {
                self.commands.push(code.to_owned());
            } else if !code.contains(' ') && code.contains(['/', '.']) {
                self.paths.push(code.to_owned());
            }
        }
    }

    fn find_manners(&mut self, text: &str, instructions: &[&str]) {
        self.manners.extend(Manner::for_reader(text));
        let pieces = instructions
            .iter()
            .flat_map(|it| it.split([',', '，', '.', '。', ';']));
        for manner in pieces.take(MOST_CLAUSES).filter_map(Manner::of) {
            if !self.manners.contains(&manner) {
                self.manners.push(manner);
            }
        }
    }

    fn is_trouble(&self) -> bool {
        self.occasion
            .as_ref()
            .is_some_and(|it| TaskWord::Trouble.is_in(it))
    }

    /// The wordings that fit the occasion, and what fills them.
    pub(super) fn occasion_frames(&self) -> Option<(Frames, Gaps)> {
        let occasion = self.occasion.as_ref()?;
        let part = tasks::troubled_part(occasion, self.tongue).unwrap_or_default();
        let gaps = Gaps::default()
            .with("occasion", occasion)
            .with("part", part);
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
            .with("gist", &self.gist)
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
    // "The .c" and ".h files under drivers" are one scope.
    let together = glossary::file_words(&tasks::bare(&outline.files.join(" ")), clauses.tongue);
    let first = outline
        .files
        .first()
        .map(|it| glossary::file_words(&tasks::bare(it), clauses.tongue));
    if first.is_some_and(|it| it.concat().len() == 1) {
        return together;
    }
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
