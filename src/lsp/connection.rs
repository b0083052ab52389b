//! The connection to the editor.

use std::fmt::Display;

use tokio::runtime::Handle;
use tower_lsp_server::{Client, gen_lsp_types as lsp, jsonrpc};

use super::features::Features;
use super::uris::Uris;

pub struct Connection {
    pub client: Client,
    pub features: Features,
    pub uris: Uris,
    pub runtime: Handle,
}

impl Connection {
    pub fn new(client: Client, features: Features) -> Self {
        Self { client, features, uris: Uris::default(), runtime: Handle::current() }
    }

    pub fn show_message(&self, kind: lsp::MessageType, message: impl Display) {
        let message = message.to_string();
        self.send(async move |client| client.show_message(kind, message).await);
    }

    /// Sends from any thread, without waiting: a handler that awaits the editor can hang the server.
    pub fn send<F: Future<Output: Send> + Send + 'static>(&self, send: impl FnOnce(Client) -> F) {
        self.runtime.spawn(send(self.client.clone()));
    }
}

/// Creates the error `RequestFailed`, whose message every editor shows.
pub fn create_request_error(error: &impl Display) -> jsonrpc::Error {
    const REQUEST_FAILED: i64 = -32803;
    jsonrpc::Error {
        code: jsonrpc::ErrorCode::ServerError(REQUEST_FAILED),
        message: format!("{error:#}").into(),
        data: None,
    }
}

/// Runs `work` on another thread, so that neither a slow result nor a panic stops the server.
pub async fn run_blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> jsonrpc::Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|panic| jsonrpc::Error {
        message: format!("Faultsmith has a bug: {panic}").into(),
        ..jsonrpc::Error::internal_error()
    })
}
