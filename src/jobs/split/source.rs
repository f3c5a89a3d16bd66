//! The files to split.

use std::path::{Path, PathBuf};

use crate::claude::client::memory::{Memory, MemoryFile, Origin, Skip};
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::encoding::Editable;
use crate::system::disk::{self, ReadError};

/// What other coding tools read. One of these may link or point to the CLAUDE.md.
const OF_OTHER_TOOLS: [&str; 5] = [
    "AGENTS.md",
    "GEMINI.md",
    ".cursorrules",
    ".windsurfrules",
    ".github/copilot-instructions.md",
];
/// The largest file that is split. An overgrown CLAUDE.md is a tenth of this.
const MAX_BYTES: usize = 1024 * 1024;
/// A file of up to this size that names another only points to it.
const POINTER_BYTES: usize = 1_000;

#[derive(Clone, Debug)]
pub struct Source {
    /// The file that holds the text, past any symlink that stays in its scope.
    pub path: PathBuf,
    pub scope: Scope,
    pub text: String,
    /// Turns the text, or a part of it, back into the bytes that it was read from.
    pub original: Editable,
    /// The name by which other tools read it, unless the person asked for this very file.
    pub shared_as: Option<&'static str>,
    /// Where each line of the text ends.
    line_ends: Vec<usize>,
}

#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("there is no CLAUDE.md in {0} scope; `claudegen context` shows what loads")]
    NoMemory(Scope),
    #[error(
        "skills and rules have no local scope, \
         so a move would share what CLAUDE.local.md keeps private"
    )]
    Local,
    #[error(
        "{0} isn't a file of this project or of yours that every session loads; \
         `claudegen context` shows those"
    )]
    NotLoaded(String),
    #[error("Claude Code doesn't load {file}: {why}")]
    Skipped { file: String, why: Skip },
    #[error(
        "{0} is larger than {mib} MiB, the most that `split` takes; divide it by hand first",
        mib = MAX_BYTES >> 20
    )]
    TooLarge(String),
    #[error("can't read {file}: {source}")]
    Unreadable { file: String, source: ReadError },
}

impl Source {
    /// The CLAUDE.md and AGENTS.md files that a scope loads. People may read the other imports.
    pub fn of_scope(setup: &Setup, scope: Scope) -> Result<Vec<Self>, SourceError> {
        if scope == Scope::Local {
            return Err(SourceError::Local);
        }
        let memory = Memory::of(setup);
        let is_main = |path: &Path| path.ends_with("CLAUDE.md") || path.ends_with("AGENTS.md");
        let is_wanted =
            |path: &Path, own| own == scope && is_main(path) && is_writable(setup, path, scope);
        let files = memory
            .at_start()
            .filter(|file| is_wanted(&file.path, file.scope));
        let sources: Vec<_> = files
            .map(|file| Self::read(setup, file))
            .collect::<Result<_, _>>()?;
        if !sources.is_empty() {
            return Ok(sources);
        }
        let mut skipped = memory.skipped.iter();
        if let Some(file) = skipped.find(|file| is_wanted(&file.path, file.scope)) {
            return Err(SourceError::Skipped {
                file: setup.places.show(&file.path),
                why: file.why.clone(),
            });
        }
        // An empty file loads nothing, and has nothing to move.
        let usual = setup.places.file_of(Kind::Memory, "", scope);
        if usual.is_ok_and(|file| setup.files.exists(&file)) {
            return Ok(Vec::new());
        }
        Err(SourceError::NoMemory(scope))
    }

    /// One file that the person named, by its absolute path.
    pub fn named(setup: &Setup, path: &Path) -> Result<Self, SourceError> {
        let memory = Memory::of(setup);
        let real = disk::real_path(path).unwrap_or_else(|_| path.to_owned());
        let file = memory
            .at_start()
            .find(|file| file.real_path == real && file.origin != Origin::Auto)
            .filter(|file| is_writable(setup, &file.path, file.scope))
            .ok_or_else(|| SourceError::NotLoaded(setup.places.show(path)))?;
        if file.scope == Scope::Local {
            return Err(SourceError::Local);
        }
        let mut source = Self::read(setup, file)?;
        if !path.ends_with("CLAUDE.md") {
            source.shared_as = None;
        }
        Ok(source)
    }

    fn read(setup: &Setup, file: &MemoryFile) -> Result<Self, SourceError> {
        let places = &setup.places;
        if file.source.len() > MAX_BYTES {
            return Err(SourceError::TooLarge(places.show(&file.path)));
        }
        let original = setup
            .files
            .read(&file.path)
            .and_then(|bytes| Ok(Editable::decode(&bytes.unwrap_or_default())?))
            .map_err(|source| SourceError::Unreadable {
                file: places.show(&file.path),
                source,
            })?;
        let path = if is_writable(setup, &file.real_path, file.scope) {
            &file.real_path
        } else {
            &file.path
        };
        let text = original.text().to_owned();
        Ok(Self {
            path: path.clone(),
            scope: file.scope,
            line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect(),
            text,
            original,
            shared_as: OF_OTHER_TOOLS
                .into_iter()
                .find(|name| is_read_through(name, file, setup)),
        })
    }

    /// The line that the offset is on, counted from one.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|end| *end < offset) + 1
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

/// Whether a tool that reads the project's file of this name gets the memory file's text.
fn is_read_through(name: &str, file: &MemoryFile, setup: &Setup) -> bool {
    let other = setup.places.root.join(name);
    let is_same = file.path.ends_with(name)
        || file.real_path.ends_with(name)
        || disk::real_path(&other).is_ok_and(|real| real == file.real_path);
    if is_same {
        return true;
    }
    let Ok(Some(text)) = setup.files.read_text(&other) else {
        return false;
    };
    text.len() <= POINTER_BYTES && text.contains(&setup.places.show(&file.path))
}

fn is_writable(setup: &Setup, path: &Path, scope: Scope) -> bool {
    setup
        .places
        .boundary(scope)
        .is_ok_and(|top| path.starts_with(top))
}
