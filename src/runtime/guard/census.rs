//! Finding the protected files of many guards in one walk, and listing only the folders that have
//! changed since the last.
//!
//! A folder's times change when a name in it comes or goes. So what a folder held is kept with its
//! status, and a walk of an unchanged project costs one `stat` a folder.

use std::fs::{self, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::policy::Action;
use super::scratch::{Scratch, bytes_of, next_record, path_of, push_record};
use super::watch::{Area, MAX_ENTRIES, Watch};
use crate::system::disk;
use crate::system::state::State;

/// In a folder's listing, this stands for a subfolder, and any other number for a search.
const SUBFOLDER: u64 = u64::MAX;

/// A folder that changed this recently may change again without its time moving on.
const FINE_TICK: Duration = Duration::from_millis(50);
/// The same on a file system that keeps whole seconds.
const COARSE_TICK: Duration = Duration::from_secs(3);

/// One area of one watch.
struct Search<'a> {
    watch: &'a Watch<'a>,
    /// The watch's place among those that were asked about.
    owner: usize,
    area: &'a Area,
}

/// Hands over each file on which the watches ban the action, with the place of one watch that does.
/// A file may come more than once. Symlinks to folders are not followed.
pub fn visit(
    state: &State,
    watches: &[&Watch<'_>],
    action: Action,
    found: &mut impl FnMut(&Path, usize),
) {
    let mut by_base = IndexMap::<&Path, Vec<Search>>::new();
    for (owner, &watch) in watches.iter().enumerate() {
        for area in watch.areas_of(action) {
            let search = Search { watch, owner, area };
            by_base.entry(&area.base).or_default().push(search);
        }
    }
    for (base, searches) in by_base {
        let Ok(data) = fs::metadata(base) else {
            continue;
        };
        if data.is_dir() {
            walk(state, base, &searches, found);
        } else if let Some(search) = searches.iter().find(|it| it.covers(base, "")) {
            found(base, search.owner);
        }
    }
}

impl Search<'_> {
    fn covers(&self, path: &Path, relative: &str) -> bool {
        self.area.covers_relative(relative) && !self.watch.is_spared(path)
    }
}

fn walk(state: &State, base: &Path, searches: &[Search], found: &mut impl FnMut(&Path, usize)) {
    let cache = Scratch::new(state, "folders", cache_key(searches));
    let stored = cache.read().ok().flatten().unwrap_or_default();
    let known = read_folders(&stored);
    let now = SystemTime::now();
    let mut updated = Vec::with_capacity(stored.len());
    let mut pending = vec![base.to_owned()];
    let mut seen = 0;
    while let Some(mut folder) = pending.pop() {
        let Ok(data) = fs::metadata(&folder) else {
            continue;
        };
        let status = status(&data);
        let fresh;
        let (count, listing) = match known.get(bytes_of(&folder)) {
            Some(&(before, count, listing)) if before == status => (count, listing),
            _ => {
                fresh = list(&folder, base, searches);
                (fresh.0, &*fresh.1)
            }
        };
        let settled = if is_settled(&data, now) { status } else { 0 };
        push_record(&mut updated, [settled, count], bytes_of(&folder));
        push_record(&mut updated, [], listing);
        let mut rest = listing;
        while let Some(([kind], name)) = next_record(&mut rest) {
            if kind == SUBFOLDER {
                pending.push(folder.join(path_of(name)));
            } else if let Some(search) = searches.get(kind as usize) {
                folder.push(path_of(name));
                found(&folder, search.owner);
                folder.pop();
            }
        }
        seen += count;
        if seen > MAX_ENTRIES as u64 {
            for search in searches {
                search.watch.note_overflow();
            }
            break;
        }
    }
    if updated != stored {
        // Without it the next walk is only slower.
        let _ = cache.write(&updated);
    }
}

/// All that a listing depends on but the folder itself.
fn cache_key(searches: &[Search]) -> String {
    let mut key = env!("CARGO_PKG_VERSION").to_owned();
    for search in searches {
        for area in [search.area].into_iter().chain(search.watch.spared()) {
            key += &format!("\0{:?}{:?}{}", area.base, area.pattern, area.depth);
        }
        key.push('\n');
    }
    key
}

/// By path: each folder's status, how many names it held, and its listing.
fn read_folders(mut rest: &[u8]) -> FxHashMap<&[u8], (u64, u64, &[u8])> {
    let mut folders = FxHashMap::default();
    while let Some(([status, count], path)) = next_record(&mut rest)
        && let Some(([], listing)) = next_record(&mut rest)
    {
        folders.insert(path, (status, count, listing));
    }
    folders
}

/// How many names the folder holds, and a record for each that matters to a search.
fn list(folder: &Path, base: &Path, searches: &[Search]) -> (u64, Vec<u8>) {
    let mut prefix = disk::slashed(folder.strip_prefix(base).unwrap_or(folder));
    if !prefix.is_empty() {
        prefix.push('/');
    }
    let mut here: Vec<_> = (0..).zip(searches).collect();
    here.retain(|(_, search)| search.area.reaches(&prefix));
    let mut count = 0;
    let mut listing = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        count += 1;
        let name = entry.file_name();
        let text = name.to_string_lossy();
        let mut relative = [&prefix, &*text].concat();
        let kind = if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            relative.push('/');
            let is_entered = here.iter().any(|(_, it)| it.area.enters(&text, &relative));
            is_entered.then_some(SUBFOLDER)
        } else {
            let path = entry.path();
            let search = here.iter().find(|(_, it)| it.covers(&path, &relative));
            search.map(|(place, _)| *place)
        };
        if let Some(kind) = kind {
            push_record(&mut listing, [kind], name.as_encoded_bytes());
        }
    }
    (count, listing)
}

/// Whether any further change will show in its status.
pub fn is_settled(data: &Metadata, now: SystemTime) -> bool {
    let modified = modified(data);
    let tick = match modified.subsec_nanos() {
        0 => COARSE_TICK,
        _ => FINE_TICK,
    };
    let now = now.duration_since(UNIX_EPOCH).unwrap_or_default();
    now.abs_diff(modified) > tick
}

/// A hash of the size, times and inode.
pub fn status(data: &Metadata) -> u64 {
    let modified = modified(data);
    let [inode, changed] = disk::identity(data);
    let numbers = [
        data.len(),
        modified.as_secs(),
        modified.subsec_nanos().into(),
        inode,
        changed,
    ];
    xxh3_64(numbers.map(u64::to_le_bytes).as_flattened())
}

fn modified(data: &Metadata) -> Duration {
    let time = data.modified().unwrap_or(UNIX_EPOCH);
    time.duration_since(UNIX_EPOCH).unwrap_or_default()
}
