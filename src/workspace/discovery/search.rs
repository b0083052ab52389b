//! This module collects the paths of the files to load, with the files that they depend on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ignore::DirEntry;

use super::loading::{is_matrix_related, load};
use super::repository::RepositoryCache;
use super::version_roots::{find_version_root, is_version_root, search_related_version_roots};
use super::walk::{is_directory, walk_entries, walk_version_files, walked};
use crate::faults::sibling::Sibling;
use crate::faults::{Role, Version, overlay};
use crate::matrix::layout;
use crate::matrix::saved::Saved;
use crate::text::disk::FileError;
use crate::text::has_extension;
use crate::workspace::settings::Settings;
use crate::workspace::{Document, columns};

/// A `FileSearch` accumulates paths, in the form of [`crate::text::disk::canonical_path`].
#[derive(Default)]
pub struct FileSearch {
    /// These are the files of seeded versions and the settings, which other files depend on.
    pub dependencies: BTreeSet<PathBuf>,
    /// These files may be models, machines or matrices. Their content decides.
    pub candidates: BTreeSet<PathBuf>,
    pub errors: Vec<FileError>,
    /// These paths were already searched for lists and sources. Many paths may be in one version.
    searched_version_paths: BTreeSet<PathBuf>,
    repositories: RepositoryCache,
}

impl FileSearch {
    /// Adds the files at or under `path`.
    ///
    /// It skips the files that [`super::IgnoreRules`] describe, but no source of a seeded version:
    /// without one, its faults would seem to be missing.
    pub fn add_tree(&mut self, path: &Path) {
        let mut version_paths = Vec::from_iter(find_version_root(path).map(|_| path.to_owned()));
        for entry in walk_entries(path, None, &self.repositories) {
            let Some(entry) = self.unwrap_entry(entry, path) else { continue };
            if is_directory(&entry) {
                let directory = entry.into_path();
                if version_paths.last().is_none_or(|outer| !directory.starts_with(outer))
                    && is_version_root(&directory)
                {
                    version_paths.push(directory);
                }
            } else if Settings::is_file(entry.path()) {
                self.dependencies.insert(entry.into_path());
            } else if Role::of(entry.path()).is_none() {
                self.candidates.insert(entry.into_path());
            }
        }
        for version_path in &version_paths {
            self.add_version(version_path);
        }
    }

    /// Adds the lists and sources at or under `path`, and the Java files that belong to them.
    pub fn add_version(&mut self, path: &Path) {
        if path.ancestors().any(|ancestor| self.searched_version_paths.contains(ancestor)) {
            return;
        }
        self.searched_version_paths.insert(path.to_owned());
        self.add_version_files(path, |java_path| {
            Sibling::source_path(java_path).exists() || overlay::is_in_layout(java_path)
        });
        if is_version_root(path) {
            for matrix_path in columns::list_matrices(path) {
                self.add_column_metadata(&matrix_path);
                self.candidates.insert(matrix_path);
            }
        }
        // A source that was just created makes its `.java` sibling relevant.
        let sibling_path = Sibling::path_beside(path);
        if has_extension(path, &["cpp"]) && sibling_path.is_file() {
            self.dependencies.insert(sibling_path);
        }
    }

    /// Adds the column metadata of the matrix at `path`, and the versions that the matrix or
    /// universe at `path` may belong to.
    pub fn add_related_versions(&mut self, path: &Path) {
        self.add_column_metadata(path);
        for root in search_related_version_roots(path, &self.repositories) {
            self.add_version(&root);
        }
    }

    /// Removes every candidate but the column metadata of the matrix at `path`.
    pub fn keep_only_matrix(&mut self, path: &Path) {
        let metadata_path = Saved::path_beside(path);
        self.candidates.retain(|candidate| *candidate == metadata_path);
    }

    /// Adds the nearest settings file at or above `path`.
    pub fn add_settings(&mut self, path: &Path) {
        let mut candidates = path.ancestors().map(|directory| directory.join(Settings::FILE_NAME));
        self.dependencies.extend(candidates.find(|candidate| candidate.is_file()));
    }

    /// Adds the files that those at or under `path` depend on.
    pub fn add_dependencies(&mut self, path: &Path) {
        self.add_settings(path);
        let may_be_in_version = path.is_dir() || Role::of(path).is_some();
        if may_be_in_version && let Some(root) = find_version_root(path) {
            self.add_version(root);
        }
        let is_matrix_directory = path.is_dir()
            && path.ancestors().take(3).any(|directory| directory.ends_with(layout::INFO));
        if is_matrix_directory || is_matrix_related(path) {
            for entry in walk_entries(path, Some(3), &self.repositories).flatten() {
                if is_matrix_related(entry.path()) {
                    self.add_related_versions(entry.path());
                }
            }
        }
    }

    fn add_column_metadata(&mut self, matrix_path: &Path) {
        let metadata_path = Saved::path_beside(matrix_path);
        if metadata_path.is_file() {
            self.candidates.insert(metadata_path);
        }
    }

    fn add_version_files(&mut self, path: &Path, includes_java: impl Fn(&Path) -> bool) {
        for entry in walk_version_files(path, &self.repositories) {
            let Some(entry) = self.unwrap_entry(entry, path) else { continue };
            let is_included = Role::of(entry.path())
                .is_some_and(|role| role != Role::Java || includes_java(entry.path()));
            if is_included && entry.file_type().is_some_and(|file_type| file_type.is_file()) {
                self.dependencies.insert(entry.into_path());
            }
        }
    }

    /// Returns the `entry` of a walk of `root`, or records its error and returns `None`.
    fn unwrap_entry(
        &mut self,
        entry: Result<DirEntry, ignore::Error>,
        root: &Path,
    ) -> Option<DirEntry> {
        walked(entry, root).unwrap_or_else(|error| {
            self.errors.push(error);
            None
        })
    }
}

/// Loads the directory `root` as a version with all its Java files, whether or not it has lists.
pub fn load_program(root: &Path) -> Result<Version, FileError> {
    let mut search = FileSearch::default();
    root.read_dir().map_err(|cause| FileError::reading(root, cause))?;
    search.add_version_files(root, |_| true);
    if let Some(error) = search.errors.pop() {
        return Err(error);
    }
    let documents: Vec<_> =
        load(&Vec::from_iter(search.dependencies)).into_iter().collect::<Result<_, _>>()?;
    Ok(Version::new(root.into(), documents.iter().filter_map(Document::part)))
}
