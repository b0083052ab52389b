//! Makes a change to several files atomic, even if the process is killed.
//!
//! The journal is in a directory above all the changed files, so every command that reads one of
//! them finds it. Its writer holds a lock on it, which tells a running change from an interrupted one.
//!
//! 1. The journal is created, with the path and the old and new digest of each file.
//! 2. Each file gets two hidden siblings: its new content and a backup. They are empty for a
//!    deletion and a creation.
//! 3. The journal is marked as staged.
//! 4. Each new content is renamed to its file. An entry is pending while that sibling exists.
//! 5. The mark, the siblings and the journal are removed.
//!
//! Recovery touches only files that have such siblings, so a journal that came with a downloaded
//! project cannot reach any file outside it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use same_file::Handle;
use serde::{Deserialize, Serialize};

use super::digest::Digest;
use crate::text::disk::FileError;
use crate::text::{file_name, message_format};
use crate::workspace::trees::{JOURNAL_NAME, TEMPORARY_PREFIX};

const FORMAT: u32 = 1;
const STAGED_MARK: &str = "\nstaged\n";

pub struct Journal {
    directory: PathBuf,
    /// The journal's file, which is locked.
    file: File,
    record: Record,
    is_staged: bool,
}

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    /// A random number in the names of the siblings.
    token: u32,
    entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// The file, relative to the journal's directory if it is under it.
    pub path: OsString,
    /// The digest before the change, or `None` if the change creates the file.
    pub old: Option<Digest>,
    /// The digest after the change, or `None` if the change deletes the file.
    pub new: Option<Digest>,
}

/// Completes or rolls back the interrupted change whose journal is in `directory`, and returns a
/// message that says which. Waits for a change that is still running.
pub fn recover(directory: &Path) -> Result<Option<String>, FileError> {
    let path = directory.join(JOURNAL_NAME);
    let journal = Journal::open(directory).map_err(|cause| FileError::reading(&path, cause))?;
    let Some(journal) = journal else { return Ok(None) };
    let names = journal.record.entries.iter().map(|entry| file_name(entry.path.as_ref()));
    let names = message_format::join_list(names, "and");

    let message = if !journal.is_staged {
        format!("Rolled back an interrupted change to {names}.")
    } else if journal.can_complete() {
        journal.complete()?;
        format!("Completed an interrupted change to {names}.")
    } else {
        let edited_paths = journal.roll_back()?;
        let edited_names = edited_paths.iter().map(|path| file_name(path));
        match message_format::join_list(edited_names, "and").as_str() {
            "" => format!("Rolled back an interrupted change to {names}."),
            edited => format!(
                "Rolled back an interrupted change to {names}, except in {edited}, which was edited since."
            ),
        }
    };
    journal.remove()?;
    tracing::info!(journal = %path.display(), "{message}");
    Ok(Some(message))
}

impl Journal {
    pub fn create(directory: &Path, entries: Vec<Entry>) -> Result<Self, FileError> {
        let record = Record { format: FORMAT, token: fastrand::u32(..), entries };
        let path = directory.join(JOURNAL_NAME);
        let create_file = || {
            let mut temporary = create_temporary_sibling(&path)?;
            temporary.as_file().lock()?;
            temporary.write_all(&serde_json::to_vec(&record)?)?;
            io::Result::Ok(temporary.persist_noclobber(&path)?)
        };
        loop {
            match create_file() {
                Ok(file) => {
                    let directory = directory.to_owned();
                    return Ok(Self { directory, file, record, is_staged: false });
                }
                // Another process is writing here. Recovery waits for it.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists && path.is_file() => {
                    recover(directory)?;
                }
                Err(cause) => return Err(FileError::writing(directory, cause)),
            }
        }
    }

    /// Backs up the file of the entry at `index`, and returns the path for its new content.
    pub fn prepare(&self, index: usize) -> io::Result<PathBuf> {
        let path = self.get_path(index);
        let backup = self.get_backup_path(index);
        fs::create_dir_all(path.parent().expect("a file has a directory"))?;
        if self.record.entries[index].old.is_none() {
            File::create_new(backup)?;
        } else if fs::hard_link(&path, &backup).is_err() {
            // Some file systems have no hard links.
            fs::copy(&path, &backup)?;
        }
        Ok(self.get_staged_path(index))
    }

    pub fn mark_staged(&mut self) -> Result<(), FileError> {
        self.file
            .write_all(STAGED_MARK.as_bytes())
            .and_then(|()| self.file.sync_all())
            .map_err(|cause| FileError::writing(&self.directory.join(JOURNAL_NAME), cause))?;
        self.is_staged = true;
        Ok(())
    }

    /// Applies the pending entries, in order.
    pub fn complete(&self) -> Result<(), FileError> {
        for index in self.indices().filter(|&index| self.is_pending(index)) {
            let path = self.get_path(index);
            let staged_path = self.get_staged_path(index);
            let result = match self.record.entries[index].new {
                Some(_) => fs::rename(staged_path, &path),
                None => remove_if_present(&path).and_then(|()| fs::remove_file(staged_path)),
            };
            result.map_err(|cause| FileError::writing(&path, cause))?;
        }
        Ok(())
    }

    /// Restores the files of the applied entries. Returns those that it leaves, because they were
    /// edited since.
    pub fn roll_back(&self) -> Result<Vec<PathBuf>, FileError> {
        let mut edited_paths = Vec::new();
        for index in self.indices().rev() {
            let Entry { old, new, .. } = &self.record.entries[index];
            let path = self.get_path(index);
            let backup = self.get_backup_path(index);
            if self.is_pending(index) || backup.symlink_metadata().is_err() {
                continue;
            }
            if !self.has_digest(index, new.as_ref()) {
                edited_paths.push(path);
                continue;
            }
            let result = match old {
                Some(_) => fs::rename(backup, &path).map(|()| touch(&path)),
                None => remove_if_present(&path),
            };
            result.map_err(|cause| FileError::writing(&path, cause))?;
        }
        Ok(edited_paths)
    }

    /// Removes the siblings and the journal.
    pub fn remove(self) -> Result<(), FileError> {
        let path = self.directory.join(JOURNAL_NAME);
        let remove = || {
            if self.is_staged {
                self.file.set_len(self.file.metadata()?.len() - STAGED_MARK.len() as u64)?;
            }
            for index in self.indices() {
                remove_if_present(&self.get_backup_path(index))?;
                remove_if_present(&self.get_staged_path(index))?;
            }
            fs::remove_file(&path)
        };
        remove().map_err(|cause| FileError::writing(&path, cause))
    }

    /// Opens and locks the journal in `directory`, if one is left once its writer has ended.
    fn open(directory: &Path) -> io::Result<Option<Self>> {
        let path = directory.join(JOURNAL_NAME);
        while path.symlink_metadata().is_ok_and(|metadata| metadata.is_file()) {
            let mut file = match File::options().read(true).write(true).open(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => break,
                file => file?,
            };
            file.lock()?;
            let mut text = String::new();
            file.read_to_string(&mut text)?;
            // While this waited for the lock, the writer may have removed or replaced the journal.
            if Handle::from_path(&path).ok() != Some(Handle::from_file(file.try_clone()?)?) {
                continue;
            }
            let record: Record = serde_json::from_str(text.lines().next().unwrap_or_default())
                .map_err(|error| {
                    io::Error::other(format!(
                        "this record of an interrupted change is damaged ({error}); \
                     delete it, and run `faultsmith check` to find what the change left"
                    ))
                })?;
            if record.format != FORMAT {
                let message = format!("its format {} needs a later Faultsmith", record.format);
                return Err(io::Error::other(message));
            }
            let is_staged = text.ends_with(STAGED_MARK);
            return Ok(Some(Self { directory: directory.to_owned(), file, record, is_staged }));
        }
        Ok(None)
    }

    /// Returns whether no pending file was edited since the change was computed.
    fn can_complete(&self) -> bool {
        self.indices().filter(|&index| self.is_pending(index)).all(|index| {
            let Entry { old, new, .. } = &self.record.entries[index];
            self.has_digest(index, old.as_ref()) || self.has_digest(index, new.as_ref())
        })
    }

    fn has_digest(&self, index: usize, expected: Option<&Digest>) -> bool {
        Digest::from_file(&self.get_path(index)).is_ok_and(|actual| actual.as_ref() == expected)
    }

    fn is_pending(&self, index: usize) -> bool {
        self.get_staged_path(index).exists()
    }

    fn indices(&self) -> std::ops::Range<usize> {
        0..self.record.entries.len()
    }

    fn get_path(&self, index: usize) -> PathBuf {
        self.directory.join(&self.record.entries[index].path)
    }

    fn get_staged_path(&self, index: usize) -> PathBuf {
        self.get_sibling_path(index, "new")
    }

    fn get_backup_path(&self, index: usize) -> PathBuf {
        self.get_sibling_path(index, "old")
    }

    fn get_sibling_path(&self, index: usize, extension: &str) -> PathBuf {
        let token = self.record.token;
        self.get_path(index)
            .with_file_name(format!("{TEMPORARY_PREFIX}{token:08x}-{index}.{extension}"))
    }
}

/// Creates an empty hidden file in the directory of `path`, with the permissions of any new file.
pub fn create_temporary_sibling(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let directory = path.parent().expect("a file has a directory");
    fs::create_dir_all(directory)?;
    tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(directory, |path| File::create_new(path))
}

pub fn remove_if_present(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            Ok(())
        }
        result => result,
    }
}

/// Sets the modification time of `path` to the present, where the file system allows it.
///
/// A file system's clock ticks every few milliseconds. Within a tick, a file would get the time of
/// the one it replaces, or of what was built from that, and editors and `make` would see no change.
pub fn touch(path: &Path) {
    let result = File::open(path)
        .and_then(|file| file.set_modified(file.metadata()?.modified()?.max(SystemTime::now())));
    if let Err(error) = result {
        tracing::debug!(path = %path.display(), %error, "cannot set the modification time");
    }
}
