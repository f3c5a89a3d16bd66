//! Noticing that a protected file changed during a call all the same.
//!
//! Each call has a snapshot file of its own, so parallel calls and sessions share nothing. It holds
//! the guards too, so a call that also rewrites the guards file hides nothing by that.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::census::{self, Census};
use super::policy::{Action, Policy};
use super::scratch::{Scratch, bytes_of, next_record, path_of, push_record};
use super::site::Site;
use super::watch::Watch;
use crate::claude::client::hook_io::HookInput;
use crate::system::disk;
use crate::system::state::State;

/// While a guard's files are within these limits their contents are compared, so one that is
/// rewritten unchanged is not reported.
const MAX_HASHED_FILES: usize = 256;
const MAX_HASHED_BYTES: u64 = 4 << 20;

pub struct Tripwire<'a> {
    state: &'a State,
    snapshot: Scratch,
}

/// A guard of the call. Those without a tripwire are kept too, so that the census is the same.
#[derive(Serialize, Deserialize)]
pub struct Watched {
    pub policy: Policy,
    pub site: Site,
    /// Whether it has a tripwire, and doesn't expect this call to change its files.
    pub is_armed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Changed,
    Created,
    Deleted,
}

impl Change {
    pub fn action(self) -> Action {
        match self {
            Self::Changed => Action::Change,
            Self::Created => Action::Create,
            Self::Deleted => Action::Delete,
        }
    }
}

/// The guards that the tripwire was set for, and what changed, in order of path.
#[derive(Default)]
pub struct Findings {
    pub guards: Vec<Watched>,
    pub changes: Vec<(PathBuf, Change)>,
}

/// One protected file, as it is now.
struct Stamp {
    path: PathBuf,
    /// The place of a watch that protects it.
    owner: usize,
    size: u64,
    status: u64,
    is_settled: bool,
}

impl<'a> Tripwire<'a> {
    /// `key` tells the handlers of one call apart.
    pub fn new(state: &'a State, input: &HookInput, key: &str) -> Self {
        let key = [&input.session_id, &input.tool_use_id, key].join("\0");
        let snapshot = Scratch::new(state, "tripwire", key);
        Self { state, snapshot }
    }

    /// There is one watch for each guard.
    pub fn set(&self, guards: &[Watched], watches: &[Watch]) -> io::Result<()> {
        let stamps = stamps(guards, watches);
        let contents = self.contents(&stamps, guards);
        let mut bytes = Vec::new();
        push_record(&mut bytes, [], &serde_json::to_vec(guards)?);
        for stamp in &stamps {
            let content = contents.get(&stamp.status).copied().unwrap_or_default();
            let numbers = [stamp.size, stamp.status, content];
            push_record(&mut bytes, numbers, bytes_of(&stamp.path));
        }
        self.snapshot.write(&bytes)
    }

    /// A tripwire that was never set finds nothing.
    pub fn check(&self) -> io::Result<Findings> {
        let Some(bytes) = self.snapshot.read()? else {
            return Ok(Findings::default());
        };
        self.snapshot.remove()?;
        let mut rest = bytes.as_slice();
        let ([], header) = next_record(&mut rest).ok_or(io::ErrorKind::InvalidData)?;
        let guards: Vec<Watched> = serde_json::from_slice(header)?;
        let mut before = FxHashMap::default();
        while !rest.is_empty() {
            let (numbers, path) = next_record(&mut rest).ok_or(io::ErrorKind::InvalidData)?;
            before.insert(path, (numbers, false));
        }

        let watches = Census::watches(guards.iter().map(|it| (&it.policy, &it.site)));
        let mut changes = Vec::new();
        for after in stamps(&guards, &watches) {
            let Some(([size, status, held], is_seen)) = before.get_mut(bytes_of(&after.path))
            else {
                changes.push((after.path, Change::Created));
                continue;
            };
            *is_seen = true;
            let is_same = after.status == *status
                || (*held != 0 && after.size == *size && content(&after.path) == *held);
            if !is_same {
                changes.push((after.path, Change::Changed));
            }
        }
        for (path, (_, is_seen)) in before {
            if !is_seen {
                changes.push((path_of(path).to_owned(), Change::Deleted));
            }
        }
        changes.sort();
        changes.dedup();
        drop(watches);
        Ok(Findings { guards, changes })
    }

    /// By status, a hash of each file that is small enough. They are kept, so a file is read again
    /// only once it has changed.
    fn contents(&self, stamps: &[Stamp], guards: &[Watched]) -> FxHashMap<u64, u64> {
        let mut totals = vec![(0, 0_u64); guards.len()];
        for stamp in stamps {
            let (files, bytes) = &mut totals[stamp.owner];
            *files += 1;
            *bytes = bytes.saturating_add(stamp.size);
        }
        let mut key = Vec::new();
        for guard in guards.iter().filter(|guard| guard.is_armed) {
            let arguments = guard.policy.arguments().join("\0");
            key.extend([bytes_of(&guard.site.root), arguments.as_bytes()].concat());
        }
        let cache = Scratch::new(self.state, "contents", key);
        let stored = cache.read().ok().flatten().unwrap_or_default();
        let mut rest = stored.as_slice();
        let mut contents = FxHashMap::default();
        while let Some(([status, content], _)) = next_record(&mut rest) {
            contents.insert(status, content);
        }
        let mut updated = Vec::new();
        for stamp in stamps {
            let (files, bytes) = totals[stamp.owner];
            if files > MAX_HASHED_FILES || bytes > MAX_HASHED_BYTES {
                continue;
            }
            let known = contents.entry(stamp.status);
            let content = *known.or_insert_with(|| content(&stamp.path));
            if stamp.is_settled {
                push_record(&mut updated, [stamp.status, content], &[]);
            }
        }
        if updated != stored {
            // Without it the next call is only slower.
            let _ = cache.write(&updated);
        }
        contents
    }
}

fn stamps(guards: &[Watched], watches: &[Watch]) -> Vec<Stamp> {
    let now = SystemTime::now();
    let mut stamps = Vec::new();
    for (owner, (guard, watch)) in guards.iter().zip(watches).enumerate() {
        if !guard.is_armed {
            continue;
        }
        for path in watch.files(Action::Edit, None) {
            if let Some(data) = fs::metadata(&path).ok().filter(Metadata::is_file) {
                stamps.push(Stamp {
                    path,
                    owner,
                    size: data.len(),
                    status: census::status(&data),
                    is_settled: census::is_settled(&data, now),
                });
            }
        }
    }
    stamps
}

/// A hash of the file's bytes, or 0.
fn content(path: &Path) -> u64 {
    let bytes = disk::read(path).ok().flatten();
    bytes.map_or(0, |bytes| xxh3_64(&bytes))
}
