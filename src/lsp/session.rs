//! Creates the server's components once the editor has said what it supports.

use std::sync::Arc;

use tower_lsp_server::{gen_lsp_types as lsp, jsonrpc};

use super::analysis::Analyzer;
use super::commands::CommandHandler;
use super::configuration::Configuration;
use super::connection::{Connection, run_blocking};
use super::first_seed::FirstSeeds;
use super::index::Indexer;
use super::progress::Jobs;
use super::publish::Publisher;
use super::store::Store;
use super::sync::BufferSync;
use super::view::View;

pub struct Session {
    pub connection: Arc<Connection>,
    pub store: Arc<Store>,
    pub indexer: Arc<Indexer>,
    pub configuration: Arc<Configuration>,
    pub buffer_sync: BufferSync,
    pub commands: Arc<CommandHandler>,
}

impl Session {
    pub fn start(connection: Connection, jobs: Arc<Jobs>) -> Self {
        let connection = Arc::new(connection);
        let store = Arc::new(Store::new(connection.clone()));
        let analyzer = Arc::new(Analyzer::start(&store));
        let indexer = Indexer::start(connection.clone(), store.clone());
        let configuration = Arc::new(Configuration::new(connection.clone(), store.clone()));
        let first_seeds = Arc::new(FirstSeeds::new(store.clone(), indexer.clone()));
        tokio::spawn(Publisher::new(connection.clone(), store.clone(), analyzer.clone()).run());

        let buffer_sync = BufferSync {
            connection: connection.clone(),
            store: store.clone(),
            analyzer,
            indexer: indexer.clone(),
            first_seeds: first_seeds.clone(),
        };
        let commands = Arc::new(CommandHandler {
            connection: connection.clone(),
            store: store.clone(),
            indexer: indexer.clone(),
            configuration: configuration.clone(),
            first_seeds,
            jobs,
            edit_lock: Arc::default(),
        });
        Self { connection, store, indexer, configuration, buffer_sync, commands }
    }

    /// Runs `respond` on a snapshot and on another thread. If `uri` has a buffer, the snapshot has
    /// its text, even while another buffer of the same file is the active one.
    pub async fn query<T: Send + 'static>(
        &self,
        uri: Option<lsp::Uri>,
        respond: impl FnOnce(View<'_>) -> T + Send + 'static,
    ) -> jsonrpc::Result<T> {
        let connection = self.connection.clone();
        let mut state = self.store.snapshot();
        run_blocking(move || {
            if let Some(uri) = uri {
                state.activate_buffer(&connection.uris.get_path(&uri), &uri);
            }
            respond(View::new(&connection, &state))
        })
        .await
    }
}
