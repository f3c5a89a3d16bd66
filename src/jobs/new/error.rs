//! Why a request can't be turned into a plan.

use super::Question;
use super::hook::HookError;
use crate::claude::facts::field::ValueError;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::PlacesError;
use crate::jobs::blueprints::BlueprintError;
use crate::system::disk::ReadError;

#[derive(Debug, thiserror::Error)]
pub enum GenerateError {
    #[error("claudegen needs more to go on:{}", flags_for(.0))]
    Missing(Vec<Question>),
    #[error("--{flag}: {source}")]
    BadValue { flag: String, source: ValueError },
    #[error("--{flag} does nothing for a {kind}{}", it_takes(.related))]
    NotForKind {
        flag: String,
        kind: Kind,
        related: Vec<String>,
    },
    #[error("--{flag} has no effect unless `{key}` is {}", .values.join(" or "))]
    Needs {
        flag: String,
        key: &'static str,
        values: &'static [&'static str],
    },
    #[error("a {kind} has no {scope} scope; use --scope project or --scope user")]
    NoSuchScope { kind: Kind, scope: Scope },
    #[error("a plugin can't carry a {0}; run this in a project, or use --scope user")]
    NotInPlugin(Kind),
    #[error("there is no {kind} blueprint {name:?}; choose from {}", .known.join(", "))]
    NoSuchBlueprint {
        kind: Kind,
        name: String,
        known: Vec<String>,
    },

    #[error("Claude Code keeps the skill folder `{name}` for itself; choose another name")]
    ReservedSkill { name: String },
    #[error(
        "nobody could start a skill with both --disable-model-invocation and \
         --user-invocable=false"
    )]
    NobodyCanStart,
    #[error("--{flag} takes up to {limit} characters")]
    TooLong { flag: String, limit: usize },
    #[error("--script: can't bundle {path}: there is no such file")]
    NoScript { path: String },
    #[error("--script: can't bundle {path}: {source}")]
    UnreadableScript { path: String, source: ReadError },
    #[error("a prompt is empty; give the words that you would type")]
    EmptyPrompt,
    #[error("{prompt:?} can't both start it and be a --not-trigger")]
    ContraryPrompt { prompt: String },

    #[error("Claude Code keeps the server name `{name}` for itself; choose another")]
    ReservedServer { name: String },
    #[error("a server has either --url or --command, not both")]
    UrlAndCommand,
    #[error("--url must be a whole address, such as {example}")]
    PartialUrl { example: &'static str },
    #[error("prompts start a skill and not a server; add --with-skill")]
    PromptsWithoutSkill,

    #[error("--force-for-plugin has no effect outside a plugin; use --select")]
    ForcedOutsidePlugin,

    #[error(transparent)]
    Hook(#[from] HookError),
    #[error(transparent)]
    Places(#[from] PlacesError),
    #[error(transparent)]
    Blueprint(#[from] BlueprintError),
}

impl GenerateError {
    /// Whether the command line is at fault, rather than a file.
    pub fn is_misuse(&self) -> bool {
        !matches!(self, Self::Blueprint(_))
    }
}

fn flags_for(questions: &[Question]) -> String {
    let line = |question: &Question| {
        format!(
            "\n{}  ({}{})",
            question.flag(),
            question.ask,
            question.blueprints()
        )
    };
    questions.iter().map(line).collect()
}

fn it_takes(flags: &[String]) -> String {
    if flags.is_empty() {
        return String::new();
    }
    format!("; it takes --{}", flags.join(" and --"))
}
