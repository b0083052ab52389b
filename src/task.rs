//! How long work is cancelled, and how it reports progress.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// Given to every function that may run long. The default is never cancelled and reports nowhere.
#[derive(Clone, Default)]
pub struct Task {
    cancelled: Arc<AtomicBool>,
    deadline: Option<Instant>,
    progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub stage: &'static str,
    pub percent: u32,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Task {
    pub fn reporting_to(progress: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { progress: Some(Arc::new(progress)), ..Self::default() }
    }

    /// A clone that also counts as cancelled after a deadline.
    pub fn until(&self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self.clone() }
    }

    /// Returns the flag that cancels this task when it is set, for a signal handler.
    pub fn cancellation_flag(&self) -> Arc<AtomicBool> {
        self.cancelled.clone()
    }

    /// Cancels this task and all its clones.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late || self.cancelled.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// Reports that `done` of the `total` steps of a stage are finished, and checks for cancellation.
    pub fn advance(&self, stage: &'static str, done: usize, total: usize) -> Result<(), Cancelled> {
        if let Some(progress) = &self.progress {
            progress(Progress { stage, percent: (100 * done / total.max(1)) as u32 });
        }
        self.check()
    }
}
