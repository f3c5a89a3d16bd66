//! Reading what a person typed, once each, from the prompt history and the transcripts.

mod history;
mod starts;
mod transcript;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
pub use starts::{Start, Starter};

use crate::claude::project::{Files, Places};
use crate::format::lines::BOM;
use crate::system::disk::MAX_FILE_BYTES;
use crate::system::git;

const BUFFER_BYTES: usize = 256 * 1024;
/// The client shortens a longer folder name, and adds a hash.
const FOLDER_NAME_CHARS: usize = 200;

/// One text, with every time that it was typed.
#[derive(Debug)]
pub struct Prompt {
    pub text: String,
    pub times: Vec<Time>,
}

/// A conversation and its project, each as a number.
#[derive(Clone, Copy, Debug)]
pub struct Time {
    pub conversation: usize,
    pub project: usize,
}

#[derive(Debug)]
pub struct History {
    pub prompts: Vec<Prompt>,
    /// Lines that were torn, or of a shape that we don't know.
    pub skipped_lines: usize,
}

/// One submission, as either file records it.
#[derive(Debug)]
struct Row {
    text: String,
    conversation: String,
    folder: String,
    /// The same in every copy that resuming a conversation makes.
    id: Option<String>,
}

enum Line {
    Typed(Row),
    Other,
    Unreadable,
}

#[derive(Debug)]
pub struct Sources {
    config: PathBuf,
    /// `None` for every project.
    project: Option<PathBuf>,
    transcripts: Vec<PathBuf>,
}

impl Sources {
    pub fn find(config: &Path, project: Option<&Path>) -> Self {
        let wanted = project.map(|root| {
            Places::history_folder_name(root)
                .chars()
                .take(FOLDER_NAME_CHARS)
                .collect::<String>()
        });
        // A folder's name is lossy, so it only narrows the search: each row says where it was
        // typed.
        let may_hold = |name: &str| {
            wanted
                .as_ref()
                .is_none_or(|wanted| name.starts_with(wanted) || wanted.starts_with(name))
        };
        let files = Files::default();
        let folders = files
            .list(&config.join("projects"))
            .into_iter()
            .filter(|folder| {
                may_hold(
                    &folder
                        .path
                        .file_name()
                        .unwrap_or_default()
                        .to_string_lossy(),
                )
            });
        let transcripts = folders
            .flat_map(|folder| files.list(&folder.path))
            .map(|entry| entry.path)
            .filter(|path| {
                path.extension()
                    .is_some_and(|extension| extension == "jsonl")
            });
        Self {
            config: config.to_owned(),
            project: project.map(Path::to_owned),
            transcripts: transcripts.collect(),
        }
    }

    /// How much there is to read.
    pub fn bytes(&self) -> u64 {
        self.transcripts
            .iter()
            .chain([&self.history_file()])
            .filter_map(|file| Some(fs::metadata(file).ok()?.len()))
            .sum()
    }

    /// Calls `advance` with each further number of bytes read.
    pub fn read(&self, advance: &(dyn Fn(u64) + Sync)) -> History {
        let ((submitted, skipped), transcripts) = rayon::join(
            || {
                self.rows(&self.history_file(), advance, |line| {
                    history::parse(line, &self.config)
                })
            },
            || {
                self.transcripts
                    .par_iter()
                    .map(|file| self.rows(file, advance, |line| transcript::parse(line, file)))
                    .collect::<Vec<_>>()
            },
        );
        let skipped_lines = skipped
            + transcripts
                .iter()
                .map(|(_, skipped)| skipped)
                .sum::<usize>();
        let unrecorded = not_in_history(
            transcripts.into_iter().flat_map(|(rows, _)| rows),
            &submitted,
        );
        History {
            prompts: by_text(submitted.into_iter().chain(unrecorded)),
            skipped_lines,
        }
    }

    fn covers(&self, folder: &str) -> bool {
        self.project
            .as_ref()
            .is_none_or(|root| Path::new(folder).starts_with(root))
    }

    fn history_file(&self) -> PathBuf {
        self.config.join("history.jsonl")
    }

    /// A file's rows for the project, and how many lines were unreadable.
    fn rows(
        &self,
        path: &Path,
        advance: &dyn Fn(u64),
        parse: impl Fn(&[u8]) -> Line,
    ) -> (Vec<Row>, usize) {
        let mut rows = Vec::new();
        let mut skipped = 0;
        let is_read = each_line(path, advance, |line| {
            let is_object = line.starts_with(b"{") && line.ends_with(b"}");
            let parsed = if is_object {
                parse(line)
            } else {
                Line::Unreadable
            };
            match parsed {
                Line::Typed(row) if self.covers(&row.folder) => rows.push(row),
                Line::Unreadable if !line.is_empty() => skipped += 1,
                _ => {}
            }
        });
        if !is_read && path.exists() {
            skipped += 1;
        }
        (rows, skipped)
    }
}

/// Visits each line without its BOM and its spaces, and says whether the file could be opened.
fn each_line(path: &Path, advance: &dyn Fn(u64), mut visit: impl FnMut(&[u8])) -> bool {
    if !path.is_file() {
        return false;
    }
    let Ok(file) = File::open(path) else {
        return false;
    };
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, file);
    let mut line = Vec::new();
    let mut unreported = 0;
    while let Ok(length @ 1..) = reader
        .by_ref()
        .take(MAX_FILE_BYTES)
        .read_until(b'\n', &mut line)
    {
        visit(
            line.strip_prefix(BOM.as_bytes())
                .unwrap_or(&line)
                .trim_ascii(),
        );
        line.clear();
        unreported += length;
        if unreported >= BUFFER_BYTES {
            advance(std::mem::take(&mut unreported) as u64);
        }
    }
    advance(unreported as u64);
    true
}

/// Most prompts are in both files, but the history leaves out an immediate repeat, and transcripts
/// expire.
fn not_in_history(transcribed: impl Iterator<Item = Row>, submitted: &[Row]) -> Vec<Row> {
    let mut copies = IndexMap::<_, Vec<Row>, FxBuildHasher>::default();
    for (index, row) in transcribed.enumerate() {
        copies
            .entry(row.id.clone().ok_or(index))
            .or_default()
            .push(row);
    }
    if copies.is_empty() {
        return Vec::new();
    }
    // The two files space a paste differently.
    let key = |conversation: &str, text: &str| {
        xxhash_rust::xxh3::xxh3_64(
            [conversation]
                .into_iter()
                .chain(text.split_whitespace())
                .collect::<String>()
                .as_bytes(),
        )
    };
    let mut unmatched = FxHashMap::<u64, usize>::default();
    for row in submitted {
        *unmatched
            .entry(key(&row.conversation, &row.text))
            .or_default() += 1;
    }
    let mut take = |key| match unmatched.get_mut(&key) {
        Some(left @ 1..) => {
            *left -= 1;
            true
        }
        _ => false,
    };
    let mut is_known =
        |row: &Row| take(key(&row.conversation, &row.text)) || take(key("", &row.text));
    copies
        .into_values()
        .filter(|copies| !copies.iter().any(&mut is_known))
        .filter_map(|copies| copies.into_iter().next())
        .collect()
}

fn by_text(rows: impl Iterator<Item = Row>) -> Vec<Prompt> {
    let mut prompts = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
    let mut conversations = IndexSet::<String, FxBuildHasher>::default();
    let mut projects = IndexSet::<String, FxBuildHasher>::default();
    for row in rows {
        let time = Time {
            conversation: conversations.insert_full(row.conversation).0,
            project: projects.insert_full(row.folder).0,
        };
        prompts.entry(row.text).or_default().push(time);
    }
    // A conversation in a project's subfolder is still that project's.
    let top = |folder: &String| {
        let folder = Path::new(folder);
        git::root_of(folder).unwrap_or(folder).to_owned()
    };
    let mut tops = IndexSet::<PathBuf, FxBuildHasher>::default();
    let numbers: Vec<_> = projects
        .iter()
        .map(|folder| tops.insert_full(top(folder)).0)
        .collect();
    for time in prompts.values_mut().flatten() {
        time.project = numbers[time.project];
    }
    prompts
        .into_iter()
        .map(|(text, times)| Prompt { text, times })
        .collect()
}

/// False for a slash command, a shell line and one of the client's own tags.
fn is_prompt(text: &str) -> bool {
    const TAGS: [&str; 5] = [
        "<command-",
        "<local-command-",
        "<bash-",
        "<task-notification>",
        "[Request interrupted",
    ];
    let is_command = text.strip_prefix('/').is_some_and(|rest| {
        !rest
            .split(char::is_whitespace)
            .next()
            .unwrap_or_default()
            .contains(['/', '.'])
    });
    let is_tagged = TAGS.iter().any(|tag| text.starts_with(tag));
    !(text.is_empty() || is_command || text.starts_with('!') || is_tagged)
}

fn typed(text: &str, conversation: String, folder: String, id: Option<String>) -> Line {
    let text = text.trim();
    if !is_prompt(text) {
        return Line::Other;
    }
    Line::Typed(Row {
        text: text.to_owned(),
        conversation,
        folder,
        id,
    })
}
