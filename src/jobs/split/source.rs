//! The files to split.

use std::path::{Path, PathBuf};

use crate::claude::client::memory::{Memory, MemoryFile, Origin, Skip};
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::encoding::Editable;
use crate::jobs::new::local;
use crate::system::disk::{self, ReadError};

/// What other coding tools read. One of these may be a link to the CLAUDE.md, or a pointer to it.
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
    /// Whether git ignores it, so that a move could publish its text.
    pub is_private: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("there is no CLAUDE.md in {0} scope; `claudegen context` shows what loads")]
    NoMemory(Scope),
    #[error(
        "skills and rules have no local scope, so a move would share what CLAUDE.local.md keeps private"
    )]
    Local,
    #[error(
        "{0} isn't a file of this project or of yours that every session loads; `claudegen context` shows those"
    )]
    NotLoaded(String),
    #[error("Claude Code doesn't load {file}: {why}")]
    Skipped { file: String, why: Skip },
    #[error("{0} is larger than {mib} MiB, the most that `split` takes; divide it by hand first", mib = MAX_BYTES >> 20)]
    TooLarge(String),
    #[error("can't read {file}: {source}")]
    Unreadable { file: String, source: ReadError },
}

impl Source {
    /// The CLAUDE.md and AGENTS.md files that a scope loads. Other imports have readers of their own.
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
        match memory
            .skipped
            .iter()
            .find(|file| is_wanted(&file.path, file.scope))
        {
            _ if !sources.is_empty() => Ok(sources),
            Some(file) => Err(SourceError::Skipped {
                file: setup.places.show(&file.path),
                why: file.why.clone(),
            }),
            None if setup
                .places
                .file_of(Kind::Memory, "", scope)
                .is_ok_and(|it| setup.files.exists(&it)) =>
            {
                Ok(sources)
            }
            None => Err(SourceError::NoMemory(scope)),
        }
    }

    /// One file that the person named, by its absolute path.
    pub fn named(setup: &Setup, path: &Path) -> Result<Self, SourceError> {
        let (memory, real) = (
            Memory::of(setup),
            disk::real_path(path).unwrap_or_else(|_| path.to_owned()),
        );
        let file = memory
            .at_start()
            .find(|file| file.real_path == real && file.origin != Origin::Auto);
        match file.filter(|file| is_writable(setup, &file.path, file.scope)) {
            Some(file) if file.scope == Scope::Local => Err(SourceError::Local),
            Some(file) => {
                let source = Self::read(setup, file)?;
                let is_asked_for = path.file_name().is_some_and(|name| name != "CLAUDE.md");
                Ok(Self {
                    shared_as: source.shared_as.filter(|_| !is_asked_for),
                    ..source
                })
            }
            None => Err(SourceError::NotLoaded(setup.places.show(path))),
        }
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
        let is_read_through = |name: &&str| {
            let other = places.root.join(name);
            let text = setup
                .files
                .read_text(&other)
                .ok()
                .flatten()
                .unwrap_or_default();
            let points_here =
                text.len() <= POINTER_BYTES && text.contains(&places.show(&file.path));
            points_here
                || [&file.path, &file.real_path]
                    .iter()
                    .any(|own| own.ends_with(name))
                || disk::real_path(&other).is_ok_and(|it| it == file.real_path)
        };
        let top = places
            .git_root
            .as_ref()
            .filter(|_| file.scope == Scope::Project);
        Ok(Self {
            path: if is_writable(setup, &file.real_path, file.scope) {
                &file.real_path
            } else {
                &file.path
            }
            .clone(),
            scope: file.scope,
            text: original.text().to_owned(),
            original,
            shared_as: OF_OTHER_TOOLS.into_iter().find(is_read_through),
            is_private: top.is_some_and(|top| local::is_ignored(&file.path, top)),
        })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

fn is_writable(setup: &Setup, path: &Path, scope: Scope) -> bool {
    setup
        .places
        .boundary(scope)
        .is_ok_and(|top| path.starts_with(top))
}
