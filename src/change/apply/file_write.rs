//! Replacing one file in two moves: staging the new content beside it, and swapping that in.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::change::plan::{Bytes, Content, Written};
use crate::system::disk::{self, Access};
use crate::system::state;

#[derive(Serialize, Deserialize)]
pub(super) struct FileWrite {
    pub path: PathBuf,
    before: Option<Content>,
    after: Option<Written>,
    /// Taking a write back doesn't need this, so it is not recorded.
    #[serde(skip)]
    new: Option<Content>,
    /// The permission bits for a content that names none.
    mode: Option<u32>,
    /// Whether it is one of our own records, rather than a file of the setup.
    is_record: bool,
}

impl FileWrite {
    pub fn new(path: &Path, before: Option<Content>, after: Option<Content>) -> Self {
        Self {
            path: path.to_owned(),
            before,
            after: after.as_ref().map(|it| Written::fingerprinted(&it.bytes)),
            new: after,
            mode: None,
            is_record: false,
        }
    }

    /// `None` if the record holds these bytes already.
    pub fn of_record(path: &Path, bytes: Option<Vec<u8>>) -> Option<Self> {
        let content = |bytes| Content {
            bytes: Bytes(bytes),
            ..Content::default()
        };
        let before = fs::read(path).ok();
        if before == bytes {
            return None;
        }
        Some(Self {
            mode: Some(0o600),
            is_record: true,
            ..Self::new(path, before.map(content), bytes.map(content))
        })
    }

    /// Does everything that can run out of space, and leaves the file itself alone.
    pub fn stage(&self) -> io::Result<()> {
        // A rename would replace a read-only file, which its owner has asked that nobody do.
        if fs::metadata(&self.path).is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "it is read-only",
            ));
        }
        self.stage_content(self.new.as_ref())
    }

    pub fn swap(&self) -> io::Result<()> {
        self.swap_content(self.new.as_ref())
    }

    /// Deletes what was staged, and says whether the file holds what we wrote, or the start of it.
    /// One that somebody has changed since is theirs.
    pub fn unstage(&self) -> bool {
        let staged = fs::read(self.staged_path());
        // Where the staged file can't be deleted, it could not be made either.
        let _ = fs::remove_file(self.staged_path());
        match (fs::read(&self.path).map(Bytes), &self.after) {
            (Ok(held), _) if self.before.as_ref().is_some_and(|it| it.bytes == held) => {
                staged.is_err() && self.after.as_ref().is_some_and(|it| it.matches(&held))
            }
            (Ok(held), Some(after)) => {
                after.matches(&held) || staged.is_ok_and(|staged| staged.starts_with(&held.0))
            }
            (Ok(_), None) => false,
            (Err(_), after) => after.is_none(),
        }
    }

    pub fn restore(&self) -> io::Result<()> {
        self.stage_content(self.before.as_ref())?;
        self.swap_content(self.before.as_ref())
    }

    fn staged_path(&self) -> PathBuf {
        self.path.with_added_extension("claudegen-staged")
    }

    fn stage_content(&self, content: Option<&Content>) -> io::Result<()> {
        let Some(content) = content else {
            return Ok(());
        };
        let staged = self.staged_path();
        state::remove_if_present(&staged)?;
        let mut file = OpenOptions::new()
            .write(true)
            .create_new(true)
            .open(&staged)?;
        // Only root may give a file away. For others, the swap then writes into the old file.
        let _ = content.access.set_owner(&file);
        self.set_mode(&file, content)?;
        file.write_all(&content.bytes.0)?;
        // Only what replaces someone's file has anything to lose in a power cut.
        if self.before.is_some() && !self.is_record {
            file.sync_data()?;
        }
        Ok(())
    }

    fn swap_content(&self, content: Option<&Content>) -> io::Result<()> {
        let Some(content) = content else {
            return state::remove_if_present(&self.path);
        };
        let staged = self.staged_path();
        let owner = Access::of(&self.path).owner;
        let would_change_owner = owner.is_some() && owner != Access::of(&staged).owner;
        if !self.is_record && (would_change_owner || disk::is_hard_linked(&self.path)) {
            // The staged file stays until this is done, to show `unstage` a write cut short.
            self.write_in_place(content)?;
            return fs::remove_file(staged);
        }
        fs::rename(staged, &self.path)
    }

    /// Unlike a rename, this keeps the file's owner and its other names.
    fn write_in_place(&self, content: &Content) -> io::Result<()> {
        let mut file = File::create(&self.path)?;
        self.set_mode(&file, content)?;
        file.write_all(&content.bytes.0)?;
        file.sync_data()
    }

    fn set_mode(&self, file: &File, content: &Content) -> io::Result<()> {
        let current = disk::mode(&file.metadata()?);
        let Some(mut mode) = content.access.mode.or(self.mode).or(current) else {
            return Ok(());
        };
        if !content.executable {
            mode &= !0o111;
        } else if mode & 0o111 == 0 {
            // Whoever may read it may run it.
            mode |= (mode & 0o444) >> 2;
        }
        match disk::permissions(mode) {
            Some(permissions) if Some(mode) != current => file.set_permissions(permissions),
            _ => Ok(()),
        }
    }
}
