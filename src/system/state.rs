//! Our own folder, outside every project, for the undo journal and the like.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

/// An absolute path from the environment.
pub fn path_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name)
        .filter(|value| !value.is_empty())
        .and_then(|value| std::path::absolute(value).ok())
}

/// The home folder, from the environment alone: a run without one must not fall back to the
/// account's.
pub fn home() -> Option<PathBuf> {
    path_variable("HOME").or_else(|| path_variable("USERPROFILE"))
}

#[derive(Debug, thiserror::Error)]
#[error("claudegen has nowhere to keep its records; set HOME or XDG_STATE_HOME")]
pub struct NoStateFolder;

#[derive(Clone, Debug)]
pub struct State(PathBuf);

impl State {
    pub fn from_environment() -> Result<Self, NoStateFolder> {
        let base =
            path_variable("XDG_STATE_HOME").or_else(|| Some(home()?.join(".local").join("state")));
        Ok(Self(base.ok_or(NoStateFolder)?.join("claudegen")))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// The folder for what we know about one project.
    pub fn for_project(&self, root: &Path) -> PathBuf {
        self.0
            .join("projects")
            .join(fingerprint(root.as_os_str().as_encoded_bytes()))
    }
}

/// A short name for some bytes, the same in every release.
pub fn fingerprint(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

/// Makes a folder, with its parents, that only its owner can enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Replaces a file of ours in one step, readable by its owner alone.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    create_private_folder(folder)?;
    let mut staged = tempfile::NamedTempFile::new_in(folder)?;
    staged.write_all(bytes)?;
    staged.persist(path)?;
    Ok(())
}

/// Deletes a file that may be gone already.
pub fn remove_if_present(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error)
            if !matches!(
                error.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            Err(error)
        }
        _ => Ok(()),
    }
}
