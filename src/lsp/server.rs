//! Routes each message of the protocol. A notification is handled at once and in order. A request
//! reads a snapshot.

use std::future::{Ready, ready};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde_json::Value;
use tower_lsp_server::jsonrpc::{self, Result};
use tower_lsp_server::{Client, LanguageServer, gen_lsp_types as lsp};

use super::commands::names;
use super::connection::{Connection, create_request_error};
use super::extensions::{self, DocumentParams};
use super::features::Features;
use super::log::{LogQueue, catch_panic};
use super::progress::Jobs;
use super::session::Session;
use super::view::View;
use super::{actions, requests};

pub struct Server {
    client: Client,
    /// The log, until `initialized` starts forwarding it.
    log: Mutex<Option<LogQueue>>,
    session: OnceLock<Session>,
    pub jobs: Arc<Jobs>,
    pub was_shut_down: Arc<AtomicBool>,
}

impl Server {
    pub fn new(client: Client, log: LogQueue) -> Self {
        Self {
            jobs: Arc::new(Jobs::new(client.clone())),
            client,
            log: Mutex::new(Some(log)),
            session: OnceLock::new(),
            was_shut_down: Arc::default(),
        }
    }

    pub fn session(&self) -> &Session {
        self.session.get().expect("no message is routed before `initialize`")
    }

    pub fn cancel_progress(&self, params: lsp::WorkDoneProgressCancelParams) -> Ready<()> {
        let lsp::WorkDoneProgressCancelParams { token } = params;
        self.jobs.cancel(&token);
        ready(())
    }

    #[expect(clippy::unused_self, reason = "the router calls methods")]
    pub fn reject_undecodable(&self) -> Ready<Result<()>> {
        ready(Err(jsonrpc::Error::parse_error()))
    }

    #[expect(clippy::unused_self, reason = "the router calls methods")]
    pub fn reject_invalid(&self) -> Ready<Result<()>> {
        ready(Err(jsonrpc::Error::invalid_request()))
    }

    pub async fn detect_language(&self, params: DocumentParams) -> Result<Option<&'static str>> {
        self.query_document(params.uri, extensions::detect_language).await
    }

    pub async fn draw_machine(&self, params: DocumentParams) -> Result<String> {
        let svg = self.query_document(params.uri, extensions::draw_machine).await?;
        svg.map_err(|error| create_request_error(&error))
    }

    pub async fn list_faults(&self, _: Value) -> Result<Vec<Value>> {
        self.session().query(None, extensions::list_faults).await
    }

    pub async fn list_derivations(&self, params: DocumentParams) -> Result<Vec<Value>> {
        self.query_document(params.uri, extensions::list_derivations).await
    }

    async fn query_document<T: Send + 'static>(
        &self,
        uri: lsp::Uri,
        respond: impl FnOnce(View<'_>, &lsp::Uri) -> T + Send + 'static,
    ) -> Result<T> {
        self.session().query(Some(uri.clone()), move |view| respond(view, &uri)).await
    }

    async fn query_position<T: Send + 'static>(
        &self,
        params: lsp::TextDocumentPositionParams,
        respond: impl FnOnce(requests::Cursor<'_>) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let position = params.position;
        self.query_document(params.text_document.uri, move |view, uri| {
            respond(requests::Cursor::new(view, uri, position)?)
        })
        .await
    }

    /// A panic in a notification's handler would end the process.
    fn handle_notification(&self, handle: impl FnOnce(&Session)) {
        catch_panic(|| handle(self.session()));
    }
}

#[expect(clippy::unused_async_trait_impl, reason = "a handler must not run before it is polled")]
impl LanguageServer for Server {
    async fn initialize(&self, params: lsp::InitializeParams) -> Result<lsp::InitializeResult> {
        let features = Features::from_capabilities(&params.capabilities);
        let connection = Connection::new(self.client.clone(), features);
        let session = self.session.get_or_init(|| Session::start(connection, self.jobs.clone()));
        #[expect(deprecated, reason = "an editor without workspace folders sends only this")]
        let root_uris = match params.workspace_folders_initialize_params.workspace_folders {
            Some(lsp::WorkspaceFolders::WorkspaceFolderList(list)) if !list.is_empty() => {
                list.into_iter().map(|root| root.uri).collect()
            }
            _ => Vec::from_iter(params.root_uri),
        };
        for uri in &root_uris {
            session.indexer.add_root(uri);
        }
        session.configuration.apply(&params.initialization_options.unwrap_or_default());
        let version = env!("CARGO_PKG_VERSION");
        tracing::info!(version, "started the server");
        Ok(lsp::InitializeResult {
            capabilities: features
                .create_server_capabilities(names::list_all(), requests::create_token_legend()),
            server_info: Some(lsp::ServerInfo::new("faultsmith".into(), Some(version.into()))),
        })
    }

    async fn initialized(&self, _: lsp::InitializedParams) {
        if let Some(log) = self.log.lock().take() {
            tokio::spawn(log.forward(self.client.clone()));
        }
        let session = self.session();
        for root in session.store.read(|state| state.roots.clone()) {
            session.indexer.index_root(root);
        }
    }

    async fn shutdown(&self) -> Result<()> {
        self.was_shut_down.store(true, Ordering::Relaxed);
        self.jobs.cancel_all();
        Ok(())
    }

    async fn did_open(&self, params: lsp::DidOpenTextDocumentParams) {
        tracing::debug!(uri = %params.text_document.uri, "opened a buffer");
        self.handle_notification(|session| session.buffer_sync.open(params.text_document));
    }

    async fn did_change(&self, params: lsp::DidChangeTextDocumentParams) {
        self.handle_notification(|session| session.buffer_sync.change(&params));
    }

    async fn did_save(&self, params: lsp::DidSaveTextDocumentParams) {
        self.handle_notification(|session| session.buffer_sync.save(&params.text_document.uri));
    }

    async fn did_close(&self, params: lsp::DidCloseTextDocumentParams) {
        tracing::debug!(uri = %params.text_document.uri, "closed a buffer");
        self.handle_notification(|session| session.buffer_sync.close(&params.text_document.uri));
    }

    async fn did_change_configuration(&self, params: lsp::DidChangeConfigurationParams) {
        self.handle_notification(|session| session.configuration.handle_change(&params.settings));
    }

    async fn did_change_workspace_folders(&self, params: lsp::DidChangeWorkspaceFoldersParams) {
        self.handle_notification(|Session { indexer, .. }| {
            for root in params.event.added.iter().filter_map(|root| indexer.add_root(&root.uri)) {
                indexer.index_root(root);
            }
            for root in &params.event.removed {
                indexer.remove_root(&root.uri);
            }
        });
    }

    async fn code_action(
        &self,
        params: lsp::CodeActionParams,
    ) -> Result<Option<Vec<lsp::CodeActionResponse>>> {
        let store = self.session().store.clone();
        self.query_document(params.text_document.uri.clone(), move |view, uri| {
            let selection = view.to_location(uri, params.range)?;
            store.cursors.set(&selection.path, selection.span.start);
            Some(actions::list_actions(view, &selection, &params))
        })
        .await
    }

    async fn code_lens(&self, params: lsp::CodeLensParams) -> Result<Option<Vec<lsp::CodeLens>>> {
        self.query_document(params.text_document.uri, requests::list_lenses).await.map(Some)
    }

    async fn inlay_hint(
        &self,
        params: lsp::InlayHintParams,
    ) -> Result<Option<Vec<lsp::InlayHint>>> {
        let range = params.range;
        self.query_document(params.text_document.uri, move |view, uri| {
            requests::list_hints(view, uri, range)
        })
        .await
    }

    async fn hover(&self, params: lsp::HoverParams) -> Result<Option<lsp::Hover>> {
        self.query_position(params.text_document_position_params, |cursor| cursor.get_hover()).await
    }

    async fn completion(
        &self,
        params: lsp::CompletionParams,
    ) -> Result<Option<lsp::CompletionResponse>> {
        self.query_position(params.text_document_position_params, |cursor| {
            cursor.list_completions()
        })
        .await
    }

    async fn goto_definition(
        &self,
        params: lsp::DefinitionParams,
    ) -> Result<Option<lsp::DefinitionResponse>> {
        self.query_position(params.text_document_position_params, |cursor| {
            cursor.find_definitions()
        })
        .await
    }

    async fn references(&self, params: lsp::ReferenceParams) -> Result<Option<Vec<lsp::Location>>> {
        let context = params.context;
        self.query_position(params.text_document_position_params, move |cursor| {
            cursor.find_references(context)
        })
        .await
    }

    async fn document_highlight(
        &self,
        params: lsp::DocumentHighlightParams,
    ) -> Result<Option<Vec<lsp::DocumentHighlight>>> {
        self.query_position(params.text_document_position_params, |cursor| cursor.find_highlights())
            .await
    }

    async fn prepare_rename(
        &self,
        params: lsp::TextDocumentPositionParams,
    ) -> Result<Option<lsp::PrepareRenameResult>> {
        self.query_position(params, |cursor| cursor.prepare_rename()).await
    }

    async fn rename(&self, params: lsp::RenameParams) -> Result<Option<lsp::WorkspaceEdit>> {
        let new_name = params.new_name;
        let edit = self.query_position(params.text_document_position_params, move |cursor| {
            cursor.rename(&new_name)
        });
        edit.await?.transpose().map_err(|reason| create_request_error(&reason))
    }

    async fn document_symbol(
        &self,
        params: lsp::DocumentSymbolParams,
    ) -> Result<Option<lsp::DocumentSymbolResponse>> {
        self.query_document(params.text_document.uri, requests::list_document_symbols).await
    }

    async fn symbol(
        &self,
        params: lsp::WorkspaceSymbolParams,
    ) -> Result<Option<lsp::WorkspaceSymbolResponse>> {
        self.session()
            .query(None, move |view| requests::find_workspace_symbols(view, &params.query))
            .await
    }

    async fn folding_range(
        &self,
        params: lsp::FoldingRangeParams,
    ) -> Result<Option<Vec<lsp::FoldingRange>>> {
        self.query_document(params.text_document.uri, requests::list_folding_ranges).await
    }

    async fn semantic_tokens_full(
        &self,
        params: lsp::SemanticTokensParams,
    ) -> Result<Option<lsp::SemanticTokens>> {
        self.query_document(params.text_document.uri, requests::list_semantic_tokens).await
    }

    async fn formatting(
        &self,
        params: lsp::DocumentFormattingParams,
    ) -> Result<Option<Vec<lsp::TextEdit>>> {
        self.query_document(params.text_document.uri, requests::format_document).await
    }

    async fn execute_command(&self, params: lsp::ExecuteCommandParams) -> Result<Option<Value>> {
        self.session().commands.execute(params).await.map(Some)
    }
}
