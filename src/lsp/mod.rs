//! The language server. Only this module uses protocol types and tokio.
//!
//! Each file imports only those declared above it.

mod features;
mod framing;
mod stdio;
mod uris;

mod connection;
mod log;
mod progress;

mod buffers;
mod store;
mod view;

mod analysis;
mod configuration;
mod publish;
mod watch;

mod index;

mod first_seed;
mod sync;

mod commands;

mod actions;
mod extensions;
mod requests;

mod session;

mod server;

use std::process::ExitCode;
use std::sync::atomic::Ordering;

use server::Server;
use tokio::io::{AsyncRead, AsyncWrite};
use tower::ServiceExt;
use tower_lsp_server::{LspService, LspServiceBuilder};

/// Serves one editor on standard input and output. `verbosity` counts the `-v` flags.
pub fn serve(verbosity: u8) -> anyhow::Result<ExitCode> {
    let log = log::install(verbosity)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let was_shut_down = runtime.block_on(async {
        let (input, output) = stdio::open_streams();
        serve_streams(create_service(log), input, output).await
    });
    // Standard input may still be open, and its reader cannot be interrupted.
    runtime.shutdown_background();
    crate::commands::writer::wait_for_writes();
    Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn create_service(log: log::LogQueue) -> LspServiceBuilder<Server> {
    LspService::build(|client| Server::new(client, log))
        .custom_method("window/workDoneProgress/cancel", Server::cancel_progress)
        .custom_method(framing::UNDECODABLE_METHOD, Server::reject_undecodable)
        .custom_method(framing::INVALID_METHOD, Server::reject_invalid)
        .custom_method("faultsmith/language", Server::detect_language)
        .custom_method("faultsmith/drawing", Server::draw_machine)
        .custom_method("faultsmith/faults", Server::list_faults)
        .custom_method("faultsmith/derivations", Server::list_derivations)
}

/// Runs until `input` ends or the editor sends `exit`. Returns whether it sent `shutdown` first.
async fn serve_streams(
    service: LspServiceBuilder<Server>,
    input: impl AsyncRead + Unpin + Send + 'static,
    output: impl AsyncWrite,
) -> bool {
    // A running command occupies one slot, and must never keep an edit waiting.
    const MAX_CONCURRENT_MESSAGES: usize = 1024;

    let (service, socket) = service.finish();
    let was_shut_down = service.inner().was_shut_down.clone();
    let jobs = service.inner().jobs.clone();
    // `$/cancelRequest` drops a handler and responds at once, so its progress has to end here.
    let service = service.map_future(move |response| {
        let jobs = jobs.clone();
        async move {
            let response = response.await;
            jobs.end_dropped_jobs().await;
            response
        }
    });
    tower_lsp_server::Server::new(framing::repair_messages(input), output, socket)
        .concurrency_level(MAX_CONCURRENT_MESSAGES)
        .serve(service)
        .await;
    was_shut_down.load(Ordering::Relaxed)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use tokio::io::{AsyncWriteExt, BufReader};

    use super::*;

    impl Server {
        async fn panic_in_query(&self) -> tower_lsp_server::jsonrpc::Result<()> {
            self.session().query(None, |_| panic!("a bug in a query")).await
        }

        fn panic_in_update(&self) -> std::future::Ready<()> {
            self.session().store.update(|_| panic!("a bug in an update"));
            std::future::ready(())
        }
    }

    #[tokio::test]
    async fn each_panic_is_logged_the_first_is_shown_and_the_server_goes_on() {
        let service = create_service(log::install(0).unwrap())
            .custom_method("test/query", Server::panic_in_query)
            .custom_method("test/update", Server::panic_in_update);
        let (mut input, server_input) = tokio::io::duplex(1 << 16);
        let (server_output, output) = tokio::io::duplex(1 << 16);
        let client = async move {
            let mut output = BufReader::new(output);
            let mut received: Vec<Value> = Vec::new();
            let initialize = json!({ "processId": null, "rootUri": null, "capabilities": {} });
            for (mut message, expected) in [
                (json!({ "id": 1, "method": "initialize", "params": initialize }), "capabilities"),
                (json!({ "method": "initialized", "params": {} }), ""),
                (json!({ "method": "test/update" }), "a bug in an update"),
                (json!({ "id": 2, "method": "test/query" }), "-32603"),
                (json!({ "id": 3, "method": "faultsmith/faults", "params": {} }), r#""result":[]"#),
            ] {
                message["jsonrpc"] = "2.0".into();
                let body = message.to_string();
                input
                    .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
                    .await
                    .unwrap();
                while !received.iter().any(|message| message.to_string().contains(expected)) {
                    let body = framing::read_body(&mut output).await.unwrap();
                    received.push(serde_json::from_slice(&body).unwrap());
                }
            }
            received
        };

        let (_, received) =
            tokio::join!(serve_streams(service, server_input, server_output), client);

        let count = |method: &str, text: &str| {
            let messages = received.iter().filter(|message| message["method"] == method);
            messages
                .filter(|message| message["params"]["message"].as_str().unwrap().contains(text))
                .count()
        };
        assert_eq!(count("window/logMessage", "a bug in a"), 2, "{received:#?}");
        assert_eq!(count("window/showMessage", "internal error"), 1, "{received:#?}");
    }
}
