//! Keeps the workspace up to date with the disk: the workspace folders, and what open files depend on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use notify::RecursiveMode;
use tower_lsp_server::gen_lsp_types as lsp;

use super::buffers::BufferState;
use super::connection::Connection;
use super::log::catch_panic;
use super::store::{State, Store};
use super::uris;
use super::watch::{DirectoryWatcher, DiskChanges, Watch};
use crate::faults::{Role, version_started_by};
use crate::fsm::MachineFormat;
use crate::matrix::layout;
use crate::matrix::saved::Saved;
use crate::text::{FilePath, disk, file_name};
use crate::workspace::Document;
use crate::workspace::discovery::{self, FileSearch, IgnoreRules};
use crate::workspace::settings::Settings;

/// A batch is small enough that an edit never waits long for the cores or the lock.
const BATCH_SIZE: usize = 64;

pub struct Indexer {
    connection: Arc<Connection>,
    store: Arc<Store>,
    /// The queue of the indexing thread.
    jobs: Sender<Job>,
}

enum Job {
    IndexRoot(FilePath),
    /// Reads the machines directly in a directory.
    IndexMachines(PathBuf),
    Watch(Watch),
    Event(notify::Result<notify::Event>),
}

impl Indexer {
    pub fn start(connection: Arc<Connection>, store: Arc<Store>) -> Arc<Self> {
        let (jobs, queue) = channel();
        let events = jobs.clone();
        let indexer = Arc::new(Self { connection, store, jobs });
        let handle = Arc::downgrade(&indexer);
        std::thread::spawn(move || run_jobs(&handle, &queue, events));
        indexer
    }

    /// Adds the workspace folder `uri`, and returns its path unless it is not on disk.
    pub fn add_root(&self, uri: &lsp::Uri) -> Option<FilePath> {
        let root = self.connection.uris.add_directory(uri)?;
        self.store.update(|state| state.roots.push(root.clone()));
        Some(root)
    }

    pub fn remove_root(&self, uri: &lsp::Uri) {
        let root = uris::resolve(uri);
        self.store.update(|state| state.roots.retain(|other| *other != root));
        self.remove_unneeded_documents();
    }

    /// Reads and watches all of `root` in the background.
    pub fn index_root(&self, root: FilePath) {
        self.schedule(Job::IndexRoot(root));
    }

    /// Reads the possible tails of the open machine `path` in the background, unless a root has them.
    pub fn index_sibling_machines(&self, path: &Path) {
        let is_in_root =
            self.store.read(|state| state.roots.iter().any(|root| path.starts_with(root)));
        if let Some(directory) =
            get_machine_directory(path).filter(|_| path.is_absolute() && !is_in_root)
        {
            self.schedule(Job::IndexMachines(directory.to_owned()));
        }
    }

    /// Reads the files that `path` depends on and the workspace lacks, and starts watching them.
    pub fn load_dependencies(&self, path: &Path) -> Vec<Document> {
        if path.is_relative() {
            return Vec::new();
        }
        let state = self.store.snapshot();
        let mut search = FileSearch::default();
        search.add_settings(path);
        for directory in search.dependencies.iter().filter_map(|settings| settings.parent()) {
            self.watch(directory, RecursiveMode::NonRecursive);
        }
        if Role::of(path).is_some() {
            // A first fault may start a version here.
            if let Some(directory) = path.parent().filter(|directory| directory.is_dir()) {
                self.watch(directory, RecursiveMode::NonRecursive);
            }
            if let Some(root) =
                discovery::find_version_root(path).filter(|root| !has_version(&state, root))
            {
                self.watch(root, RecursiveMode::Recursive);
                search.add_version(root);
            }
        }
        if discovery::is_matrix_related(path) && !Settings::is_file(path) {
            for root in discovery::find_related_version_roots(path) {
                self.watch(&root, RecursiveMode::Recursive);
            }
            search.add_related_versions(path);
        }
        for directory in search.candidates.iter().filter_map(|matrix| matrix.parent()) {
            self.watch(directory, RecursiveMode::NonRecursive);
        }
        let paths = search.dependencies.into_iter().chain(search.candidates);
        let paths: Vec<_> = paths.filter(|path| state.workspace.document(path).is_none()).collect();
        drop(state);
        self.read_documents(&paths)
    }

    /// Reloads `paths`, which the server has just written or deleted, without waiting for the watcher.
    /// `earlier_state` is the snapshot that the write was based on.
    pub fn reload_written(&self, paths: &[FilePath], earlier_state: &State) {
        if paths.is_empty() {
            return;
        }
        let states: Vec<_> =
            paths.iter().map(|path| (path, BufferState::after_save(path))).collect();
        self.store.update(|state| {
            state.write_count += 1;
            for (path, buffer_state) in states {
                // The writer saw no unsaved edits in these buffers, but the user may have typed since.
                let earlier_buffers = earlier_state.buffers.get_all(path);
                state.buffers.set_state(path, buffer_state, |buffer| {
                    earlier_buffers.iter().any(|earlier| {
                        earlier.uri == buffer.uri && earlier.version == buffer.version
                    })
                });
            }
        });
        self.reload(&paths.iter().map(|path| path.to_path_buf()).collect::<Vec<_>>());
    }

    /// Reads again what is at or under `paths`, which may be new or deleted.
    pub fn reload(&self, paths: &[PathBuf]) {
        let paths: Vec<_> = paths.iter().filter(|path| path.is_absolute()).cloned().collect();
        let state = self.store.snapshot();
        let mut ignore_rules: Vec<_> =
            state.roots.iter().map(|root| IgnoreRules::new(root)).collect();
        let is_needed_version = |root: &Path| {
            state.roots.iter().any(|other| root.starts_with(other))
                || state.buffers.paths().any(|path| path.starts_with(root))
        };
        let mut search = FileSearch::default();
        for path in paths.iter().filter(|path| path.exists()) {
            let new_root = version_started_by(path).filter(|root| !has_version(&state, root));
            if let Some(root) = new_root.filter(|root| is_needed_version(root)) {
                self.watch(root, RecursiveMode::Recursive);
                search.add_version(root);
            } else if discovery::is_matrix_related(path)
                || is_possible_tail(&state, path)
                || ignore_rules.iter_mut().any(|rules| !rules.is_ignored(path))
            {
                search.add_tree(path);
            } else if state.workspace.find_enclosing_version(path).is_some() {
                search.add_version(path);
            }
        }
        drop(state);
        self.load_search(search, &paths);
    }

    /// Removes the documents that no root holds and no open file depends on.
    pub fn remove_unneeded_documents(&self) {
        self.store.update(|state| {
            let mut anchors = state.roots.clone();
            anchors.extend(state.buffers.paths().cloned());
            let versions =
                anchors.iter().filter_map(|path| state.workspace.find_related_version(path));
            anchors.extend(versions.map(|version| version.root.clone()).collect::<Vec<_>>());
            let is_needed = |path: &Path| {
                anchors.iter().any(|anchor| is_needed_by(anchor, path))
                    || is_possible_tail(state, path)
            };
            let paths = state.workspace.documents().map(|document| document.file().path.clone());
            let unneeded_paths: Vec<_> = paths.filter(|path| !is_needed(path)).collect();
            for path in unneeded_paths {
                state.workspace.remove(&path);
            }
        });
    }

    fn watch(&self, directory: &Path, mode: RecursiveMode) {
        self.schedule(Job::Watch(Watch { directory: directory.to_owned(), mode }));
    }

    fn schedule(&self, job: Job) {
        self.jobs.send(job).expect("the indexing thread runs as long as the indexer exists");
    }

    fn run_burst(&self, watcher: &mut DirectoryWatcher, jobs: Vec<Job>) {
        let mut add_watch = |directory: &Path, mode| {
            if let Err(error) = watcher.add(Watch { directory: directory.to_owned(), mode }) {
                let message = format!(
                    "Changes to closed files in {} may be missed: {error}",
                    directory.display()
                );
                self.connection.show_message(lsp::MessageType::Warning, message);
            }
        };
        let mut events = Vec::new();
        for job in jobs {
            match job {
                Job::IndexRoot(root) => {
                    add_watch(
                        discovery::find_version_root(&root).unwrap_or(&root),
                        RecursiveMode::Recursive,
                    );
                    self.load_root(&root);
                }
                Job::IndexMachines(directory) => {
                    add_watch(&directory, RecursiveMode::NonRecursive);
                    let paths = disk::list_directory(&directory)
                        .filter(|path| get_machine_directory(path).is_some());
                    self.reload(&paths.collect::<Vec<_>>());
                }
                Job::Watch(watch) => add_watch(&watch.directory, watch.mode),
                Job::Event(event) => events.push(event),
            }
        }
        self.reload_changes(watcher.process(events));
    }

    fn reload_changes(&self, DiskChanges { mut paths, stale_watches }: DiskChanges) {
        let ignore_files = paths.iter().filter(|path| file_name(path) == ".gitignore");
        let ignore_directories: Vec<_> =
            ignore_files.filter_map(|path| path.parent()).map(Path::to_owned).collect();
        let roots = self.store.read(|state| state.roots.clone());
        paths.extend(
            ignore_directories
                .into_iter()
                .filter(|path| roots.iter().any(|root| path.starts_with(root))),
        );
        for Watch { directory, mode } in stale_watches {
            if mode == RecursiveMode::Recursive || !directory.is_dir() {
                paths.insert(directory);
            } else {
                paths.extend(disk::list_directory(&directory).filter(|path| path.is_file()));
            }
        }
        // The paths are sorted, so a directory comes just before its contents.
        let mut outermost = Vec::from_iter(paths);
        outermost.dedup_by(|inner, outer| inner.starts_with(outer));
        if outermost.is_empty() {
            return;
        }
        tracing::debug!(path_count = outermost.len(), first = %outermost[0].display(), "reloading");
        self.reload(&outermost);
        // Reloading a directory above a root has dropped that root's files.
        for root in roots {
            if outermost.iter().any(|path| *root != **path && root.starts_with(path)) {
                self.load_root(&root);
            }
        }
    }

    fn load_root(&self, root: &Path) {
        let start_time = Instant::now();
        let mut search = FileSearch::default();
        search.add_tree(root);
        search.add_dependencies(root);
        self.load_search(search, &[]);
        tracing::info!(root = %root.display(), elapsed = ?start_time.elapsed(), "indexed a workspace folder");
    }

    /// Loads the files of `search`, and removes the documents under `searched_paths` that it lacks.
    fn load_search(&self, search: FileSearch, searched_paths: &[PathBuf]) {
        let FileSearch { dependencies, candidates, errors, .. } = search;
        for error in errors {
            tracing::warn!("{error}");
        }
        let is_found = |path: &Path| dependencies.contains(path) || candidates.contains(path);
        // A version's files are inserted together, since a part of one would give false diagnostics.
        self.load_batch(&Vec::from_iter(dependencies.iter().cloned()), |state, _| {
            let documents =
                searched_paths.iter().flat_map(|path| state.workspace.documents_under(path));
            documents
                .map(|document| document.file().path.clone())
                .filter(|path| !is_found(path))
                .collect()
        });
        for batch in Vec::from_iter(candidates.iter().cloned()).chunks(BATCH_SIZE) {
            self.load_batch(batch, |_, documents| {
                let loaded: BTreeSet<_> =
                    documents.iter().map(|document| &*document.file().path).collect();
                let unrelated = batch.iter().filter(|path| !loaded.contains(path.as_path()));
                unrelated.map(|path| path.as_path().into()).collect()
            });
        }
    }

    /// Reads `paths`. Then one update inserts them and removes what `list_removed` returns.
    fn load_batch(
        &self,
        paths: &[PathBuf],
        list_removed: impl Fn(&State, &[Document]) -> Vec<FilePath>,
    ) {
        loop {
            let write_count = self.store.read(|state| state.write_count);
            let documents: Vec<_> =
                paths.chunks(BATCH_SIZE).flat_map(|paths| self.read_documents(paths)).collect();
            let is_outdated = self.store.update(|state| {
                // What was read before a command's write must not undo that write.
                if state.write_count != write_count {
                    return true;
                }
                for path in list_removed(state, &documents) {
                    state.remove_from_disk(&path);
                }
                documents.into_iter().for_each(|document| state.insert_from_disk(document));
                false
            });
            if is_outdated != Some(true) {
                return;
            }
        }
    }

    /// Reads those of `paths` that are of a known kind and that no buffer overrides.
    fn read_documents(&self, paths: &[PathBuf]) -> Vec<Document> {
        let paths: Vec<_> = self.store.read(|state| {
            paths.iter().filter(|path| !state.buffers.overrides_disk(path)).cloned().collect()
        });
        let documents = discovery::load(&paths).into_iter();
        documents
            .filter_map(|document| document.inspect_err(|error| tracing::warn!("{error}")).ok())
            .collect()
    }
}

fn run_jobs(indexer: &Weak<Indexer>, queue: &Receiver<Job>, events: Sender<Job>) {
    let mut watcher = DirectoryWatcher::new(move |event| drop(events.send(Job::Event(event))));
    while let Some(jobs) = receive_burst(queue)
        && let Some(indexer) = indexer.upgrade()
    {
        // A file that breaks a parser must not stop the others from being followed.
        catch_panic(|| indexer.run_burst(&mut watcher, jobs));
    }
}

/// Waits for a job. A save is several events, between which the file may be empty or missing, so an
/// event is collected together with those that follow it closely.
fn receive_burst(queue: &Receiver<Job>) -> Option<Vec<Job>> {
    const DEBOUNCE: Duration = Duration::from_millis(20);
    const MAX_DURATION: Duration = Duration::from_millis(300);
    let mut jobs = vec![queue.recv().ok()?];
    let start_time = Instant::now();
    while matches!(jobs[0], Job::Event(_)) && start_time.elapsed() < MAX_DURATION {
        let Ok(job) = queue.recv_timeout(DEBOUNCE) else { break };
        jobs.push(job);
    }
    Some(jobs)
}

fn has_version(state: &State, root: &Path) -> bool {
    state.workspace.find_enclosing_version(root).is_some_and(|version| *version.root == *root)
}

/// Returns whether `path` is a machine in the directory of an open machine.
fn is_possible_tail(state: &State, path: &Path) -> bool {
    get_machine_directory(path).is_some_and(|directory| {
        state.buffers.paths().any(|open| get_machine_directory(open) == Some(directory))
    })
}

/// Returns the directory of `path` if that is a machine's file.
fn get_machine_directory(path: &Path) -> Option<&Path> {
    MachineFormat::of_path(path).and(path.parent())
}

/// Returns whether `anchor`, which is a root, a version or an open file, holds or depends on `path`.
fn is_needed_by(anchor: &Path, path: &Path) -> bool {
    let settings_directory = path.parent().filter(|_| Settings::is_file(path));
    path.starts_with(anchor)
        || settings_directory.is_some_and(|directory| anchor.starts_with(directory))
        || layout::belongs_to(path, anchor)
        || *path == Saved::path_beside(anchor)
}
