//! Reading the disk within limits, and working with paths.

use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::format::encoding::{self, NotText};

/// The largest file that is read whole. Real settings and skills are a thousand times smaller.
pub const MAX_FILE_BYTES: u64 = 16 * 1024 * 1024;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("it is a folder, pipe or device, not a file")]
    NotAFile,
    #[error("it is larger than {} MiB, the most that claudegen reads", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error(transparent)]
    NotText(#[from] NotText),
    #[error("it is UTF-16, which the program that uses this file doesn't read; save it as UTF-8")]
    Utf16,
    /// Holds the message, since an `io::Error` can be neither cloned nor compared.
    #[error("{message}")]
    Io { message: String },
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        Self::Io {
            message: error.to_string(),
        }
    }
}

/// A file's bytes, or `None` if there is no such file. Never waits on a pipe.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>, ReadError> {
    match fs::metadata(path) {
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) =>
        {
            Ok(None)
        }
        Err(error) => Err(error.into()),
        Ok(metadata) if !metadata.is_file() => Err(ReadError::NotAFile),
        Ok(metadata) if metadata.len() > MAX_FILE_BYTES => Err(ReadError::TooLarge),
        Ok(metadata) => {
            // `fs::read` would ask for the size again.
            let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
            let mut file = fs::File::open(path)?.take(MAX_FILE_BYTES);
            file.read_to_end(&mut bytes)?;
            Ok(Some(bytes))
        }
    }
}

/// Like [`read`], for text that must be valid: UTF-8, or what its byte order mark says.
pub fn read_text(path: &Path) -> Result<Option<String>, ReadError> {
    read(path)?.map(into_text).transpose()
}

/// All the text of a stream, such as standard input.
pub fn read_stream(stream: impl Read) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    stream.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        Err(ReadError::TooLarge)
    } else {
        into_text(bytes)
    }
}

pub fn into_text(bytes: Vec<u8>) -> Result<String, ReadError> {
    Ok(encoding::decode(&bytes)?.into_owned())
}

/// The path without `.` and `..`, worked out from its text alone.
pub fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => {
                normal.pop();
            }
            Component::ParentDir if normal.has_root() => {}
            other => normal.push(other),
        }
    }
    normal
}

/// Where an absolute path really leads, through every symlink, even if its end doesn't exist yet.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    match (dunce::canonicalize(path), path.parent(), path.file_name()) {
        (Err(error), Some(parent), Some(name)) if error.kind() == io::ErrorKind::NotFound => {
            let parent = real_path(parent)?;
            fs::read_link(path).map_or_else(
                |_| Ok(parent.join(name)),
                |dangling| real_path(&parent.join(dangling)),
            )
        }
        (result, ..) => result,
    }
}

/// [`real_path`] for many files, which looks at each folder on their way only once.
#[derive(Debug, Default)]
pub struct RealPaths(FxHashMap<OsString, PathBuf>);

impl RealPaths {
    pub fn of(&mut self, path: &Path) -> io::Result<PathBuf> {
        if let Some(known) = self.0.get(path.as_os_str()) {
            return Ok(known.clone());
        }
        let real = match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !path.is_symlink() => self.of(folder)?.join(name),
            _ => real_path(path)?,
        };
        self.0.insert(path.into(), real.clone());
        Ok(real)
    }
}

/// The path with forward slashes, as globs and reports want it on every platform.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// The way from a folder to a path, with forward slashes. Both are absolute and normalised.
pub fn relative(folder: &Path, target: &Path) -> String {
    let from = |(depth, top): (usize, &Path)| {
        Some("../".repeat(depth) + &slashed(target.strip_prefix(top).ok()?))
    };
    folder
        .ancestors()
        .enumerate()
        .find_map(from)
        .unwrap_or_else(|| slashed(target))
}

/// Unix permission bits. Other platforms have none.
pub fn mode(metadata: &Metadata) -> Option<u32> {
    #[cfg(unix)]
    return Some(std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o7777);
    #[cfg(not(unix))]
    return Some(metadata).and(None);
}

/// The permissions for [`mode`] bits, where the platform has them.
pub fn permissions(mode: u32) -> Option<fs::Permissions> {
    #[cfg(unix)]
    return Some(std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    return Some(mode).and(None);
}

/// Who may use a file. What is `None` is left to the system, or the platform has no such thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    pub mode: Option<u32>,
    pub owner: Option<Owner>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Owner {
    user: u32,
    group: u32,
}

impl Access {
    #[cfg(unix)]
    pub fn of(path: &Path) -> Self {
        use std::os::unix::fs::MetadataExt;
        fs::metadata(path).map_or_else(
            |_| Self::default(),
            |metadata| Self {
                mode: mode(&metadata),
                owner: Some(Owner {
                    user: metadata.uid(),
                    group: metadata.gid(),
                }),
            },
        )
    }

    #[cfg(not(unix))]
    pub fn of(_: &Path) -> Self {
        Self::default()
    }

    #[cfg(unix)]
    pub fn set_owner(self, file: &fs::File) -> io::Result<()> {
        match self.owner {
            Some(owner) => std::os::unix::fs::fchown(file, Some(owner.user), Some(owner.group)),
            None => Ok(()),
        }
    }

    #[cfg(not(unix))]
    pub fn set_owner(self, _: &fs::File) -> io::Result<()> {
        Ok(())
    }

    /// The access for a copy of a file that not everybody may read: no wider than the source's,
    /// or than this one. `None` if the source is public.
    pub fn as_private_as(self, source: Self) -> Option<Self> {
        const READ_BY_OTHERS: u32 = 0o044;
        const OWN_READ_AND_WRITE: u32 = 0o600;
        let limit = source.mode?;
        if limit & READ_BY_OTHERS == READ_BY_OTHERS {
            return None;
        }
        let mode = (limit & self.mode.unwrap_or(0o755)) | OWN_READ_AND_WRITE;
        Some(Self {
            mode: Some(mode),
            ..self
        })
    }
}

/// Whether the file has another name too.
#[cfg(unix)]
pub fn is_hard_linked(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).is_ok_and(|metadata| metadata.nlink() > 1)
}

/// Stable Rust can't count a file's names on other platforms.
#[cfg(not(unix))]
pub fn is_hard_linked(_: &Path) -> bool {
    false
}

/// Whether the file can be run. Without permission bits, any file can.
pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| {
        metadata.is_file() && mode(&metadata).is_none_or(|mode| mode & 0o111 != 0)
    })
}

/// A file's inode and the time of its last change of any kind, which no program can set back. Only
/// Unix has them.
pub fn identity(metadata: &Metadata) -> [u64; 2] {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        [
            metadata.ino(),
            (metadata.ctime() << 30 | metadata.ctime_nsec()).cast_unsigned(),
        ]
    }
    #[cfg(not(unix))]
    Some(metadata).map_or([0; 2], |_| [0; 2])
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn remembered_real_paths_are_the_real_paths() {
        let top = tempfile::tempdir().unwrap();
        let at = |name: &str| real_path(top.path()).unwrap().join(name);
        fs::create_dir_all(at("a/b")).unwrap();
        for (link, target) in [("deep", "a/b"), ("a/b/up", ".."), ("dangling", "deep/new")] {
            std::os::unix::fs::symlink(target, at(link)).unwrap();
        }
        let mut remembered = RealPaths::default();
        for name in [
            "a/b",
            "deep/x",
            "deep/up/b",
            "deep/../y",
            "dangling",
            "deep/x",
        ] {
            let path = at(name);
            assert_eq!(remembered.of(&path).unwrap(), real_path(&path).unwrap());
        }
    }
}
