//! This module walks directories. Every walk follows symbolic links, and visits each file once.

use std::io;
use std::path::Path;

use ignore::{DirEntry, Walk, WalkBuilder};
use parking_lot::Mutex;

use super::ignore_rules::{IgnoreRules, is_hidden};
use super::repository::RepositoryCache;
use crate::faults::Role;
use crate::text::disk::{self, FileError};

/// Walks the entries at or under `root` that [`IgnoreRules`] allow, down to `max_depth`.
pub(super) fn walk_entries(
    root: &Path,
    max_depth: Option<usize>,
    repositories: &RepositoryCache,
) -> Walk {
    let rules = Mutex::new(IgnoreRules::with_repositories(root, repositories.clone()));
    build_walk(root, max_depth, move |entry| {
        !rules.lock().is_entry_ignored(entry.path(), is_directory(entry))
    })
}

/// Walks the directories that [`walk_entries`] would. Ignored files do not make it read an index.
pub(super) fn walk_directories(root: &Path, repositories: &RepositoryCache) -> Walk {
    let rules = Mutex::new(IgnoreRules::with_repositories(root, repositories.clone()));
    build_walk(root, None, move |entry| {
        is_directory(entry) && !rules.lock().is_entry_ignored(entry.path(), true)
    })
}

/// Walks the directories at or under `root` and the files that have a [`Role`], regardless of
/// ignore patterns. In a hidden directory it visits only what git tracks.
pub(super) fn walk_version_files(root: &Path, repositories: &RepositoryCache) -> Walk {
    let repositories = repositories.clone();
    build_walk(root, None, move |entry| {
        let path = entry.path();
        if !is_directory(entry) && Role::of(path).is_none() {
            return false;
        }
        // A file with a role may have a hidden name, so only directories count.
        let mut directories =
            path.ancestors().take(entry.depth()).skip(usize::from(!is_directory(entry)));
        !directories.any(is_hidden) || repositories.is_tracked(path)
    })
}

/// Converts an `entry` of a walk of `root`. A dangling or circular symbolic link yields `None`.
pub(in crate::workspace) fn walked(
    entry: Result<DirEntry, ignore::Error>,
    root: &Path,
) -> Result<Option<DirEntry>, FileError> {
    match entry {
        Ok(entry) => Ok(Some(entry)),
        Err(error)
            if error.io_error().is_none_or(|cause| cause.kind() == io::ErrorKind::NotFound) =>
        {
            Ok(None)
        }
        Err(error) => Err(FileError::reading(root, io::Error::other(error))),
    }
}

pub(super) fn is_directory(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|file_type| file_type.is_dir())
}

/// Builds a walk that calls `filter` for each entry under `root`, but not for `root` itself.
fn build_walk(
    root: &Path,
    max_depth: Option<usize>,
    filter: impl Fn(&DirEntry) -> bool + Send + Sync + 'static,
) -> Walk {
    let mut builder = WalkBuilder::new(root);
    let root = root.to_owned();
    builder
        .standard_filters(false)
        .follow_links(true)
        .max_depth(max_depth)
        .filter_entry(move |entry| !is_redundant_link(&root, entry) && filter(entry))
        .build()
}

/// Returns whether `entry` links to a directory whose files a walk of `root` finds anyway.
fn is_redundant_link(root: &Path, entry: &DirEntry) -> bool {
    if !entry.path_is_symlink() {
        return false;
    }
    let target = disk::canonical_path(entry.path());
    target.is_dir() && (target.starts_with(root) || root.starts_with(target))
}
