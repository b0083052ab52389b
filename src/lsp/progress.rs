//! Long-running work, which the editor shows and can cancel.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use dashmap::DashMap;
use parking_lot::Mutex;
use serde::Serialize;
use tower_lsp_server::{Client, gen_lsp_types as lsp};

use crate::task::{Progress, Task};

/// The running jobs.
pub struct Jobs {
    client: Client,
    tasks: DashMap<lsp::ProgressToken, Task>,
    /// The tokens of the jobs that were dropped, and whose progress has yet to end.
    dropped_tokens: Mutex<Vec<lsp::ProgressToken>>,
    next_token: AtomicU32,
}

/// Dropping a job cancels its task. `$/cancelRequest` drops the handler that holds it.
pub struct Job<'a> {
    jobs: &'a Jobs,
    task: Task,
    latest_progress: Arc<Mutex<Option<Progress>>>,
    /// `None` if the editor shows no progress.
    token: Option<lsp::ProgressToken>,
}

impl Jobs {
    pub fn new(client: Client) -> Self {
        Self {
            client,
            tasks: DashMap::new(),
            dropped_tokens: Mutex::default(),
            next_token: AtomicU32::new(0),
        }
    }

    /// Asks the editor for a new progress token.
    pub async fn create_token(&self) -> Option<lsp::ProgressToken> {
        let number = self.next_token.fetch_add(1, Ordering::Relaxed);
        let token = lsp::ProgressToken::String(format!("faultsmith/{number}"));
        self.client.create_work_done_progress(token.clone()).await.ok().map(|()| token)
    }

    pub async fn start(&self, title: &str, token: Option<lsp::ProgressToken>) -> Job<'_> {
        let latest_progress = Arc::new(Mutex::new(None));
        let progress_slot = latest_progress.clone();
        let task = Task::reporting_to(move |progress| *progress_slot.lock() = Some(progress));
        if let Some(token) = &token {
            self.tasks.insert(token.clone(), task.clone());
        }
        let job = Job { jobs: self, task, latest_progress, token };
        let begin = lsp::WorkDoneProgressBegin {
            title: title.into(),
            cancellable: Some(true),
            message: None,
            percentage: Some(0),
        };
        job.report(begin).await;
        job
    }

    pub fn cancel(&self, token: &lsp::ProgressToken) {
        if let Some(task) = self.tasks.get(token) {
            task.cancel();
        }
    }

    pub fn cancel_all(&self) {
        self.tasks.iter().for_each(|task| task.cancel());
    }

    /// Ends the progress of the dropped jobs, ahead of whatever the caller sends next.
    pub async fn end_dropped_jobs(&self) {
        let tokens = std::mem::take(&mut *self.dropped_tokens.lock());
        for token in tokens {
            self.send_progress(token, lsp::WorkDoneProgressEnd::default()).await;
            // The library has one queue for responses and one for the rest, and must take this first.
            tokio::task::yield_now().await;
        }
    }

    async fn send_progress(&self, token: lsp::ProgressToken, value: impl Serialize) {
        let params = lsp::ProgressParams::new(token, serde_json::json!(value));
        self.client.send_notification::<lsp::ProgressNotification>(params).await;
    }
}

impl Job<'_> {
    pub fn task(&self) -> Task {
        self.task.clone()
    }

    /// Reports progress until `work` is done, and then ends it.
    pub async fn run<T>(self, work: impl Future<Output = T>) -> T {
        const REPORT_INTERVAL: Duration = Duration::from_millis(100);
        tokio::pin!(work);
        let result = loop {
            if let Ok(result) = tokio::time::timeout(REPORT_INTERVAL, &mut work).await {
                break result;
            }
            let latest_progress = self.latest_progress.lock().take();
            if let Some(Progress { stage, percent }) = latest_progress {
                self.report(lsp::WorkDoneProgressReport::new(
                    Some(true),
                    Some(stage.into()),
                    Some(percent),
                ))
                .await;
            }
        };
        let jobs = self.jobs;
        drop(self);
        jobs.end_dropped_jobs().await;
        result
    }

    async fn report(&self, value: impl Serialize) {
        if let Some(token) = &self.token {
            self.jobs.send_progress(token.clone(), value).await;
        }
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        self.task.cancel();
        if let Some(token) = self.token.take() {
            self.jobs.tasks.remove(&token);
            self.jobs.dropped_tokens.lock().push(token);
        }
    }
}

/// Runs `work` on a thread pool of its own at a lower priority, so that typing does not wait for it.
pub fn run_at_low_priority<T: Send>(work: impl FnOnce() -> T + Send) -> anyhow::Result<T> {
    let pool = rayon::ThreadPoolBuilder::new().start_handler(|_| {
        // On other systems this would slow the whole process. If it fails, the work still runs.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::nice(10);
    });
    Ok(pool.build()?.install(work))
}
