//! Reads the files that models are trained from.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

/// One file of a corpus. Each was written without sight of the others.
pub struct Batch<Row> {
    pub name: String,
    pub rows: Vec<Row>,
}

/// The folder's JSON Lines files, in order of name.
pub fn batches<Row: DeserializeOwned>(folder: &Path) -> Result<Vec<Batch<Row>>> {
    let mut batches = Vec::new();
    for (path, text) in read_all(folder, "jsonl")? {
        let rows: Result<_, _> = serde_json::Deserializer::from_str(&text)
            .into_iter()
            .collect();
        let name = path.file_stem().unwrap_or_default();
        batches.push(Batch {
            name: name.to_string_lossy().into_owned(),
            rows: rows.with_context(|| path.display().to_string())?,
        });
    }
    Ok(batches)
}

/// The path and text of the folder's files with this extension, in order of name.
pub fn read_all(folder: &Path, extension: &str) -> Result<Vec<(PathBuf, String)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let path = entry?.path();
        if path.extension().is_some_and(|own| own == extension) {
            let text = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
            files.push((path, text));
        }
    }
    files.sort();
    Ok(files)
}

/// Rounded down to one decimal.
pub fn percent(part: usize, whole: usize) -> f32 {
    (1000 * part / whole.max(1)) as f32 / 10.0
}
