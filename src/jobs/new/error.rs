//! Why a request can't be turned into a plan.

use super::Question;
use crate::claude::facts::field::ValueError;
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::PlacesError;
use crate::jobs::blueprints::BlueprintError;

#[derive(Debug, thiserror::Error)]
pub enum GenerateError {
    #[error("claudegen needs more to go on:{}", .0.iter().map(|question| format!("\n{}  ({}{})", question.flag(), question.ask, question.blueprints())).collect::<String>())]
    Missing(Vec<Question>),
    #[error("--{flag}: {source}")]
    BadValue { flag: String, source: ValueError },
    #[error("--{flag} does nothing for a {kind}{}", .instead.as_ref().map_or(String::new(), |instead| format!("; it takes {instead}")))]
    NotForKind {
        flag: String,
        kind: Kind,
        instead: Option<String>,
    },
    #[error("--{flag} has no effect unless `{key}` is {}", .values.join(" or "))]
    Needs {
        flag: String,
        key: &'static str,
        values: &'static [&'static str],
    },
    /// The answers are each valid, and together would make a file that doesn't work.
    #[error("{0}")]
    Unworkable(String),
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
