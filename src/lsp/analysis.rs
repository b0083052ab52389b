//! Runs the background analysis. The next edit of a file cancels its analysis.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use dashmap::DashMap;

use super::log::catch_panic;
use super::store::Store;
use crate::task::Task;
use crate::text::FilePath;

/// The handle of two threads, so that an open file never waits for the rest of the workspace.
pub struct Analyzer {
    open_files: Sender<FilePath>,
    closed_files: Sender<FilePath>,
    running_tasks: Arc<DashMap<FilePath, Task>>,
}

struct Worker {
    store: Arc<Store>,
    running_tasks: Arc<DashMap<FilePath, Task>>,
}

impl Analyzer {
    pub fn start(store: &Arc<Store>) -> Self {
        let running_tasks = Arc::<DashMap<_, _>>::default();
        let start_worker = || {
            let (sender, queue) = channel();
            let worker = Worker { store: store.clone(), running_tasks: running_tasks.clone() };
            std::thread::spawn(move || worker.run(&queue));
            sender
        };
        Self { open_files: start_worker(), closed_files: start_worker(), running_tasks }
    }

    pub fn schedule(&self, path: FilePath, is_open: bool) {
        let queue = if is_open { &self.open_files } else { &self.closed_files };
        queue.send(path).expect("a worker runs until its sender is dropped");
    }

    pub fn cancel(&self, path: &Path) {
        if let Some(task) = self.running_tasks.get(path) {
            task.cancel();
        }
    }
}

impl Worker {
    fn run(&self, queue: &Receiver<FilePath>) {
        // Edits that come faster than typing, as from a macro, get one analysis.
        const DEBOUNCE: Duration = Duration::from_millis(2);
        const IDLE_TIMEOUT: Duration = Duration::from_millis(250);
        let wait_while_idle = |_| {
            // The allocator would keep the memory that the solver has freed until its next use.
            mimalloc::collect(true);
            queue.recv()
        };
        while let Ok(first) = queue.recv_timeout(IDLE_TIMEOUT).or_else(wait_while_idle) {
            let mut paths = BTreeSet::from([first]);
            paths.extend(std::iter::from_fn(|| queue.recv_timeout(DEBOUNCE).ok()));
            for path in paths {
                self.analyze(&path);
            }
        }
    }

    fn analyze(&self, path: &FilePath) {
        let task = Task::default();
        self.running_tasks.insert(path.clone(), task.clone());
        let result = catch_panic(|| {
            let analysis = self.store.read(|state| state.workspace.get_pending_analysis(path))?;
            analysis.detached().run(&task).ok()
        });
        self.running_tasks.remove(path);
        if let Some(result) = result.flatten() {
            self.store.update(|state| state.workspace.finish_analysis(result));
        }
    }
}
