//! Writes and deletes a set of files together.
//!
//! Each file is replaced by renaming a finished copy, so it is whole at all times.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::digest::Digest;
use super::journal::{self, Entry, Journal};
use super::signals::DeferredSignals;
use crate::task::Task;
use crate::text::disk::{self, FileError};
use crate::text::{Change, FileChange, PieceTable, TextFile};

#[derive(Default)]
pub struct Transaction {
    operations: Vec<Operation>,
}

pub enum FileContent {
    Bytes(Vec<u8>),
    /// The bytes and the permissions of another file, which has this digest.
    Copy(PathBuf, Digest),
}

struct Operation {
    /// The file as it was named.
    path: PathBuf,
    /// The directory entry to replace, which differs from `path` if that is a link.
    target: PathBuf,
    old_digest: Option<Digest>,
    /// The new content, or `None` for a deletion.
    content: Option<FileContent>,
    /// Whether the file holds the user's work, so that it keeps its mode and is flushed to disk.
    is_user_file: bool,
}

/// Gives each of `files` its bytes, or deletes it if those are `None`, all in one transaction.
pub fn write_files(
    files: impl IntoIterator<Item = (PathBuf, Option<Vec<u8>>)>,
) -> Result<(), FileError> {
    let mut transaction = Transaction::default();
    for (path, bytes) in files {
        match bytes {
            Some(bytes) => transaction.write(&path, bytes)?,
            None => transaction.delete(&path)?,
        }
    }
    transaction.commit()
}

impl Transaction {
    /// Returns an error if a file of `change` is read-only, or differs from the base of its edits.
    pub fn from_change(change: &Change) -> Result<Self, FileError> {
        let mut transaction = Self::default();
        for (path, file_change) in &change.files {
            match file_change {
                FileChange::Edit { base, edits } => {
                    let bytes = disk::read_bytes(path)?;
                    if disk::decode(&bytes) != base.to_string() {
                        let cause = io::Error::other("it has changed since it was read");
                        return Err(FileError::writing(path, cause));
                    }
                    let file = TextFile { path: path.clone(), text: base.clone() };
                    let pieces = PieceTable::from_edited_file(&file, edits);
                    transaction
                        .write(path, disk::assemble_from(&pieces, |_| Some(bytes.clone())))?;
                }
                FileChange::Write(pieces) => transaction.write(path, disk::assemble(pieces))?,
                FileChange::Delete => transaction.delete(path)?,
            }
        }
        Ok(transaction)
    }

    /// Writes `bytes` to the file that `path` leads to, which keeps its mode and any link to it.
    pub fn write(&mut self, path: &Path, bytes: Vec<u8>) -> Result<(), FileError> {
        self.add_user_file(path, disk::resolve_link(path), Some(FileContent::Bytes(bytes)))
    }

    /// Deletes `path`. If that is a link, its target stays.
    pub fn delete(&mut self, path: &Path) -> Result<(), FileError> {
        self.add_user_file(path, path.to_owned(), None)
    }

    /// Replaces or deletes the directory entry `path`, even a link, whose digest is `old_digest`.
    /// This is for files that can be generated again.
    pub fn replace(
        &mut self,
        path: PathBuf,
        old_digest: Option<Digest>,
        content: Option<FileContent>,
    ) {
        let target = path.clone();
        self.operations.push(Operation { path, target, old_digest, content, is_user_file: false });
    }

    pub fn commit(self) -> Result<(), FileError> {
        self.commit_with_progress(&Task::default())
    }

    /// Applies all operations or none. Cancelling `task` has an effect until the first rename.
    pub fn commit_with_progress(mut self, task: &Task) -> Result<(), FileError> {
        // A deleted file may hold the only other copy of what a written file gets back.
        self.operations.sort_by_key(|operation| operation.content.is_none());
        for operation in &self.operations {
            tracing::debug!(path = %operation.path.display(), is_deleted = operation.content.is_none(), "writing");
        }
        match &self.operations[..] {
            [] => Ok(()),
            [operation] => operation.apply().map_err(|cause| operation.create_error(cause)),
            _ => self.commit_with_journal(task),
        }
    }

    fn commit_with_journal(&self, task: &Task) -> Result<(), FileError> {
        let signals = DeferredSignals::new();
        let directory = self.find_common_directory();
        let entries = self.operations.iter().map(|operation| operation.create_entry(directory));
        let mut journal = Journal::create(directory, entries.collect())?;

        let mut result = self.stage(&journal, task, &signals).and_then(|()| journal.mark_staged());
        if result.is_ok() {
            result = journal.complete();
            if result.is_err() {
                // If this fails too, the journal stays for the next command.
                journal.roll_back()?;
            }
        }
        result.and(journal.remove())
    }

    fn stage(
        &self,
        journal: &Journal,
        task: &Task,
        signals: &DeferredSignals,
    ) -> Result<(), FileError> {
        for (index, operation) in self.operations.iter().enumerate() {
            let is_cancelled = task.advance("Writing", index, self.operations.len()).is_err();
            if is_cancelled || signals.is_pending() {
                return Err(operation.create_error(io::ErrorKind::Interrupted.into()));
            }
            journal
                .prepare(index)
                .and_then(|path| operation.write_content(File::create_new(&path)?, &path))
                .map_err(|cause| operation.create_error(cause))?;
        }
        Ok(())
    }

    fn find_common_directory(&self) -> &Path {
        let mut directories = self.operations[0].path.ancestors().skip(1);
        let contains_all = |directory: &&Path| {
            self.operations.iter().all(|operation| operation.path.starts_with(directory))
        };
        let first_directory = directories.clone().next().expect("a file has a directory");
        // Files of unrelated projects may have only a read-only directory in common.
        directories
            .find(contains_all)
            .filter(|directory| !directory.exists() || is_writable(directory))
            .unwrap_or(first_directory)
    }

    fn add_user_file(
        &mut self,
        path: &Path,
        target: PathBuf,
        content: Option<FileContent>,
    ) -> Result<(), FileError> {
        let old_digest = require_writable(&target)
            .and_then(|()| Digest::from_file(&target))
            .map_err(|cause| FileError::writing(path, cause))?;
        let path = path.to_owned();
        self.operations.push(Operation { path, target, old_digest, content, is_user_file: true });
        Ok(())
    }
}

impl FileContent {
    pub fn digest(&self) -> Digest {
        match self {
            Self::Bytes(bytes) => Digest::from_bytes(bytes),
            Self::Copy(_, digest) => digest.clone(),
        }
    }
}

impl Operation {
    /// Applies the only operation of a transaction, which needs no journal.
    fn apply(&self) -> io::Result<()> {
        if self.content.is_none() {
            return journal::remove_if_present(&self.target);
        }
        let (file, path) = journal::create_temporary_sibling(&self.target)?.into_parts();
        self.write_content(file, &path)?;
        Ok(path.persist(&self.target)?)
    }

    /// Fills the new, empty `file`, which is at `path`.
    fn write_content(&self, mut file: File, path: &Path) -> io::Result<()> {
        match &self.content {
            None => return Ok(()),
            Some(FileContent::Copy(source, _)) => {
                fs::copy(source, path)?;
            }
            Some(FileContent::Bytes(bytes)) => {
                if self.is_user_file
                    && let Ok(metadata) = fs::metadata(&self.target)
                {
                    file.set_permissions(metadata.permissions())?;
                }
                file.write_all(bytes)?;
            }
        }
        journal::touch(path);
        if self.is_user_file { file.sync_all() } else { Ok(()) }
    }

    fn create_entry(&self, directory: &Path) -> Entry {
        Entry {
            path: self.target.strip_prefix(directory).unwrap_or(&self.target).into(),
            old: self.old_digest.clone(),
            new: self.content.as_ref().map(FileContent::digest),
        }
    }

    fn create_error(&self, cause: io::Error) -> FileError {
        FileError::writing(&self.path, cause)
    }
}

fn require_writable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(metadata) if metadata.permissions().readonly() => {
            Err(io::Error::other("it is read-only"))
        }
        _ => Ok(()),
    }
}

fn is_writable(directory: &Path) -> bool {
    tempfile::tempfile_in(directory).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::{Position, TextEdit};

    fn add_prefix(change: &mut Change, path: &Path) {
        change.edit(&disk::read(path).unwrap(), TextEdit::insert(Position::default(), "new "));
    }

    fn edit_two_files() -> (tempfile::TempDir, [PathBuf; 2], Change) {
        let directory = tempfile::tempdir().unwrap();
        let paths = ["a", "b"].map(|name| disk::canonical_path(&directory.path().join(name)));
        let mut change = Change::default();
        for path in &paths {
            fs::write(path, "old").unwrap();
            add_prefix(&mut change, path);
        }
        (directory, paths, change)
    }

    fn apply(change: &Change) -> Result<(), FileError> {
        Transaction::from_change(change)?.commit()
    }

    #[cfg(unix)]
    #[test]
    fn keeps_the_mode_and_a_link() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let (directory, [file, other], _) = edit_two_files();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o754)).unwrap();
        let link = directory.path().join("link");
        symlink(&file, &link).unwrap();
        let mut change = Change::default();
        add_prefix(&mut change, &link);
        add_prefix(&mut change, &other);

        apply(&change).unwrap();

        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&file).unwrap(), "new old");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o754);
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 3);
    }

    #[cfg(unix)]
    #[test]
    fn deleting_a_link_leaves_its_target() {
        let (directory, [file, _], _) = edit_two_files();
        let link = directory.path().join("link");
        std::os::unix::fs::symlink(&file, &link).unwrap();
        let mut change = Change::default();
        change.delete(&*link);
        apply(&change).unwrap();
        assert!(file.exists() && !link.is_symlink());
    }

    #[test]
    fn a_file_is_newer_than_what_was_saved_just_before() {
        let (_directory, [file, _], _) = edit_two_files();
        let get_modification_time = || fs::metadata(&file).unwrap().modified().unwrap();
        for _ in 0..50 {
            fs::write(&file, "saved").unwrap();
            let saved_time = get_modification_time();
            let mut change = Change::default();
            change.write(&*file, "toggled");
            apply(&change).unwrap();
            assert!(get_modification_time() > saved_time);
        }
    }

    #[test]
    fn a_read_only_file_stops_the_whole_change() {
        let (directory, [first, second], change) = edit_two_files();
        let mut permissions = fs::metadata(&second).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&second, permissions).unwrap();

        assert!(apply(&change).unwrap_err().to_string().ends_with("it is read-only"));
        assert_eq!(fs::read_to_string(first).unwrap(), "old");
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_file_that_changed_since_it_was_read_is_refused() {
        let (_directory, [_, second], change) = edit_two_files();
        fs::write(&second, "theirs").unwrap();

        assert!(apply(&change).unwrap_err().to_string().contains("has changed"));
        assert_eq!(fs::read_to_string(second).unwrap(), "theirs");
    }

    #[test]
    fn a_failed_rename_rolls_back_the_earlier_ones() {
        let (directory, [first, _], mut change) = edit_two_files();
        let [created, blocked] = ["c", "d"].map(|name| first.with_file_name(name));
        change.write(&*created, "new");
        change.write(&*blocked, "new");
        let transaction = Transaction::from_change(&change).unwrap();
        fs::create_dir(&blocked).unwrap();

        assert_eq!(transaction.commit().unwrap_err().path, blocked);
        assert_eq!(fs::read_to_string(first).unwrap(), "old");
        assert!(!created.exists());
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 3);
    }
}
