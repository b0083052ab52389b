//! Removes the files that a first seed created when the user undoes it, and restores them on redo.
//!
//! An editor's undo cannot do this: Neovim and Helix undo one buffer at a time, and never delete a
//! file. So the server deletes the files once nothing mentions the fault, and only while they hold
//! nothing else.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::connection::run_blocking;
use super::index::Indexer;
use super::store::{State, Store};
use crate::commands::writer;
use crate::faults::sibling::Kept;
use crate::faults::{Role, overlay};
use crate::text::disk::{self, FileError};
use crate::text::{FilePath, TextFile};

/// Changing a buffer's language closes and reopens it, which must not count as an undo.
const DEBOUNCE: Duration = Duration::from_millis(300);

pub struct FirstSeeds {
    store: Arc<Store>,
    indexer: Arc<Indexer>,
    /// The source of each seed, and the timer of its next check.
    timers: Mutex<Vec<(FilePath, Option<tokio::task::AbortHandle>)>>,
    /// A check holds this lock while it reads the disk, so keystrokes take only that of `timers`.
    seeds: Mutex<Vec<FirstSeed>>,
}

struct FirstSeed {
    id: String,
    source: FilePath,
    /// The words that the seed added to the source: its id, and perhaps the header's name.
    markers: Vec<String>,
    created_files: Vec<TextFile>,
    /// The bytes of the deleted files, while the seed is undone.
    deleted_files: Vec<(PathBuf, Vec<u8>)>,
}

impl FirstSeeds {
    pub fn new(store: Arc<Store>, indexer: Arc<Indexer>) -> Self {
        Self { store, indexer, timers: Mutex::default(), seeds: Mutex::default() }
    }

    /// Starts following the seed of `id` in `source`, which was made in `earlier_state`.
    pub fn add(
        &self,
        id: &str,
        source: &FilePath,
        created_files: &[TextFile],
        earlier_state: &State,
    ) {
        // Saved column ids stay true after an undo, and an overlay is a file that the user edits.
        let created_files: Vec<_> =
            created_files.iter().filter(|file| Role::of(&file.path).is_some()).cloned().collect();
        if created_files.is_empty() || overlay::is_in_layout(source) {
            return;
        }
        let earlier_text =
            earlier_state.workspace.file(source).map_or_default(|file| file.text.to_string());
        let mut markers = vec![id.to_owned()];
        if !earlier_text.contains(Role::HEADER_NAME) {
            markers.push(Role::HEADER_NAME.to_owned());
        }
        let mut seeds = self.seeds.lock();
        seeds.retain(|seed| seed.source != *source);
        seeds.push(FirstSeed {
            id: id.to_owned(),
            source: source.clone(),
            markers,
            created_files,
            deleted_files: Vec::new(),
        });
        self.timers.lock().push((source.clone(), None));
    }

    /// Schedules a check if `path`, whose buffer was opened, edited, saved or closed, has a first seed.
    pub fn handle_buffer_event(self: &Arc<Self>, path: &FilePath) {
        let mut timers = self.timers.lock();
        let Some((_, timer)) = timers.iter_mut().find(|(source, _)| source == path) else { return };
        let first_seeds = self.clone();
        let path = path.clone();
        let task = tokio::spawn(async move {
            tokio::time::sleep(DEBOUNCE).await;
            run_blocking(move || first_seeds.check(&path)).await
        });
        if let Some(previous) = timer.replace(task.abort_handle()) {
            previous.abort();
        }
    }

    fn check(&self, source: &Path) {
        let mut seeds = self.seeds.lock();
        let state = self.store.snapshot();
        for seed in seeds.iter_mut().filter(|seed| *seed.source == *source) {
            let result = if seed.deleted_files.is_empty() {
                seed.delete_if_undone(&state)
            } else {
                seed.restore_if_redone(&state)
            };
            match result {
                Ok(paths) => self.indexer.reload_written(&paths, &state),
                Err(error) => tracing::warn!("{error}"),
            }
        }
    }
}

impl FirstSeed {
    /// Returns the paths that it deleted.
    fn delete_if_undone(&mut self, state: &State) -> Result<Vec<FilePath>, FileError> {
        let is_on_in_java = Kept::path_beside(&self.source).exists();
        if is_on_in_java
            || self.is_mentioned(state, &self.markers)
            || !self.created_files.iter().all(|file| self.is_disposable(file, state))
        {
            return Ok(Vec::new());
        }
        let mut paths: Vec<_> =
            self.created_files.iter().map(|file| file.path.to_path_buf()).collect();
        let header = paths.iter().find(|path| Role::of(path) == Some(Role::Header));
        paths.extend(
            header
                .map(|path| path.with_file_name(Role::OFF_LINES_NAME))
                .filter(|path| path.exists()),
        );

        let files = paths.iter().map(|path| Ok((path.clone(), disk::read_bytes(path)?)));
        let files = files.collect::<Result<_, FileError>>()?;
        writer::write_files(paths.iter().map(|path| (path.clone(), None)))?;
        self.deleted_files = files;
        tracing::info!(id = self.id, "deleted the files of a seed that was undone");
        Ok(paths.into_iter().map(Into::into).collect())
    }

    /// Returns the paths that it restored.
    fn restore_if_redone(&mut self, state: &State) -> Result<Vec<FilePath>, FileError> {
        if !self.is_mentioned(state, std::slice::from_ref(&self.id)) {
            return Ok(Vec::new());
        }
        let mut files = std::mem::take(&mut self.deleted_files);
        files.retain(|(path, _)| !path.exists());
        let paths = files
            .iter()
            .map(|(path, _)| path.as_path().into())
            .filter(|path| *path != self.source)
            .collect();
        writer::write_files(files.into_iter().map(|(path, bytes)| (path, Some(bytes))))?;
        Ok(paths)
    }

    /// Returns whether the source holds one of `words`, in a buffer or on disk.
    fn is_mentioned(&self, state: &State, words: &[String]) -> bool {
        let buffers = state.buffers.get_all(&self.source).iter().map(|buffer| buffer.file.clone());
        let mut files =
            buffers.chain(std::iter::once_with(|| disk::read(&self.source).ok()).flatten());
        files.any(|file| {
            let text = file.text.to_string();
            words.iter().any(|word| text.contains(word))
        })
    }

    /// Returns whether the file that was created as `created` holds no other work.
    fn is_disposable(&self, created: &TextFile, state: &State) -> bool {
        let Ok(current) = disk::read(&created.path) else { return false };
        if created.path == self.source {
            return current == *created;
        }
        // A toggle changes the fault's own line.
        let is_own_line = |line: &str| {
            line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == self.id)
        };
        !state.buffers.is_unsaved(&created.path)
            && current.text.lines_from(0).all(|line| line.trim().is_empty() || is_own_line(&line))
    }
}
