//! The index: which files git tracks, and how they were when it last looked.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::{Config, Repository};
use crate::system::disk;

/// Enough for two million files.
const MAX_BYTES: u64 = 256 * 1024 * 1024;
/// The part of an entry before its object's hash.
const STAT_BYTES: usize = 40;

#[derive(Debug)]
pub struct Index {
    root: PathBuf,
    entries: Entries,
}

/// In git's own order, by the bytes of the path. A guard reads them for a question or two, so
/// nothing is hashed or allocated for each.
#[derive(Debug, Default)]
struct Entries {
    /// Every path from the root, end to end.
    names: Vec<u8>,
    stamps: Vec<(Range<usize>, Stamp)>,
}

/// A file's size and time of change, cut to 32 bits as git keeps them.
#[derive(Debug, PartialEq, Eq)]
struct Stamp {
    seconds: u32,
    nanoseconds: u32,
    size: u32,
}

impl Repository {
    /// `None` if the index is there but can't be read.
    pub fn index(&self) -> Option<Index> {
        let file = self.git_folder.join("index");
        let entries = match fs::metadata(&file) {
            Err(_) => Entries::default(),
            Ok(data) if !data.is_file() || data.len() > MAX_BYTES => return None,
            Ok(_) => {
                let config = Config::read(Some(self), None);
                let is_sha256 = config.get("extensions.objectFormat") == Some("sha256");
                parse(&fs::read(file).ok()?, if is_sha256 { 32 } else { 20 })?
            }
        };
        Some(Index {
            root: self.root.clone(),
            entries,
        })
    }
}

impl Index {
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The tracked files, from the root and in no order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        // A file in conflict has an entry for each side.
        let Entries { names, stamps } = &self.entries;
        let files = stamps.chunk_by(|(a, _), (b, _)| names[a.clone()] == names[b.clone()]);
        files.filter_map(|sides| str::from_utf8(&names[sides[0].0.clone()]).ok())
    }

    pub fn is_tracked(&self, file: &Path) -> bool {
        self.entry(file).is_some()
    }

    /// Whether the file is tracked, and as git last saw it. A staged change doesn't show.
    pub fn is_unchanged(&self, file: &Path) -> bool {
        let (Some(then), Some(mut now)) = (self.entry(file), Stamp::of(file)) else {
            return false;
        };
        // Some builds of git keep no nanoseconds.
        if then.nanoseconds == 0 {
            now.nanoseconds = 0;
        }
        *then == now
    }

    fn entry(&self, file: &Path) -> Option<&Stamp> {
        let name = disk::slashed(file.strip_prefix(&self.root).ok()?);
        let Entries { names, stamps } = &self.entries;
        let place = stamps.binary_search_by(|(span, _)| names[span.clone()].cmp(name.as_bytes()));
        Some(&stamps[place.ok()?].1)
    }
}

impl Stamp {
    fn of(file: &Path) -> Option<Self> {
        let data = fs::symlink_metadata(file).ok()?;
        let time = data.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some(Self {
            seconds: time.as_secs() as u32,
            nanoseconds: time.subsec_nanos(),
            size: data.len() as u32,
        })
    }
}

/// Reads versions 2 to 4 of the format.
fn parse(bytes: &[u8], hash_bytes: usize) -> Option<Entries> {
    let version = number(bytes.strip_prefix(b"DIRC")?, 0)?;
    let count = number(bytes, 8)?;
    let flags_at = STAT_BYTES + hash_bytes;
    let mut rest = bytes.get(12..)?;
    let mut name: Vec<u8> = Vec::new();
    let mut entries = Entries::default();
    for _ in 0..count {
        let stamp = Stamp {
            seconds: number(rest, 8)?,
            nanoseconds: number(rest, 12)?,
            size: number(rest, 36)?,
        };
        let is_extended = rest.get(flags_at)? & 0x40 != 0;
        let mut start = flags_at + if is_extended { 4 } else { 2 };
        if version == 4 {
            // A name starts with how many bytes to drop from the end of the one before.
            let (dropped, length) = variable_number(rest.get(start..)?)?;
            name.truncate(name.len().checked_sub(dropped)?);
            start += length;
        } else {
            name.clear();
        }
        let end = start + memchr::memchr(0, rest.get(start..)?)?;
        name.extend(&rest[start..end]);
        let span = entries.names.len()..entries.names.len() + name.len();
        entries.names.extend(&name);
        entries.stamps.push((span, stamp));
        let padded = (end + 1).next_multiple_of(if version == 4 { 1 } else { 8 });
        rest = rest.get(padded..)?;
    }
    Some(entries)
}

fn number(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(offset..)?.first_chunk()?))
}

/// A number of seven bits a byte, and how many bytes it took.
fn variable_number(bytes: &[u8]) -> Option<(usize, usize)> {
    let mut value = 0;
    for (index, byte) in bytes.iter().take(4).enumerate() {
        value += usize::from(byte & 0x7f);
        if byte & 0x80 == 0 {
            return Some((value, index + 1));
        }
        value = (value + 1) << 7;
    }
    None
}
