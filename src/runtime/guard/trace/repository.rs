//! What can be told of a git repository without running git: its index, ignore files, branch and aliases.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use ignore::gitignore::Gitignore;
use rustc_hash::FxHashMap;

use crate::system::disk;

pub struct Repository {
    pub root: PathBuf,
    git_folder: PathBuf,
    /// By path from the root.
    index: FxHashMap<String, Indexed>,
}

/// A file's size and time of change when git last looked, cut to 32 bits as git keeps them.
#[derive(PartialEq, Eq)]
struct Indexed {
    seconds: u32,
    nanoseconds: u32,
    size: u32,
}

impl Repository {
    pub fn root_of(folder: &Path) -> Option<&Path> {
        folder
            .ancestors()
            .find(|folder| folder.join(".git").exists())
    }

    pub fn open(root: &Path) -> Option<Self> {
        let link = disk::read_text(&root.join(".git")).ok().flatten();
        let git_folder = root.join(
            link.as_deref()
                .map_or(".git", |link| link.trim_start_matches("gitdir:").trim()),
        );
        let index = disk::read(&git_folder.join("index"))
            .ok()?
            .map_or(Some(FxHashMap::default()), |bytes| index(&bytes))?;
        Some(Self {
            root: root.to_owned(),
            git_folder,
            index,
        })
    }

    fn entry(&self, path: &Path) -> Option<&Indexed> {
        self.index
            .get(&disk::slashed(path.strip_prefix(&self.root).ok()?))
    }

    pub fn is_tracked(&self, path: &Path) -> bool {
        self.entry(path).is_some()
    }

    /// Whether the file is tracked, and as git last saw it. A change that is already staged doesn't show.
    pub fn is_unchanged(&self, path: &Path) -> bool {
        let compare = || {
            let (entry, data) = (self.entry(path)?, fs::symlink_metadata(path).ok()?);
            let time = data.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
            // Some builds of git keep no nanoseconds.
            let nanoseconds = if entry.nanoseconds == 0 {
                0
            } else {
                time.subsec_nanos()
            };
            Some(
                *entry
                    == Indexed {
                        seconds: time.as_secs() as u32,
                        nanoseconds,
                        size: data.len() as u32,
                    },
            )
        };
        compare() == Some(true)
    }

    pub fn branch(&self) -> Option<String> {
        let head = disk::read_text(&self.git_folder.join("HEAD")).ok()??;
        Some(head.trim().strip_prefix("ref: refs/heads/")?.to_owned())
    }
}

/// What an alias in the repository's or the user's configuration stands for.
pub fn alias(name: &str, root: Option<&Path>, home: Option<&Path>) -> Option<String> {
    let files = [
        root.map(|root| root.join(".git/config")),
        home.map(|home| home.join(".gitconfig")),
        home.map(|home| home.join(".config/git/config")),
    ];
    files.into_iter().flatten().find_map(|file| {
        let text = disk::read_text(&file).ok()??;
        let sections = text.split("[alias]").skip(1).flat_map(|rest| {
            rest.lines()
                .take_while(|line| !line.trim_start().starts_with('['))
        });
        let value = sections
            .filter_map(|line| line.split_once('='))
            .find(|(key, _)| key.trim() == name)?
            .1
            .trim();
        Some(crate::program::shell::unescape(
            value
                .strip_prefix('"')
                .and_then(|value| value.strip_suffix('"'))
                .unwrap_or(value),
        ))
    })
}

/// Whether the nearest `.gitignore` that speaks of the file ignores it.
pub fn is_ignored(path: &Path) -> bool {
    let Some(root) = Repository::root_of(path) else {
        return false;
    };
    let files = path
        .ancestors()
        .skip(1)
        .take_while(|folder| folder.starts_with(root))
        .map(|folder| folder.join(".gitignore"));
    let mut verdicts = files.filter(|file| file.is_file()).map(|file| {
        Gitignore::new(file)
            .0
            .matched_path_or_any_parents(path, false)
            .map(drop)
    });
    verdicts
        .find(|verdict| !verdict.is_none())
        .is_some_and(|verdict| verdict.is_ignore())
}

/// Reads versions 2 to 4 of the index format, for SHA-1 repositories.
fn index(bytes: &[u8]) -> Option<FxHashMap<String, Indexed>> {
    const FIXED_BYTES: usize = 62;
    let number = |bytes: &[u8], offset: usize| {
        Some(u32::from_be_bytes(*bytes.get(offset..)?.first_chunk()?))
    };
    let (version, count) = (number(bytes.strip_prefix(b"DIRC")?, 0)?, number(bytes, 8)?);
    let (mut rest, mut name, mut entries) = (bytes.get(12..)?, Vec::new(), FxHashMap::default());
    for _ in 0..count {
        let entry = Indexed {
            seconds: number(rest, 8)?,
            nanoseconds: number(rest, 12)?,
            size: number(rest, 36)?,
        };
        let is_extended = rest.get(FIXED_BYTES - 2)? & 0x40 != 0;
        let mut start = FIXED_BYTES + if is_extended { 2 } else { 0 };
        let mut dropped = name.len();
        if version == 4 {
            // A name starts with how many bytes to drop from the end of the one before.
            let length = rest
                .get(start..)?
                .iter()
                .take(4)
                .position(|byte| byte & 0x80 == 0)?
                + 1;
            dropped = rest[start..start + length]
                .iter()
                .fold(0, |sum, byte| (sum << 7) + usize::from(byte & 0x7f) + 1)
                - 1;
            start += length;
        }
        let end = start + memchr::memchr(0, rest.get(start..)?)?;
        name.truncate(name.len().checked_sub(dropped)?);
        name.extend(&rest[start..end]);
        entries.insert(String::from_utf8_lossy(&name).into_owned(), entry);
        rest = rest.get(
            if version == 4 {
                end + 1
            } else {
                (end + 8) & !7
            }..,
        )?;
    }
    Some(entries)
}
