//! A question for the interview. Every one has a flag that answers it too.

use super::fields::{COMMAND, DESCRIPTION, URL};
use super::{Flag, Job, Opt, Request};
use crate::brief::Cue;
use crate::claude::facts::field::Type;
use crate::claude::facts::{Kind, Scope};
use crate::jobs::blueprints;

/// Where the answer goes in a [`Request`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Name,
    Scope,
    Blueprint,
    Text,
    Material,
    /// A server's URL or command.
    Address,
    Flag(Flag),
    /// Whether a hook may run these commands by itself. A yes is `--run`.
    Consent(Vec<String>),
    /// A blueprint's own question.
    Set(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// One line, valid for the type.
    Line {
        filled: String,
        value_type: Type,
    },
    /// Any number of lines, each an answer.
    Lines,
    /// Text of any length.
    Paste,
    YesNo {
        default: bool,
    },
    /// The value and the label of each option.
    Choice {
        options: Vec<(String, String)>,
        default: usize,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub target: Target,
    pub ask: String,
    pub help: Option<String>,
    pub form: Form,
    /// Whether nothing can be written without an answer.
    pub required: bool,
}

impl Question {
    pub fn new(target: Target, ask: &str, form: Form) -> Self {
        Self {
            target,
            ask: ask.to_owned(),
            help: None,
            form,
            required: false,
        }
    }

    pub fn line(flag: impl Into<Flag>, ask: &str, filled: impl Into<String>) -> Self {
        let flag = flag.into();
        let form = Form::Line {
            filled: filled.into(),
            value_type: flag.row().value_type,
        };
        Self::new(Target::Flag(flag), ask, form)
    }

    pub fn yes_no(flag: impl Into<Flag>, ask: &str, default: bool) -> Self {
        Self::new(Target::Flag(flag.into()), ask, Form::YesNo { default })
    }

    pub fn name(filled: String) -> Self {
        let form = Form::Line {
            filled,
            value_type: Type::Text,
        };
        Self::new(Target::Name, "What should it be called?", form)
    }

    pub fn description(filled: impl Into<String>) -> Self {
        Self::line(DESCRIPTION, "In one sentence, what does it do?", filled)
            .help("Claude picks it by this sentence, so lead with the task")
    }

    pub fn scope(kind: Kind, suggested: Scope) -> Self {
        let mut scopes = vec![
            (Scope::Project, "Everyone who works on this project"),
            (Scope::Local, "Only me, in this project"),
            (Scope::User, "Only me, in all my projects"),
        ];
        scopes.retain(|(scope, _)| kind.has_scope(*scope));
        let default = scopes.iter().position(|(scope, _)| *scope == suggested);
        let options = scopes
            .iter()
            .map(|(scope, label)| (scope.to_string(), (*label).to_owned()));
        let form = Form::Choice {
            options: options.collect(),
            default: default.unwrap_or(0),
        };
        Self::new(Target::Scope, "Who is it for?", form)
    }

    pub fn help(self, help: &str) -> Self {
        Self {
            help: Some(help.to_owned()),
            ..self
        }
    }

    pub fn required(self) -> Self {
        Self {
            required: true,
            ..self
        }
    }

    /// How a script answers it.
    pub fn flag(&self) -> String {
        match &self.target {
            Target::Name => "NAME".into(),
            Target::Scope => "--scope".into(),
            Target::Blueprint => "--blueprint, --url or --command".into(),
            Target::Text => "--from or --from-file".into(),
            Target::Material => "--from-file".into(),
            Target::Address => "--url or --command".into(),
            Target::Flag(flag) => format!("--{}", flag.name()),
            Target::Consent(_) => "--run".into(),
            Target::Set(key) => format!("--set {key}=VALUE"),
        }
    }

    /// The blueprints to choose from, for someone who sees no list.
    pub(super) fn blueprints(&self) -> String {
        let (Target::Blueprint, Form::Choice { options, .. }) = (&self.target, &self.form) else {
            return String::new();
        };
        let names: Vec<_> = options.iter().map(|(name, _)| name.as_str()).collect();
        format!(" [{}]", names.join(", "))
    }

    pub(super) fn is_answered(&self, request: &Request) -> bool {
        match &self.target {
            Target::Name => request.name.is_some(),
            Target::Scope => request.scope.is_some(),
            Target::Blueprint => request.blueprint.is_some(),
            Target::Text => request.text.is_some() || request.brief.is_some(),
            Target::Material => request.material.is_some(),
            Target::Address => request.fields.has(URL) || request.fields.has(COMMAND),
            Target::Flag(flag) => request.has(*flag),
            Target::Consent(_) => !request.options.hook.run.is_empty(),
            Target::Set(key) => !request.typed_named(key).is_empty(),
        }
    }
}

impl From<&blueprints::Question> for Question {
    fn from(question: &blueprints::Question) -> Self {
        let default = question.default.clone().unwrap_or_default();
        let form = match question.value_type() {
            _ if !question.choices.is_empty() => Form::Choice {
                default: question
                    .choices
                    .iter()
                    .position(|choice| *choice == default)
                    .unwrap_or(0),
                options: question
                    .choices
                    .iter()
                    .map(|choice| (choice.clone(), choice.clone()))
                    .collect(),
            },
            Type::Bool => Form::YesNo {
                default: question.parse(&[default]).is_ok_and(|value| value == true),
            },
            Type::Strings => Form::Lines,
            value_type => Form::Line {
                filled: default,
                value_type,
            },
        };
        Self {
            required: question.default.is_none(),
            ..Self::new(Target::Set(question.key.clone()), &question.ask, form)
        }
    }
}

/// The questions that several kinds ask.
impl Job<'_> {
    /// Asks for the text, or for the material that a classified text only names.
    pub(super) fn ask_text(&self, ask: &str) -> Question {
        let only_names_it = self.request.classified
            && self.request.kind == Kind::Skill
            && self.has(Cue::NamesMaterial)
            && self.brief.steps.len() + self.brief.constraints.len() < 2;
        if only_names_it {
            Question::new(
                Target::Material,
                "That names it. Paste the text itself:",
                Form::Paste,
            )
            .required()
        } else {
            Question::new(Target::Text, ask, Form::Paste).required()
        }
    }

    pub(super) fn ask_name(&self) -> Question {
        Question::name(self.name.to_string())
    }

    pub(super) fn ask_description(&self) -> Question {
        Question::description(self.description())
    }

    /// Offers the kind's blueprints, starting from the one that was chosen.
    pub(super) fn ask_blueprint(&self, ask: &str) -> Question {
        let usable = self.library.usable();
        let options: Vec<_> = usable
            .map(|it| (it.name.clone(), it.manifest.summary.clone()))
            .collect();
        let chosen = options
            .iter()
            .position(|(name, _)| *name == self.blueprint.name);
        let default = chosen.unwrap_or(0);
        Question::new(Target::Blueprint, ask, Form::Choice { options, default })
    }

    pub(super) fn ask_scope(&self) -> Question {
        let suggested = if self.is_personal() {
            Scope::User
        } else {
            Scope::Project
        };
        Question::scope(self.request.kind, suggested)
    }

    /// Asks only when the text holds something that the client would act on.
    pub(super) fn ask_expand(&self) -> Option<Question> {
        if self.inert(self.text()) == self.text() {
            return None;
        }
        let ask = "Should the $1, !`command` or @path in the text take effect?";
        Some(
            Question::yes_no(Opt::Expand, ask, false).help("If not, Claude reads it as plain text"),
        )
    }
}
