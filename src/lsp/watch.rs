//! Watches directories. The server does this itself, because Neovim on Linux and Helix report few
//! file changes or none.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

/// A directory, and whether its subdirectories are watched too.
#[derive(Clone, PartialEq)]
pub struct Watch {
    pub directory: PathBuf,
    pub mode: RecursiveMode,
}

pub struct DirectoryWatcher {
    watcher: Result<RecommendedWatcher, String>,
    /// The requested watches. Their directories need not exist.
    watches: Vec<Watch>,
    /// The subdirectories that could not be watched, as for lack of permission.
    failed_directories: BTreeSet<PathBuf>,
}

/// What a burst of events means.
#[derive(Default)]
pub struct DiskChanges {
    /// The changed paths inside watched directories.
    pub paths: BTreeSet<PathBuf>,
    /// The watches whose directory may have been deleted or replaced, or that lost events.
    pub stale_watches: Vec<Watch>,
}

impl DirectoryWatcher {
    pub fn new(handle_event: impl notify::EventHandler) -> Self {
        let config = notify::Config::default()
            .with_event_kinds(EventKindMask::CORE)
            .with_follow_symlinks(false);
        let watcher =
            RecommendedWatcher::new(handle_event, config).map_err(|error| error.to_string());
        Self { watcher, watches: Vec::new(), failed_directories: BTreeSet::new() }
    }

    /// Starts `watch` unless another one covers it. Returns the message of an error.
    pub fn add(&mut self, watch: Watch) -> Result<(), String> {
        if self.is_in_watched_tree(&watch.directory) || self.watches.contains(&watch) {
            return Ok(());
        }
        let result = self.start(&watch);
        self.watches.push(watch);
        result
    }

    /// Interprets `events`, and restarts the watches whose directory was replaced.
    pub fn process(&mut self, events: Vec<notify::Result<notify::Event>>) -> DiskChanges {
        let mut paths = BTreeSet::new();
        let mut has_lost_events = false;
        for event in events {
            match event {
                Ok(event) => {
                    has_lost_events |= event.need_rescan();
                    paths.extend(event.paths);
                }
                // A rescan would meet the same error, and so cause another rescan.
                Err(error) => {
                    tracing::warn!(%error, "cannot watch a directory");
                    self.failed_directories.extend(error.paths);
                }
            }
        }
        let retried: Vec<_> = self.failed_directories.intersection(&paths).cloned().collect();
        for directory in retried {
            if self.start_one(&directory, RecursiveMode::Recursive).is_ok() {
                self.failed_directories.remove(&directory);
            }
        }

        let is_stale = |watch: &&Watch| {
            has_lost_events || watch.directory.ancestors().any(|path| paths.contains(path))
        };
        let stale_watches: Vec<_> = self.watches.iter().filter(is_stale).cloned().collect();
        for watch in &stale_watches {
            if let Err(error) = self.start(watch) {
                tracing::warn!(directory = %watch.directory.display(), error, "cannot watch a directory");
            }
        }
        paths.retain(|path| self.watches.iter().any(|watch| watch.contains(path)));
        DiskChanges { paths, stale_watches }
    }

    /// Watches the directory if it exists, and the nearest existing one above it. A directory gets no
    /// event for its own creation, nor for its deletion while it is a process's working directory.
    fn start(&mut self, watch: &Watch) -> Result<(), String> {
        let mut watched_ancestor = None;
        // Directories on the way may be created just before the one above them is watched.
        while let Some(ancestor) = watch.directory.ancestors().skip(1).find(|path| path.is_dir())
            && watched_ancestor.replace(ancestor) != Some(ancestor)
        {
            if !self.is_in_watched_tree(ancestor)
                && let Err(error) = self.start_one(ancestor, RecursiveMode::NonRecursive)
            {
                tracing::debug!(directory = %ancestor.display(), error, "cannot watch a parent directory");
            }
        }
        let is_covered =
            watch.mode == RecursiveMode::NonRecursive && self.is_in_watched_tree(&watch.directory);
        if is_covered || !watch.directory.is_dir() {
            return Ok(());
        }
        self.start_one(&watch.directory, watch.mode)
    }

    fn start_one(&mut self, directory: &Path, mode: RecursiveMode) -> Result<(), String> {
        let watcher = self.watcher.as_mut().map_err(|error| error.clone())?;
        watcher.watch(directory, mode).map_err(|error| error.to_string())
    }

    fn is_in_watched_tree(&self, directory: &Path) -> bool {
        let mut watches = self.watches.iter();
        watches.any(|watch| {
            watch.mode == RecursiveMode::Recursive && directory.starts_with(&watch.directory)
        })
    }
}

impl Watch {
    fn contains(&self, path: &Path) -> bool {
        match self.mode {
            RecursiveMode::Recursive => path != self.directory && path.starts_with(&self.directory),
            RecursiveMode::NonRecursive => path.parent() == Some(&self.directory),
        }
    }
}
