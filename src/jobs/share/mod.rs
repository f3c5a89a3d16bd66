//! Moving a setup: into a plugin or an archive with `pack`, and into user scope with `deploy`.
//!
//! Whatever stays behind is listed with its reason, and never dropped in silence.

mod left_out;
pub(super) mod placed;
pub(super) mod source;

pub use left_out::{LeftOut, Reason};

use crate::claude::client::settings;
use crate::claude::facts::limits::DESCRIPTION_CHARS;
use crate::claude::project::{JsonFile, Places, PlacesError};
use crate::format::lines::Position;
use crate::runtime::guard::file::GuardsFile;
use crate::system::disk::MAX_FILE_BYTES;

#[derive(Debug, thiserror::Error)]
pub enum ShareError {
    #[error(transparent)]
    Places(#[from] PlacesError),
    #[error(
        "Claude Code ignores all of {file}: {problem}\n\
         Mend that first; `claudegen check` shows how."
    )]
    Rejected { file: String, problem: String },
    #[error("{file}, {problem}\nMend that first; `claudegen check` shows how.")]
    BrokenGuards { file: String, problem: String },
    #[error("{0} holds no CLAUDE.md, settings.json, rules/, skills/ or agents/ to deploy")]
    NothingToDeploy(String),
    #[error("{0} is user scope itself; name the repository that you keep it in")]
    IsUserScope(String),
    #[error(
        "there is nothing to pack in {0}: \
         no skill, subagent, hook, server, style or workflow that can travel"
    )]
    NothingToPack(String),
    #[error("there is nothing called {name} to pack{}", choices(.known))]
    NoSuchPart { name: String, known: Vec<String> },
    #[error("{0} is part of the setup that is being packed; give --out a folder of its own")]
    OutInsideSetup(String),
    #[error("{0} is reserved for Anthropic's marketplaces; choose another name")]
    ReservedName(String),
    #[error("can't pack {}: {}", .0.what, .0.why)]
    Unpackable(LeftOut),
    #[error("can't pack {skill}: {why}")]
    Unfit { skill: String, why: Unfit },
}

/// Why a skill can't become an archive.
#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    #[error("its frontmatter is not valid YAML: {problem}")]
    Frontmatter { problem: String },
    #[error("upload needs a `description` of up to {DESCRIPTION_CHARS} characters, without < or >")]
    Description,
    #[error("its folder comes to more than {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error(transparent)]
    Zip(#[from] zip::result::ZipError),
}

fn choices(known: &[String]) -> String {
    if known.is_empty() {
        return String::new();
    }
    format!("; choose from {}", known.join(", "))
}

impl ShareError {
    /// Whether the command line is at fault, rather than a file.
    pub fn is_misuse(&self) -> bool {
        !matches!(
            self,
            Self::Rejected { .. }
                | Self::BrokenGuards { .. }
                | Self::Unpackable(_)
                | Self::Unfit { .. }
                | Self::NothingToPack(_)
        )
    }
}

/// Refuses a settings file that the client would ignore as a whole.
pub(super) fn require_accepted(file: &JsonFile, places: &Places) -> Result<(), ShareError> {
    let problem = match (&file.root, settings::rejection(file)) {
        (Err(error), _) => error.to_string(),
        (_, Some(fault)) => format!(
            "{}: {}",
            Position::of(&file.text, fault.span.start),
            fault.problem
        ),
        _ => return Ok(()),
    };
    Err(ShareError::Rejected {
        file: places.show(&file.path),
        problem,
    })
}

/// Refuses a guards file of which a part would not hold.
pub(super) fn require_sound(file: &GuardsFile, places: &Places) -> Result<(), ShareError> {
    match file.faults.first() {
        Some(fault) => Err(ShareError::BrokenGuards {
            file: places.show(&file.path),
            problem: file.describe(fault),
        }),
        None => Ok(()),
    }
}
