//! Noticing that a protected file changed during a call all the same.
//!
//! Each call of each guard has a snapshot file of its own, so parallel calls and sessions share
//! nothing.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::policy::{Action, Policy};
use super::watch::Watch;
use crate::claude::client::hook_io::HookInput;
use crate::system::disk;
use crate::system::state::{self, State};

/// A call that is denied or interrupted leaves its snapshot behind. Past this many, the oldest go.
const MAX_SNAPSHOTS: usize = 256;

/// Up to these sizes contents are compared, so a file that is rewritten unchanged is not reported.
const MAX_HASHED_FILES: usize = 256;
const MAX_HASHED_BYTES: u64 = 4 << 20;

pub struct Tripwire(PathBuf);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Changed,
    Created,
    Deleted,
}

/// A file's path as bytes, and what it is like.
type Snapshot = FxHashMap<Vec<u8>, Stamp>;

#[derive(Clone, Copy)]
struct Stamp {
    size: u64,
    /// A hash of its size, times and inode.
    status: u64,
    /// A hash of its bytes, or 0.
    content: u64,
}

impl Tripwire {
    pub fn new(state: &State, policy: &Policy, input: &HookInput) -> Self {
        let key = [
            input.session_id.clone(),
            input.tool_use_id.clone(),
            policy.arguments().join("\0"),
        ]
        .join("\0");
        Self(
            state
                .folder()
                .join("tripwire")
                .join(state::fingerprint(key.as_bytes())),
        )
    }

    pub fn set(&self, watch: &Watch) -> io::Result<()> {
        let mut snapshot = snapshot(watch);
        let total = snapshot
            .values()
            .fold(0_u64, |total, stamp| total.saturating_add(stamp.size));
        if snapshot.len() <= MAX_HASHED_FILES && total <= MAX_HASHED_BYTES {
            for (path, stamp) in &mut snapshot {
                stamp.content = content(path);
            }
        }
        let mut bytes = Vec::new();
        for (path, stamp) in &snapshot {
            bytes.extend(
                [path.len() as u64, stamp.size, stamp.status, stamp.content]
                    .map(u64::to_le_bytes)
                    .as_flattened(),
            );
            bytes.extend(path);
        }
        state::write_private(&self.0, &bytes)?;
        self.sweep();
        Ok(())
    }

    /// What has changed since it was set, in order of path. A tripwire that was never set finds
    /// nothing.
    pub fn check(&self, watch: &Watch) -> io::Result<Vec<(PathBuf, Change)>> {
        let bytes = match fs::read(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            bytes => bytes?,
        };
        state::remove_if_present(&self.0)?;
        let mut now = snapshot(watch);
        let mut changes = Vec::new();
        let mut rest = bytes.as_slice();
        while !rest.is_empty() {
            let (path, before) = record(&mut rest).ok_or(io::ErrorKind::InvalidData)?;
            let is_same = |after: Stamp| {
                after.status == before.status
                    || (before.content != 0
                        && after.size == before.size
                        && content(path) == before.content)
            };
            match now.remove(path) {
                Some(after) if is_same(after) => {}
                Some(_) => changes.push((to_path(path), Change::Changed)),
                None => changes.push((to_path(path), Change::Deleted)),
            }
        }
        changes.extend(now.keys().map(|path| (to_path(path), Change::Created)));
        changes.sort();
        Ok(changes)
    }

    fn sweep(&self) {
        let Some(Ok(listing)) = self.0.parent().map(fs::read_dir) else {
            return;
        };
        let mut entries: Vec<_> = listing.flatten().collect();
        if entries.len() <= MAX_SNAPSHOTS {
            return;
        }
        entries.sort_by_cached_key(|entry| entry.metadata().and_then(|data| data.modified()).ok());
        for entry in &entries[..MAX_SNAPSHOTS / 2] {
            // Another guard may be sweeping too.
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn record<'a>(rest: &mut &'a [u8]) -> Option<(&'a [u8], Stamp)> {
    let mut number = || Some(u64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?));
    let length = number()?;
    let stamp = Stamp {
        size: number()?,
        status: number()?,
        content: number()?,
    };
    Some((rest.split_off(..usize::try_from(length).ok()?)?, stamp))
}

fn snapshot(watch: &Watch) -> Snapshot {
    let mut snapshot = Snapshot::default();
    watch.visit(Action::Edit, None, &mut |path, entry| {
        // Asking the entry saves the kernel a walk down the path, but it would not follow a
        // symlink.
        let listed = entry
            .and_then(|entry| entry.metadata().ok())
            .filter(|data| !data.is_symlink());
        if let Some(data) = listed
            .or_else(|| fs::metadata(&path).ok())
            .filter(Metadata::is_file)
        {
            let stamp = Stamp {
                size: data.len(),
                status: status(&data),
                content: 0,
            };
            snapshot.insert(path.into_os_string().into_encoded_bytes(), stamp);
        }
    });
    snapshot
}

fn status(data: &Metadata) -> u64 {
    let modified = data
        .modified()
        .ok()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
        .unwrap_or_default();
    let [inode, changed] = disk::identity(data);
    xxh3_64(
        [
            data.len(),
            modified.as_secs(),
            modified.subsec_nanos().into(),
            inode,
            changed,
        ]
        .map(u64::to_le_bytes)
        .as_flattened(),
    )
}

fn content(path: &[u8]) -> u64 {
    disk::read(&to_path(path))
        .ok()
        .flatten()
        .map_or(0, |bytes| xxh3_64(&bytes))
}

fn to_path(bytes: &[u8]) -> PathBuf {
    Path::new(&*String::from_utf8_lossy(bytes)).to_owned()
}
