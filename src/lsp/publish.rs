//! One task sends all diagnostics, so they cannot arrive out of order. It reads a file's diagnostics
//! when it takes the file from the queue, so a burst of edits gets one message.

use std::collections::HashMap;
use std::sync::Arc;

use tower_lsp_server::gen_lsp_types as lsp;

use super::analysis::Analyzer;
use super::connection::Connection;
use super::log::catch_panic;
use super::store::Store;
use super::view::View;
use crate::ide;
use crate::text::FilePath;

pub struct Publisher {
    connection: Arc<Connection>,
    store: Arc<Store>,
    analyzer: Arc<Analyzer>,
    /// What the editor shows under each URI of a file.
    published: HashMap<FilePath, Vec<lsp::PublishDiagnosticsParams>>,
}

impl Publisher {
    pub fn new(connection: Arc<Connection>, store: Arc<Store>, analyzer: Arc<Analyzer>) -> Self {
        Self { connection, store, analyzer, published: HashMap::new() }
    }

    pub async fn run(mut self) {
        loop {
            let path = self.store.publish_queue.pop().await;
            for params in catch_panic(|| self.take_changed_diagnostics(&path)).unwrap_or_default() {
                self.connection
                    .client
                    .send_notification::<lsp::PublishDiagnosticsNotification>(params)
                    .await;
                tokio::task::yield_now().await;
            }
            catch_panic(|| {
                self.store.read(|state| {
                    if state.workspace.get_pending_analysis(&path).is_some() {
                        self.analyzer.schedule(path.clone(), state.buffers.contains(&path));
                    }
                });
            });
        }
    }

    /// Returns the messages that bring the editor up to date on `path`. Each new version of a buffer
    /// of a known kind gets one, even with the same diagnostics.
    fn take_changed_diagnostics(&mut self, path: &FilePath) -> Vec<lsp::PublishDiagnosticsParams> {
        let previous = self.published.remove(path).unwrap_or_default();
        let line = self.store.cursors.get(path).span.start.line;
        let current = self.store.read(|state| {
            compute_diagnostics(View::new(&self.connection, state), path, line, &previous)
        });

        // An editor may take two URIs for one file, so clearing one must not come last.
        let cleared = previous.iter().filter(|old| {
            !old.diagnostics.is_empty() && current.iter().all(|new| new.uri != old.uri)
        });
        let cleared = cleared.map(|old| create_params(old.uri.clone(), None, Vec::new()));
        let changed = current.iter().filter(|new| {
            let old = previous.iter().find(|old| old.uri == new.uri);
            new.diagnostics != old.map_or(&[][..], |old| &old.diagnostics)
                || new.version.is_some() && new.version != old.and_then(|old| old.version)
        });
        let messages = cleared.chain(changed.cloned()).collect();

        if current.iter().any(|params| params.version.is_some() || !params.diagnostics.is_empty()) {
            self.published.insert(path.clone(), current);
        }
        messages
    }
}

/// Returns what each URI of `path` should show, with the diagnostics nearest to `line`.
fn compute_diagnostics(
    view: View<'_>,
    path: &FilePath,
    line: u32,
    previous: &[lsp::PublishDiagnosticsParams],
) -> Vec<lsp::PublishDiagnosticsParams> {
    let is_known_kind =
        view.workspace.document(path).is_some_and(|document| !document.is_unrelated());
    let nearest = view.workspace.diagnostics_near(path, line);
    let mut diagnostics: Vec<_> =
        nearest.iter().map(|diagnostic| view.to_lsp_diagnostic(diagnostic)).collect();
    let Some((active, others)) = view.buffers.get_all(path).split_last().filter(|_| is_known_kind)
    else {
        return vec![create_params(view.to_uri(path), None, diagnostics)];
    };
    if view.features.fades_by_diagnostics {
        let inactive_lines = ide::features(view.workspace, path).inactive_lines();
        diagnostics
            .extend(inactive_lines.into_iter().map(|lines| view.create_inactive_hint(path, lines)));
    }

    let mut all_params = Vec::new();
    for buffer in others {
        if buffer.file.text == active.file.text {
            all_params.push(create_params(
                buffer.uri.clone(),
                Some(buffer.version),
                diagnostics.clone(),
            ));
        } else {
            // This buffer keeps the diagnostics that it got while it was the active one.
            all_params.extend(previous.iter().find(|params| params.uri == buffer.uri).cloned());
        }
    }
    all_params.push(create_params(active.uri.clone(), Some(active.version), diagnostics));
    all_params
}

fn create_params(
    uri: lsp::Uri,
    version: Option<i32>,
    diagnostics: Vec<lsp::Diagnostic>,
) -> lsp::PublishDiagnosticsParams {
    lsp::PublishDiagnosticsParams { uri, version, diagnostics }
}
