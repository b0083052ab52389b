//! This module reads files, and encodes changed text without losing their bytes.

mod assemble;

use std::borrow::Cow;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use assemble::{assemble, assemble_from};

use super::{Text, TextFile};

/// Larger files are rejected. The largest known model has 1.7 MB.
const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Debug, thiserror::Error)]
#[error("cannot {verb} {}: {cause}", path.display())]
pub struct FileError {
    verb: &'static str,
    pub path: PathBuf,
    pub cause: io::Error,
}

impl FileError {
    pub fn reading(path: &Path, cause: io::Error) -> Self {
        Self { verb: "read", path: path.to_owned(), cause }
    }

    pub fn too_large(path: &Path) -> Self {
        let cause = format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        Self::reading(path, io::Error::other(cause))
    }

    pub fn writing(path: &Path, cause: io::Error) -> Self {
        Self { verb: "write", path: path.to_owned(), cause }
    }
}

pub fn read(path: &Path) -> Result<TextFile, FileError> {
    Ok(TextFile::new(path, &decode(&read_bytes(path)?)))
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    let size = fs::metadata(path).map_err(|cause| FileError::reading(path, cause))?.len();
    if size > MAX_FILE_BYTES {
        return Err(FileError::too_large(path));
    }
    // A pipe has no size, so the read is limited too.
    let bytes = read_with_capacity(size, path, MAX_FILE_BYTES + 1)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(FileError::too_large(path));
    }
    Ok(bytes)
}

/// Returns whether `text`, which an editor has sent, exceeds the size limit for files.
pub fn is_too_large(text: &Text) -> bool {
    text.offset(text.span().end) as u64 > MAX_FILE_BYTES
}

/// Reads at most the first `limit` bytes of the file at `path`.
pub fn read_prefix(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    read_with_capacity(limit, path, limit)
}

fn read_with_capacity(capacity: u64, path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::with_capacity(capacity as usize);
    fs::File::open(path)
        .and_then(|file| file.take(limit).read_to_end(&mut bytes))
        .map_err(|cause| FileError::reading(path, cause))?;
    Ok(bytes)
}

/// Returns the paths of the entries of `directory`. An unreadable directory has none.
pub fn list_directory(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(directory).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Returns the first of `base_path`, `base_path.2` and so on for which `is_free` is true.
pub fn find_numbered_path(base_path: &Path, is_free: impl Fn(&Path) -> bool) -> PathBuf {
    let numbered = (2..).map(|number: u32| base_path.with_added_extension(number.to_string()));
    let mut paths = [base_path.to_owned()].into_iter().chain(numbered);
    paths.find(|path| is_free(path)).expect("the sequence of paths is infinite")
}

/// Decodes `bytes` as UTF-8, or as their byte order mark specifies. Invalid bytes become U+FFFD,
/// and [`assemble`] restores them.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Returns the canonical form of `path`, which need not exist.
///
/// Links to directories are resolved. A link to a file is not: a linked `FaultSeeds.h` belongs to
/// the version that contains the link.
pub fn canonical_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    match (path.parent(), path.file_name()) {
        (Some(directory), Some(name)) if !path.is_dir() => canonical_path(directory).join(name),
        // The path ends in `..`, and what is before that does not exist.
        (Some(directory), None) if !path.exists() => {
            canonical_path(directory).parent().map_or(path.clone(), Path::to_owned)
        }
        _ => dunce::canonicalize(&path).unwrap_or(path),
    }
}

/// Returns the file that a write to `path` replaces, following any symbolic link.
pub fn resolve_link(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| canonical_path(path))
}
