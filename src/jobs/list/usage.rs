//! When each skill, subagent, server and workflow was last used, from the transcripts.
//!
//! Only names and times leave this file.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use memchr::memmem::Finder;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::claude::facts::server::SERVER_PREFIX;
use crate::claude::facts::{Kind, Scope, Starter, Tool};
use crate::claude::project::{Files, Places};
use crate::format::lines::BOM;
use crate::system::disk::MAX_FILE_BYTES;

/// No more than this is read: the project's own transcripts first, and of those the newest.
const BUDGET_BYTES: u64 = 128 * 1024 * 1024;
const BUFFER_BYTES: usize = 256 * 1024;

/// Only rows with one of these in them are parsed.
static SIGNS: LazyLock<[Finder<'static>; 5]> = LazyLock::new(|| {
    [
        format!("\"{}\"", Tool::Skill),
        format!("\"{}\"", Starter::SUBAGENT.parameter),
        format!("\"{}\"", Tool::Workflow),
        format!("\"{SERVER_PREFIX}"),
        "<command-name>".to_owned(),
    ]
    .map(|sign| Finder::new(&sign).into_owned())
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Use {
    kind: Kind,
    name: String,
    is_in_project: bool,
}

#[derive(Debug)]
pub struct Usage {
    latest: FxHashMap<Use, String>,
    pub is_complete: bool,
}

impl Usage {
    pub fn read(places: &Places) -> Self {
        let mut budget = BUDGET_BYTES;
        let mut is_complete = true;
        let mut tails = Vec::new();
        for (path, length) in transcripts(places) {
            let skipped = length.saturating_sub(budget);
            is_complete &= skipped == 0;
            if budget > 0 {
                tails.push((path, skipped));
            }
            budget = budget.saturating_sub(length);
        }
        let uses: Vec<_> = tails
            .par_iter()
            .flat_map_iter(|(path, start)| uses_in(path, *start, &places.root).unwrap_or_default())
            .collect();
        let mut latest = FxHashMap::<_, String>::default();
        for (used, time) in uses {
            let known = latest.entry(used).or_default();
            // The timestamps are all in UTC, so they sort as text.
            if time > *known {
                *known = time;
            }
        }
        Self {
            latest,
            is_complete,
        }
    }

    /// A thing in user scope counts as used in any project.
    pub fn last(&self, kind: Kind, name: &str, scope: Scope) -> Option<String> {
        let time = |is_in_project| {
            self.latest.get(&Use {
                kind,
                name: name.to_owned(),
                is_in_project,
            })
        };
        match scope {
            Scope::User => time(true).max(time(false)).cloned(),
            Scope::Project | Scope::Local => time(true).cloned(),
        }
    }

    /// Whether transcripts show the use of this kind at all.
    pub fn shows(kind: Kind) -> bool {
        use Kind::{Mcp, Skill, Subagent, Workflow};
        matches!(kind, Skill | Subagent | Mcp | Workflow)
    }
}

/// Each transcript with its length, in the order of [`BUDGET_BYTES`].
fn transcripts(places: &Places) -> Vec<(PathBuf, u64)> {
    let Some(config) = &places.config else {
        return Vec::new();
    };
    let own = Places::history_folder_name(&places.root);
    let files = Files::default();
    let mut found = Vec::new();
    for folder in files.list(&config.join("projects")) {
        let name = folder.path.file_name().unwrap_or_default();
        let is_foreign = !name.to_string_lossy().starts_with(&own);
        for path in files.walk(&folder.path) {
            if path.extension().is_some_and(|ending| ending == "jsonl")
                && let Ok(metadata) = fs::metadata(&path)
                && metadata.is_file()
            {
                let rank = (is_foreign, Reverse(metadata.modified().ok()));
                found.push((rank, (path, metadata.len())));
            }
        }
    }
    found.sort();
    found.into_iter().map(|(_, file)| file).collect()
}

fn uses_in(path: &Path, start: u64, root: &Path) -> io::Result<Vec<(Use, String)>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(start))?;
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, file);
    let mut uses = Vec::new();
    let mut line = Vec::new();
    while (&mut reader)
        .take(MAX_FILE_BYTES)
        .read_until(b'\n', &mut line)?
        > 0
    {
        let content = line.strip_prefix(BOM.as_bytes()).unwrap_or(&line);
        if SIGNS.iter().any(|sign| sign.find(content).is_some())
            && let Ok(row) = serde_json::from_slice::<Value>(content)
            && let Some(time) = row["timestamp"].as_str()
        {
            let folder = Path::new(row["cwd"].as_str().unwrap_or_default());
            for (kind, name) in used_in(&row) {
                let used = Use {
                    kind,
                    name: name.trim_start_matches('/').to_owned(),
                    is_in_project: folder.starts_with(root),
                };
                uses.push((used, time.to_owned()));
            }
        }
        line.clear();
    }
    Ok(uses)
}

fn used_in(row: &Value) -> Vec<(Kind, &str)> {
    let content = &row["message"]["content"];
    if row["type"] == "assistant" {
        let blocks = content.as_array().into_iter().flatten();
        return blocks.filter_map(called_by).collect();
    }
    let text = content.as_str().or(content[0]["text"].as_str());
    match text.and_then(typed_command) {
        Some(name) => vec![(Kind::Skill, name), (Kind::Workflow, name)],
        None => Vec::new(),
    }
}

fn typed_command(text: &str) -> Option<&str> {
    if !text.starts_with("<command-") {
        return None;
    }
    let (_, rest) = text.split_once("<command-name>")?;
    Some(rest.split_once('<')?.0)
}

fn called_by(block: &Value) -> Option<(Kind, &str)> {
    let tool = block["name"].as_str()?;
    if let Some(starter) = Starter::find(tool) {
        return Some((starter.kind, block["input"][starter.parameter].as_str()?));
    }
    let (server, _) = tool.strip_prefix(SERVER_PREFIX)?.split_once("__")?;
    Some((Kind::Mcp, server))
}
