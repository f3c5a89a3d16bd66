//! Filling a brief from a text, offline.

use super::description::describe;
use super::naming::Topic;
use super::outline::{Argument, Clauses, Outline};
use super::reach::{self, Needs};
use super::{Brief, Project, globs};
use crate::claude::facts::Kind;
use crate::format::name::Name;
use crate::language::phrases::Phrases;
use crate::language::phrases::request::Wording;
use crate::language::roles::Role;
use crate::language::words;
use crate::language::writing::{self, Lines, Stock, Value};
use crate::system::state;

/// The most words that only name files.
const LONGEST_SCOPE: usize = 7;

impl Brief {
    /// What the text says, and the topic that trigger prompts are drawn from. If the outline would
    /// lose something, the body is the text itself.
    pub fn read(clauses: &Clauses, kind: Kind, project: &dyn Project) -> (Self, Topic) {
        let clauses = &*clauses.as_kind(kind);
        let outline = Outline::of(clauses, kind);
        let topic = Topic::of(clauses, &outline, kind);
        let name = topic
            .name()
            .unwrap_or_else(|| nameless(kind, &clauses.text));
        let mut brief = Self {
            description: describe(&topic),
            language: clauses.tongue,
            occasion: outline.occasion,
            start_phrases: outline.start_phrases,
            arguments: outline.arguments,
            body: outline.finished,
            opening: outline.opening,
            steps: outline.steps,
            constraints: outline.constraints,
            report: outline.report,
            left_out: outline.left_out,
            ..Self::new(kind, name)
        };
        brief.add_reach(clauses);
        if kind == Kind::Rule {
            brief.add_scope(clauses, project);
        }
        if brief.instructions().is_empty() || !brief.verify(clauses, project).is_empty() {
            brief.keep_as_written(&clauses.text);
        }
        (brief, topic)
    }

    /// Sets what follows from the work that the text orders.
    pub fn add_reach(&mut self, clauses: &Clauses) {
        let clauses = &*clauses.as_kind(self.kind);
        match self.kind {
            Kind::Skill => {
                let sends = reach::sends(clauses);
                self.user_only = sends && self.start_phrases.is_empty();
                if sends && self.arguments.is_empty() && reach::names_a_version(clauses) {
                    self.arguments.push(Argument {
                        name: Value::Version.say(self.language, &[]),
                        example: None,
                    });
                }
            }
            Kind::Subagent => {
                let needs = Needs::of(clauses);
                self.input = Some(needs.input.say(self.language, &[]));
                self.abilities = needs.abilities;
            }
            _ => {}
        }
    }

    /// Sets a rule's globs. Where they say less than the person did, the words stay too.
    fn add_scope(&mut self, clauses: &Clauses, project: &dyn Project) {
        let scope = globs::of(clauses, project.files());
        self.paths = scope.globs;
        let Some(words) = scope.unsaid else { return };
        let said = words::terms(&format!("{} {}", self.instructions(), self.paths.join(" ")));
        if self.body.is_some() || words::terms(&words).iter().all(|it| said.contains(it)) {
            return;
        }
        if words::term_spans(&words).len() > LONGEST_SCOPE {
            // So many words hold a convention too, and need their lead-in to be a sentence.
            let start = clauses.text.find(&words).unwrap_or_default();
            let lead_in = clauses
                .list
                .iter()
                .find(|it| it.span.end == start && it.role == Role::Joiner);
            let lead_in = lead_in.map_or("", |it| &clauses.text[it.span.clone()]);
            let sentence = writing::sentence(&format!("{lead_in}{words}"), self.language);
            self.constraints.insert(0, sentence);
        } else if Wording::Article.starts(&words) {
            // Any other capital may belong to a name.
            let words = writing::uncapitalised(&words);
            self.opening = Some(Stock::Scope.say(self.language, &[&words]));
        } else {
            self.opening = Some(Stock::Scope.say(self.language, &[&words]));
        }
    }

    /// Makes the text the body, word for word.
    pub fn keep_as_written(&mut self, text: &str) {
        self.body = Some(text.to_owned());
        self.opening = None;
        self.arguments.clear();
        self.steps.clear();
        self.constraints.clear();
        self.report.clear();
        self.left_out.clear();
    }
}

/// A name for a text with no usable word, and the same one every time.
pub fn nameless(kind: Kind, text: &str) -> Name {
    Name::joined(kind.as_str(), &state::fingerprint(text.as_bytes())[..6])
}
