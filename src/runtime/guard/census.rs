//! Finding the protected files of many guards in one walk, and listing only the folders that have
//! changed since the last.
//!
//! A folder's times change when a name in it comes or goes. So what a folder held is kept with its
//! status, and a walk of an unchanged project costs one `stat` a folder.

use std::cell::{OnceCell, RefCell};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::policy::{Action, Policy};
use super::scratch::{Scratch, bytes_of, next_record, path_of, push_record};
use super::site::Site;
use super::watch::{Area, MAX_ENTRIES, Watch};
use crate::system::disk;
use crate::system::git::{Index, Repository};
use crate::system::state::State;

/// In a folder's listing, this stands for a subfolder, and any other number for a search.
const SUBFOLDER: u64 = u64::MAX;

/// A folder that changed this recently may change again without its time moving on.
const FINE_TICK: Duration = Duration::from_millis(50);
/// The same on a file system that keeps whole seconds.
const COARSE_TICK: Duration = Duration::from_secs(3);

/// The protected files of several guards. Each folder that their paths start from is walked once,
/// when it is first asked about.
pub struct Census {
    /// Where the listings are kept.
    state: Option<State>,
    by_base: IndexMap<PathBuf, Walk>,
    /// By the top of each repository.
    git_indexes: RefCell<FxHashMap<PathBuf, Option<Rc<Index>>>>,
}

#[derive(Default)]
struct Walk {
    searches: Vec<Search>,
    found: OnceCell<Found>,
}

/// One area of one guard.
struct Search {
    /// The guard's place in the census.
    owner: usize,
    action: Action,
    area: Area,
    spared: Vec<Area>,
}

#[derive(Default)]
struct Found {
    /// For each search, its files.
    files: Vec<Vec<PathBuf>>,
    is_cut_short: bool,
}

impl Census {
    /// A watch for each guard, with one census between them.
    pub fn watches<'a>(guards: impl Iterator<Item = (&'a Policy, &'a Site)>) -> Vec<Watch<'a>> {
        let mut watches = Vec::new();
        let mut by_base = IndexMap::<_, Walk>::new();
        for (owner, (policy, site)) in guards.enumerate() {
            let watch = Watch::new(policy, site);
            for (ban, area) in watch.counted_areas() {
                let walk = by_base.entry(area.base.clone()).or_default();
                walk.searches.push(Search {
                    owner,
                    action: ban.action,
                    area: area.clone(),
                    spared: watch.spared().to_vec(),
                });
            }
            watches.push(watch);
        }
        let state = State::from_environment().ok();
        let census = Rc::new(Self {
            state,
            by_base,
            git_indexes: RefCell::default(),
        });
        for (owner, watch) in watches.iter_mut().enumerate() {
            watch.join(Rc::clone(&census), owner);
        }
        watches
    }

    /// What git tracks, read once for all the guards.
    pub fn git_index(&self, top: &Path) -> Option<Rc<Index>> {
        let mut known = self.git_indexes.borrow_mut();
        let read = || Repository::at(top).index().map(Rc::new);
        known.entry(top.to_owned()).or_insert_with(read).clone()
    }

    /// Adds one guard's files in a folder and below it, or everywhere, and returns whether it saw
    /// them all. Symlinks to folders are not followed.
    pub fn collect(
        &self,
        owner: usize,
        action: Action,
        folder: Option<&Path>,
        files: &mut Vec<PathBuf>,
    ) -> bool {
        let mut is_whole = true;
        for (base, Walk { searches, found }) in &self.by_base {
            let inner = folder.filter(|folder| !base.starts_with(folder));
            if inner.is_some_and(|folder| !folder.starts_with(base)) {
                continue;
            }
            for (place, search) in searches.iter().enumerate() {
                if search.owner != owner || !search.action.overlaps(action) {
                    continue;
                }
                let found = found.get_or_init(|| find(self.state.as_ref(), base, searches));
                let is_inside = |file: &&PathBuf| inner.is_none_or(|it| file.starts_with(it));
                files.extend(found.files[place].iter().filter(is_inside).cloned());
                is_whole &= !found.is_cut_short;
            }
        }
        is_whole
    }
}

impl Search {
    /// `relative` is the path from `base`.
    fn covers(&self, base: &Path, relative: &str) -> bool {
        let is_spared = |spared: &Area| spared.covers(&base.join(relative));
        self.area.covers_relative(relative) && !self.spared.iter().any(is_spared)
    }
}

fn find(state: Option<&State>, base: &Path, searches: &[Search]) -> Found {
    let mut found = Found {
        files: vec![Vec::new(); searches.len()],
        is_cut_short: false,
    };
    match fs::metadata(base) {
        Ok(data) if data.is_dir() => {
            let cache = state.map(|state| Scratch::new(state, "folders", cache_key(searches)));
            let stored = cache.as_ref().and_then(|cache| cache.read().ok()?);
            let stored = stored.unwrap_or_default();
            let updated = walk(base, searches, &stored, &mut found);
            if let Some(cache) = cache
                && updated != stored
            {
                // Without it the next walk is only slower.
                let _ = cache.write(&updated);
            }
        }
        Ok(_) => {
            for (search, files) in searches.iter().zip(&mut found.files) {
                if search.covers(base, "") {
                    files.push(base.to_owned());
                }
            }
        }
        Err(_) => {}
    }
    found
}

/// Takes the listings that the last walk returned, and returns those for the next.
fn walk(base: &Path, searches: &[Search], stored: &[u8], found: &mut Found) -> Vec<u8> {
    let known = read_folders(stored);
    let now = SystemTime::now();
    let mut updated = Vec::with_capacity(stored.len());
    let mut pending = vec![base.to_owned()];
    let mut seen = 0;
    while let Some(folder) = pending.pop() {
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
            let path = folder.join(path_of(name));
            if kind == SUBFOLDER {
                pending.push(path);
            } else if let Some(files) = found.files.get_mut(kind as usize) {
                files.push(path);
            }
        }
        seen += count;
        if seen > MAX_ENTRIES as u64 {
            found.is_cut_short = true;
            break;
        }
    }
    updated
}

/// All that a listing depends on but the folder itself.
fn cache_key(searches: &[Search]) -> String {
    let mut key = env!("CARGO_PKG_VERSION").to_owned();
    for search in searches {
        for area in [&search.area].into_iter().chain(&search.spared) {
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
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            relative.push('/');
            if here.iter().any(|(_, it)| it.area.enters(&text, &relative)) {
                push_record(&mut listing, [SUBFOLDER], name.as_encoded_bytes());
            }
            continue;
        }
        for (place, search) in &here {
            if search.covers(base, &relative) {
                push_record(&mut listing, [*place], name.as_encoded_bytes());
            }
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
