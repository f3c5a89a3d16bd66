//! The files to split.

use std::path::{Path, PathBuf};

use crate::claude::client::memory::{Memory, MemoryFile, Origin, Skip};
use crate::claude::facts::{Kind, Scope};
use crate::claude::project::Setup;
use crate::format::encoding::Editable;
use crate::language::writing::Tongue;
use crate::system::disk::{self, ReadError};

/// What other coding tools read. One of these may link or point to the CLAUDE.md.
const OF_OTHER_TOOLS: [&str; 5] = [
    "AGENTS.md",
    "GEMINI.md",
    ".cursorrules",
    ".windsurfrules",
    ".github/copilot-instructions.md",
];
/// Documents that are written for people, though Claude may load them too.
const FOR_PEOPLE: [&str; 8] = [
    "readme",
    "contributing",
    "changelog",
    "development",
    "developing",
    "hacking",
    "security",
    "code_of_conduct",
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
    pub tongue: Tongue,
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
    #[error("{0} is a document for people rather than instructions, so `split` leaves it alone")]
    ForPeople(String),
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
        let (documents, files): (Vec<_>, Vec<_>) = files.partition(|file| is_for_people(file));
        let sources: Vec<_> = files
            .into_iter()
            .map(|file| Self::read(setup, file))
            .collect::<Result<_, _>>()?;
        if !sources.is_empty() {
            return Ok(sources);
        }
        if let Some(document) = documents.first() {
            return Err(SourceError::ForPeople(
                setup.places.show(&document.real_path),
            ));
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
        if is_for_people(file) {
            return Err(SourceError::ForPeople(setup.places.show(&file.real_path)));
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
            tongue: tongue_of(&text),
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

/// One stray character would decide between the Chinese scripts and Japanese, so the lines vote.
fn tongue_of(text: &str) -> Tongue {
    let whole = Tongue::of(text);
    if !whole.is_unspaced() {
        return whole;
    }
    let votes: Vec<_> = text.lines().map(Tongue::of).collect();
    let candidates = [
        Tongue::SimplifiedChinese,
        Tongue::TraditionalChinese,
        Tongue::Japanese,
    ];
    let count = |tongue: &Tongue| votes.iter().filter(|vote| *vote == tongue).count();
    candidates.into_iter().max_by_key(count).unwrap_or(whole)
}

/// A CLAUDE.md may be a link to such a document. A rule may only be named like one.
fn is_for_people(file: &MemoryFile) -> bool {
    let path = &file.real_path;
    let stem = path.file_stem().unwrap_or_default();
    FOR_PEOPLE
        .iter()
        .any(|name| stem.eq_ignore_ascii_case(name))
        && !path.iter().any(|folder| folder == ".claude")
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
