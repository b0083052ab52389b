//! This module decides which paths a search skips.
//!
//! A path is skipped if it is hidden or matches an ignore pattern, unless git tracks it. Ignore
//! files apply up to the root of the innermost repository, or up to the file system's root outside
//! any repository. The `ignore` crate's own filters support neither tracked files nor that
//! combination of scopes, so only its pattern matcher is used.

use std::iter;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use super::repository::{GIT_ENTRY_NAME, Repository, RepositoryCache, read_patterns};

/// `IgnoreRules` tell which paths a search of one directory skips.
///
/// Each ignore file and each index is read at most once, when it is first needed. So create a new
/// value for each batch of changes on disk.
pub struct IgnoreRules {
    directory: PathBuf,
    repositories: RepositoryCache,
    rules_by_directory: FxHashMap<PathBuf, Arc<DirectoryRules>>,
}

/// `DirectoryRules` apply to the entries of one directory.
struct DirectoryRules {
    /// This is `None` at the root of a repository or of the file system.
    parent: Option<Arc<Self>>,
    repository: Option<Arc<Repository>>,
    dot_ignore: Gitignore,
    gitignore: Gitignore,
    /// These are the repository's and the user's global excludes, in order of precedence.
    excludes: Arc<[Gitignore]>,
    /// This is true in an ignored directory, where only tracked files are searched.
    is_excluded: bool,
}

impl IgnoreRules {
    /// Creates the rules for a search of `directory`, without reading the disk.
    pub fn new(directory: &Path) -> Self {
        Self::with_repositories(directory, RepositoryCache::default())
    }

    pub(super) fn with_repositories(directory: &Path, repositories: RepositoryCache) -> Self {
        let rules_by_directory = FxHashMap::default();
        Self { directory: directory.to_owned(), repositories, rules_by_directory }
    }

    /// Returns whether the search skips `path`, which it does if `path` is outside its directory.
    ///
    /// The sources of a seeded version are loaded even if this returns `true`.
    pub fn is_ignored(&mut self, path: &Path) -> bool {
        !path.starts_with(&self.directory) || self.is_entry_ignored(path, path.is_dir())
    }

    /// Does the same as [`Self::is_ignored`] for a `path` at or under the searched directory.
    pub(super) fn is_entry_ignored(&mut self, path: &Path, is_directory: bool) -> bool {
        let Some(parent) = path.parent().filter(|_| path != self.directory) else { return false };
        match self.load_directory_rules(parent) {
            Some(rules) => rules.is_ignored(path, is_directory),
            None => true,
        }
    }

    /// Returns the rules for the entries of `directory`, or `None` if the search does not enter it.
    fn load_directory_rules(&mut self, directory: &Path) -> Option<Arc<DirectoryRules>> {
        if let Some(rules) = self.rules_by_directory.get(directory) {
            return Some(rules.clone());
        }
        let parent = match directory.parent() {
            Some(parent) => Some(self.load_directory_rules(parent)?),
            None => None,
        };
        // The searched directory and its ancestors are entered even if they match a pattern.
        let is_excluded = match &parent {
            Some(_) if self.directory.starts_with(directory) => false,
            Some(parent) if parent.is_ignored(directory, true) => return None,
            Some(parent) => parent.excludes_contents(directory),
            None => false,
        };
        let rules = Arc::new(self.read_directory_rules(directory, parent, is_excluded));
        self.rules_by_directory.insert(directory.to_owned(), rules.clone());
        Some(rules)
    }

    fn read_directory_rules(
        &self,
        directory: &Path,
        parent: Option<Arc<DirectoryRules>>,
        is_excluded: bool,
    ) -> DirectoryRules {
        let mut rules = DirectoryRules {
            parent: None,
            repository: self.repositories.open_repository(directory),
            dot_ignore: read_patterns(directory, &directory.join(".ignore")),
            gitignore: read_patterns(directory, &directory.join(".gitignore")),
            excludes: Arc::default(),
            is_excluded: false,
        };
        match (&rules.repository, parent) {
            (Some(repository), _) => {
                rules.excludes =
                    [repository.read_excludes(), read_global_excludes(directory)].into();
            }
            (None, Some(parent)) => {
                rules.repository.clone_from(&parent.repository);
                rules.excludes = parent.excludes.clone();
                rules.is_excluded = is_excluded;
                rules.parent = Some(parent);
            }
            (None, None) => rules.excludes = [read_global_excludes(&self.directory)].into(),
        }
        rules
    }
}

impl DirectoryRules {
    fn is_ignored(&self, path: &Path, is_directory: bool) -> bool {
        let is_tracked =
            || self.repository.as_ref().is_some_and(|repository| repository.is_tracked(path));
        path.ends_with(GIT_ENTRY_NAME) || self.excludes_entry(path, is_directory) && !is_tracked()
    }

    /// Returns whether only tracked files are searched in the subdirectory `directory`. The index
    /// lists a symbolic link itself and not its target's files, so a tracked link is searched whole.
    fn excludes_contents(&self, directory: &Path) -> bool {
        let has_index_entry = |repository: &Arc<Repository>| repository.has_index_entry(directory);
        self.excludes_entry(directory, true)
            && !self.repository.as_ref().is_some_and(has_index_entry)
    }

    /// Returns whether `path` would be skipped if git did not track it.
    fn excludes_entry(&self, path: &Path, is_directory: bool) -> bool {
        if self.is_excluded {
            return true;
        }
        let ancestors = iter::successors(Some(self), |rules| rules.parent.as_deref());
        let matchers = (ancestors.clone().map(|rules| &rules.dot_ignore))
            .chain(ancestors.map(|rules| &rules.gitignore))
            .chain(self.excludes.iter());
        for matcher in matchers {
            match matcher.matched(path, is_directory) {
                Match::Ignore(_) => return true,
                Match::Whitelist(_) => return false,
                Match::None => {}
            }
        }
        is_hidden(path)
    }
}

/// Returns whether the last component of `path` starts with a dot.
pub(super) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Returns the patterns of git's `core.excludesFile`, relative to `root`.
fn read_global_excludes(root: &Path) -> Gitignore {
    GitignoreBuilder::new(root).build_global().0
}
