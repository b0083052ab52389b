//! The workspace and the buffers, behind the server's one lock.
//!
//! Every keystroke takes that lock, so nothing may read or write the disk while holding it. Such
//! work takes a snapshot, and then stores its result with [`Store::update`].

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::Notify;
use tower_lsp_server::gen_lsp_types as lsp;

use super::buffers::Buffers;
use super::connection::Connection;
use super::log::catch_panic;
use crate::faults::Role;
use crate::text::{FilePath, Location, Position, Span};
use crate::workspace::{Changes, Document, Workspace};

pub struct Store {
    connection: Arc<Connection>,
    state: Mutex<Arc<State>>,
    pub cursors: Cursors,
    pub publish_queue: PublishQueue,
}

/// A clone is a snapshot, which shares every document until one is edited.
#[derive(Clone, Default)]
pub struct State {
    pub workspace: Workspace,
    pub buffers: Buffers,
    /// The workspace folders.
    pub roots: Vec<FilePath>,
    /// The number of times that the server has written to disk.
    pub write_count: u64,
}

/// Where the user last worked. The protocol does not say, so edits and code action requests stand in.
#[derive(Default)]
pub struct Cursors {
    positions: Mutex<HashMap<FilePath, Position>>,
    latest_path: Mutex<Option<FilePath>>,
}

/// The files whose diagnostics may have changed.
#[derive(Default)]
pub struct PublishQueue {
    files: Mutex<BTreeSet<(Priority, FilePath)>>,
    notify: Notify,
}

/// The user is waiting for open files, so they sort first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Open,
    Closed,
}

enum FaultsChanged {}

impl lsp::Notification for FaultsChanged {
    type Params = Value;
    const METHOD: lsp::LspNotificationMethod<'static> =
        lsp::LspNotificationMethod::Custom("faultsmith/faultsChanged");
    const MESSAGE_DIRECTION: lsp::MessageDirection = lsp::MessageDirection::ServerToClient;
}

impl Store {
    pub fn new(connection: Arc<Connection>) -> Self {
        Self {
            connection,
            state: Mutex::default(),
            cursors: Cursors::default(),
            publish_queue: PublishQueue::default(),
        }
    }

    pub fn snapshot(&self) -> Arc<State> {
        self.state.lock().clone()
    }

    /// Runs `read` under the lock. Unlike a snapshot, this does not make the next edit copy anything.
    pub fn read<T>(&self, read: impl FnOnce(&State) -> T) -> T {
        read(&self.state.lock())
    }

    /// Runs `update` under the lock, and has the editor told of its effects. Returns `None` after a panic.
    pub fn update<T>(&self, update: impl FnOnce(&mut State) -> T) -> Option<T> {
        catch_panic(|| {
            let mut guard = self.state.lock();
            let state = Arc::make_mut(&mut guard);
            let result = update(state);
            let changes = state.workspace.propagate_changes();
            self.announce(changes, &state.buffers);
            result
        })
    }

    fn announce(&self, changes: Changes, buffers: &Buffers) {
        let connection = &self.connection;
        let features = connection.features;
        if features.faults_changed && changes.files.iter().any(|path| Role::of(path).is_some()) {
            connection
                .send(async |client| client.send_notification::<FaultsChanged>(json!({})).await);
        }
        for path in changes.files {
            let priority = if buffers.contains(&path) { Priority::Open } else { Priority::Closed };
            self.publish_queue.push(priority, path);
        }
        // Other files show a fault's state, but an editor asks again only for the edited one.
        if !changes.fault_lists && !changes.matrices {
            return;
        }
        if features.lens_refresh {
            connection.send(async |client| client.code_lens_refresh().await);
        }
        if features.hint_refresh {
            connection.send(async |client| client.inlay_hint_refresh().await);
        }
        if features.token_refresh {
            connection.send(async |client| client.semantic_tokens_refresh().await);
        }
        if features.fades_by_diagnostics {
            buffers.paths().for_each(|path| self.publish_queue.push(Priority::Open, path.clone()));
        }
    }
}

impl State {
    /// Inserts `document`, which was read from disk, unless a buffer overrides it.
    pub fn insert_from_disk(&mut self, document: Document) {
        if !self.buffers.overrides_disk(&document.file().path) {
            self.workspace.insert(document);
        }
    }

    /// Removes the document of `path`, which is no longer found on disk, unless it is open.
    pub fn remove_from_disk(&mut self, path: &Path) {
        match self.buffers.get_active(path) {
            None => self.workspace.remove(path),
            Some(_) if self.buffers.overrides_disk(path) => {}
            Some(buffer) => self.workspace.insert(buffer.parse()),
        }
    }

    /// Makes the buffer of `uri`, which is a URI of `path`, the active one of its file. This may
    /// parse settings, which reads the disk, so it is only for snapshots.
    pub fn activate_buffer(self: &mut Arc<Self>, path: &Path, uri: &lsp::Uri) {
        let Some(buffer) = self.buffers.find(path, uri) else { return };
        if self.buffers.get_active(path).is_some_and(|active| active.uri == buffer.uri) {
            return;
        }
        let buffer = buffer.clone();
        let state = Arc::make_mut(self);
        state.workspace.insert(buffer.parse());
        state.workspace.propagate_changes();
        state.buffers.insert(buffer);
    }
}

impl Cursors {
    pub fn set(&self, path: &FilePath, position: Position) {
        self.positions.lock().insert(path.clone(), position);
        *self.latest_path.lock() = Some(path.clone());
    }

    pub fn get(&self, path: &FilePath) -> Location {
        let position = self.positions.lock().get(path).copied().unwrap_or_default();
        Location { path: path.clone(), span: Span::empty(position) }
    }

    pub fn latest_path(&self) -> Option<FilePath> {
        self.latest_path.lock().clone()
    }
}

impl PublishQueue {
    pub async fn pop(&self) -> FilePath {
        loop {
            if let Some((_, path)) = self.files.lock().pop_first() {
                return path;
            }
            self.notify.notified().await;
        }
    }

    fn push(&self, priority: Priority, path: FilePath) {
        self.files.lock().insert((priority, path));
        self.notify.notify_one();
    }
}
