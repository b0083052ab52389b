//! This module reads a git repository's excludes and index. It never runs git, because opening a
//! directory must not run a program.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use gix_hash::Kind as HashKind;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use itertools::Itertools;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

/// This is the name of a working tree's git directory, or of the file that points to it.
pub(super) const GIT_ENTRY_NAME: &str = ".git";

/// A `Repository` is the working tree of a clone, a linked worktree or a submodule.
pub(super) struct Repository {
    root: PathBuf,
    /// This directory holds the index.
    git_directory: PathBuf,
    /// This directory holds the configuration and the excludes, which all worktrees share.
    common_directory: PathBuf,
    index: OnceLock<Option<gix_index::File>>,
}

/// A `RepositoryCache` lets several walks read each index once. Clones share their entries.
#[derive(Clone, Default)]
pub(super) struct RepositoryCache(Arc<Mutex<FxHashMap<PathBuf, Arc<Repository>>>>);

impl RepositoryCache {
    /// Returns the repository whose working tree starts at `root`, or `None` if there is none.
    pub fn open_repository(&self, root: &Path) -> Option<Arc<Repository>> {
        if !root.join(GIT_ENTRY_NAME).exists() {
            return None;
        }
        let mut repositories = self.0.lock();
        let entry = repositories.entry(root.to_owned());
        Some(entry.or_insert_with(|| Arc::new(Repository::new(root))).clone())
    }

    /// Returns whether the innermost repository around `path` tracks it or a file under it.
    pub fn is_tracked(&self, path: &Path) -> bool {
        let mut ancestors = path.ancestors().skip(1);
        !path.ends_with(GIT_ENTRY_NAME)
            && ancestors
                .find_map(|directory| self.open_repository(directory))
                .is_some_and(|repository| repository.is_tracked(path))
    }
}

impl Repository {
    fn new(root: &Path) -> Self {
        let git_entry = root.join(GIT_ENTRY_NAME);
        let git_directory = read_path_file(&git_entry, "gitdir: ").unwrap_or(git_entry);
        let common_directory = read_path_file(&git_directory.join("commondir"), "")
            .unwrap_or_else(|| git_directory.clone());
        Self { root: root.to_owned(), git_directory, common_directory, index: OnceLock::new() }
    }

    /// Returns the patterns of `info/exclude`.
    pub fn read_excludes(&self) -> Gitignore {
        read_patterns(&self.root, &self.common_directory.join("info/exclude"))
    }

    /// Returns whether the index lists `path` as a file, a symbolic link or a submodule.
    pub fn has_index_entry(&self, path: &Path) -> bool {
        self.query_index(path, |index, key| index.entry_index_by_path(key.into()).is_ok())
    }

    /// Returns whether the index lists `path` or a file under it.
    pub fn is_tracked(&self, path: &Path) -> bool {
        self.has_index_entry(path)
            || self.query_index(path, |index, key| index.path_is_directory(key.into()))
    }

    /// Calls `query` with the index and the key of `path`. An unreadable index yields `false`.
    fn query_index(&self, path: &Path, query: impl Fn(&gix_index::File, &[u8]) -> bool) -> bool {
        let Ok(relative_path) = path.strip_prefix(&self.root) else { return false };
        let Some(index) = self.index.get_or_init(|| self.read_index()) else { return false };
        let names = relative_path.iter().map(std::ffi::OsStr::as_encoded_bytes).collect_vec();
        query(index, &names.join(&b'/'))
    }

    fn read_index(&self) -> Option<gix_index::File> {
        let path = Some(self.git_directory.join("index")).filter(|path| path.is_file())?;
        let skips_checksum = false;
        let options = gix_index::decode::Options::default();
        gix_index::File::at(path, self.read_hash_kind(), skips_checksum, options).ok()
    }

    /// Returns the value of `extensions.objectFormat`. The index does not record its hash function.
    fn read_hash_kind(&self) -> HashKind {
        let configuration = read_text(&self.common_directory.join("config")).unwrap_or_default();
        let mut entries = configuration.lines().filter_map(|line| line.split_once('='));
        let is_sha256 = entries.any(|(key, value)| {
            key.trim().eq_ignore_ascii_case("objectformat") && value.contains("sha256")
        });
        if is_sha256 { HashKind::Sha256 } else { HashKind::Sha1 }
    }
}

/// Returns the patterns in `file`, relative to `root`. Invalid patterns are skipped, as in git.
pub(super) fn read_patterns(root: &Path, file: &Path) -> Gitignore {
    if !file.is_file() {
        return Gitignore::empty();
    }
    let mut builder = GitignoreBuilder::new(root);
    builder.add(file);
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// Returns the path that follows `prefix` in `file`, resolved against the directory of `file`.
fn read_path_file(file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = read_text(file)?;
    Some(file.parent()?.join(text.lines().next()?.strip_prefix(prefix)?))
}

/// Returns `None` unless `path` is a regular file, because opening a named pipe would block.
fn read_text(path: &Path) -> Option<String> {
    if !path.is_file() {
        return None;
    }
    fs::read(path).ok().map(String::from_utf8_lossy_owned)
}
