//! This module finds the root directories of seeded versions on disk.

use std::path::{Path, PathBuf};

use ignore::DirEntry;

use super::repository::RepositoryCache;
use super::walk::walk_directories;
use crate::faults::{Role, overlay};
use crate::matrix::layout::{self, Place};
use crate::text::disk;

/// Returns the root of the innermost seeded version on disk at or above `path`, or of the version
/// that `path` itself would start.
pub fn find_version_root(path: &Path) -> Option<&Path> {
    if Role::of(path).is_some_and(Role::starts_a_version) {
        return path.parent();
    }
    path.ancestors().find(|directory| is_version_root(directory))
}

/// Returns the roots of the versions that the matrix or universe at `path` may belong to.
pub fn find_related_version_roots(path: &Path) -> Vec<PathBuf> {
    search_related_version_roots(path, &RepositoryCache::default())
}

/// Does the same as [`find_related_version_roots`], and reuses the indexes in `repositories`.
pub(super) fn search_related_version_roots(
    path: &Path,
    repositories: &RepositoryCache,
) -> Vec<PathBuf> {
    let location = Place::of_matrix(path).or_else(|| Place::of_universe(path));
    let mut candidates = Vec::new();
    if let Some(location) = location {
        if !location.version.is_empty() {
            for version_group in disk::list_directory(&location.subject.join(layout::VERSIONS)) {
                let entries = walk_directories(&version_group.join(location.version), repositories);
                candidates.extend(entries.flatten().map(DirEntry::into_path));
            }
        }
        candidates.push(location.subject.to_owned());
    }
    candidates.extend(path.parent().map(Path::to_owned));
    candidates.retain(|directory| directory.is_dir() && is_version_root(directory));
    candidates
}

pub(super) fn is_version_root(directory: &Path) -> bool {
    Role::version_markers().any(|marker| directory.join(marker).is_file())
        || directory.join(overlay::BASE).is_dir()
}
