//! A memory file that loads, and one that doesn't.

use std::path::PathBuf;

use super::Trigger;
use crate::claude::facts::{Scope, limits};
use crate::format::Span;
use crate::system::disk::ReadError;

#[derive(Clone, Debug)]
pub struct MemoryFile {
    pub path: PathBuf,
    /// Where the path leads, through any symlink.
    pub real_path: PathBuf,
    pub scope: Scope,
    pub origin: Origin,
    /// The file as it is saved.
    pub source: String,
    /// What the model gets: no frontmatter, no comment blocks, and only the start of auto memory.
    pub text: String,
    /// What it waits for. `None` if it loads at the start.
    pub trigger: Option<Trigger>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// The organisation's CLAUDE.md, which no setting excludes. Its scope counts as the user's.
    Managed,
    /// A CLAUDE.md or CLAUDE.local.md.
    ClaudeMd,
    AgentsMd,
    Rule,
    Import(ImportedAt),
    /// The index of the notes that Claude keeps for itself.
    Auto,
}

/// Where an `@path` is written.
#[derive(Clone, Debug, PartialEq)]
pub struct ImportedAt {
    pub file: PathBuf,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Skipped {
    pub path: PathBuf,
    pub scope: Scope,
    pub origin: Origin,
    pub why: Skip,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Skip {
    /// Only an import can be missing. Most are no imports at all, such as `@types/node`.
    #[error("there is no such file")]
    Missing,
    #[error("{0}")]
    Unreadable(ReadError),
    #[error("it is larger than {} MiB", limits::MEMORY_BYTES >> 20)]
    TooLarge,
    #[error("`claudeMdExcludes` has `{pattern}`")]
    Excluded { pattern: String },
    #[error("{} switches it off", .by.file_name().unwrap_or_default().display())]
    Displaced { by: PathBuf },
    #[error("it is more than {} imports deep", limits::IMPORT_HOPS)]
    TooDeep,
    #[error("Claude Code imports no file with its extension")]
    NotText,
    #[error("it is outside the project, and you haven't approved such imports")]
    Outside,
}
