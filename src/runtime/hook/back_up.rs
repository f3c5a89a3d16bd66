//! `back-up`: a private copy of the transcript.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use super::{HookError, Occasion};
use crate::claude::client::hook_io::Reply;
use crate::system::state::{self, State};

/// Copy the transcript to a folder outside the project that only you can read (PreCompact)
#[derive(Debug, clap::Args)]
#[command(before_help = "Example:\n  claudegen hook back-up")]
pub struct BackUp {}

impl BackUp {
    pub fn answer(&self, occasion: &Occasion) -> Result<Reply, HookError> {
        if let Some(transcript) = &occasion.input.transcript_path
            && occasion.rehearsal.is_none()
        {
            // A transcript can hold secrets, so its copy never goes inside a project.
            let project = occasion.root.file_name().unwrap_or_default();
            let folder = State::from_environment()?
                .folder()
                .join("transcripts")
                .join(project);
            copy(transcript, &folder).map_err(|source| HookError::BackUp { folder, source })?;
        }
        Ok(Reply::default())
    }
}

/// The copies are named `MILLISECONDS-SESSION.jsonl`, so they sort by age and none replaces
/// another.
fn copy(transcript: &Path, folder: &Path) -> io::Result<()> {
    if !transcript.metadata()?.is_file() {
        return Err(io::Error::other("the transcript is not a file"));
    }
    state::create_private_folder(folder)?;
    let mut staged = tempfile::NamedTempFile::new_in(folder)?;
    io::copy(&mut File::open(transcript)?, staged.as_file_mut())?;
    let now = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_millis();
    staged.persist_noclobber(folder.join(format!(
        "{now}-{}",
        transcript.file_name().unwrap_or_default().display()
    )))?;
    Ok(())
}
